"""One made-up conversation, and a model and a host's reader that can read it."""

import json

from support.model_doubles import ANALYSIS, NO_OUTAGE, NO_OUTAGE_READ, SAFARI, SAFARI_READ, SCENARIO

TURNS = [
    {"answer": SCENARIO},
    {"question": "Who sees them?", "answer": SAFARI},
    {"question": "Was the provider down?", "answer": NO_OUTAGE},
]
MESSAGES = [
    {"role": role, "content": turn[key]}
    for turn in TURNS
    for role, key in (("assistant", "question"), ("user", "answer"))
    if key in turn
]


def reply_to(messages):
    asked = messages[-1]["content"]
    return json.dumps(NO_OUTAGE_READ if NO_OUTAGE in asked else SAFARI_READ if SAFARI in asked else ANALYSIS)


class Model:
    """Answers by what it is asked, so that it can serve any number of doors."""

    model = "scripted"

    def __init__(self):
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        return reply_to(request.messages)


class Counting:
    """Opens a question at each turn, numbered from its memory."""

    def read(self, turn, memory):
        number = memory["seen"] = memory.get("seen", 0) + 1
        return {"unknowns": [{"id": f"q{number}", "text": f"What about part {number}?"}]}


def decided(facilitator, steps, id="c"):
    conversation = facilitator.start(id)
    decisions = conversation.feed(steps) if steps is MESSAGES else map(conversation.step, steps)
    return json.loads(json.dumps([each.to_dict() for each in decisions]))
