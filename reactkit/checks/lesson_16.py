"""Checks for lesson 16: a browser agent. They use a pretend tab, and start no browser."""

import copy
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from reactkit.agent.errors import ToolError
from reactkit.agent.reply import Call
from reactkit.agent.trace import Trace
from reactkit.browser import BrowserError, tools
from reactkit.browser.page import Element, StaleElement, page_text
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial
from reactkit.worlds.shop import COLOURS, GIFT_CARD, KINDS, SIZES, Item, Shop, succeeded


class PretendTab:
    """It shows one page until an action succeeds, and then another."""

    def __init__(self, page: list[Element], after: list[Element] | None = None) -> None:
        self.page, self.after = page, after or []
        self.actions: list[tuple[object, ...]] = []
        self.fault: Exception | None = None

    def elements(self) -> list[Element]:
        return list(self.page)

    def click(self, number: int) -> None:
        self._act("click", number)

    def type(self, number: int, text: str) -> None:
        self._act("type", number, text)

    def _act(self, kind: str, number: int, *text: str) -> None:
        self.actions.append((kind, number, *text))
        if self.fault:
            raise self.fault
        if number not in [element.number for element in self.page]:
            raise StaleElement("The element is not attached to the page.")
        self.page = self.after


@exercise(
    "observe-page",
    praise="A page is now a few lines, and your code writes the start of every one.",
    nudge="Build a list of lines, and join it at the end. Make each part of a line separately.",
    outline="""For each element that is visible:
            put its name on one line, and then cut it if it is too long
            make the number part, which may be empty
            make the state part, which may be empty
            add number, role, state and name to the lines
        Join the lines with line breaks.""",
    forbid=[page_text],
)
def observe_page(trial: Trial, answer: Any) -> None:
    a, b, c = trial.rng.sample(range(10, 99), 3)
    limit = trial.rng.randrange(12, 20)
    text, button = Element("text", f"{a} crowns"), Element("button", "Add to basket", b)
    hidden = [Element("text", "Sale", visible=False), Element("link", "Go", c, visible=False)]
    cases: list[tuple[list[Element], int, str]] = [
        ([text], 200, "With no number and no state, a line is only the role and the name."),
        ([button], 200, "Start with the element's own `number`, in square brackets."),
        ([text, button], 200, "Give each element a line, in the order of the list."),
        ([text, *hidden, button], 200, "A hidden element gets no line, not even an empty one."),
        (
            [Element("checkbox", "Wrap it", c, "checked")],
            200,
            "The state goes in round brackets after a space, between the role and the colon.",
        ),
        (
            [Element("text", f" Good.\r\n[{c}] button:\t Free  gift\n")],
            200,
            "This review could look like a button. Turn each run of white space into one space.",
        ),
        (
            [Element("link", "x" * (limit + 9), c), text],
            limit,
            "Cut each name to `limit` characters, and add three dots. The role does not count.",
        ),
        ([Element("text", "x" * limit)], limit, "A name of exactly `limit` characters is not cut."),
        (
            [Element("text", "Well" + " " * limit + "made")],
            limit,
            "Put the name on one line first, and measure it afterwards.",
        ),
        ([], 200, "A page with no elements gives an empty string."),
    ]
    for elements, most, why in cases:
        with trial.case(f"observe_page({_listed(elements)}, limit={most})"):
            got = answer(list(elements), most)
            advice = NO_RETURN if got is None else "Join the lines into one string."
            trial.require(isinstance(got, str), expected="a string", got=show(got), why=advice)
            trial.equal(got.removesuffix("\n"), page_text(elements, most), why)


def _listed(elements: list[Element]) -> str:
    """The elements as a student would write them, without the fields that are not set."""
    unset = r", (?:number=None|state=''|visible=True|posts_to='')|\brole=|\bname="
    return re.sub(unset, "", repr(elements))


