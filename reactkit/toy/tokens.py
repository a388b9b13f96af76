"""The toy's tokenizer: four characters make a token, which is about right for English."""

import json
from typing import NamedTuple

from reactkit.toy.prompt import Prompt

CHARS_PER_TOKEN = 4
TOKENS_PER_ENTRY = 3  # real formats also spend a few tokens to mark each message


def count_tokens(text: str) -> int:
    return -(-len(text) // CHARS_PER_TOKEN)


class Section(NamedTuple):
    """The tool list, or one entry, as the model reads it."""

    tokens: int
    texts: tuple[str, ...]


def sections(prompt: Prompt) -> list[Section]:
    tools = tuple(t.name + t.description + json.dumps(t.parameters) for t in prompt.tools)
    found = [Section(sum(map(count_tokens, tools)), tools)]
    for entry in prompt.entries:
        tokens = sum(map(count_tokens, entry.texts)) + TOKENS_PER_ENTRY
        found.append(Section(tokens, (entry.role, entry.call_id, *entry.texts)))
    return found
