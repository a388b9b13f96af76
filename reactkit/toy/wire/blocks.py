"""Reading the turns of a Messages request, and the rules that tie them together."""

from collections.abc import Iterator

from reactkit.agent.reply import Call
from reactkit.toy.prompt import Entry
from reactkit.toy.wire.content import join_turns, read_text
from reactkit.toy.wire.errors import ApiError
from reactkit.toy.wire.fields import Field
from reactkit.toy.wire.repeats import Rereader
from reactkit.toy.wire.thinking import Mark, Thinking

PLAIN = ("text", "image", "document", "search_result", "tool_reference")
RESULT_TYPES = (str, list, type(None))
BLOCKS = {
    "system": PLAIN,
    "user": (*PLAIN, "tool_result"),
    "assistant": ("text", "tool_use", "thinking", "redacted_thinking"),
}


type Reading = tuple[tuple[Entry, ...], Mark]  # the entries so far, and the thinking after them


def read_turns(body: Field, thinking: Thinking, rereader: Rereader[Reading]) -> tuple[Entry, ...]:
    system = read_text(body["system"], ["text"]) if body["system"] else ""
    opening = (Entry("system", system),) if system else ()
    for entry in opening:
        thinking.follow(entry)

    def go_on(known: Reading | None, messages: list[Field]) -> Reading:
        # A request that was accepted left no call waiting, so the new turns stand on their own.
        entries, mark = known or (opening, thinking.mark())
        thinking.skip_to(mark)
        return entries + _read_turns(messages, thinking), thinking.mark()

    return rereader.read(body["messages"].filled(), (system, thinking.mark()), go_on)[0]


def _read_turns(messages: list[Field], thinking: Thinking) -> tuple[Entry, ...]:
    roles = [message["role"].one_of(BLOCKS) for message in messages]
    turns = [
        _blocks(message["content"], role) for message, role in zip(messages, roles, strict=True)
    ]
    _check_pairs(messages, roles, turns)
    spoken = [role for role in roles if role != "system"]
    if spoken[-1:] == ["assistant"]:
        raise ApiError(
            "This model does not support assistant message prefill. "
            "The conversation must end with a user message."
        )

    entries = []
    latest = max((n for n, role in enumerate(roles) if role == "assistant"), default=None)
    for place, (role, blocks) in enumerate(zip(roles, turns, strict=True)):
        for entry in _read_turn(role, blocks, thinking, place == latest):
            entries.append(entry)
            thinking.follow(entry)
    return join_turns(entries)


type Blocks = dict[str, list[Field]]  # one turn's blocks, by their type


def _blocks(content: Field, role: str) -> Blocks:
    if isinstance(content.value, str):
        return {"text": [Field({"text": content.value})]}
    content.need(list)
    blocks: Blocks = {}
    for block in content.each():
        kind = block["type"].one_of(BLOCKS[role]).removeprefix("redacted_")
        blocks.setdefault(kind, []).append(block)
    return blocks


def _read_turn(role: str, blocks: Blocks, thinking: Thinking, latest: bool) -> Iterator[Entry]:
    text = "\n".join([block["text"].need(str) for block in blocks.get("text", ())])
    if role == "assistant":
        reasoning = "".join([thinking.open(block, latest) for block in blocks.get("thinking", ())])
        yield Entry(
            "assistant", text, tuple(map(_read_call, blocks.get("tool_use", ()))), reasoning
        )
        return
    yield from map(_read_result, blocks.get("tool_result", ()))
    if text or "tool_result" not in blocks:
        yield Entry("user" if role == "user" else "system", text)


def _read_call(block: Field) -> Call:
    return Call(block["name"].need(str), (), block["input"].need(dict), block["id"].need(str))


def _read_result(block: Field) -> Entry:
    content = block["content"]
    if not isinstance(content.value, RESULT_TYPES):
        rule = "`tool_result` content must either be a string or a list of content blocks"
        raise ApiError(f"{content.dotted}: {rule}")
    text = read_text(content, PLAIN) if content else ""
    failed = block["is_error"].get(bool, False)
    return Entry("tool", text, call_id=block["tool_use_id"].value, is_error=failed)


def _check_pairs(messages: list[Field], roles: list[str], turns: list[Blocks]) -> None:
    """Each call has its result in the next user turn, before any text. Same-role turns merge."""
    waiting: dict[str, None] = {}
    asked_at, last_role = None, ""
    for message, role, blocks in zip(messages, roles, turns, strict=True):
        if role == "assistant":
            if waiting and last_role == "user":
                break
            waiting |= {block["id"].need(str): None for block in blocks.get("tool_use", ())}
            asked_at = message.key
        elif role == "user" and not _take_results(blocks, waiting):
            break
        last_role = last_role if role == "system" else role
    if waiting:
        raise ApiError(
            f"messages.{asked_at}: `tool_use` ids were found without `tool_result` blocks "
            f"immediately after: {', '.join(waiting)}. Each `tool_use` block must have a "
            "corresponding `tool_result` block in the next message."
        )


def _take_results(blocks: Blocks, waiting: dict[str, None]) -> bool:
    """Strike off the calls that a turn answers. False if something else comes too early."""
    for place, block in enumerate(blocks.get("tool_result", ())):
        if block.key != place and waiting:
            return False
        call_id = block["tool_use_id"].need(str)
        if call_id not in waiting:
            raise ApiError(
                f"{block.dotted}: unexpected `tool_use_id` found in `tool_result` blocks: "
                f"{call_id}. Each `tool_result` block must have a corresponding `tool_use` block "
                "in the previous message."
            )
        del waiting[call_id]
    return not waiting or blocks.keys() == {"tool_result"}
