"""The facts that the toy can look for: how a question asks for each, and how a page states it."""

import re
from dataclasses import dataclass

from reactkit.toy.words import NAME


@dataclass(frozen=True, slots=True)
class Relation:
    label: str
    of: str  # the kind of thing that has it
    gives: str
    asked: str  # a regex, as is `stated`. Each is compiled when first needed, as that is slow.
    stated: str
    keyword: str  # what to look up when the opening of a page does not say
    guess: str  # a plausible sentence, for when the model does not look

    def find(self, text: str) -> str | None:
        match = re.search(self.stated, text)
        return next(filter(None, match.groups())) if match else None


def _relation(kinds: str, asked: str, stated: str, keyword: str, guess: str) -> Relation:
    label, of, gives = kinds.split(", ")
    cue = rf"(?i)\b(?:{asked})\b"
    fact = stated.replace("NAME", f"(?:the )?({NAME})")
    return Relation(label, of, gives, cue, fact, keyword, guess)


STARTED = (
    r"(?:founded|found(?! out)|founding|foundation|establish\w*"
    r"|start(?!(?:ing)? (?:from|with|at|by \w+ing)\b)\w*|set up|formed|created"
    r"|began|begin|open(?:ed|s)?|launched|incorporated|dates? (?:from|back)"
    r"|into (?:being|existence)|existed|exists(?= _.*_when)|been in business|(?:go|goes"
    r"|dates) back|inception"
    r"|establishment|creation|formation|(?:got|get) (?:going|off the ground)|came? about"
    r"|set _ up|been around(?!.* longe)|kicked off)"
)
LEADER = (
    r"(?:leaders?|ceo|chief(?: executive)?(?: officer)?|boss(?:es)?|heads?|president"
    r"|(?:managing )?director|manager|chair(?:man|woman|person)?"
    r"|top (?:executive|exec|dog|job|person|boss))"
)
LEADS = (
    r"(?:leads?|leading|led|heads?|headed|heading|runs?|running|manage[sd]?|managing"
    r"|directs?|directing"
    r"|oversees?|steers?|in charge|(?:at the )?helms?|at the top|calls the shots)"
)
FIRM = r"(?:firm|company|business|employer|outfit|organi[sz]ation)"
MAKES = r"(?:mak|produc|manufactur)(?:es?|ing)"
WORKS_AT = r"(?:works|worked) (?:at|for) NAME"

