"""How much smaller the model's working view is than the case that it is made from. The target is 35%.

    python benchmarks/working_view.py

A made-up case of 30 turns goes through `start_case` and `update_case`, with a simulated model. Sizes are in
characters of compact JSON, so they are the same on any machine.
"""

import json
import sys
from pathlib import Path

import yaml

from confidence.investigation import archive, start_case, update_case
from confidence.llm.asking import as_data
from confidence.readers.model.working_view import working_view

TARGET = 0.35
EXAMPLE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


class Simulated:
    model = "simulated"

    def __init__(self):
        self.turns = iter(EXAMPLE["turns"])

    def complete(self, request):
        view = next(json.loads(line) for line in request.user.splitlines() if line.startswith("{"))
        if "ask" in view:
            return json.dumps({"question": view["ask"]})
        said, text, source, area, bearing, unknown = next(self.turns)
        reply = {
            "findings": [{"id": "f1", "text": text, "kind": "observation", "source": source, "area": area}],
            "unknowns": [{"id": "u1", "question": unknown, "area": area}] if unknown else [],
            "answered": [{"unknown": each["id"], "answer": said} for each in view.get("open", ())],
        }
        if bearing:
            relationship, name = bearing.split()
            reply["hypotheses"] = [{"id": "h1", "text": EXAMPLE["hypotheses"][name]}]
            reply["links"] = [{"from": "f1", "relationship": relationship, "to": "h1"}]
        if not unknown:
            reply["changes"] = [
                {"node": "h1", "status": "supported", "reason": "The swap ended the returns."}
            ]
        return json.dumps(reply)


def play():
    """Each call's result."""
    model, (first, *rest) = Simulated(), [turn[0] for turn in EXAMPLE["turns"]]
    body = {"scenario": first, "id": "sour-cream", "goal": "Should we replace the compressor?"}
    results = [start_case(body, provider=model)]
    for answer in rest:
        results.append(update_case({"state": results[-1]["state"], "answer": answer}, provider=model))
    return results


def sizes(state):
    case = archive.loads(state).case
    return {
        "working view": len(as_data(working_view(case).content)),
        "the archive's case": len(as_data(case.to_dict())),
        "the same, without default values": len(case.model_dump_json(by_alias=True, exclude_defaults=True)),
        "the whole archive, with raw replies": len(state),
    }


if __name__ == "__main__":
    measured = sizes(play()[-1]["state"])
    view = measured.pop("working view")
    print(f"{'working view':38}{view:8,}")
    for name, size in measured.items():
        print(f"{name:38}{size:8,}   the view is {1 - view / size:.1%} smaller")
    sys.exit(1 - view / measured["the archive's case"] < TARGET)
