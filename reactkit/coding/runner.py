"""Real pytest on a throwaway copy of a project: isolated where it can be, and approved if not."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module

from reactkit.coding.changes import ask_at_keyboard, changes, only_arithmetic
from reactkit.coding.process import run_bounded
from reactkit.connection import Connection
from reactkit.sandbox.command import contained, obstacle
from reactkit.worlds.folders import Report, scratch

MAX_CHARS = 3_000
NOT_APPROVED = "Error: The tests were not run. The user did not approve this code."
# The timer is a second deadline, for when the program that keeps the first one is killed.
START = """\
import faulthandler, sys
sys.modules["readline"] = None  # with no terminal, some builds of it print a warning
import pytest
faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
sys.exit(pytest.main(sys.argv[2:]))"""
OPTIONS = (
    *("-q", "--exitfirst", "--tb=short", "--capture=no", "--disable-plugin-autoload"),
    *("-p", "no:cacheprovider", "-p", "no:faulthandler"),
    *("-c", os.devnull, "--rootdir=.", "--confcutdir=.", "."),  # no settings from other folders
)
DURATION = re.compile(r" in [\d.]+s( \([\d:]+\))?$")
# An exit status of 0 is not enough: skipped tests give it, and so does `os._exit(0)`.
ALL_PASSED = re.compile(r"\d+ passed(, \d+ warnings?)?")


@dataclass(frozen=True, slots=True)
class Pytest:
    """Call it with a dict of path to source, and it runs the tests up to the first failure.

    `original` is the project before any edit, and `author` is the model that edits it. Without
    isolation, changed code runs only if `ask` returns True, or if it is one of the toy's fixes.
    """

    original: Mapping[str, str] = field(repr=False)
    author: Connection | None = None
    _: KW_ONLY
    seconds: float = 30
    ask: Callable[[str], bool] = ask_at_keyboard

    def __post_init__(self) -> None:
        object.__setattr__(self, "original", dict(self.original))  # later edits are changes

    def __call__(self, files: Mapping[str, str]) -> Report:
        files = dict(files)  # what is approved is what runs
        no_isolation = obstacle()
        if no_isolation and not self._may_run(files, no_isolation):
            return Report(False, NOT_APPROVED)
        command = [sys.executable, "-P", "-c", START, str(self.seconds + 5), *OPTIONS]
        with scratch(files) as root:
            if not no_isolation:
                import_module("pytest")  # saves its bytecode, which the sandbox cannot do
                for path in [root, *root.rglob("*")]:
                    path.chmod(0o755)  # the sandbox may run as another user
                command = contained(command, root)
            status, output = run_bounded(command, root, self.seconds)
        output = DURATION.sub("", output.replace(f"{root}{os.sep}", "").strip())
        ok = status == 0 and ALL_PASSED.fullmatch(output.rpartition("\n")[2]) is not None
        if len(output) > MAX_CHARS:  # pytest names the failed test last, so keep the end
            output = f"[Cut: these are the last {MAX_CHARS:,} characters.]\n{output[-MAX_CHARS:]}"
        return Report(ok, output or "Error: The tests ended with no output.")

    def _may_run(self, files: Mapping[str, str], no_isolation: str) -> bool:
        # The edit is examined too, since it is easy to change the model and forget the author.
        by_toy = self.author is not None and self.author.is_toy
        if files == self.original or (by_toy and only_arithmetic(self.original, files)):
            return True
        question = (
            f"{changes(self.original, files)}\n\nA model made the changes above. They cannot be "
            f"isolated here ({no_isolation}), so they could reach your files and the network."
        )
        return self.ask(question) is True
