"""Questions of one to three hops, and comparisons, answered from an encyclopedia."""

import re
from collections.abc import Iterable
from functools import lru_cache

from reactkit.toy import words
from reactkit.toy.english.topics import COMPARING, FACTS
from reactkit.toy.phrasing import is_weighty
from reactkit.toy.plan import Answer, Outcome, Steps, Task, Unread
from reactkit.toy.plans.reader import Reader, is_same
from reactkit.toy.plans.relations import BY_LABEL, RELATIONS, Relation

KINDS = ("member", "product", "firm", "person", "town")  # a hop always leads further along
LEAST = re.compile(
    r"\b(?:first|ancient|earli|old|eld|before|fewe|small|less|lowe|longe|prior|predat|sooner|senior"
    r"|further)",
    re.I,
)
MOST = re.compile(r"\b(?:late|last|new|young|recent|after|more|most|larg|big|great|high)", re.I)
YES_OR_NO = re.compile(
    r"(?:.*\b(?:whether|if|(?:true|right(?: in \w+ing)?|correct|confirm|verify|check) that)"
    r"|(?:.*[.:,] )?(?:is|was|does|did|has))\b",
    re.IGNORECASE,
)
CLAIMED_LAST = re.compile(
    r"\b(by|in|from|on|river|is|was|called|named|(?<=_'s )\w+) (?:the )?_\W*$"
)
ELLIPSES = (  # what was asked, a word that asks for more, and what that is
    ("founder", r"\b(?:when|year)\b", "founding year"),
    ("founding year", r"\bby who|\bwho by\b", "founder"),
    ("birthplace", r"\b(?:when|year)\b", "birth year"),
    ("birth year", r"\b(?:where|town|city|place)\b", "birthplace"),
)
PART = re.compile(r"\band\b|[?;]|\. ", re.IGNORECASE)
WHEN = re.compile(r"\b(?:when|year|first|earlier|later|before|after|recently)\b", re.IGNORECASE)
POINTS_BACK = re.compile(r"\b(?:it|its|they|their|he|she|his|her|that)\b", re.IGNORECASE)
TAGGED = re.compile(
    r"^(?:[\w ]+ (?:told me|says|claims|reckons|swears?|thinks?)(?: that)? )?"
    r"([^.?]+?)[,?.] (?:[Ii]s (?:that|this|s?he) |[Aa]m I )?"
    r"(?:y/n|yes or no|yes|true(?: or false)?|right|correct)\??$"
)
TO_CONFIRM = re.compile(
    r"^(?:(?:please|(?:can|could) you) )*(?:confirm|verify|(?:fact.)?check|true or false)"
    r"(?:[:,] | (?=(?-i:[A-Z])))(?!wh|how|is |was |does |did |if )(?=.+ (?-i:[A-Z\d]))(.+?)[.?]?$",
    re.IGNORECASE,
)
# These ask for more than a fact as a page states it.
BEYOND_THE_PAGE = re.compile(
    r"\b(?:over|about|around|up to|roughly|approximately) \d|\d\+|\bmade (?:out )?of\b"
    r"|\b(?:founder|leader|boss) or the (?:founder|leader|boss)\b|^of _ and _, (?:is|was)\b"
    r"|\bless (?:old|young|new|big|small|large|early)|\bage\W*$"
    r"|\b(?:total|combined|together)\b.*_ and _|_ and _.*\b(?:total|combined|together)\b",
    re.IGNORECASE,
)
# "Older" and "bigger" mean one fact or its twin, and only the page shows which.
TWINS = {"birth year": "founding year", "population": "number of employees"}
TWINS |= {second: first for first, second in TWINS.items()}
SAME = re.compile(r"\b(?:same|shares?|common|(?P<not>differ\w*))\b")