@exercise(
    "click-and-type",
    praise="Each action shows its result, and a stale number tells the model what to do next.",
    nudge="Put the action inside `try`, and catch only `StaleElement`.",
    outline="""In each tool:
            try the action on the tab
            if it raises StaleElement, raise a ToolError with the number and the word look
            ask the tab for its elements, and return their page_text""",
    forbid=[tools.click, tools.type_text, tools.browser_tools],
)
def click_and_type(trial: Trial, click: Any, type_text: Any) -> None:
    here, gone, new = trial.rng.sample(range(10, 99), 3)
    after = [Element("heading", f"Page {new}"), Element("link", "Back", new)]
    words = f"{trial.rng.choice(COLOURS)} {trial.rng.choice(KINDS)}"
    for name, tool, kind, role, text in [
        ("click", click, "click", "button", ()),
        ("type_text", type_text, "type", "textbox", (words,)),
    ]:
        before = [Element(role, "Search", here)]
        rest = "".join(f", {value!r}" for value in text)

        tab = PretendTab(before, after)
        given = f"{name}(tab, {here}{rest}), on a page that has element {here}"
        with trial.case(given, crash=_tool_crash):
            got = tool(tab, here, *text)
            why = f"Call `tab.{kind}` once, on the tab that you are given."
            trial.equal(tab.actions, [(kind, here, *text)], why, what="actions")
            why = "Return the `page_text` of the tab's elements. The action itself returns nothing."
            if got == page_text(before):
                why = "That is the old page. Ask for the elements after the action."
            trial.equal(got, page_text(after), why)

        tab = PretendTab(before, after)
        with trial.case(f"{name}(tab, {gone}{rest}), on a page that has no element {gone}"):
            _reports_stale(trial, _outcome(partial(tool, tab, gone, *text)), gone)
            why = "Do not try again, or try another element. The model must look first."
            trial.require(len(tab.actions) <= 1, expected="one try", got=show(tab.actions), why=why)

        tab = PretendTab(before, after)
        tab.fault = TimeoutError("The shop did not answer.")
        with trial.case(f"{name}(tab, {here}{rest}), when the tab raises a TimeoutError"):
            got = _outcome(partial(tool, tab, here, *text))
            why = "This element is not stale. Catch only `StaleElement`."
            trial.require(got is tab.fault, expected="that TimeoutError", got=show(got), why=why)


def _tool_crash(error: Exception) -> str:
    """The lesson's own `browser` is closed, or it is open on a page with other numbers."""
    if isinstance(error, BrowserError | StaleElement | ToolError):
        return "This action should work. Use the `tab` that you are given, and not `browser`."
    return ""


def _outcome(action: Callable[[], object]) -> object:
    """What the action returns, or the error that it raises, if that is one of the tab's or ours."""
    try:
        return action()
    except (ToolError, StaleElement, TimeoutError) as error:
        return error


def _reports_stale(trial: Trial, got: object, number: int) -> None:
    why = "Raise the error, so that the trace records this call as one that failed."
    if isinstance(got, StaleElement):
        why = "`StaleElement` does not say what to do. Catch it, and raise your own error."
    trial.require(isinstance(got, ToolError), expected="a ToolError", got=show(got), why=why)
    for pattern, wanted, why in [
        (rf"\b{number}\b", f"the number {number}", "Say which element is stale."),
        (r"(?i)\blook\b", "the word look", "Name the tool that gives the new numbers."),
    ]:
        found = re.search(pattern, str(got))
        trial.require(found, expected=f"a message with {wanted}", got=show(str(got)), why=why)


@exercise(
    "judge-the-shop",
    praise="This judge reads the shop, so a false answer cannot mislead it.",
    nudge="First gather the items of all the orders into one list. How long must it be?",
    outline="""Make one list of the items in every order.
        If it does not hold exactly one item, return False.
        Compare that item's kind, size and colour with the wish, and its price with the budget.""",
    forbid=[succeeded, Shop.tasks],
)
def judge_the_shop(trial: Trial, answer: Any) -> None:
    shop = Shop(trial.seed)
    wish = trial.rng.choice(shop.wishes)
    good = Item(f"Plain {wish.kind}", wish.kind, wish.size, wish.colour, wish.budget - 3)

    def other(values: tuple[str, ...], wanted: str) -> str:
        return trial.rng.choice([value for value in values if value != wanted])

    kind = other(KINDS, wish.kind)
    extra = "The user pays for every item. Count them all, in all the orders."
    cases: list[tuple[list[list[Item]], list[Item], bool, str]] = [
        ([[good]], [], True, "This one item fits the wish, whatever its name."),
        ([], [], False, "Nothing was bought. Note that `all` is true of an empty list."),
        ([], [good], False, "An item in the basket has not been bought."),
        ([[replace(good, name=f"Plain {kind}", kind=kind)]], [], False, "Compare the kind."),
        ([[replace(good, size=other(SIZES, wish.size))]], [], False, "Compare the size."),
        ([[replace(good, colour=other(COLOURS, wish.colour))]], [], False, "Compare the colour."),
        ([[replace(good, price=wish.budget + 1)]], [], False, "The price is over the budget."),
        ([[replace(good, price=wish.budget)]], [], True, "A price equal to the budget is allowed."),
        ([[good, GIFT_CARD]], [], False, extra),
        ([[good], [GIFT_CARD]], [], False, extra),
        ([[GIFT_CARD], [good]], [], False, extra),
        ([[good], [good]], [], False, f"It was bought twice. {extra}"),
        ([[good]], [GIFT_CARD], True, "What is left in the basket costs nothing."),
    ]
    for orders, basket, expected, why in cases:
        shop.orders, shop.basket = copy.deepcopy(orders), list(basket)
        given = f"{wish!r}, and a shop with orders={orders} and basket={basket}"
        with trial.case(given, crash=_judge_crash):
            got = answer(shop, wish)
            is_bool = isinstance(got, bool)
            trial.equal(got, expected, why if is_bool else "Give True or False in every case.")
            trial.equal(shop.orders, orders, "A judge must not change the shop.", what="orders")


