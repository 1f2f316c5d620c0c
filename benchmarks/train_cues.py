"""Trains the model behind the built-in cues, and writes its weights into the package.

    python benchmarks/train_cues.py FOLDER

FOLDER holds labelled messages; docs/cues.md describes the format and credits the sources. The made-up,
model-labelled examples in benchmarks/cue_examples/ are always added. The same input gives the same weights.
From those examples alone it also counts the everyday words, which weigh less in cues taught by example.
"""

import argparse
import gzip
import json
import struct
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from confidence.domain.vocabulary import CUES
from confidence.language import sentences
from confidence.language.cues import learned
from confidence.language.cues.custom import spelling
from confidence.language.phrases.english import CUE_OF

EXAMPLES = Path(__file__).with_name("cue_examples")
# The cues whose absence in a corpus means no. A corpus that is not named here covers those that it uses.
COVERS = {
    "nlupp": {"agrees", "disagrees", "unsure", "confused", "closing", "wants_human"},
    "clinc": {"agrees", "disagrees", "unsure", "closing"},
    "hwu64": {"agrees", "disagrees", "confused"},
    "multidogo": {"agrees", "disagrees", "closing"},
    "goemotions": {"confused", "frustrated", "closing"},
    "delidata": {"asks", "agrees", "disagrees", "gives_reason"},
    "cima": {"asks"},
}
# Approval, disapproval and puzzlement in comments on the news are seldom aimed at whoever spoke last.
LOOSE = {("goemotions", "agrees"), ("goemotions", "disagrees"), ("goemotions", "confused")}
LOOSE_WEIGHT = 0.1
# These are rare anywhere, so a message with no label and no phrase for one very likely lacks it.
RARE = {
    "confused",
    "overloaded",
    "frustrated",
    "wants_human",
    "no_change",
    "said_before",
    "resolved",
    "observes",
}
PRESUMED_WEIGHT = 0.3
FULL_CORPUS = 4000  # a larger corpus's messages count for less, by the square root of its size over this
MADE_UP_WEIGHT = 2.0
POSITIVE_WEIGHT = 2.0
FEWEST_MESSAGES = 3  # that a feature must be in; one in a made-up example counts double
STRENGTH = 1.0  # scikit-learn's C
SMALLEST_WEIGHT = 2  # a feature with no stored weight as large as this is dropped, unless it is a word
# Log-odds, chosen on the training splits of corpora that were left out. Cues with few examples are added to,
# and those that are usually brief are taken from in a long sentence.
LENIENCE = {
    "resolved": 0.6,
    "said_before": 0.6,
    "no_change": 0.5,
    "overloaded": 0.5,
    "wants_human": 0.4,
    "frustrated": 0.1,
}
BRIEF = {"asks", "agrees", "disagrees", "unsure", "closing"}
LONG_SENTENCE, VERY_LONG_SENTENCE, LONG_PENALTY = 12, 24, 1.5
NEVER = -10  # log-odds
SEED = 0


@dataclass
class Example:
    corpus: str
    text: str
    before: str
    cues: set
    covers: set
    split: str


def read_public(folder):
    examples = []
    for path in sorted(folder.glob("*.jsonl.gz")):
        name = path.name.split(".")[0]
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        covers = COVERS.get(name) or {cue for row in rows for cue in row["cues"]} & set(CUES)
        examples += [
            Example(name, row["text"], row.get("before") or "", set(row["cues"]), covers, row["split"])
            for row in rows
        ]
    return examples


