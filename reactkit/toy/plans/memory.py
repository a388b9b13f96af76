"""Remember a value under a key, and recall it."""

import re
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.english.general import COMMANDS, DAYS
from reactkit.toy.english.topics import AROUND_A_KEY, RECALLED, RESULT
from reactkit.toy.phrasing import CLAUSE_END
from reactkit.toy.plan import Answer, Failed, Outcome, Task, Unread, Use
from reactkit.toy.plans.arithmetic import arithmetic
from reactkit.toy.plans.files import get_date
from reactkit.toy.plans.one_step import has_own_tool
from reactkit.toy.plans.pairing import is_a_key, paired
from reactkit.toy.repair import is_refusal

TODAY = ("today's date", "the current date")
NOT_A_VALUE = f"{AROUND_A_KEY} {DAYS} later forever permanently safely today"
MAX_BACK = 5  # how many sentences back "it" may point
VERB = (
    r"\b(?:remember|memori[sz]e|store|save|keep(?: it in mind| a (?:note|record)(?: of)?"
    r"| track of| hold of)?|put|record"
    r"|(?:make|take) (?:a )?(?:note|record) of|note|stash|write|jot|set|assign|log"
    r"|(?<!a )(?<!the )(?<!new )file|tuck"
    r"|stick|pop|park|learn|associate|guard|squirrel|bank|register|preserve|bookmark|don't lose"
    r"|commit|cache|retain|(?:hold|hang) on ?to|hold|don't (?:let me )?forget|add(?= to))(?: down"
    r"| away)?"
)
KEY = (
    r"(?:(?:the|a) )?(?:memory )?(?:(?:key|name|label|variable|slot|heading|tag|entry) )?"
    r"(?:(?:called|named) )?(?:my |our )?(?P<key>[^,:]+?)(?: (?:key|slot))?"
)
VALUE = (
    r"(?:(?:value|number(?= \d)|the (?:value|number|word|text|string|phrase)) (?!of ))?"
    r"(?P<value>.+?)"
)
PLACE = (
    r"(?: (?:down|away))?(?: (?:in|to|from|into) (?:the |your |my )?"
    r"(?:memory|notes|notebook|(?:kv |key-value |memory )?store))?"
)
END = (
    rf"{PLACE}(?:,? (?:for (?:me|us|later(?: use| on)?|next time|future \w+|now)|please|thanks"
    r"|pls|plz|thx"
    r"|somewhere(?: safe)?|from now on|too|as well|now|earlier|before))*[.!?]*$"
)
RESULTS = "|".join(RESULT.split())
IS = r"(?:,? it is | is now | is | are | equals | happens to be |'s(?= \d) | ?(?:=|->) ?)"
SURE_VERB = r"\b(?:remember|memori[sz]e|store|save|note|stash|memory|key|under)\b"
STORING = [  # each is compiled when it is first needed, as that is slow
    f"(?i){pattern}{END}"
    for pattern in (
        rf"(?:\b(?:my|our|the) |^(?=\w+ ?(?:=|->))){KEY}{IS}{VALUE}(?:[.,;!]"
        r"| ?[-–—]+) ?(?:(?:please"
        rf"|so|you(?: must| should| can)?|(?:can|could|will|would) you) )*{VERB}"
        r"(?: (?:it|that|this))?(?: in mind)?",
        rf"\b(?:set|update|change) (?:the value of |the )?{KEY}{PLACE}(?: from \w+)? "
        rf"(?:equal )?(?:to|=|as) {VALUE}",
        rf"\b(?:{VERB}|give) (?:the )?key:? (?P<key>\S+?),? (?:(?:with "
        r"|and )?(?:the )?value:?|as|with) (?P<value>.+?)",
        rf"(?:\b(?:bear|keep) in mind|^for (?:future reference|the record|later)|\bmake a note"
        rf"|{VERB})(?: this)?{PLACE}(?: for (?:later|me))?(?:[:,]| [-–—])? (?:the fact )?(?:that )?"
        rf"{KEY}{IS}{VALUE}(?: (?:under|as) (?:the key )?(?P<given>\S+?))?",
        rf"{VERB} (?:my|our|the) [\w ]+?[,:]? \(?(?P<value>(?-i:[A-Z\d\"'])[^,()]*?)[,)]?{PLACE} "
        rf"(?:under|as) {KEY}",
        rf"{VERB}:? (?:my|our) (?P<key>.+?)"
        rf"(?: as |[,:] (?:which is |it is |it.s )?| (?=\d)){VALUE}",
        rf"{VERB} {VALUE}{PLACE}(?: for me)?,? (?:under|as|like|with|using|against"
        rf"|labell?ed) {KEY}",
        rf"{VERB} (?!an? |I\b|we\b|the (?!{RESULTS}|word|text)|\S+\.[a-z]+ ){VALUE}{PLACE} (?:in"
        r"|into|at"
        rf"|to|for) {KEY}",
        rf"\b(?:want|need|like) {VALUE} (?:saved|stored|kept|remembered){PLACE} (?:under|as) {KEY}",
        rf"{VERB} (?:my|our) (?P<key>[\w ]+?)(?: for me)?[.?!] (?:It's|It is) {VALUE}",
        rf"{VERB} (?:that )?I(?:'m| am) (?:in|at|on) (?P<key>\w+) (?P<value>\w*\d\w*)",
        rf"{VERB} {KEY}: {VALUE}",
        rf"\bunder {KEY},? (?:please )?{VERB} {VALUE}",
        rf"{VERB} (?:in|for|under|to) (?:the )?key (?P<key>\S+?),? the (?:value|number) {VALUE}",
    )
]
# "remember colour teal" has nothing between the two.
TERSE = re.compile(
    r"(?i:remember|memori[sz]e|store|save|note|set(?! alarm| timer)):? (?:my |under )?"
    r"(?P<key>[a-z_]+) (?P<value>[\w-]+)[.!]?"
)
TERSE_RECALL = re.compile(r"(?i:get|fetch|read|load) (?P<key>[a-z_]+)[.?]?")
ORDER_TO_STORE = re.compile(r"(?i)(?:please )?(?:remember|memori[sz]e|store|save)\b[^?]*")
ABOUT_ME = (  # facts that imply their key
    (r"\bI live in (?=[A-Z])(?!.*\b(?:as|under)\b)", "my city is "),
    (r"\bI work (?:at|for) (?=[A-Z])(?!.*\b(?:as|under)\b)", "my employer is "),
    (r"\bI(?: am|'m) (\d+) years old(?!.*\b(?:as|under)\b)", r"my age is \1"),
    (r"\b[Ww]here (?:do I live|I live)\b", "what is my city"),
    (r"\b[Ww]here (?:do I work|I work)\b", "what is my employer"),
    (r"\b[Hh]ow old (?:am I|I am)\b", "what is my age"),
)
MAY_STORE = re.compile(
    rf"{VERB}|\b(?:update|change|give|mind|for|saved|stored|kept|remembered)\b", re.I
)
# "I live in Oslo. Remember that as my city." The value is the one name or number in the remark.
TOLD = re.compile(rf"(?<=\w )(?!I\b)(?:{words.NAME}|\d[\w-]*)")
AND_ANOTHER = re.compile(
    r",? and (?:that )?(?=(?:(?:my|our|the) [\w ]+|[a-z]+) is |\S+ (?:under|as) )"
)
RECALLING = [
    f"(?i){pattern}{END}"
    for pattern in (
        rf"\b(?:stored?|saved?|kept|remembered|value|put) (?:under|as|for|of|in|at) {KEY}",
        r"\b(?:what(?: is|.s| was)|remind me(?: of| what)?|remember|recall|tell me(?: what)?|get"
        r"|fetch|retrieve|look up) (?:my|our) (?P<key>.+?)(?: is| was| again)?",
        r"\bwhat did I (?:say|tell you) (?:that )?(?:my|our) (?P<key>.+?) (?:is|was)",
        r"\b(?:which|what) (?P<key>[\w ]+?) did I (?:save|store|give you|tell you|say I .+?)",
        r"^my (?P<key>[\w ]+), (?:what|which) (?:is|was) it",
        r"^(?P<key>[a-z]+) value(?=\?$)",
        r"^my (?P<key>\w+(?: \w+)?)(?=\?$)",
        r"\b(?:which|what) (?P<key>[\w ]+?) do you have (?:on file|saved|stored|noted)",
        r"\bkey (?P<key>\S+?)(?: holds?| contains?| have| set to)?",
        r"\b(?:recall|retrieve) (?:the )?(?P<key>.+?)",
        r"\b(?:get|fetch|read|look up) (?:back )?(?:the )?(?P<key>\S+?)(?: back| again|(?= from ))",
    )
]
IT = re.compile(
    rf"it|that|this|them|result|answer|what(?:ever)? you (?:get|find)"
    rf"|(?:the|that|their|his|her|its) (?:\w+'s )?(?:{RESULTS}|date)",
    re.IGNORECASE,
)
ASKS = re.compile(
    r"\?|\b(?:what|which|tell me|remind|recall|retrieve|fetch|get|give me|look|read|pull|dig|show"
    r"|check|find|bring|forgot\w*)\b",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"(?i:^\W*(?:what|which|do you|did)\b)|\bwhat\b(?! you)|\b(?:which|who|where|when) is my\b"
)
MAY_RECALL = re.compile(r"(?i)\b(?:stor|sav|kept|remember|value|put|key)")
SUM = re.compile(r"\d \D|[*^]")  # 555-1234 and 2027-01-05 are values, not sums
# A value that goes on like this has swallowed some other part of the request.
RUNS_ON = re.compile(r"[,;.?!] [A-Za-z]+ [a-z]| (?:and then|so|because|but|if|unless) | [-–—] ")
ABOUT_MEMORY = re.compile(
    r"\b(?:recall|recollect|remember\w*|memor\w+|stored?|saved?|kept|noted|stashed|jotted|filed"
    r"|key|under|(?:told|tell|gave|give) you|I (?:say|said|mention\w*)"
    r"|(?:what|which|know|forgot\w*)\b.* my)\b",
    re.IGNORECASE,
)


