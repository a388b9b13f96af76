"""Run a framework's script against the toy, and keep what it printed and what it sent."""

import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from reactkit.frameworks.catalogue import FRAMEWORKS, HERE, SCRIPTS, Framework, chosen, named
from reactkit.frameworks.consent import pick
from reactkit.frameworks.environments import Unavailable, install, interpreter
from reactkit.frameworks.privacy import child_environment
from reactkit.sandbox.processes import last_words, started, wait
from reactkit.toy import ToyLLM
from reactkit.toy.server import serving

DEADLINE = 300.0  # seconds for one framework; generous, because a first start compiles its code
AT_ONCE = 2  # each needs some hundreds of MB


@dataclass(frozen=True, slots=True)
class Run:
    """One script on one task."""

    printed: str = ""
    raised: str = ""  # the name of the exception that ended the script, if one did
    message: str = ""  # that exception's own words
    requests: list[dict[str, Any]] = field(default_factory=list, repr=False)
    problem: str = ""  # why there was no run

    def __str__(self) -> str:
        if self.problem:
            return f"Did not run. {self.problem}"
        return f"{self.printed}\n{self.raised and f'{self.raised}: {self.message}'}".strip()


def run(
    name: str,
    *tasks: str,
    script: str | Path | None = None,
    picked: Iterable[str] | None = None,
    deadline: float = DEADLINE,
    stop: Event | None = None,
) -> list[Run]:
    """A run for each task. `script` is the name of one of ours, or the `Path` of your own."""
    framework = named(name)
    if name not in chosen(picked):
        return [Run(problem="You did not pick it.") for _ in tasks]
    path = script.resolve() if isinstance(script, Path) else SCRIPTS / (script or framework.script)
    if not path.is_file():
        raise FileNotFoundError(f"There is no script at {path}.")
    models = [ToyLLM() for _ in tasks]  # one each, so that their requests stay apart
    try:
        with ExitStack() as servers:
            jobs = [
                job(task, servers.enter_context(serving(model)))
                for task, model in zip(tasks, models, strict=True)
            ]
            outcomes = drive(framework, path, jobs, deadline, stop)
    except (Unavailable, OSError) as error:
        return [Run(problem=str(error)) for _ in tasks]
    return [
        Run(**outcome, requests=model.requests)
        for outcome, model in zip(outcomes, models, strict=True)
    ]


def run_all(*tasks: str, picked: Iterable[str] | None = None) -> list[dict[str, Run]]:
    """For each task, every framework's run by its title. One that fails stops no other.

    Unless some are `picked`, it asks before it downloads any.
    """
    names, stop = pick() if picked is None else chosen(picked), Event()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            runs = {
                framework.title: pool.submit(run, name, *tasks, picked=names, stop=stop)
                for name, framework in FRAMEWORKS.items()
            }
            return [{title: runs[title].result()[n] for title in runs} for n in range(len(tasks))]
        finally:  # after an interrupt, the pool would otherwise wait for them all
            stop.set()
            pool.shutdown(cancel_futures=True)


def job(task: str, address: str, **variables: str) -> dict[str, Any]:
    """A task for a driver, with the variables that point a script at the model."""
    urls = {"OPENAI_BASE_URL": f"{address}/v1", "ANTHROPIC_BASE_URL": address}
    return {"task": task, "variables": urls | variables}


def drive(
    framework: Framework,
    script: Path,
    jobs: Sequence[Mapping[str, Any]],
    deadline: float = DEADLINE,
    stop: Event | None = None,
) -> list[dict[str, Any]]:
    """Run the script once for each job, all in one process, because importing is the slow part."""
    environment = install(framework.name, stop)
    driver = HERE / "drivers" / f"drive{Path(framework.script).suffix}"
    with tempfile.TemporaryDirectory(prefix="reactkit-", ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        log, outcomes = home / "log.txt", home / "outcomes.json"
        order = {
            "script": str(script),
            "environment": str(environment),
            "jobs": jobs,
            "outcomes": str(outcomes),
            "seconds": deadline + 10,  # then it ends itself, in case this process has died
        }
        (home / "order.json").write_text(json.dumps(order), encoding="utf-8")
        command = [interpreter(framework, environment), str(driver), "order.json"]
        with started(command, home, child_environment(home), log) as process:
            in_time = wait(lambda: outcomes.exists() or process.poll() is not None, deadline, stop)
        if not in_time:
            raise Unavailable(f"It had not finished after {deadline:g} seconds, so it was stopped.")
        if not outcomes.exists():
            raise Unavailable(f"Its process ended early. {last_words(log)}")
        return list(json.loads(outcomes.read_text(encoding="utf-8")))
