"""Any change of data can be made to any layout of it, and the lines that it does not concern stay."""

import copy
import random

import pytest
import yaml

from confidence.support.text_merge import merged
from confidence.support.yaml_edit import Document

WORDS = ["alpha", "no", "a: b", "x # y", "é😀", "- dash", "12", "it's", "two\nlines", "[z]"]


def value(rng, depth):
    kind = rng.choice(["word", "words", "keys", "items"] if depth else ["word", "words"])
    if kind == "word":
        return rng.choice([*WORDS, 3, 2.5])
    if kind == "words":
        return rng.sample(WORDS, rng.randint(1, 4))
    return mapping(rng, depth - 1) if kind == "keys" else [mapping(rng, 0) for _ in range(rng.randint(1, 3))]


def mapping(rng, depth):
    return {f"k{n}": value(rng, depth) for n in rng.sample(range(99), rng.randint(1, 4))}


def changed(rng, data):
    """Something added, removed or replaced, somewhere inside."""
    keys = list(data) if isinstance(data, dict) else range(len(data))
    key, step = rng.choice(keys), rng.choice(["in", "in", "add", "remove", "replace"])
    if step == "in" and isinstance(data[key], dict | list):
        return changed(rng, data[key])
    if step == "remove" and len(data) > 1:
        del data[key]
    elif isinstance(data, list):
        data.append(mapping(rng, 0) if isinstance(data[0], dict) else "new, too")
        step = "add"
    else:
        data["new" if step == "add" else key] = value(rng, 1)
    return step


def meaning(data):
    """Words keep the order in which they stand, and one alone is a list of one."""
    if isinstance(data, dict):
        return {key: meaning(each) for key, each in data.items()}
    members = data if isinstance(data, list) else [data]
    return list(map(meaning, members)) if isinstance(members[0], dict) else sorted(map(repr, members))


def commented(rng, text):
    """With a comment at the end of each line where one changes nothing."""
    lines = text.splitlines()
    for at in range(len(lines)):
        trial = [*lines[:at], f"{lines[at]}  # c{at};", *lines[at + 1 :]]
        if rng.random() < 0.6 and yaml.load("\n".join(trial), yaml.CSafeLoader) == yaml.load(
            text, yaml.CSafeLoader
        ):
            lines = trial
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(150))
@pytest.mark.soak
def test_any_change_in_any_layout(seed):
    rng = random.Random(seed)
    old = mapping(rng, 2)
    style = {"default_flow_style": rng.choice([None, False, False, True]), "indent": rng.choice([2, 4])}
    text = commented(rng, yaml.safe_dump(old, sort_keys=False, allow_unicode=True, width=40, **style))
    step = changed(rng, new := copy.deepcopy(old))
    after = Document(text).update((), old, new).text
    assert meaning(yaml.safe_load(after)) == meaning(new)
    if step == "add":
        remarks = [line[line.index("  # c") :] for line in text.splitlines() if "  # c" in line]
        assert all(remark in after for remark in remarks)
        assert len([line for line in text.splitlines() if line not in after.splitlines()]) <= 1


@pytest.mark.parametrize(
    ("mine", "theirs", "joined"),
    [
        ("Abc", "abC", "AbC"),
        ("abcd", "abce", "abced"),
        ("ac", "abcd", "acd"),
        ("aXc", "aXc", "aXc"),
        ("aXc", "aYc", None),
        ("ac", "aXc", None),
    ],
)
def test_two_changes_to_a_text_are_joined_unless_they_overlap(mine, theirs, joined):
    def text(letters):
        return letters and "".join(f"{letter}\n" for letter in letters)

    assert merged(text("abc"), text(mine), text(theirs)) == text(joined)
