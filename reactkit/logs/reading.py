"""Open a file, and find out what kind of run it holds."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from reactkit.agent.trace import Trace
from reactkit.logs.claude_code import read_lines
from reactkit.logs.files import FileName, LogError, log_file
from reactkit.logs.saved import MARK, load

MAX_BYTES = 2 * 10**9


def read_log(path: FileName) -> Trace:
    """The run in a Claude Code `.jsonl` log, or in a file that `save_trace` wrote."""
    with log_file("read", path) as path, _no_collecting():
        if path.stat().st_size > MAX_BYTES:
            raise LogError(f"{path} is too large. The limit is {MAX_BYTES // 10**9} GB.")
        # A log that is still being written may end in the middle of a character.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if "\0" in file.read(100):
                raise LogError(f"{path} is not UTF-8 text. Unpack it, or save it as UTF-8.")
            file.seek(0)
            if trace := read_lines(file):
                return trace
            file.seek(0)
            if any(MARK in line for line in file):
                return load(path)
    raise LogError(
        f"{path} holds no run. Expected a file that save_trace wrote, or a Claude Code log: "
        'one JSON object on each line, with a "type" of "user" or "assistant" and a "message".'
    )


@contextmanager
def _no_collecting() -> Iterator[None]:
    """A log makes many objects and no cycles. Searching them again and again is not linear."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