def remember(task: Task) -> Outcome:
    pairs = _pairs(task.text)
    if not pairs or words.negates(re.sub(r"let me forget|lose\b", "forget", task.text)):
        return None
    if not re.search(SURE_VERB, task.text, re.IGNORECASE) and has_own_tool(task):
        return None
    told = []
    for key, value in pairs:
        if IT.fullmatch(value):
            in_scene = words.quoted(task.scene) or TOLD.findall(task.scene)
            if not (value := in_scene[0] if len(in_scene) == 1 else task.result):
                return None
        elif value.lower() in TODAY:
            value = yield from get_date()
        elif SUM.search(value) and (worked := (yield from arithmetic(Task(value)))):
            value = worked.text if isinstance(worked, Answer) else worked
        thought = f"I should store {value} under {key}."
        yield Use("write a key", {"key": key, "value": value}, thought, changes=True)
        told.append(f"I stored {value} under {key}.")
    return Answer(" ".join(told), value)


def recall(task: Task) -> Outcome:
    if ORDER_TO_STORE.fullmatch(task.text) and not QUESTION.search(task.text):
        return None
    key = _key(replace(task, text=_with_keys(task.text)))
    terse = not key and TERSE_RECALL.fullmatch(task.text)
    if terse and words.strays(terse["key"], AROUND_A_KEY) and not has_own_tool(task):
        key = terse["key"]
    if not key or (words.FILE.search(task.text) and "key" not in task.text):
        return None
    thought = f"I should get what is stored under {key}."
    try:
        value = yield Use("read a key", {"key": key}, thought, guess="blue")
    except Failed as failure:
        if terse and not is_refusal(failure):
            raise Unread(f"I took '{key}' for a key. {failure}") from failure
        raise
    return Answer(f"The value of {key} is {words.sentence(value)}", value)


