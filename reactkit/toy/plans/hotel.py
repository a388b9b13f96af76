"""The hotel desk: rooms, bookings, dinner, and waiting for an order."""

import re

from reactkit.toy import words
from reactkit.toy.english.topics import DESK, DINING, OCCASIONS, WAITING
from reactkit.toy.phrasing import is_weighty
from reactkit.toy.plan import Answer, Failed, Impossible, Outcome, Steps, Task, Use, optional

ROOM = re.compile(r"(?<![\w.-])\d{2,4}\b(?! nights\b)")
# In "order 3 of them" and "order 3 desk lamps", the number names no order.
ORDER = re.compile(
    r"\b(?:order|ticket)(?: is|,)? (?:number |no\.? )?#?(\d+)\b(?! of\b| more\b"
    r"| [a-z]+ [a-z]+[^s]s\b)"
    r"|\b(?:order|ticket) (?:number |no\.? )?#?(\d+)(?= (?:until|till|and|is|has|to|for)\b)",
    re.IGNORECASE,
)
WAIT = re.compile(
    r"\b(?:repeatedly|regularly|periodically|again and again|over and over|through to|as many times"
    r"|as long as|to be ready|eye|tabs|babysit|loop"
    r"|the (?:moment|minute|second|instant))\b",
    re.IGNORECASE,
)
GUEST = re.compile(r"\bbooked by ([^,]+), whose")
DIET = re.compile(
    r"\b(?:vegan|vegetarian|gluten.free|standard|halal|kosher)(?=s?\b)", re.IGNORECASE
)
BOOK = re.compile(
    r"(?<=mind )(?:booking|reserving|putting)\b"
    r"|\b(?:book|reserve|put|assign|hold|allocate|secure|block|set aside|register|pencil|slot|lock"
    r"|snag|nab|bag|accommodate|settle|install|sign|set \w+ (?:\w+ )?up)\b"
    r"|\b(?:give|get|find|grab) (?:him|her|them|(?-i:[A-Z])[\w. -]+)"
    r" (?:an?|any|one|the|room|into|in|somewhere|\d+)\b"
    r"|\b(?:sort out|arrange|organise|get|find|grab|give|pick|take) (?:\w+ ){0,4}?(?:room"
    r"|accommodation|\d+)"
    r"(?: \w+){0,3} (?:for|to) (?-i:[A-Z])"
    r"|^\W*(?:new )?(?:booking|reservation)(?: please| request)?(?::| for)"
    r"|\b(?:make|making|do|create|add|enter|needs?|like|wants?|looking for) "
    r"(?:an? (?:\w+ )?|(?=booking|reserv))"
    r"(?:booking|reservation|room)\b|\b(?:wants?|like|needs?) to stay\b"
    r"|\b(?:need|want|like|have|get) (?:\w+ ){1,3}(?:booked|reserved|held)\b"
    r"|\b(?:need|want|like|have|get) room \d+ (?:for|under)\b|\b(?:wants|needs|would like) room \d"
    r"|\b(?:to|should|must) be (?:booked|reserved)\b|\bcheck (?-i:[A-Z]).* in(?:to)?\b"
    r"|\bcheck in\b|\b(?:pop|stick) (?:him|her|them|(?-i:[A-Z])[\w ]+) in",
    re.IGNORECASE,
)
DISH = re.compile(
    r"\b(?:order|send|bring)(?: up)? (?:an? |the |some )?((?-i:[A-Za-z][a-z ]+?))"
    r" (?:up )?(?:for|to) ",
    re.IGNORECASE,
)
TAKEN = re.compile(r"\b(?:booked|occupied|taken|reserved|unavailable|false|no)\b", re.IGNORECASE)
FREE = re.compile(
    r"(?<!gluten.)\b(?:free|available|vacant|empty|unoccupied|true|yes)\b", re.IGNORECASE
)
ASKS = re.compile(r"\?$|\b(?:who|which|what|whether|if|list)\b", re.IGNORECASE)
NOT_TAKEN = re.compile(
    r"(?:\bnot|\w+n't) (?:\w+ ){0,2}?(?:booked|taken|occupied|reserved|in use)|up for grabs"
    r"|\b(?:nobody|no one|no guests?)\b"
    r"|\b(?:can|could) (?:\w+ ){1,3}(?:book|booked|reserve|offer)\b"
)
IF_FREE = re.compile(
    r"\b(?:if|provided|as long as) [\w' ]+(?:not|n't) (?:\w+ )?(?:booked|taken)", re.I
)
ORDER_IT = re.compile(r"\b(?:order|send) (?:it|that|them|him|her)\b|\bplace (?:the|an) order", re.I)
# It books one room, the one that is named, and frees none.
OTHER_BOOKING = re.compile(
    r"\b(?:\d|book|reserve) rooms\b|\b(?:out of|next to|but|than|from) (?:room )?\d|\bfree up\b"
    r"|\ba room (?:in|at) (?-i:[A-Z])\w+\W*$|\b(?:friend|colleague|client) of (?-i:[A-Z])"
    r"|\ba (?:\w+ )?room\b.* (?:at|under) \d|^can (?-i:[A-Z]\w+) .*\?|\bif [\w ]+ is taken\b",
    re.IGNORECASE,
)
MAX_POLLS = 20


