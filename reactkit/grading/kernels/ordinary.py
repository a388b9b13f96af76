"""An ordinary Jupyter kernel, for any system: a clean environment and a scratch folder, no more."""

import os
import subprocess
import tempfile
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.manager import KernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, NbvalKernelspecManager

from reactkit.grading.kernels.base import Kernel, KernelDied
from reactkit.grading.kernels.environment import GRADER_PID, kernel_environment
from reactkit.sandbox.processes import kill_children

OPTIONS = ["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"]


class OrdinaryKernel(Kernel):
    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="rk-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name)
        self.km = KernelManager(
            kernel_name=CURRENT_ENV_KERNEL_NAME,
            kernel_spec_manager=NbvalKernelspecManager(),
            connection_file=str(scratch / "kernel.json"),
        )
        if os.name == "posix" and len(os.fsencode(scratch)) < 90:  # a socket's path must be short
            self.km.transport, self.km.ip = "ipc", str(scratch / "k")
        self.km.start_kernel(
            extra_arguments=OPTIONS,
            env=kernel_environment(scratch) | {GRADER_PID: str(os.getpid())},
            cwd=scratch,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.kc = self.km.client()
        try:
            self.kc.start_channels(hb=False, stdin=False)
            self.kc.wait_for_ready(timeout=120)
        except BaseException:
            self.stop()
            raise

    def get_message(self, stream: str, timeout: float | None = None) -> Any:
        receive = self.kc.get_shell_msg if stream == "shell" else self.kc.get_iopub_msg
        while True:
            try:
                return receive(timeout=min(0.1, self.time_left()))
            except Empty:
                if not self.is_alive():
                    raise KernelDied from None

    def stop(self) -> None:
        if isinstance(self.km.provisioner, LocalProvisioner) and self.km.provisioner.pid:
            kill_children(self.km.provisioner.pid)
        super().stop()
        self._scratch.cleanup()
