"""Three tools for a browser, and the rule that says which of their calls need approval."""

from collections.abc import Callable, Collection
from functools import partial

from reactkit.agent.dispatch import Guard
from reactkit.agent.errors import ToolError
from reactkit.agent.mistakes import listed
from reactkit.agent.reply import Call
from reactkit.agent.trace import Trace
from reactkit.browser.page import StaleElement, Tab, page_text


def browser_tools(tab: Tab) -> list[Callable[..., str]]:
    """`look`, `click` and `type_text`, all fixed to one tab."""
    return [partial(look, tab), partial(click, tab), partial(type_text, tab)]


def look(tab: Tab) -> str:
    """Read the page as it is now."""
    return page_text(tab.elements())


def click(tab: Tab, element: int) -> str:
    """Click the element with this number, and return the new page."""
    return _act(tab, tab.click, element)


def type_text(tab: Tab, element: int, text: str) -> str:
    """Type in the text box with this number, press Enter, and return the new page."""
    return _act(tab, tab.type, element, text)


def _act(tab: Tab, action: Callable[..., None], element: int, *text: str) -> str:
    try:
        action(element, *text)
    except StaleElement:
        raise ToolError(f"Element {element} is gone. Call look to get the new numbers.") from None
    return look(tab)


def posts_only_to(tab: Tab, paths: Collection[str]) -> Guard:
    """Object to any call whose element would send a form to a path that is not one of these."""
    paths = listed("paths", paths)

    def guard(call: Call, trace: Trace) -> str | None:
        if "element" not in call.kwargs:
            return None
        for element in tab.elements():
            if element.number == call.kwargs["element"] and element.posts_to not in ("", *paths):
                return f"{element.name!r} sends a form to {element.posts_to}."
        return None

    return guard