def facts(task: Task) -> Outcome:
    text, subjects = _subjects(task)
    if BEYOND_THE_PAGE.search(text):
        return None
    is_open = re.search(
        r"\b(?:who|what|which|where|when|how|and|or|than)\b(?! (?:is based|makes))", text, re.I
    )
    compares = LEAST.search(text) or MOST.search(text) or SAME.search(text)
    if re.fullmatch(r"_ [a-z ]+ (?:_|\d+)\?", text) and not is_open and not compares:
        text = f"Is it true that {text}"
    if YES_OR_NO.match(text) and not is_open and not compares:
        return (yield from _claim(task, text, subjects))
    parts = [text] if len(subjects) == 2 else PART.split(text)
    asked, unread = zip(*map(_relations, parts), strict=True)
    relations = _in_order(relation for part in asked for relation in part)
    rest = " ".join(unread)
    if relations and relations[0].of == "product":
        rest = re.sub(r"\bthe _ [a-z]+", " ", rest)  # "the Jorion lamp"
    if relations and not subjects and task.before and POINTS_BACK.search(text):
        earlier, subjects = _subjects(Task(task.before))
        start = KINDS.index(relations[0].of)
        path = [r for r in _relations(earlier)[0] if r.gives in KINDS[: start + 1]]
        relations = _in_order([*path, *relations])
        if len(subjects) != 1:
            return None
    if not subjects or task.strays(FACTS + COMPARING * (len(subjects) == 2), rest):
        return None
    if re.search(r"\d|\b(?:the|its) (?:first|next)\b", rest):  # it knows only the present
        return None
    reader = Reader()
    if len(subjects) == 2:
        if not re.search(
            r"\b(?:and|or|than|before|after|same|vs|versus|with|prior|predates?)\b", text
        ):
            return None  # a link between the two, not a comparison
        if re.search(r"\bhow (?:much|many years|long)\b", text, re.IGNORECASE):
            return None
        return (yield from _compare(reader, subjects, relations, text))
    if len(subjects) > 2:
        return None
    if not relations:
        asks = re.search(
            r"\b(?:about|search for|look up|(?:who|what) (?:is|was)) _\W*$", text, re.I
        )
        return (
            (yield from reader.open(subjects[0], "a description", "It is famous."))
            if asks
            else None
        )

    # The answer holds the last hop of each part, and any hop that nothing else builds on.
    wanted = [_in_order(part)[-1] for part in asked if part]
    wanted += [r for part in asked for r in part if all(r.gives != o.of for o in relations)]
    if re.search(r"\bname and\b", text):
        wanted = [r for r in relations if r.gives == "person"] + wanted
    wanted = _completed(list(dict.fromkeys(wanted)), text)
    relations = _bridged(_in_order([*relations, *wanted]), text)
    if not _asks_for(text, wanted) or not _is_chain(relations):
        return None
    found = yield from reader.follow(subjects[0], relations)
    told = [f"The {r.label} of {found[r][0]} is {found[r][1]}." for r in wanted]
    return Answer(found[wanted[0]][1] if len(told) == 1 else " ".join(told), thought=" ".join(told))


def _completed(wanted: list[Relation], text: str) -> list[Relation]:
    """In "Who founded it, and when?", the second question has no verb of its own."""
    labels, gives = {r.label for r in wanted}, {r.gives for r in wanted}
    is_double = re.search(r"\band\b", text)
    return wanted + [
        BY_LABEL[missing]
        for said, cue, missing in ELLIPSES
        if is_double and said in labels and re.search(cue, text, re.IGNORECASE)
        if BY_LABEL[missing].gives not in gives
    ]


def _bridged(chain: list[Relation], text: str) -> list[Relation]:
    """The hop that "the town of the maker" takes without naming it."""
    kinds = [chain[0].of, *(relation.gives for relation in chain)]
    if any(r.of == "town" for r in chain) and "town" not in kinds[1:]:
        is_implied = re.search(r"(?:_|maker|firm|company).s (?:\w+ )?(?:town|city)", text)
        if is_implied or (chain[0].of != "town" and "person" not in kinds):
            return _in_order([*chain, BY_LABEL["base"]])
    return chain


