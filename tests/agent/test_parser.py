import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reactkit import Call, ParseError, parse_reply
from reactkit.agent.errors import NoLabelError
from reactkit.agent.parser import cut_observation

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

LINES = (Path(__file__).parents[1] / "cases/replies.jsonl").read_bytes().splitlines()
CASES = [json.loads(line) for line in LINES]


def outcome(text):
    try:
        reply = parse_reply(text)
    except ParseError:
        return {"type": "error"}
    if reply.answer is not None:
        return {"type": "final", "answer": reply.answer}
    calls = [{"tool": c.name, "args": list(c.args), "kwargs": c.kwargs} for c in reply.calls]
    return {"type": "action", "calls": calls}


def f(*args, **kwargs):
    return Call("f", args, kwargs)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    assert outcome(case["text"]) == case["expect"]


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "<think>\nFinal: no\nObservation: no\n</think>" + text,
        lambda text: "Action: no[]\n</think>\n" + text,
        lambda text: text + "\n**Observat<|eot_id|> </s>\n",
        lambda text: text + "\n> observation 2：7\nFinal: no",
        lambda text: f"```text\n{text}\n```<|im_end|>",
        lambda text: f"````\n{text}\nObserv\n````",
        lambda text: f"```\n{text}\n```\nObservation: 7",
    ],
)
def test_cases_mean_the_same_in_disguise(disguise):
    for case in CASES:
        disguised = any(mark in case["text"] for mark in ("\ufeff", "\r", "think>", "\nObserv"))
        if not disguised and case["kind"] != "fenced-reply":
            assert outcome(disguise(case["text"])) == case["expect"], case["id"]


