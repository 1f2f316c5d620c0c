"""An upgrade alone changes no revision and no experiment's hash. The pinned values are release 1's."""

from dataclasses import dataclass, field, replace
from hashlib import sha256

import pytest
from support.paths import STORED

from confidence import Facilitator
from confidence.domain import thresholds
from confidence.experiments.loading.loader import load as load_experiment
from confidence.rulebase import export
from confidence.rulebase.loading import extends, loader
from confidence.store import Store

DEFAULT = str(STORED / "default-0.1.0.yaml")  # the packs as they were released, since they are retuned
PINNED = {  # the revision, and the hash of the flattened file
    DEFAULT: ("7fe5547c2cabe39a", "27b07946745b5238"),
    str(STORED / "tutor-0.1.0.yaml"): ("699dfc781c993e30", "b2bf099da3483d27"),
    str(STORED / "agent-0.1.0.yaml"): ("ed5fb45ca47f91e7", "d5e1007f0e8ae5e0"),
    str(STORED / "rules-1.yaml"): ("fd144d23a6076028", "8c4393ccb17eceef"),
}


@dataclass(frozen=True)
class LaterPhase(thresholds.Phase):
    patience: int = field(default=3, metadata={"least": 1, "most": 9})


@dataclass(frozen=True)
class LaterThresholds(thresholds.Thresholds):
    phase: LaterPhase = field(default_factory=LaterPhase)
    mood: thresholds.Common = field(default_factory=thresholds.Common)


@pytest.fixture(params=["this release", "a release with more thresholds"])
def release(request, monkeypatch):
    if request.param != "this release":
        monkeypatch.setattr(loader, "Thresholds", LaterThresholds)


def digest(text):
    return sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("reference", PINNED, ids=["default", "tutor", "agent", "stored"])
def test_revisions_and_flattened_rules_stay(release, cli, write, reference):
    revision, flattened = PINNED[reference]
    rules = loader.load(reference)
    assert type(rules.thresholds) is loader.Thresholds
    assert (export.revision(rules), digest(export.to_yaml(rules))) == (revision, flattened)
    printed = cli("rules", reference, "--yaml").out
    assert Facilitator(write("flat.yaml", printed)).rules_revision == revision


def test_the_store_keeps_the_same_rules(release, tmp_path):
    revision, flattened = PINNED[DEFAULT]
    store = Store(f"sqlite:///{tmp_path}/store.db", Facilitator(DEFAULT))
    try:
        assert store.step("c", 1, {"answer": "It broke."}).rules_revision == revision
        assert digest(store.rules(revision)) == flattened
    finally:
        store.close()


def test_an_experiment_keeps_its_hash_and_assignments(release, write):
    assert load_experiment(STORED / "experiment-1.yaml").hash == "da9167a4e6f4e342"
    arm = "{weight: 0.5, strategy: {name: weighted, seed: 010, temperature: 0.5}}"
    definition = load_experiment(write("e.yaml", f"name: e\narms:\n  a: {{weight: 0.5}}\n  b: {arm}\n"))
    assert definition.hash == "e47b201c21c9944a"
    assert "".join(definition.assign(id).arm for id in range(8)) == "abbaaaba"
    assert export.revision(definition.control.rules) == export.revision(loader.load("default"))


def test_a_later_threshold_counts_once_a_file_moves_it(monkeypatch):
    monkeypatch.setattr(loader, "Thresholds", LaterThresholds)
    monkeypatch.setitem(extends._THRESHOLD_KEYS["phase"], "patience", "patience")
    moved = replace(loader.load(DEFAULT), thresholds=LaterThresholds(phase=LaterPhase(patience=4)))
    assert export.revision(moved) != PINNED[DEFAULT][0]
    assert export.revision(loader.load_text(export.to_yaml(moved))) == export.revision(moved)
