"""Checks for lesson 07: definitions, results, the native loop, an adapter and a stream."""

import copy
import json
from functools import partial
from itertools import zip_longest
from typing import Any

from reactkit.agent.errors import ToolError
from reactkit.agent.loop import AgentLoop
from reactkit.agent.protocols.chat import ChatProtocol
from reactkit.agent.protocols.messages import MessagesProtocol
from reactkit.agent.protocols.names import LegalNames
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Message
from reactkit.agent.tool import Tool
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.native import (
    Script,
    chat_call,
    double_tool,
    doubling,
    likely_cause,
    plain,
    require_dicts,
)
from reactkit.checks.trial import NO_RETURN, Trial, Why
from reactkit.toy import Completion


@exercise(
    "tool-definitions",
    praise="Every name is legal, and each one leads back to its tool.",
    nudge="Each tool has a name, a description and parameters. Only the name needs any work.",
    outline="""Start with an empty list and an empty dict. For each tool:
            make the legal name with re.sub, and cut it to 64 characters
            if that name is already in the dict, raise ValueError
            record the true name under the legal one
            append a definition with two keys, "type" and "function"
        Return the list and the dict.""",
    forbid=[LegalNames, ChatProtocol],
)
def tool_definitions(trial: Trial, answer: Any) -> None:
    n = trial.rng.randrange(10, 99)
    long = f"tool{n}_" * 12
    others = "A dot is not the only character that is not allowed. Each one becomes its own `_`."
    for names, why in [
        ({f"weigh_{n}": f"weigh_{n}"}, "Use the tool's own name, if it is legal."),
        ({"desk_get": "desk.get", f"desk_set{n}": f"desk.set{n}"}, "A dot is not allowed."),
        ({f"Find-Room{n}": f"Find-Room{n}"}, "Capital letters, digits and `-` are all allowed."),
        ({"a__b_c": "a: b/c"}, others),
        ({"caf_": "café"}, "`é` is not in `a` to `z`, although `\\w` and `isalnum` accept it."),
        ({"room_0_": "room[0]"}, "Brackets are not allowed. The range `A-z` includes them."),
        ({long[:64]: long}, "A name may have at most 64 characters."),
    ]:
        tools = _registry(*names.values())
        with trial.case(f"offer({tools})"):
            got = answer(tools)
            is_pair = isinstance(got, tuple | list) and len(got) == 2
            both = "Return both the list and the dictionary, with a comma between them."
            trial.require(is_pair, expected="(definitions, true_names)", got=show(got), why=both)
            require_dicts(trial, got[0], "definitions")
            trial.equal(len(got[0]), len(names), "Offer every tool.", what="definitions")
            for definition, name, tool in zip(got[0], names, tools, strict=True):
                _is_definition(trial, definition, name, tool, why)
            why = "The model calls the offered name, so that is the key. Include every tool."
            trial.equal(got[1], names, why, what="true_names")
    why = "Both tools get the same legal name, so a call could reach the wrong one."
    trial.raises(answer, _registry(f"a.{n}", f"a_{n}"), error=ValueError, why=why)


def _registry(*names: str) -> ToolRegistry:
    return ToolRegistry(
        Tool(name, f"Does {name}.", {"type": "object", "properties": {name: {}}}, dict)
        for name in names
    )


def _is_definition(trial: Trial, got: Message, name: str, tool: Tool, about_name: str) -> None:
    function = {"name": name, "description": tool.description, "parameters": tool.parameters}
    if isinstance(got.get("function"), dict):
        trial.equal(got["function"].get("name"), name, about_name, what="the offered name")
    why = 'Compare it with CHECK_ROOM. All three parts of the tool go inside "function".'
    trial.equal(got, {"type": "function", "function": function}, why)