def _key(task: Task) -> str:
    """The key that a request names, or else the one that was stored just before."""
    earlier = [key for part in task.before.split(". ")[-MAX_BACK:] for key, _ in _pairs(part)]
    if earlier and not task.strays(f"{RECALLED} {earlier[-1]}"):
        return earlier[-1]
    if not (ASKS.search(task.text) or MAY_RECALL.search(task.text)):
        return ""
    asked = next((match for pattern in RECALLING if (match := re.search(pattern, task.text))), None)
    if asked and _asks_more(task.text[: asked.start()]):
        return ""
    key = _plain(asked["key"]) if asked and not IT.fullmatch(asked["key"]) else ""
    is_clean = len(key.split()) <= 3 and words.content(key) == words.WORD.findall(key)
    if key and (len(key.split()) == 1 or (is_clean and not words.among(key, "stored saved"))):
        return key
    # With no set phrase to go by, the key is whatever is left once the asking is taken away.
    if not ABOUT_MEMORY.search(task.text) or not ASKS.search(task.text):
        return ""
    left = words.runs(
        task.text, lambda w: bool(words.content(w)) and not words.among(w, AROUND_A_KEY)
    )
    mine = [run for run in left if f"my {run}" in task.text]
    left = words.quoted(task.text) or list(dict.fromkeys(mine if task.scene and mine else left))
    is_plain = len(left) == 1 and left[0].count(" ") < 3 and not re.search(r"\d", task.text)
    return left[0] if is_plain else ""


