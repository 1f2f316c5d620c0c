"""What authors write by habit that YAML, or a rule, takes in another sense."""

from __future__ import annotations

import re

from ...support.wording import clipped, normalise_name
from ...support.yaml_entries import Entry
from ...support.yaml_nodes import COMPARING, Scalar
from ..model import Fact

_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)|[;|，、；]|\s/\s")
_WILDCARD = re.compile(r"(?<![^\s.])\*(?!\*)|(?<=\w)\*(?!\S)")  # but not those of "f***" or "sh*t"
_PLAINLY_A_LIST = 3  # pieces: "no, thanks" is one thing said, and "solicitor, lawyer, court" is not
_SHOWN = 3  # pieces
_NUMBER = re.compile(r"(?<![\d.])-?\d+(?:,\d{3})*(?:\.\d+)?")
_LONGEST_CONDITION = 100  # characters

# For each way of comparing: its bound, and the step from the number named to the first whole one that counts.
_COMPARISONS = {
    way: meaning
    for meaning, ways in {
        ("at_least", 0): ">= => ≥ + at_least min minimum from gte or_more or_over or_above no_less_than",
        ("at_least", 1): "> over above more_than greater_than higher_than longer_than exceeds after gt",
        ("at_most", 0): "<= =< ≤ at_most max maximum up_to within lte or_less or_fewer or_under no_more_than",
        ("at_most", -1): "< under below less_than fewer_than lower_than before lt",
    }.items()
    for way in ways.split()
}
BOUND_HINTS = {
    way: f"Write `{bound}`{', which counts the number itself too' if step else ''}."
    for way, (bound, step) in _COMPARISONS.items()
}


def members(entry: Entry, *, sentences: bool = False) -> list[Entry]:
    """Those of a list of free text, with a warning for each that looks like several run together."""
    found = entry.each()
    for member in found:
        if isinstance(node := member.node, Scalar) and (
            pieces := _run_together(node, entry, sentences=sentences)
        ):
            message = f"'{clipped(node.text)}' is read as one entry of '{entry.name}', not as {len(pieces)}"
            shown = ", ".join([*map(clipped, pieces[:_SHOWN]), *["…"] * (len(pieces) > _SHOWN)])
            help = f"Write `{entry.name}: [{shown}]`. If it is one, give it its own line, after a hyphen"
            help += "." if sentences else ", and leave out its commas."
            entry.report.add(member.warning("run-together", message, help))
    return found


def _run_together(node: Scalar, within: Entry, *, sentences: bool) -> list[str]:
    """The entries that were most likely meant, if several were."""
    if not within.is_list:
        typed = within.source.lines[node.line - 1 : node.end[0]] if node.plain else node.text.splitlines()
        if node.plain and typed:
            typed[0] = typed[0][node.column - 1 :]
        if len(lines := [each for line in typed if (each := line.strip().lstrip("-"))]) > 1:
            return lines
    pieces = [each for piece in _SEPARATOR.split(node.text) if (each := piece.strip())]
    if sentences and within.is_list:
        return []
    return pieces if len(pieces) >= (_PLAINLY_A_LIST if sentences or within.is_list else 2) else []


def warn_of_a_wildcard(phrase: Entry, text: str) -> None:
    if _WILDCARD.search(text) and any(map(str.isalpha, text)):
        message = f"'{clipped(text)}' is heard only where someone types the *"
        help = "A phrase has no wildcards. List each form, as in [refund, refunds, refunded]."
        phrase.report.add(phrase.warning("wildcard", message, help))


def comparison_help(entry: Entry, *, whole: bool) -> str:
    """How to write what `over 100`, `3+` or `£50` means. Empty if it is nothing of the kind."""
    text = entry.node.text.strip() if isinstance(entry.node, Scalar) else ""
    if len(text) > _LONGEST_CONDITION or re.fullmatch(r"[+-]?[\d.,eE]*(?:[eE][+-]\d+)?", text):
        return ""
    numbers = [each.replace(",", "") for each in _NUMBER.findall(text)]
    around = f"_{normalise_name(' '.join(re.findall(r'[a-zA-Z]+|[<>=≤≥+]+', text)))}_"
    way = max([each for each in _COMPARISONS if f"_{each}_" in around], key=len, default=None)
    if len(numbers) == 2 and re.search(r"\d\s*(?:-|–|to|and)\s*\D?\d", text):
        return f"Write {{at_least: {numbers[0]}, at_most: {numbers[1]}}}."
    if len(numbers) != 1 or way is None or "_not_" in around:
        return f"Write the number alone, in figures, with no unit. {COMPARING}"
    (bound, step), number = _COMPARISONS[way], numbers[0]
    if whole and "." not in number:
        return f"Write {{{bound}: {int(number) + step}}}."
    return f"Write {{{bound}: {number}}}{f', which counts {number} itself too' if step else ''}."


def in_one_value(entry: Entry, fact: Fact) -> dict[str, str]:
    """Help for `not free`, `free or paid` and `asks and frustrated`, by the value's normalised name."""
    if not isinstance(entry.node, Scalar) or len(entry.node.text) > _LONGEST_CONDITION:
        return {}
    written, name = normalise_name(entry.node.text), entry.name
    if written.startswith("not_") and (value := fact.spellings.get(written.removeprefix("not_"))):
        return {written: f"Write `not: {{{name}: {value}}}`."}
    for word in ("_or_", "_and_"):
        values = [fact.spellings.get(each, "") for each in written.split(word)]
        if len(values) > 1 and all(values):
            if word == "_and_" and fact.kind == "several":
                return {written: f"Write `all: [{', '.join(f'{{{name}: {each}}}' for each in values)}]`."}
            return {written: f"For any of them, write `{name}: [{', '.join(values)}]`."}
    return {}
