"""One use of any tool that matches the question, such as a tool of your own."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from reactkit.toy import words
from reactkit.toy.casting import cast, has_role, is_particular, is_plainly, is_spare
from reactkit.toy.english.general import UNITS
from reactkit.toy.english.topics import EMPTY_IN_A_NAME, ONE_STEP, QUALIFIERS
from reactkit.toy.filling import is_finish
from reactkit.toy.numerals import in_digits
from reactkit.toy.phrasing import is_weighty
from reactkit.toy.plan import Failed, Outcome, Task, Unread, Use
from reactkit.toy.plans.acting import ANY_ACT, acts, mistakes_the_verb
from reactkit.toy.plans.tables import tables_of
from reactkit.toy.plans.values import ADDRESS, about, arguments_for, described, senses, shares
from reactkit.toy.prompt import ToolSpec
from reactkit.toy.repair import is_refusal

MAX_CANDIDATES = 6
IDIOMS = (
    (r"\b(?:[Ss]ay|[Pp]ut|[Ww]hat(?: is|'s))(?= \W.+\W in(?:to)? [A-Z])", "translate"),
    (r"(?i)\bby when\b|\bwhen (?=.* (?:be|get) (?:done|finished|completed|in)\b)", "deadline "),
    (r"(?i)\bhow much (?:is|are)(?= [\d.,]+ [a-z]+ in )", "convert"),
    (r"(?i)\b(?:looks after|in charge of)\b", "owns"),
    (r"(?i)\b(?:stock|share)(?= price| quote)|\bshares\b|\b(?:one|a) share\b", "ticker"),
    (r"(?i)\btrading at\b", "price"),
    (r"(?i)\be-?mail(?: address)?", "email"),
    (r"(?i)\bto-do\b", "todo"),
    (r"(?i)\b(?:does|will) the sun (set|rise)\b", r"is sun\1"),
    (r"(?i)\bremind me to (?:\"(.+)\"|(.+?))[.!]?$", r"set a reminder: \1\2"),
    (r"(?i)\b(upper|lower) case\b", r"\1case"),
    (r"(?i)(?<=\w )on time\b", "punctual"),
    (r"(?:(?<='s )|(?<=\bher )|(?<=\bhis ))number\b(?! of)", "phone number"),
)
APPOSITION = re.compile(r"(?<=\bthe )[a-z]+ (?=[A-Z][a-z]|[\"“])")  # "the novel Beloved"
IT = re.compile(r"\b(?:it|that|the (?:result|answer))\b(?=\W*$| (?:to|into|in|backwards)\b)")
POINTS_BACK = re.compile(r"\b(?:them|they|their|he|him|his|she|her|its|(?:for|of|about|to) it)\b")


def one_step(task: Task) -> Outcome:
    task = _without_idioms(task)
    chosen = _choice(task)
    if not chosen and task.result and IT.search(task.text):
        is_number = words.NUMBER.fullmatch(task.result)
        value = task.result if is_number else f"“{task.result}”"
        tools = tuple(filter(is_spare, task.tools))
        chosen = _choice(replace(task, text=IT.sub(lambda _: value, task.text, 1), tools=tools))
    if not chosen or (task.idle and not is_spare(chosen[0])):
        return None
    tool, arguments = chosen
    thought = f"The {tool.name} tool fits this question."
    changes = acts(tool)
    try:
        return str((yield Use(tool.name, arguments, thought, changes=changes, tool=tool)))
    except Failed as failure:
        is_guess = _missed(tool, task, arguments) or not is_spare(tool)
        if is_guess and not changes and not is_refusal(failure):
            raise Unread(f"I guessed at a tool. {failure}") from failure
        raise


def has_own_tool(task: Task) -> bool:
    """Is there a tool made for just this? Then "Set the thermostat to 21" is nothing to store."""
    task = _without_idioms(task)
    if not (chosen := _choice(task)):
        return False
    tool, _ = chosen
    return (is_spare(tool) and not has_role(tool, task.tools)) or _is_singled_out(tool, task)


def _is_singled_out(tool: ToolSpec, task: Task) -> bool:
    """Do the task and the tool share a word, such as "telephone", that no plan's tool needs?"""
    return any(is_particular(word) and shares(word, about(tool)) for word in task.strays(ONE_STEP))


