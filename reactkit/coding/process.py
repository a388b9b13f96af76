"""Run a command with a deadline, a cap on its output and no keys."""

import os
from collections.abc import Sequence
from pathlib import Path

from reactkit.sandbox.environment import clean_environment
from reactkit.sandbox.processes import started, wait

MAX_BYTES = 1_000_000


def run_bounded(command: Sequence[str], folder: Path, seconds: float) -> tuple[int | None, str]:
    """The exit status, or None if it was stopped, and the output. The log goes beside `folder`."""
    log, variables = folder.with_suffix(".log"), clean_environment(folder.parent)
    with log.open("w+b") as file:  # held open, because the command could remove or replace it

        def size() -> int:
            return os.fstat(file.fileno()).st_size

        with started(command, folder, variables, log, own_group=True) as process:
            in_time = wait(lambda: process.poll() is not None or size() > MAX_BYTES, seconds)
            status = process.poll()
        file.seek(max(0, size() - MAX_BYTES))
        output = file.read(MAX_BYTES).decode(errors="replace").replace("\r\n", "\n")
    if status is None:
        cause = ", because it printed too much" if in_time else f" after {seconds:g} seconds"
        output += f"\nError: The run was stopped{cause}."
    return status, output