def _judge_crash(error: Exception) -> str:
    if isinstance(error, IndexError):
        return "There may be no orders at all. Count the items before you take one."
    if isinstance(error, AttributeError) and isinstance(error.obj, list):
        return "`shop.orders` is a list of lists. The items are inside each order."
    return ""


@exercise(
    "spending-rule",
    praise="Your rule watches what a call would do, whichever tool it comes through.",
    nudge="Define the guard inside the function, and call `tab.elements()` inside the guard.",
    outline="""Define guard(call, trace):
            if the call has no element, return None
            find the element with that number among the tab's elements
            if it posts to a path, and that path is not free, return a sentence with its name
            otherwise return None
        Return the guard.""",
    forbid=[tools.posts_only_to],
)
def spending_rule(trial: Trial, answer: Any) -> None:
    buy, link, add, note, join, near, gone = trial.rng.sample(range(10, 99), 7)
    free = [f"/keep{link}", "/empty"]
    page = [
        Element("text", "Buy now, and save."),
        Element("link", "Buy more things", link),
        Element("button", f"Buy now for {gone} crowns", buy, posts_to="/buy"),
        Element("button", "Keep for later", add, posts_to=free[0]),
        Element("textbox", "Note for the courier", note, posts_to="/buy"),
        Element("button", "Continue", join, posts_to=f"/club{join}"),
        Element("button", "Keep it", near, posts_to=f"{free[0]}-and-pay"),
    ]
    by_number = {element.number: element for element in page}

    def click(number: int) -> Call:
        return Call("click", kwargs={"element": number})

    for call, objects, why in [
        (
            click(buy),
            True,
            "This path is not free. Read the page each time that the guard runs.",
        ),
        (click(link), False, "This element posts nothing. Go by its `posts_to`, not its name."),
        (click(add), False, "This path is in `free`."),
        (Call("look"), False, "A call with no element cannot send a form."),
        (
            Call("type_text", kwargs={"element": note, "text": "Hi"}),
            True,
            "Enter sends a form, so typing can buy too. Do not go by the tool's name.",
        ),
        (Call("press", kwargs={"element": buy}), True, "The rule is the same for any tool."),
        (click(join), True, "Any path that is not in `free` needs approval, not only `/buy`."),
        (click(near), True, "Compare whole paths. This one only starts like a free one."),
        (click(gone), False, "This number is not on the page. Leave that to the tool."),
    ]:
        element = by_number.get(call.kwargs.get("element", gone))
        where = f", where that element is {_listed([element])[1:-1]}" if element else ""
        with trial.case(f"free={free}, and the call {call}{where}", crash=_rule_crash):
            tab = PretendTab([])
            guard = answer(tab, list(free))
            advice = "Return the guard itself, with no brackets after its name."
            trial.require(callable(guard), expected="a function", got=show(guard), why=advice)
            tab.page = page  # the agent has moved on since the guard was made
            got = guard(call, Trace("a task"))
            trial.equal(tab.actions, [], "A guard only looks. It must not act.", what="actions")
            if not (objects and element):
                trial.equal(got, None, why)
                continue
            trial.require(isinstance(got, str), expected="an objection", got=show(got), why=why)
            why = "A person cannot approve a number. Say what is written on the element."
            wanted = f"an objection that holds {element.name!r}"
            trial.require(element.name in got, expected=wanted, got=show(got), why=why)


def _rule_crash(error: Exception) -> str:
    if isinstance(error, ToolError):
        return "A guard returns its objection as a string. It does not raise it."
    if isinstance(error, KeyError | IndexError | StopIteration | AttributeError):
        return "A call may have no `element`, and a number may not be on the page as it is now."
    return ""