# A question is searched for these in order, and each takes its words out, so "who founded"
# comes before "founded". In the question, a name is `_`, and one about a time ends in `_when`.
RELATIONS = (
    _relation(
        "firm led, member, firm",
        rf"(?:does|is) (?:_|s?he) (?:the )?(?:{LEADS}|{LEADER})(?= of\W*$| up\W*$|\W*$"
        r"| based| and\b)"
        rf"|{LEADS} by _|(?<!of )_ (?:is (?:the )?)?(?:{LEADS}|{LEADER})(?: of)?(?= wh(?:ich|at)\b)"
        rf"|{FIRM} (?:that |which )?_ {LEADS}|has _ as (?:its )?{LEADER}"
        rf"|(?:(?<=which )|(?<=what )){FIRM} (?:leads|heads|runs|is (?:leading|running)) _(?=\W*$)",
        WORKS_AT,
        "works",
        "They work at Acme Corporation.",
    ),
    _relation(
        "firm founded, member, firm",
        rf"did (?:_|s?he) (?:found|start|establish|set up|create|launch)"
        rf"(?!.*_when)|{STARTED} by _|_ (?:founded|started|established|set up)(?= wh(?:ich|at)\b)"
        rf"|{FIRM} (?:that |which )?_ (?:founded|started|established|set up)"
        rf"|(?:(?<=which )|(?<=what )){FIRM} (?:has )?(?:founded|started) _(?=\W*$)"
        r"|(?:is|was) _ the founder(?= of\W*$)",
        WORKS_AT,
        "worked",
        "They once worked at Acme Corporation.",
    ),
    _relation(
        "firm, member, firm",
        rf"(?:does|did) (?:_|s?he) work|employs _|employer of _|_.s {FIRM}|(?:where|that) _ works",
        rf"{WORKS_AT}|made by NAME",
        "works",
        "They work at Acme Corporation.",
    ),
    _relation(
        "founder, firm, person",
        r"(?:co-?)?founders?|(?:behind|credited with|responsible for)(?: the)? (?:founding"
        r"|starting)|(?:who|whoever"
        r"|(?:person|man|woman|individual)(?: that)?) (?:was it that )?"
        rf"(?:ha[sd] |did )?(?:originally |first |actually )?{STARTED}"
        rf"|{STARTED} by|by whom was _ {STARTED}",
        r"(?:[Ff]ounded|established|started)(?: in \d+)? by NAME|founder (?:is|was) NAME",
        "founded",
        "It was founded by Henry Mills.",
    ),
    _relation(
        "founding year, firm, year",
        STARTED,
        r"(?:[Ff]ounded|established|started)(?: by [^.\d]+)? in (\d{4})",
        "founded",
        "It was founded in 1998.",
    ),
    _relation(
        "birth year, person, year",
        r"birth ?(?:years?|dates?)|(?:year|date) of birth|born(?=.*_when)|birth(?=.*_when)",
        r"[Bb]orn [^.\d]*(\d{4})",
        "born",
        "They were born in 1950.",
    ),
    _relation(
        "birthplace, person, town",
        r"birth ?(?:place|town)|(?:place|town|city) of (?:birth|origin)|born"
        r"|(?:comes?|came) from(?! wh(?:ich|at) (?:maker|manu|firm|company))|hails?"
        r"|native (?:town|city)|originally from"
        r"|(?:come|came) into the world"
        rf"|from where (?:is|comes)(?= _\W*$| the (?:{LEADER}|founder))"
        r"|(?<=_ )(?<!firm is _ )(?<!company is _ )from(?=\W*$)",
        r"[Bb]orn (?:in \d+ )?in NAME",
        "born",
        "They were born in Springfield.",
    ),
    _relation(
        "home town, person, town",
        r"home ?town",
        r"(?:[Bb]orn|based) in NAME",
        "born",
        "They were born in Springfield.",
    ),
    _relation(
        "product, firm, product",
        r"(?:does|do) (?:_|it|they) (?:\w+ly )?(?:make|produce|manufacture|sell|build|put out"
        r"|turn out|speciali[sz]e in)"
        r"|(?:what|product|thing)(?: that)? _ (?:makes|produces|manufactures|sells|builds)"
        r"|_ (?:\w+ly )?(?:makes|produces|manufactures|sells)(?= wh|\W*$)|comes out of _"
        r"|(?:made|produced|manufactured|sold) by _|products? (?:is|are) _ known for"
        rf"|(?:(?<=which )|(?<=what ))products? (?:is )?{MAKES}(?: the {FIRM})? _"
        rf"|_ is {MAKES}(?= wh)"
        rf"|what (?:is )?{MAKES} the {FIRM} _|is _ {MAKES}"
        r"|(?<=_.s )(?:main )?product|product (?:of|from) _",
        r"(?:makes|produces|manufactures) NAME",
        "makes",
        "It makes Widgets.",
    ),
    _relation(
        "maker, product, firm",
        r"makes?|makers?|made|making|manufactur\w+|fabricat\w+"
        r"|produc(?:e|es|ed|er|ing)|builds?|built"
        r"|builder|sells?|sold|suppl(?:y|ies|ier)|behind|responsible for"
        r"|(?:puts?|turns?|churns?) out|vendor|creator|product of(?= wh)|(?<=_ )from",
        r"(?:made|produced|manufactured|built|sold) by NAME|(?:product of|maker is) NAME",
        "made",
        "It is made by Acme Corporation.",
    ),
    _relation(
        "base, firm, town",
        r"based|base|headquarter\w*|hq|located|location|situated|head office"
        r"|(?:main )?offices?|home(?: base| to| of)?|operates? (?:from|out of|in)|premises|seat",
        r"(?:based|headquartered|located|headquarters are) in NAME",
        "based",
        "It is based in Springfield.",
    ),
    _relation(
        "river, town, river",
        r"river(?: (?:that )?(?:runs?|flows?|pass(?:es)?|goes|running|flowing))?|waterway",
        r"[Rr]iver NAME",
        "river",
        "It is on the river Avon.",
    ),
    _relation(
        "leader, firm, person",
        rf"{LEADER}|{LEADS}(?! (?:through|past)\b)|leadership",
        r"(?:led|run|headed|managed) by NAME|(?:CEO|leader|chief executive|head) is NAME",
        "led",
        "It is led by John Carter.",
    ),
    _relation(
        "number of employees, firm, number",
        r"employ\w*|staff|workers|workforce|head ?count|payroll|personnel|staffers|team"
        r"|(?:people|persons|folks) (?:who |are )?work\w*",
        r"(\d[\d,]*) (?:employees|staff|workers)|employs (\d[\d,]*)",
        "employees",
        "It has 500 employees.",
    ),
    _relation(
        "population, town, number",
        r"populations?|pop|populous|inhabitants|residents|populated|citizens|townsfolk"
        r"|(?:people|folks) (?:who |are )?(?:live|reside|living|there in|in(?= _| the town))",
        r"population (?:of|is) (\d+(?:,\d+)*)|(\d[\d,]*) (?:inhabitants|residents)",
        "population",
        "It has a population of 25000.",
    ),
)
BY_LABEL = {relation.label: relation for relation in RELATIONS}
