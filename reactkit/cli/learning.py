"""The commands for learners."""

from pathlib import Path
from typing import Annotated

import typer

OUTCOMES = {
    "new": "Added",
    "updated": "Updated (you had not changed them)",
    "kept": "Kept as you left them",
    "current": "Already up to date",
    "damaged": "Damaged, and left alone (rename one and start again for a fresh copy)",
}
RUNNING = """
JupyterLab is running. If no browser opens, copy this address into one:

  {}

Keep this window open while you work. To stop, save your work and press Ctrl-C twice."""


def start(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("my-course"),
    launch: Annotated[bool, typer.Option(help="Open JupyterLab afterwards.")] = True,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="A port to try first.")] = None,
) -> None:
    """Copy the lessons to DIR, never over your work, and open the first one."""
    from reactkit.course.start import lay_out

    outcomes = lay_out(folder)
    typer.echo(f"Your lessons are in {folder}.")
    for outcome, label in OUTCOMES.items():
        if names := [Path(name).stem for name in outcomes if outcomes[name] == outcome]:
            typer.echo(f"  {label}: {', '.join(names)}")
    if launch:
        from reactkit.course.lab import open_lab

        first = min(outcomes, key=lambda name: (outcomes[name] == "damaged", name))
        open_lab(folder / first, port, lambda address: typer.echo(RUNNING.format(address)))


def progress(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("my-course"),
) -> None:
    """Show which of your exercises in DIR pass, and the next one to do."""
    from reactkit.grading.progress import show_progress

    show_progress(folder)


def starter(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy a small agent project, with tools, evals and an endpoint, to a new folder."""
    from reactkit.course.starter import copy_starter

    copy_starter(folder)
    typer.echo(f"Your project is in {folder}. Its README.md says how to install and run it.")
