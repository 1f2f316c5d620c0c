"""The same rules in zen-engine and in clipspy, for `speed.py`.

Each is built as ours is: one layer matches the conditions, Python counts the dimensions that agree, and a
second layer holds a convergence rule for each behaviour. The peers are spared two things that ours is timed
on: their input is measured beforehand, and they work out no strengths or reasons.
"""

import json

import clips
import zen

from confidence.rulebase.conditions import branches
from confidence.rulebase.engines.state_key import Classifier


class Peer:
    def __init__(self, rules):
        self.rules, self.names = rules, list(rules.behaviours)
        self.classifier = classifier = Classifier(rules.conditions)
        self.meanings, rows = [], []
        for index, condition in enumerate(rules.conditions):
            for branch in branches(condition):
                row = {}
                for test in branch:
                    at = classifier.position[test.quantity]
                    row[at] = row.get(at, -1) & classifier.classes[at].passing(test)
                self.meanings.append((index, {test.speaks_for for test in branch} - {None}))
                rows.append(
                    {at: [n for n in range(mask.bit_length()) if mask >> n & 1] for at, mask in row.items()}
                )
        self.always = [number for number, row in enumerate(rows) if not row]
        self.match = self.layer(len(classifier.classes), {n: row for n, row in enumerate(rows) if row})
        enough = {at: {at: list(range(rules.needed(name), 7))} for at, name in enumerate(self.names)}
        self.converge = self.layer(len(self.names), enough)

    def answer(self, key):
        """The behaviours that are available, pressed for and inappropriate."""
        rules, matched = self.rules.rules, set()
        votes, pressed, vetoed = {name: set() for name in self.names}, set(), set()
        for number in self.match(key) + self.always:
            index, dimensions = self.meanings[number]
            matched.add(index)
            if index < len(rules):
                pressed.update(rules[index].presses)
                vetoed.update(rules[index].forbids)
                for name in rules[index].supports:
                    votes[name] |= dimensions
        pressed.update(self.names[at] for at in self.converge([len(each) for each in votes.values()]))
        own = {name: len(rules) + 3 * at for at, name in enumerate(self.names)}
        vetoed.update(name for name, at in own.items() if at + 1 not in matched or at + 2 in matched)
        return {name for name, at in own.items() if at in matched}, pressed, vetoed


class Zen(Peer):
    """Two decision tables with the `collect` policy."""

    def layer(self, width, rows):
        fields = [f"f{at}" for at in range(width)]
        table = {
            "hitPolicy": "collect",
            "inputs": [{"id": field, "name": field, "field": field} for field in fields],
            "outputs": [{"id": "n", "name": "n", "field": "n"}],
            "rules": [
                {"_id": str(number), "n": str(number)}
                | {field: ", ".join(map(str, row.get(at, []))) for at, field in enumerate(fields)}
                for number, row in rows.items()
            ],
        }
        kinds = {"in": "inputNode", "table": "decisionTableNode", "out": "outputNode"}
        nodes = [{"id": id, "name": id, "type": kind} for id, kind in kinds.items()]
        nodes[1]["content"] = table
        edges = [{"id": a + b, "sourceId": a, "targetId": b} for a, b in (("in", "table"), ("table", "out"))]
        decision = zen.ZenEngine().create_decision(json.dumps({"nodes": nodes, "edges": edges}))
        return lambda key: [
            int(hit["n"]) for hit in decision.evaluate(dict(zip(fields, key, strict=True)))["result"]
        ]


class Clips(Peer):
    """The quickest way found: assert one fact through its template, read the agenda, and fire nothing."""

    def layer(self, width, rows):
        environment = clips.Environment()
        environment.build(f"(deftemplate s {' '.join(f'(slot f{at} (default 0))' for at in range(width))})")
        for number, row in rows.items():
            slots = " ".join(f"(f{at} {'|'.join(map(str, values))})" for at, values in row.items())
            environment.build(f"(defrule r{number} (s {slots}) =>)")
        template, fields = environment.find_template("s"), [f"f{at}" for at in range(width)]

        def match(key):
            fact = template.assert_fact(**{field: n for field, n in zip(fields, key, strict=True) if n})
            numbers = [int(activation.name[1:]) for activation in environment.activations()]
            fact.retract()
            return numbers

        return match
