"""What the service costs, as ratios within one run.

    python benchmarks/service.py [--db postgresql://...]

The servers are real processes. Each pair is measured in alternating rounds and the median ratio is given, so
that a busy machine slows both alike. The exit status is 1 if a target is missed.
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

import yaml

CHECKOUT = yaml.safe_load((Path(__file__).parent.parent / "examples" / "checkout.yaml").read_text("utf-8"))
ROUNDS, SECONDS, CONNECTIONS, CONVERSATIONS = 7, 1.0, 4, 3
SERVE = ["-m", "confidence", "serve", "--port", "0", "--db"]
EMPTY = """
import sys
from fastapi import FastAPI
from confidence.service.http.server import run

app = FastAPI()

@app.post("/async")
async def on_the_loop(body: dict):
    return {}

@app.post("/def")
def in_a_thread(body: dict):
    return {}

run(app, "127.0.0.1", 0, lambda url: print(url, file=sys.stderr, flush=True))
"""


@contextmanager
def server(*arguments):
    """Gives its port."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("CONFIDENCE_")}
    with subprocess.Popen(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True, env=own
    ) as process:
        try:
            line = process.stderr.readline()
            yield int((re.search(r"127\.0\.0\.1:(\d+)$", line) or sys.exit(line))[1])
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


async def rate(port, path, body):
    async def keep_sending():
        client, sent = await Client().open(port), 0
        while perf_counter() < began + SECONDS:
            await client.send(path, body)
            sent += 1
        client.writer.close()
        return sent

    began = perf_counter()
    return sum(await asyncio.gather(*[keep_sending() for _ in range(CONNECTIONS)])) / (perf_counter() - began)


async def deciding(ours, empty):
    turns = CHECKOUT["turns"][:10]
    said = [
        (role, turn.get(key))
        for turn in turns
        for role, key in (("assistant", "question"), ("user", "answer"))
    ]
    messages = [{"role": role, "content": text} for role, text in said if text]
    met = True
    for kind, steps in (("turns", turns), ("messages", messages)):
        body = json.dumps({"goal": CHECKOUT["goal"], kind: steps})
        routes = (ours, "/v1/decide"), (empty, "/async"), (empty, "/def")
        rounds = [[await rate(port, path, body) for port, path in routes] for _ in range(ROUNDS)]
        print(f"/v1/decide, ten turns as {kind}: {median(each[0] for each in rounds):,.0f} requests a second")
        for index, sort in ((1, "async def"), (2, "def")):
            share = median(each[0] / each[index] for each in rounds)
            theirs = median(each[index] for each in rounds)
            target = verdict(share >= 0.25, "at least 25%") if index == 1 else ""
            print(f"  {share:.1%} of an empty `{sort}` route's {theirs:,.0f}{target}")
            met &= index != 1 or share >= 0.25
    return met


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


async def storing(name, ports):
    """With two ports, the turns alternate between replicas, so each must catch up with the other."""
    clients, early, late = [await Client().open(port) for port in ports], [], []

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
    if db:
        with server(*SERVE, db) as one, server(*SERVE, db) as other:
            met &= asyncio.run(storing("Stored in PostgreSQL", [one]))
            met &= asyncio.run(storing("Stored in PostgreSQL, two replicas by turns", [one, other]))
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
