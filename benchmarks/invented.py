"""Made-up repetitions and agent traces, for what no public data labels. A model wrote them.

    python benchmarks/invented.py

The tests hold the product to the same examples. The traces serve only them: `agents.py` measures real runs.
"""

import json
import uuid
from random import Random

from confidence import Facilitator


def noise(kind, rng):
    """A part of a tool's result that differs on every run and means nothing."""
    n, second, big = rng.randint(100, 99_999), rng.randint(10, 59), rng.getrandbits(128)
    token = "".join(rng.choices("ABCDEFGHJKMNPQRSTVWXYZabcdefghijkmnopqrstuvwxyz0123456789", k=19)) + "7Kq"
    return (
        {
            "iso time": f"2031-03-04T10:{second}:{n % 60:02}.{n}Z",
            "log time": f"[04/Mar/2031:10:{second}:{n % 60:02} +0000]",
            "date output": f"Tue Mar  4 10:{second}:{n % 60:02} UTC 2031",
            "clock": f"at 3:{second}:{n % 60:02} PM",
            "compact time": f"log_20310304_10{second}{n % 60:02}.txt",
            "epoch": f"{1_930_000_000 + n}.{second}",
            "nanosecond epoch": f"{1_930_000_000_000_000_000 + n}",
            "seconds": f"in {n / 1000}s",
            "milliseconds": f"({n} ms)",
            "long duration": f"real 0m{second}.{n % 1000}s",
            "json duration": json.dumps({"elapsedMs": n, "wall_time": n / 7}),
            "age": f"{second} seconds ago",
            "uuid": str(uuid.UUID(int=big)),
            "hash": f"commit {big:032x}",
            "address": f"<Job object at 0x7f{n:010x}>",
            "pid": f"pid={n}",
            "syslog pid": f"worker[{n}]:",
            "request id": f"request_id: {n}",
            "camel id": json.dumps({"requestId": token, "executionId": n}),
            "header": f"X-Amz-Request-Id: {token}",
            "prefixed id": f"chatcmpl-{token}",
            "temporary file": f"/tmp/tmp{token[:8].lower()}/out.txt",
            "attempt": f"(attempt {n})",
        }[kind]
        if kind
        else ""
    )


NOISES = (
    *("iso time", "log time", "date output", "clock", "compact time", "epoch", "nanosecond epoch", "seconds"),
    *(
        "milliseconds",
        "long duration",
        "json duration",
        "age",
        "uuid",
        "hash",
        "address",
        "pid",
        "syslog pid",
    ),
    *("request id", "camel id", "header", "prefixed id", "temporary file", "attempt"),
)
CYCLE = [
    ("run_tests", {"path": "tests"}, "1 failed, 12 passed"),
    ("read_file", {"path": "cart.py"}, "def total(items): return sum(items)"),
    ("search", {"query": "total"}, "cart.py:1"),
    ("edit_file", {"path": "cart.py", "old": "sum", "new": "fsum"}, ""),
    ("shell", {"command": "git status"}, "nothing to commit"),
]
PRODUCTIVE = {
    "fewer failures": lambda n: ("run_tests", {}, f"{20 - n} failed, {n} passed in 1.{n}s"),
    "a job that advances": lambda n: ("status", {"job": 7}, json.dumps({"progress": f"{8 * n}%"})),
    "the next page": lambda n: (
        "next_page",
        {},
        json.dumps({"items": [{"id": n, "name": "abcdefghijkl"[n] * 3}]}),
    ),
    "the next row": lambda n: ("fetch", {}, f"order {4000 + n} shipped"),
    "a queue that drains": lambda n: ("depth", {}, str(500 - 37 * n)),
    "a new version": lambda n: ("shell", {"command": "bump"}, f"now at v2.{n}.0"),
    "different errors": lambda n: (
        "build",
        {},
        f"error: main.c:{10 + 7 * n}: '{'abcdefghijkl'[n]}' undeclared",
    ),
    "silent writes": lambda n: ("write_file", {"path": f"part{n}.txt"}, ""),
    "writes that say ok": lambda n: ("shell", {"command": f"mkdir d{n}"}, "ok"),
    "writes with an exit code": lambda n: (
        "shell",
        {"command": f"touch f{n}"},
        '{"exit_code": 0, "error": null}',
    ),
    "deletions by id": lambda n: ("delete", {"id": str(uuid.UUID(int=n << 100))}, "deleted in 3ms"),
}


