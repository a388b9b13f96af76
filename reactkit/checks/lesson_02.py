"""Checks for lesson 02: a parser, built one piece at a time."""

from functools import partial
from typing import Any

from reactkit.agent.errors import ParseError
from reactkit.agent.parser import actions, brackets, labels, literals, parse_reply
from reactkit.checks.compare import same, show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

PARSERS = [
    parse_reply,
    actions.read_action,
    brackets.enclosed,
    labels.clean,
    labels.cut_observation,
    labels.split_sections,
    literals.read_arguments,
]
TRIM = "Remove the white space from both ends."


def _pair(
    trial: Trial, answer: Any, *args: object, expected: tuple[str, str], why: str, refused: str = ""
) -> None:
    """A case that wants two strings. A slip of form is named before the misconception `why`."""

    def diagnose(got: object) -> str:
        if not isinstance(got, tuple | list) or len(got) != 2:
            return "Return a pair of strings." if got is not None else why
        if not all(isinstance(part, str) for part in got):
            return "Both parts of the pair are strings, even one that looks like a number."
        return TRIM if same([part.strip() for part in got], expected) else why

    def crash(error: Exception) -> str:
        # Refusing a good reply usually has the same cause as reading it wrongly.
        refusal = f"This text can be read, but your code refused it. {refused or why}"
        return refusal if isinstance(error, ParseError) else ""

    trial.returns(answer, *args, expected=expected, why=diagnose, crash=crash)


def _refuses(trial: Trial, answer: Any, *args: object, why: str) -> None:
    def returned(got: object) -> str:
        return f"{why} Use `raise`, not `return`." if isinstance(got, ParseError | None) else why

    crash = f"{why} The error must be a ParseError, so that a loop knows to ask again."
    trial.raises(answer, *args, error=ParseError, why=returned, crash=crash)


@exercise(
    "read-call",
    praise="Your parser finds the true end of a call, and refuses one that has no end.",
    nudge="Walk through the text, and keep a count of the brackets that are open.",
    outline="""Split the text at its first "(" into the name and the rest. One bracket is now open.
        Go through the rest with enumerate: "(" adds 1 to the count, and ")" takes 1 away.
        When the count is 0, return the name and the text before this place, both stripped.
        If the loop ends, raise ParseError.""",
    forbid=PARSERS,
)
def read_call(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(101, 999), 2)
    first = "The first `)` may close an inner bracket. How many are still open there?"
    last = "The last `)` may belong to a remark. The call ends when its own bracket closes."
    for text, name, given, why in [
        (f"check_room({a})", "check_room", f"{a}", "The input lies between the two brackets."),
        ("list_free_rooms()", "list_free_rooms", "", "A call may have an empty input."),
        (f"kv_store.get(key{b})", "kv_store.get", f"key{b}", "A name may hold a dot."),
        (f" check_room ( {b} )", "check_room", f"{b}", TRIM),
        (f'book_room({a}, "Ada")', "book_room", f'{a}, "Ada"', "Keep the input as it is written."),
        ('ask_kitchen("vegan")', "ask_kitchen", '"vegan"', "Leave quotes as they are."),
        (f"calculator(({a} + 1) * 2)", "calculator", f"({a} + 1) * 2", first),
        (f"calculator(2 * (3 - ({b})))", "calculator", f"2 * (3 - ({b}))", first),
        (f"check_room({a}) and wait", "check_room", f"{a}", "Ignore the text after the call."),
        (f"check_room({b}) (to be sure)", "check_room", f"{b}", last),
        (f"calculator(({a}) * ({b})) :(", "calculator", f"({a}) * ({b})", last),
    ]:
        _pair(trial, answer, text, expected=(name, given), why=why)
    _refuses(trial, answer, "check_room", why="With no `(`, this is not a call.")
    for text in (f"check_room({a}", f"calculator(({a} + 1) * {b}", f"calculator(2 * ({a} + 1)"):
        why = "The call's own bracket is never closed, so we cannot know the whole input."
        _refuses(trial, answer, text, why=why)


