"""F1 of the built-in cues on corpora that the model was not trained on.

    python benchmarks/cues.py FOLDER [--split test|dev]

FOLDER is as for train_cues.py. Each corpus is left out in turn, the model is trained on the others, and the
cues that the corpus covers are scored on one split of it. The baseline is the phrases with no model.
"""

import argparse
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from train_cues import Trainer, read_made_up, read_public

from confidence.domain.vocabulary import CUES
from confidence.language import sentences
from confidence.language.cues import builtin, learned
from confidence.language.phrases.english import CUE_OF

FEWEST = 10  # messages with a cue, for it to be scored


def with_model(example):
    prompt = sentences.read(example.before, facilitator=True)
    return set(builtin.hear(sentences.read(example.text), prompt).heard)


def phrases_alone(example):
    said = sentences.read(example.text)
    return {CUE_OF.get(sign) for sign in said.signs} | ({"asks"} if said.questions else set())


def f1(cue, examples, heard):
    right = sum(cue in each.cues and cue in cues for each, cues in zip(examples, heard, strict=True))
    return 2 * right / (sum(cue in each.cues for each in examples) + sum(cue in cues for cues in heard))


def scores(corpus, examples, weights):
    """For each cue that can be scored: ours, and the baseline's."""
    with patch.object(learned, "bundled", lambda model=learned.Model(weights): model):  # noqa: B008
        ours = list(map(with_model, examples))
    baseline = list(map(phrases_alone, examples))
    scored = [
        cue
        for cue in CUES
        if cue in examples[0].covers and sum(cue in each.cues for each in examples) >= FEWEST
    ]
    return {cue: (f1(cue, examples, ours), f1(cue, examples, baseline)) for cue in scored}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    arguments = parser.parse_args()
    everything = read_public(arguments.folder) + read_made_up()
    trainer, results = Trainer(everything), {True: [], False: []}
    for corpus in dict.fromkeys(each.corpus for each in everything):
        made_up = corpus.startswith("made-up")
        examples = [
            each
            for each in everything
            if each.corpus == corpus and (made_up or each.split == arguments.split)
        ]
        if examples:
            found = scores(corpus, examples, trainer.train(without=corpus, cues=examples[0].covers))
            print(
                corpus,
                ", ".join(f"{cue} {ours:.2f} ({base:.2f})" for cue, (ours, base) in found.items()),
                flush=True,
            )
            results[made_up] += found.values()
    for made_up, title in ((False, "People's labels"), (True, "Made-up, model-labelled")):
        ours, baseline = map(mean, zip(*results[made_up], strict=True))
        print(f"{title}: mean F1 of {len(results[made_up])} scores {ours:.3f}; phrases alone {baseline:.3f}")


if __name__ == "__main__":
    main()
