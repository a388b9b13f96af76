"""Contain this process: no network, a read-only view of Python, and capped resources.

It uses Linux's namespaces directly, so that a process can be contained *after* its slow imports.
It needs no privilege.
"""

import os
import select
import signal
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from reactkit.sandbox import linux
from reactkit.sandbox.environment import clean_environment
from reactkit.sandbox.root import SCRATCH, change_root
from reactkit.sandbox.view import View

MEMORY = 2 << 30  # bytes, for each process and for all of them together
PROCESSES = 256  # threads count too
FILE_SIZE = 16 << 20
NOBODY = 65534


def contain(view: View, lifeline: int | None = None) -> None:
    """Return in a new, contained process. The calling process waits for it, then exits.

    Everything inside dies when that process ends, or the other end of `lifeline` is closed.
    """
    import resource

    root = os.geteuid() == 0
    spaces = os.CLONE_NEWNS | os.CLONE_NEWNET | os.CLONE_NEWPID | os.CLONE_NEWIPC
    if not root:
        own_user_namespace()
    os.unshare(spaces)
    if first := os.fork():
        os._exit(_exit_status(os.waitpid(first, 0)[1]))

    change_root(view)
    linux.start_loopback()
    if child := os.fork():
        _supervise(child, lifeline)

    os.setsid()
    if root:  # no process limit binds root
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        linux.libc("prctl", linux.PR_SET_DUMPABLE, 1, 0, 0, 0)
        with suppress(OSError):  # so that each sandbox counts only its own processes
            own_user_namespace()
    linux.drop_privileges()
    for limit, most in (
        (resource.RLIMIT_DATA, MEMORY),
        (resource.RLIMIT_NPROC, PROCESSES),
        (resource.RLIMIT_FSIZE, FILE_SIZE),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # the system's own limit is lower already
            resource.setrlimit(limit, (most, most))
    os.environ.clear()
    os.environ.update(clean_environment(SCRATCH))
    os.chdir(SCRATCH)


def own_user_namespace() -> None:
    user, group = os.geteuid(), os.getegid()
    os.unshare(os.CLONE_NEWUSER)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))


def _supervise(child: int, lifeline: int | None) -> NoReturn:
    """Be the namespace's first process. When it exits, Linux kills all the others."""

    def reap(*_: object) -> None:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                os._exit(_exit_status(ended[1]))

    try:
        linux.libc("prctl", linux.PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        signal.signal(signal.SIGCHLD, reap)
        reap()
        hangup = select.poll()
        if lifeline is not None:
            hangup.register(lifeline, select.POLLRDHUP)
        while not hangup.poll(200) and _memory_in_use() <= MEMORY:
            pass
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    finally:
        os._exit(128 + signal.SIGKILL)


def _memory_in_use() -> int:
    """Of all the processes together, with shared pages counted once."""
    kilobytes = 0
    for summary in Path("/proc").glob("[0-9]*/smaps_rollup"):
        with suppress(OSError, IndexError):  # it has just ended
            kilobytes += int(summary.read_bytes().split(b"\nPss:")[1].split()[0])
    return kilobytes << 10


def _exit_status(status: int) -> int:
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code
