"""An experiment's report, laid out for a terminal."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.text import Text

from ...support.wording import clipped, counted
from ..output import safe, share, table

_STYLES = {
    **dict.fromkeys(("winner", "better", "ok"), "green"),
    **dict.fromkeys(("harmful", "control_wins", "unreliable", "worse", "failed"), "red"),
    **dict.fromkeys(("too_early", "no_data", "warning"), "yellow"),
}
_WIDE = 100  # columns, below which the effects are sentences and not a table
_SHADOW_ROWS = 5


def show(out: Console, report: Mapping[str, Any]) -> None:
    verdict = report["verdict"]
    out.print(safe(report["experiment"]), style="bold")
    if report["description"]:
        out.print(safe(report["description"]))
    out.print(f"\n{safe(verdict['headline'])}", style=f"bold {_STYLES.get(verdict['status'], '')}")
    out.print(safe(verdict["detail"]), end="\n\n")
    out.print(
        Text.assemble((report["advice"]["headline"], "bold"), " ", safe(report["advice"]["why"])), end="\n\n"
    )
    _arms(out, report)
    if not report["checks"]:
        return
    if report["metrics"][0]["effects"]:
        _effects(out, report)
    if report["breakdown"]:
        _breakdown(out, report["breakdown"])
    for shadow in report["shadows"]:
        agreed = f"{share(shadow['agreement'])} of {counted(shadow['turns'], 'turn')}"
        out.print(safe(f"\nIn the shadow, {shadow['arm']} would have chosen the same on {agreed}."))
        for each in shadow["differences"][:_SHADOW_ROWS]:
            out.print(safe(f"  {each['shadow']} in place of {each['chosen']}: {each['turns']:,}"))
    checks = table("Check", "", "")
    checks.columns[0].no_wrap = checks.columns[1].no_wrap = True
    for check in report["checks"]:
        checks.add_row(
            check["title"], Text(check["status"], _STYLES[check["status"]]), safe(check["message"])
        )
    out.print()
    out.print(checks)


def _arms(out: Console, report: Mapping[str, Any]) -> None:
    arms = table("Arm", "Rules", "Strategy", "Weight", "Units", "Waiting", "Analysed", right=(3, 4, 5, 6))
    for arm in report["arms"]:
        marks = " (holdout)" * (not arm["deliver"]) + " (shadow)" * arm["shadow"]
        counts = [f"{arm[key]:,}" for key in ("units", "waiting", "analysed")]
        arms.add_row(
            safe(arm["name"] + marks),
            safe(arm["rules"]),
            safe(arm["strategy"]),
            share(arm["weight"]),
            *counts,
        )
    out.print(arms)


def _effects(out: Console, report: Mapping[str, Any]) -> None:
    level = f"{report['confidence_level']:.0%} interval"
    effects = table("Metric", "Arm", "Control", "This arm", "Difference", level, "", right=(2, 3, 4, 5))
    out.print()
    for metric in report["metrics"]:
        name = safe(metric["name"]) + ("" if metric["role"] == "other" else f" ({metric['role']})")
        if out.width < _WIDE:
            out.print(name, style="bold")
        for index, effect in enumerate(metric["effects"]):
            shown, arm = effect["shown"], safe(effect["arm"])
            finding = Text(shown["finding"], _STYLES.get(shown["finding"], "dim"))
            figures = [shown[key] for key in ("control_mean", "mean", "difference", "interval")]
            effects.add_row("" if index else name, arm, *figures, finding)
            if out.width < _WIDE:
                out.print(Text.assemble("  {}: {} → {}, {} ({}), ".format(arm, *figures), finding))
    if out.width >= _WIDE:
        out.print(effects)
    out.print(
        "The intervals hold however often you look. Only the primary metric can name a winner; a guardrail "
        "must not get worse. A unit is whoever was given an arm: a user, or else one conversation.",
        style="dim",
    )


def _breakdown(out: Console, breakdown: Mapping[str, Any]) -> None:
    out.print(safe(f"\n{breakdown['metric']} by {breakdown['fact']}"), style="bold")
    out.print(breakdown["caveat"], style="yellow")
    groups = table(
        safe(breakdown["fact"]),
        "Arm",
        "Units",
        "Control",
        "This arm",
        "Difference",
        "Interval",
        right=(2, 3, 4, 5, 6),
    )
    for group in breakdown["groups"]:
        figures = [group["shown"][key] for key in ("control_mean", "mean", "difference", "interval")]
        value = "(not given)" if group["value"] is None else clipped(group["value"])
        groups.add_row(safe(value), safe(group["arm"]), f"{group['units']:,}", *figures)
    out.print(groups)
