"""The variables that a kernel starts with."""

from pathlib import Path

from reactkit.host import cache_folder
from reactkit.sandbox.environment import clean_environment

GRADER_PID = "REACTKIT_GRADER_PID"  # an ordinary kernel watches this process


def kernel_environment(scratch: Path) -> dict[str, str]:
    """With no folder that lasts, matplotlib would list the system's fonts in every kernel."""
    return clean_environment(scratch) | {"MPLCONFIGDIR": str(cache_folder() / "matplotlib")}
