"""Whether to stop an experiment or keep it running, and why."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ...support.wording import listed
from .verdict import Verdict

_HEADLINES = {"stop": "You can stop.", "keep_running": "Keep running.", "mend": "Mend it, and start again."}


@dataclass(slots=True)
class Advice:
    action: Literal["stop", "keep_running", "mend"]
    why: str

    def to_dict(self) -> dict[str, str]:
        return {"action": self.action, "headline": _HEADLINES[self.action], "why": self.why}


def advise(verdict: Verdict, metrics: list[dict[str, Any]], analysed: int, planned: int) -> Advice:
    """It gives no count of units to come: where there is one, it is the verdict's."""
    advice = _on_the_whole(verdict, metrics, analysed, planned)
    harmful = dict.fromkeys(each["arm"] for _, each in _guardrails(metrics) if each["finding"] == "worse")
    if harmful and advice.action == "keep_running":
        advice.why += f" But give {listed(harmful)} no more traffic: the harm there is clear already."
    return advice


def _guardrails(metrics: list[dict[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
    guardrails = [metric for metric in metrics if metric["role"] == "guardrail"]
    return [(metric["name"], effect) for metric in guardrails for effect in metric["effects"]]


def _on_the_whole(verdict: Verdict, metrics: list[dict[str, Any]], analysed: int, planned: int) -> Advice:
    so_far = f"{analysed:,} of {planned:,} planned units are in"
    match verdict.status:
        case "unreliable":
            return Advice("mend", "A check has failed, and more units would not cure that.")
        case "no_data":
            return Advice("keep_running", "Nobody has taken part yet.")
        case "no_comparison":
            return Advice("keep_running", "There is nothing to compare until another arm is given traffic.")
        case "too_early":
            return Advice("keep_running", "The difference could still go either way.")
        case "harmful":
            return Advice("stop", "The harm is clear already, and running on exposes more people to it.")
        case "control_wins":
            return Advice(
                "stop", "The control is clearly ahead, and it is safe to stop as soon as that shows."
            )
        case "no_difference":
            return Advice(
                "stop", "The planned units are in. Run on only if a smaller difference would matter."
            )
    guardrails = [(name, effect) for name, effect in _guardrails(metrics) if effect["arm"] == verdict.arm]
    unjudged = listed(name for name, effect in guardrails if effect["finding"] == "too_few")
    if unjudged and analysed < planned:
        return Advice("keep_running", f"There is too little data to rule out harm to {unjudged}.")
    undecided = listed(
        f"{name} (plausibly {effect['shown']['interval']})"
        for name, effect in guardrails
        if effect["finding"] == "unclear"
    )
    if undecided and analysed < planned:
        return Advice(
            "keep_running",
            f"{verdict.arm} is ahead, but only {so_far}, and harm to {undecided} is not ruled out.",
        )
    if analysed < planned:
        early = "The result holds however early you stop, though an early lead tends to overstate the gain."
        return Advice("stop", f"{so_far}, and no guardrail is in doubt. {early}")
    rest = f" Check that you could accept the worst case for {undecided}." if undecided else ""
    if unjudged:  # one that never varies would otherwise keep it running for ever
        rest += (
            f" Look at {unjudged} yourself first: it was too seldom reported, or too steady, to be judged."
        )
    return Advice("stop", f"The planned {planned:,} units are in, and {verdict.arm} is clearly ahead.{rest}")
