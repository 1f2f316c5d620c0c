"""The benchmarks use private modules and no test times them, so a move could break one unnoticed."""

import runpy

import pytest
from support.paths import ROOT

FOLDER = ROOT / "benchmarks"
NEEDS = {"peers.py": ("clips", "zen"), "cues.py": ("sklearn",), "train_cues.py": ("sklearn",)}


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.py")))
@pytest.mark.soak
def test_a_benchmark_finds_what_it_imports(name, monkeypatch):
    for module in NEEDS.get(name, ()):
        pytest.importorskip(module, reason="the `benchmarks` extra is not installed")
    monkeypatch.syspath_prepend(FOLDER)
    assert any(map(callable, runpy.run_path(str(FOLDER / name)).values()))
