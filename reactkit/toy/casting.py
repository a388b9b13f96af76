"""Give the tools their roles, all at once.

Each tool is weighed for every role, not only for the one that a plan wants now. So a tool that
orders dinner is not taken to order lamps, and a vague one is known by what the others leave over.
"""

import re
from functools import lru_cache

from reactkit.toy import words
from reactkit.toy.english.roles import (
    CHANGING,
    DESTROYING,
    GET,
    LOOKING,
    MAY_CHANGE,
    NUMERIC,
    ROLES,
    Role,
)
from reactkit.toy.filling import is_finish, is_numeric, likeness, needed, parameters, takes, verbs
from reactkit.toy.prompt import ToolSpec

BY_PURPOSE = {role.purpose: role for role in ROLES}
ROLE_WORDS = " ".join(f"{role.about} {role.does}" for role in ROLES)
ENOUGH = 3.5  # a score below this is a coincidence of words
PLAIN = 7  # and one from here up leaves no doubt
# A tool may play its second-best role if that scores this share of its best.
SHARE_TO_LOOK, SHARE_TO_CHANGE = 0.65, 0.85
# "Order a dish" is a command, "Order tracker" is not, and "Ask the chef to cook" only relays one.
COMMAND = re.compile(r"\w+(?:s\b| (?:an?|the|some|one|something|down|up|out|away|in|over)\b)")
CONVERTS = re.compile(r"(?:to|as|is)_")  # to_roman may say "Write a number as", and write nothing
IN_PAGE = re.compile(r"(?<![a-z])(?:in|on|within|inside)_?(?:page|article)", re.IGNORECASE)
SUM = re.compile(r"\d ?[+*] ?[\d(]|\+,? -")  # an example of arithmetic says as much as the word
RELAYED = re.compile(r"(?:ask|tell|get|give|have)s?\b.* (?:to|sent|\w+ed)\b", re.IGNORECASE)


@lru_cache(maxsize=32)
def cast(tools: tuple[ToolSpec, ...]) -> dict[str, list[ToolSpec]]:
    """For each purpose, the tools that may serve it, best first."""
    pairs = [
        (score, purpose, tool)
        for tool in tools
        for purpose, score in _scores(tool).items()
        if score >= max(_scores(tool).values()) * _share(purpose)
    ]
    pairs.sort(key=lambda pair: -pair[0])
    leads: dict[str, ToolSpec] = {}
    for _, purpose, tool in pairs:
        if tool not in leads.values():
            leads.setdefault(purpose, tool)
    found = {purpose: [tool] for purpose, tool in leads.items()}
    for _, purpose, tool in pairs:
        is_busy = tool in leads.values()
        if tool != leads.get(purpose) and not (is_busy and BY_PURPOSE[purpose].changes):
            found.setdefault(purpose, []).append(tool)
    return found


@lru_cache(maxsize=4096)
def is_spare(tool: ToolSpec) -> bool:
    """Is it plainly made for none of the roles?"""
    return max(_scores(tool).values(), default=0) < PLAIN and not is_finish(tool)


def has_role(tool: ToolSpec, tools: tuple[ToolSpec, ...]) -> bool:
    """Is it the first choice for some role, if only for want of a better?"""
    return any(tool == ranked[0] for ranked in cast(tools).values())


def is_particular(word: str) -> bool:
    """Is this a word, such as "telephone", that none of the roles is described in?"""
    return not words.mentions(word, ROLE_WORDS)


def is_plainly(tool: ToolSpec, purpose: str) -> bool:
    return _scores(tool).get(purpose, 0) >= PLAIN


def hunches(role: Role, tools: tuple[ToolSpec, ...]) -> list[ToolSpec]:
    """The spare tools of the right shape that show some sign of the role, likeliest first."""
    telling = " ".join(word for word in role.does.split() if word not in GET.split())
    signs = {
        tool: _weight(tool, role.about) + _weight(tool, telling) + shape
        for tool in filter(is_spare, tools)
        if (_weight(tool, role.about) or words.among(tool.name, telling))
        and (shape := _shape(role, tool)) is not None
        and (role.changes or not may_change(tool))
        and not _destroys(tool)
    }
    return sorted(signs, key=lambda tool: -signs[tool])


