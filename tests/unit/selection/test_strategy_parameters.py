"""A strategy's parameters mean the same on the command line, in a case and in an experiment."""

import pytest

from confidence.selection import strategy
from confidence.selection.priority import Priority


@pytest.fixture(params=["command line", "case", "experiment"])
def run(request, cli, write):
    def run(spec):
        if request.param == "command line":
            return cli("run", write("talk.txt", "User: It broke.\n"), "--strategy", spec)
        if request.param == "case":
            case = f"- state: {{}}\n  strategy: {spec}\n  expect: {{not: conclude}}\n"
            return cli("test", write("a.cases.yaml", f"rules: default\ncases:\n{case}"))
        arms = f"  a: {{weight: 0.5}}\n  b:\n    weight: 0.5\n    strategy: {spec}\n"
        return cli("check", write("e.yaml", f"name: e\narms:\n{arms}"))

    return run


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("seed: 010, strict: false", {"seed": "010", "strict": False}),
        ("seed: 10, strict: no, language: no", {"seed": 10, "strict": False, "language": "no"}),
        ("Max-Depth: '010', strict: On", {"max_depth": 10, "strict": True}),
        ("other: [1, 1e3, '2', x, true]", {"other": [1, 1000.0, "2", "x", True]}),
    ],
)
def test_one_meaning(run, monkeypatch, written, expected):
    seen = {}

    def factory(seed: int | str = 0, strict=True, language="en", max_depth=1, **more):
        seen.update(seed=seed, strict=strict, language=language, max_depth=max_depth, **more)
        return Priority()

    known = strategy._factory
    monkeypatch.setattr(strategy, "_factory", lambda name: (name, factory) if name == "mine" else known(name))
    assert run(f"{{name: mine, {written}}}").status == 0
    assert [(seen[key], type(seen[key])) for key in expected] == [(v, type(v)) for v in expected.values()]


def test_a_decimal_comma_is_named(run):
    ran = run("{name: weighted, temperature: 0,5}")
    assert ran.status
    assert "not a comma" in ran.out + ran.err
