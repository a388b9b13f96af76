"""Getting the data: from a folder, and from a server of our own on loopback."""

import hashlib
import json
import sys
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from reactkit.paper import PaperError
from reactkit.paper.data import Source, printed_by, read

TEXT = "1 Claim: Órlen\nis a town.\n"
OUTPUTS = [
    {"name": "stdout", "text": ["1 Claim: ", "Órlen\n"]},
    {"name": "stderr", "text": ["A warning"]},
    {"name": "stdout", "text": ["is a town.\n"]},
]
NOTEBOOK = json.dumps({"cells": [{}, {"outputs": OUTPUTS}]}, indent=1)


def source_at(address):
    file, text = (hashlib.sha256(part.encode()).hexdigest() for part in (NOTEBOOK, TEXT))
    return Source(f"{address}/runs.ipynb", file, "logs/log.txt", text, printed_by)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REACTKIT_DATA", str(tmp_path))
    monkeypatch.setitem(sys.modules, "pooch", None)  # so nothing can be downloaded
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.delenv("REACTKIT_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    (tmp_path / "runs.ipynb").write_bytes(NOTEBOOK.encode())

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield source_at(f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


LOCAL = source_at("https://example.invalid")


@pytest.mark.parametrize(("name", "text"), [("log.txt", TEXT), ("runs.ipynb", NOTEBOOK)])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_folder_may_hold_the_text_or_the_file_as_fetched(folder, name, text, encoding, newline):
    (folder / name).write_text(text, encoding=encoding, newline=newline)
    assert read(LOCAL) == TEXT


def test_a_folder_without_the_file_says_what_to_fetch_and_where_to_put_it(folder):
    with pytest.raises(PaperError, match=r"Fetch https://\S+ and save it as logs/runs\.ipynb"):
        read(LOCAL)


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("log.txt", b"Another text", "wrong SHA-256"),
        ("log.txt", b"\xff\xfe", "Cannot read"),
        ("runs.ipynb", b"<html>", "Cannot read"),
        ("runs.ipynb", b"[]", "Cannot read"),
    ],
)
def test_a_wrong_file_is_named_and_left_alone(folder, name, content, says):
    (folder / name).write_bytes(content)
    with pytest.raises(PaperError, match=says) as caught:
        read(LOCAL)
    assert str(folder / name) in str(caught.value)
    assert (folder / name).read_bytes() == content


def test_without_the_extra_the_error_gives_the_command(folder, monkeypatch):
    monkeypatch.delenv("REACTKIT_DATA")
    with pytest.raises(PaperError, match=r'needs pooch.*pip install "\.\[paper\]"'):
        read(LOCAL)


@pytest.mark.slow
def test_a_download_is_quiet_and_kept_and_a_damaged_copy_is_replaced(served, tmp_path, capfd):
    assert read(served) == TEXT
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_bytes(b"damaged")
    assert read(served) == TEXT
    (tmp_path / "runs.ipynb").unlink()
    assert read(served) == TEXT
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_a_download_with_the_wrong_hash_is_not_kept(served, tmp_path):
    with pytest.raises(PaperError, match=r"wrong SHA-256.*\nFetch .*REACTKIT_DATA"):
        read(replace(served, sha256="0" * 64))
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.slow
def test_a_failed_download_gives_the_cause_and_the_other_way(served, tmp_path):
    (tmp_path / "runs.ipynb").unlink()
    with pytest.raises(PaperError, match=r"download failed: 404.*\nFetch .*REACTKIT_DATA"):
        read(served)
