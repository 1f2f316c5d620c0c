"""`confidence init`."""

from __future__ import annotations

import json
import re
import shlex
import shutil
from pathlib import Path

import click

from ...authoring.testing.loader import beside
from ...errors import InputError
from ...rulebase.loading import loader
from ...support import bundled
from ..output import say

_STARTERS = Path(__file__).parent / "starters"
_DEFAULT = "my-rules.yaml"


@click.command("init")
@click.argument("file", metavar="[FILE]", default=_DEFAULT, type=click.Path(path_type=Path))
@click.option(
    "--extends",
    "pack",
    type=click.Choice(sorted(bundled.packs()), case_sensitive=False),
    default=bundled.DEFAULT_PACK,
    show_default=True,
    help="The bundled pack to build on.",
)
def command(file: Path, pack: str) -> None:
    """Start a rule file, with cases beside it. FILE is my-rules.yaml unless you name another."""
    if file.is_dir():
        file /= _DEFAULT
    elif file.suffix.lower() not in (".yaml", ".yml"):
        file = file.with_name(f"{file.name}.yaml")
    written = {file: "rules", beside(file): "cases"}
    for path in written:
        if path.exists():
            raise InputError("it exists already, and is left as it is. Name another file", file=str(path))
    # Editors find a schema by its path. A copy beside the file is there on a colleague's machine too.
    schemas = file.parent / ".schemas"
    schemas.mkdir(parents=True, exist_ok=True)
    names = {"NAME": _scalar(file.stem), "FILE": _scalar(file.name), "PACK": pack}
    names["RULE"] = next(rule.id for rule in reversed(loader.load(pack).rules) if rule.presses)
    for path, kind in written.items():
        shutil.copyfile(bundled.folder("schemas") / f"{kind}.schema.json", schemas / f"{kind}.schema.json")
        text = (_STARTERS / f"{kind}.yaml").read_text(encoding="utf-8")
        with path.open("x", encoding="utf-8") as stream:
            stream.write(re.sub(rf"\b(?:{'|'.join(names)})\b", lambda match: names[match[0]], text))
    typed = shlex.quote(str(file))
    say(f"Wrote {file} and {beside(file)}, and {schemas} for your editor's completion. Next:\n")
    say(f"  confidence check {typed}\n  confidence test {typed}\n  confidence diff {pack} {typed}")
    say(f"  confidence workbench {typed}")


def _scalar(text: str) -> str:
    return (
        text
        if re.fullmatch(r"\w[\w.-]*", text) and text.lower() != "null"
        else json.dumps(text, ensure_ascii=False)
    )
