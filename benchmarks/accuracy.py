"""Accuracy on public conversations, beside simple baselines.

    python benchmarks/accuracy.py FOLDER [--part tuning|held-out|all] [--reader text|meaning]

FOLDER holds mathdial.jsonl, star.jsonl and delidata.jsonl; docs/measurements.md describes them. A third
of the conversations, chosen by a hash of their ids, is held out from tuning.
"""

import argparse
import json
import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from scipy.stats import mannwhitneyu

from confidence import Facilitator
from confidence.domain.vocabulary import DIMENSIONS
from confidence.language.words import FUNCTION_WORDS
from confidence.rulebase.loading import loader

GIVEN_AS = {
    "probing": "clarify",
    "focus": "narrow_focus",
    "telling": "give_information",
    "generic": "acknowledge",
}
COUNTS_AS = {
    **dict.fromkeys(("clarify", "challenge_assumption", "expose_uncertainty", "connect"), "probing"),
    **dict.fromkeys(("observe_pattern", "avoid_premature_closure"), "probing"),
    **dict.fromkeys(("narrow_focus", "decide_direction", "refine_understanding"), "focus"),
    "give_information": "telling",
}


def held_out(conversation):
    return zlib.crc32(conversation["id"].encode()) % 3 == 0


def read(path, part):
    conversations = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [each for each in conversations if part == "all" or held_out(each) == (part == "held-out")]


def decisions(facilitator, conversation, *, with_moves=False):
    """The product is given the words and, if asked, the teacher's earlier moves; never the outcome."""
    messages = [
        {key: message[key] for key in ("role", "name", "content") if key in message}
        | ({"behaviour": GIVEN_AS[message["label"]]} if with_moves and message.get("label") else {})
        for message in conversation["messages"]
    ]
    return facilitator.start(conversation["id"]).feed(messages)


def auc(scores, truths):
    positive = [score for score, truth in zip(scores, truths, strict=True) if truth]
    negative = [score for score, truth in zip(scores, truths, strict=True) if not truth]
    return mannwhitneyu(positive, negative).statistic / len(positive) / len(negative)


def macro_f1(pairs):
    counts = Counter(pairs)
    given, chosen = Counter(truth for truth, _ in pairs), Counter(guess for _, guess in pairs)
    return mean(2 * counts[label, label] / (given[label] + chosen[label]) for label in GIVEN_AS)


def word_overlap(conversation):
    """The mean over the student's turns of the highest Jaccard overlap with an earlier one."""
    texts = [message["content"].lower() for message in conversation["messages"] if message["role"] == "user"]
    said = [set(re.findall(r"\w+", text)) - FUNCTION_WORDS for text in texts]
    return mean(
        max([len(words & other) / (len(words | other) or 1) for other in said[:at]], default=0)
        for at, words in enumerate(said)
    )


def stuck_score(decided):
    scores = [decision.assessment.progress.scores for decision in decided]
    return mean(max(each["looping"], each["stalled"]) for each in scores)


def report_stuck(conversations, reader):
    facilitator = Facilitator(reader=reader)
    known = [each for each in conversations if each["solved_unaided"] is not None]
    decided = [decisions(facilitator, each) for each in known]
    unsolved = [not each["solved_unaided"] for each in known]
    print(f"Stuck: AUC for not solved unaided, {len(known)} dialogues")
    print(f"  ours                  {auc(list(map(stuck_score, decided)), unsolved):.3f}")
    print(f"  word overlap          {auc(list(map(word_overlap, known)), unsolved):.3f}")
    print(f"  number of messages    {auc([len(each['messages']) for each in known], unsolved):.3f}")
    print("False alarms: the share of turns")
    for name, wanted in (("solved unaided", False), ("the others", True)):
        turns = [
            turn for each, truth in zip(decided, unsolved, strict=True) if truth == wanted for turn in each
        ]
        print(f"  looping, {name:<15}{mean(t.assessment.progress.value == 'looping' for t in turns):6.1%}")
    print(f"  pause, {'all':<17}{mean(turn.behaviour == 'pause' for each in decided for turn in each):6.1%}")


def report_content_customers(conversations, reader):
    facilitator = Facilitator(reader=reader)
    turns = [turn for each in conversations if not each["annoyed"] for turn in decisions(facilitator, each)]
    stuck = mean(turn.assessment.progress.value in ("looping", "stalled") for turn in turns)
    print(f"  looping or stalled, STAR's content customers {stuck:.1%} of {len(turns):,}")


def next_moves(conversation):
    """For each turn, the teacher's moves before and right after it; None where there is none."""
    messages, last, moves = conversation["messages"], None, []
    for message, following in zip(messages, [*messages[1:], {}], strict=True):
        if message["role"] == "user":
            moves.append((last, following.get("label")))
        last = message.get("label", last)
    return moves


def tutor_pairs(facilitator, conversations):
    return [
        (truth, COUNTS_AS.get(decision.behaviour, "generic"))
        for each in conversations
        for (_, truth), decision in zip(
            next_moves(each), decisions(facilitator, each, with_moves=True), strict=True
        )
        if truth
    ]


def without_dimensions(pack, reader):
    """Nothing read from text is ever this certain, so every dimension is undetermined to the rules."""
    return Facilitator(loader.load_text(f"extends: {pack}\nconvergence: {{min_certainty: 1}}"), reader=reader)


def report_next_move(conversations, reader):
    tutor, blind = Facilitator("tutor", reader=reader), without_dimensions("tutor", reader)
    moves = [(last, truth) for each in conversations for last, truth in next_moves(each) if truth]
    successors = defaultdict(Counter)
    for last, truth in moves:
        successors[last][truth] += 1
    commonest = [(truth, successors[last].most_common(1)[0][0]) for last, truth in moves]
    print(f"Next move: macro-F1, {len(moves):,} moves")
    print(f"  tutor pack            {macro_f1(tutor_pairs(tutor, conversations)):.3f}")
    print(f"  dimensions left out   {macro_f1(tutor_pairs(blind, conversations)):.3f}")
    print(f"  commonest successor   {macro_f1(commonest):.3f}")
    print(f"  always focus          {macro_f1([(truth, 'focus') for _, truth in moves]):.3f}")


def report_spread(name, conversations, reader):
    facilitator = Facilitator(reader=reader)
    turns = [turn for each in conversations for turn in decisions(facilitator, each)]
    stepping_in = [turn for turn in turns if turn.basis in ("pattern", "convergence")]
    rows = {
        "basis": [turn.basis for turn in turns],
        "behaviour": [turn.behaviour for turn in turns],
        "stepping in": [turn.behaviour for turn in stepping_in],
        **{each: [getattr(turn.assessment, each).value for turn in turns] for each in DIMENSIONS},
    }
    print(f"Spread: {name}, {len(turns):,} turns")
    for title, values in rows.items():
        shares = [f"{value} {count / len(values):.1%}" for value, count in Counter(values).most_common()]
        print(f"  {title:<15}{', '.join(shares)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="all")
    parser.add_argument("--reader", choices=["text", "meaning"], default="text")
    arguments = parser.parse_args()
    mathdial = read(arguments.folder / "mathdial.jsonl", arguments.part)
    report_stuck(mathdial, arguments.reader)
    report_content_customers(read(arguments.folder / "star.jsonl", arguments.part), arguments.reader)
    report_next_move(mathdial, arguments.reader)
    report_spread("MathDial", mathdial, arguments.reader)
    report_spread("DeliData", read(arguments.folder / "delidata.jsonl", arguments.part), arguments.reader)


if __name__ == "__main__":
    main()
