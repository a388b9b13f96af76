"""Turn arithmetic in words into arithmetic in symbols."""

import re
from collections.abc import Iterable

from reactkit.toy import words
from reactkit.toy.numerals import in_digits

N = r"(-?[$€£]?\d+(?:\.\d+)?(?![\d.]\d|\d)|(?:sqrt|abs)?\((?:[^()]|\([^()]*\))*\))"
PERCENT = r" ?(?:%|percents?|per cent|pct)"
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
# Each is tried in this order, so the phrases that bind tightest come first.
PHRASES = [
    (pattern.replace("N", N), symbols)
    for pattern, symbols in (
        (r"\bthe (?:number )?(?=[\d(])", ""),
        (r"\bthe numbers (?=\d)", ""),
        (r"\bfrom N,? (subtract|take away) N", r"\2 \3 from \1"),
        (r"\bnegative (?=\d)", "-"),
        (r"(?:how many times )?(?:does|can|will) N (?:go|fit) into N", r"\2 / \1"),
        (r"N (?:times|multiplied by) itself|multiply N by itself", r"\1\2 ** 2"),
        (r"N and N (?:add up|added(?: up| together)?|summed|combined|make\b)", r"\1 + \2"),
        (r"N and N multiplied", r"\1 * \2"),
        (rf"(?:increase|raise) N by N{PERCENT}", r"(\1 * (1 + \2 / 100))"),
        (rf"(?:decrease|reduce|lower|cut) N by N{PERCENT}", r"(\1 * (1 - \2 / 100))"),
        (r"increase N by N|N (?:more than|increased by)(?= ) N", r"(\1\3 + \2\4)"),
        (r"(?:decrease|reduce|lower) N by N|N (?:decreased|reduced) by N", r"(\1\3 - \2\4)"),
        (r"(?:square root of|sqrt of|sqrt |√) ?N", r"sqrt(\1)"),
        (r"factorial of N|N factorial", r"factorial(\1\2)"),
        (r"N(?: squared|²)|\bsquare (?:of )?N", r"\1\2 ** 2"),
        (r"N(?: cubed|³)|\bcube (?:of )?N", r"\1\2 ** 3"),
        (
            r"(?:raise )?N (?:raised )?to (?:the (?:power (?:of )?)?|power )?N(?:st|nd|rd"
            r"|th)? power"
            r"|(?:raise )?N (?:raised )?to the power (?:of )?N"
            r"|(?:raise )?N (?:raised )?to N(?:st|nd|rd|th)",
            r"\1\3\5 ** \2\4\6",
        ),
        (r"raise N to N|N raised to N", r"\1\3 ** \2\4"),
        (rf"N{PERCENT} (?:of|from|(?:tip|tax) on)(?: an?)? N(?: bill)?", r"(\1 / 100 * \2)"),
        (r"what percent(?:age)? of N is N", r"\2 / \1 * 100"),
        (r"(?:remainder (?:of|when|if)|left over when) N (?:is )?divided by N", r"\1 % \2"),
        (r"(?:remainder|left over) (?:when|if|after) (?:you |i |we )?divid\w+ N by N", r"\1 % \2"),
        (
            r"(?:(?:sum|total|addition)(?: of| up)?|\badd(?:ing)?(?: up"
            r"| together)?) N (?:and|to|with"
            r"|onto) N",
            r"(\1 + \2)",
        ),
        (
            r"(?:(?:product|multiplication) of|multiply(?:ing)?"
            r"|(?<![\d)] )times) N (?:and|by|with|times) N",
            r"(\1 * \2)",
        ),
        (r"(?:(?:quotient|division) of|divid(?:e|ing)) N (?:and|by|in) N", r"(\1 / \2)"),
        (
            r"(?:(?:split|share|divide) N|N (?:split|shared|divided)) (?:evenly |equally )?"
            r"(?:(?:by|between|among|amongst|into|across) )?N"
            r"(?: (?:equal )?(?:ways|people|parts|groups|friends|shares))?(?: evenly| equally)?",
            r"(\1\2 / \3)",
        ),
        (
            r"(?:subtract(?:ing)?|tak(?:e|ing)(?: away)?|deduct|knock|remove) N (?:away )?"
            r"(?:from|off(?: of)?) N|N (?:less than|fewer than|subtracted from|taken from) N",
            r"(\2\4 - \1\3)",
        ),
        (r"(?:difference|gap) (?:between|of) N and N", r"abs(\1 - \2)"),
        (r"(?:double|doubling|twice) N|N doubled", r"(2 * \1\2)"),
        (r"(?:triple|treble|thrice) N|N tripled", r"(3 * \1\2)"),
        (r"halve N|N halved|(?:cut|split|divide) N in half", r"(\1\2\3 / 2)"),
        *(
            phrase
            for name, parts in PARTS.items()
            for phrase in (
                (rf"\b([2-9])[ -]{name}s of N", rf"(\1 * \2 / {parts})"),
                (rf"(?:\ba |\b1[ -])?\b{name} of N", rf"(\1 / {parts})"),
            )
        ),
    )
]
# The phrases are slow to compile and to try, and most tasks hold none. Each holds one of these.
MAY_HOLD_A_PHRASE = re.compile(
    r"[²³√]|\b(?:the [\d(]|the number|negative|into|times|multipl|add|sum|combined|make"
    r"|[di][en]crease"
    r"|raise|reduce|lower|cut|than|sq|factorial|cube|power|per|pct|tip|tax|of|remainder|left|total"
    r"|divi|split|share|subtract|tak|deduct|knock|remove|between|doubl|twice|tr[ie]|thrice|halv)"
    r"|\d(?:st|nd|rd|th)"
)
SIGNS = (
    (r"\b(?:plus|added to)\b|(?<=\) and )(?:then )?adding", "+"),
    (r"(?<=\) and )(?:then )?(?:subtracting|taking away)", "-"),
    (r"\b(?:minus|less|take away)\b|−", "-"),
    (
        r"\b(?:times|multipl(?:y|ied) (?:by|with|to)(?= [\d(])|(?:lots|groups|sets) of)\b"
        r"|×|(?<=[\d ])x(?= ?\d)",
        "*",
    ),
    (r"\b(?:divided? (?:by|with)|over)\b(?= [\d(])|÷", "/"),
    (r"\bmod(?:ulo)?\b", "%"),
    (r"(?<=\))(?:,? and|,) (?=[-+*/] )", " "),  # "multiply 6 by 7 and take away 2"
    (r"(\d[-+*/\d. ]+\d), (?:all )?(?=[-+*/] )", r"(\1) "),  # "3 plus 4, times 5"
)
SERIES = re.compile(
    r"\b(add|sum|total|multiply|product|average|mean)(?: of| up"
    r"| together)?(?: these(?: numbers)?)?:? "
    r"(\d[\d.]*(?:, \d[\d.]*)*,? (?:and )?\d+(?:\.\d+)?)"
)
IT = re.compile(
    r"\b(?:it|that(?: number| figure)?|this|what(?:ever)? you get"
    r"|what(?:(?:'s| is) left| remains)(?= (?:by|to|from))"
    r"|(?:the|that|your) (?:result|answer|total|outcome|sum|product|quotient|difference|number)"
    r"(?! of| between| \d))\b"
)
OPERATOR_WORDS = "plus|minus|times|divided by|multiplied by"
# "If you have 144 and divide it by 12": the only number so far is what "it" means.
GIVEN = re.compile(
    r"\D*\b(?:have|got|take|costs?|is|was|with) [$€£]?([\d.]*\d)(?: [a-z]+)?(?:[.,]"
    r"| and) (.*\b(?:it|that)\b.*)"
)
# A clause may leave out the number that it goes on from.
GOES_ON = (
    (r"\b(?:add(?: on)?|plus) (?:another )?([\d.]+?)(?: more| on(?: top)?)?\W*$", r"add \1 to {}"),
    (r"\b(?:subtract|minus|deduct|(?:take|knock) (?:away|off)) ([\d.]+?)\W*$", r"take \1 from {}"),
    (r"\b(?:take|knock) ([\d.]+) (?:away|off)\W*$", r"take \1 from {}"),
    (r"\b(multiply|divide|times) (?:by|with|for)", r"\1 {} by"),
    (r"^([-+*/x×]) ?([\d.]+)$", r"{} \1 \2"),
    (r"(square root)\W*$", r"\1 of {}"),
)