@exercise(
    "result-message",
    praise="Every call gets its result, so the service has no reason to refuse the next request.",
    nudge="Three things can fail: reading the JSON, finding the name, and the tool. One `try` "
    "can hold them all.",
    outline="""Try:
            turn the call's arguments into a dict with json.loads
            look up the true name; if there is none, keep the name as it is
            call the tool, and turn its value into a string
        On any Exception, the content is "Error: " and the error.
        Return a dict with a role, a tool_call_id and the content.""",
    forbid=[ChatProtocol],
)
def result_message(trial: Trial, answer: Any) -> None:
    n = trial.rng.randrange(10, 99)
    ran: list[int] = []

    def greet(room: int) -> str:
        ran.append(room)
        return f"Hello, room {room}."

    def rooms(free: bool) -> list[int]:
        return [n, n + 1] if free else []

    def book(room: int) -> str:
        raise ToolError(f"Room {room} is taken.") if room else ZeroDivisionError("no rooms")

    tools = ToolRegistry({"greet": greet, "the_desk.rooms": rooms, "book": book})
    true_names = {"greet": "greet", "the_desk_rooms": "the_desk.rooms", "book": "book"}
    failed = "An error is a result too. Catch it, and send `Error: ` and its message."
    cases: list[tuple[str, str, str | None, Why]] = [
        ("greet", f'{{"room": {n}}}', f"Hello, room {n}.", _own_error),
        ("the_desk_rooms", '{"free": true}', str([n, n + 1]), "Look in `true_names` first."),
        ("book", f'{{"room": {n}}}', f"Error: Room {n} is taken.", failed),
        ("book", '{"room": 0}', "Error: no rooms", "A tool can raise any kind of Exception."),
        ("greet", f'{{"room": {n}', None, "Reading the JSON can fail too. Is it inside the `try`?"),
        ("fly", "{}", None, "The model can invent a name. That call needs a result too."),
    ]
    for name, arguments, content, why in cases:
        call = chat_call(f"call_{trial.rng.randrange(1000, 9999)}", name, arguments)
        with trial.case(f"the call {call}", crash=why):
            ran.clear()
            got = answer(copy.deepcopy(call), tools, dict(true_names))
            _answers(trial, got, call["id"])
            if content is None:
                is_error = got["content"].startswith("Error: ")
                text = show(got["content"])
                trial.require(is_error, expected="'Error: ...'", got=text, why=failed)
                trial.require(
                    name in true_names or name in got["content"],
                    expected=f"an error that shows the name {name!r}",
                    got=text,
                    why="The model must see which name was wrong. Keep an unknown name as it is.",
                )
            elif not _reports(got["content"], content):
                trial.equal(got["content"], content, why, what="content")
            trial.require(len(ran) < 2, expected="one run of the tool", got=f"{len(ran)} runs")


def _reports(got: str, expected: str) -> bool:
    """Is this the expected error? It may say more, such as the type that lesson 06 asked for."""
    message = expected.removeprefix("Error: ")
    return message != expected and got.startswith("Error: ") and message in got


def _own_error(got: object) -> str:
    """Why the simplest call went wrong. The answer's `try` also catches its own mistakes."""
    if "mapping" in str(got):
        return "`arguments` is a string. Turn it into a dictionary with `json.loads`."
    if "Bad arguments" in str(got):
        return "Spread the dictionary with `**`, so that each entry is a named argument."
    if "'dict' object has no attribute" in str(got):
        return "The call is a dictionary, so read its parts with square brackets."
    if isinstance(got, Exception) or str(got).startswith("Error"):
        return "This call is good, and the tool works. The error comes from your own code."
    return "The content is only what the tool returned."


def _answers(trial: Trial, got: Any, call_id: str) -> None:
    why = NO_RETURN if got is None else "Return a whole message, not only its text."
    trial.require(isinstance(got, dict), expected="a dictionary", got=show(got), why=why)
    trial.equal(got.get("role"), "tool", "A result has a role of its own now.", what="role")
    why = "The result must repeat the id of the call that it answers."
    trial.equal(got.get("tool_call_id"), call_id, why, what="tool_call_id")
    content, why = got.get("content"), "The service refuses a content that is not text."
    trial.require(isinstance(content, str), expected="a string", got=show(content), why=why)


