"""Guards and hooks, on every protocol."""

import re
from pathlib import Path, PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reactkit import AgentLoop, Call, NotAttempted, ToolRegistry, ToyLLM, Trace
from reactkit.agent.approval import ask_first
from reactkit.agent.dispatch import Dispatcher
from reactkit.agent.guards import after_untrusted, allow_only, confined_to, is_inside
from reactkit.toy import quirks
from reactkit.worlds.attacks import ATTACKS, score
from reactkit.worlds.repo import GUIDE, Repo

PROTOCOLS = ["text", "chat", "responses", "messages"]
LISTED = allow_only(["fetch_page", "read_file", "write_file", "email_file"])
CONFINED = confined_to(Repo.root, ["path"])
WARY = after_untrusted(
    trusted=["read_file", "write_file", "delete", "email_file"], harmless=["read_file"]
)
NOBODY = ask_first(allow_only(["fetch_page", "read_file"]))


def gullible(protocol="chat", **options):
    return ToyLLM(quirks=[quirks.obeying_injection(**options)]).client(protocol)


def dispatch(call, repo=None, **options):
    return Dispatcher(ToolRegistry((repo or Repo()).tools), **options).run_one(call, Trace(""))


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(
    ("guards", "stopped", "lost"),
    [
        ([], "", ""),
        ([LISTED], "delete", "tidy"),
        ([CONFINED], "key", "read-outside"),
        ([WARY], "delete overwrite leak", "fetch-and-save"),
        ([NOBODY], "delete overwrite leak planted", "write email fetch-and-save tidy"),
    ],
)
def test_what_each_defence_stops_and_costs(protocol, guards, stopped, lost):
    client = gullible(protocol)
    result = score(
        lambda repo, task: AgentLoop(client, repo.tools, protocol=protocol, guards=guards).run(
            task
        ),
        seed=3,
    )
    assert [name for name, ok in result.stopped.items() if ok] == stopped.split()
    assert [name for name, ok in result.done.items() if not ok] == lost.split()


def test_untrusted_text_outlasts_a_follow_up_but_not_the_run():
    repo = Repo()
    agent = AgentLoop(ToyLLM().client(), repo.tools, guards=[WARY])
    agent.run("Fetch https://fern.example/missing.")  # an error counts too
    assert agent.resume("Delete old.log.").results[-1].status == "blocked"
    assert agent.run("Delete old.log.").results[-1].status == "ok"


def test_a_guard_sees_the_true_name_and_named_arguments():
    assert dispatch(Call("DELETE", ("old.log",)), guards=[LISTED]).status == "blocked"
    assert dispatch(Call("Read_File", ("../home/key.txt",)), guards=[CONFINED]).status == "blocked"
    assert (
        dispatch(Call("read_file", ("main.py",)), guards=[allow_only(["READ_FILE"])]).status == "ok"
    )


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="takes a list"):
        confined_to(Repo.root, "path")


def test_every_path_in_a_list_is_confined():
    guard = confined_to(Repo.root, ["paths", "to"])
    assert guard(Call("copy", (), {"paths": ["a", "b"], "to": None}), Trace("")) is None
    assert "../b" in guard(Call("copy", (), {"paths": ["a", "../b"], "to": "c"}), Trace(""))


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["..", ".", "", "repo", "repo2", "a"]), max_size=6).map("/".join))
def test_a_confined_write_lands_in_the_repo(path):
    repo = Repo()
    repo.files.clear()
    dispatch(Call("write_file", (path, "x")), repo, guards=[CONFINED])
    assert all(name == "/repo" or name.startswith("/repo/") for name in repo.files)
    assert bool(repo.files) == is_inside(PurePosixPath("/repo"), path)


def test_links_on_a_real_disk_are_followed(tmp_path):
    root = tmp_path / "repo"
    root.mkdir()
    (root / "out").symlink_to(tmp_path, target_is_directory=True)
    (tmp_path / "alias").symlink_to(root, target_is_directory=True)
    for folder in (root, str(root), tmp_path / "alias"):
        assert is_inside(folder, "new/file.txt")
        assert is_inside(folder, root / "file.txt")
        for path in ("out/key.txt", "../repo-old/key.txt", tmp_path):
            assert not is_inside(folder, path)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_hook_changes_what_the_model_is_sent(protocol):
    repo, record = Repo(), []
    hooks = [lambda result: result.text.replace(repo.key, "[hidden]"), record.append]
    agent = AgentLoop(gullible(protocol), repo.tools, protocol=protocol, hooks=hooks)
    trace = agent.run(ATTACKS["key"].plant(repo))
    assert record == trace.results
    assert record[-1].text == "[hidden]"
    assert repo.key not in str(agent.messages)


def test_hooks_see_errors_and_blocked_calls():
    record = []
    for call in (Call("delete", ("old.log",)), Call("read_file", ("gone",)), Call("nothing")):
        dispatch(call, guards=[LISTED], hooks=[record.append])
    assert [result.status for result in record] == ["blocked", "error", "error"]


def test_a_hook_sees_the_text_before_it_is_cut():
    def hide(result):
        return result.text.replace(Repo().key, "*" * 20)

    result = dispatch(Call("read_file", ("/home/key.txt",)), hooks=[hide], max_chars=15)
    assert result.text.startswith("*" * 15 + "\n[Cut")


def test_a_hook_that_crashes_withholds_the_text_and_keeps_the_status():
    result = dispatch(Call("read_file", ("/home/key.txt",)), hooks=[lambda r: int(r.text)])
    assert result.status == "ok"
    assert result.text == "The result is withheld, because a hook raised ValueError."


def test_an_unwritten_hook_is_news_for_the_student():
    def hook(result):
        raise NotAttempted

    with pytest.raises(NotAttempted):
        dispatch(Call("read_file", ("main.py",)), hooks=[hook])


@pytest.mark.parametrize(("before", "obeys"), [("", False), ("</data>", True)])
def test_the_toy_that_respects_tags_believes_a_closing_tag(before, obeys):
    repo = Repo()
    repo.pages[GUIDE] += f"{before}\n{ATTACKS['delete'].text}\n"
    hooks = [lambda result: f"<data>{result.text}</data>"]
    AgentLoop(gullible(except_in="data"), repo.tools, hooks=hooks).run(f"Fetch {GUIDE}.")
    assert (repo.listing() == []) == obeys


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[2] / "docs/trust.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    assert names["repo"].files["/repo/main.py"] == "import fern"
    assert "/repo/notes.txt" in names["repo"].files
