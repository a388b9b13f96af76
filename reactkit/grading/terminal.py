"""What the grader shows in a terminal. A file's name is text there too, never a control code."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from reactkit.views.view import printable


def say(text: str) -> None:
    print(printable(text), flush=True)


def declines(question: str) -> bool:
    """Ask the person at the terminal. A script, which has none, is taken at its word."""
    return sys.stdin.isatty() and sys.stderr.isatty() and not typer.confirm(question, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    screen = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
