"""A flat matcher on durable-rules. No other module imports it.

durable-rules 2.0.28 is sound as a matcher of flat `$and` rules over one fact, and gives wrong answers or
crashes in most other uses (joins, `$or`, `none`, floats, many facts). So:

- Its C module is called directly. The Python host starts timer threads that never end.
- One fact with a fixed id is asserted, every firing is read, and the fact is retracted, all under a lock.
- A ruleset holds at most 63 rules and a sentinel, since 65 tests that are true at once overflow its stack.
- Every field is sent every time, as a small integer under a generated name. No user's text reaches C.
- The sentinel fires once at load, because deleting a state in which nothing has fired is a segfault,
  and deleting a ruleset without its state is a leak.
- After any exception the ruleset is rebuilt: one whose firings were half read answers nothing next time.
"""

from __future__ import annotations

import json
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

try:
    import durable_rules_engine as _c
except ImportError:  # it does not build on Python 3.13 or Windows
    _c = None

AVAILABLE = _c is not None

_RULES = 63
_FIELDS = 250
_HOLES = 3  # a set with more gaps than this is sent as a field of its own: is the value in it?
_SENTINEL = {"$eq": {"on": 1}}

# A pattern says, for some positions in a tuple of small numbers, which numbers may be there (a bit mask).
Pattern = dict[int, int]
_Field = tuple[int, int]  # a position, and the mask that is applied to it before sending, or 0


@dataclass(slots=True)
class _Shard:
    definition: str
    template: str
    fields: list[_Field]
    handle: Any = None

    def open(self) -> None:
        self.handle = _c.create_ruleset("rules", self.definition)
        self._fire(self.template % ((0,) * len(self.fields)), [])

    def close(self) -> None:
        if (handle := self.handle) is not None:
            self.handle = None
            _c.delete_state(handle, "0")
            _c.delete_ruleset(handle)

    def match(self, numbers: Sequence[int], fired: list[int]) -> None:
        values = [
            mask >> numbers[position] & 1 if mask else numbers[position] for position, mask in self.fields
        ]
        if self.handle is None:
            self.open()
        self._fire(self.template % tuple(values), fired)

    def _fire(self, fact: str, fired: list[int]) -> None:
        handle = self.handle
        try:
            _, state = _c.assert_fact(handle, fact)
            firing = _c.start_action_for_state(handle, state)[1]
            while firing is not None:
                name = firing[2 : firing.index('"', 2)]  # a firing is {"r12": ...}
                if name != "sentinel":
                    fired.append(int(name[1:]))
                firing = _c.complete_and_start_action(handle, state)
            _c.retract_fact(handle, fact)
        except BaseException:
            self.handle = None  # abandoned, not deleted: in an unknown state, deleting it could crash
            raise


class Matcher:
    """Finds which patterns a tuple of numbers matches. Position `i` holds numbers below `sizes[i]`."""

    def __init__(self, patterns: Sequence[Pattern], sizes: Sequence[int]):
        self._lock = threading.Lock()
        self._shards: list[_Shard] = []
        weakref.finalize(self, _close, self._shards).atexit = False
        rules: dict[str, Any] = {}
        fields: dict[_Field, str] = {}
        for index, pattern in enumerate(patterns):
            tests = [test for at, mask in sorted(pattern.items()) for test in _tests(at, mask, sizes[at])]
            new = {field for field, _, _ in tests} - fields.keys()
            if len(rules) == _RULES or len(fields) + len(new) > _FIELDS:
                self._add(rules, fields)
                rules, fields = {}, {}
            parts = [{op: {fields.setdefault(field, f"f{len(fields)}"): n}} for field, op, n in tests]
            rules[f"r{index}"] = {
                "all": [{"m": {"$and": parts} if len(parts) > 1 else (parts or [_SENTINEL])[0]}]
            }
        if rules:
            self._add(rules, fields)

    def _add(self, rules: dict[str, Any], fields: dict[_Field, str]) -> None:
        definition = json.dumps(rules | {"sentinel": {"all": [{"m": _SENTINEL}]}})
        template = '{"id":1,"sid":0,"on":1' + "".join(f',"{name}":%d' for name in fields.values()) + "}"
        self._shards.append(_Shard(definition, template, list(fields)))
        self._shards[-1].open()

    def match(self, numbers: Sequence[int]) -> list[int]:
        fired: list[int] = []
        with self._lock:
            for shard in self._shards:
                shard.match(numbers, fired)
        return fired


def _tests(position: int, mask: int, size: int) -> list[tuple[_Field, str, int]]:
    """A set of numbers as comparisons that must all pass."""
    field = (position, 0)
    least, most = (mask & -mask).bit_length() - 1, mask.bit_length() - 1
    if least == most:
        return [(field, "$eq", least)]
    holes = ~mask & ((1 << most) - (1 << least))
    if holes.bit_count() > _HOLES:
        return [((position, mask), "$eq", 1)]
    tests = [(field, "$gte", least)] * (least > 0) + [(field, "$lte", most)] * (most < size - 1)
    while holes:
        tests.append((field, "$neq", (hole := holes.bit_length() - 1)))
        holes ^= 1 << hole
    return tests


def _close(shards: list[_Shard]) -> None:
    for shard in shards:
        shard.close()
