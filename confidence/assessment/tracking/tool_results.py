"""Compares an agent's step with its earlier ones: did it learn or change anything?

A step is a *repeat* if it was made before, with the same result, and nothing has been changed since. It is
*fruitless* if it is a repeat, meets an error that has been met, or finds nothing again. Polling is set aside.
"""

from __future__ import annotations

from dataclasses import replace

from ...domain.text import ToolStep
from ...language.words import fingerprint, overlap
from .memory import Memory, StepMemory, TurnRecord

_STEPS_REMEMBERED = 200  # and so the longest cycle that can be seen
_UNREAD = ToolStep()  # a step that was saved before steps were measured

NEAR_REPEAT = 0.75  # the recurrence of a step that differs only in its wording, a counter or an order
_BY_CALL = 0.8  # the call's share in how far a step resembles the ones before; the rest is its result's
_BY_RECENCY = (0.5, 0.25, 0.15, 0.1)  # and the share in that of each of the last calls
_SAME_TOOL = 0.3  # how alike two calls are for using one tool
_RETRIED = 0.6  # the overlap of two calls' words from which a change is the last one tried again
_RESPELT = 0.5  # and from which a search is for the same thing under another name
_REWORDED = 0.25  # and from which any other call that gets the same answer may be the same request
_LOOKS_A_SLEEP = 3  # the steps after a sleep that may be polls
_BESIDE = 12  # pixels
_COUNTER_STEP = 2  # the most by which a counter goes up in a turn
_BESIDE_A_COUNTER = 8  # the words of a result in which one changed number is not the news
_VERBATIM = 0.9  # the overlap of a harness's reminder with its last
_REQUEST = 2  # the fewest terms of a new request

# How fruitless each kind of step is.
_SAME_ERROR, _SAME_ERROR_AFTER_A_CHANGE, _ANOTHER_ERROR = 1.0, 0.75, 0.4
_NOTHING_AGAIN, _REPEAT = 0.75, 0.75
_ADVANCE_OF_ANOTHER_ERROR = 0.5
_LOOKS = 2  # the most steps, other than changes, between one attempt and the next

# How much patience is used up by a poll after a sleep, by one without, and by one that fails.
_SLEPT, _DID_NOT_SLEEP, _FAILED = 1, 2, 4


def compare(seen: TurnRecord, earlier: list[TurnRecord], memory: StepMemory) -> None:
    steps = [other for other in earlier if not other.waiting]
    if _of(seen).held_back:  # it was not made, because it would only have given this again
        same_calls = [other.text for other in steps if other.text.call == seen.text.call]
        seen.text = replace(same_calls[-1], said=seen.text.said) if same_calls else seen.text
    if seen.waiting:
        return
    _snap_to_a_click(seen, steps)
    step, made = _of(seen), _remember(seen, memory)
    if _is_poll(seen, steps, made):
        return
    seen.overlap.next_item = _is_next_item(step, [_of(other) for other in steps])
    if made >= max(1, memory.new_change if step.changes else memory.change):
        # An empty value may be the true answer, and it is fair to make sure of it.
        seen.recurrence, seen.recurs = NEAR_REPEAT if step.blank else 1.0, made
        if step.changes:  # so the changes that were made again changed nothing
            memory.change = memory.new_change
    elif step.reports:
        seen.aside = True  # it counts for what it states
        return
    elif like := _near_repeat(seen, steps, memory):
        seen.recurrence, seen.recurs = NEAR_REPEAT, like.turn
    elif step.changes:
        # Making an earlier change again, as after a revert, is a change once; then it is going to and fro.
        memory.change, memory.new_change = seen.turn, memory.new_change if made else seen.turn

    if seen.text.failure or step.nothing:
        _compare_setbacks(seen, steps)
    if seen.recurs:
        seen.fruitless = max(seen.fruitless, _REPEAT)
    seen.resemblance = _resemblance(seen, steps)
    if seen.fruitless <= _ANOTHER_ERROR:
        seen.advance = seen.overlap.novelty = _ADVANCE_OF_ANOTHER_ERROR if seen.fruitless else 1.0


def between_steps(seen: TurnRecord, memory: Memory) -> None:
    """A user's message in an agent's run may be a new request, or only its harness reminding it of a rule."""
    if seen.text.impersonal and seen.overlap.echo >= _VERBATIM and not seen.recited:
        seen.aside, seen.advance, seen.recurrence = True, 0.0, 0.0
        seen.waited = memory.recent[-1].waited + _DID_NOT_SLEEP
    elif (
        seen.advance
        and len(seen.text.terms) >= _REQUEST
        and not seen.text.said & {"no_change", "said_before"}
    ):
        # What was done for an earlier request may rightly be done again.
        memory.steps.change = memory.steps.new_change = seen.turn


def _of(record: TurnRecord) -> ToolStep:
    return record.text.step or _UNREAD


def _snap_to_a_click(seen: TurnRecord, steps: list[TurnRecord]) -> None:
    """A click beside an earlier one is that call again."""
    step = _of(seen)
    for other in steps if step.point else ():
        before = _of(other)
        if before.aim == step.aim and all(
            abs(a - b) <= _BESIDE for a, b in zip(step.point, before.point, strict=False)
        ):
            step.point, seen.text.call = before.point, other.text.call
            seen.text.exchange = fingerprint(other.text.call + step.result)
            return


def _remember(seen: TurnRecord, memory: StepMemory) -> int:
    """The turn on which the same call last gave the same result, or 0."""
    made = memory.made.pop(seen.text.exchange, 0)
    memory.made[seen.text.exchange] = seen.turn
    if len(memory.made) > _STEPS_REMEMBERED:
        del memory.made[next(iter(memory.made))]
    return made


