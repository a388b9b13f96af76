"""Sending a long history through an SDK, cheaply."""

from collections.abc import Mapping
from typing import Any

from pydantic import RootModel

from reactkit.agent.mistakes import endpoint
from reactkit.agent.reply import Message


def send(client: Any, api: str, settings: Mapping[str, Any], **lists: list[Message]) -> Any:
    """Do what `client.<api>.create(**settings, **lists)` does."""
    create = endpoint(client, api)
    # On every request an SDK walks each list in Python, which is most of a long run's CPU time.
    # In `extra_body`, OpenAI's does not walk a tuple, nor Anthropic's a pydantic model. Either is
    # sent as the same JSON, in place of the empty list.
    wrap = RootModel[Any] if api == "messages" else tuple
    if "tools" in settings:
        lists["tools"] = settings["tools"]
    body = {**settings.get("extra_body", {}), **{name: wrap(each) for name, each in lists.items()}}
    return create(**{**settings, **{name: [] for name in lists}, "extra_body": body})
