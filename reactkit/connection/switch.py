"""`connect()`, and the connection that it returns."""

from dataclasses import dataclass
from typing import Any

from reactkit.agent.loop import AgentLoop
from reactkit.agent.registry import Tools
from reactkit.agent.reply import Usage
from reactkit.connection.clients import client_for
from reactkit.connection.keys import Key, key_for
from reactkit.connection.meter import Meter
from reactkit.connection.target import choose
from reactkit.connection.vendors import TOY, settings_for

MAX_TOKENS = 200_000
BUDGET = 1_000_000


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Connection:
    """A model, ready to use: `client.….create(model=model, …, **settings)`, or `agent(tools)`."""

    client: Any  # a real openai.OpenAI, or anthropic.Anthropic for "messages"
    model: str
    protocol: str
    settings: dict[str, Any]  # the request fields that this model needs
    address: str | None  # None for the toy, which runs in this process
    _meter: Meter

    @property
    def is_toy(self) -> bool:
        return self.address is None

    @property
    def spent(self) -> Usage:
        """The tokens of every request so far."""
        return self._meter.spent

    def agent(self, tools: Tools = (), **loop_options: Any) -> AgentLoop:
        """An AgentLoop on this model. Any `settings` are added to the connection's own."""
        settings = self.settings | dict(loop_options.pop("settings", None) or {})
        options = {"protocol": self.protocol, "model": self.model, **loop_options}
        return AgentLoop(self.client, tools, settings=settings, **options)

    def __repr__(self) -> str:
        where = "(offline)" if self.is_toy else f"at {self.address}"
        spent = f"{self.spent.total_tokens:,} of {self._meter.cap:,} tokens spent"
        return f"<Connection to {self.model} {where}, {self.protocol} protocol: {spent}>"


def connect(
    model: str | None = None,
    *,
    protocol: str = "text",
    base_url: str | None = None,
    api_key: str | None = None,
    max_tokens: int = MAX_TOKENS,
    budget: int | None = None,
) -> Connection:
    """Connect to the toy, or to the model that is named here or in REACTKIT_MODEL.

    `model` is a vendor, for its default model ("openai", "anthropic"); a vendor and a model
    ("ollama/NAME"); or the name of a model at `base_url`. `max_tokens` caps the input and output
    of this connection's requests together. `budget` caps those of every connection to a real model
    since Python started. By default it is a million tokens, or `max_tokens` if that is more.
    """
    if not isinstance(model, str | None):
        raise TypeError(f"model must be a name, such as 'openai', not a {type(model).__name__}.")
    _check_limit("max_tokens", max_tokens)
    budget = max(BUDGET, max_tokens) if budget is None else budget
    _check_limit("budget", budget)
    target = choose(model, protocol, base_url)
    is_toy = target.vendor is TOY
    meter = Meter(max_tokens, None if is_toy else budget)
    client = client_for(target, Key() if is_toy else key_for(target, api_key), meter)
    settings = settings_for(target.model, protocol)
    address = None if is_toy else str(target.url)
    return Connection(client, target.model, protocol, settings, address, meter)


def _check_limit(name: str, tokens: object) -> None:
    if not (isinstance(tokens, int | float) and tokens >= 1):
        raise ValueError(f"{name} must be a number, at least 1, not {tokens!r}.")
