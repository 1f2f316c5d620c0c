"""The MCP server, as a process, spoken to by the SDK's own client."""

import asyncio
import json
import sys

import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters
from support.servers import CHECKOUT

from confidence.store import Store

pytestmark = pytest.mark.soak  # they start processes


def session(talk, *arguments, **settings):
    async def run():
        command = StdioServerParameters(command=sys.executable, args=["-m", "confidence", "mcp", *arguments])
        async with Client(command, **settings) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                if result.is_error:
                    return result.content[0].text
                assert json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            return await talk(client, call)

    return asyncio.run(run())


@pytest.mark.parametrize("settings", [{}, {"mode": "legacy"}], ids=["current", "handshake"])
def test_an_agent_is_advised_as_the_library_would_and_told_when_to_stop(facilitator, settings):
    turns = [CHECKOUT["turns"][0] | {"goal": CHECKOUT["goal"]}, *CHECKOUT["turns"][1:]]

    async def talk(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert list(tools) == ["report_step", "what_next"]
        schema = tools["report_step"].input_schema
        assert "$ref" not in json.dumps(schema)
        for turn in turns:
            jsonschema.validate({"investigation": "a", **turn}, schema)
        forgetting = {"investigation": "b", "facts": {"tier": None}}
        jsonschema.validate(forgetting, schema)
        assert (await call("report_step", **forgetting))["step"] == 1
        advice = [await call("report_step", investigation="a", **turn) for turn in turns]
        assert await call("what_next", investigation="a") == advice[-1]
        return advice

    advice, serial = session(talk, **settings), facilitator.start("a")
    assert [each["guidance"] for each in advice] == [serial.step(turn).guidance for turn in turns]
    assert (advice[0]["stop"], advice[-1]["stop"], advice[-1]["sufficiency"]) == (False, True, "sufficient")
    assert all(each["missing"] for each in advice if not each["stop"])


def test_mistakes_are_told_to_the_agent_and_steps_outlast_the_session(tmp_path):
    db = str(tmp_path / "agent.db")
    live = {"id": "u", "text": "Does it happen on the phone?", "status": "needs_observation"}

    async def first(client, call):
        assert (await call("report_step", answer="a")).startswith("investigation: is needed")
        assert "Did you mean 'findings'?" in await call("report_step", investigation="a", finding=[])
        assert (await call("report_step", investigation="a", step=3)).startswith("step: 3 would leave a gap")
        assert "no step has been reported" in await call("what_next", investigation="a")
        assert "call report_step" in await call("what_next", investigation="a", answer="a")
        with pytest.raises(MCPError, match="Did you mean 'report_step'"):
            await call("report_steps")
        together = await asyncio.gather(
            *[call("report_step", investigation="a", answer="a") for _ in range(5)]
        )
        assert sorted(each["step"] for each in together) == [1, 2, 3, 4, 5]
        return await call("report_step", investigation="a", step=6, goal="Ship it?", unknowns=[live])

    async def second(client, call):
        return await call("report_step", investigation="a", step=6, goal="Ship it?", unknowns=[live])

    advice = session(first, "--db", db)
    assert (advice["stop"], advice["missing"][0]["text"]) == (True, live["text"])
    assert session(second, "--db", db) == advice
    with Store(db) as store:
        assert store.get("a")["turn"] == 6
