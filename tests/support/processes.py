"""The `confidence` command in a process of its own, without the second or two that its imports take.

Each is forked from one process that has made those imports. To test what the command imports, or to write
to its standard input, use `subprocess`.
"""

import multiprocessing
import os
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "confidence.cli.commands.serve",
        "confidence.service.http.app",
        "confidence.service.http.server",
        "confidence.experiments",
        "alembic.command",
        "sqlalchemy.dialects.sqlite",
        "pytest",  # each process imports the main script again
    ]
)


def _run(arguments, folder, variables, out, err):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for stream, path in ((sys.stdout, out), (sys.stderr, err)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream.fileno())
    from confidence.cli import main

    sys.exit(main(arguments))


class Command:
    """Has the methods of a `subprocess.Popen`. What it prints goes to the files `out` and `err`."""

    def __init__(self, arguments, folder, variables, out, err):
        for path in (out, err):
            path.write_text("")
        self._process = _FORKS.Process(
            target=_run, args=([*map(str, arguments)], folder, variables, out, err)
        )
        self._process.start()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()