@exercise(
    "first-label",
    praise="A label counts only at the start of a line, and the first one wins.",
    nudge="There are two stages: look for the winning line, and then collect lines until a label.",
    outline="""Start with no winner and an empty list. For each line, call read_label:
            if there is a winner already and this line has a label, stop
            if the label is "action" or "final", it is the winner
            if there is a winner, add the rest of the line to the list
        With no winner, raise ParseError. Otherwise join the list with "\\n" and strip it.""",
    forbid=PARSERS,
)
def first_label(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(101, 999), 2)
    call, free = f"check_room({a})", f"Room {b} is free."
    action, final = ("action", call), ("final", free)
    plain = "Return the label as `read_label` gives it, and the text after the label."
    find = 'Give `read_label` each whole line. The labels to look for are "action" and "final".'
    order = "Whichever of an action and a final answer comes first wins, and the next one ends it."
    ends = "A line with any label ends the text, even a thought or an observation."
    more = "The text goes on over the lines that have no label. Keep them as they are written."
    for text, expected, why in [
        (f"Action: {call}", action, plain),
        (f"Final Answer: {free}", final, plain),
        (f"Thought: I will look.\nAction: {call}", action, "A thought never wins. Look further."),
        (f"Sure!\nThought: Hm.\nLet me see.\nFinal: {free}", final, "Skip all before the winner."),
        (f"**Action 2:** {call}", action, "`read_label` knows the ways to write a label."),
        (f"Thought: Not Action: {call}\nFinal: {free}", final, "A label must start its line."),
        (f"Action: {call}\nFinal Answer: {free}", action, order),
        (f"Final Answer: {free}\nAction: {call}", final, order),
        (f"Action: {call}\nAction: check_room({b})", action, "Only the first action counts."),
        (f"Final: Rooms:\n  {a}\n\n  {b}", ("final", f"Rooms:\n  {a}\n\n  {b}"), more),
        (f"Final Answer:\n{free}\n\n", final, more),
        (f"Action: {call}\nThought: Now I wait.\nIt is slow.", action, ends),
        (f"Action: {call}\nObservation: {free}", action, ends),
    ]:
        _pair(trial, answer, text, expected=expected, why=why, refused=find if why == plain else "")
    for text in (f"Thought: I should check room {a}.", free, ""):
        _refuses(trial, answer, text, why="This reply has no action and no final answer.")


@exercise(
    "cut-invented",
    praise="Now every observation that the model reads comes from a tool.",
    nudge="`read_label` tells you where to stop. But what should you keep of each line before it?",
    outline="""For each line of the text:
            if its label is "observation", stop
            otherwise keep the whole line
        Join the kept lines with "\\n".""",
    forbid=PARSERS,
)
def cut_invented(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(101, 999), 2)
    said = f"Thought: I will look.\nAction: check_room({a})"
    dream = f"Observation: Room {a} is free."
    after = "All that follows an invented observation rests on it, so that must go too."
    written = "Keep each line as the model wrote it, with its label and its line break."
    pair = "`read_label` returns a pair, and the label is its first part."
    spelling = "A label can be written in many ways, and `read_label` knows them."
    for kept, cut, why in [
        (said, f"\n{dream}", f"Drop the observation's own line too. {pair}"),
        (f"Final Answer: Room {b} is free.", "", "With no observation, keep the whole reply."),
        (said, f"\n{dream}\nFinal Answer: Yes.", after),
        (said, f"\n{dream}\nAction: check_room({b})\n{dream}", "Cut at the first observation."),
        (said, f"\n**Observation:** Room {a} is free.", spelling),
        (said, f"\n- observation 1: Room {a} is free.", spelling),
        (f"Thought: I need an Observation: soon.\n{said}", "", "A label must start its line."),
        (f"{said}\nObservations take time.", "", spelling),
        (f"Sure!\n\n  **Action:** check_room({b})", f"\n{dream}", written),
        ("Thought: I can imagine it.", f"\n{dream}\nFinal: Yes.", "Cut even with no action."),
        ("", f"{dream}\nFinal Answer: Yes.", "Nothing comes before this observation."),
    ]:
        with trial.case(f"cut_invented({kept + cut!r})"):
            got = answer(kept + cut)
            form = NO_RETURN if got is None else "Join the lines into one string."
            trial.require(isinstance(got, str), expected=show(kept), got=show(got), why=form)
            trial.equal(got.rstrip(), kept, why if got.startswith(kept) or not cut else written)


