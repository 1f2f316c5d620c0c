"""Made-up rule bases, states and conversations for the property tests, each drawn from a `Random`."""

import yaml

from confidence.domain.vocabulary import ASSESSED, DIMENSIONS
from confidence.rulebase.loading.loader import load_text

BEHAVIOURS = ["rest", "ask", "push", "sum_up", "stop"]
CUES = ["asks", "unsure"]
TURNS_OF_CUES = ["none", *CUES, "+".join(CUES)]
HOST_FACTS = {"tier": ["free", "paid", "gold"], "urgent": "boolean", "spend": "integer", "cost": "number"}
FLAGS = ["consumer_missing", "verification_failed"]
TOOLS = ["bash", "search"]


def test_of(rng, facts):
    fact = rng.choice(facts)
    if fact in ASSESSED:
        values = rng.sample([*ASSESSED[fact], "undetermined"], rng.choice([1, 1, 2, 3]))
        return {
            fact: rng.choice([values] * 5 + [{"is": values, "for_turns": rng.randint(1, 3)}, {"was": values}])
        }
    if fact == "delivered":
        bound = {rng.choice(["at_least", "at_most"]): rng.randint(0, 2)}
        within = rng.choice([{}, {"within_turns": rng.randint(1, 3)}, {"within_turns": 2}])
        return {fact: {"behaviour": rng.sample(BEHAVIOURS[1:3], rng.choice([1, 1, 2])), **bound, **within}}
    if fact == "said":
        cues = rng.sample(CUES, rng.choice([1, 1, 2]))
        bound = {rng.choice(["at_least", "at_most"]): rng.randint(0, 2)}
        within = rng.choice([{}, {"within_turns": rng.randint(1, 3)}, {"within_turns": 2}])
        return {fact: rng.choice([cues, {"cue": cues, **bound, **within}])}
    if fact == "answered_by":
        return {fact: rng.choice(["user", "tool", "undetermined"])}
    if fact in ("tier", "spend", "cost") and rng.random() < 0.3:
        now = {"is": rng.sample(HOST_FACTS[fact], 2)} if fact == "tier" else {"at_least": rng.randint(0, 1)}
        return {fact: rng.choice([now | {"for_turns": 2}, {"was": now.get("is", now)}])}
    if fact in ("cost", "idle_minutes"):
        return {fact: {rng.choice(["at_least", "at_most", "is"]): rng.choice([0, 0.5, 1])}}
    if fact in ("tool", "flag"):
        return {fact: rng.sample([*TOOLS, "other"] if fact == "tool" else FLAGS, rng.choice([1, 2]))}
    if fact in ("tool_failures", "spend", "open_unknowns", "turn"):
        low, high = sorted(rng.choices(range(4), k=2))
        bounds = [{"at_least": low}, {"at_most": high}, {"at_least": low, "at_most": high}]
        return {fact: rng.choice([*bounds, [low, high]])}
    values = {"last_behaviour": BEHAVIOURS[1:3], "urgent": ["true", "false"]}.get(fact) or HOST_FACTS[fact]
    return {fact: rng.sample([*values, "undetermined"], rng.choice([1, 2]))}


test_of.__test__ = False


def condition(rng, facts, depth=2):
    roll = rng.random()
    if depth == 0 or roll < 0.5:
        return test_of(rng, facts)
    if roll < 0.62:
        return {"not": condition(rng, facts, depth - 1)}
    return {rng.choice(["all", "all", "any"]): [condition(rng, facts, depth - 1) for _ in range(2)]}


ALL_FACTS = [*ASSESSED, *DIMENSIONS, *HOST_FACTS, "open_unknowns", "turn", "last_behaviour", "delivered"]
ALL_FACTS += ["said", "said", "answered_by", "tool", "tool_failures", "idle_minutes", "flag"]


def rule_file(rng, rules, facts=ALL_FACTS):
    behaviours = {name: {"guidance": f"Now {name}."} for name in BEHAVIOURS}
    behaviours["rest"]["stable"] = True
    for name in BEHAVIOURS[1:]:
        extras = {"stable": True, "min_dimensions": rng.randint(1, 3), "requires": condition(rng, facts, 1)}
        if "phase" in facts:
            extras["phases"] = rng.sample(DIMENSIONS["phase"], 4)
        if "delivered" in facts and name in BEHAVIOURS[1:3]:
            extras["cooldown"] = rng.randint(1, 3)
        behaviours[name] |= {key: value for key, value in extras.items() if rng.random() < 0.25}
    written = []
    for number in range(rules):
        rule = {"id": f"r{number}", "when": condition(rng, facts), "weight": rng.choice([0.1, 0.2, 1, 1, 2])}
        effect = rng.choices(["supports", "presses", "forbids"], [6, 2, 1])[0]
        rule[effect] = rng.sample(BEHAVIOURS[1:], rng.choice([1, 1, 2]))
        if effect == "presses":
            rule["single_signal"] = True
            if rng.random() < 0.3:
                rule["companion"] = rng.choice([name for name in BEHAVIOURS if name not in rule[effect]])
        written.append(rule)
    return {"format": 1, "facts": HOST_FACTS, "tools": TOOLS, "behaviours": behaviours, "rules": written}


