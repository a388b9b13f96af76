"""Give a process a root folder that holds only what its view lists."""

import os
from pathlib import Path

from reactkit.sandbox import linux
from reactkit.sandbox.view import View

SCRATCH = Path("/tmp")
SCRATCH_SIZE = 256 << 20
DEVICES = ("null", "zero", "random", "urandom")


def change_root(view: View) -> None:
    """Build a new root in memory, and let go of the real one."""
    linux.mount("", "/", flags=linux.MS_REC | linux.MS_PRIVATE)
    devices = [f"/dev/{name}" for name in DEVICES]
    # Opened first, because the new root is built on top of /tmp, where some of them may be.
    sources = {
        path: os.open(path, os.O_PATH) for path in (*view.readable, *view.writable, *devices)
    }
    os.umask(0o022)
    linux.mount("tmpfs", "/tmp", "tmpfs", options="mode=755")
    os.chdir("/tmp")
    for folder in ("tmp", "proc", "dev/shm", "etc"):
        Path(folder).mkdir(parents=True)
    Path("dev/fd").symlink_to("/proc/self/fd")
    Path("etc/hosts").write_bytes(b"127.0.0.1 localhost\n")
    scratch = f"size={SCRATCH_SIZE},nr_inodes=20000"
    linux.mount("tmpfs", "tmp", "tmpfs", linux.MS_NOSUID | linux.MS_NODEV, scratch)
    linux.mount("tmp", "dev/shm", flags=linux.MS_BIND)
    for path, descriptor in sources.items():
        source, target = f"/proc/self/fd/{descriptor}", Path(f".{path}")
        target.parent.mkdir(parents=True, exist_ok=True)
        if Path(source).is_dir():
            target.mkdir(exist_ok=True)
        else:
            target.touch()
        linux.mount(source, str(target), flags=linux.MS_BIND | linux.MS_REC)
        os.close(descriptor)
        if path not in view.writable:
            linux.make_read_only(str(target), linux.AT_RECURSIVE)
    for path in view.covered:
        if Path(f".{path}").is_dir():
            linux.mount("tmpfs", f".{path}", "tmpfs", linux.READ_ONLY)
        else:
            linux.mount("/dev/null", f".{path}", flags=linux.MS_BIND)
    linux.mount("proc", "proc", "proc", linux.MS_NOSUID | linux.MS_NODEV)
    linux.libc("pivot_root", b".", b".")
    linux.libc("umount2", b".", linux.MNT_DETACH)
    os.chdir("/")
    linux.make_read_only("/", 0)
