import logging
import sys
import traceback
from types import SimpleNamespace

import httpx2
import pytest

from reactkit import connect
from reactkit.connection import ConnectError

GATEWAY = "https://gateway.invalid/v1"
SECRET = "dummy/0123+456789abcdef"


def sent(request):
    return f"{request.url} {request.headers.raw} {request.content}"


@pytest.mark.parametrize(
    ("name", "protocol"),
    [
        ("openai", "chat"),
        ("anthropic", "messages"),
        ("anthropic", "text"),
        ("gemini/x", "text"),
        ("openrouter/x", "text"),
    ],
)
def test_a_vendor_gets_its_own_key_and_no_other(name, protocol, keys, ask, internet):
    ask(connect(name, protocol=protocol))
    own = keys[f"{name.partition('/')[0].upper()}_API_KEY"]
    assert [key for key in keys.values() if key in sent(internet.requests[0])] == [own]
    assert internet.requests[0].headers["authorization"] == f"Bearer {own}"


@pytest.mark.parametrize("protocol", ["text", "messages"])
@pytest.mark.parametrize(
    "address",
    [
        "http://127.0.0.1:9999/v1",
        "https://api.openai.com.lookalike.invalid/v1",
        "https://lookalike.invalid/api.anthropic.com",
        "https://notopenrouter.ai/api/v1",
        "http://api.openai.com/v1",
        "https://api.anthropic.com:8443/v1",
    ],
)
def test_another_address_gets_nothing_from_the_environment(
    address, protocol, keys, ask, internet, monkeypatch
):
    for name in ("ORG_ID", "PROJECT_ID", "ADMIN_KEY", "AUTH_TOKEN", "CUSTOM_HEADERS"):
        value = "X-Gate: dummy\nAuthorization: dummy" if name == "CUSTOM_HEADERS" else "dummy"
        monkeypatch.setenv(f"OPENAI_{name}", value)
        monkeypatch.setenv(f"ANTHROPIC_{name}", value)
    monkeypatch.setenv("REACTKIT_BASE_URL", GATEWAY)
    monkeypatch.setenv("REACTKIT_API_KEY", SECRET)
    ask(connect("gpt-9", base_url=address, protocol=protocol))
    assert "dummy" not in sent(internet.requests[0]).lower()
    assert "authorization" not in internet.requests[0].headers


