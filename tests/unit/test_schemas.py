import json

import pytest
import yaml
from jsonschema import Draft202012Validator
from support.paths import ROOT

from confidence import schemas
from confidence.rulebase import export, schema
from confidence.rulebase.loading import extends
from confidence.rulebase.loading.loader import load
from confidence.support import bundled


def validator(name):
    return Draft202012Validator(json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text()))


def kind(data):
    keys = {"turns": "conversation", "messages": "conversation", "cases": "cases", "arms": "experiment"}
    return next((name for key, name in keys.items() if key in data), "rules")


def test_the_schemas_are_those_of_the_models():
    written = {path.name: path.read_text() for path in (ROOT / "schemas").glob("*.json")}
    assert written == schemas.generate(), "run `python -m confidence.schemas`"
    for text in written.values():
        Draft202012Validator.check_schema(json.loads(text))


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("rules/*.yaml"), *ROOT.glob("examples/**/*.yaml")]), ids=lambda path: path.name
)
def test_bundled_files_and_their_output_fit_the_schemas(cli, path):
    data = yaml.safe_load(path.read_text(encoding="utf-8"))
    validator(kind(data)).validate(data)
    if kind(data) == "conversation":
        for decision in cli("run", path, "--json").lines:
            validator("decision").validate(decision)
            assert decision.keys() == validator("decision").schema["properties"].keys()


@pytest.mark.parametrize("pack", bundled.packs())
def test_a_pinned_pack_fits_the_schema(pack):
    validator("rules").validate(yaml.safe_load(export.to_yaml(load(pack))))


def test_the_schema_and_the_loader_know_the_same_keys():
    assert set(schema.RuleFile.model_fields) == set(extends.FILE_KEYS)
    assert set(schema.Behaviour.model_fields) == set(extends.BEHAVIOUR_KEYS)
    assert set(schema.Rule.model_fields) == set(extends.RULE_KEYS)


def test_the_schemas_refuse_slips():
    assert not validator("rules").is_valid({"rules": [{"id": "a", "when": {"evidence": "strnog"}}]})
    assert not validator("turn").is_valid({"anser": "x"})
