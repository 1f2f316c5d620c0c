"""The answer in plain words. Only the primary metric can name a winner, and a guardrail can only bar one."""

from __future__ import annotations

from dataclasses import dataclass
from math import isfinite
from typing import Any, Literal

from ...support.durations import in_words
from ...support.wording import counted, listed
from ..definition import Definition
from . import effects, statistics
from .effects import Pair
from .numbers import roughly
from .unit_data import UnitData

Status = Literal[
    "no_data",
    "no_comparison",
    "unreliable",
    "winner",
    "harmful",
    "control_wins",
    "no_difference",
    "too_early",
]
_DAY = 86_400


@dataclass(slots=True)
class Verdict:
    status: Status
    headline: str
    detail: str  # a line for each point
    arm: str | None = None  # the one to adopt
    more_units: int | None = None  # to be analysed, in all arms together


def reach(
    definition: Definition,
    readings: UnitData,
    compared: list[Pair],
    metrics: list[dict[str, Any]],
    checks: list[dict[str, str]],
) -> Verdict:
    if not len(readings.arm):
        others = (
            f" It does hold {listed([repr(name) for name in readings.others])}." if readings.others else ""
        )
        return Verdict(
            "no_data",
            "Too early: no conversation has taken part yet.",
            f"The store holds nothing of '{definition.name}'.{others}",
            more_units=effects.planned_units(definition, len(compared)),
        )
    if failed := [check["message"] for check in checks if check["status"] == "failed"]:
        return Verdict("unreliable", "No verdict: these figures cannot be trusted.", "\n".join(failed))
    if not compared:
        detail = "A shadow arm shows what would have been chosen, but not how users would have reacted."
        return Verdict("no_comparison", "No verdict: only the control has had traffic.", detail)
    verdict = _Judge(definition, readings, compared, metrics).verdict()
    changed = {"rules_changed", "definition_changed", "units_in_two_arms"}
    if any(check["code"] in changed and check["status"] != "ok" for check in checks):
        verdict.detail += "\nThe experiment did not stay as it began, so read the checks before acting."
    return verdict


