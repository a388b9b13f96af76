"""Where reactkit is running, and who is there."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent


def cache_folder() -> Path:
    """Where this user keeps what is slow to fetch or to work out again."""
    from platformdirs import user_cache_path  # a browser tab has neither the folder nor the library

    return user_cache_path("reactkit")


def under_pytest() -> bool:
    """This is also true in a kernel that nbval started."""
    return "PYTEST_VERSION" in os.environ


def in_colab() -> bool:
    return "google.colab" in sys.modules


def on_binder() -> bool:
    return "BINDER_LAUNCH_HOST" in os.environ


def typed(prompt: str) -> str | None:
    """A line from the keyboard, trimmed and in lower case. None where nobody can type."""
    try:
        return input(prompt).strip().lower()
    except (EOFError, OSError, NotImplementedError):  # the last is a kernel with no keyboard
        return None
