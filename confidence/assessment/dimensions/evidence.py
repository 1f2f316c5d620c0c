"""Evidence: how reliable and coherent is what has been established?

An open contradiction makes it *contradictory*. It is *strong* when most findings are firm, come from
several sources and do not rest on untested assumptions; *weak* when few are; and *mixed* when firm findings
stand beside shaky ones. A guessed finding counts only while it is recent, and only if there was a sign
(it was seen at first hand, hedged, confirmed, doubted or tried in vain): that people do not name a source in
chat does not show that they have none.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Evidence
from ..scoring import (
    AT_THRESHOLD,
    damped,
    nothing_known,
    of_items,
    pick_value,
    ramp,
    threshold_score,
    yield_to,
)
from ..tracking.items import HeldFinding
from ..tracking.ledger import latest
from ..tracking.memory import NO_CHANGES, Ids
from ..tracking.window import View

_OPPOSITES = {"weak": ("strong",), "strong": ("weak",)}
_GRADES = ("firm", "thin", "shaky")
_FRESH = 3  # the turns within which a guessed finding must have come, for any to count
_THIN = 0.25  # what a finding with one leg to stand on is worth, beside a firm one
_THIN_IN_CHAT = 0.6  # and in chat, where few things are ever checked twice
_SOME = 0.25  # the share of firm findings, and of others, that makes a mixture
_JUST_ENOUGH = 0.9  # the share of a score that the fewest guessed findings can have
_EVEN = 0.5  # and the share that makes an even one
_ONE_SOURCE = 2 * AT_THRESHOLD  # so firm findings with half the sources that are needed are just weak
_GUESSED_CLASHES = 1.5  # counting the dispute itself, so one is a clear sign, and two are a sure one


def assess(view: View, settings: Evidence) -> Reading:
    ledger = view.ledger
    guesses = _recent_guesses(view, settings.window)
    if not (guesses or ledger.stated_items or ledger.conflicts[False] or ledger.conflicts[True]):
        return nothing_known("evidence", Traced(_no_signals))  # as on most turns of a chat
    ids, count = {}, {}
    for grade in _GRADES:
        ids[grade], count[grade] = latest(ledger.stated[grade])[::-1], len(ledger.stated[grade])
    stated, cited = sum(count.values()), set[str]()
    for finding in guesses:
        ids[grade := finding.grade].append(finding.id)
        count[grade] += 1
        if not finding.fallen:
            cited.update(finding.sources)
    sources = len(ledger.sources) + len(cited) - sum(map(ledger.sources.__contains__, cited))
    presuming = ledger.presuming.ids
    premises = [id for grade in ids.values() for id in grade if id in presuming] if presuming else []
    conclusions = latest(ledger.conclusions)
    grounded = [id for id in conclusions if id not in presuming and id not in ledger.undermined.ids]
    conflicts = latest(ledger.conflicts[False]) + latest(ledger.conflicts[True])

    weak = mixed = strong = 0.0
    if stated or guesses:
        ungrounded = 1 - len(grounded) / len(conclusions) if conclusions else 0.0
        unsound = max(len(premises) / sum(map(len, ids.values())), ungrounded)
        weak, mixed, strong = _grades(count, stated, sources, unsound, settings)
        strong = damped(strong, not stated and view.now.is_setback)
    trust = 1.0 if stated and stated >= len(guesses) else settings.text_trust
    contradictory = 0.0
    if ledger.conflicts[False]:
        contradictory, trust = 1.0, 1.0
    elif conflicts:
        contradictory, trust = threshold_score(len(conflicts) + 1, _GUESSED_CLASHES), settings.text_trust
    scores = {
        "weak": yield_to(weak, contradictory),
        "mixed": yield_to(mixed, contradictory),
        "strong": yield_to(strong, contradictory),
        "contradictory": contradictory,
    }
    contested = len(ledger.conflicts[False]) + len(ledger.conflicts[True])
    signals = Traced(_signals, ids, count, sources, contested, conflicts, len(presuming), premises, grounded)
    return pick_value(scores, signals, settings, trust, _OPPOSITES)


def _signals(
    ids: dict[str, list[str]],
    count: dict[str, int],
    sources: int,
    contested: int,
    conflicts: list[str],
    presumed: int,
    premises: list[str],
    grounded: list[str],
) -> dict[str, Signal]:
    return {
        "source_diversity": of_items(sources, ids["thin"] + ids["firm"]),
        "firm_findings": of_items(count["firm"], ids["firm"]),
        "single_source_findings": of_items(count["thin"], ids["thin"]),
        "shaky_findings": of_items(count["shaky"], ids["shaky"]),
        "open_contradictions": of_items(contested, conflicts),
        "resting_on_assumptions": of_items(presumed, premises),
        "grounded_conclusions": of_items(len(grounded), grounded),
    }


def _no_signals() -> dict[str, Signal]:
    return _signals({grade: [] for grade in _GRADES}, dict.fromkeys(_GRADES, 0), 0, 0, [], 0, [], [])


def _grades(
    count: dict[str, int], stated: int, sources: int, unsound: float, settings: Evidence
) -> tuple[float, float, float]:
    """The scores of weak, mixed and strong. `unsound` is the share that rests on assumptions."""
    total = sum(count.values())
    firm = count["firm"] / total
    enough = ramp(total, 0, settings.min_findings) ** 2
    if not stated:  # guesses are noisier, so it takes one more of them to be sure
        enough *= 1 if total > settings.min_findings else _JUST_ENOUGH
    diverse = ramp(sources, 0, settings.diverse_sources)
    # In chat one cited source is a sign of care, and so is being asked for one's own details.
    sound = firm + (0.0 if stated else _THIN_IN_CHAT * count["thin"] / total)
    worth = threshold_score(max(sound, firm + _THIN * count["thin"] / total), settings.firm_share, 1.0)
    strong = damped(enough * worth * diverse, unsound)
    poor = (count["shaky"] + (count["thin"] if stated else 0)) / total
    single_source = firm * (1 - diverse) * _ONE_SOURCE if stated else 0.0
    weak = enough * min(1.0, max(threshold_score(poor, 1 - _SOME, 1.0), single_source))
    mixed = yield_to(enough * threshold_score(min(sound, max(poor, firm * unsound)), _SOME, _EVEN), strong)
    weak = yield_to(weak, mixed)
    if stated >= settings.min_findings and firm and max(weak, strong) < AT_THRESHOLD:
        mixed = max(mixed, AT_THRESHOLD)  # what a host states is always one of the three
    return weak, mixed, strong


def _recent_guesses(view: View, window: int) -> list[HeldFinding]:
    findings, signs = view.ledger.record.findings, list[HeldFinding]()
    touched: Ids = ()
    for seen in view.active[-window:]:
        if seen.from_text and (moved := seen.changes) is not NO_CHANGES:
            touched += moved.facts + moved.insights + moved.firmed + moved.setbacks
    for id in dict.fromkeys(touched):
        finding = findings[id]
        has_sign = finding.sources or finding.kind == "assumption" or finding.status != "provisional"
        if has_sign and finding.inferred and finding.status != "withdrawn":
            signs.append(finding)
    if not signs:
        return signs
    # An account that has just been confirmed replaces the attempts before it.
    if view.now.changes.firmed and "confirmation" in view.now.text.prompt_signs:
        signs = [finding for finding in signs if finding.status != "weakened"]
    # Talk moves on: once no new sign has come for a while, the old ones no longer describe it.
    lately = view.active[-_FRESH:][0].turn
    return signs if any(finding.turn >= lately and finding.grade != "thin" for finding in signs) else []
