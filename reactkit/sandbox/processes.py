"""Start a program, wait for it, and leave nothing of it behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import psutil


@contextmanager
def started(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    log: Path,
    *,
    own_group: bool = False,
) -> Iterator[subprocess.Popen[bytes]]:
    """However the block ends, the program ends too, with every process under it.

    In a group of its own, its children are found even after it has exited. In ours, they all get
    the signal that ends us, as when a kernel is restarted.
    """
    with log.open("wb") as file:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=own_group,
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            with suppress(psutil.Error):
                psutil.Process(process.pid).suspend()  # so that it starts no other meanwhile
            kill_children(process.pid)
            process.kill()
        if own_group and sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait(is_done: Callable[[], bool], seconds: float, stop: Event | None = None) -> bool:
    """Was it done in time? Another thread can end the wait by setting `stop`."""
    deadline = time.monotonic() + seconds
    while not is_done():
        if (stop and stop.is_set()) or time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def kill_children(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def last_words(log: Path) -> str:
    """The end of what a program wrote, on one line."""
    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return " ".join(" ".join(lines[-4:]).split())[-400:]
