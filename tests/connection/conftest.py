import json
import os

import httpx2
import pytest

from reactkit.connection import clients
from reactkit.connection.meter import Meter
from reactkit.connection.vendors import TOY
from reactkit.toy import ScriptedLLM
from reactkit.toy.clients import transport_for

PREFIXES = ("OPENAI_", "ANTHROPIC_", "GEMINI_", "OPENROUTER_", "REACTKIT_", "BINDER_")
KEPT = "REACTKIT_NO_SKIPS"


class FakeInternet:
    """Stands in for every address. It answers like a model, unless `reply` is replaced."""

    def __init__(self):
        self.requests = []
        self._model = transport_for(ScriptedLLM(lambda _: "Final Answer: yes, it is so").service)
        self.reply = self.like_a_model

    def like_a_model(self, request):
        api = next(
            end for end in ("chat/completions", "responses", "messages") if end in request.url.path
        )
        moved = httpx2.Request("POST", f"http://toy.invalid/v1/{api}", content=request.content)
        return self._model.handle_request(moved)

    def answer_with(self, status, body=None, **options):
        self.reply = lambda _: httpx2.Response(status, json=body, **options)

    def stream(self, *events):
        raw = "".join(f"data: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)
        headers = {"content-type": "text/event-stream"}
        one_byte_at_a_time = [bytes([byte]) for byte in raw.encode()]
        self.reply = lambda _: httpx2.Response(
            200, headers=headers, content=iter(one_byte_at_a_time)
        )

    @property
    def last_body(self):
        return json.loads(self.requests[-1].content)

    def __call__(self, request):
        self.requests.append(request)
        return self.reply(request)


@pytest.fixture(autouse=True)
def internet(monkeypatch):
    """Lets connect() name real models, and makes sure that no request leaves the process."""
    for name in [name for name in os.environ if name.startswith(PREFIXES) and name != KEPT]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REACTKIT_TOY_ONLY", "0")
    monkeypatch.setattr(Meter, "shared", 0)
    fake, real = FakeInternet(), clients.open_network

    def open_network(target):
        if target.vendor is TOY:
            return real(target)
        return httpx2.Client(transport=httpx2.MockTransport(fake))

    fake.real_network = real
    monkeypatch.setattr(clients, "open_network", open_network)
    return fake


@pytest.fixture
def keys(monkeypatch):
    keys = {
        "OPENAI_API_KEY": "sk-proj-dummy0000000000openai",
        "ANTHROPIC_API_KEY": "sk-ant-dummy00000000anthropic",
        "GEMINI_API_KEY": "AIzaDummy00000000000000gemini",
        "OPENROUTER_API_KEY": "sk-or-dummy00000000openrouter",
    }
    for name, key in keys.items():
        monkeypatch.setenv(name, key)
    return keys


@pytest.fixture
def ask():
    """One request, as a student's own loop makes it."""

    def ask(llm, text="What is 17 * 23?", **options):
        request = {"model": llm.model, **llm.settings, **options}
        messages = [{"role": "user", "content": text}]
        if llm.protocol == "messages":
            return llm.client.messages.create(messages=messages, **request)
        if llm.protocol == "responses":
            return llm.client.responses.create(input=messages, **request)
        return llm.client.chat.completions.create(messages=messages, **request)

    return ask
