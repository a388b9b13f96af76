"""The toy's tokenizer: four characters make a token, which is about right for English."""

from typing import NamedTuple

CHARS_PER_TOKEN = 4
TOKENS_PER_ENTRY = 3  # real formats also spend a few tokens to mark each message


def count_tokens(text: str) -> int:
    return -(-len(text) // CHARS_PER_TOKEN)


class Section(NamedTuple):
    """The tool list, or one entry, as the model reads it."""

    tokens: int
    texts: tuple[str, ...]
