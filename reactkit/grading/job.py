"""The work of grading one notebook, as plain data that can be stored or sent to another machine."""

import hashlib
import secrets
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from reactkit.host import PACKAGE

type Status = Literal[
    "passed", "failed", "not_attempted", "timed_out", "unreadable", "grader_fault"
]

TIMEOUT = 45.0  # seconds for one check
MIME = "application/vnd.reactkit.result+json"  # the output type of a verdict


@dataclass(frozen=True, slots=True)
class Version:
    """One version of a student's answer, with all of their code that it needs."""

    cells: tuple[str, ...]
    arguments: str  # what to hand to the check, such as "is_stuck"


@dataclass(frozen=True, slots=True)
class Task:
    exercise: str
    setup: tuple[str, ...]  # the trusted lesson's cells
    versions: tuple[Version, ...]  # the likeliest first; none if the exercise is untouched


type Job = tuple[Task, ...]


@dataclass(frozen=True, slots=True)
class Result:
    status: Status
    message: str
    misconception: str = ""
    version: int = 0


@dataclass(frozen=True, slots=True)
class Settings:
    seed: int
    timeout: float = TIMEOUT
    portable: bool = False  # ordinary kernels, even where containment is to be had
    hide: tuple[Path, ...] = ()
    one_author: bool = False  # all the code is one person's, so notebooks may share a kernel


UNTOUCHED = Result("not_attempted", "This exercise was not attempted.")


def draw_seed() -> int:
    return 1_000 + secrets.randbelow(1 << 31)  # never 0, which students see


def fault(cause: object) -> Result:
    return Result("grader_fault", f"The grader failed, so this has no mark yet.\n\n{cause}")


def job_key(job: Job, settings: Settings) -> str:
    """The same only if nothing that can change the results has changed."""
    return digest(code_version(), settings.seed, settings.timeout, job)


@cache
def code_version() -> str:
    return digest(*(path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"))))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
