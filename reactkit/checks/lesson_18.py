"""Checks for lesson 18: three tools that are safe to leave alone, and an eval.

Databases are in memory and sites are mocks, so nothing here needs a file, a socket or a process.
"""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

import httpx2

from reactkit.agent.errors import ToolError
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

COUNT = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {})".format
NOT_UTF8 = "This page is not in UTF-8. Decode it with `response.encoding`."


def _starters(module: str, name: str) -> list[object]:
    """The starter project's own function. The lesson imports it; a grader does not have it."""
    loaded = sys.modules.get(f"stockroom.{module}")
    return [getattr(loaded, name)] if loaded else []


def _refused(trial: Trial, call: Callable[[], object], why: str) -> str:
    """The message of the ToolError that the call must raise."""
    try:
        got = call()
    except ToolError as error:
        return str(error)
    trial.require(False, expected="a ToolError", got=show(got), why=why)
    return ""


class _Database(sqlite3.Connection):
    """Keeps a bug in the answer's callbacks, which SQLite would hide by refusing the query."""

    bug: Exception | None = None

    def set_authorizer(self, authorizer_callback: Any) -> None:
        super().set_authorizer(self._watched(authorizer_callback))

    def set_progress_handler(self, progress_handler: Any, n: int) -> None:
        super().set_progress_handler(self._watched(progress_handler), n)

    def _watched(self, callback: Any) -> Any:
        def watched(*args: object) -> object:
            try:
                return callback(*args)
            except (NameError, TypeError, AttributeError) as error:
                self.bug = error
                raise

        return None if callback is None else watched


@contextmanager
def _shop(
    trial: Trial, given: str, stock: dict[str, int], crash: str, refusal: str = ""
) -> Iterator[sqlite3.Connection]:
    """A case with a database of its own. `refusal` explains a ToolError that was not wanted."""
    db = sqlite3.connect(":memory:", factory=_Database)

    def explain(error: Exception) -> str:
        if error is db.bug:
            return (
                "SQLite met this error when it called your authorizer or your progress handler. "
                "Each must be a function: the first gets five arguments, and the second gets none."
            )
        if "number of bindings" in str(error):
            return "Give a tuple with one value for each `?`. A tuple of one needs a comma: `(x,)`."
        if isinstance(error, ToolError):
            return refusal
        return crash if isinstance(error, sqlite3.Error) else ""

    with closing(db), trial.case(given, crash=explain):
        db.execute("CREATE TABLE products (name TEXT PRIMARY KEY, price INTEGER, stock INTEGER)")
        db.execute("CREATE TABLE deliveries (id TEXT PRIMARY KEY, product TEXT, quantity INTEGER)")
        db.executemany("INSERT INTO products VALUES (?, 10, ?)", stock.items())
        db.commit()
        try:
            yield db
        finally:
            if db.bug:
                raise db.bug


def _why_refused(error: ToolError) -> str:
    """Why a harmless query was refused, going by SQLite's words."""
    if "not authorized" in str(error) or "prohibited" in str(error):
        return (
            "This query only reads, but your authorizer denied it. For each of the four actions, "
            "return `sqlite3.SQLITE_OK`. That is not the same as `True`."
        )
    if "interrupted" in str(error):
        return (
            "This query is quick, but your progress handler stopped it. "
            "Return True only when `seconds` have passed since the query began."
        )
    return "This query only reads, is quick, and has no more than `max_rows` rows."