def in_symbols(text: str, earlier: str = "") -> str:
    """The text in lower case, with its sums in symbols. "It" is the last number of `earlier`."""
    text = re.sub(r"\b(?:this|that|each|quick|easy) one\b", "", " ".join(text.lower().split()))
    text = in_digits(text)
    text = re.sub(
        rf"(?<=\d) [a-z]+s(?<!times)(?<!plus)(?<!minus)(?<!less)(?= (?:{OPERATOR_WORDS}) "
        r"[\d.]+\W*$)",
        "",
        text,
    )  # "12 boxes"
    if given := GIVEN.fullmatch(text):
        earlier, text = given[1], given[2]
    if numbers := words.NUMBER.findall(earlier):
        last = numbers[-1] if numbers[-1][0] != "-" else f"({numbers[-1]})"
        text = IT.sub(last, text)
        for short, whole in GOES_ON:
            text = re.sub(short, whole.format(last), text)
    if not re.search(r"\d|\bpi\b", text):
        return text
    text = SERIES.sub(_series, text)
    if MAY_HOLD_A_PHRASE.search(text):
        once = _replaced(text, PHRASES)
        text = once if once == text else _replaced(once, PHRASES)  # "half of the sum of"
    return _replaced(text, SIGNS)


def _replaced(text: str, table: Iterable[tuple[str, str]]) -> str:
    for pattern, symbols in table:
        text = re.sub(pattern, symbols, text)
    return text


def _series(listed: re.Match[str]) -> str:
    numbers = words.NUMBER.findall(listed[2])
    joined = (" * " if listed[1] in ("multiply", "product") else " + ").join(numbers)
    return f"({joined}) / {len(numbers)}" if listed[1] in ("average", "mean") else f"({joined})"
