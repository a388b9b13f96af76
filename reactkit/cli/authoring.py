"""The commands for authors."""

from pathlib import Path
from typing import Annotated

import typer

from reactkit.errors import CourseError


def build(
    lessons: Annotated[list[str] | None, typer.Argument(help="Only these, such as 03.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail on drift.")] = False,
) -> None:
    """For authors: make lessons/, solutions/ and outputs/ from solutions/source/."""
    try:
        from reactkit.course.build import build, drift
    except ModuleNotFoundError as error:
        raise CourseError(f"Building needs {error.name}. Use `uv run` in a clone.") from None
    if not check:
        for name in build(Path(), lessons or ()):
            typer.echo(f"Built {name}")
    elif stale := drift(Path()):
        names = "".join(f"\n  {path}" for path in stale)
        raise CourseError(f"These differ from their source. Run `reactkit build`.{names}")
    else:
        typer.echo("No drift.")


def site(out: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("dist/site")) -> None:
    """For authors: build a static site in which the lessons run in a browser tab."""
    from reactkit.course.site import build_site

    lessons = build_site(Path(), out)
    typer.echo(f"Built {len(lessons)} lessons into {out}. To try them:")
    typer.echo(f'  python -m http.server --bind 127.0.0.1 --directory "{out}"')
