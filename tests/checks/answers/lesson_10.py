from reactkit.agent.context import SUMMARISE
from reactkit.agent.history import NOTES, SUMMARY, size
from tests.checks.answers import right, slip, wrong


@right("predict-cost")
def _(first, growth, turns, price, cached_price):
    total = turns * first + growth * turns * (turns - 1) / 2
    new = first + growth * (turns - 1)
    return new / 1e6 * price + (total - new) / 1e6 * cached_price


slip("predict-cost", " / 1_000_000", "", "for a million tokens")
slip("predict-cost", "(request - cached)", "request", "pay twice")
slip("predict-cost", " + cached * cached_price", "", "not free")
slip("predict-cost", "range(turns)", "range(1, turns + 1)", "no more")
slip("predict-cost", "range(turns)", "range(turns + 1)", "one request too many")
slip("predict-cost", "* cached_price", "* 0.20", "prices that you are given")
slip("predict-cost", "* price", "* 2.00", "prices that you are given")
slip("predict-cost", "cached = request", "pass", "pay `cached_price`")
slip("predict-cost", "+ cached * cached_price", "+ (cached and request) * cached_price", "before")


@wrong("predict-cost", "cached part grows")
def _(first, growth, turns, price, cached_price):
    return ((first + (turns - 1) * growth) * price + (turns - 1) * first * cached_price) / 1e6


@right("trim-turns")
def _(messages, limit):
    kept = list(messages)
    while size(kept) > limit and sum(m["role"] == "assistant" for m in kept) > 1:
        del kept[1]
        while kept[1]["role"] == "tool":
            del kept[1]
    return kept


@right("trim-turns")
def _(messages, limit):
    turns = []
    for message in messages[1:]:
        if message["role"] == "assistant":
            turns.append([])
        turns[-1].append(message)
    while len(turns) > 1 and size(sum(turns, messages[:1])) > limit:
        turns.pop(0)
    return sum(turns, messages[:1])


@wrong("trim-turns", "cut in two")
def _(messages, limit):
    while size(messages) > limit and len(messages) > 3:
        messages = messages[:1] + messages[3:]
    return messages


slip("trim-turns", "messages[:1] + ", "", "task must stay first")
slip("trim-turns", "> limit", ">= limit", "more than you had to")
slip("trim-turns", "size(kept)", "size(kept[1:])", "task counts too")
slip("trim-turns", "in starts:", "in [*starts, len(messages)]:", "Keep the latest turn")


@right("compact-history")
def _(messages, ask):
    old, latest = list(messages), []
    if [m["role"] for m in messages].count("assistant") < 2:
        return old
    while not latest or latest[0]["role"] != "assistant":
        latest.insert(0, old.pop())
    old.append({"role": "user", "content": SUMMARISE})
    text = ask(old).strip()
    return (
        [old[0], {"content": SUMMARY + "\n" + text, "role": "user"}, *latest] if text else messages
    )


slip("compact-history", "ask([*old,", "ask([*messages,", "out of the request")
slip("compact-history", "ask([*old,", "ask([*old[1:],", "only what you send")
slip("compact-history", '{"role": "user", "content": SUMMARISE}', "SUMMARISE", "is a dictionary")
slip("compact-history", "if not text:", "if False:", "only record")
slip("compact-history", "len(starts) < 2", "not starts", "no turn is old")
slip("compact-history", ", *latest]", "]", "whole of the latest turn")
slip("compact-history", "{SUMMARY}\\n", "", "a line break")


@right("show-notes")
def _(messages, notes):
    result = messages.copy()
    if len(result) > 1 and result[1]["role"] == "user" and NOTES in result[1]["content"]:
        result.pop(1)
    if notes:
        result.insert(
            1, {"role": "user", "content": NOTES + "\n" + "".join(f"{n}\n" for n in notes)}
        )
    return result


slip(
    "show-notes", 'm["role"] == "user" and m["content"].startswith(NOTES)', "False", "gains a copy"
)
slip("show-notes", ' and m["content"].startswith(NOTES)', "", "Keep the user's words")
slip("show-notes", 'm["role"] == "user" and ', "", "None as its content")
slip("show-notes", " if notes else []", "", "no notes message")
slip("show-notes", "*shown, *rest", "*rest, *shown", "directly after the task")