def read_made_up():
    """A line is the cues, what was said before, and the message. Every fifth is in the test split."""
    examples = []
    for path in sorted(EXAMPLES.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
            cues, before, text = line.split("\t")
            split = "train" if number % 5 else "test"
            examples.append(
                Example(f"made-up {path.stem}", text, before, set(cues.split()) - {"-"}, set(CUES), split)
            )
    return examples


class Trainer:
    """Labels belong to whole messages, so it also learns which sentence has the cue."""

    def __init__(self, examples):
        self.examples = examples
        rows, owners, self.hinted = [], [], []
        for index, example in enumerate(examples):
            for place, sentence in enumerate(sentences.read(example.text).sentences):
                rows.append(sorted(learned.features(sentence, first=not place)))
                owners.append(index)
                self.hinted.append(
                    {CUE_OF.get(sign) for sign in sentence.signs} | ({"asks"} if sentence.asks else set())
                )
        self.owners = np.array(owners)
        self.corpora = np.array([example.corpus for example in examples])[self.owners]
        self.made_up = np.char.startswith(self.corpora, "made-up")
        self.hashes, columns = np.unique(np.concatenate(rows), return_inverse=True)
        starts = np.cumsum([0, *map(len, rows)])
        self.matrix = csr_matrix((np.ones(len(columns)), columns, starts))
        self.words = {learned.hashed(word) for each in examples for word in sentences.words(each.text)}

    def train(self, without=None, cues=CUES):
        """The bytes of a weights file. `without` names a corpus to leave out, and `cues` those to learn."""
        used = self.corpora != without
        counts = self.matrix[used].T @ (1 + self.made_up[used])
        kept = np.flatnonzero(counts >= FEWEST_MESSAGES)
        matrix = self.matrix[:, kept]
        never = np.append(np.zeros(len(kept)), NEVER)
        weights = np.column_stack(
            [self._train_cue(cue, matrix, used) if cue in cues else never for cue in CUES]
        )
        hashes = self.hashes[kept]
        for count in (LONG_SENTENCE, VERY_LONG_SENTENCE):
            weights[np.flatnonzero(hashes == learned.LENGTHS[count])] -= [
                LONG_PENALTY * (cue in BRIEF) for cue in CUES
            ]
        weights[-1] += [LENIENCE.get(cue, 0) for cue in CUES]
        biases = np.isin(hashes, learned.LENGTHS)  # each sentence has exactly one of these
        stored = np.clip(np.rint((weights[:-1] + np.outer(biases, weights[-1])) * learned.SCALE), -127, 127)
        telling = (np.abs(stored).max(axis=1) >= SMALLEST_WEIGHT) | np.isin(hashes, list(self.words))
        header = learned.HEADER.pack(learned.MARK, learned.FORMAT, telling.sum())
        packed = struct.pack(f"<{telling.sum()}I", *hashes[telling])
        return header + packed + (stored[telling] + learned.ZERO).astype(np.uint8).tobytes()

    def _train_cue(self, cue, matrix, used):
        sizes = Counter(example.corpus for example in self.examples)
        positive = np.array([cue in example.cues for example in self.examples])[self.owners]
        weight = np.array([_weight(example, cue, sizes) for example in self.examples])[self.owners] * used
        covered = np.array([cue in example.covers for example in self.examples])[self.owners]
        hinted = np.array([cue in each for each in self.hinted])
        weight[hinted & ~covered & ~positive] = 0
        # At first a phrase marks the sentence that has the cue, or else all of the message's sentences
        # share it.
        chosen = self._best(hinted.astype(float), positive)
        for _ in range(2):
            share = np.where(
                positive, chosen / np.maximum(np.bincount(self.owners, chosen)[self.owners], 1), 1
            )
            rows = np.flatnonzero(weight * share)
            model = LogisticRegression(
                C=STRENGTH, solver="liblinear", random_state=SEED, intercept_scaling=5, tol=1e-3
            )
            model.fit(matrix[rows], positive[rows], (weight * share)[rows])
            chosen = self._best(model.decision_function(matrix), positive)
        return np.append(model.coef_[0], model.intercept_[0])

    def _best(self, scores, positive):
        """The sentences that score highest within each message that has the cue."""
        highest = np.full(len(self.examples), -np.inf)
        np.maximum.at(highest, self.owners, scores)
        return positive & (scores == highest[self.owners])


def _weight(example, cue, sizes):
    made_up = example.corpus.startswith("made-up")
    weight = MADE_UP_WEIGHT if made_up else min(1, (FULL_CORPUS / sizes[example.corpus]) ** 0.5)
    if (example.corpus, cue) in LOOSE:
        weight *= LOOSE_WEIGHT if cue in example.cues else PRESUMED_WEIGHT * (cue in RARE)
    if cue in example.cues:
        return weight * POSITIVE_WEIGHT
    return weight if cue in example.covers else weight * PRESUMED_WEIGHT * (cue in RARE)


def everyday_words(examples):
    """Lines of a word and the share of the messages that have it."""
    texts = {text for each in examples for text in (each.text, each.before) if text}
    counts = Counter(word for text in texts for word in set(sentences.words(text)))
    shares = {word: count / len(texts) for word, count in sorted(counts.items())}
    return "".join(f"{word}\t{share:.2g}\n" for word, share in shares.items() if share > spelling.EVERYDAY)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    if not (public := read_public(parser.parse_args().folder)):
        parser.error("the folder has no .jsonl.gz file")
    made_up = read_made_up()
    spelling.EVERYDAY_WORDS.write_text(everyday_words(made_up), encoding="utf-8")
    weights = Trainer(public + made_up).train()
    learned.FILE.write_bytes(weights)
    print(f"{learned.HEADER.unpack_from(weights)[2]:,} features, {len(weights):,} bytes")


if __name__ == "__main__":
    main()
