"""Fix the failing tests: run them, read the files, edit one, and run them again."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from reactkit.toy import words
from reactkit.toy.choosing import noting, offers
from reactkit.toy.english.roles import SOURCE
from reactkit.toy.english.topics import FAILING_TESTS
from reactkit.toy.phrasing import is_weighty
from reactkit.toy.plan import Answer, Failed, Outcome, Steps, Task, Use
from reactkit.toy.plans.bugs import Fix, find_fix

ASKED = re.compile(
    r"\b(?:fix\w*|repair\w*|mend|debug|(?:re)?solve|correct(?:ions?|ing)?|amend|remedy"
    r"|rectify|iron out"
    r"|(?:put|set) \w+ right|patch|squash|green the|address|deal with|care of"
    r"|sort (?:\w+ )?out|clear up|get rid)\b"
    r"|\b(?:make|get|turn|need|want|until|bring|so)\b.* (?:pass|green|succeed|work)"
    r"|\bstop\b.* fail",
    re.IGNORECASE,
)
PLACE = re.compile(r"(?<![\w./-])[\w./-]+(?:/|\.py)(?![\w/-])")
NOT_PASSING = re.compile(
    r"(?:\w+n't|\bnot|\bno longer) (?:pass|work|green|merge|build)\w*|\bno(?:ne"
    r"|thing)? (?:\w+ )?fail"
)
PATH = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
COUNTS = r"\b\d+ (?:passed|failed|errors?)\b"
FAILURE = re.compile(r"^FAILED (\S+\.py)::(\w+)", re.MULTILINE)
IMPORT = re.compile(r"^(?:from|import) ([\w.]+)", re.MULTILINE)
CHANGE = re.compile(r"In \S+, \w+ now returns `[^`\n]+`\.")
POINTS_BACK = re.compile(r"\b(?:its|their|in there)\b")
MAX_UNKNOWN = 3
MAX_NEIGHBOURS = 4


def failing_tests(task: Task) -> Outcome:
    rest = PLACE.sub(" ", NOT_PASSING.sub("fail", task.text))
    if not (ASKED.search(rest) and words.mentions(rest, "test pytest suite ci passing")):
        return None
    unknown = task.strays(FAILING_TESTS, rest)  # the goal is plain, so a few do no harm
    if len(unknown) > MAX_UNKNOWN or is_weighty(" ".join(unknown)) or words.negates(rest):
        return None
    is_placed = task.scene or task.before or unknown or PLACE.search(task.text)
    if POINTS_BACK.search(rest) and not (is_placed or words.among(rest, SOURCE)):
        return None  # this reading has lost the remark that says whose tests are meant
    changes = CHANGE.findall(task.progress)
    thought = "First I need to see which files there are."
    listing = yield Use("list files", {}, thought, expects=PATH.pattern, prefers=SOURCE)
    paths = PATH.findall(listing.replace("\\", "/"))
    folders = {PurePosixPath(path).parent.name for path in paths} - {"", "test", "tests"}
    places = PLACE.findall(task.text) or [
        word for word in words.WORD.findall(task.text) if word in folders
    ]
    where = {"path": places[0]} if places else {}
    tried: set[Fix] = set()
    while True:
        output = yield Use(
            "run tests",
            where,
            "I will run the tests, and see what fails.",
            guess="3 passed",
            progress="\n".join(changes) or "I have changed nothing yet.",
            fresh=True,
            accepts=COUNTS,
        )
        if not (failure := FAILURE.search(output.replace("\\", "/"))):
            break
        fix, source = yield from _diagnose(failure[1], failure[2], paths)
        if fix in tried:
            raise Failed(f"I changed {fix.function}, but {failure[2]} still fails.")
        tried.add(fix)
        change = f"In {fix.path}, {fix.function} now returns `{fix.expression}`."
        is_new = change not in changes
        # The note goes first. If the history is cut between the two, the tests ask for the edit.
        yield [*(noting(task, change) if is_new else []), _edit(task, fix, source)]
        changes += [change] * is_new
    if re.search(r"\b[1-9]\d* (?:failed|errors?)\b", output) or not re.search(r"\d passed", output):
        raise Failed(f"I cannot tell which test to fix. The run ended: {output[-200:]}")
    report = "\n".join(["I changed this:", *changes]) if changes else "I changed nothing."
    return Answer(f"The tests pass. {report}", thought="No test fails now.")


def _diagnose(test_path: str, test: str, paths: list[str]) -> Steps[tuple[Fix, str]]:
    """Read the test with its neighbours, and then any other file that it imports."""
    folder = PurePosixPath(test_path).parent
    code = [p for p in paths if not re.search(r"(?:^|/)(?:test_|conftest|__)|_test\.py", p)]
    near = [path for path in code if PurePosixPath(path).parent == folder][:MAX_NEIGHBOURS]
    thought = f"{test} fails. I need to read it, and the code that it tests."
    sources = yield from _read([test_path, *near], thought)
    test_source = sources.pop(test_path)
    imported = tuple(f"/{name.replace('.', '/')}.py" for name in IMPORT.findall(test_source))
    if far := [path for path in code if f"/{path}".endswith(imported) and path not in near]:
        sources |= yield from _read(far, "I also need the files that the test imports.")
    if fix := find_fix(test, test_source, sources):
        return fix, sources[fix.path]
    raise Failed(f"{test} fails, and no change of one operator, number or name would mend it.")


def _read(paths: list[str], thought: str) -> Steps[dict[str, str]]:
    texts = yield [
        Use("read a file", {"path": path}, thought, fresh=True, prefers=SOURCE) for path in paths
    ]
    return dict(zip(paths, texts, strict=True))


def _edit(task: Task, fix: Fix, source: str) -> Use:
    """Replace one piece of the file; or, with no tool for that, write all of it."""
    thought = f"The asserts hold if {fix.function} returns {fix.expression}."
    piece = {"path": fix.path, "old": fix.old, "new": fix.new}
    edit = Use("edit a file", piece, thought, changes=True, fresh=True, prefers=SOURCE)
    if offers(task, edit):
        return edit
    whole = {"path": fix.path, "text": source.replace(fix.old, fix.new) + "\n"}
    return replace(edit, purpose="write a file", arguments=whole)
