"""The real browser. Most tests share one Chromium."""

import asyncio
import os
import select
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from bs4 import BeautifulSoup
from jupyter_client.manager import start_new_kernel

from reactkit import AgentLoop, ToolError, ToyLLM, loopback
from reactkit.agent.approval import ApprovalGate
from reactkit.browser import (
    Browser,
    BrowserError,
    Camera,
    StaleElement,
    browser_tools,
    find_chromium,
    page_text,
    posts_only_to,
)
from reactkit.browser.chromium import _playwrights_own
from reactkit.browser.server import REFUSED
from reactkit.views import filmstrip
from reactkit.worlds.shop import Response, Shop, succeeded
from tests.lab import chromium_or_skip
from tests.processes import pids_below, still_running

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


@pytest.fixture(scope="module")
def browser():
    chromium_or_skip()
    with Browser() as browser:
        yield browser


def site(html, location=""):
    """A shop with one page, and a redirect at /away."""

    def handle(method, target, form):
        away = target.startswith("/away")
        return Response(303, location=location) if away else Response(200, html)

    return SimpleNamespace(handle=handle)


def number(browser, name):
    return next(e.number for e in browser.elements() if e.number and e.name.startswith(name))


def test_an_agent_buys_after_approval_with_a_screenshot_beside_each_call(browser):
    shop, camera = Shop(), Camera(browser)
    browser.open(shop)
    gate = ApprovalGate(posts_only_to(browser, ["/add"]))
    options = {"guards": [gate], "stop_when": [gate.pause], "hooks": [camera]}
    agent = AgentLoop(ToyLLM().client(), browser_tools(browser), **options)
    agent.run(str(shop.wishes[0]))
    request = gate.pending(agent)
    assert shop.orders == [] and "Buy now for 27 crowns" in request.reason
    assert {e.role for e in browser.elements() if e.posts_to == "/buy"} == {"textbox", "button"}

    trace = gate.decide(agent, request, allow=True)
    assert succeeded(shop, shop.wishes[0])
    images = BeautifulSoup(filmstrip(trace, camera.shots).html, "html.parser").select("img")
    assert len(images) == len(trace.calls)
    assert "Welcome" in images[0]["alt"] and "Order 1 is placed" in images[-1]["alt"]
    assert all(shot.png.startswith(b"\x89PNG") and len(shot.png) < 50_000 for shot in camera.shots)


def test_a_number_lasts_as_long_as_its_element_and_is_never_used_again(browser):
    browser.open(
        site("<button onclick='this.remove()'>Once</button><a href=/ hidden>No</a><input>")
    )
    once, hidden, box = browser.elements()
    browser.click(once.number)
    assert browser.elements() == [hidden, box]
    browser.reload()
    assert min(e.number for e in browser.elements()) > box.number
    for stale in (once.number, box.number, number(browser, "No"), -1, 10**30):
        with pytest.raises(StaleElement):
            browser.click(stale)


def test_typing_needs_a_text_box_and_stays_text(browser):
    browser.open(Shop(), "/product/0")
    with pytest.raises(ToolError, match="not a text box"):
        browser.type(number(browser, "small"), "x")
    browser.type(number(browser, "Search"), "<b>ü & 灯</b>")
    text = page_text(browser.elements())
    assert "heading: Results for <b>ü & 灯</b>" in text and "sale" not in text


def test_it_cannot_reach_a_second_server_on_this_machine(browser):
    with loopback.listen(0) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind((loopback.HOST, 0))
        other = loopback.address(tcp)
        port = tcp.getsockname()[1]
        html = f"""<a href="{other}">Link</a> <a href="/away">Redirect</a>
        <a href="http://localhost:{port}">Name</a> <a href="http://shop.test:{port}">Port</a>
        <form method=post action="{other}"><button>Form</button></form>
        <img src="{other}/image"><iframe src="{other}/frame"></iframe>
        <link rel=preconnect href="{other}">
        <script>
        const call = new RTCPeerConnection(
            {{iceServers: [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}}]}});
        call.createDataChannel("");
        call.setLocalDescription();
        Promise.allSettled([
            fetch("{other}/fetch"),
            fetch("https://127.0.0.1:{port}"),
            new Promise(done => new WebSocket("ws://127.0.0.1:{port}").onclose = done),
            new Promise(done => setTimeout(done, 1000)),
        ]).then(() => document.body.append("Tried"));
        </script>"""
        browser.open(site(html, other))
        assert any("Tried" in page_text(browser.elements()) for _ in range(5_000))
        for name in ("Link", "Redirect", "Name", "Port", "Form"):
            browser.open(site(html, other))
            browser.click(number(browser, name))
            assert page_text(browser.elements()) == f"text: {REFUSED}", name
        assert select.select([tcp, udp], [], [], 0)[0] == []
        with socket.create_connection(tcp.getsockname()):  # a visitor would have been noticed
            assert select.select([tcp], [], [], 5)[0] == [tcp]


