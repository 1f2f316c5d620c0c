"""The command that is offered for a missing extra fits the way in which the engine was installed."""

import json

import pytest

from confidence import ConfidenceError
from confidence.support import extras

COMMIT = {"vcs": "git", "commit_id": "48b542f"}
IN_A_CLONE = "In your clone of confidence-engine, run: pip install '.[server]'"


@pytest.mark.parametrize(
    ("record", "advice"),
    [
        (
            {"url": "file:///wheels/engine.whl", "archive_info": {}},
            "Run: pip install 'confidence-engine[server] @ file:///wheels/engine.whl'",
        ),
        (
            {"url": "https://example.com/engine.git", "vcs_info": COMMIT},
            "Run: pip install 'confidence-engine[server] @ git+https://example.com/engine.git@48b542f'",
        ),
        (
            {"url": "file:///code/engine", "vcs_info": COMMIT},
            "Run: pip install 'confidence-engine[server] @ git+file://localhost/code/engine@48b542f'",
        ),
        ({"url": "file:///code/engine", "dir_info": {"editable": True}}, IN_A_CLONE),
        ({"vcs_info": COMMIT}, IN_A_CLONE),
        (None, IN_A_CLONE),
    ],
)
def test_a_missing_extra_is_installed_from_where_the_engine_came(tmp_path, monkeypatch, record, advice):
    installed = tmp_path / "confidence_engine-0.1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: confidence-engine\nVersion: 0.1.0\n")
    if record:
        (installed / "direct_url.json").write_text(json.dumps(record))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConfidenceError) as raised:
        extras.require("server", "json", "no_such_module")
    assert str(raised.value) == f"this needs the 'server' extra (no_such_module not installed). {advice}"
