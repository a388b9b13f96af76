"""Shopping in a browser: search, open a product, choose its options, and buy it.

All that it knows of the shop is in the pages that it has read, as lines like `[7] button: Buy`.
"""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reactkit.toy import words
from reactkit.toy.choosing import offers
from reactkit.toy.numerals import VALUES
from reactkit.toy.plan import Failed, Impossible, Outcome, Task, Use

WISH = re.compile(
    r"(?P<opening>.*?)\b(?:buy|order|purchase|get|want|need|like) (?:me |us )?(?:an?|one) "
    r"(?P<thing>.+)",
    re.IGNORECASE,
)
BUDGET = re.compile(
    r"(?:(?P<below>under|below|less than)|at most|up to|no more than) (?P<sum>\d+)(?: crowns)?",
    re.IGNORECASE,
)
CONTROL = re.compile(r"^\[(\d+)\] (\w+)(?: \((.*?)\))?: (.*)$", re.MULTILINE)
OFFER = re.compile(r"(.+), (\d+) crowns")
PLACED = re.compile(r"^heading: .*\bOrder \d+ is placed", re.MULTILINE)
SORRY = re.compile(r"^heading: Sorry\ntext: (.*)", re.MULTILINE)
MAX_ACTIONS = 40

LOOK = Use("look|read|observe|snapshot (page)", thought="I need to see the page.", fresh=True)
# An error that says to look is no reason to send the same call again.
CLICK = Use("click|tap", {"element": 0}, changes=True, accepts=r"(?i)\blook\b")
TYPE = replace(CLICK, purpose="type|fill (text)")


class Control(NamedTuple):
    number: int
    role: str
    state: str
    name: str


@dataclass(slots=True)
class Errand:
    """What is wanted, and how far the shopping has come."""

    kind: str
    options: list[str]
    budget: float
    rejected: set[str] = field(default_factory=set)  # products that lack an option
    product: str = ""  # the last one that it opened, as its link read


def shopping(task: Task) -> Outcome:
    errand = _errand(task.text)
    if errand is None or not offers(task, CLICK):
        return None
    page = yield LOOK
    for _ in range(MAX_ACTIONS):
        if errand.product and PLACED.search(page):
            return f"I bought the {errand.product.replace(', ', ' for ')}."
        if errand.product and (refusal := SORRY.search(page)):
            raise Impossible(f"The shop said: {refusal[1]}")
        page = yield _next_action(errand, page)
        if not _controls(page):
            page = yield replace(LOOK, thought="The page may have changed. I will look again.")
    raise Failed(f"I had not finished after {MAX_ACTIONS} actions.")


def told_to_click(order: str, read: str) -> Use | None:
    """The click that an order such as `click "Buy"` asks for, in the pages that were read."""
    labels = words.quoted(order) if order.lower().startswith("click") else []
    named = [c for c in _controls(read) if labels and c.name.startswith(labels[0])]
    return _click(named[-1], "") if named else None


def _errand(text: str) -> Errand | None:
    limit = BUDGET.search(text)
    wish = WISH.fullmatch(BUDGET.sub("", text).strip())
    if not wish or words.content(wish["opening"]) or words.negates(text):
        return None
    if words.NUMBER.search(wish[0]) or VALUES.keys() & wish["thing"].lower().split():
        return None  # it buys one thing, and knows no other way to state a budget
    thing, _, rest = wish["thing"].lower().partition(" in ")
    named = words.strays(thing, "price")
    if not named:
        return None
    budget = int(limit["sum"]) - bool(limit["below"]) if limit else float("inf")
    return Errand(named[-1], named[:-1] + words.strays(rest, "price size colour shop"), budget)


def _next_action(errand: Errand, page: str) -> Use:
    controls = _controls(page)
    if errand.product and (buy := _named(controls, "button", "buy")):
        return _click(buy, "It is in the basket. Now I buy it.")
    if errand.product and (add := _named(controls, "button", "add to")):
        choices = {c.name.lower(): c for c in controls if c.role == "radio"}
        if lacking := [option for option in errand.options if option not in choices]:
            errand.rejected.add(errand.product)
            return _search(errand, controls, f"This one does not come in {lacking[0]}.")
        for option in errand.options:
            if choices[option].state != "checked":
                return _click(choices[option], f"I choose {option}.")
        return _click(add, "The options are right.")
    if f"heading: Results for {errand.kind}" not in page.splitlines():
        return _search(errand, controls, f"I need to find a {errand.kind}.")
    prices = {c: int(m[2]) for c in controls if c.role == "link" and (m := OFFER.fullmatch(c.name))}
    fitting = [c for c in prices if prices[c] <= errand.budget and c.name not in errand.rejected]
    if not fitting:
        raise Impossible(f"I found no {' '.join([*errand.options, errand.kind])} at that price.")
    cheapest = min(fitting, key=prices.__getitem__)
    errand.product = cheapest.name
    return _click(cheapest, "This is the cheapest one that may fit.")


def _search(errand: Errand, controls: list[Control], reason: str) -> Use:
    box = _named(controls, "textbox", "search")
    if box is None:
        raise Failed("I need the number of the search box, and the page gives none.")
    arguments = {"element": box.number, "text": errand.kind}
    return replace(TYPE, arguments=arguments, thought=f"{reason} I will search.")


def _click(control: Control, thought: str) -> Use:
    return replace(CLICK, arguments={"element": control.number}, thought=thought)


def _named(controls: list[Control], role: str, start: str) -> Control | None:
    return next((c for c in controls if c.role == role and c.name.lower().startswith(start)), None)


def _controls(page: str) -> list[Control]:
    return [Control(int(number), *rest) for number, *rest in CONTROL.findall(page)]
