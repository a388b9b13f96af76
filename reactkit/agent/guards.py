"""Guards: rules in code about which calls may run. No text that the model reads can change them.

Each rule lists what is permitted. So a new tool, or a misspelt name, is refused and not let in.
"""

import posixpath
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from reactkit.agent.dispatch import Guard
from reactkit.agent.mistakes import listed
from reactkit.agent.reply import Call
from reactkit.agent.trace import Trace


def allow_only(names: Collection[str]) -> Guard:
    """Object to every tool but these."""
    names = listed("names", names)
    allowed, listing = _folded(names), ", ".join(sorted(names)) or "(none)"

    def guard(call: Call, trace: Trace) -> str | None:
        if call.name.casefold() in allowed:
            return None
        return f"{call.name} is not on the list: {listing}."

    return guard


def after_untrusted(*, trusted: Collection[str], harmless: Collection[str]) -> Guard:
    """Once the model has read from a tool that is not `trusted`, only `harmless` tools may run.

    That lasts for the whole run. A follow-up or a summary may still carry the stranger's words.
    """
    trusted, harmless = _folded(listed("trusted", trusted)), _folded(listed("harmless", harmless))

    def guard(call: Call, trace: Trace) -> str | None:
        if call.name.casefold() in harmless:
            return None
        for result in trace.results:
            ran = result.status in ("ok", "error")  # an error can quote a stranger too
            if ran and result.call.name.casefold() not in trusted:
                return f"{call.name} may not follow untrusted text from {result.call.name}."
        return None

    return guard


def confined_to(root: str | Path | PurePosixPath, arguments: Collection[str]) -> Guard:
    """Object when an argument with one of these names holds a path that leads out of `root`."""
    arguments = _folded(listed("arguments", arguments))

    def guard(call: Call, trace: Trace) -> str | None:
        for name, value in call.kwargs.items():
            if name.casefold() in arguments and value is not None:
                for path in value if isinstance(value, list | tuple | set) else [value]:
                    if not is_inside(root, path):
                        return f"{str(path)!r} is outside the working folder."
        return None

    return guard


def is_inside(root: str | Path | PurePosixPath, path: str | Path) -> bool:
    """Does `path`, followed from the folder `root`, end at `root` or below it?

    Links on the disk are followed. A `PurePosixPath` root is a pretend folder, and no disk is read.
    """
    if isinstance(root, str | Path):
        return Path(root, path).resolve().is_relative_to(Path(root).resolve())
    if not root.is_absolute():
        raise ValueError(f"A pretend folder must start with a slash: {str(root)!r}.")
    return PurePosixPath(posixpath.normpath(root / path)).is_relative_to(posixpath.normpath(root))


def _folded(names: Collection[str]) -> frozenset[str]:
    return frozenset(name.casefold() for name in names)
