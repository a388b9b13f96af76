"""Start the process that does the slow imports once, and ask it for kernels."""

import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from reactkit.grading.job import Job
from reactkit.grading.kernels.environment import kernel_environment


class Parent:
    """The process that kernels are forked from. It never sees a submission or a solution."""

    def __init__(self, hide: Iterable[Path]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="rk-")
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "reactkit.grading.kernels.warm"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=kernel_environment(Path(self._scratch.name)),
                cwd=self._scratch.name,
                start_new_session=True,
            )
        self._requests.send(json.dumps([str(path) for path in hide]).encode())

    def fork(self, job: Job) -> socket.socket:
        """A line to a new kernel, which has imported what this lesson needs."""
        ours, theirs = socket.socketpair()
        lesson = {"exercises": [task.exercise for task in job], "setup": job[-1].setup}
        with theirs:
            socket.send_fds(self._requests, [json.dumps(lesson).encode()], [theirs.fileno()])
        return ours

    def stop(self) -> None:
        self._requests.close()
        try:
            self._process.wait(timeout=1)
        except subprocess.TimeoutExpired:  # still busy with its imports
            self._process.kill()
            self._process.wait()
        self._scratch.cleanup()
