"""The order desk: find a product's code, and use it to ask, order and ship."""

import re
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.english.general import RISKS
from reactkit.toy.english.topics import ORDERS
from reactkit.toy.numerals import in_digits
from reactkit.toy.plan import Failed, Impossible, Outcome, Steps, Task, Unread, Use, optional
from reactkit.toy.plans.one_step import has_own_tool
from reactkit.toy.repair import is_refusal

BUY = re.compile(
    r"\b(?:(?:re)?order|buy|purchase|procure|acquire|requisition|restock)\b"
    r"|\b(?:get|grab|ship|send|dispatch|deliver|need|like|love|fancy|wants?|needs|take"
    r"|(?<=can I )have"
    r"|(?<=could I )have|source|down for)"
    r"(?: (?:me|us|out|over|in|another))* \d+(?!.*\b(?:in stock|left|available)\b)",
    re.IGNORECASE,
)
# The number after these names an order. It is no quantity.
NAMES_AN_ORDER = re.compile(
    r"\b(?:is|of|on|for|until|till|has|when|once|if|whether|\w+ing|poll|track|check) order \d", re.I
)
# These speak of buying, and do not ask for it.
ONLY_ASKS = re.compile(
    r"\b(?:how much|what would|what will|did|who|(?:should|do) (?:I|we))\b[^.?,]*$", re.I
)
# "How much" does not always ask for a price.
OTHER_AMOUNT = re.compile(
    r"\bhow much\b(?! (?:is|are|for)\b|.*\b(?:cost|charge|pay|stock|left|sell|go for|set|run))",
    re.I,
)
SHIP = re.compile(
    r"\b(?:ship|dispatch|despatch|deliver|courier|sent|send(?! (?:in |off )?(?:an|the) order for)"
    r"|posted|post (?:it|them)|mail|on (?:its|their|the) way|out the door|on the road|moving)",
    re.IGNORECASE,
)
NO_SHIPPING = re.compile(
    r"\b(?:(?:do not|don't|no need to) (?:ship|send|dispatch)|without shipping|no shipping"
    r"(?: needed)?|hold off on shipping|shipping is on (?:me|us))\b",
    re.IGNORECASE,
)
# "4 chairs for the patio" is an order for 4 chairs. "For the lowest price" is a condition.
PURPOSE = re.compile(
    r"(\d+(?: [a-z]+){1,3}) for (?:the|our|my|an?)((?: (?!and\b|then\b)[a-z']+){1,3})"
    r"(?=[.,!?]| and | then |$)"
)
# These hold a word for buying or shipping, and ask for neither.
MISLEADS = re.compile(r"(?i)\b(?:shipping|delivery) (?:price|cost|fee)|\bget \d[a-z ]+ price")
BUDGET = re.compile(r"^\D*[^s]s (?:for|at) \d|\d crowns")  # "lamps for 20" gives no quantity
TERMS = f"price discount {RISKS}"
OF_GOODS = re.compile(r"(?i)\b(?:price|cost|stock|how m|sku|product|code (?:for|of)|inventory)")
IN_STOCK = re.compile(r"\bhow many\b|\bon hand\b|\b(?:do (?:we|you) have|got) any\b", re.I)
PRICED = re.compile(r"\b(?:sell|sells|go|goes|going|retail) for\b|\b(?:pay|set \w+ back)\b", re.I)


def orders(task: Task) -> Outcome:
    text = re.sub(r"\b(the|each|just|for|of) one\b|\bone(?= (?:cost|unit))", r"\1", task.text)
    text = re.sub(
        r"\border desk\b(?! lamp)|\bin order to\b", "", NO_SHIPPING.sub("", in_digits(text))
    )
    text = re.sub(r"(?<=\d) ?[x×](?= )|(?<= )[x×] ?(?=\d)", "", text)
    text = PURPOSE.sub(lambda said: said[0] if words.mentions(said[2], TERMS) else said[1], text)
    counts = [*dict.fromkeys(int(n) for n in re.findall(r"(?<![\w-])\d+\b", text))]
    given = words.CODE.search(text)
    buy = BUY.search(text)
    buys = bool(buy and not ONLY_ASKS.search(text[: buy.start()]))
    is_priced = words.mentions(re.sub(r"(?i)how much stock", "", text), "price")
    asked = {
        "check the stock": words.mentions(text, "stock")
        or (IN_STOCK.search(text) and not is_priced),
        "get a price": is_priced or PRICED.search(text),
    }
    if MISLEADS.search(text) or (buys and BUDGET.search(text)):
        return None
    if not (buys or any(asked.values()) or (not given and words.mentions(text, "code"))):
        return None
    name = _product(replace(task, text=words.CODE.sub("", text)), is_needed=not given)
    if name is None or bool(given) == bool(name) or len(counts) > (buys or counts == [1]):
        return None
    if not buys and has_own_tool(task):  # "ACME stock price" names no product
        return None
    if (
        words.FILE.search(text)
        or NAMES_AN_ORDER.search(text)
        or (not buys and OTHER_AMOUNT.search(text))
    ):
        return None
    is_one = re.search(rf"\ban? (?:single |new )?{re.escape(name)}(?<![^s]s)", text)
    if buys and not counts and not is_one:  # "a few lamps" is not one lamp
        return None

    try:
        code = given[0] if given else (yield from _code(name))
    except Impossible as failure:
        if buys or OF_GOODS.search(text) or is_refusal(failure):
            raise
        raise Unread(f"I took '{name}' for a product. {failure}") from failure
    item = {"code": code}
    stock = Use("check the stock", item, f"I should check the stock of {code}.", "50 in stock.")
    price = Use("get a price", item, f"I need the price of {code}.", "It costs 20 crowns.")
    if not buys:
        uses = [use for use in (stock, price) if asked[use.purpose]]
        return " ".join((yield uses)) if uses else f"The code for {name} is {code}."

    quantity = counts[0] if counts else 1
    left = yield from optional(stock)
    if (number := re.search(r"(\d+) in stock", left)) and int(number[1]) < quantity:
        raise Impossible(f"There are too few. {left}")
    said = [left if IN_STOCK.search(text) else "", (yield from optional(price))]
    thought = f"Now I can order {quantity} of {code}."
    said.append(
        (yield Use("order a product", item | {"quantity": quantity}, thought, changes=True))
    )
    if SHIP.search(text):
        said.append((yield Use("ship an order", item, "Last, I ship it.", changes=True)))
    return " ".join(filter(None, said))


def _product(task: Task, *, is_needed: bool) -> str | None:
    """The one phrase that could name a product; "" if there is none, and None if there are more."""
    unknown = task.strays(ORDERS)
    names = words.runs(task.text, set(unknown).__contains__)
    if not names and is_needed:  # "We are out of desk lamps. Order three."
        names = words.runs(task.scene, lambda word: bool(words.strays(word, ORDERS)))[-1:]
    name = max(names, key=len, default="")
    is_one = all(words.stems(other) <= words.stems(name) for other in names)
    return name if is_one and name.count(" ") < 3 and not words.among(name, RISKS) else None


def _code(name: str) -> Steps[str]:
    thought = f"First I need the product code for {name}."
    found = yield Use("find a product", {"name": name}, thought, "The code is PX-1000.")
    if not (match := words.CODE.search(found)):
        raise Failed(f"I found no product code in: {found}")
    return match[0]