def loaded(data):
    return load_text(yaml.dump(data, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper), sort_keys=False))


def state(rng):
    facts = {}
    for fact, values in ASSESSED.items():
        if rng.random() < 0.8:
            facts[fact] = rng.choices(
                [*rng.sample(values, 2), "undetermined"], [4, 4, 1], k=rng.randint(1, 4)
            )
    others = {
        "tier": rng.choice(HOST_FACTS["tier"]),
        "urgent": rng.random() < 0.5,
        "spend": rng.randint(-1, 5),
        "open_unknowns": rng.randint(0, 4),
        "turn": rng.randint(0, 4),
        "delivered": rng.choices([*BEHAVIOURS[:3], "none"], k=rng.randint(1, 4)),
        "said": ",".join(rng.choices(TURNS_OF_CUES, k=rng.randint(1, 4))),
        "answered_by": rng.choice(["user", "tool"]),
        "cost": rng.choices([-0.5, 0, 0.25, 0.5, 0.75, 1, 2], k=rng.randint(1, 3)),
        "tool": rng.choice([*TOOLS, "other"]),
        "tool_failures": rng.randint(0, 4),
        "idle_minutes": rng.choice([0, 0.25, 0.5, 1, 7.5]),
        "flag": rng.sample(FLAGS, rng.randint(0, 2)),
    }
    return facts | {name: value for name, value in others.items() if rng.random() < 0.7}


SAYINGS = [
    "The pump stops at night.",
    "Maybe the valve is stuck.",
    "The log shows low pressure, because the tank is empty.",
    "I don't know.",
    "Actually the valve is fine.",
    "That doesn't match the meter reading.",
    "Where does the water go?",
    "Thanks",
    "",
]


def turns(rng, count):
    made = []
    for _ in range(count):
        turn = {"question": rng.choice(["", "Why?", "What else?"]), "answer": rng.choice(SAYINGS)}
        ids = [f"f{number}" for number in range(7)]

        def some(**choices):
            return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.6}

        turn["findings"] = [
            {"id": id}
            | some(
                text=SAYINGS,
                kind=["claim", "observation", "assumption", "connection", "conclusion"],
                status=["provisional", "supported", "supported", "weakened", "contradicted", "withdrawn"],
                sources=[["log"], ["log", "meter"], []],
                area=["pump", "tank", "pipe"],
                rests_on=[rng.sample(ids, 2), []],
            )
            for id in rng.sample(ids, rng.choice([0, 0, 1, 3]))
        ]
        turn["unknowns"] = [
            {"id": f"u{number}"}
            | some(
                status=["open", "resolved", "resolved", "needs_observation", "dropped"],
                importance=["material", "critical", "peripheral"],
                area=["pump", "tank"],
            )
            for number in rng.sample(range(3), rng.choice([0, 0, 1, 2]))
        ]
        if rng.random() < 0.2:
            turn["contradictions"] = [
                {"id": "c", "between": rng.sample(ids, 2)} | some(status=["open", "resolved"])
            ]
        if rng.random() < 0.25:
            turn |= some(goal=["Replace it?", "Repair it?"], waiting=[True], flags=[[], ["consumer_missing"]])
        made.append(turn)
    return made


def messages(rng, count):
    made = []
    for number in range(count):
        roll = rng.random()
        if roll < 0.2:
            call = {
                "id": f"c{number}",
                "function": {"name": "read", "arguments": f'{{"n": {rng.randint(0, 1)}}}'},
            }
            made.append({"role": "assistant", "tool_calls": [call]})
            made.append(
                {"role": "tool", "tool_call_id": call["id"], "content": rng.choice(["ok", "Error: no"])}
            )
        else:
            role = "assistant" if roll < 0.5 else "user"
            made.append(
                {"role": role, "name": rng.choice(["a", "b"]), "content": " ".join(rng.sample(SAYINGS, 2))}
            )
    return made