def _without_idioms(task: Task) -> Task:
    text = task.text
    for phrase, plainly in IDIOMS:
        plain = re.sub(phrase, plainly, text)
        if plain != text and all(quote in plain for quote in words.quoted(text)):
            text = plain
    return replace(task, text=text)


def _choice(task: Task) -> tuple[ToolSpec, dict[str, Any]] | None:
    """The tool that fits best. If two different ones fit equally, the task does not say which."""
    said = _said(task.text)
    meant = senses(" ".join(said))
    near = [tool for tool in task.tools if not meant.isdisjoint(_senses_of(tool))]
    if task.idle and not any(map(is_spare, near)):  # only such a tool may be a guess
        return None
    matches = {tool: match for tool in near if (match := _match(tool, said)) >= 2}
    scores = {tool: match - len(_unsaid(tool, said)) for tool, match in matches.items()}
    fitting: list[tuple[ToolSpec, dict[str, Any]]] = []
    for tool in sorted(scores, key=lambda tool: -scores[tool])[:MAX_CANDIDATES]:
        if fitting and scores[tool] < scores[fitting[0][0]]:
            break
        arguments = arguments_for(tool, task.text)
        if arguments == {} and "properties" not in tool.parameters and _points_back(task):
            continue  # the tool may well take a value, and that lies in the clause before
        if arguments is not None and not is_finish(tool) and _covers(tool, task, arguments):
            fitting.append((tool, arguments))
    if len(fitting) > 1:
        (best, _), (second, _) = fitting[:2]
        if best.description != second.description:
            return None
    return next(iter(fitting), None)


def _points_back(task: Task) -> bool:
    return bool(task.before and POINTS_BACK.search(task.text.lower()))


def _said(text: str) -> list[str]:
    """The words that may point to a tool. A few that are filler elsewhere do so here."""
    text = re.sub(r"(?<=\d )units?\b", "", words.unquoted(text))
    return list({*words.content(text), *re.findall(r"\b(?:far|where)\b", text.lower())})


@lru_cache(maxsize=4096)
def _senses_of(tool: ToolSpec) -> frozenset[str]:
    return senses(f"{tool.name} {described(tool)}")


def _match(tool: ToolSpec, said: list[str]) -> float:
    """A word counts for the name and again for the description, and more if it is the same word."""
    own = _senses_of(tool)
    near = [word for word in said if not own.isdisjoint(senses(word))]
    places = " ".join(words.strays(tool.name, "check")), described(tool)
    return sum(
        2 + words.among(word, place) / 4 for word in near for place in places if shares(word, place)
    )


def _unsaid(tool: ToolSpec, said: list[str]) -> list[str]:
    """The words of the tool's name that the task gives no reason for."""
    named = words.strays(tool.name, EMPTY_IN_A_NAME)
    return [word for word in named if not shares(word, " ".join(said))]