def rooms(task: Task) -> Outcome:
    numbers = ROOM.findall(task.text)
    if (
        not numbers
        and re.search(r"\b(?:it|there|that room)\b", task.text)
        and "room" in task.before
    ):
        numbers = ROOM.findall(task.before)[-1:] or ROOM.findall(task.result)[:1]
    is_listing = task.mentions("vacancy") or re.search(
        r"(?i)\bwhat.* (?:free|vacant|available)(?: tonight| and)", task.text
    )
    if not (
        task.mentions("room")
        or is_listing
        or (numbers and task.mentions("free booked book guest grabs"))
    ):
        return None
    guests = _guests(task.text)
    if OTHER_BOOKING.search(task.text) or any(name.lower() in OCCASIONS.split() for name in guests):
        return None
    if task.strays(" ".join([DESK, *guests]), NOT_TAKEN.sub("free", task.text)):
        return None
    numbers = list(dict.fromkeys(numbers))
    about_guest = rf"(?i:\b(?:did|has|does|is|was|whether|if|where)) {'|'.join(guests[:1])}"
    if guests and re.search(about_guest, task.text):  # "Did Ada book a room?" books none
        return " ".join((yield [*map(_check, numbers)])) if numbers else None
    is_terse = re.match(r"(?i)\W*(?:room \d+|(?:any |a )?(?:free )?room) (?:for|->|→) ", task.text)
    if guests and (is_terse or BOOK.search(task.text)):
        if len(guests) > 1 or len(numbers) > 1 or words.negates(IF_FREE.sub("", task.text)):
            return None
        return (yield from _book(numbers, guests[0]))
    is_order = BOOK.match(task.text.removeprefix("Please ")) or not ASKS.search(task.text)
    if guests or (BOOK.search(task.text) and is_order):
        return None
    if not numbers:
        text = NOT_TAKEN.sub("free", task.text)
        if not words.mentions(text, "free left") or words.negates(text):
            return None
        listing = str((yield _free_rooms()))
        count = len(ROOM.findall(listing))
        return f"{listing} That makes {count}." if count and task.mentions("many") else listing

    reports = yield [_check(number) for number in numbers]
    asks_free, asks_taken = task.mentions("free"), task.mentions("booked anyone anybody someone")
    is_open = re.search(
        r"\b(?:who|whose|which|what|name|not|no|nobody)\b|n.t\b", task.text, re.IGNORECASE
    )
    free = _is_free(reports[0])
    if len(reports) > 1 or is_open or asks_free == asks_taken or free is None:
        said = " ".join(reports)
        guests = GUEST.findall(said) if re.search(r"(?i)\b(?:who|name)\b", task.text) else []
        return Answer(said, " and ".join(guests))  # a later "store it" means the name
    verdict = "Yes" if free == asks_free else "No"
    return Answer(f"{verdict}, room {numbers[0]} is {'free' if free else 'booked'}.")


