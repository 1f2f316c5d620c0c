"""A narrative as a person reads it: what we know, what we assume, what is open and what conflicts."""

from __future__ import annotations

from ..domain.narrative import Finding, Turn, Unknown
from ..support.wording import listed

HEADINGS = {
    "known": "What we know",
    "assumed": "What we assume",
    "open": "What is open",
    "conflicts": "What conflicts",
    "ruledOut": "What we have ruled out",
}
_ORDER = {"critical": 0, "material": 1, "peripheral": 2}


def story(narrative: Turn) -> dict[str, list[str]]:
    """Sentences under each key of HEADINGS. `narrative` holds every item, whole."""
    told: dict[str, list[str]] = {key: [] for key in HEADINGS}
    findings = {finding.id: finding for finding in narrative.findings or ()}
    # Conclusions first: they are what a reader is looking for.
    for finding in sorted(findings.values(), key=lambda finding: finding.kind != "conclusion"):
        if finding.status != "withdrawn":
            told[_place(finding)].append(_finding(finding, findings))
    for unknown in sorted(narrative.unknowns or (), key=lambda each: _ORDER[each.importance or "material"]):
        if unknown.status in ("open", "needs_observation"):
            told["open"].append(_unknown(unknown))
        elif unknown.status == "resolved" and not unknown.inferred:
            text = unknown.text or unknown.id
            told["known"].append(f"{text} (answered)" if text.endswith("?") else text)
    for conflict in narrative.contradictions or ():
        if conflict.status == "open":
            sides = [_quoted(findings[id]) for id in conflict.between or () if id in findings]
            both = f"{listed(sides)} cannot both be right." if len(sides) == 2 else listed(sides)
            told["conflicts"].append(f"{both} {conflict.text or ''}".strip())
    return told


def _place(finding: Finding) -> str:
    if finding.status == "contradicted":
        return "ruledOut"
    return "known" if finding.status == "supported" or _seen(finding) else "assumed"


def _seen(finding: Finding) -> bool:
    return finding.kind == "observation" and finding.status != "weakened"


def _finding(finding: Finding, findings: dict[str, Finding]) -> str:
    remarks = [f"from {listed(finding.sources)}"] if finding.sources else []
    if bases := [_quoted(findings[id]) for id in finding.rests_on or () if id in findings]:
        remarks.append(f"rests on {listed(bases)}")
    if finding.status == "weakened":
        remarks.append("now in doubt")
    elif finding.status == "provisional" and finding.kind == "claim":
        remarks.append("reported, not checked")
    lead = ""
    if finding.kind == "conclusion" and finding.status != "contradicted":
        lead = "Conclusion: " if finding.status == "supported" else "Hypothesis: "
    text = finding.text or finding.id
    return f"{lead}{text.rstrip('.')} ({'; '.join(remarks)})" if remarks else f"{lead}{text}"


def _unknown(unknown: Unknown) -> str:
    remarks = {
        "critical": unknown.importance == "critical",
        "cannot change the decision": unknown.importance == "peripheral",
        "needs a live check": unknown.status == "needs_observation",
    }
    said = "; ".join(remark for remark, holds in remarks.items() if holds)
    return (unknown.text or unknown.id) + (f" ({said})" if said else "")


def _quoted(finding: Finding) -> str:
    return f'"{(finding.text or finding.id).rstrip(".")}"'
