"""How long the parser and the calculator take on the worst input we could think of."""

from collections.abc import Callable
from contextlib import suppress

from benchmarks.measure import MEGABYTE, cpu_seconds
from benchmarks.report import figure, heading
from reactkit import ParseError, ToolError, calculator, parse_reply

ORDINARY = 'Thought: I need the room.\nAction: book_room(214, guest="Ada")'

# Each reply is a start, a piece repeated to fill a megabyte, and an end.
PLACES = [
    ("", ""),
    ("Final: a", "b"),
    ("Action", ""),
    ("Action: ", ""),
    ("Action: f(", ")"),
    ('Action: f("', '")'),
    ("Action: f(“", "”)"),
    ("Action: f\nAction Input: {", "}"),
    ("```\n", "\n```"),
]
PIECES = [
    *" \n#*`<([{\"'“\\1a",
    *["<think>", "</think>", "<|", "<|a|>", "</s>", "```\n", "a\n", " 'a", "“a”", "\\/", "a\\n"],
    *["\nThought: a", "\nAction: f[a]", "\nObserv", "1,", "1+", '"a" ', "[],"],
    # These stay just inside the limits, so they are read to the end.
    *["123456789, ", '"a": [1, 2, 3],'.ljust(70), "\nAction: f(1, 'a', k=[2])".ljust(101)],
]
EXPRESSIONS = [
    "9**9**9",
    "factorial(10**7)",
    "round(5, -10**9)",
    "(" * 24_000,
    "1+" * 12_000 + "1",
    "gcd(3^8000,7^4700)+" * 1_300 + "1",
    "factorial(1400)*0+" * 1_350 + "1",
    "1^9^4000+" * 2_750 + "1",
    "1" + " " * 24_000 + "%",
]


def settle(function: Callable[[str], object], text: str, repeats: int = 1) -> float:
    def work() -> None:
        with suppress(ParseError, ToolError):  # a refusal settles it too
            function(text)

    return cpu_seconds(work, repeats)


def report_slowest(label: str, timings: list[tuple[float, str]]) -> None:
    taken, name = max(timings)
    figure(f"The slowest of {len(timings)} {label}", taken, "s", at_most=1, note=ascii(name[:40]))


def main(quick: bool) -> None:
    heading("In CPU time")
    figure("An ordinary reply", 1000 * settle(parse_reply, ORDINARY, 101), "ms")
    for size in [10_000] if quick else [MEGABYTE // 10, MEGABYTE]:
        replies = [
            (settle(parse_reply, start + piece * (size // len(piece)) + end), start + piece)
            for start, end in PLACES
            for piece in PIECES
        ]
        report_slowest(f"replies of {size / MEGABYTE:g} MB", replies)
    figure("An ordinary sum", 1000 * settle(calculator, "17 * 23 + 2^10", 101), "ms")
    report_slowest("expressions", [(settle(calculator, text), text) for text in EXPRESSIONS])
