"""Count the tokens that a connection spends, and refuse the request that would pass its cap."""

from threading import Lock
from typing import Any

from reactkit.agent.reply import Usage
from reactkit.connection.errors import TokenCapReached

BYTES_PER_TOKEN = 4  # for estimates, until the service gives its own count


class Meter:
    """One connection's count. A real model's also goes on the count that all of them share."""

    shared = 0  # tokens, since Python started
    _lock = Lock()  # subagents spend from several threads

    def __init__(self, cap: float, budget: float | None = None) -> None:
        self.cap = cap
        self.budget = budget  # for the shared count; None if these tokens cost nothing
        self.spent = Usage()

    def open_bill(self, request_size: int) -> "Bill":
        """Charge for a request before it is sent, so that one that never ends still counts."""
        estimate = Usage(_tokens(request_size))
        with self._lock:
            if self.budget and Meter.shared + estimate.total_tokens > self.budget:
                raise TokenCapReached(
                    f"Stopped: your connections have spent {Meter.shared:,} tokens in all, and the "
                    f"next request would pass their budget of {self.budget:,}. If no loop is "
                    "running away, call connect() again with a larger budget."
                )
            if self.spent.total_tokens + estimate.total_tokens > self.cap:
                raise TokenCapReached(
                    f"Stopped: this connection has spent {self.spent.total_tokens:,} tokens, and "
                    f"the next request would pass its cap of {self.cap:,}. If your loop is not "
                    "running away, call connect() again, with a larger max_tokens if you need it."
                )
            self._add(estimate)
        return Bill(self, estimate)

    def correct(self, old: Usage, new: Usage) -> None:
        change = Usage(
            new.input_tokens - old.input_tokens,
            new.output_tokens - old.output_tokens,
            new.cached_tokens - old.cached_tokens,
            new.reasoning_tokens - old.reasoning_tokens,
        )
        with self._lock:
            self._add(change)

    def _add(self, usage: Usage) -> None:
        self.spent += usage
        if self.budget:
            Meter.shared += usage.total_tokens


class Bill:
    """The cost of one request, corrected as its reply arrives."""

    def __init__(self, meter: Meter, estimate: Usage) -> None:
        self._meter, self._estimate, self._charged = meter, estimate, estimate
        self._reported: dict[str, Any] = {}
        self._uncounted = 0  # output that came after the service's last count

    def read(self, event: dict[str, Any]) -> None:
        """Take in a whole reply, or one event of a stream, from any of the three APIs."""
        holder = event.get("response") or event.get("message") or event
        usage = holder.get("usage") if isinstance(holder, dict) else None
        counts = {k: v for k, v in usage.items() if v} if isinstance(usage, dict) else {}
        if counts:
            self._reported |= counts  # Messages gives the input first and the output last
            self._uncounted = 0
        else:
            written = [event.get(part) for part in ("choices", "delta", "output", "content")]
            self._uncounted += _tokens(_text_size(written))
        counted = _usage(self._reported, self._estimate.input_tokens)
        self._charge(counted + Usage(0, self._uncounted))

    def cancel(self) -> None:
        """The service refused the request, or never got it."""
        self._charge(Usage())

    def _charge(self, usage: Usage) -> None:
        self._meter.correct(self._charged, usage)
        self._charged = usage


def _usage(counts: dict[str, Any], estimated_input: int) -> Usage:
    def count(*names: str) -> int:
        return sum(value for name in names if isinstance(value := counts.get(name), int))

    for name in [name for name in counts if name.endswith("_details")]:
        if isinstance(details := counts[name], dict):
            counts = details | counts
    # Anthropic counts cached tokens apart from the input; OpenAI counts them in it.
    cache = count("cache_read_input_tokens", "cache_creation_input_tokens")
    read = count("prompt_tokens") or count("input_tokens") + cache
    written = count("completion_tokens") or count("output_tokens")
    return Usage(
        read or estimated_input,
        max(written, count("total_tokens") - read),  # some count reasoning only in the total
        count("cached_tokens") or count("cache_read_input_tokens"),
        count("reasoning_tokens", "thinking_tokens"),
    )


def _text_size(value: Any) -> int:
    match value:
        case str():
            return len(value.encode(errors="replace"))
        case list():
            return sum(map(_text_size, value))
        case dict():
            return sum(_text_size(item) for name, item in value.items() if name != "type")
    return 0


def _tokens(size: int) -> int:
    return -(-size // BYTES_PER_TOKEN)