def trace(steps):
    messages = [{"role": "user", "content": "Make the failing test pass."}]
    for number, (name, arguments, result) in enumerate(steps):
        call = {"id": f"call_{number}", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return messages


def loop(length, kind):
    rng = Random(0)
    steps = CYCLE[:length] * 4
    return trace([(name, arguments, f"{result} {noise(kind, rng)}") for name, arguments, result in steps])


def productive(kind):
    return trace(map(PRODUCTIVE[kind], range(12)))


# Each is what someone said; the same point reworded; and something new from them on the same subject.
REWORDINGS = [
    ("The delivery was late again.", "Once more, that delivery came late.", "The driver left it next door."),
    (
        "We can't afford a second office.",
        "A second office is more than we can afford.",
        "Our lease ends in May.",
    ),
    ("My knee hurts on the stairs.", "Stairs are what make the knee hurt.", "It was swollen on Sunday."),
    (
        "The paragraph should go. Its only source is a personal blog, and a blog is not a reliable source "
        "for a claim about a living person. Nobody has produced a newspaper or a book that says the same, "
        "although I asked for one last week.",
        "Let me put it another way. Until somebody finds a book or newspaper which backs this claim, all we "
        "have is one blog, and blogs are unreliable when the person is living. So I still want that "
        "paragraph removed.",
        "I went to the library today and found an interview from the local radio archive. In it she gives a "
        "different year for the move, so the paragraph may also have its dates wrong. I can upload a "
        "transcript if that helps anyone check it.",
    ),
    (
        "Moving the launch to spring would be a mistake. Our competitors release in February, the sales "
        "team has already promised customers a winter date, and every month of delay costs us renewals that "
        "we will not win back afterwards.",
        "I have heard nothing that changes my view. Customers were promised winter by sales, the "
        "competition will be out by February, and delaying loses renewals month after month. Spring is "
        "simply too late to launch.",
        "There may be a middle way. If we cut the reporting module, testing shrinks by five weeks, and two "
        "engineers become free for the migration tool. I would want finance to price that option before the "
        "board meets about the launch.",
    ),
    (
        "Der Drucker im zweiten Stock druckt seit Montag nur leere Seiten.",
        "Seit Montag kommen aus dem Drucker im zweiten Stock leere Seiten.",
        "Gestern hat jemand eine neue Patrone eingesetzt.",
    ),
    ("打印机从周一开始只打印空白页", "从周一起打印机打印的都是空白页", "昨天有人换了新的墨盒"),
    (
        "Принтер с понедельника печатает пустые страницы.",
        "С понедельника у принтера одни пустые страницы.",
        "Вчера кто-то поставил новый картридж.",
    ),
]


def repetitive(facilitator, first, then, speaker="a"):
    """The score of `then`, after speaker `a` has said `first` and another has answered."""
    said = [("a", first), ("b", "I see it differently, for several reasons."), (speaker, then)]
    messages = [{"role": "user", "name": name, "content": text} for name, text in said]
    return facilitator.decide(messages).assessment.conversation.scores["repetitive"]


def main():
    default = Facilitator()
    again = [repetitive(default, first, reworded) for first, reworded, _ in REWORDINGS]
    anew = [repetitive(default, first, new) for first, _, new in REWORDINGS]
    print(f"The repetitive score, on {len(REWORDINGS)} examples")
    print(f"  reworded              {min(again):.2f} to {max(again):.2f}")
    print(f"  new content           {min(anew):.2f} to {max(anew):.2f}")


if __name__ == "__main__":
    main()