def may_change(tool: ToolSpec) -> bool:
    """If its verbs do not say, go by the role that it is most like."""
    if (verdict := changes_things(tool)) is not None or not (scores := _scores(tool)):
        return bool(verdict)
    return BY_PURPOSE[max(scores, key=scores.__getitem__)].changes


@lru_cache(maxsize=4096)
def changes_things(tool: ToolSpec) -> bool | None:
    """Judge by the verbs of its name and the first word of its description. None if unclear."""
    name, opening = words.WORD.findall(tool.name), words.WORD.findall(tool.description)[:1]
    if _destroys(tool):
        return True
    if CONVERTS.match(tool.name):
        return False
    named = next((v for v in map(_verdict, reversed(name)) if v is not None), None)
    if not opening:
        return named
    if words.among(opening[0], f"{CHANGING} {MAY_CHANGE}"):
        is_sure = COMMAND.match(tool.description) and (named is not False or _verdict(opening[0]))
        return True if is_sure else named
    if RELAYED.match(tool.description):
        return False if named is False and not RELAYED.match(f"{name[0]} to") else None
    if words.among(opening[0], LOOKING):
        goes_on = " ".join(re.findall(r"\b(?:and|then) (\w+)", tool.description))
        return None if named or words.among(goes_on, CHANGING) else False
    return named


def _destroys(tool: ToolSpec) -> bool:
    return words.among(verbs(tool), DESTROYING)


def _verdict(word: str) -> bool | None:
    if word.lower().endswith("ed"):  # "saved_value" saves nothing
        return None
    return True if words.among(word, CHANGING) else False if words.among(word, LOOKING) else None


def _share(purpose: str) -> float:
    return SHARE_TO_CHANGE if BY_PURPOSE[purpose].changes else SHARE_TO_LOOK


@lru_cache(maxsize=4096)
def _scores(tool: ToolSpec) -> dict[str, float]:
    """How well the tool suits each role that it could play."""
    if is_finish(tool) or _destroys(tool):
        return {}
    own = frozenset(_words(tool))
    likely = (role for role in ROLES if not own.isdisjoint(words.stems(role.about)))
    scores = {role.purpose: _score(role, tool) for role in likely}
    return {purpose: score for purpose, score in scores.items() if score >= ENOUGH}


def _has_own_subject(tool: ToolSpec) -> bool:
    """Do its name and description agree on a thing, such as a flight, that no role is about?"""
    named = words.content(tool.name)
    return any(is_particular(word) and words.among(word, tool.description) for word in named)


def _score(role: Role, tool: ToolSpec) -> float:
    about, does = _weight(tool, role.about), _weight(tool, role.does)
    if not (about and does) or (shape := _shape(role, tool)) is None:
        return 0
    if not words.among(f"{tool.name} {tool.description}", role.about) and _has_own_subject(tool):
        return 0  # only a parameter's name speaks for the role
    against = _weight(tool, role.against)
    return about + does + shape - against * (against > 1.5)


def _weight(tool: ToolSpec, cues: str) -> float:
    """A cue counts most in the name, and each further cue adds a little."""
    weights = _words(tool)
    hits = [weights[word] for word in words.stems(cues).intersection(weights)]
    return max(hits) + min(len(hits) - 1, 3) / 2 if hits else 0


@lru_cache(maxsize=4096)
def _words(tool: ToolSpec) -> dict[str, float]:
    opening = words.SENTENCE_END.split(tool.description)[0]
    opening += " arithmetic" * bool(SUM.search(tool.description))
    name = IN_PAGE.sub(r"\g<0> keyword", tool.name)
    places = ((tool.description, 1), (" ".join(parameters(tool)), 1.5), (opening, 2), (name, 3))
    return {word: weight for text, weight in places for word in words.stems(text)}


def _shape(role: Role, tool: ToolSpec) -> float | None:
    """What its parameters add to the tool's case; or None if it cannot play the role at all."""
    if changes_things(tool) not in (None, role.changes):
        return None
    values = role.takes.replace("?", "").split()
    if not (takes(tool, len(values)) or ("?" in role.takes and takes(tool, 0))):
        return None
    schemas = parameters(tool)
    if sum(is_numeric(schemas[name]) for name in needed(tool)) > len({*values} & {*NUMERIC}):
        return None
    fits = [max((likeness(v, *pair) for pair in schemas.items()), default=0) for v in values]
    return sum(min(fit, 6) for fit in fits) / 2 / max(len(fits), 1)