def _pairs(text: str) -> list[tuple[str, str]]:
    """Each key and value to store; or none, unless all can be read."""
    if not MAY_STORE.search(text) or QUESTION.search(text):
        return []
    text = _with_keys(text)
    text = re.sub(rf"(?i)({VERB}) (?=(?:as|under|in|to) (?!mind|(?:\w+ )?memory))", r"\1 it ", text)
    text = re.sub(
        rf"(?i)({VERB})(?<!add)(?:{PLACE}(?: for (?:me|us))?(?: please)?)(?=[:,]| the | that )",
        r"\1",
        text,
    )
    text = re.sub(r" (?:the following(?: \w+)?|this \w+|it)(?=: (?:my|our|the) )", "", text)
    text = re.sub(
        r"^key ?= ?(\w+),? value ?= ?|^(?!note|save|store|remember)([a-z]+): ", r"\1\2 = ", text
    )
    first, *more = AND_ANOTHER.split(text)
    pairs = [_pair(part) for part in (first, *(f"Remember {part}" for part in more))]
    return [pair for pair in pairs if pair] if all(pairs) else []


def _pair(text: str) -> tuple[str, str] | None:
    for pattern in STORING:
        if (match := re.search(pattern, text)) and len(match["key"].split()) <= 3:
            value = match["value"].rstrip(",")
            given = match.groupdict().get("given")
            is_computed = IT.fullmatch(value) or value.lower() in TODAY
            pair = (given or match["key"], value) if given or is_computed else paired(match)
            if not pair:
                return None
            key, value = pair
            to_compose = re.match(r"(?:write|make) an? (?!note|record)", match[0], re.IGNORECASE)
            runs_on = RUNS_ON.search(words.unquoted(value))
            is_place = words.FILE.search(key) or re.search(
                r"^(?:(?:for )?(?:mind|memory|later)|this|that|it|room \d+)$", key
            )
            is_muddled = runs_on or is_place or _is_muddled(key, value)
            if not (to_compose or is_muddled or _asks_more(text[: match.start()])):
                return _plain(key), _plain(value)
    return _terse_pair(text)


def _terse_pair(text: str) -> tuple[str, str] | None:
    if not (terse := TERSE.fullmatch(text)) or not words.content(terse["key"]):
        return None
    key, value = terse.groups()
    is_a_word = is_a_key(key) and not is_a_key(value) and words.strays(value, NOT_A_VALUE)
    return (key, value) if is_a_word or re.search(r"\d|^[A-Z]", value) else None


def _with_keys(text: str) -> str:
    for phrase, plainly in ABOUT_ME if " I" in text else ():
        text = re.sub(phrase, plainly, text)
    return text


def _is_muddled(key: str, value: str) -> bool:
    """Have the request's own words been taken for the key or the value?"""
    if re.search(r"\b(?:I|me|you|please|which|what|is|that)\b", words.unquoted(key)):
        return True
    if words.QUOTED.fullmatch(value):
        return False
    opens_badly = re.match(r"(?:that|please|for me|me|I|\w+ (?:\w+ )?memory)\b", value)
    runs_over = words.quoted(value) or re.search(
        r"=|, and |\bI\b|^(?:my|our) .* is | (?:as|under|instead|rather) |\bno (?:longer|more)\b"
        r"| and (?:work|live|am|have|like) ",
        value,
    )
    return bool(runs_over or (opens_badly and not IT.fullmatch(value)))


def _asks_more(opening: str) -> bool:
    """Does the text before a set phrase hold a request of its own?"""
    sentences = [part for part in CLAUSE_END.split(opening) if not re.match(r"(?:I|My|We)\b", part)]
    rest = " ".join(sentences)
    return bool(re.search(r"\d|\?", rest) or words.among(rest, f"{COMMANDS} book order"))


def _plain(text: str) -> str:
    return words.quoted(text)[0] if words.QUOTED.fullmatch(text) else text