def _claim(task: Task, text: str, subjects: list[str]) -> Outcome:
    """A question such as "Does A make B?". It finds the fact, and holds the claim against it."""
    numbers = words.NUMBER.findall(text)
    if len(subjects) == 1 and len(numbers) == 1:
        subject, claimed, kinds = subjects[0], numbers[0], "year number"
        text = text.replace(claimed, "year" if re.search(rf"in {claimed}", text) else "")
    elif len(subjects) != 2 or numbers:
        return None
    elif (last := CLAIMED_LAST.search(text)) and not re.search(r"_ (?:is |was )?the\b", text):
        (subject, claimed), text = subjects, text[: last.end(1)]
        kinds = "town river" if last[1] in ("in", "on") else "town river person firm product"
    elif first := re.match(rf"{YES_OR_NO.pattern} _(?!')", text, re.IGNORECASE):
        (claimed, subject), text = subjects, f"who{text[first.end() :]}"
        kinds = "town river person firm product"
    else:
        return None
    relations, rest = _relations(text)
    chain = _in_order(relations)
    if (
        not chain
        or not _is_chain(chain)
        or chain[-1].gives not in kinds
        or task.strays(FACTS, rest)
    ):
        return None
    owner, value = (yield from Reader().follow(subject, chain))[chain[-1]]
    told = f"The {chain[-1].label} of {owner} is {value}."
    return Answer(f"{'Yes' if is_same(claimed, value) else 'No'}. {told}", thought=told)


def _compare(reader: Reader, subjects: list[str], chain: list[Relation], text: str) -> Outcome:
    is_guess = not chain
    if re.search(
        r"\b(?:old|ancient|eld|young|new|longe|came first|around|predat|senior|exist)", text
    ) and not any(r.gives == "year" for r in chain):
        is_person = re.search(r"\bwho\b", text, re.I) or any(r.gives == "person" for r in chain)
        chain = [*chain, BY_LABEL["birth year" if is_person else "founding year"]]
    elif SAME.search(text) and re.search(r"\b(?:town|city|place)s?\b", text):
        is_town = any(relation.gives == "town" for relation in chain)
        chain = chain if is_town else [*chain, BY_LABEL["base"]]
    elif not chain and re.search(r"\b(?:firm|company|business)\b", text):
        chain = [BY_LABEL["number of employees"]] * bool(re.search(r"\b(?:big|larg|small)", text))
    elif not chain and re.search(r"\b(?:town|city|bigger|larger|smaller|people)\b", text):
        chain = [BY_LABEL["population"]]
    text = re.sub(r"\b(?:more|most) (?=old|earl|small)", "", text)
    least, most, same = LEAST.search(text), MOST.search(text), SAME.search(text)
    if not chain or not _is_chain(chain) or sum(r.gives == "person" for r in chain) > 1:
        return None
    if (least or most) and (bool(least) == bool(most) or chain[-1].gives not in ("year", "number")):
        return None
    try:
        values = yield from _ends(reader, subjects, chain)
    except Unread:
        if not is_guess or chain[-1].label not in TWINS:
            raise
        chain = [BY_LABEL[TWINS[chain[-1].label]]]
        values = yield from _ends(reader, subjects, chain)
    told = " ".join(f"The {chain[-1].label} of {owner} is {value}." for owner, value in values)
    a, b = (value for _, value in values)
    if same:
        return Answer("Yes" if (a == b) != bool(same["not"]) else "No", thought=told)
    if a == b or not (least or most):
        return told
    first_wins = (int(a.replace(",", "")) < int(b.replace(",", ""))) == bool(least)
    if re.search(r"\b(?:or|vs|versus|which|who)\b", text, re.IGNORECASE):
        # "A or B?" asks for one of those names, and "the maker of A or of B?" for the maker.
        are_bare = re.search(r"_,? (?:or|vs\.?|versus|and) (?:the )?_(?!')", text)
        options = subjects if are_bare or len(chain) == 1 else [owner for owner, _ in values]
        return Answer(options[0 if first_wins else 1], thought=told)
    is_reversed = re.match(r"(?i)\W*(?:compared|in comparison) (?:with|to) _", text)
    return Answer("Yes" if first_wins != bool(is_reversed) else "No", thought=told)


def _ends(
    reader: Reader, subjects: list[str], chain: list[Relation]
) -> Steps[list[tuple[str, str]]]:
    """For each subject, whose fact the chain ends in, and that fact."""
    found = []
    for subject in subjects:
        found.append((yield from reader.follow(subject, chain))[chain[-1]])
    return found


