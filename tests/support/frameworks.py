"""One scripted agent in each framework, behind one interface. No model is called and nothing is traced.

A script is a function of the task and the number of model calls so far. It gives a list of calls, as
(name, arguments), or the last message.
"""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count


@dataclass
class Log:
    prompts: list = field(default_factory=list)  # the system prompt of each model call
    replies: list = field(default_factory=list)  # the last tool result that each was shown
    offered: list = field(default_factory=list)  # and the tools


class Scripted:
    def __init__(self, script, **options):
        self.script, self.logs, self.ran, self.ids = script, defaultdict(Log), [], count()

        def look(path: str) -> str:
            """Read a file."""
            self.ran.append(path)
            return f"The file {path} sets the pool to five connections."

        self.agent = self.build(look, options)

    def next(self, task, prompt, reply, offered):
        log = self.logs[task]
        step = self.script(task, len(log.prompts))
        log.prompts.append(prompt or "")
        log.replies.append(reply)
        log.offered.append(offered)
        return step if isinstance(step, str) else [(f"call{next(self.ids)}", *call) for call in step]

    def run(self, task, how):
        if how == "sync":
            return self.run_sync(task)
        return asyncio.run(self.run_async(task) if how == "async" else self.run_streamed(task))


class LangChain(Scripted):
    def build(self, look, options):
        from langchain.agents import create_agent
        from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
        from langchain_core.messages import AIMessage
        from langchain_core.outputs import ChatGeneration, ChatResult

        from confidence.integrations.langchain import Supervisor

        outer = self

        class Model(GenericFakeChatModel):
            def bind_tools(self, tools, **_):
                return self.bind(offered=[tool.name for tool in tools])

            def _generate(self, messages, stop=None, run_manager=None, offered=(), **_):
                task = [each.text for each in messages if each.type == "human"][-1]
                step = outer.next(task, messages[0].text, messages[-1].text, offered)
                calls = (
                    []
                    if isinstance(step, str)
                    else [dict(zip(("id", "name", "args"), each, strict=True)) for each in step]
                )
                said = AIMessage("" if calls else step, tool_calls=calls)
                return ChatResult(generations=[ChatGeneration(message=said)])

        saver = options.pop("checkpointer", None)
        model, middleware = Model(messages=iter(()), disable_streaming=True), [Supervisor(**options)]
        return create_agent(
            model, [look], system_prompt="Be brief.", middleware=middleware, checkpointer=saver
        )

    def run_sync(self, task, **config):
        return self.agent.invoke({"messages": [task]}, {"configurable": config})["messages"][-1].text

    async def run_async(self, task):
        return (await self.agent.ainvoke({"messages": [task]}))["messages"][-1].text

    async def run_streamed(self, task):
        states = [each async for each in self.agent.astream({"messages": [task]}, stream_mode="values")]
        return states[-1]["messages"][-1].text


class OpenAIAgents(Scripted):
    def build(self, look, options):
        from agents import Agent, function_tool, set_tracing_disabled
        from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

        from confidence.integrations.openai_agents import supervise

        def respond(call):
            offered = [tool.name for tool in call.tools]
            step = self.next(
                call.input[0]["content"], call.system_instructions, call.input[-1].get("output"), offered
            )
            if isinstance(step, str):
                return [assistant_message(step)]
            return [function_call(name, arguments, call_id=id) for id, name, arguments in step]

        set_tracing_disabled(True)
        model = ScriptedModel([ModelStep.respond(respond)] * 100)
        own = options.pop("agent", {})
        return supervise(
            Agent("Tester", instructions="Be brief.", model=model, tools=[function_tool(look)], **own),
            **options,
        )

    def run_sync(self, task):
        from agents import Runner

        return Runner.run_sync(self.agent, task, max_turns=30).final_output

    async def run_async(self, task):
        from agents import Runner

        return (await Runner.run(self.agent, task, max_turns=30)).final_output

    async def run_streamed(self, task):
        from agents import Runner

        result = Runner.run_streamed(self.agent, task, max_turns=30)
        async for _ in result.stream_events():
            pass
        return result.final_output


class PydanticAI(Scripted):
    def build(self, look, options):
        import json

        from pydantic_ai import Agent
        from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
        from pydantic_ai.models.function import DeltaToolCall, FunctionModel

        from confidence.integrations.pydantic_ai import Supervisor

        def next_step(messages, info):
            offered = [tool.name for tool in info.function_tools]
            return self.next(
                messages[0].parts[-1].content, info.instructions, messages[-1].parts[-1].content, offered
            )

        def respond(messages, info):
            if isinstance(step := next_step(messages, info), str):
                return ModelResponse([TextPart(step)])
            return ModelResponse([ToolCallPart(name, arguments, id) for id, name, arguments in step])

        async def stream(messages, info):
            if isinstance(step := next_step(messages, info), str):
                yield step
            else:
                yield {
                    at: DeltaToolCall(name, json.dumps(given), tool_call_id=id)
                    for at, (id, name, given) in enumerate(step)
                }

        model = FunctionModel(respond, stream_function=stream)
        return Agent(model, instructions="Be brief.", tools=[look], capabilities=[Supervisor(**options)])

    def run_sync(self, task):
        return self.agent.run_sync(task).output

    async def run_async(self, task):
        return (await self.agent.run(task)).output

    async def run_streamed(self, task):
        async def drain(_, events):
            async for _ in events:
                pass

        return (await self.agent.run(task, event_stream_handler=drain)).output
