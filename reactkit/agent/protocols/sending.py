"""Sending a long history through an SDK, cheaply."""

from collections.abc import Mapping
from typing import Any

from reactkit.agent.mistakes import endpoint
from reactkit.agent.reply import Message


def send(client: Any, api: str, settings: Mapping[str, Any], **lists: list[Message]) -> Any:
    """Do what `client.<api>.create(**settings, **lists)` does."""
    create = endpoint(client, api)
    # On every request an SDK walks each list against its types, and then again in search of large
    # images. That is most of a long run's CPU time. A tuple in `extra_body` skips both walks, and
    # is sent as the same JSON, in place of the empty list.
    if "tools" in settings:
        lists["tools"] = settings["tools"]
    body = {**settings.get("extra_body", {}), **{name: tuple(each) for name, each in lists.items()}}
    return create(**{**settings, **{name: [] for name in lists}, "extra_body": body})
