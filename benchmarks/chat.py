"""What is heard in real chat, against outside labels.

    python benchmarks/chat.py FOLDER [--part tuning|held-out|all]

FOLDER is as for accuracy.py, with star.jsonl and dbdc3.jsonl too. turn_labels.txt has model-labelled turns of
those two: a line is a conversation's id, and for each label the numbers of the user's messages that have it.
It uses only the public interface, so it also runs on an earlier release, which gives the baselines.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean

from accuracy import auc, decisions, read

from confidence import Facilitator, RuleError

SETTLED_IN = 3  # turns
BELIEVED = 0.4  # the default pack's `min_certainty`
BROKEN = 0.5  # the share of raters above which a bot's message is a breakdown
# For each dimension, the values that speak for a conversation going well, and against.
SIDES = {
    "evidence": (("strong",), ("weak", "contradictory")),
    "understanding": (("growing", "consolidating"), ("confused", "static")),
    "uncertainty": (("reducing",), ("increasing",)),
}


def turn_labels():
    labels = {}
    for line in Path(__file__).with_name("turn_labels.txt").read_text(encoding="utf-8").splitlines():
        id, *given = line.split()
        labels[id] = {
            name: set(map(int, numbers.split(","))) for name, numbers in (each.split("=") for each in given)
        }
    return labels


def labelled(conversations, decided):
    """Each decision of a labelled conversation, with its turn's labels."""
    labels = turn_labels()
    return [
        (turn, {name for name, numbers in labels[each["id"]].items() if turn.turn in numbers})
        for each, turns in zip(conversations, decided, strict=True)
        if each["id"] in labels
        for turn in turns
    ]


def trouble(turn):
    return 1 - turn.assessment.conversation.scores["healthy"]


def against(turn, dimension):
    scores, (good, bad) = getattr(turn.assessment, dimension).scores, SIDES[dimension]
    return max(scores[value] for value in bad) - max(scores[value] for value in good)


def steps_in(turn):
    return turn.basis in ("pattern", "convergence")


def after_bot(conversations, decided):
    """Each decision on a reply to a rated message of a bot's, and whether that was a breakdown."""
    pairs = []
    for each, turns in zip(conversations, decided, strict=True):
        before = [
            one
            for one, other in zip([{}, *each["messages"]], each["messages"], strict=False)
            if other["role"] == "user"
        ]
        pairs += [
            (turn, bot["breakdown"] > BROKEN)
            for bot, turn in zip(before, turns, strict=True)
            if "breakdown" in bot
        ]
    return pairs


def share(title, values):
    values = list(values)
    print(f"  {title:<62}{mean(values):6.1%} of {len(values):,}")


def ranking(title, score, pairs):
    print(f"  {title:<62}{auc([score(each) for each, _ in pairs], [truth for _, truth in pairs]):6.3f}")


def report_coverage(decided):
    print(f"Determined after turn {SETTLED_IN} (in brackets: with the certainty that rules need)")
    one_to_one = [turns for name in ("star", "dbdc3", "mathdial") for turns in decided[name]]
    for name, conversations in (*decided.items(), ("one to one", one_to_one)):
        turns = [turn for turns in conversations for turn in turns[SETTLED_IN:]]
        readings = {each: [getattr(turn.assessment, each) for turn in turns] for each in SIDES}
        shares = [
            f"{each} {mean(r.value != 'undetermined' for r in found):.0%} "
            f"({mean(r.certainty >= BELIEVED for r in found):.0%})"
            for each, found in readings.items()
        ]
        print(f"  {name:<12}{', '.join(shares)}")


