"""Slips that are easy to make when you set up an agent, each refused by name.

A model's mistake becomes an observation. Yours is raised, because only you can mend it.
"""

from collections.abc import Callable, Collection, Iterable
from operator import attrgetter
from typing import Any


def listed[T](argument: str, items: Iterable[T]) -> Collection[T]:
    """The items, in a form that can be read again. A generator of guards would guard one call."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        shown = getattr(items, "__name__", None) or repr(items)
        raise TypeError(f"{argument} takes a list, not {shown} alone. Write {argument}=[...].")
    return items if isinstance(items, Collection) else tuple(items)


def endpoint(client: Any, api: str) -> Callable[..., Any]:
    """The client's method that sends a request to an API, such as "chat.completions"."""
    try:
        create: Callable[..., Any] = attrgetter(f"{api}.create")(client)
    except AttributeError:
        sdk = "anthropic.Anthropic" if api == "messages" else "openai.OpenAI"
        raise TypeError(
            f"This protocol needs a client of the type {sdk}, not {type(client).__name__}. "
            "Get one from ToyLLM().client(protocol) or connect(protocol=protocol).client."
        ) from None
    if type(client).__name__.startswith("Async"):
        raise TypeError(f"{type(client).__name__} is an async client. The loop needs a plain one.")
    return create
