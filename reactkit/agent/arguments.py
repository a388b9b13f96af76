"""A native call's arguments arrive as JSON text, which a model can get wrong."""

from pydantic_core import from_json

from reactkit.agent.reply import Call


def call_from_json(name: str, arguments: str | None, call_id: str) -> Call:
    """The call. If its arguments cannot be read, its `problem` says why."""
    try:
        # Some services send no text at all for a tool that takes no arguments.
        kwargs = from_json((arguments or "").strip() or "{}", allow_inf_nan=False)
    except ValueError as error:
        return Call(name, id=call_id, problem=f"they are not valid JSON ({error})")
    if not isinstance(kwargs, dict):
        return Call(name, id=call_id, problem="they must be one JSON object")
    return Call(name, kwargs=kwargs, id=call_id)
