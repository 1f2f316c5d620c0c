"""The `confidence` command: a thin wrapper around the library."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from .. import __version__
from ..errors import ConfidenceError
from .output import UNUSABLE, complain, own_fault

# Each is the function `command` of the module of that name, loaded only when it is used.
_COMMANDS = (
    *("run", "scan", "convert", "explain", "cues", "check", "test", "suggest", "diff", "init", "rules"),
    *("chat", "workbench", "serve", "export", "mcp", "experiment"),
)
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f".commands.{cmd_name}", __package__).command if cmd_name in _COMMANDS else None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="%(version)s")
def confidence() -> None:
    """What kind of help does a chat, an investigation or an AI agent need right now, and why?

    Exit status: 0 fine; 1 a check or test found faults; 2 unusable input.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a terminal that lacks a character must not stop a run
    try:
        status = confidence.main(arguments, prog_name="confidence", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would otherwise complain once more on leaving
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (ConfidenceError, OSError) as error:
        complain(error)
        return UNUSABLE
    except Exception as error:
        return own_fault(error)
