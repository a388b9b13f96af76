import re

from reactkit import ToolError
from reactkit.browser import StaleElement, page_text
from tests.checks.answers import right, slip, wrong


@right("observe-page")
def _(elements, limit=200):
    text = ""
    for e in filter(lambda e: e.visible, elements):
        name = re.sub(r"\s+", " ", e.name).strip()
        text += f"[{e.number}] " if e.number else ""
        text += f"{e.role} ({e.state}): " if e.state else f"{e.role}: "
        text += name[:limit] + ("...\n" if name[limit:] else "\n")
    return text


slip("observe-page", "if not element.visible", "if False", "hidden element gets no line")
slip("observe-page", '" ".join(element.name.split())', "element.name", "look like a button")
slip("observe-page", "len(name) > limit", "len(name) >= limit", "exactly `limit`")
slip("observe-page", "len(name) > limit", "len(element.name) > limit", "measure it afterwards")
slip("observe-page", "[{element.number}]", "[{len(lines) + 1}]", "element's own `number`")
slip("observe-page", '"" if element.number is None else ', "", "only the role and the name")
slip("observe-page", '"\\n".join(lines)', "lines", "one string")
slip("observe-page", "{state}: {name}", ": {name}{state}", "between the role and the colon")


def click(tab, element):
    if element not in {e.number for e in tab.elements()}:
        raise ToolError(f"Look again: there is no [{element}].")
    tab.click(element)
    return page_text(tab.elements())


def type_text(tab, element, text):
    try:
        tab.type(number=element, text=text)
        return page_text(tab.elements())
    except StaleElement as error:
        raise ToolError(f"{element} is stale; use look().") from error


right("click-and-type")((click, type_text))
wrong("click-and-type", "Catch it")(
    (click, lambda t, n, s: t.type(n, s) or page_text(t.elements()))
)
wrong("click-and-type", "old page")(
    (lambda tab, n: (page_text(tab.elements()), tab.click(n))[0], type_text)
)
slip("click-and-type", "tab.click,", "browser.click,", "and not `browser`")
slip("click-and-type", "except StaleElement", "except Exception", "Catch only")
slip("click-and-type", " Call look to get the new numbers.", "", "Name the tool")
slip("click-and-type", "Element {element}", "It", "Say which element")
slip("click-and-type", "page_text(tab.elements())", "tab.elements()", "Return the `page_text`")
slip("click-and-type", "raise ToolError(f", 'return "Call look."  # ', "Raise the error")


@right("judge-the-shop")
def _(shop, wish):
    match shop.orders:
        case [[item]] if item.price <= wish.budget:
            return all(getattr(item, f) == getattr(wish, f) for f in ("kind", "size", "colour"))
    return False


slip("judge-the-shop", "in shop.orders for", "in shop.orders[-1:] for", "in all the orders")
slip(
    "judge-the-shop", "in shop.orders for", "in [*shop.orders, shop.basket] for", "not been bought"
)
slip("judge-the-shop", "<= wish.budget", "< wish.budget", "equal to the budget")
slip("judge-the-shop", " and item.price <= wish.budget", "", "over the budget")
slip("judge-the-shop", "return False", "return None", "in every case")
slip(
    "judge-the-shop",
    "for order in shop.orders for item in order",
    "for item in shop.orders[0]",
    "no orders at all",
)
slip(
    "judge-the-shop",
    "for order in shop.orders for item in order",
    "for item in shop.orders",
    "list of lists",
)


@wrong("judge-the-shop", "true of an empty list")
def _(shop, wish):
    return all(item.kind == wish.kind for order in shop.orders for item in order)


@right("spending-rule")
def _(tab, free):
    def guard(call, trace):
        element = {e.number: e for e in tab.elements()}.get(call.kwargs.get("element"))
        if element and element.posts_to and element.posts_to not in free:
            return "Ask about " + element.name

    return guard


RULE = 'element.posts_to not in ("", *free)'
slip("spending-rule", RULE, '"Buy" in element.name', "not its name")
slip("spending-rule", RULE, 'element.posts_to == "/buy"', "not only `/buy`")
slip("spending-rule", RULE, "element.posts_to not in free", "posts nothing")
slip("spending-rule", '"element" not in call.kwargs', 'call.name != "click"', "Enter sends")
slip("spending-rule", '"element" not in call.kwargs', "False", "may have no `element`")
slip("spending-rule", "{element.name!r}", "{element.number}", "cannot approve a number")
slip("spending-rule", 'return f"', 'raise ToolError(element.name)  # "', "does not raise it")


@wrong("spending-rule", "Read the page each time")
def _(tab, free):
    risky = {e.number: e.name for e in tab.elements() if e.posts_to not in ("", *free)}
    return lambda call, trace: risky.get(call.kwargs.get("element"))
