"""Run one turn's calls. Every call gets a result, whatever goes wrong."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass, replace
from itertools import groupby

from reactkit.agent.errors import NotAttempted
from reactkit.agent.mistakes import listed
from reactkit.agent.observation import MAX_CHARS, describe_error, format_observation
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Call
from reactkit.agent.trace import Result, Trace

# A guard sees a call before it runs. It returns its objection, or None to let the call through.
type Guard = Callable[[Call, Trace], str | None]
# A hook sees a result before the model does. It returns new text, or None to leave it as it is.
type Hook = Callable[[Result], str | None]

HAS_THREADS = sys.platform != "emscripten"  # Python in a browser tab has none


@dataclass(slots=True)
class Dispatcher:
    tools: ToolRegistry
    guards: Collection[Guard] = ()
    together: Collection[str] = ()  # names of the tools that are safe to run at the same time
    max_calls: int | None = None
    max_chars: int = MAX_CHARS
    hooks: Collection[Hook] = ()

    def __post_init__(self) -> None:
        self.guards, self.hooks = listed("guards", self.guards), listed("hooks", self.hooks)
        self.together = listed("together", self.together)
        if self.max_calls is not None and self.max_calls < 1:
            raise ValueError(f"The limit of calls per turn must be at least 1: {self.max_calls}.")
        if self.max_chars < 1:
            raise ValueError(f"The limit on an observation must be at least 1: {self.max_chars}.")

    def run(self, calls: Sequence[Call], trace: Trace) -> Iterator[tuple[int, Result]]:
        """Yield each result as it arrives, with the place of its call."""
        allowed = calls[: self.max_calls]
        for place in range(len(allowed), len(calls)):
            text = f"Error: Not run. The limit of calls per turn is {self.max_calls}. Ask again."
            yield place, Result(calls[place], text, "skipped")

        # Only neighbours overlap, so a read never overtakes the write before it.
        for overlap, places in groupby(range(len(allowed)), lambda n: self._overlaps(calls[n])):
            if overlap:
                yield from self._run_together({n: calls[n] for n in places}, trace)
            else:
                yield from ((n, self.run_one(calls[n], trace)) for n in places)

    def run_one(self, call: Call, trace: Trace) -> Result:
        """Check one call, ask the guards, and run it."""
        checked = self._check(call, trace)
        return self._execute(checked) if isinstance(checked, Call) else checked

    def _check(self, call: Call, trace: Trace) -> Call | Result:
        """The call, ready to run; or the result that says why it may not."""
        try:
            call = self.tools[call.name].bind(call)  # guards see the true name and checked values
            for guard in self.guards:
                if objection := guard(call, trace):
                    return self._report(Result(call, f"Error: Not allowed. {objection}", "blocked"))
        except Exception as error:  # so a guard that crashes lets nothing through
            return self._failure(call, error)
        return call

    def _execute(self, call: Call) -> Result:
        try:
            value = self.tools[call.name].function(**call.kwargs)
            return self._report(Result(call, format_observation(value, sys.maxsize)))
        except (Exception, SystemExit) as error:  # a tool built on argparse exits on bad input
            return self._failure(call, error)

    def _failure(self, call: Call, error: BaseException) -> Result:
        if isinstance(error, NotAttempted):
            raise error  # an unwritten exercise is news for the student, not for the model
        return self._report(Result(call, describe_error(error), "error"))

    def _report(self, result: Result) -> Result:
        """Hooks come before the cut, so that one which hides a secret never meets half of it."""
        for hook in self.hooks:
            try:
                text = hook(result)
            except NotAttempted:
                raise
            except Exception as error:  # its message might quote what the hook was to hide
                text = f"The result is withheld, because a hook raised {type(error).__name__}."
            result = result if text is None else replace(result, text=text)
        return replace(result, text=format_observation(result.text, self.max_chars))

    def _overlaps(self, call: Call) -> bool:
        return HAS_THREADS and call.name.casefold() in map(str.casefold, self.together)

    def _run_together(self, calls: dict[int, Call], trace: Trace) -> Iterator[tuple[int, Result]]:
        ready = {}
        for place, call in calls.items():
            checked = self._check(call, trace)  # in this thread, for a guard may ask a person
            if isinstance(checked, Call):
                ready[place] = checked
            else:
                yield place, checked
        pool = futures.ThreadPoolExecutor(max_workers=16)
        try:
            places = {pool.submit(self._execute, call): place for place, call in ready.items()}
            for future in futures.as_completed(places):
                yield places[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # an interrupt must not wait for tools
