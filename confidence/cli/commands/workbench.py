"""`confidence workbench`."""

from __future__ import annotations

import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...support import extras
from .. import model_options, options
from ..output import note
from .serve import db

if TYPE_CHECKING:
    from ...llm import Provider


@click.command("workbench")
@click.argument("rules", default="default", metavar="[RULES]")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@db
@click.option("--experiment", metavar="FILE", help="Show this experiment's report, from the store.")
@options.reader
@model_options.for_a_reader
def command(
    rules: str,
    port: int,
    no_browser: bool,
    db: str,
    experiment: str | None,
    reader: Any,
    provider: Provider | None,
) -> int:
    """Find troubled conversations, change rules and see the effect, in a browser.

    RULES is a rule file, or a bundled pack, which is then extended by a file in this folder: my-rules.yaml
    for the default pack.
    """
    extras.require("server", "fastapi", "uvicorn")
    from ...readers.registry import SharedReaders
    from ...service.http import server
    from ...workbench.app import create_app
    from ...workbench.stored import Stored
    from ...workbench.workspace import Workspace

    if experiment is not None:
        from ...experiments.loading import loader

        loader.load(experiment)  # a slip in its name is better met here than on the page
    readers = SharedReaders(model_options.reader_with(reader, provider), provider)
    home = Path(click.get_app_dir("confidence-engine")) / "workbench"
    workspace = Workspace(rules, home, Stored(db, experiment), readers)

    def ready(url: str) -> None:
        note(f"The workbench is at {url}/\nRules are saved to {workspace.path}. Stop it with Ctrl-C.")
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(f"{url}/",), daemon=True).start()

    server.run(create_app(workspace), "127.0.0.1", port, ready)
    return 0
