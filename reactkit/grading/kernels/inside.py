"""The part of the grader that runs inside a kernel of either kind, next to the student's code."""

import builtins
import getpass
import io
import os
import random
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import psutil
from IPython.core.getipython import get_ipython

from reactkit.checks.compare import shorten
from reactkit.checks.exercise import find
from reactkit.checks.verdict import judge
from reactkit.grading.job import MIME, Result, fault
from reactkit.grading.kernels.environment import GRADER_PID
from reactkit.sandbox.processes import kill_children

MAX_MESSAGE = 5_000
MAX_PROMPTS = 100


class Discard(io.TextIOBase):
    """Output earns nothing, so none of it leaves the kernel."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        return len(text)


class Keyboard:
    """Presses Enter at each prompt, until it is plain that the code will ask for ever."""

    def __init__(self) -> None:
        self.prompts = 0

    def answer(self, *_: object, **__: object) -> str:
        self.prompts += 1
        if self.prompts > MAX_PROMPTS:
            raise EOFError("Nobody is at the keyboard while this is graded.")
        return ""


@cache
def prepare() -> SimpleNamespace:
    """Make the kernel quiet, and remember how it was before any student's code ran."""
    shell: Any = get_ipython()
    publish = shell.display_pub.publish
    shell.display_pub.publish = lambda *_, **__: None
    shell.ast_node_interactivity = "none"
    shell.InteractiveTB.set_mode("Minimal")
    _stand_in_for_colab()
    if grader := os.environ.get(GRADER_PID):
        threading.Thread(target=_end_with, args=[int(grader)], daemon=True).start()
    return SimpleNamespace(shell=shell, publish=publish, names=dict(shell.user_ns), home=Path.cwd())


def begin(seed: int) -> None:
    """Forget the last exercise: its names, its files and its random numbers."""
    kernel = prepare()
    kernel.shell.user_ns.clear()
    kernel.shell.user_ns.update(kernel.names)
    os.chdir(tempfile.mkdtemp(dir=kernel.home))
    sys.stdout = sys.stderr = Discard()
    builtins.input = getpass.getpass = answer = Keyboard().answer
    if ipykernel := getattr(kernel.shell, "kernel", None):  # it puts its own back before each cell
        ipykernel.raw_input = ipykernel.getpass = answer
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)


def load(exercise: str) -> None:
    """Before the answer runs, so that a missing or slow library never counts against it."""
    find(exercise).load()


def report(token: str, exercise: str, seed: int, answers: Callable[[], list[object]]) -> None:
    """Run the check and publish its verdict. Only this signal can earn a point."""
    result = asdict(_result(exercise, seed, answers))
    for field in ("message", "misconception"):
        result[field] = shorten(result[field], MAX_MESSAGE).encode(errors="replace").decode()
    prepare().publish({MIME: {token: result}})


def _result(exercise: str, seed: int, answers: Callable[[], list[object]]) -> Result:
    try:
        given = answers()
    except NotImplementedError as error:
        return Result("not_attempted", str(error))
    except Exception as error:
        return Result("failed", f"The check could not find your answer: {error}.")
    try:
        verdict = judge(exercise, *given, seed=seed)
    except Exception as error:
        return fault("".join(traceback.format_exception_only(error)).strip())
    return Result(verdict.status, verdict.message, verdict.misconception)


def _end_with(grader: int) -> None:
    """If the grader crashes, an ordinary kernel would leave behind whatever an answer started."""
    while psutil.pid_exists(grader):
        time.sleep(0.05)
    kill_children(os.getpid())
    os._exit(1)


def _stand_in_for_colab() -> None:
    """Code written in Colab may mount a drive or ask for a secret. Here both do nothing."""

    def nothing(*_: object, **__: object) -> str:
        return ""

    def part(name: str, attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(f"{name} has no {attribute}")
        return nothing

    try:
        import google  # type: ignore[import-not-found,import-untyped,unused-ignore]
    except ImportError:
        google = sys.modules["google"] = ModuleType("google")
    colab = sys.modules["google.colab"] = vars(google)["colab"] = ModuleType("google.colab")
    for name in ("auth", "drive", "files", "output", "userdata"):
        module = sys.modules[f"google.colab.{name}"] = vars(colab)[name] = ModuleType(name)
        vars(module)["__getattr__"] = partial(part, name)
