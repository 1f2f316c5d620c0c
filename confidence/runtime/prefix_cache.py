"""Decides a whole history without going over the part that has been seen before.

A history that has only grown carries on from the very session that its last call left, which is taken out
of the cache, so nothing is copied and no two threads share one. A retry, an edit, a branch or
`facts_now` needs an earlier state, and gets a copy from a snapshot. Both are found by a digest of everything
that led to them.
"""

from __future__ import annotations

import pickle
from dataclasses import dataclass, replace
from typing import Any

from ..domain.decision import Decision
from ..domain.thresholds import MEMORY
from ..errors import InputError
from ..messages.model import Message
from ..messages.transcript import Step, check_length, turns_in, unchecked
from ..selection.priority import Priority
from ..selection.weighted import Weighted
from ..support.cache import SizedCache
from .history_digests import HistoryDigests, Opaque
from .policy import Policy
from .session import Session
from .whole_history import Arguments, Run, decide_afresh

CACHE_MB = 64
# A snapshot costs in proportion to the state, so a growing history gets one each time it grows by this share.
_SNAPSHOT_SHARE, _LEAST_BETWEEN_SNAPSHOTS = 8, 16
_WORTH_A_SNAPSHOT = 2  # turns that had to be gone over again
# A session's memory is estimated: so much for any, for each turn in its window, for each byte of its last
# snapshot, and for each byte of the messages since. A test holds the estimate above what is really used.
_SESSION_BYTES, _TURN_BYTES, _PER_SNAPSHOT_BYTE, _PER_MESSAGE_BYTE = 10_000, 4_000, 12, 20
_ENTRY_BYTES = 400


@dataclass(slots=True)
class _Live:
    session: Session
    snapshot: bytes = b""  # the digest under which its latest was kept
    snapshot_turn: int = 0
    snapshot_bytes: int = 0
    message_bytes: int = 0  # since then

    @property
    def size(self) -> int:
        fixed = _SESSION_BYTES + _TURN_BYTES * min(self.session.turn, MEMORY)
        return fixed + _PER_SNAPSHOT_BYTE * self.snapshot_bytes + _PER_MESSAGE_BYTE * self.message_bytes


class _History:
    """A history whose messages are checked one at a time, and only if they are needed."""

    def __init__(self, given: object):
        self.head, self._parse, items, _ = unchecked(given)
        if not isinstance(items, list | tuple):
            raise Opaque
        # Hosts put each turn's advice into the system prompt, whose words decide nothing.
        for item in items:
            step = self._parse(item)
            if not isinstance(step, Message) or step.role != "system" or step.following:
                break
            self.head.steps.append(replace(step, text=""))
        self.items = items[len(self.head.steps) :]
        self._checked: dict[int, Step] = {}

    def _at(self, index: int) -> Step:
        if index not in self._checked:
            self._checked[index] = self._parse(self.items[index])
        return self._checked[index]

    def ends_a_turn(self, index: int) -> bool:
        return index < len(self.items) and turns_in([self._at(index)]) > 0

    def after(self, count: int) -> list[Step]:
        return [self._at(index) for index in range(count, len(self.items))]

    def setting(self) -> tuple[Any, ...]:
        head = self.head
        return self._parse.__name__, head.id, head.goal, head.facts, head.steps


class PrefixCache:
    """For one facilitator, and so for one strategy and one reader."""

    def __init__(self, megabytes: float):
        self._states: SizedCache[tuple[bytes, bool], Any] = SizedCache(int(megabytes * 2**20))

    def decide(self, given: object, arguments: Arguments, policy: Policy) -> Decision:
        strategy = policy.strategy
        # A host's selector that is asked about earlier turns may have changed its mind about them.
        if strategy.replayable and type(strategy.selector) not in (Priority, Weighted):
            return decide_afresh(given, arguments, policy)
        try:
            history, facts_now = _History(given), arguments.for_the_last_turn(given)
            opening = arguments.id, arguments.goal, arguments.facts
            digests = HistoryDigests((policy.evaluator.revision, opening, history.setting()), history.items)
            count, found, grew = self._find(history, digests)
            new = history.after(count)
            check_length(last := (found.session.turn if found else 0) + turns_in(new))
        except (Opaque, InputError):  # checked whole, a faulty history gets the error that names its place
            return decide_afresh(given, arguments, policy)
        live = found or _Live(arguments.session(history.head))
        run = Run(live.session, policy, last, facts_now)
        if not found:
            run.take(history.head.steps)
        # What follows the last turn decides nothing, and may be gone by the next call.
        ends = [number for number, step in enumerate(new, count + 1) if turns_in([step])]
        start = count
        for end in ends:
            if end == ends[-1] and start and run.repeatable and _snapshot_due(live, grew and not facts_now):
                self._snapshot(live, digests.of(start))
            run.take(new[start - count : end - count])
            live.message_bytes += digests.bytes_between(start, end)
            start = end
        if not ends:  # but with no turn at all, the opening decision has its warnings
            run.take(new)
        decision = run.decision()
        if ends and run.repeatable:
            self._states.put((digests.of(start), True), live, live.size)
        return decision

    def _find(self, history: _History, digests: HistoryDigests) -> tuple[int, _Live | None, bool]:
        """The longest known beginning that leaves a turn to decide, its state, and whether that is live."""
        leaves_a_turn = False
        for count, digest in digests.longest_first():
            if not (leaves_a_turn := leaves_a_turn or history.ends_a_turn(count)):
                continue
            if live := self._states.take((digest, True)):
                return count, live, True
            if saved := self._states.get((digest, False)):
                session = Session(pickle.loads(saved))
                return count, _Live(session, b"", session.turn, len(saved)), False
        return 0, None, False

    def _snapshot(self, live: _Live, digest: bytes) -> None:
        saved = pickle.dumps(live.session.state, pickle.HIGHEST_PROTOCOL)
        self._states.take((live.snapshot, False))
        self._states.put((digest, False), saved, _ENTRY_BYTES + len(saved))
        live.snapshot, live.snapshot_turn = digest, live.session.turn
        live.snapshot_bytes, live.message_bytes = len(saved), 0


def _snapshot_due(live: _Live, grew: bool) -> bool:
    turn = live.session.turn
    least = max(_LEAST_BETWEEN_SNAPSHOTS, turn // _SNAPSHOT_SHARE) if grew else _WORTH_A_SNAPSHOT
    return turn - live.snapshot_turn >= least
