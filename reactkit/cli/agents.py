"""The commands for working on an agent of your own."""

from pathlib import Path
from typing import Annotated

import typer

from reactkit.errors import CourseError


def trace(
    file: Annotated[Path, typer.Argument(help="A saved run, or a Claude Code .jsonl log.")],
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write a page instead.")] = None,
) -> None:
    """Show a saved run or a Claude Code log."""
    from reactkit.logs.files import write_private
    from reactkit.logs.reading import read_log
    from reactkit.views.trace import trace_page, trace_text
    from reactkit.views.view import printable

    run = read_log(file)
    if html is None:
        typer.echo(trace_text(run))
    elif html.suffix.lower() not in (".html", ".htm") or html.resolve() == file.resolve():
        raise CourseError(f"Give the page a name of its own that ends in .html, not {html}.")
    else:
        write_private(html, trace_page(run, file.name))
        typer.echo(printable(f"Wrote {html}. It holds the whole run, so share it with care."))


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8642,
) -> None:
    """Serve the ToyLLM to programs on this machine."""
    from reactkit import loopback
    from reactkit.toy import ToyLLM, server

    try:
        listener = loopback.listen(port)
    except OSError as error:
        raise CourseError(
            f"Port {port} is busy or not allowed ({error.strerror}). "
            "Choose another with --port, or use --port 0 for any free one."
        ) from None
    with listener:
        typer.echo(server.directions(loopback.address(listener)))
        server.serve(ToyLLM(), listener)
