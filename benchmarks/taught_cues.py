"""How well cues are taught by example, and what they cost.

    python benchmarks/taught_cues.py FOLDER [--part tuning|held-out] [--trials N] [--reader text|meaning]...

FOLDER holds clinc.jsonl.gz, hwu64.jsonl.gz and nlupp.jsonl.gz: see docs/measurements.md.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from math import hypot
from pathlib import Path
from random import Random
from statistics import fmean, median

import yaml
from timing import best, report

from confidence import Facilitator
from confidence.rulebase.loading.loader import load_text

CUES, EXAMPLES, ASKED, OTHERS = 20, 8, 20, 400  # in a trial; ASKED is for each cue
FEWEST_CUES = 8  # a corpus with too few intents for 20 gives two thirds of them


def intents(folder, corpus, part):
    """Every second intent of clinc and hwu64 was used for tuning. None of nlupp was."""
    found = defaultdict(list)
    with gzip.open(folder / f"{corpus}.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            if len(row["labels"]) == 1 or (corpus == "nlupp" and row["labels"]):
                found["/".join(sorted(row["labels"]))].append(row["text"])
    fewest = EXAMPLES + (6 if corpus == "nlupp" else ASKED)
    usable = [texts for _, texts in sorted(found.items()) if len(texts) >= fewest]
    return usable if corpus == "nlupp" else usable[part == "held-out" :: 2]


def trial(groups, rng):
    """Each cue's examples, and messages with the cue that each has, if any."""
    groups = [rng.sample(texts, len(texts)) for texts in rng.sample(groups, len(groups))]
    count = max(FEWEST_CUES, min(CUES, 2 * len(groups) // 3))
    examples = {f"cue{at}": texts[:EXAMPLES] for at, texts in enumerate(groups[:count])}
    asked = [
        (text, f"cue{at}") for at, texts in enumerate(groups[:count]) for text in texts[EXAMPLES:][:ASKED]
    ]
    others = [text for texts in groups[count:] for text in texts]
    return examples, asked + [
        (text, None) for text in rng.sample(others, min(len(others), len(asked), OTHERS))
    ]


def rules_with(examples):
    cues = {name: {"examples": texts} for name, texts in examples.items()}
    return load_text(yaml.safe_dump({"extends": "default", "cues": cues}))


def by_the_engine(examples, reader):
    facilitator = Facilitator(rules_with(examples), reader=reader)
    return lambda text: set(facilitator.decide([{"answer": text}]).said) & examples.keys()


def by_the_baseline(examples):
    """The nearest centroid of runs of 3 to 5 letters, at 0.85 of the examples' median held-out score."""

    def vector(text):
        runs = Counter(f" {text.lower()} "[at : at + n] for n in (3, 4, 5) for at in range(len(text) + 3 - n))
        length = hypot(*runs.values())
        return Counter({run: count / length for run, count in runs.items()})

    def cosine(unit, other, length):
        return sum(weight * other[run] for run, weight in unit.items()) / length

    centres, thresholds = {}, {}
    for name, texts in examples.items():
        vectors = list(map(vector, texts))
        centre = sum(vectors, Counter())
        centres[name] = centre, hypot(*centre.values())
        rests = [centre - each for each in vectors]
        held_out = [
            cosine(each, rest, hypot(*rest.values())) for each, rest in zip(vectors, rests, strict=True)
        ]
        thresholds[name] = 0.85 * median(held_out)

    def hear(text):
        unit = vector(text)
        score, name = max((cosine(unit, *centre), name) for name, centre in centres.items())
        return {name} if score >= thresholds[name] else set()

    return hear


def f1(hear, messages):
    heard = [(hear(text), cue) for text, cue in messages]
    right = sum(cue in found for found, cue in heard)
    return 2 * right / sum(len(found) + (cue is not None) for found, cue in heard)


def accuracy(folder, part, trials, readers):
    for corpus in ("clinc", "hwu64", "nlupp"):
        groups, scores = intents(folder, corpus, part), defaultdict(list)
        for seed in range(trials):
            examples, messages = trial(groups, Random(seed))
            scores["baseline"].append(f1(by_the_baseline(examples), messages))
            for reader in readers:
                scores[reader].append(f1(by_the_engine(examples, reader), messages))
        figures = ", ".join(f"{name} {fmean(each):.3f}" for name, each in scores.items())
        print(f"{corpus} ({len(examples)} cues, {len(messages)} messages a trial), F1: {figures}", flush=True)


def alone(folder, part, readers):
    """One cue in a file, as an author starts with: no other is there to take a message away from it."""
    for corpus in ("clinc", "hwu64"):
        groups, scores = intents(folder, corpus, part), defaultdict(list)
        for at, texts in enumerate(groups[:CUES]):
            rng = Random(at)
            texts = rng.sample(texts, len(texts))
            others = rng.sample([text for each in groups[:at] + groups[at + 1 :] for text in each], OTHERS)
            examples = {"cue": texts[:EXAMPLES]}
            hearers = {reader: by_the_engine(examples, reader) for reader in readers}
            for name, hear in {"baseline": by_the_baseline(examples), **hearers}.items():
                own = texts[EXAMPLES:][:ASKED]
                scores[name].append([fmean(bool(hear(text)) for text in each) for each in (own, others)])
        for name, each in scores.items():
            heard, wrongly = map(fmean, zip(*each, strict=True))
            print(f"{corpus}, one cue, {name}: hears {heard:.0%} of its own and {wrongly:.1%} of the rest")


def cost(folder):
    """Each round has messages that no earlier one had, so no cache of whole messages helps."""
    groups, rng = intents(folder, "clinc", "held-out"), Random(0)
    rules = {
        "none": "default",
        "taught": rules_with({f"cue{at}": g[:20] for at, g in enumerate(groups[:50])}),
    }
    texts = rng.sample([text for each in groups for text in each[20:]], 7 * 600)

    def contender(facilitator):
        facilitator.decide([{"answer": "Hello there"}])
        unsaid = iter(texts)

        def prepare():
            roles = ("assistant", "user") * 10
            chats = [[{"role": role, "content": next(unsaid)} for role in roles] for _ in range(30)]
            return lambda: [facilitator.start().feed(chat) for chat in chats]

        return prepare

    times = best({name: contender(Facilitator(each)) for name, each in rules.items()})
    report(
        "A text turn with 50 cues of 20 examples, against none", times["taught"] / times["none"], at_most=2
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--trials", type=int, default=4)
    parser.add_argument("--reader", action="append", choices=("text", "meaning"))
    arguments = parser.parse_args()
    readers = arguments.reader or ["text", "meaning"]
    accuracy(arguments.folder, arguments.part, arguments.trials, readers)
    alone(arguments.folder, arguments.part, readers)
    cost(arguments.folder)
