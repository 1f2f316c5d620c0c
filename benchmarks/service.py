"""What the service costs, as ratios within one run.

    python benchmarks/service.py [--db postgresql://...]

The servers are real processes, whose CPU time and memory are read from Linux's /proc.
Each pair is measured in alternating rounds and the median ratio is given, so that a busy machine slows both
alike. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from resending import conversation

ROUNDS, HISTORIES, CONNECTIONS, CONVERSATIONS = 7, 40, 4, 3
BATCH = 15_000
SERVE = ["-m", "confidence", "serve", "--port", "0", "--db"]
EMPTY = """
import sys
from fastapi import FastAPI
from confidence.service.http.server import run

app = FastAPI()

@app.post("/async")
async def on_the_loop(body: dict):
    return {}

run(app, "127.0.0.1", 0, lambda url: print(url, file=sys.stderr, flush=True))
"""


class Server(NamedTuple):
    port: int
    folder: Path

    def cpu_seconds(self):
        return sum(int(each.read_text().split()[0]) for each in self.folder.glob("task/*/schedstat")) / 1e9

    def megabytes(self, kind):
        return int(re.search(rf"{kind}:\s*(\d+)", (self.folder / "status").read_text())[1]) / 1024


@contextmanager
def server(*arguments):
    own = {name: value for name, value in os.environ.items() if not name.startswith("CONFIDENCE_")}
    with subprocess.Popen(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True, env=own
    ) as process:
        try:
            line = process.stderr.readline()
            port = int((re.search(r"127\.0\.0\.1:(\d+)$", line) or sys.exit(line))[1])
            yield Server(port, Path(f"/proc/{process.pid}"))
        finally:
            process.terminate()


class Client:
    """The least that speaks HTTP: a usual client costs more than the empty route, and would flatter us."""

    async def open(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def send(self, path, body, method="POST"):
        began = perf_counter()
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        self.writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        reply = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", reply)
        content = await self.reader.readexactly(int(length[1]) if length else 0)
        assert reply.startswith(b"HTTP/1.1 20"), content
        return perf_counter() - began


async def cpu_a_request(server, path, histories):
    """A server uses one core, so this gives the rate that it could keep up, however busy the machine is."""

    async def send_each(own):
        client = await Client().open(server.port)
        for body in [body for history in own for body in history]:
            await client.send(path, body)
        client.writer.close()

    began = server.cpu_seconds()
    await asyncio.gather(*[send_each(histories[start::CONNECTIONS]) for start in range(CONNECTIONS)])
    return (server.cpu_seconds() - began) / sum(map(len, histories))


async def deciding(ours, empty):
    shares = []
    for kind, lengths in (("growing to ten turns", range(1, 11)), ("of ten turns, never seen before", [10])):
        rounds = []
        for number in range(ROUNDS):
            made = [conversation(f"{kind} {number} {each}", 10) for each in range(HISTORIES)]
            bodies = [[json.dumps({"messages": each[: 2 * turns]}) for turns in lengths] for each in made]
            rounds.append(
                [await cpu_a_request(*route, bodies) for route in ((ours, "/v1/decide"), (empty, "/async"))]
            )
        shares.append(median(theirs / own for own, theirs in rounds))
        own, theirs = (1 / median(column) for column in zip(*rounds, strict=True))
        target = verdict(shares[0] >= 0.25, "at least 25%") if len(shares) == 1 else ""
        print(f"/v1/decide, histories {kind}: {own:,.0f} requests a second of CPU")
        print(f"  {shares[-1]:.1%} of an empty `async def` route's {theirs:,.0f}{target}")
    return shares[0] >= 0.25


async def one_large_batch(server):
    messages = [
        {
            "role": "user",
            "content": f"Probe {number} reads {number * 7 % 100} bar, so valve {number % 13} is holding.",
        }
        for number in range(BATCH)
    ]
    body, before = json.dumps({"messages": messages}), server.megabytes("VmRSS")
    await (await Client().open(server.port)).send("/v1/conversations/batch/messages", body)
    peak, after = server.megabytes("VmHWM"), server.megabytes("VmRSS")
    print(f"{BATCH:,} turns in {len(body) / 1e6:.1f} MB: {before:.0f} MB before, {after:.0f} after")
    print(f"  {peak:.0f} MB at the peak{verdict(peak <= 350, 'at most 350')}")
    return peak <= 350


def made_up(number):
    """Every turn adds items, so the conversation's state keeps growing."""
    return json.dumps(
        {
            "turn": number,
            "question": f"What does probe {number} show?",
            "answer": f"Probe {number} reads {number * 7 % 100} bar, so valve {number % 13} is holding.",
            "findings": [{"id": f"f{number}", "text": f"Probe {number} is sound", "sources": ["log"]}],
            "unknowns": [{"id": f"u{number}", "text": f"Is probe {number + 1} sound?"}]
            + [{"id": f"u{number - 1}", "status": "resolved"}] * (number > 1),
        }
    )


async def storing(name, servers):
    """With two servers, the turns alternate between replicas, so each must catch up with the other."""
    clients, early, late = [await Client().open(each.port) for each in servers], [], []

    async def take(id, number):
        return await clients[number % len(clients)].send(f"/v1/conversations/{id}/turns", made_up(number))

    for _ in range(CONVERSATIONS):
        short, long = (f"benchmark-{os.urandom(6).hex()}" for _ in range(2))
        for id, turns in ((long, 995), (short, 5)):
            for number in range(1, turns + 1):
                await take(id, number)
        for number in range(6, 15):
            early.append(await take(short, number))
            late.append(await take(long, number + 990))
        for id in (short, long):
            await clients[0].send(f"/v1/conversations/{id}", "", "DELETE")
    ratio = median(late) / median(early)
    costs = f"turn 10 {median(early) * 1000:.1f} ms, turn 1,000 {median(late) * 1000:.1f} ms"
    print(f"{name}: {costs}, {ratio:.2f} times{verdict(ratio <= 2, 'at most 2')}")
    return ratio <= 2


def verdict(met, target):
    return f" (target {target}: {'met' if met else 'MISSED'})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--db", help="A PostgreSQL URL, to measure that too.")
    db = parser.parse_args().db
    with tempfile.TemporaryDirectory() as folder, server(*SERVE, f"{folder}/store.db") as ours:
        with server("-c", EMPTY) as empty:
            met = asyncio.run(deciding(ours, empty))
        met &= asyncio.run(storing("Stored in SQLite", [ours]))
        with server(*SERVE, f"{folder}/batch.db") as unused:
            met &= asyncio.run(one_large_batch(unused))
    if db:
        with server(*SERVE, db) as one, server(*SERVE, db) as other:
            met &= asyncio.run(storing("Stored in PostgreSQL", [one]))
            met &= asyncio.run(storing("Stored in PostgreSQL, two replicas by turns", [one, other]))
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