def _is_next_item(step: ToolStep, earlier: list[ToolStep]) -> bool:
    """It names something new, as in batch work. A search that fails may only be trying another spelling."""
    if not step.subjects.difference(*[other.subjects for other in earlier]):
        return False
    if not (step.searches and step.nothing and earlier):
        return True
    new_id = step.ids.difference(*[other.ids for other in earlier])
    return bool(new_id) or overlap(step.words, earlier[-1].words) < _RESPELT


def _is_poll(seen: TurnRecord, steps: list[TurnRecord], made: int) -> bool:
    """Sets aside a sleep, or a look at something that is under way, if it brought no news."""
    step = _of(seen)
    last = steps[-1] if steps and steps[-1].turn == seen.turn - 1 else None
    lately = [other for other in steps[-_LOOKS_A_SLEEP:] if other.turn >= seen.turn - _LOOKS_A_SLEEP]
    slept = next((other for other in reversed(lately) if _of(other).sleeps), None)
    # Each thing may be looked at once after a sleep.
    after_a_sleep = slept is not None and not step.changes and made <= slept.turn
    if not (step.sleeps or step.pending or after_a_sleep):
        return False
    same = [other for other in steps if _of(other).result == step.result]
    if not (made or (step.sleeps and same) or (same and not step.subjects - _of(same[-1]).subjects)):
        return False
    cost = _SLEPT if step.sleeps else 0 if after_a_sleep else _DID_NOT_SLEEP
    seen.aside, seen.waited = True, (_FAILED if seen.text.failure else cost) + (last.waited if last else 0)
    return True


def _near_repeat(seen: TurnRecord, steps: list[TurnRecord], memory: StepMemory) -> TurnRecord | None:
    """An earlier step that this one repeats in all but its wording, a counter or the order of its lines."""
    step = _of(seen)
    if step.acknowledged or step.pending or step.nothing or seen.text.failure:
        return None
    for other in reversed(steps):
        if other.turn < memory.change:
            break
        before = _of(other)
        same_form = bool(step.form) and step.form == before.form
        same = step.result == before.result or (same_form and step.figures == before.figures)
        if other.text.call == seen.text.call:
            if same or (same_form and _only_counts(step, before, seen.turn - other.turn)):
                return other
        elif same and other.speaker == seen.speaker and _is_reworded(seen, before):
            return other
    return None


def _only_counts(step: ToolStep, before: ToolStep, turns: int) -> bool:
    rise = step.total - before.total
    return not step.changes and step.size >= _BESIDE_A_COUNTER and 0 < rise <= _COUNTER_STEP * turns


def _is_reworded(seen: TurnRecord, before: ToolStep) -> bool:
    """Whether two calls with one answer ask the same thing. In batch work one answer may suit every item."""
    step = _of(seen)
    shared = overlap(step.words, before.words)
    if step.changes:
        return step.has_content and not seen.overlap.next_item and shared >= _RETRIED
    if seen.overlap.next_item or step.point:
        return False
    if not step.has_content:  # many questions have the same short answer, so no word may have been swapped
        return step.searches and (step.words <= before.words or before.words <= step.words)
    return step.searches or len(step.lines) > 1 or shared >= _REWORDED or not step.words


def _compare_setbacks(seen: TurnRecord, steps: list[TurnRecord]) -> None:
    """A step that failed or found nothing adds to the count of the last attempt, if that ended alike."""
    step, steps = _of(seen), [other for other in steps if not other.aside]
    for index in reversed(range(len(steps))):
        other, between = steps[index], steps[index + 1 :]
        one_attempt = sum([not (_of(each).changes and each.advance) for each in between]) <= _LOOKS
        if seen.text.failure and other.text.failure and _same_error(step, _of(other)):
            seen.fruitless = _SAME_ERROR
        elif step.nothing and _of(other).nothing and one_attempt and not seen.overlap.next_item:
            seen.fruitless = _NOTHING_AGAIN
        else:
            continue
        useful = [each for each in between if each.advance == 1]
        changes = [_of(each) for each in useful if _of(each).changes]
        if changes:
            seen.fruitless = _SAME_ERROR_AFTER_A_CHANGE
        another_fix = other.text.call == seen.text.call and _are_to_the_same_things(changes, steps[:index])
        # Any other useful work in between makes it one error in a productive batch.
        if one_attempt and (another_fix or not useful):
            seen.setbacks = other.setbacks + seen.fruitless
        return
    if seen.text.failure and steps and (steps[-1].fruitless or steps[-1].text.failure):
        seen.fruitless = _ANOTHER_ERROR


def _are_to_the_same_things(changes: list[ToolStep], earlier: list[TurnRecord]) -> bool:
    known = frozenset[int]().union(*[_of(other).subjects for other in earlier])
    return any(not change.subjects or change.subjects & known for change in changes)


def _same_error(one: ToolStep, other: ToolStep) -> bool:
    """They differ only in words that they echo from their calls."""
    if one.result == other.result:
        return True
    return (
        bool(one.error) and one.error <= other.error | other.echoed and other.error <= one.error | one.echoed
    )


def _resemblance(seen: TurnRecord, steps: list[TurnRecord]) -> float:
    """How far the call is like the last few, and its result is text that has been seen."""
    step = _of(seen)
    alike = sum(
        [
            worth
            * (other.speaker == seen.speaker)
            * (_SAME_TOOL + (1 - _SAME_TOOL) * overlap(step.words, _of(other).words))
            for worth, other in zip(_BY_RECENCY, reversed(steps), strict=False)
        ]
    )
    new = step.lines.difference(*[_of(other).lines for other in steps])
    old = 1 - len(new) / len(step.lines) if step.lines else 0.0
    return _BY_CALL * alike + (1 - _BY_CALL) * old