def _covers(tool: ToolSpec, task: Task, arguments: dict[str, Any]) -> bool:
    """Does this call account for the request, or does the request ask for something more?"""
    values = " ".join(map(str, arguments.values()))
    rest = [word for word in task.strays(ONE_STEP) if not words.among(word, values)]
    missed = _missed(tool, task, arguments)
    asked = words.unquoted(task.text)
    if words.FILE.fullmatch(values) and words.among(about(tool), "word character letter"):
        return False  # it would work on the file's name
    if any(path not in values for path in words.FILE.findall(ADDRESS.sub("", asked))):
        return False  # it would ignore the file
    if tables_of(tool) and "select" not in values.lower():
        return False  # it takes SQL, not English
    if words.negates(asked) or words.among(asked, "why") or is_weighty(" ".join(missed)):
        return False
    if mistakes_the_verb(tool, asked, missed) or _mistakes_the_kind(tool, asked, values):
        return False
    if _is_half_the_work(tool, task, values, missed):
        return False
    if _mistakes_the_unit(tool, asked) or _names_another(missed, task):
        return False
    if any(
        re.search(rf"\bthe {word} of\b|\bof the {word}\b|\b(?:and|or) (?=[A-Z]){word}", asked)
        for word in missed
    ):
        return False  # it is the very thing that is asked for, or a second one
    if not arguments and any(re.search(rf"\S {word}", asked) for word in missed if word.istitle()):
        return False  # a name, and nowhere to put it
    name = words.strays(tool.name, EMPTY_IN_A_NAME)
    is_named = bool(name) and not _unsaid(tool, _said(task.text))
    is_for_a_plan = not is_spare(tool) or (has_role(tool, task.tools) and not is_named)
    if is_for_a_plan and (acts(tool) or not _is_singled_out(tool, task)):
        if acts(tool):
            return not missed and bool(words.CODE.fullmatch(values) or (is_named and name[1:]))
        if is_named:
            return 2 * len(missed) < max(len(rest), 1)
        is_exact = ADDRESS.fullmatch(values) or not re.search("[a-z]", values)
        return not missed and bool(is_exact or (is_spare(tool) and rest))
    if acts(tool) or is_for_a_plan:
        return not missed or (not is_for_a_plan and 3 * len(missed) < len(rest))
    spare = 2 if is_named else 0
    return len(missed) <= spare or 2 * len(missed) < len(rest)


def _missed(tool: ToolSpec, task: Task, arguments: dict[str, Any]) -> list[str]:
    """The words that neither the tool nor its values account for."""
    values = " ".join(map(str, arguments.values()))
    known = f"{ONE_STEP} {ANY_ACT}" if acts(tool) else ONE_STEP
    text = in_digits(APPOSITION.sub("", task.text))
    rest = (word for word in task.strays(known, text) if not words.among(word, values))
    return [word for word in rest if not shares(word, about(tool))]


def _is_half_the_work(tool: ToolSpec, task: Task, values: str, missed: list[str]) -> bool:
    """To run the tests is no answer to "The tests are red. Do something." It must be asked for."""
    asked = task.text.replace(task.scene, "")
    if is_plainly(tool, "run tests") or tool in cast(task.tools).get("run tests", [])[:1]:
        is_asked = words.among(asked, "run rerun execute launch pytest check status result")
        return not is_asked or bool(missed) or words.among(asked, "make get work")
    if task.scene and not is_spare(tool):
        return not (values or any(shares(word, about(tool)) for word in words.content(asked)))
    return False


def _names_another(missed: list[str], task: Task) -> bool:
    """A word that this tool has no use for may be the very name of the right one."""
    return bool(missed) and any(
        words.among(tool.name, " ".join(missed)) and is_spare(tool) for tool in task.tools
    )


def _mistakes_the_unit(tool: ToolSpec, text: str) -> bool:
    """Two hours are not two minutes."""
    said = " ".join(re.findall(r"\d[ -]?([A-Za-z]+)", text))
    for line in UNITS.strip().splitlines():
        taken = words.meanings(about(tool)) & words.stems(line)
        if taken and (words.meanings(said) & words.stems(line)) - taken:
            return True
    return False


def _mistakes_the_kind(tool: ToolSpec, text: str, values: str) -> bool:
    """A draft invoice is not an invoice, and miles to km is not km to miles."""
    opening = words.SENTENCE_END.split(tool.description)[0]
    opening = re.sub(r"\(.*?\)|\b(?:not|non|neither|rather than)\b.*", "", opening)
    own = f"{tool.name} {opening}"
    for kind in QUALIFIERS.split():
        if words.among(own, kind) != words.among(text, kind) and not words.among(values, kind):
            return True
    unit = re.search(r"\d ?(?:°|degrees? )?([A-Za-z]+)", text)
    for source in (tool.name.replace("_", " "), opening):
        way = re.search(r"(.+) (?:to|into) (.+)", source)
        if unit and way and words.content(unit[1]) and shares(unit[1], way[2]):
            is_conversion = words.mentions(own, "convert") or source != opening
            return is_conversion and not shares(unit[1], way[1])
    return False
