"""The calls into Linux that Python's `os` lacks."""

import ctypes
import os
import socket
import struct
from functools import cache

# From the kernel's headers.
MS_NOSUID, MS_NODEV, MS_BIND, MS_REC, MS_PRIVATE, MNT_DETACH = 2, 4, 1 << 12, 1 << 14, 1 << 18, 2
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, READ_ONLY = 442, -100, 0x8000, 1
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS = 1, 4, 38
SIOCSIFFLAGS, IFF_UP, CAPABILITY_VERSION = 0x8914, 1, 0x20080522


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    libc("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def make_read_only(target: str, flags: int) -> None:
    change = struct.pack("4Q", READ_ONLY, 0, 0, 0)
    libc("syscall", SYS_MOUNT_SETATTR, AT_FDCWD, os.fsencode(target), flags, change, len(change))


def start_loopback() -> None:
    """In a new network namespace, for lessons that start a server. It reaches nothing outside."""
    with socket.socket() as any_socket:
        libc("ioctl", any_socket.fileno(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def drop_privileges() -> None:
    """Give up every capability, and any way to gain one."""
    libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))


def libc(name: str, *args: int | bytes) -> None:
    words = (ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args)
    if getattr(_library(), name)(*words) < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