def test_nothing_is_left_in_a_notebook_after_an_interrupt_or_a_shutdown(tmp_path_factory):
    chromium_or_skip()
    scratch = tmp_path_factory.mktemp("t")  # short, for Chromium puts a socket in it
    manager, client = start_new_kernel(env=os.environ | {"TMPDIR": str(scratch)})
    kernel = psutil.Process(manager.provisioner.pid)

    def run(code, **options):
        return client.execute_interactive(code, timeout=180, **options)["content"]

    def listening():
        return {c.laddr for c in kernel.net_connections() if c.status == "LISTEN"}

    def interrupt(message):
        if message["msg_type"] == "stream":
            started.extend(pids_below(kernel))
            manager.interrupt_kernel()

    try:
        run("from reactkit.browser import Browser; from reactkit.worlds import Shop; b = Browser()")
        started, ports = [], listening()
        code = "b.open(Shop()); print('open', flush=True)\nwhile True: b.reload()"
        assert run(code, output_hook=interrupt)["ename"] == "KeyboardInterrupt"
        assert len(started) > 1 and still_running(started) == []
        assert listening() == ports and list(scratch.iterdir()) == []

        assert run("b.open(Shop()); assert b.elements()")["status"] == "ok"
        started = pids_below(kernel)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    assert len(started) > 1 and still_running(started) == []
    assert list(scratch.iterdir()) == []


def test_nothing_is_left_by_a_browser_that_is_dropped_or_never_closed(tmp_path_factory):
    chromium_or_skip()
    scratch = tmp_path_factory.mktemp("t")
    code = """import psutil; from reactkit.browser import Browser; from reactkit.worlds import Shop
b = Browser(); b.open(Shop()); first = psutil.Process().children()
b = Browser(); b.open(Shop())
assert first and not psutil.wait_procs(first, timeout=30)[1]"""
    environment = os.environ | {"TMPDIR": str(scratch)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert (done.returncode, done.stderr, list(scratch.iterdir())) == (0, b"", [])


def test_the_search_order_and_the_advice(tmp_path, monkeypatch):
    for name in ("chromium", "mine"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "own"))
    monkeypatch.setenv("REACTKIT_CHROMIUM", str(tmp_path / "mine"))
    assert find_chromium() == str(tmp_path / "mine")
    with pytest.raises(BrowserError, match="mine did not start"), Browser() as browser:
        browser.open(Shop())

    monkeypatch.setenv("REACTKIT_CHROMIUM", "misspelt")
    with pytest.raises(BrowserError, match="REACTKIT_CHROMIUM names 'misspelt'"):
        find_chromium()
    monkeypatch.delenv("REACTKIT_CHROMIUM")
    assert find_chromium() == str(tmp_path / "chromium")

    (tmp_path / "chromium").unlink()
    with pytest.raises(BrowserError, match="playwright install chromium"):
        find_chromium()
    own = Path(asyncio.run(_playwrights_own()))
    assert own.is_relative_to(tmp_path)
    own.parent.mkdir(parents=True)
    own.touch(0o755)
    assert find_chromium() == str(own)


def test_without_playwright_the_checks_load_and_open_says_what_to_install():
    code = """import sys; sys.modules["playwright"] = sys.modules["uvicorn"] = None
import reactkit.checks.lesson_16, reactkit.browser as b, reactkit.worlds as w
b.Browser().open(w.Shop())"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert "BrowserError: Playwright is not installed" in done.stderr