def kitchen(task: Task) -> Outcome:
    order, numbers = ORDER.search(task.text), ROOM.findall(task.text)
    waits = task.mentions("wait") or bool(WAIT.search(task.text))
    is_status = order and not task.strays(WAITING) and not re.match(r"(?i)who\b", task.text)
    if order and is_status and len({*words.NUMBER.findall(task.text)}) == 1:
        return (yield from _status(order[1] or order[2], wait=waits))

    diet = DIET.search(task.text)
    if not (diet or task.mentions("kitchen dish diet room")):
        return None
    asked = DISH.search(task.text)
    dish = asked[1] if asked and words.strays(asked[1], DINING) else ""
    known = " ".join([DINING, WAITING, "send bring", dish, *words.names(task.text)])
    if task.strays(known) or len({*numbers}) > 1 or words.negates(task.text):
        return None
    if not (
        task.mentions("kitchen dish diet")
        or (diet and not numbers)
        or (dish and task.mentions("room"))
    ):
        return None
    if not (numbers or diet) or (order and order[0].endswith(tuple(numbers))):
        return None
    if not dish:
        eats = diet[0].lower().replace(" ", "-") if diet else (yield from _diet(numbers[0]))
        offer = yield Use(
            "ask the kitchen",
            {"diet": eats},
            f"The diet is {eats}. I should ask the kitchen what it can make.",
            guess=f"Tonight's {eats} dish is tomato pasta.",
        )
        named = re.search(r"\b(?:is|make|have|:) ([^.]+)", offer)
        if not ((asked or ORDER_IT.search(task.text)) and numbers and named):
            return f"The diet is {eats}. {offer}" if numbers else str(offer)
        dish = named[1]
    if not numbers:
        return None
    placed = yield Use(
        "order a dish",
        {"room": int(numbers[0]), "dish": dish},
        f"I should order {dish} for room {numbers[0]}.",
        guess="Order 7 is placed.",
        changes=True,
    )
    if waits and (order := ORDER.search(placed)):
        return f"{placed} {(yield from _status(order[1] or order[2], wait=True))}"
    return str(placed)


def _guests(text: str) -> list[str]:
    """The names in a request. A lone word that opens a sentence is one only if a verb follows."""
    last = re.search(r"\b(?:for|name) ([a-z]+ [a-z]+)(?: please| pls| thanks)?\W*$", text)
    if (
        last
        and text.islower()
        and len(words.strays(last[1], DINING)) == 2
        and not is_weighty(last[1])
    ):
        return [last[1].title()]  # it was typed with no capitals at all
    text = re.sub(r" (?:ASAP|PLS|PLEASE|Please|Thanks|Tonight)\b", "", text)
    names = words.names(re.sub(r"\b(Mr|Mrs|Ms|Dr)\.", r"\1", text), DESK)
    opens = r"(?:^|[.?!] ){}\b(?! (?:is|has|would|will|just|\w+s|\w+ed)\b)"
    names = [n for n in names if " " in n or not re.search(opens.format(re.escape(n)), text)]
    names = [name for name in dict.fromkeys(names) if words.strays(name, DESK)]
    return [name for name in names if not any(name in other != name for other in names)]


def _check(room: str) -> Use:
    return Use(
        "check a room",
        {"room": int(room)},
        f"I need to check the bookings for room {room}.",
        guess=f"Room {room} is free.",
    )


def _free_rooms() -> Use:
    thought = "I need to know which rooms are free."
    return Use("list free rooms", {}, thought, guess="These rooms are free: 104, 214.")


def _is_free(report: str) -> bool | None:
    taken, free = TAKEN.search(report), FREE.search(report)
    if bool(taken) == bool(free):
        return False if re.search(r'"?(?:free|available)"?: false', report, re.I) else None
    return bool(free) != bool(re.search(r"\bnot\b|n't\b", report))


def _book(numbers: list[str], guest: str) -> Steps[str]:
    if numbers:
        report = yield from optional(_check(numbers[0]))
        if _is_free(report) is False:
            raise Impossible(report)
    else:
        report = yield _free_rooms()
        if not (numbers := ROOM.findall(report)):
            raise Impossible(report)
    booked = yield Use(
        "book a room",
        {"room": int(numbers[0]), "guest": guest},
        f"Now I can book room {numbers[0]} for {guest}.",
        guess=f"Room {numbers[0]} is now booked for {guest}.",
        changes=True,
    )
    return str(booked)


def _diet(room: str) -> Steps[str]:
    check = _check(room)
    report = yield Use(
        check.purpose,
        check.arguments,
        f"First I check the booking for room {room}, to learn what the guest eats. "
        "Then I can ask the kitchen.",
        guess=f"Room {room} is booked by a guest whose diet is standard.",
    )
    if diet := DIET.search(report):
        return diet[0].lower()
    if _is_free(report):
        raise Impossible(f"Nobody is staying there. {report}")
    raise Failed(f"The booking does not give a diet: {report}")


def _status(order: str, *, wait: bool) -> Steps[str]:
    thought = f"I need the status of order {order}."
    for _ in range(MAX_POLLS):
        status = yield Use(
            "check the status of an order",
            {"order": int(order)},
            thought,
            guess=f"Order {order} is ready.",
        )
        if not wait or re.search(r"(?<!not )\b(?:ready|done|delivered|complete)", status, re.I):
            return str(status)
        thought = "It is not ready yet. I will ask again."
    raise Failed(f"I asked {MAX_POLLS} times, and the last answer was: {status}")