@exercise(
    "three-dialects",
    praise="One parser now reads three dialects, whatever their inputs hold.",
    nudge='Do not ask "is there a bar in the text?" Ask which of the three marks you meet first.',
    outline="""Find the first character of the text that is in "([|". With none, raise ParseError.
        For "(", get the name and the input from read_call.
        For the other two, split the text once at that mark. str.partition does this.
        For "[", the input must end with "]". Remove that one character.
        Strip both parts, and put the name in lower case.""",
    forbid=PARSERS,
)
def three_dialects(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(101, 999), 2)

    def read_call(text: str) -> tuple[str, str]:
        """Stands in for the first exercise, so that this one can be solved without it."""
        name, bracket, rest = text.partition("(")
        if not bracket:
            raise ParseError("read_call needs a whole call, such as tool(input).")
        return name.strip(), brackets.enclosed(bracket + rest)[1:-1].strip()

    first = "This input holds the mark of another dialect. Only the first mark in the text decides."
    case = "Put the name in lower case, in every dialect. Leave the input as it is."
    for text, name, given, why in [
        (f"check_room | {a}", "check_room", f"{a}", "The name and the input lie round the bar."),
        (f"lookup[{b}]", "lookup", f"{b}", "The input lies between the square brackets."),
        (f"check_room({a})", "check_room", f"{a}", "Give the whole text to `read_call`."),
        (f"Search[Room {a}]", "search", f"Room {a}", case),
        (f"Search [ Room {a} ] ", "search", f"Room {a}", f"{TRIM} It may follow the `]` too."),
        (f"Search|Room {b}", "search", f"Room {b}", f"{case} A bar needs no spaces round it."),
        (f"Finish(Room {b})", "finish", f"Room {b}", case),
        (f"lookup({b}) (again)", "lookup", f"{b}", "`read_call` knows where a call ends."),
        ("list_free_rooms |", "list_free_rooms", "", "The input may be empty."),
        (f"calculator | ({a} + 1) * 2", "calculator", f"({a} + 1) * 2", first),
        (f"search[{a} (room) | {b}]", "search", f"{a} (room) | {b}", first),
        (f"search({a} | [{b}])", "search", f"{a} | [{b}]", first),
        (f"search | [{a}]", "search", f"[{a}]", first),
        (f"search | {a} | {b}", "search", f"{a} | {b}", "Split only once, at the first bar."),
        (f"finish[[{a}] or [{b}]]", "finish", f"[{a}] or [{b}]", "Remove only the outer brackets."),
    ]:
        _pair(trial, answer, text, read_call, expected=(name, given), why=why)
    _refuses(trial, answer, "check_room", read_call, why="This text has none of the three marks.")
    for text in (f"search[Room {a}", f"finish[[{a}] or {b}"):
        _refuses(trial, answer, text, read_call, why="With no `]` at its end, it may be cut off.")


@exercise(
    "typed-arguments",
    praise="You read Python without running it, so a reply can give values but never code.",
    nudge="The input is not Python by itself. Put it inside a call, `f(...)`, and parse that.",
    outline="""Inside a try block:
            parse f"f({text})", and take the call from the tree
            use ast.literal_eval on each of call.args
            do the same for the .value of each of call.keywords, whose name is its .arg
        On a SyntaxError or a ValueError, return the text as the only argument.""",
    forbid=PARSERS,
)
def typed_arguments(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(101, 999), 2)
    types = "Return a list and a dictionary, in which each literal has its own type."
    marks = "A comma or an `=` inside a literal separates nothing. Let `ast` do the splitting."
    named = "Values given by name are in the call's `keywords`. Each has an `arg` and a `value`."
    literal: list[tuple[str, list[object], dict[str, object], str]] = [
        (f"{a}", [a], {}, types),
        (f'{a}, "{b}"', [a, f"{b}"], {}, types),
        ("", [], {}, "An empty input has no arguments."),
        (f"{a}, guest='Ada', paid=True", [a], {"guest": "Ada", "paid": True}, named),
        (f'"Byrne, Ada", note="x={b}"', ["Byrne, Ada"], {"note": f"x={b}"}, marks),
        (f"[{a}, {b}], -1.5", [[a, b], -1.5], {}, "A list and a negative number are literals too."),
    ]
    for text, args, kwargs, why in literal:
        trial.returns(answer, text, expected=(args, kwargs), why=why, crash=partial(_no_call, why))

    ran = "That is code, not a literal. It must never be run, so it stays one string."
    whole = "If one argument is not a literal, the whole input is one string."
    crash = (
        "`ast` raises SyntaxError for text that is not Python, and ValueError for a non-literal."
    )
    for text, why in [
        (f"{a} * {b}", ran),
        (f"len('room {a}')", ran),
        ("vegan", whole),
        (f"who is in room {b}?", whole),
        (f"{a}, Ada", whole),
        (f"{a}, nights=1 + 1", whole),
    ]:
        trial.returns(answer, text, expected=([text], {}), why=partial(_no_list, why), crash=crash)


def _no_call(why: str, error: Exception) -> str:
    if "no attribute 'args'" in str(error):
        return "That part of the tree is not a call. The input alone has no `f(...)` round it."
    return why


def _no_list(why: str, got: object) -> str:
    if isinstance(got, tuple | list) and got and isinstance(got[0], str):
        return "The first part is always a list, even when it holds only one string."
    return why