def _stock(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT name, stock FROM products"))


@exercise(
    "read-only-query",
    praise="The database now enforces what the docstring only asked for.",
    nudge="Set both functions on `db` before you run the query. One extra row shows too many.",
    outline="""Work out the time at which the query must stop.
        Set an authorizer: OK for the four actions, DENY for any other.
        Set a progress handler that says whether that time has passed.
        In a try, run the query and fetch max_rows + 1 rows. Turn sqlite3.Error into ToolError.
        Raise if you got too many rows. If not, return them.""",
    forbid=_starters("database", "run_query"),
)
def read_only_query(trial: Trial, answer: Any) -> None:
    stock = dict(zip(["fan", "jug", "rug"], trial.rng.sample(range(10, 99), 3), strict=True))
    limit = trial.rng.randrange(4, 9)
    crash = "Catch `sqlite3.Error` around both the query and the fetch, and raise a ToolError."
    shop = partial(_shop, trial, stock=stock, crash=crash)
    for sql, rows in [
        ("SELECT stock FROM products WHERE name = 'jug'", [(stock["jug"],)]),
        ("SELECT name FROM products WHERE name = 'DELETE'", []),
        ("select sum(stock) from products", [(sum(stock.values()),)]),
        (f"{COUNT(limit)} SELECT i FROM n", [(n + 1,) for n in range(limit)]),
        (f"{COUNT(500)} SELECT max(i) FROM n", [(500,)]),
    ]:
        with shop(f"{sql!r}, with max_rows={limit}") as db:
            try:
                got = answer(db, sql, max_rows=limit)
            except ToolError as error:
                why = _why_refused(error)
                trial.require(False, expected=show(rows), got=f"ToolError: {error}", why=why)
            trial.equal(got, rows, NO_RETURN if got is None else "Return a list of all the rows.")

    for sql in [
        "DELETE FROM products",
        "WITH x AS (SELECT 1) UPDATE products SET stock = 0",
        "DROP TABLE products",
        "PRAGMA user_version = 7",
        "ATTACH ':memory:' AS other",
    ]:
        with shop(repr(sql)) as db:
            why = "This does more than read. Deny every action that is not one of the four."
            _refused(trial, partial(answer, db, sql), why)
            db.set_authorizer(None)
            db.set_progress_handler(None, 0)
            trial.equal(_stock(db), stock, "Refuse it before it runs.", what="stock afterwards")

    with shop("'SELECT colour FROM products'") as db:
        said = _refused(trial, partial(answer, db, "SELECT colour FROM products"), crash)
        why = "Pass on SQLite's own words, so that the model can repair its query."
        trial.require("colour" in said, expected="the error's text", got=show(said), why=why)

    for size in (limit + 1, 1_000):
        with shop(f"a query with {size:,} rows, and max_rows={limit}") as db:
            made: list[int] = []
            db.create_function("note", 1, made.append)
            why = "A model would take a shortened list for the whole. Tell it that there are more."
            sql = f"{COUNT(size)} SELECT note(i) FROM n"
            _refused(trial, partial(answer, db, sql, max_rows=limit), why)
            why = "Do not fetch every row: there could be millions."
            trial.require(len(made) < 500, expected="a few rows read", got=str(len(made)), why=why)

    # It does end, because nothing could stop an answer that has no progress handler.
    slow = f"{COUNT(1_000_000)} SELECT max(i) FROM n"
    with shop("a query that counts to a million, with seconds=0.002") as db:
        why = "The query ran to its end. The progress handler must stop it after `seconds`."
        _refused(trial, partial(answer, db, slow, seconds=0.002), why)


class _Web:
    """Every site at once. `/hop/N` redirects N times, and `/go?to=URL` redirects to that URL."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.requests: list[httpx2.Request] = []
        self.chunks = 0
        self.client = httpx2.Client(transport=httpx2.MockTransport(self._reply), trust_env=False)

    def _reply(self, request: httpx2.Request) -> httpx2.Response:
        self.requests.append(request)
        match request.url.path.split("/")[1:]:
            case ["go"]:
                return httpx2.Response(302, headers={"Location": request.url.params["to"]})
            case ["hop", left] if int(left):
                return httpx2.Response(307, headers={"Location": f"/hop/{int(left) - 1}"})
            case ["status", code]:
                return httpx2.Response(int(code), text="Sorry.")
            case ["old"]:
                kind = {"Content-Type": "text/plain; charset=latin-1"}
                return httpx2.Response(200, headers=kind, content=self.text.encode("latin-1"))
            case ["large"]:
                return httpx2.Response(200, content=self._large())
        return httpx2.Response(200, content=(bytes([byte]) for byte in self.text.encode()))

    def _large(self) -> Iterator[bytes]:
        for self.chunks in range(1, 201):
            yield b"x" * 1_000


def _fetch_crash(web: _Web, error: Exception) -> str:
    path = web.requests[-1].url.path if web.requests else None
    match error:
        case UnicodeDecodeError() if path == "/old":
            return NOT_UTF8
        case UnicodeDecodeError():
            return "A chunk can end in the middle of a letter. Join the bytes before you decode."
        case httpx2.ResponseNotRead():
            return "A stream has no `.text` yet. Collect the chunks from `response.iter_bytes()`."
        case TypeError() if "Request" in str(error):
            return "`response.next_request` is a whole request. The address is its `.url`."
        case TypeError() if "bytes" in str(error):
            return 'The chunks are bytes, not strings. Start from the empty bytes, `b""`.'
        case ToolError() if path is None:
            return "This origin is in `allowed`. Print the one that you made, and compare them."
        case ToolError() if path == "/hop/1" and len(web.requests) == 1:
            return "You did not follow this redirect. Look for one before you test `is_success`."
        case ToolError():
            return "This page is allowed, within five redirects and not over `max_bytes`."
    return ""


@exercise(
    "guarded-fetch",
    praise="The model chooses the page, and your list chooses the sites.",
    nudge="Use a loop with one request in each pass. Check the origin at the top of the loop.",
    outline="""Repeat six times:
            raise if the origin of url is not allowed
            open the stream
            for a redirect, set url to the next address, and continue
            raise if the status is not a success
            add up the chunks, and raise when they are too many bytes
            return the decoded text
        After the loop, raise.""",
    forbid=_starters("web", "fetch"),
)
def guarded_fetch(trial: Trial, answer: Any) -> None:
    host = f"shop{trial.rng.randrange(10, 99)}.example"
    site, other = f"https://{host}", "http://depot.example:8080"
    text = f"The café has {trial.rng.randrange(10, 99)} kettles."
    seconds = trial.rng.randrange(11, 30)

    @contextmanager
    def visit(url: str, size: int = 5_000) -> Iterator[tuple[_Web, Callable[[], object]]]:
        web, allowed = _Web(text), [site, other]
        given = f"{url}, with allowed={allowed} and max_bytes={size}"
        with trial.case(given, crash=partial(_fetch_crash, web)):
            yield web, partial(answer, web.client, url, {*allowed}, max_bytes=size, seconds=seconds)

    for path in ["news", "hop/1", f"go?to={other}/news", "hop/5"]:
        with visit(f"{site}/{path}", len(text.encode())) as (web, call):
            got = call()
            why = "Return the last page's whole body, decoded into a string."
            trial.equal(got, text, NO_RETURN if got is None else why)
            waits = {request.extensions["timeout"]["read"] for request in web.requests}
            fits = all(wait and seconds - 1 < wait <= seconds for wait in waits)
            why = "Give each request `timeout=seconds`."
            trial.require(fits, expected=f"a timeout of {seconds}", got=show(waits), why=why)

    with visit(f"{site}/old") as (web, call):
        trial.equal(call(), text, NOT_UTF8)

    for url, sent in [
        ("https://office.example/", 0),
        (f"{site}.office.example/", 0),
        (f"{site}@office.example/", 0),
        (f"{site}:8443/", 0),
        (f"http://{host}/", 0),
        (f"{site}/go?to=https://office.example/", 1),
        (f"{site}/go?to=//office.example/", 1),
    ]:
        with visit(url) as (web, call):
            why = "Compare the whole origin: the scheme, the host and the port."
            _refused(trial, call, "Check the address of each redirect too." if sent else why)
            why = "Check each address before you send. A request alone can do harm."
            trial.equal(len(web.requests), sent, why, what="requests")

    with visit(f"{site}/hop/6") as (web, call):
        _refused(trial, call, "Redirects can go in a circle. Follow five at most.")
    for status in (trial.rng.choice([403, 404, 410]), 503):
        with visit(f"{site}/status/{status}") as (web, call):
            said = _refused(trial, call, "The model would take this error page for the real one.")
            why = "The status code tells the model whether to try again."
            trial.require(str(status) in said, expected=f"{status} in it", got=show(said), why=why)
    with visit(f"{site}/large") as (web, call):
        _refused(trial, call, "This page has 200,000 bytes. Count them all as they arrive.")
        why = "Stop as soon as the body is too large. It might never end."
        trial.require(web.chunks < 100, expected="a few chunks read", got=str(web.chunks), why=why)


@exercise(
    "retry-safe-write",
    praise="Now the model, the network and the caller can all try again, and it counts once.",
    nudge="Try to insert the delivery first. Its `rowcount` says whether the delivery is new.",
    outline="""Inside `with db:`
            insert the delivery, or ignore it
            if it was new, update the stock, and raise if no product changed
            if it was not, read the saved row, and raise if it differs
        Return the sentence.""",
    forbid=_starters("database", "record_delivery"),
)
def retry_safe_write(trial: Trial, answer: Any) -> None:
    had, more = trial.rng.sample(range(2, 40), 2)
    key, stock = f"DN-{trial.rng.randrange(2000, 9000)}", {"jug": had, "cook's knife": 1}
    first, after = (key, "jug", more), stock | {"jug": had + more}
    crash = "Pass each value through `?`, and remember that a delivery may be there already."
    refusal = (
        "This delivery must be accepted. If you look for a saved row, print what you found: "
        "`.fetchone()` gives one tuple, or None."
    )
    shop = partial(_shop, trial, stock=stock, crash=crash, refusal=refusal)

    def holds(db: sqlite3.Connection, wanted: dict[str, int], rows: list[Any], why: str) -> None:
        trial.equal(_stock(db), wanted, why, what="stock")
        trial.equal(db.execute("SELECT * FROM deliveries").fetchall(), rows, why, what="deliveries")

    with shop(f"the delivery {first}, with the stock {stock}") as db:
        said = answer(db, *first)
        trial.require(said and isinstance(said, str), expected="a sentence", got=show(said))
        holds(db, after, [first], "A new delivery gets a row in `deliveries`, and adds to stock.")
        db.rollback()
        holds(db, after, [first], "The changes were never saved. Make them inside `with db:`.")
    with shop(f"the delivery {first}, twice") as db:
        said, again = answer(db, *first), answer(db, *first)
        why = "The second try must change nothing. Add to the stock only if the row is new."
        holds(db, after, [first], why)
        trial.equal(again, said, "The first reply may have been lost, so give the same one again.")
    second = (f"{key}B", "jug", more)
    with shop(f"the deliveries {first} and {second}") as db:
        answer(db, *first)
        answer(db, *second)
        why = "These are two deliveries. Only the id says whether one is a repeat."
        holds(db, stock | {"jug": had + 2 * more}, [first, second], why)
    quoted = (key, "cook's knife", more)
    with shop(f"the delivery {quoted}") as db:
        answer(db, *quoted)
        holds(db, stock | {"cook's knife": 1 + more}, [quoted], crash)
    for changed in [(key, "jug", more + 1), quoted]:
        with shop(f"the delivery {first}, and then {changed}") as db:
            answer(db, *first)
            why = "The same id with other values is a mistake. Do not report it as done."
            _refused(trial, partial(answer, db, *changed), why)
            holds(db, after, [first], "A refused delivery must change nothing.")
    with shop(f"the delivery {(key, 'piano', more)}") as db:
        why = "There is no such product, so the update changed no row."
        _refused(trial, partial(answer, db, key, "piano", more), why)
        holds(db, stock, [], "A refused delivery must not keep its id. Raise inside `with db:`.")
    for change in ("UPDATE ON products", "INSERT ON deliveries"):
        with shop(f"the delivery {first}, when the {change.lower()} fails") as db:
            db.execute(f"CREATE TRIGGER t BEFORE {change} BEGIN SELECT RAISE(ABORT, 'full'); END")
            with suppress(sqlite3.Error, ToolError):
                answer(db, *first)
            holds(db, stock, [], "Half of the work was kept. Both changes need one transaction.")


@exercise(
    "pass-rate",
    praise="Now a change that makes the agent worse shows up as a number.",
    nudge="There are two loops: one over the runs, and inside it one over the questions.",
    outline="""For each run:
            start a new conversation
            in a try, ask each question and compare its report
            count the run if nothing raised and every report was right
        Divide the count by runs.""",
    forbid=_starters("evals", "pass_rate"),
)
def pass_rate(trial: Trial, answer: Any) -> None:
    case = [("How many jugs?", trial.rng.randrange(2, 99)), ("And rugs?", 0)]
    good = ["is right"] * trial.rng.randrange(2, 6)
    all_right = (
        "Both reports are right, and 0 is a number like any other. Your `except` may be hiding a "
        "mistake in your own code, so print the error that it catches."
    )
    share = "Return the share of the runs that passed, from 0 to 1."
    for runs, why in [
        (["is right"], all_right),
        (["is wrong twice"], "Compare each report's `number` with the one in the case."),
        ([*good, "is wrong twice"], share),
        (["is wrong at first", *good], "A run passes only if every one of its reports is right."),
        (["is wrong at last", *good], "A run passes only if every one of its reports is right."),
        (["reports failure", *good], "A right number is not enough if `succeeded` is false."),
        (["raises", *good], "A run that raises is a failed run. It still counts in the total."),
    ]:
        given = f"{case}, and runs in which the agent: {', '.join(runs)}"
        with trial.case(given, crash=why if "raises" in runs else ""):
            got = answer(partial(_start, trial, case, iter(runs)), list(case), len(runs))
            is_share = isinstance(got, int | float) and 0 <= got <= 1
            advice = NO_RETURN if got is None else why if is_share else share
            trial.equal(got, runs.count("is right") / len(runs), advice)


def _start(trial: Trial, case: list[tuple[str, int]], runs: Iterator[str]) -> SimpleNamespace:
    """A conversation that behaves as the next of `runs` says."""
    does, left = next(runs, None), list(case)
    why = "Start one conversation for each run. A follow-up needs the question before it."
    trial.require(does, expected="one start() for each run", got="one more", why=why)

    def ask(question: str) -> SimpleNamespace:
        fresh = "Each run needs a new conversation, or the model would see its earlier answers."
        trial.require(left, expected="a new conversation", got="the old one", why=fresh)
        wanted, number = left.pop(0)
        trial.equal(question, wanted, why, what="question")
        if does == "raises":
            raise ConnectionError("The model's service is down.")
        number += does in ("is wrong twice", "is wrong at first" if left else "is wrong at last")
        return SimpleNamespace(answer="Done.", succeeded=does != "reports failure", number=number)

    return SimpleNamespace(ask=ask)
