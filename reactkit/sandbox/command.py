"""Contain a whole command.

subprocess.run(contained([sys.executable, "-m", "pytest"], folder), timeout=60)
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from reactkit.sandbox.environment import clean_environment
from reactkit.sandbox.namespaces import contain
from reactkit.sandbox.root import SCRATCH
from reactkit.sandbox.view import View


def contained(command: Sequence[str], folder: Path | None = None) -> list[str]:
    """A command line that runs `command` contained, in `folder`, which it may change.

    Started by root, it runs as `nobody`, so the folder must be open to that user.
    """
    place = str(folder.resolve()) if folder else ""
    return [sys.executable, "-P", "-m", __spec__.name, place, *command]


@cache
def obstacle() -> str | None:
    """Why processes cannot be contained on this machine, or None if they can. Found by trying."""
    if sys.platform != "linux":
        return "it needs Linux"
    trial = contained([sys.executable, "-c", "import reactkit.errors"])
    done = subprocess.run(trial, capture_output=True, env=clean_environment(SCRATCH))
    said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"this system refused: {said}" if done.returncode else None


if __name__ == "__main__":
    contain(View.of_python(writable=[Path(sys.argv[1])] if sys.argv[1] else []))
    os.chdir(sys.argv[1] or SCRATCH)
    os.execvp(sys.argv[2], sys.argv[2:])