def report_separation(data, decided):
    def whole(score):
        return lambda turns: mean(map(score, turns))

    def by(name, key, wanted=True):
        pairs = zip(decided[name], data[name], strict=True)
        return [(turns, each[key] == wanted) for turns, each in pairs if each[key] is not None]

    breakdowns = after_bot(data["dbdc3"], decided["dbdc3"])
    print("Trouble: AUC of 1 - the healthy score")
    ranking("STAR, annoyed", whole(trouble), by("star", "annoyed"))
    ranking("  the number of turns", len, by("star", "annoyed"))
    ranking("DBDC3, the reply to a breakdown", trouble, breakdowns)
    ranking("  the turn's number", lambda turn: turn.turn, breakdowns)
    for name in ("star", "dbdc3"):
        turns = [(turn, "dissatisfied" in labels) for turn, labels in labelled(data[name], decided[name])]
        ranking(f"{name}, dissatisfied turns (model-labelled)", trouble, turns)
    print("Each dimension's scores against outside labels: AUC")
    for dimension in SIDES:

        def score(turn, dimension=dimension):
            return against(turn, dimension)

        ranking(f"{dimension}: MathDial, not solved", whole(score), by("mathdial", "solved_unaided", False))
        ranking(f"{dimension}: STAR, annoyed", whole(score), by("star", "annoyed"))
        ranking(f"{dimension}: STAR, changed their mind", whole(score), by("star", "changed_mind"))
        ranking(f"{dimension}: DBDC3, breakdown", score, breakdowns)


def report_turns(data, decided):
    print("Model-labelled turns of STAR and DBDC3")
    turns = [pair for name in ("star", "dbdc3") for pair in labelled(data[name], decided[name])]
    for title, label, holds in (
        ("concluding", "ending", lambda found: found.phase.value == "concluding"),
        (
            "confused or under_informed",
            "confused",
            lambda found: (
                found.understanding.value == "confused" or found.conversation.value == "under_informed"
            ),
        ),
    ):
        share(
            f"{title}, on {label} turns",
            [holds(turn.assessment) for turn, labels in turns if label in labels],
        )
        share(
            f"{title}, on others", [holds(turn.assessment) for turn, labels in turns if label not in labels]
        )
    for cue in ("asks", "agrees", "disagrees", "unsure", "confused", "frustrated", "closing"):
        counts = Counter((cue in getattr(turn, "said", ()), cue in labels) for turn, labels in turns)
        right = 2 * counts[True, True]
        print(f"  {'F1 of ' + cue:<62}{right / (right + counts[True, False] + counts[False, True]):6.3f}")


def report_support(star):
    try:
        support = Facilitator("support")
    except RuleError:
        return
    decided = [decisions(support, each) for each in star]
    content = [turns for turns, each in zip(decided, star, strict=True) if not each["annoyed"]]
    every = [turn for turns in content for turn in turns]
    print("The support pack, on STAR's content customers")
    share(
        "frustrated or wants_human", [bool({"frustrated", "wants_human"} & set(turn.said)) for turn in every]
    )
    share("steps in", map(steps_in, every))
    share(
        "hands over or stops before the last two turns",
        [turn.action != "continue" for turns in content for turn in turns[:-2]],
    )
    endings = [turn for turn, labels in labelled(star, decided) if "ending" in labels]
    share(
        "confirms or closes, on anyone's ending turns",
        [turn.behaviour in ("confirm_solved", "close") for turn in endings],
    )


def report_stepping_in(decided):
    print("The default pack: the turns on which it steps in, and the commonest behaviours among them")
    for name, conversations in decided.items():
        turns = [turn for turns in conversations for turn in turns]
        chosen = Counter(turn.behaviour for turn in turns if steps_in(turn))
        shares = [f"{each} {count / chosen.total():.0%}" for each, count in chosen.most_common(6)]
        print(f"  {name:<12}{chosen.total() / len(turns):6.1%}: {', '.join(shares)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="held-out")
    arguments = parser.parse_args()
    names = ("star", "dbdc3", "mathdial", "delidata")
    data = {name: read(arguments.folder / f"{name}.jsonl", arguments.part) for name in names}
    facilitator = Facilitator()
    decided = {name: [decisions(facilitator, each) for each in data[name]] for name in names}
    report_coverage(decided)
    report_separation(data, decided)
    report_turns(data, decided)
    report_support(data["star"])
    report_stepping_in(decided)


if __name__ == "__main__":
    main()