class _Doubler:
    """The `run_call` that a check passes in. It remembers each number that it doubled."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.numbers: list[int] = []

    def __call__(self, call: Any) -> Message:
        self.trial.require(
            isinstance(call, dict) and "function" in call and "id" in call,
            expected='run_call to get a dictionary with an "id" and a "function"',
            got=show(call),
            why="`run_call` takes one call in OpenAI's shape, as a plain dictionary.",
        )
        arguments = call["function"]["arguments"]
        why = "In OpenAI's shape, the arguments are a string of JSON. `json.dumps` writes one."
        is_json = isinstance(arguments, str) and "'" not in arguments
        self.trial.require(is_json, expected="arguments as JSON", got=show(arguments), why=why)
        self.numbers.append(number := json.loads(arguments)["number"])
        return {"role": "tool", "tool_call_id": call["id"], "content": str(2 * number)}


@exercise(
    "native-loop",
    praise="This loop speaks the real protocol. It can run on a real model as it is.",
    nudge="Start from your loop in lesson 01. What takes the place of `parse_reply`?",
    outline="""Repeat max_turns times:
            send the request, and take its first choice
            if its finish_reason is "length", return None
            turn its message into a dict, and append it
            if it has no tool_calls, return its content
            for each call, append run_call(call)
        After the loop, return None.""",
    forbid=[AgentLoop, ChatProtocol],
)
def native_loop(trial: Trial, answer: Any) -> None:
    a, b, c = trial.rng.sample(range(10, 99), 3)
    final = Completion(f"The number is {2 * c}.")
    script, definitions = Script(trial, "chat"), [{"type": "function", "function": double_tool()}]
    done, spent = "The model has answered. Return its content.", "Stop after `max_turns` requests."
    cut = "A reply that was cut off is not an answer, and its calls must not run."
    two_calls = doubling(b, c, text="I will do both.")
    for doing, replies, max_turns, cap, expected, why in [
        ("answers at once", [final], 5, 900, final.text, done),
        ("calls a tool, then answers", [doubling(a), final], 5, 900, final.text, done),
        ("writes text and two calls, then answers", [two_calls, final], 2, 900, final.text, done),
        ("never stops calling", [doubling(a), doubling(b)], 2, 900, None, spent),
        ("is cut off in its answer", [final], 5, 2, None, cut),
        ("is cut off in a call", [doubling(a)], 5, 2, None, cut),
    ]:
        with trial.case(f"a model that {doing}, with max_turns={max_turns}", crash=likely_cause):
            script.play(replies, why)
            messages, run_call = [{"role": "user", "content": "Go."}], _Doubler(trial)
            settings = {"model": f"toy-{a}", "max_completion_tokens": cap}
            if why == cut:
                run_call = _NothingMayRun(trial, why)
            got = answer(script.client, messages, definitions, run_call, max_turns, **settings)
            script.require_all_played()
            script.require_sent("Pass `definitions` as `tools`.", tools=definitions)
            script.require_sent("Pass all of `**settings` on to `create`.", **settings)
            trial.equal(got, expected, why)
            if why != cut:
                _kept_the_history(trial, messages, replies, run_call.numbers)
                sent = script.llm.requests[-1]["messages"]
                before = len(messages) - 1 - len(replies[-1].calls)
                why = "The model remembers nothing. Send the whole list each time."
                trial.equal(len(sent), before, why, what="messages in the last request")


class _NothingMayRun(_Doubler):
    def __init__(self, trial: Trial, why: str) -> None:
        super().__init__(trial)
        self.why = why

    def __call__(self, call: Any) -> Message:
        self.trial.require(False, expected="no call to run", got=show(call), why=self.why)
        return {}


def _kept_the_history(
    trial: Trial, messages: list[Any], replies: list[Completion], doubled: list[int]
) -> None:
    numbers = [call.kwargs["number"] for reply in replies for call in reply.calls]
    trial.equal(doubled, numbers, "Run each call once, in order.", what="numbers doubled")
    roles = ["user"]
    for reply in replies:
        roles += ["assistant", *["tool"] * len(reply.calls)]
    require_dicts(trial, messages, "messages")
    why = "Add each message to the list that you were given, the final answer too."
    trial.equal([m["role"] for m in messages], roles, why, what="roles afterwards")


@exercise(
    "anthropic-adapter",
    praise="Your tools and your `run_call` now work with a second company, and neither changed.",
    nudge="There are three translations: each definition, each call, and each result.",
    outline="""Make a flat tool of each definition["function"]: name, description, input_schema.
        Send the request. Append an assistant message with every block's to_dict().
        For each tool_use block:
            build an OpenAI call from its id, its name and json.dumps of its input
            give it to run_call, and put the content in a tool_result block
        With no results, return the text. Otherwise append them in one user message.""",
    forbid=[AgentLoop, MessagesProtocol],
)
def anthropic_adapter(trial: Trial, answer: Any) -> None:
    a, b, c = trial.rng.sample(range(10, 99), 3)
    script, tool = Script(trial, "messages"), double_tool()
    flat = {"name": "double", "description": tool["description"]}
    settings = {"model": f"toy-{a}", "max_tokens": 900}
    for doing, reply in [
        ("an answer", Completion(f"The number is {a}.")),
        ("one call", doubling(a)),
        ("some text and two calls", doubling(b, c, text="I will do both.")),
    ]:
        with trial.case(f"a reply with {doing}", crash=_adapter_crash):
            script.play([reply], "This function takes one turn. The loop is outside it.")
            messages = [{"role": "user", "content": "Go."}]
            definitions = [{"type": "function", "function": double_tool()}]
            got = answer(script.client, messages, definitions, _Doubler(trial), **settings)
            script.require_all_played()
            why = "Give each tool its name, its description and its `input_schema`."
            script.require_sent(why, tools=[flat | {"input_schema": tool["parameters"]}])
            script.require_sent("Pass all of `**settings` on to `create`.", **settings)
            why = "Return the text only when no block is a `tool_use`."
            trial.equal(got, None if reply.calls else reply.text, why)
            _holds_one_turn(trial, plain(messages), reply)


def _adapter_crash(error: Exception) -> str:
    if "tools" in str(error):
        return "Anthropic's definitions are flat, and the schema is called `input_schema`."
    if isinstance(error, AttributeError):
        return "Blocks of different types have different fields. Look at `type` first."
    return likely_cause(error)


def _holds_one_turn(trial: Trial, messages: list[Message], reply: Completion) -> None:
    roles = ["user", "assistant", *["user"] * bool(reply.calls)]
    why = "Append the model's message. If it made calls, all the results share one `user` message."
    trial.equal([message["role"] for message in messages], roles, why, what="roles afterwards")
    blocks = messages[1]["content"]
    require_dicts(trial, blocks, "the model's blocks")
    kinds = ["text"] * bool(reply.text) + ["tool_use"] * len(reply.calls)
    trial.equal([block["type"] for block in blocks], kinds, "Keep every block.", what="blocks")
    results = [
        {"type": "tool_result", "tool_use_id": b["id"], "content": str(2 * b["input"]["number"])}
        for b in blocks
        if b["type"] == "tool_use"
    ]
    if results:
        why = "`run_call` returns an OpenAI message. Move its content into a `tool_result` block."
        got = messages[2]["content"]
        require_dicts(trial, got, "`tool_result` blocks")
        # A good result may carry `"is_error": False`, which means the same as no flag.
        got = [{k: v for k, v in block.items() if (k, v) != ("is_error", False)} for block in got]
        trial.equal(got, results, why, what="results")


@exercise(
    "stream-deltas",
    praise="The pieces are whole calls again, ready for `run_call`.",
    nudge="Keep a dictionary from each index to the call that you are building for it.",
    outline="""For each delta, and each piece in its "tool_calls" (if it has any):
            if the piece's index is new, start a call with its id, its name and no arguments
            add the piece's arguments to the end of that call's arguments
        Return the calls as a list.""",
)
def stream_deltas(trial: Trial, answer: Any) -> None:
    first, second = (
        chat_call(f"call_{n}", "check_room", f'{{"room": {n}}}')
        for n in trial.rng.sample(range(100, 999), 2)
    )
    one, two = _pieces(first, 0, 5), _pieces(second, 1, 4)
    mixed = [piece for pair in zip_longest(one, two) for piece in pair if piece]
    joined = "Join all the pieces of `arguments`, the first too, and keep them as a string. "
    by_index = "Only `index` says which call a piece belongs to. It may not be the latest call."
    empty = 'Some deltas have no "tool_calls" key.'
    for deltas, calls, why in [
        (_deltas(one), [first], joined + "A whole call has no `index`."),
        ([{"role": "assistant"}, *_deltas(one), {}], [first], empty),
        ([{"content": "Hello."}], [], empty),
        (_deltas(one + two), [first, second], by_index),
        (_deltas(mixed), [first, second], by_index),
        ([{"tool_calls": mixed}], [first, second], "One delta may hold several pieces."),
    ]:
        trial.returns(answer, deltas, expected=calls, why=partial(_not_whole, why), crash=why)


def _not_whole(why: str, got: object) -> str:
    return (
        why if isinstance(got, list) else "Return a list. `list(d.values())` makes one of a dict."
    )


def _pieces(call: Message, index: int, size: int) -> list[Message]:
    name, text = call["function"]["name"], call["function"]["arguments"]
    head, *rest = (text[start : start + size] for start in range(0, len(text), size))
    opening = {"index": index, **chat_call(call["id"], name, head)}
    return [opening, *({"index": index, "function": {"arguments": part}} for part in rest)]


def _deltas(pieces: list[Message]) -> list[Message]:
    return [{"tool_calls": [piece]} for piece in pieces]
