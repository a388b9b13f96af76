"""Reading the items of a Responses request, and the rules that tie them together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from reactkit.agent.arguments import call_from_json
from reactkit.toy.prompt import Entry
from reactkit.toy.wire.content import join_turns, read_text
from reactkit.toy.wire.errors import ApiError
from reactkit.toy.wire.fields import Field
from reactkit.toy.wire.repeats import Rereader
from reactkit.toy.wire.seal import unseal

VENDOR = "openai"
INPUT_PARTS = ("input_text", "input_image", "input_file")
OUTPUT_PARTS = ("output_text", "refusal")

# This API refuses keys that it does not know, such as those that `model_dump()` adds.
COMMON_KEYS = {"type", "id", "status"}
KEYS = {
    "message": {"role", "content", "phase"},
    "reasoning": {"summary", "content", "encrypted_content"},
    "function_call": {"call_id", "name", "arguments", "caller", "namespace", "async"},
    "function_call_output": {"call_id", "output", "name", "caller", "namespace"},
    "item_reference": set(),
}
OUTPUT_PART_KEYS = {"text", "annotations", "logprobs", "refusal"}


@dataclass(frozen=True, slots=True)
class Item:
    kind: str
    id: str
    entry: Entry
    reasoning_id: str = ""  # of the reasoning item that the service sent just before this one
    stored_size: int = 0  # in bytes, if the item came from the store


type Recall = Callable[[str], Item | None]  # finds a stored item by its id
type Reading = tuple[list[Item], tuple[Entry, ...]]  # the items, and the entries that they make


def read_items(listed: Field, recall: Recall, rereader: Rereader[Reading]) -> Reading:
    if isinstance(listed.value, str):
        task = Entry("user", listed.value)
        return [Item("message", "", task)], (task,)
    if not isinstance(listed.value, list):
        raise listed.wrong_type("one of a string or array of objects")

    def go_on(known: Reading | None, new: list[Field]) -> Reading:
        items, entries = known or ([], ())
        if any(item.stored_size for item in items):  # the store may have changed since
            items, entries, new = [], (), listed.each()
        more = [read_item(item, recall) for item in new]
        ending = join_turns([*entries[-1:], *(item.entry for item in more)])
        return items + more, entries[:-1] + ending

    return rereader.read(listed, None, go_on)


def read_item(item: Field, recall: Recall) -> Item:
    only_id = item.need(dict).keys() - {"type"} == {"id"}
    kind = item["type"].one_of(KEYS, "item_reference" if only_id else "message")
    _check_keys(item, KEYS[kind])
    if kind == "item_reference":
        return _stored(item, recall)
    if kind == "reasoning":
        return _read_reasoning(item, recall)
    if kind == "message":
        entry = _read_message(item)
    elif kind == "function_call":
        name, arguments = item["name"].need(str), item["arguments"].need(str)
        call = call_from_json(name, arguments, item["call_id"].need(str))
        entry = Entry("assistant", calls=(call,))
    else:
        text = read_text(item["output"], INPUT_PARTS)
        entry = Entry("tool", text, call_id=item["call_id"].need(str))
    return Item(kind, item["id"].get(str, ""), entry)


def check_reasoning_pairs(items: Sequence[Item], recall: Recall) -> None:
    """Reasoning travels with the items that it led to, unless their ids are dropped too."""
    seen = set()
    for item, following in zip_longest(items, items[1:]):
        seen.add(item.id)
        stored = recall(item.id)
        if stored and stored.reasoning_id and stored.reasoning_id not in seen:
            missing = f"'reasoning' item: '{stored.reasoning_id}'"
        elif item.kind == "reasoning" and not (following and following.entry.role == "assistant"):
            missing = "following item"
        else:
            continue
        what = f"Item '{item.id}' of type '{item.kind}'"
        raise ApiError(f"{what} was provided without its required {missing}.", "input")


def check_call_pairs(entries: Sequence[Entry]) -> None:
    answered: dict[str, bool] = {}
    for entry in entries:
        answered |= {call.id: False for call in entry.calls}
        if entry.role == "tool":
            if entry.call_id not in answered:
                what = f"function call output with call_id {entry.call_id}"
                raise ApiError(f"No tool call found for {what}.", "input")
            answered[entry.call_id] = True
    for call_id, done in answered.items():
        if not done:
            raise ApiError(f"No tool output found for function call {call_id}.", "input")


def _read_message(item: Field) -> Entry:
    role, content = (
        item["role"].one_of(["user", "assistant", "system", "developer"]),
        item["content"],
    )
    if role != "assistant":
        return Entry("user" if role == "user" else "system", read_text(content, INPUT_PARTS))
    text = read_text(content, (*OUTPUT_PARTS, "input_text"))
    for part in () if isinstance(content.value, str) else content.each():
        _check_keys(part, OUTPUT_PART_KEYS)
    return Entry("assistant", text)


def _read_reasoning(item: Field, recall: Recall) -> Item:
    item["summary"].need(list)
    if "status" in item.value and not item["status"]:
        raise _unknown(item["status"])
    if not item["encrypted_content"]:
        return _stored(item, recall)
    sealed = item["encrypted_content"].need(str)
    match unseal(VENDOR, sealed):
        case [str(reasoning)]:
            entry = Entry("assistant", reasoning=reasoning)
            return Item("reasoning", item["id"].get(str, ""), entry)
    message = f"The encrypted content {sealed[:4]}...{sealed[-4:]} could not be verified."
    raise ApiError(message, code="invalid_encrypted_content")


def _stored(item: Field, recall: Recall) -> Item:
    if stored := recall(item["id"].need(str)):
        return stored
    raise ApiError(
        f"Item with id '{item['id'].value}' not found. Items are not persisted when `store` is "
        "set to false. Try again with `store` set to true, or remove this item from your input.",
        "input",
        status=404,
    )


def _check_keys(holder: Field, known: set[str]) -> None:
    for key in holder.value:
        if key not in known and key not in COMMON_KEYS:
            raise _unknown(holder[key])


def _unknown(field: Field) -> ApiError:
    return ApiError(f"Unknown parameter: '{field.path}'.", field.path, "unknown_parameter")
