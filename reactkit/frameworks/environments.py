"""A pinned environment for each framework, made on first use and kept in the user's cache."""

import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from threading import Event

from reactkit.errors import CourseError
from reactkit.frameworks.catalogue import Framework, named
from reactkit.host import cache_folder
from reactkit.sandbox.processes import last_words, started, wait

INSTALL_SECONDS = 1800
GET_THE_EXTRA = (
    "In the project's folder, run `uv sync --extra frameworks` or "
    '`pip install ".[frameworks]"`. Then restart the kernel.'
)


class Unavailable(CourseError, RuntimeError):
    """A framework cannot be used here. The message says why."""


def folder(framework: Framework) -> Path:
    """Other pins or another Python get another folder, so a folder is never out of date."""
    python = "" if framework.on_node else f"{sys.version} {sys.base_prefix}"
    key = hashlib.sha256(framework.pins.read_bytes() + python.encode()).hexdigest()[:12]
    return cache_folder() / "frameworks" / f"{framework.name}-{key}"


def install(name: str, stop: Event | None = None) -> Path:
    """The framework's environment. It is downloaded if it is not there yet."""
    framework = named(name)
    target = folder(framework)
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    # It gets its name only when it is whole, so an interrupted download spoils nothing.
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=target.parent) as scratch:
        draft = Path(scratch, "environment")
        draft.mkdir()
        for command in (_npm_steps if framework.on_node else _uv_steps)(framework, draft):
            _call(command, draft, stop)
        try:
            draft.rename(target)
        except OSError:
            if not target.is_dir():  # otherwise another notebook finished first
                raise
    return target


def interpreter(framework: Framework, environment: Path) -> str:
    if framework.on_node:
        return _from_node("node")
    return str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def _uv_steps(framework: Framework, draft: Path) -> list[list[str]]:
    uv, python = _uv(), interpreter(framework, draft)
    return [
        [uv, "venv", "--quiet", "--relocatable", "--python", sys.executable, str(draft)],
        [uv, "pip", "sync", "--quiet", "--python", python, str(framework.pins)],
    ]


def _npm_steps(framework: Framework, draft: Path) -> list[list[str]]:
    shutil.copytree(framework.pins.parent, draft, dirs_exist_ok=True)
    quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
    return [[_from_node("npm"), "ci", "--ignore-scripts", *quiet]]


def _uv() -> str:
    try:
        from uv import find_uv_bin
    except ImportError:
        raise Unavailable(f"It needs uv. {GET_THE_EXTRA}") from None
    return find_uv_bin()


def _from_node(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise Unavailable(f"It needs Node.js 26, and there is no `{program}` on PATH.")


def _call(command: list[str], draft: Path, stop: Event | None) -> None:
    """An installer keeps the learner's environment, which may name a proxy or a mirror."""
    log = draft.parent / "log.txt"
    with started(command, draft, os.environ, log) as process:
        if not wait(lambda: process.poll() is not None, INSTALL_SECONDS, stop):
            raise Unavailable(f"Installing took over {INSTALL_SECONDS // 60} minutes.")
    if process.returncode:
        raise Unavailable(f"It could not be installed. {last_words(log)}")