class _Judge:
    def __init__(
        self, definition: Definition, readings: UnitData, compared: list[Pair], metrics: list[dict[str, Any]]
    ):
        self._definition = definition
        self._readings = readings
        self._pairs = {pair.arm: pair for pair in compared}
        self._control = definition.control.name
        self._primary = metrics[0]
        self._effects = {effect["arm"]: effect for effect in self._primary["effects"]}
        self._guardrails = [
            (metric, effect)
            for metric in metrics
            if metric["role"] == "guardrail"
            for effect in metric["effects"]
        ]
        self._harms = [
            (metric, effect) for metric, effect in self._guardrails if effect["finding"] == "worse"
        ]
        self._harmful = list(dict.fromkeys(effect["arm"] for _, effect in self._harms))
        self._planned = effects.planned_units(definition, len(compared))

    def verdict(self) -> Verdict:
        name, control = self._primary["name"], self._control
        standing = [arm for arm in self._effects if arm not in self._harmful]
        if winners := [arm for arm in standing if self._effects[arm]["finding"] == "better"]:
            return self._winner(winners)
        if not (open_ := [arm for arm in standing if self._effects[arm]["finding"] != "worse"]):
            if self._harmful:
                verb = "does" if len(self._harmful) == 1 else "do"
                headline = f"Keep {control}: {listed(self._harmful)} {verb} harm on a guardrail."
                return Verdict("harmful", headline, self._account(), control)
            headline = f"Keep {control}: it is better than {listed(standing)} on {name}."
            return Verdict("control_wins", headline, self._account(), control)
        # The plan is for all arms together, so each pair is held to its own share of it.
        done = min([self._pairs[arm].units / self._pairs[arm].planned for arm in open_])
        if len(self._pairs) > 1 and not any(pair.set_aside for pair in self._pairs.values()):
            done = self._readings.ripe.sum() / self._planned
        if done >= 1 and all(self._effects[arm]["finding"] == "unclear" for arm in open_):
            plan = "planned" if self._definition.planned else "usual"
            detail = (
                f"{self._account()}\nThe {plan} {self._planned:,} units are in. A smaller difference is "
                "not ruled out, and it is safe to run on and look for one."
            )
            return Verdict("no_difference", f"No clear difference in {name}.", detail)
        return self._too_early(open_, float(done))

    def _winner(self, winners: list[str]) -> Verdict:
        best = max(winners, key=lambda arm: abs(self._effects[arm]["difference"]))
        detail = self._account()
        if rivals := [arm for arm in winners if arm != best]:
            detail += f"\n{best} leads, but has not been shown to beat {listed(rivals)}."
        own = [(metric["name"], effect) for metric, effect in self._guardrails if effect["arm"] == best]
        if unjudged := [name for name, effect in own if effect["finding"] == "too_few"]:
            detail += f"\nThere is too little data to rule out harm to {listed(unjudged)}."
        elif own:
            detail += f"\nNo guardrail shows harm from {best} so far."
        return Verdict(
            "winner", f"{best} is better than {self._control} on {self._primary['name']}.", detail, best
        )

    def _account(self) -> str:
        told = [(self._primary, effect) for effect in self._effects.values() if effect["low"] is not None]
        sentences = []
        for metric, effect in [*told, *self._harms]:
            shown, guardrail = effect["shown"], "the guardrail " if metric["role"] == "guardrail" else ""
            sentences.append(
                f"With {effect['arm']}, {guardrail}{metric['name']} is {shown['mean']} against "
                f"{shown['control_mean']}: {shown['difference']}, plausibly {shown['interval']}"
                f"{', which is worse' if effect['finding'] == 'worse' else ''}."
            )
        return "\n".join(sentences)

    def _too_early(self, open_: list[str], done: float) -> Verdict:
        analysed = round(done * self._planned)
        to_plan = self._planned - analysed
        needs = [(more, why) for arm in open_ if (need := self._need(arm, analysed)) for more, why in [need]]
        more, why = min(needs, default=(None, ""))
        if to_plan > 0 and (more is None or self._definition.planned or more > to_plan):
            plan = "planned" if self._definition.planned else "usual"
            basis = f"That would make up the {plan} {self._planned:,}."
            basis += " A verdict may well come sooner." if more and more < to_plan else ""
            more = to_plan
        elif more:
            basis = f"{why} by then."
        else:
            more, basis = (
                roughly(analysed),
                f"So far {self._primary['name']} has not varied at all, so that is a guess.",
            )
        means = {arm["mean"] for arm in self._primary["arms"]} - {None}
        if self._primary["name"] == "reached_sufficiency" and means == {0}:
            basis += " No conversation has reached sufficiency, which cannot happen without a `goal`."
        headline = f"Too early: about {more:,} more {'unit is' if more == 1 else 'units are'} needed."
        detail = "\n".join(filter(None, (basis, self._pace(more), self._account())))
        return Verdict("too_early", headline, detail, more_units=more)

    def _need(self, arm: str, analysed: int) -> tuple[int, str] | None:
        """The further units, in all arms, after which there would be more to say of this one."""
        pair = self._pairs[arm]
        looks = effects.follow(self._readings.measured[self._primary["name"]], pair, 1)
        units, growth = int(looks.units[-1]), float(looks.growth[-1])
        if self._effects[arm]["finding"] == "too_few":
            if not isfinite(growth) or growth <= 1:
                return None
            return roughly(max(analysed * (growth - 1), 1)), "A first interval can be given"
        difference, error = float(looks.difference[-1]), float(looks.error[-1])
        planned = pair.planned
        if enough := statistics.units_to_detect(difference, error, units, planned, pair.alpha):
            why = "If the difference seen so far is real, it should become clear"
            return roughly(max(analysed * (enough / units - 1), 1)), why
        return None

    def _pace(self, more: int) -> str:
        since, window = self._readings.since, self._definition.window
        waiting = int((~self._readings.ripe).sum())
        said = []
        if waiting and window:
            verb = "is" if waiting == 1 else "are"
            said.append(
                f"{counted(waiting, 'unit')} {verb} still within the outcome window of {in_words(window)}."
            )
        if more > waiting and (span := since[-1] - since[0]) >= _DAY:
            days = ((more - waiting) * span / len(since) + (window or 0)) / _DAY
            said.append(f"At the pace so far, it will take about {counted(roughly(days), 'day')}.")
        return " ".join(said)
