"""Short ways to write chat messages."""

import json


def user(text, **more):
    return {"role": "user", "content": text, **more}


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def trace(*steps):
    messages = [user("Find out why the build fails.")]
    for number, (name, arguments, result) in enumerate(steps):
        call = {
            "id": f"c{number}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        messages += [
            assistant(None, tool_calls=[call]),
            {"role": "tool", "tool_call_id": call["id"], "content": result},
        ]
    return messages


def progress(facilitator, messages):
    return [decision.assessment.progress.value for decision in facilitator.start().feed(messages)]