@pytest.mark.parametrize(
    ("action", "call"),
    [
        ("f()", f()),
        ("f[ ]", f()),
        ("f |", f()),
        ("f('')", f("")),
        ("f(-5, 1e3, 0x1F, 1_000, None, (1,), (2))", f(-5, 1000.0, 31, 1000, None, (1,), 2)),
        ("f('a',\u00a0k\u00a0=\u00a01)", f("a", k=1)),
        ("f(007)", f("007")),
        ("f(1+2)", f("1+2")),
        ("f(1e999)", f("1e999")),
        ("f(...)", f("...")),
        ("f(true)", f("true")),
        ("f(k=word)", f("k=word")),
        ("f(k=1, 2)", f("k=1, 2")),
        ("f(True == 1)", f("True == 1")),
        ("f('a' or 'b')", f("'a' or 'b'")),
        (r'f("\d+\n", r"\n)", "C:\users")', f("\\d+\n", "\\n)", "C:\\users")),
        ('f("""a "b")\nc""")', f('a "b")\nc')),
        ("f('it's (fine')", f("it's (fine")),
        ("f(Wren's Gap) isn't far", f("Wren's Gap")),
        ('f[12" pipe] or a 14" one', f('12" pipe')),
        ("f['90s music]", f("'90s music")),
        ('f["a]b"]', f("a]b")),
        ("f[smile :(]", f("smile :(")),
        ('f(“a) “b” c”, k=“it\'s "x"”)', f("a) “b” c", k='it\'s "x"')),
        ("f[a|b(c)]", f("a|b(c)")),
        ("f | g(x)[0]", f("g(x)[0]")),
        ('f | "a" or "b"', f('"a" or "b"')),
        ("f | 42", f("42")),
        ("f | [1, 2]", f("[1, 2]")),
        ("f | {x} and y", f("{x} and y")),
        ('f[{"a": null}]', f(a=None)),
        ('f({"a": true},)', f(a=True)),
        ('f({"a": 1}, 2)', f({"a": 1}, 2)),
        (r'f | {"a": "\ud83d\ude00\/}"} so there', f(a="😀/}")),
        ("`f`(1)", f(1)),
        ("f(```json\n{'a': 1}\n```)", f(a=1)),
        ("f({1: 2} | {3: 4})", f("{1: 2} | {3: 4}")),
        ("f(k={1: 2})", f(k={1: 2})),
        ("`f | a`", f("a")),
        ("`f` | `a`", f("`a`")),
        ("\n```python\nf(1)\n```", f(1)),
        ("\n\nf[a]", f("a")),
        ("`f`\nAction Input:\n```json\n{'a': 1,}\n```\nDone.", f(a=1)),
        ("f\nsee (this)\nThought: so\n**Action Input 2:** a", f("a")),
        ("f[a]\nAction Input: b", f("a")),
        ("None\nAction Input: {\nAction: f[a]", f("a")),
        ("f[a]\nFinal: x\nAction: g(", f("a")),
        ('{"action_input": 5, "action": "f"}', f("5")),
        ('{"action": "f", "action_input": ""}', f()),
    ],
)
def test_action_forms(action, call):
    assert repr(parse_reply(f"Action: {action}").calls) == repr((call,))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("> - ### **final answer 2** ： a", "a"),
        ("**Final Answer: a**", "a"),
        ("**Final:****a**", "**a**"),
        ("Final:**a**", "**a**"),
        ("**Final: 2**3", "2**3"),
        ("**Final: 2**3**", "2**3"),
        ("```\nFinal: Run\n```\nls\n```\n```", "Run\n```\nls\n```"),
        ('Final: "a"', '"a"'),
        ("Final: a <|b|> c", "a <|b|> c"),
        ("Final: a\nObserve", "a\nObserve"),
        ("Final: a<think>b</think>c<think>d", "ac"),
        ("Final: Run:\n```\nls\n```", "Run:\n```\nls\n```"),
        ("```\nFinal: Run:\n```\nls\n```\n```", "Run:\n```\nls\n```"),
        ("```\nx\n```\nFinal: Run\n```\nls\n```", "Run\n```\nls\n```"),
        ("Final: a\nAction: f(", "a"),
        ("Action: FINISH(3.10)", "3.10"),
        ("Action: finish(1,000)", "1,000"),
        ("Action: finish(answer='a')", "a"),
        ('Action: Finish[{"k": 1}]', '{"k": 1}'),
        ("Action: Final Answer\nAction Input: 'a'", "a"),
        ('Action: {"action": "n/a"}\nFinal: a', "a"),
    ],
)
def test_answers(text, answer):
    assert parse_reply(text).answer == answer


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Action:", "names no tool"),
        ("Action: f\nAction: g\nAction Input: a", "'f' has no input"),
        ("Action: f\nAction Input: a\nAction Input: b", "several"),
        ("Action: f[a]\nAction: g[b", "never closed"),
        ('Action: f({"a": 1)', "never closed"),
        ("Action: f(a=1, a=2)", "two values"),
        ("Action: f | {1: 2}", "keys"),
        ('Action: {"action": "f"}', "action_input"),
        ("Action: {action: f}", "not valid JSON"),
        (r'Action: f("\ud83d")', "half a character"),
        ("Action: Finish[ ]", "empty"),
        ("Action Input: a", "no tool call"),
        ("I looked.\nObservation: 7", "Only a tool"),
        ("<think>Final: a", "empty"),
        ("Final: " + "a" * 2_000_000, "characters long"),
        ("Action: f[a]\n" * 10_001, "labels"),
        ("Action: f(" + "1," * 100_000 + ")", "commas"),
        ("Action: f" + "(" * 101 + ")" * 101, "deep"),
        ("Action: f(" + "[" * 5000 + "]" * 5000 + ")", "deep"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_say_why(text, reason):
    with pytest.raises(ParseError, match=reason) as caught:
        parse_reply(text)
    assert not isinstance(caught.value, NoLabelError)


def test_a_huge_number_stays_text():
    for digits in ("9" * 5000, "0x" + "f" * 5000):
        assert parse_reply(f"Action: f({digits})").calls == (f(digits),)


def test_prose_is_handed_back_clean():
    with pytest.raises(NoLabelError) as caught:
        parse_reply("<think>Hm.</think>\r\nIt is two.</s>")
    assert caught.value.prose == "It is two."


def test_the_opening_words_are_the_thought_only_without_a_label():
    assert parse_reply("Easy.\nFinal: 2").thought == "Easy."
    assert parse_reply("Sure!\nThought: Easy.\nFinal: 2").thought == "Easy."


@pytest.mark.parametrize(
    ("kept", "cut"),
    [
        ("Action: f[a]", " \r\n**Observation 1:** 7\nFinal: 7"),
        ("Action: f('Observation: a')", "\n"),
        ("<think>\nObservation: maybe\n</think>\r\nAction: f[a]", "\nObservation: 7"),
        ("", "Observation: 7"),
    ],
)
def test_cut_observation(kept, cut):
    assert cut_observation(kept + cut) == kept


PIECES = [
    *"()[]{}|,:=\"'“”`\\\n #1a\ud800ſİ",
    *["\nAction: ", "\nAction: f", "\nAction Input: ", "\nFinal: ", "\nObservation:", "finish"],
    *["<think>", "</think>", "```\n", "**", "<|", "|>", '"action"', '"action_input"', "\\u", "r'"],
]
TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="<"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=6,
)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_calls_or_an_answer_or_a_parse_error(junk):
    for text in (junk, f"Action: f({junk})", f"Action: {{{junk}}}"):
        assert text.startswith(cut_observation(text))
        with suppress(ParseError):
            reply = parse_reply(text)
            assert bool(reply.calls) != bool(reply.answer)


@seeded
@given(VALUES, VALUES)
def test_what_python_and_json_write_is_read_back(a, b):
    assert parse_reply(f"Action: {f(a, k=b)}").calls == (f(a, k=b),)
    for written in (json.dumps({"k": a}, indent=1), repr({"k": a})):
        assert parse_reply(f"Action: f\nAction Input: {written}").calls == (f(k=a),)


@pytest.mark.parametrize("text", ["Thought: Look.\nAction: search(x)\n", "**Final Answer:** 7"])
def test_a_reply_keeps_its_text_as_written(text):
    assert parse_reply(text).text == text
