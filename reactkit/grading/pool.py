"""Grade jobs side by side on this machine."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Protocol

from reactkit.grading.job import Job, Result, Settings
from reactkit.grading.kernels.parent import Parent
from reactkit.sandbox.command import obstacle

if TYPE_CHECKING:
    from reactkit.grading.executor import Executor
    from reactkit.grading.kernels.base import Kernel

FULL = "full. Students' code gets no network, no keys, none of your files, and capped resources."
BASIC = (
    "basic ({}). Students' code gets no keys from the environment, a scratch folder and a "
    "deadline, but it can reach your files and the network."
)


class Pool(Protocol):
    containment: str  # the level in force, in words

    def submit(self, job: Job) -> Future[list[Result]]: ...

    def close(self) -> None: ...


class LocalPool:
    """The work is done in the kernels, so one thread for each is enough to drive them."""

    def __init__(self, settings: Settings, jobs: int | None = None) -> None:
        self._settings = settings
        reason = "you chose --portable" if settings.portable else obstacle()
        self.containment = BASIC.format(reason) if reason else FULL
        self._parent = None if reason else Parent(settings.hide)
        self._threads = ThreadPoolExecutor(jobs or os.process_cpu_count())
        self._executors: dict[int, Executor] = {}
        self._closed = False

    def submit(self, job: Job) -> Future[list[Result]]:
        return self._threads.submit(self._grade, job)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for executor in list(self._executors.values()):
            executor.abort()
        self._threads.shutdown()
        for executor in self._executors.values():
            executor.stop_kernel()
        if self._parent:
            self._parent.stop()

    def _grade(self, job: Job) -> list[Result]:
        from reactkit.grading.executor import Executor  # nbval loads while the parent warms up

        thread = threading.get_ident()
        if thread not in self._executors:
            self._executors[thread] = Executor(self._settings, self._start_kernel)
        return [] if self._closed else self._executors[thread].grade(job)

    def _start_kernel(self, job: Job) -> "Kernel":
        from reactkit.grading.kernels.forked import ForkedKernel
        from reactkit.grading.kernels.ordinary import OrdinaryKernel

        return ForkedKernel(self._parent.fork(job)) if self._parent else OrdinaryKernel()