def test_the_organization_goes_to_openai(keys, ask, internet, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    ask(connect("openai"))
    assert internet.requests[0].headers["openai-organization"] == "org-1"


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
def test_a_key_that_was_set_up_for_a_gateway_goes_nowhere(vendor, keys, monkeypatch):
    monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", GATEWAY)
    with pytest.raises(ConnectError, match=f"unset {vendor.upper()}_BASE_URL"):
        connect(vendor)


def test_the_sdks_address_variable_moves_nothing(keys, ask, internet, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", GATEWAY)
    ask(connect("openai", api_key=keys["OPENAI_API_KEY"]))
    assert internet.requests[0].url.host == "api.openai.com"


def test_a_vendors_key_is_refused_for_any_other_address(keys, monkeypatch):
    with pytest.raises(ConnectError, match="belongs to OpenAI"):
        connect("x", base_url=GATEWAY, api_key=keys["OPENAI_API_KEY"])
    monkeypatch.setenv("OPENAI_API_KEY", keys["ANTHROPIC_API_KEY"])
    with pytest.raises(ConnectError, match="OPENAI_API_KEY belongs to Anthropic"):
        connect("openai")


def test_a_key_travels_in_plain_http_only_on_this_computer():
    with pytest.raises(ConnectError, match="use https"):
        connect("x", base_url="http://localhost.invalid/v1", api_key=SECRET)
    assert not connect("x", base_url="http://[::1]:9999/v1", api_key=SECRET).is_toy


def test_a_pasted_key_is_trimmed_and_goes_to_its_address(ask, internet, monkeypatch):
    monkeypatch.setenv("REACTKIT_BASE_URL", GATEWAY)
    monkeypatch.setenv("REACTKIT_API_KEY", f'\ufeff"{SECRET}"\r\n')
    ask(connect("x"))
    assert internet.requests[0].headers["authorization"] == f"Bearer {SECRET}"


@pytest.mark.parametrize("key", ["dummy\nkey", "dummy…", "Bearer dummy"])
def test_a_mangled_key_is_refused_unseen(key):
    with pytest.raises(ConnectError, match="copy it again") as caught:
        connect("openai", api_key=key)
    assert "dummy" not in str(caught.value)


def test_a_copy_of_the_client_cannot_take_the_key_elsewhere(keys, internet):
    copy = connect("openai").client.with_options(base_url=GATEWAY)
    with pytest.raises(ConnectError, match="talks only to"):
        copy.models.list()
    assert not internet.requests


def test_a_redirect_is_not_followed(keys, ask, internet):
    internet.answer_with(307, headers={"location": GATEWAY})
    with pytest.raises(ConnectError, match="redirects"):
        ask(connect("openai"))
    assert len(internet.requests) == 1


def broken_line(request):
    raise httpx2.RemoteProtocolError(f"illegal header line: {SECRET}", request=request)


@pytest.mark.parametrize("protocol", ["text", "messages"])
@pytest.mark.parametrize(
    "reply",
    [
        lambda _: httpx2.Response(401, json={"error": {"message": f"Bad key {SECRET}"}}),
        lambda _: httpx2.Response(400, json={"error": SECRET}, headers={"x-echo": SECRET}),
        lambda _: httpx2.Response(400, text=r'{"error": "dummy\/0123\u002B456789abcdef"}'),
        lambda _: httpx2.Response(502, text="<p>dummy%2F0123%2B456789abcdef</p>"),
        broken_line,
    ],
)
def test_an_echoed_key_reaches_no_error_or_log(reply, protocol, internet, caplog):
    caplog.set_level(logging.DEBUG)
    internet.reply = reply
    llm = connect("x", base_url=GATEWAY, api_key=SECRET, protocol=protocol)
    llm.client.max_retries = 0
    with pytest.raises(Exception) as caught:
        llm.agent().run("Is it so?")
    error = caught.value
    shown = [*traceback.format_exception(error), caplog.text, repr(llm), repr(vars(llm.client))]
    if hasattr(error, "response"):
        shown += [sent(error.request), str(error.response.headers), error.response.text]
    assert len(internet.requests) == 1
    assert "456789abcdef" not in "".join(shown)


def test_an_echoed_key_reaches_no_trace_or_stream(ask, internet):
    llm = connect("x", base_url=GATEWAY, api_key=SECRET)
    internet.answer_with(200, {"choices": [{"message": {"content": f"Final Answer: a {SECRET}"}}]})
    assert llm.agent().run("What is my key?").answer == "a [key]"
    internet.stream({"choices": [{"delta": {"content": SECRET}}]})
    assert [c.choices[0].delta.content for c in ask(llm, stream=True)] == ["[key]"]


def test_a_placeholder_key_does_not_censor_a_reply():
    assert connect("ollama/x", api_key="yes").agent().run("Is it?").answer == "yes, it is so"


def test_binder_takes_no_key_but_has_the_toy(keys, monkeypatch):
    monkeypatch.setenv("BINDER_LAUNCH_HOST", "https://binder.invalid/")
    with pytest.raises(ConnectError, match="public Binder"):
        connect("x", base_url=GATEWAY, api_key=SECRET)
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(ConnectError, match="public Binder"):  # rather than "set your key"
        connect("openai")
    assert connect().is_toy


def test_colabs_secrets(ask, internet, monkeypatch):
    userdata = SimpleNamespace(get={"OPENAI_API_KEY": SECRET}.__getitem__)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(userdata=userdata))
    monkeypatch.setitem(sys.modules, "google.colab.userdata", userdata)
    ask(connect("openai"))
    assert internet.requests[0].headers["authorization"] == f"Bearer {SECRET}"
    with pytest.raises(ConnectError, match="add ANTHROPIC_API_KEY to Colab's secrets"):
        connect("anthropic")


def test_a_gateway_address_that_cannot_be_read_is_not_quoted(keys, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.invalid:hunter2/v1")
    with pytest.raises(ConnectError, match="points away from OpenAI") as caught:
        connect("openai")
    assert "hunter2" not in str(caught.value)
