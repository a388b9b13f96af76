"""The variables that a program starts with. They are built from nothing, so they hold no key."""

import os
import sys
from pathlib import Path

from reactkit.host import PACKAGE

NEEDED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH")  # to start Python at all
HOMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")


def bare_environment(home: Path) -> dict[str, str]:
    """For any program."""
    return {
        **{name: os.environ[name] for name in NEEDED if name in os.environ},
        **dict.fromkeys(HOMES, str(home)),
        "PATH": os.defpath,
        "PYTHONUTF8": "1",
    }


def clean_environment(home: Path) -> dict[str, str]:
    """For this Python, with its libraries and this reactkit."""
    folders = dict.fromkeys([PACKAGE.parent, *site_folders()])
    return bare_environment(home) | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, folders)),
        "PYTHONHASHSEED": "0",  # the order of a set must not change a mark
        "REACTKIT_TOY_ONLY": "1",  # even if an answer names a model
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
    }


def site_folders() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith("-packages")]
