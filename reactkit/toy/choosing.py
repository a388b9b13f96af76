"""Choose the tool for a use: by its role, or else by the words of its purpose."""

import re
from functools import lru_cache

from reactkit.agent.reply import Call
from reactkit.toy import words
from reactkit.toy.casting import BY_PURPOSE, cast, changes_things, hunches, is_plainly
from reactkit.toy.english.roles import PLAINLY
from reactkit.toy.filling import fill, is_finish, parameters, takes
from reactkit.toy.plan import NoTool, Task, UnclearTool, Use
from reactkit.toy.prompt import ToolSpec


def choose(use: Use, tools: tuple[ToolSpec, ...]) -> Call:
    """The call that best serves a purpose; or NoTool."""
    return fill(tools_for(use, tools)[0], use.arguments, use.thought)


def tools_for(use: Use, tools: tuple[ToolSpec, ...]) -> list[ToolSpec]:
    """The best tool, and then any that are worth a try if it disappoints; or NoTool."""
    if use.tool:
        return [use.tool]
    role = BY_PURPOSE.get(use.purpose)
    ranked = cast(tools).get(use.purpose, ()) if role else _by_words(use, tools)
    if fitting := [tool for tool in ranked if takes(tool, len(use.arguments))]:
        if use.prefers:
            avoids = use.prefers.startswith("-")
            fitting.sort(
                key=lambda t: words.among(f"{t.name} {t.description}", use.prefers) == avoids
            )
        return fitting if role and not use.changes else fitting[:1]
    if role and hunches(role, tools):
        raise unclear(use)
    raise NoTool(f"None of my tools says that it can {_in_plain_words(use)}.")


def unclear(use: Use) -> UnclearTool:
    return UnclearTool(f"None of my tools says plainly that it can {_in_plain_words(use)}.")


def _in_plain_words(use: Use) -> str:
    return PLAINLY.get(use.purpose) or re.sub(r"\|\w+| -\w+|[()]", "", use.purpose)


def guesses_for(use: Use, tools: tuple[ToolSpec, ...]) -> list[ToolSpec]:
    """More tools to try, on slight evidence. So they only look, and the result must prove them."""
    role = BY_PURPOSE.get(use.purpose)
    if not role or use.tool or use.changes or not (use.expects or role.gives):
        return []
    ranked = cast(tools).get(use.purpose, [])
    if ranked and is_plainly(ranked[0], use.purpose):
        return []
    return [t for t in hunches(role, tools) if t not in ranked and takes(t, len(use.arguments))]


def offers(task: Task, use: Use) -> bool:
    """Is there a tool for this use?"""
    try:
        tools_for(use, task.tools)
    except NoTool:
        return False
    return True


def noting(task: Task, text: str) -> list[Use]:
    """The use that writes a note, if there is a tool for notes. Yield it beside another use."""
    use = Use("(write a) note", {"text": text}, "I will need this later.", changes=True)
    return [use] if offers(task, use) else []


def _by_words(use: Use, tools: tuple[ToolSpec, ...]) -> list[ToolSpec]:
    scores = {
        tool: score
        for tool in tools
        if (score := _score(use.purpose, tool.name, tool.description, " ".join(parameters(tool))))
        and not is_finish(tool)
        and changes_things(tool) in (None, use.changes)
    }
    return sorted(scores, key=lambda tool: -scores[tool])


@lru_cache(maxsize=8192)
def _score(purpose: str, name: str, description: str, parameter_names: str) -> float:
    """Zero unless every required word is there. A word counts most in the tool's name."""
    opening = words.SENTENCE_END.split(description)[0]
    places = ((name, 3), (opening, 2), (f"{description} {parameter_names}", 1))

    def weight(options: str) -> float:
        same = any(words.stems(text) & words.stems(options) for text, _ in places[:2])
        return max((w for text, w in places if words.mentions(text, options)), default=0) + same / 2

    def weights(text: str) -> list[float]:
        terms = filter(words.content, text.split())
        return [-2 * weight(term) if term[0] == "-" else weight(term) for term in terms]

    outside = re.sub(r"\(.*?\)", "", purpose)
    required = weights(outside)
    hints = weights(" ".join(re.findall(r"\((.*?)\)", purpose)))
    terms = filter(words.content, outside.split())
    fits = all(bool(w) != (term[0] == "-") for term, w in zip(terms, required, strict=True))
    return max(sum(required) + sum(hints), 0.1) if fits else 0
