"""Does a request ask for the change that a tool makes? If in doubt, it does not."""

import re

from reactkit.toy import words
from reactkit.toy.casting import changes_things, is_spare, may_change
from reactkit.toy.english.roles import ACTING, CHANGING
from reactkit.toy.filling import verbs
from reactkit.toy.plans.values import about, shares
from reactkit.toy.prompt import ToolSpec

# These ask for whatever a tool does, unless that is to undo something.
ANY_ACT = """
set put make start begin create add place run change turn switch adjust schedule new pop record log
save
"""
UNDOING = "delete stop pause off disable mute unlock decrease"
QUESTION = re.compile(
    r"(?:^|[.?!:,] )(?:is|are|was|were|has|have (?:I|we|you)|did|does|do (?:I|we|you)|what|which"
    r"|when|where|who|how|check|see)\b|\b(?:whether|if)\b",
    re.IGNORECASE,
)
CONVERTING = re.compile(r"(?:turn|raise)s? .* (?:into|power)\b", re.IGNORECASE)


def acts(tool: ToolSpec) -> bool:
    """Might a call change the world?"""
    if may_change(tool):
        return True
    is_open = is_spare(tool) and changes_things(tool) is None
    return is_open and words.among(verbs(tool), ACTING) and not CONVERTING.match(tool.description)


def mistakes_the_verb(tool: ToolSpec, text: str, missed: list[str]) -> bool:
    """Is a change asked for that the tool does not make, or made that is not asked for?"""
    verb = verbs(tool)
    first = "".join(words.content(text)[:1])
    if not acts(tool):
        if changes_things(tool) is None and re.match(r"(?i)\W*(?:did|have) (?:I|we|you)\b", text):
            return True  # its verb is unknown, so it may do the very thing that is asked about
        # "Book it" is no request to look in a reference book: an order must fit the tool's verb.
        is_own = words.among(first, verb) or (shares(first, verb) and first.lower() != "send")
        is_order = words.among(first, CHANGING) and not (is_own or _is_to_convert(tool, text))
        is_order = is_order and not re.match(r"(?i)\W*wh(?:ich|at)\b", text)
        return is_order or words.among(" ".join(w for w in missed if w != first), CHANGING)
    own = f"{tool.name} {words.SENTENCE_END.split(tool.description)[0]}"
    if QUESTION.search(text) or (_undoes(text) and not words.mentions(own, UNDOING)):
        return True
    if re.search(r"\bby \d", text) and not re.search(r"\bby\b|crease", own):
        return True  # "down by 10" is not "to 10"
    if words.among(" ".join(missed), f"{CHANGING} {ACTING}"):
        return True
    named = [word for word in words.WORD.findall(verb) if words.among(word, f"{CHANGING} {ACTING}")]
    if any(shares(act, text) for act in named or tool.description.split()[:1]):
        return _undoes(verb) and not _undoes(text)
    is_harmless = is_spare(tool) and not _undoes(own) and words.among(verb, f"{ANY_ACT} play")
    has_no_verb = not words.mentions(text, "check read list") and text.count(" ") < 5
    is_wished = words.among(text, ANY_ACT) or re.search(r"(?i)\b(?:me|need|want|like) an? ", text)
    return not (is_harmless and (is_wished or has_no_verb))


def _undoes(text: str) -> bool:
    return words.mentions(text, UNDOING)


def _is_to_convert(tool: ToolSpec, text: str) -> bool:
    """As in "Write 49 as a Roman numeral"."""
    form = re.search(r"(?i)\b(?:write|put) \S+ (?:as |in |into |(?=\w+\W*$))(.+)", text)
    return bool(form and any(shares(word, about(tool)) for word in words.content(form[1])))
