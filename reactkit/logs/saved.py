"""Our own file for a Trace. docs/traces.md describes it, and a change here needs a new VERSION."""

import ast
import json
import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from reactkit.agent.reply import Call, Reply, Usage
from reactkit.agent.trace import Result, Trace, Turn
from reactkit.logs.files import FileName, LogError, write_private

FORMAT = "reactkit-trace"
VERSION = 1
MARK = json.dumps(FORMAT)
PYTHON = "$python"  # the key of a value that JSON has no form for
MAX_LITERAL = 1_000_000  # characters; reading a literal takes far more memory than its text


@dataclass(frozen=True, slots=True, repr=False)
class Described:
    """Stands for an object, such as a date, that only running code could make again."""

    text: str

    def __repr__(self) -> str:
        return self.text


def save_trace(trace: Trace, path: FileName) -> None:
    """Write the whole run to a file. If that fails, an older file of this name is unharmed."""
    if not isinstance(trace, Trace):
        raise TypeError(f"Give the Trace first and then the path, not {type(trace).__name__}.")
    try:
        text = json.dumps({"format": FORMAT, "version": VERSION, "trace": _record(trace)}, indent=1)
    except RecursionError:
        raise LogError("Cannot save this run. A value in it is nested too deeply.") from None
    write_private(path, text + "\n")


def load(path: Path) -> Trace:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and a log needs none of it

    try:
        match json.loads(path.read_text(encoding="utf-8-sig"), object_hook=_restore):
            case {"format": name, "version": int(version), **rest} if name == FORMAT:
                if version == VERSION:
                    return TypeAdapter(Trace).validate_python(rest.get("trace"), extra="forbid")
            case _:
                raise ValueError('it needs a "format", and a "version" that is a whole number')
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, ("trace", *first["loc"])))
        raise LogError(f"{path} is a damaged trace: {place}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise LogError(f"{path} is a damaged trace: {error}.") from None
    advice = " Update reactkit to read it." if version > VERSION else ""
    raise LogError(f"{path} has format version {version}. This reactkit reads {VERSION}.{advice}")


def _record(value: Any) -> Any:
    """A part of the trace. Here a tuple is only a list: its type says what to make of it."""
    match value:
        case Trace() | Turn() | Reply() | Result() | Usage():
            return {field.name: _record(getattr(value, field.name)) for field in fields(value)}
        case Call():
            arguments = {"args": _value(list(value.args)), "kwargs": _value(value.kwargs)}
            return {field.name: getattr(value, field.name) for field in fields(value)} | arguments
        case list() | tuple():
            return [_record(item) for item in value]
    return _value(value)


def _value(value: Any) -> Any:
    """An argument or a message, which may hold anything."""
    match value:
        case None | int() | str():
            return value
        case float() if math.isfinite(value):
            return value
        case list():
            return [_value(item) for item in value]
        case dict() if all(isinstance(key, str) for key in value):
            # One more "$" keeps a key of the user's apart from ours.
            return {"$" * _like_ours(key) + key: _value(item) for key, item in value.items()}
    return {PYTHON: repr(value)}


def _restore(data: dict[str, Any]) -> Any:
    if not isinstance(text := data.get(PYTHON), str):
        return {key[1:] if _like_ours(key) else key: item for key, item in data.items()}
    if text in ("nan", "inf", "-inf"):
        return float(text)
    try:
        return ast.literal_eval(text) if len(text) <= MAX_LITERAL else Described(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return Described(text)


def _like_ours(key: str) -> bool:
    return key.endswith(PYTHON) and not key.removesuffix(PYTHON).strip("$")
