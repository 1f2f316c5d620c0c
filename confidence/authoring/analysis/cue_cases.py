"""The pasts of a cue, or of cues that are counted together, that give every possible set of counts.

The windows that tests name cut the past into stretches. Within one, only the number of turns matters.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from ...domain.vocabulary import NOTHING_DELIVERED
from ...rulebase.conditions import Test
from ...rulebase.state import Heard
from ...rulebase.typed_state import TOGETHER, Timeline
from . import TooHard

_EFFORT = 200_000  # pasts tried for one axis
_Counts = tuple[int, ...]


def timelines(tests: Sequence[Test]) -> list[Timeline]:
    """The plainest first."""
    enough: dict[Heard, int] = {}  # the count above which no test sees a difference
    for test in tests:
        assert isinstance(test.quantity, Heard)
        highest = int(max(test.least or 0, 0 if test.most is None else test.most + 1))
        enough[test.quantity] = max(enough.get(test.quantity, 0), highest)
    ends = sorted({quantity.within or inf for quantity in enough})
    found: dict[_Counts, Timeline] = {(0,) * len(enough): ()}
    effort = _EFFORT
    for start, end in pairwise([0, *ends]):
        turns = _unlike_turns([each if (each.within or inf) >= end else None for each in enough])
        latest = {counts: _padded(past, int(start)) for counts, past in found.items()}
        while latest and start < end:
            if (effort := effort - len(latest) * len(turns)) < 0:
                raise TooHard
            longer: dict[_Counts, Timeline] = {}
            for counts, past in latest.items():
                for added, cues in turns.items():
                    more = tuple(map(min, map(sum, zip(counts, added, strict=True)), enough.values()))
                    if more not in found:
                        found[more] = longer[more] = _after(cues, 1, past)
            latest, start = longer, start + 1
    return list(found.values())


def _unlike_turns(quantities: Sequence[Heard | None]) -> dict[_Counts, str]:
    """The cues that a turn may have, by what they add to each count."""
    turns: dict[_Counts, tuple[str, ...]] = {(0,) * len(quantities): ()}
    for cue in sorted({cue for each in quantities if each for cue in each.folded}):
        own = [int(each is not None and cue in each.folded) for each in quantities]
        for added, cues in list(turns.items()):
            turns.setdefault(tuple(map(max, added, own)), (*cues, cue))
        if len(turns) > _EFFORT:
            raise TooHard
    return {added: TOGETHER.join(cues) for added, cues in turns.items() if cues}


def _padded(past: Timeline, length: int) -> Timeline:
    return _after(NOTHING_DELIVERED, length - sum([turns for _, turns in past]), past)


def _after(cues: str, turns: int, past: Timeline) -> Timeline:
    """`past`, after so many earlier turns."""
    if past and past[0][0] == cues:
        return ((cues, past[0][1] + turns), *past[1:])
    return ((cues, turns), *past) if turns else past
