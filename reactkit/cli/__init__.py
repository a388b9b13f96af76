"""The `reactkit` command. Each subcommand imports its own parts, so `--help` is quick."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from reactkit.cli.agents import serve, trace
from reactkit.cli.authoring import build, site
from reactkit.cli.learning import progress, start, starter
from reactkit.cli.teaching import autograder, grade, sample_class
from reactkit.errors import CourseError


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Run a subcommand. A mistake that the user can put right is a message, not a traceback."""
        # An old console cannot show every letter of a name. That is no reason to stop.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except CourseError as error:
            from reactkit.views.view import printable

            typer.echo(printable(f"Error: {error}"), err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=Commands,
    help="Build the agent loop yourself: a Jupyter course that runs offline.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in start, progress, starter, trace, serve, grade, sample_class, autograder, build, site:
    app.command()(command)
