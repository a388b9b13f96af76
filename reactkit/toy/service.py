"""The service round a model: bytes in, bytes out, with no socket. It holds all the state."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from threading import RLock
from typing import Any

from pydantic_core import from_json

from reactkit.toy.cache import PromptCache
from reactkit.toy.outages import Outage
from reactkit.toy.output import emit
from reactkit.toy.prompt import Completion, Prompt
from reactkit.toy.store import Store
from reactkit.toy.tokens import Section
from reactkit.toy.wire.chat import Chat
from reactkit.toy.wire.errors import ApiError, check_size
from reactkit.toy.wire.exchange import CREATED, Intake, Json, Wire
from reactkit.toy.wire.fields import Field
from reactkit.toy.wire.messages import Messages
from reactkit.toy.wire.responses import Responses
from reactkit.toy.wire.seal import digest

MODELS = ("toy", "toy-reasoning")
NOT_SETTINGS = {"messages", "input", "stream", "stream_options"}
WINDOW = 200_000  # the most tokens that a request may hold, unless the toy is given another size


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    headers: dict[str, str]
    body: bytes


class Service:
    def __init__(
        self,
        model: Callable[[Prompt], Completion],
        outages: Iterable[Outage] = (),
        seed: int = 0,
        window: int = WINDOW,
    ) -> None:
        if not isinstance(window, int) or window < 1:
            raise ValueError(f"The window is a number of tokens, at least 1, not {window!r}.")
        self._window, self._cache = window, PromptCache()
        self._model, self._outages, self._seed = model, tuple(outages), seed
        self._wires: dict[str, Wire] = {
            "/v1/chat/completions": Chat(),
            "/v1/responses": Responses(),
            "/v1/messages": Messages(),
        }
        self._bodies = Store[bytes](max_count=1000)
        self._failures = Store[int](max_count=1000)
        self._numbers = count()
        self._lock = RLock()  # subagents share a client across threads

    def handle(self, method: str, path: str, body: bytes) -> HttpReply:
        """Answer one HTTP request. Only a bug in a plan, quirk or script raises."""
        try:
            if (method, path) == ("GET", "/v1/models"):
                return _json_reply(200, _model_list(), {})
            if method != "POST" or path not in self._wires:
                raise ApiError(f"The toy has nothing at {method} {path}.", status=404)
            return self._answer(self._wires[path], body)
        except ApiError as error:
            return error_reply(path, error)

    def requests(self) -> list[Json]:
        with self._lock:
            return [from_json(body) for body in self._bodies.values()]

    def _answer(self, wire: Wire, raw: bytes) -> HttpReply:
        body = _parse(raw)
        streamed = body["stream"].get(bool, False)
        with self._lock:
            self._bodies.put(next(self._numbers), raw, len(raw))
            request = wire.read(body)
            parts = request.prompt.sections()
            tokens = sum(part.tokens for part in parts)
            if tokens > self._window:
                raise wire.overflow(tokens, self._window)
            request_id = self._id_of(body, parts)
            self._maybe_fail(request_id)
            owner = wire, body["model"].value
            cache = self._cache.use(owner, request.prompt, parts) if request.caches else (0, 0)
        output = emit(request, self._model(request.prompt), request_id, Intake(tokens, *cache))
        with self._lock:
            reply = request.write(output)
        if not streamed:
            return _json_reply(200, reply, {})
        events = "".join(wire.stream(reply, body))
        return HttpReply(200, {"content-type": "text/event-stream"}, events.encode())

    def _id_of(self, body: Field, parts: list[Section]) -> str:
        """It depends on what is asked, not on how or when, so a notebook's output never varies."""
        settings = {key: value for key, value in body.value.items() if key not in NOT_SETTINGS}
        read = "\n".join([text for part in parts for text in part.texts])
        return digest([self._seed, settings, sha256(read.encode()).hexdigest()])

    def _maybe_fail(self, request_id: str) -> None:
        failures = self._failures.get(request_id) or 0
        for outage in self._outages:
            if outage.strikes(request_id, failures):
                self._failures.put(request_id, failures + 1)
                raise outage.error()
        self._failures.discard(request_id)


def error_reply(path: str, error: ApiError) -> HttpReply:
    """An error in the shape of the API that lives at `path`."""
    body = error.for_anthropic() if path.startswith("/v1/messages") else error.for_openai()
    return _json_reply(error.status, body, error.headers)


def _parse(raw: bytes) -> Field:
    check_size(len(raw))
    try:
        body = from_json(raw, allow_inf_nan=False)  # it also refuses nesting past 200 levels
    except ValueError as error:
        raise ApiError(f"The request body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise ApiError("The request body must be a JSON object.")
    return Field(body)


def _model_list() -> Json:
    """Both vendors list their models at one path, so each entry has the fields of both."""
    openai = {"object": "model", "created": CREATED, "owned_by": "reactkit"}
    anthropic = {"type": "model", "created_at": "2026-01-01T00:00:00Z", "lifecycle": "active"}
    models = [{"id": name, "display_name": name, **openai, **anthropic} for name in MODELS]
    return {"object": "list", "data": models, "has_more": False}


def _json_reply(status: int, body: Any, headers: dict[str, str]) -> HttpReply:
    headers = {"content-type": "application/json", **headers}
    return HttpReply(status, headers, json.dumps(body).encode())
