"""Warnings about the examples of cues. They go by the `text` reader, which is the harder to teach."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ..domain.declarations import Cue
from ..errors import Problem
from ..language.cues.custom.hearer import SpeakerCues
from ..language.words import words
from ..rulebase.model import RuleSet
from ..support.wording import clipped, counted
from ..support.yaml_entries import Entry

_FEWEST = 4  # examples
_OVERLAPPING = 0.6  # how alike two cues are
_STRAY = 0.2  # of the threshold: what an example scores against its cue's others
_NAMED = 20  # overlaps


def cue_warnings(rules: RuleSet) -> Iterator[Problem]:
    for cues in rules.custom_cues.by_speaker.values() if rules.custom_cues else ():
        for at, cue in enumerate(cues.exemplified):
            yield from _of_examples(cue, rules.cue_places[cue.name], cues, at)
        for _, problem in zip(range(_NAMED), _overlaps(cues, rules), strict=False):
            yield problem


def _of_examples(cue: Cue, places: dict[str, Entry], cues: SpeakerCues, at: int) -> Iterator[Problem]:
    if few := len(cue.examples) < _FEWEST:
        message = (
            f"'{cue.name}' has only {counted(len(cue.examples), 'example')}, so it will miss most wordings"
        )
        help = "Give about eight, each put another way. To match these very words alone, use `phrases`."
        yield places[""].warning("few-examples", message, help)
    denied = {tuple(words(each)) for each in cue.not_examples}
    for example, score in zip(cue.examples, cues.spelling.held_out[at], strict=True):
        if tuple(words(example)) in denied:
            message = f"'{cue.name}' would miss '{clipped(example)}', which is among its not_examples too"
            yield places[example].warning("missed-example", message, "Keep it in one list.")
        elif not few and score < _STRAY * cues.spelling.thresholds[at]:
            message = f"'{cue.name}' would miss '{clipped(example)}' if it were not listed"
            help = "No other example is like it. If it belongs here, add one that is. If not, take it out."
            yield places[example].warning("missed-example", message, help)


def _overlaps(cues: SpeakerCues, rules: RuleSet) -> Iterator[Problem]:
    spelt = [{tuple(words(each)): each for each in cue.examples} for cue in cues.exemplified]
    for (one, first), (other, second) in combinations(enumerate(cues.exemplified), 2):
        shared = [spelt[other][each] for each in sorted(spelt[other].keys() & spelt[one].keys())]
        if shared or cues.spelling.between(one, other) >= _OVERLAPPING:
            how = (
                f"both have the example '{clipped(shared[0])}'"
                if shared
                else "have examples that are much alike"
            )
            help = "A sentence goes to the cue that it is most like. Make them one cue, or word them apart."
            place = rules.cue_places[second.name][shared[0] if shared else ""]
            yield place.warning("overlapping-cues", f"'{first.name}' and '{second.name}' {how}", help)
