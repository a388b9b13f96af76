"""Find out whether processes have ended, when they may end at any moment."""

import time

import psutil

PATIENCE = 30  # seconds


def still_running(pids):
    """Those that have not ended after a generous wait."""
    deadline = time.monotonic() + PATIENCE
    while (pids := [pid for pid in pids if _is_running(pid)]) and time.monotonic() < deadline:
        time.sleep(0.02)
    return pids


def pids_below(process):
    return [child.pid for child in process.children(recursive=True)]


def _is_running(pid):
    try:
        # A zombie has ended. In a container, it may be that nothing ever collects it.
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
