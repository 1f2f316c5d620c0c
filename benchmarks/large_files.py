"""The memory that `confidence convert` takes for made-up exports of 100 MB, as a ratio to their size.

python benchmarks/large_files.py [chatgpt] [telegram] [claude_code]
"""

import json
import sys
import tempfile
from itertools import count
from pathlib import Path

from timing import process, report

MEGABYTES = 100
# With an emoji, since Python then takes four bytes for every character of a text.
TEXT = "The pump stops at night, and then the heater trips again 😀 " * 8
ROLES = ("user", "assistant")


def chatgpt(number):
    def node(at):
        content = {"content_type": "text", "parts": [f"{TEXT}{at}"]}
        message = {"author": {"role": ROLES[at % 2]}, "create_time": 1.7e9 + at, "content": content}
        return {"id": f"n{at}", "parent": f"n{at - 1}", "children": [f"n{at + 1}"], "message": message}

    return {"id": f"c{number}", "mapping": {f"n{at}": node(at) for at in range(40)}}


def telegram(number):
    name = ("Mira", "Bot")[number % 2]
    return {
        "id": number,
        "type": "message",
        "date": "2026-03-14T10:20:00",
        "from": name,
        "text": f"{TEXT}{number}",
    }


def claude_code(number):
    message = {"content": [{"type": "text", "text": f"{TEXT * 3}{number}"}]}
    ids = {"uuid": str(number), "parentUuid": str(number - 1), "sessionId": "s"}
    return ids | {"type": ROLES[number % 2], "message": message}


# How each record is made, and what stands before, between and after them.
FORMS = [(chatgpt, "[", ",", "]"), (telegram, '{"id":1,"messages":[', ",", "]}"), (claude_code, "", "\n", "")]


def measure(record, before, between, after):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export"
        with path.open("wb") as file:
            for number in count():
                text = json.dumps(record(number), ensure_ascii=False)
                file.write(((between if number else before) + text).encode())
                if file.tell() > MEGABYTES * 2**20:
                    break
            file.write(after.encode())
        _, megabytes = process(sys.executable, "-m", "confidence", "convert", path)
    report(f"{record.__name__}: peak memory / size of the file", megabytes / MEGABYTES, at_most=10)


if __name__ == "__main__":
    for form in FORMS:
        if form[0].__name__ in sys.argv or len(sys.argv) == 1:
            measure(*form)
