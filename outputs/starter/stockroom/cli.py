"""The `stockroom` command."""

import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
import uvicorn
from reactkit import connect
from reactkit.connection import ConnectError, TokenCapReached

from stockroom.agent import Conversation
from stockroom.database import sample
from stockroom.evals import CASES, pass_rate
from stockroom.server import HOST, make_app
from stockroom.tools import Tools, make_tools

DATABASE = Path("stockroom.db")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def name_the_model() -> None:
    """An agent for a shop's stockroom. Set REACTKIT_MODEL to use a real model."""
    try:
        typer.echo(f"Model: {connect(protocol='chat').model}", err=True)
    except ConnectError as error:
        raise SystemExit(f"Error: {error}") from None


@app.command()
def ask(questions: list[str], database: Path = DATABASE) -> None:
    """Ask a question and any follow-ups. Each report is one line of JSON."""
    conversation = Conversation(_tools(database))
    try:
        for question in questions:
            typer.echo(json.dumps(asdict(conversation.ask(question))))
    except (ConnectError, TokenCapReached, ValueError) as error:
        raise SystemExit(f"Error: {error}") from None


@app.command("eval")
def evaluate(runs: Annotated[int, typer.Option(min=1)] = 3) -> None:
    """Run each case on sample data, never on your own. It fails unless every run passes."""
    rates = []
    with TemporaryDirectory() as folder:

        def start() -> Conversation:
            path = Path(folder, "sample.db")
            path.unlink(missing_ok=True)  # an earlier run may have changed it
            return Conversation(_tools(path))

        for name, case in CASES.items():
            try:
                rates.append(pass_rate(start, case, runs))
            except TokenCapReached as error:
                raise SystemExit(f"Error: {error}") from None
            typer.echo(f"{rates[-1]:4.0%}  {name}")
    raise typer.Exit(0 if min(rates) == 1 else 1)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000, database: Path = DATABASE
) -> None:
    """Answer POST /ask, for programs on this machine."""
    uvicorn.run(make_app(_tools(database)), host=HOST, port=port)


def _tools(database: Path) -> Tools:
    if not database.parent.is_dir():
        raise SystemExit(f"Error: There is no folder {database.parent}.")
    if not database.exists():
        sample(database).close()
    return make_tools(database)