def _as_a_question(claim: str) -> str:
    return f"{claim}?" if YES_OR_NO.match(claim) else f"Is it true that {claim}?"


def _subjects(task: Task) -> tuple[str, list[str]]:
    """The names that a question is about, and the question with `_` in their place."""
    text = " ".join(task.text.split()).replace(" HQ", " hq").replace(" CEO", " ceo")
    text = text.replace(" / ", " or ")
    text = re.sub(r"(?i)\bhow much(?= people| \w+[^s]s\b)", "how many", text)
    text = TO_CONFIRM.sub(lambda said: _as_a_question(said[1]), text)
    text = TAGGED.sub(lambda said: _as_a_question(said[1]), text)
    plain = _relations(text)[1]
    ordinary = " ".join([FACTS, COMPARING, *(set(words.content(text)) - set(words.content(plain)))])
    subjects = words.quoted(text) or words.names(text, ordinary)
    if (
        not subjects and _relations(text)[0] and not words.FILE.search(text)
    ):  # a name may be typed with no capital
        unknown_words = set(task.strays(ordinary, plain))
        runs = words.runs(text, unknown_words.__contains__)
        runs = [run for run in runs if not re.search(rf"\b(?:an?|my|our) {run}", text)]
        runs = [run for run in runs if not words.mentions(run, "kitchen ship")]
        subjects = [] if any(is_weighty(run) or run.count(" ") > 1 for run in runs) else runs
    for subject in subjects:
        text = re.sub(rf"(?<!\w){re.escape(subject)}(?: works\b(?! at| for))?", "_", text)
    return text, list(dict.fromkeys(subjects))


@lru_cache(maxsize=256)
def _relations(text: str) -> tuple[tuple[Relation, ...], str]:
    """The relations that a text asks about, and the words that are left."""
    text += " _when" * bool(WHEN.search(text))
    found = []
    for relation in RELATIONS:
        text, count = re.subn(relation.asked, " ", text)
        found += [relation] * bool(count)
    if not found and re.search(r"(?i)\bhow (?:big|large) is\b|\bhow many people\b", text):
        is_firm = words.among(text, "firm company business")
        found.append(BY_LABEL["number of employees" if is_firm else "population"])
    is_where = re.search(
        r"\bwhere(?:abouts)? (?:is|are|\w+ (?:I|you) find)\b"
        r"|\b(?:which|what) (?:town|city) (?:(?:is|are)(?!.* or )|\w+ (?:I|you) find)\b"
        r"|\btown where .* is\b",
        text,
        re.I,
    )
    if is_where and all(r.gives != "town" for r in found):
        found.append(BY_LABEL["base"])
    return tuple(found), text


def _in_order(relations: Iterable[Relation]) -> list[Relation]:
    return sorted(dict.fromkeys(relations), key=lambda relation: KINDS.index(relation.of))


def _is_chain(relations: list[Relation]) -> bool:
    """Does each hop start from exactly one thing that is known by then?"""
    known = [relations[0].of]
    for relation in relations:
        if known.count(relation.of) != 1:
            return False
        known.append(relation.gives)
    return True


def _asks_for(text: str, wanted: list[Relation]) -> bool:
    """Would these facts be the kind of answer that the question words call for?"""
    gives = {relation.gives for relation in wanted}
    if "year" in gives and not re.search(r"\b(?:when|year|date|founding|far back)\b", text, re.I):
        return False
    if re.match(r"\W*(?:who|which person)\b", text, re.I) and not gives & {"person", "firm"}:
        return False
    calls_for = {
        r"\bwhen\b|\byear\b": "year",
        r"^where\b(?!.* work)": "town",
        r"\bhow many\b": "number",
    }
    calls_for[
        r"\b(?:which|what) (?:town|city|place)\b|\b(?:and|know|me|out) where\b(?!.* work)"
    ] = "town"
    calls_for[r"\bhow long\b"] = "year"
    calls_for[r"^(?:which|what) (?:firm|company) (?:is|was)\b"] = "firm"
    return all(kind in gives for cue, kind in calls_for.items() if re.search(cue, text, re.I))
