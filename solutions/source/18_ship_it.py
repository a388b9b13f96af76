# %% [markdown]
# <!-- Needs: processes -->
# # 18 · Ship it
#
# Your agent works in a notebook. Now a colleague says, "Can my program call it?" From that day it
# runs while nobody is watching, on a real database and a real network. What has to change?
#
# The loop does not. In this lesson you make a tool safe to call twice, and write a test that tells
# you when the agent gets worse. Then you give the agent a web address. You leave with a small
# project to keep.
#
# *About 45 minutes, with two exercises, and 40 more for two stretch sections. It builds on lessons
# 04, 06, 07 and 12. The shop is fictional, and the database and the servers are real. The model is
# the toy or a script, so each run shows a mechanism only.*
#
# *This lesson is written for your own computer, Colab and Binder, but it was tried only on Linux.
# It needs no extra packages.*

# %% tags=["setup"]
import sqlite3
import time
from collections.abc import Callable, Collection
from typing import Any

import httpx2

from reactkit import AgentLoop, NotAttempted, ToolError, ToyLLM, check, hint

# %% [markdown]
# ## A write that happens twice
#
# Our agent works in a shop's stockroom, so the project that you will keep is called `stockroom`. We
# borrow its database. Each call to `sample()` makes a new one, in memory.

# %%
from reactkit.course.starter import use_starter
from reactkit.views import show_code, table

use_starter()  # lets us import the project
from stockroom import database, evals, web


def products(db: sqlite3.Connection):
    rows = db.execute("SELECT name, price, stock FROM products")
    return table([{"Name": name, "Price": price, "Stock": stock} for name, price, stock in rows])


products(database.sample())

# %% [markdown]
# > **Python you need: `sqlite3`.** A SQLite database holds tables, and you talk to it in a language
# > called SQL. `SELECT` reads rows. `INSERT`, `UPDATE` and `DELETE` change them. `db.execute(sql)`
# > runs one statement. On its result, `.fetchone()` gives one row as a tuple, or `None`.
#
# We have 4 kettles, and 5 more arrive. A tool adds them to the stock. But on a real network, a
# reply can be lost on its way back. We make that happen once, so the model reads "Timed out." How
# many kettles will the database show?


# %%
def deliver_kettles(record: Callable):
    """Run the agent on a new database, with a tool that loses its first reply."""
    db, replies = database.sample(), []

    def add_stock(product: str, quantity: int, delivery: str) -> str:
        """Add a delivery to the stock of a product."""
        replies.append(record(db, delivery, product, quantity))
        if len(replies) == 1:
            raise ToolError("Timed out.")
        return replies[-1]

    task = 'Add 5 to the stock of "kettle" for delivery DN-1042.'
    trace = AgentLoop(ToyLLM().client(), [add_stock], protocol="chat").run(task)
    print("Kettles:", db.execute("SELECT stock FROM products WHERE name = 'kettle'").fetchone()[0])
    return trace


# %%
def just_add(db: sqlite3.Connection, delivery: str, product: str, quantity: int) -> str:
    with db:
        db.execute("UPDATE products SET stock = stock + ? WHERE name = ?", (quantity, product))
    return f"Delivery {delivery} added {quantity} to {product}."


deliver_kettles(just_add)

# %% [markdown]
# The database says 14 kettles, and the shelf holds 9. A timeout tells you that no reply came. It
# does not tell you whether the work was done. The model was right to try again, and so the tool
# must be safe to call again. A write is **idempotent** if doing it twice has the same effect as
# doing it once.
#
# The method is to give each piece of work a name, and to save the names that are done. Such a name
# is an **idempotency key**. It must be the same on each try, so a call id will not do: a second try
# is a new call. The number on the delivery note, `DN-1042`, is a good key.
#
# > **Python you need: `with` and transactions.** A `with` block runs its indented lines, and then
# > tidies up, even after an error. The changes inside `with db:` are one **transaction**: they are
# > all saved at the end of the block, or all undone if it raises.
# >
# > Pass values through `?`, as `just_add` does, so that a quote in a name is never read as SQL. One
# > value is still a tuple, with a comma: `(delivery,)`. After a change, `db.execute(...).rowcount`
# > is the number of rows that it changed.
#
# ### Exercise: A write that is safe to retry
#
# *(15 minutes)* Write `record_delivery`. The table `deliveries(id, product, quantity)` holds the
# deliveries that are done, and no two rows can have the same `id`.
#
# | If the delivery is... | then... |
# |---|---|
# | new | add its row, add to the stock, and return a sentence that says so |
# | there, with the same product and quantity | change nothing, and return the same sentence |
# | there, with other values | change nothing, and raise a `ToolError` |
# | new, for a product that does not exist | change nothing, and raise a `ToolError` |
#
# Either change may fail, so save both or neither. These statements may help. The first changes no
# row if that `id` is already there.
#
# ```sql
# INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?)
# SELECT * FROM deliveries WHERE id = ?
# ```
#
# ```python
# db = database.sample()  # it has 4 kettles
# record_delivery(db, "DN-1042", "kettle", 5)  # a sentence, and the stock is 9
# record_delivery(db, "DN-1042", "kettle", 5)  # the same, and it is still 9
# ```

# %%
# Exercise: retry-safe-write
from stockroom.database import record_delivery  # solution

# %%
check("retry-safe-write", record_delivery)

# %%
deliver_kettles(record_delivery)

# %% [markdown]
# The trace is the same, and now the stock is right. The key also protects you when the colleague's
# program sends its whole request twice.
#
# ## Answers for a program
#
# Now think of the caller, who will ask about prices and stock. Models can write SQL, so one tool
# can answer many questions. The project's `run_query` refuses any SQL that writes. (You can build
# it in the first stretch.)
#
# Callers also ask follow-up questions, such as "And its stock?" That has a meaning only if the
# model still has the earlier messages. `run` starts a new list of messages, and `resume` adds to
# the old one.


# %%
def query(sql: str) -> list:
    """Read the shop's database with one SQL query. Tables: products(name, price, stock)."""
    return database.run_query(database.sample(), sql)


price = "What is the price of the kettle?"
agent = AgentLoop(ToyLLM().client(), [query], protocol="chat")
print("run:   ", agent.run(price).answer)
print("resume:", agent.resume("And its stock?").answer)
print("run:   ", agent.run("And its stock?").answer)

# %% [markdown]
# The last run began with no messages, so "its" meant nothing, and the toy gave up. A person can see
# that this reply is a failure. But all three replies are strings, and a program would have to guess
# from the words. It needs a **structured answer**: named fields, with types.
#
# You already have a way to get typed values from a model: a tool call. So we offer a last tool,
# `final_answer`, whose parameters are the fields. The registry checks its arguments, as it does for
# any tool, and tells the model if one is missing. A stop condition ends the run when the call
# succeeds.
#
# Here is the project's code. `Conversation.ask` returns the fields as a `Report`. If the model
# answers in plain text, `ask` reminds it once. `GUARD` is `after_untrusted`, from lesson 12. (If
# the environment variable `REACTKIT_MODEL` names a real model, your results may differ.)

# %%
from inspect import getsource

from stockroom.agent import Conversation, final_answer, reported

show_code("\n".join(getsource(part) for part in (final_answer, reported, Conversation)))

# %%
conversation = Conversation([query])
for question in [price, "And its stock?", "What is the price of the piano?"]:
    print(conversation.ask(question))

# %% [markdown]
# A program can use those. But the registry checks only the *form* of an answer. As in lesson 06,
# `succeeded=True` is still the model's own claim.
#
# ## Does it still work?
#
# Next month someone will change the prompt, a tool or the model. To learn whether the agent got
# worse, you need an eval. Like the one in lesson 04, this one asks questions whose answers we know.
# A real model can be right on one run and wrong on the next, so we run each case several times. The
# share of runs that pass is the **pass rate**.
#
# ### Exercise: A pass rate
#
# *(10 minutes)* Write `pass_rate`. A `case` is a list of `(question, number)` pairs. For each of
# the `runs`, call `start()` to get a new conversation. Ask it the questions in order, with `report
# = conversation.ask(question)`.
#
# A run passes if, for every question, `report.succeeded` is true and `report.number` is the number
# in the pair. If `ask` raises an exception, that run fails and the other runs go on. Return the
# share that passed, from 0 to 1.
#
# ```python
# case = [("What is the price of the lamp?", 45), ("And its stock?", 12)]
# pass_rate(lambda: Conversation([query]), case, runs=2)  # 1.0
# ```

# %%
# Exercise: pass-rate
from stockroom.evals import pass_rate  # solution

# %%
check("pass-rate", pass_rate)

# %% [markdown]
# Here is a change that looks harmless. Someone makes the tool's docstring shorter. The function
# does just what it did before, so a test of the function still passes. Will the eval pass?


# %%
def tidy_query(sql: str) -> list:
    """Run SQL."""
    return query(sql)


tidy_query.__name__ = "query"  # so that only the docstring differs


def score(tool: Callable, case: list) -> str:
    return f"{pass_rate(lambda: Conversation([tool]), case, runs=2):.0%}"


# %%
table(
    [
        {"Case": name, "Before": score(query, case), "After": score(tidy_query, case)}
        for name, case in evals.CASES.items()
    ]
)

# %% [markdown]
# The model no longer knows which tables there are. Only a test of the whole agent could see that.
# (The toy gives up, and it does the same on every run. A real model might guess the names.)
#
# An eval helps only if it is run, so it belongs with your other tests. The project uses pytest, a
# program that runs each function whose name starts with `test_`. Such a test fails if an `assert`
# in it is false. The first line here tells pytest to run the test once for each case:
#
# ```python
# @pytest.mark.parametrize("name", CASES)
# def test_the_agent_passes(name, tools):
#     assert pass_rate(lambda: Conversation(tools), CASES[name], runs=1) == 1
# ```
#
# The next cell copies the project to a temporary folder, and runs that test there.

# %%
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from reactkit.course.starter import copy_starter

with TemporaryDirectory() as folder:
    copy_starter(Path(folder))
    command = [sys.executable, "-m", "pytest", "-rA", "--color=no", "-k", "the_agent_passes"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
print(*re.findall(r"^(?:PASSED|FAILED|ERROR) .*", done.stdout, re.M), sep="\n")

# %% [markdown]
# ## The colleague calls
#
# The last piece is an **endpoint**: a web address to which a program sends a request. Ours takes a
# question as JSON, calls `Conversation.ask`, and returns the report. It also returns a name for the
# conversation, which the caller sends back with a follow-up.
#
# `serving` runs it on **loopback**, the address `127.0.0.1`, which only this machine can reach. The
# indented lines are the colleague's program. It uses `httpx2`, a library for web requests, and it
# knows nothing about agents.

# %%
from stockroom.server import make_app

from reactkit.loopback import serving

# trust_env=False: ignore this machine's network settings
with serving(make_app([query])) as url, httpx2.Client(timeout=60, trust_env=False) as http:
    first = http.post(f"{url}/ask", json={"question": price}).json()
    follow_up = {"question": "And its stock?", "conversation": first["conversation"]}
    second = http.post(f"{url}/ask", json=follow_up).json()
    print("The kettles in stock are worth", first["number"] * second["number"])

    mistake = http.post(f"{url}/ask", json={"question": ""})
    print(mistake.status_code, mistake.json())

# %% [markdown]
# The program could multiply two of the agent's answers, because they came as numbers. Its empty
# question was refused with a reason, before any model was asked.
#
# ## Take it with you
#
# Run this in a terminal. In Colab, run it in a cell with `!` in front, and download the folder.
#
# ```sh
# reactkit starter my-agent
# ```
#
# The new folder holds all that you have seen here, and a tool that reads web pages. Its `README.md`
# says how to install it. It uses the toy until you name a real model in `REACTKIT_MODEL`. Do that,
# and run `stockroom eval`. Then replace the shop with something that you need.
#
# It still has limits:
#
# | Limit | What to do |
# |---|---|
# | The endpoint has no login | Keep it on loopback until you check who is calling |
# | Once it has read a web page, `GUARD` refuses any write | Ask a person instead (lesson 12) |
# | A long conversation costs more with each turn | Add a context policy (lesson 10) |
# | A wrong answer leaves no record | Save each trace, and make each failure an eval (lesson 13) |
#
# ## Stretch: a query that changes the prices
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Each stretch section builds one more of the project's tools, with limits that make it safe to
# leave alone.
#
# Why did `query` need `run_query`? Here is the same tool without it. The colleague asks what a
# kettle *would* cost at half price. We script the model's reply, to show one way in which a model
# could work that out.

# %%
from reactkit.toy import ScriptedLLM

db = database.sample()


def any_query(sql: str) -> list:
    """Read the shop's database with one SQL query. Tables: products(name, price, stock)."""
    return db.execute(sql).fetchall()  # all the rows


# %%
halve = "UPDATE products SET price = price / 2 RETURNING name, price"
script = ScriptedLLM([f'Action: any_query("{halve}")', "Final Answer: It would cost 15."])
agent = AgentLoop(script.client(), [any_query])
print(agent.run("What would the kettle cost at half price?").answer)
products(db)

# %% [markdown]
# The answer is right, and every price in the shop has been halved. The docstring says "Read", but
# a docstring is only a request.
#
# We could refuse any SQL that does not start with `SELECT`. But a query that starts with `WITH` may
# read or write, and a `SELECT` may run for ever. It is better to ask the database, which knows what
# a statement will do. SQLite can call two functions of ours:
#
# - After `db.set_authorizer(f)`, it calls `f` before a statement runs, once for each thing that
#   the statement will do. `f` returns `sqlite3.SQLITE_OK` or `sqlite3.SQLITE_DENY`.
# - After `db.set_progress_handler(g, 100)`, it calls `g()` about every 100 steps while a statement
#   runs. `g` returns `True` to stop the statement.
#
# This authorizer allows everything, and prints each read and update. Its first argument is the
# action. `*details` collects the other four, such as the table and the column.

# %%
ACTIONS = {sqlite3.SQLITE_READ: "read", sqlite3.SQLITE_UPDATE: "update"}


def watch(action: int, *details: str | None) -> int:
    if action in ACTIONS:
        print(ACTIONS[action], details[:2])
    return sqlite3.SQLITE_OK


db = database.sample()
db.set_authorizer(watch)
rows = any_query("WITH unused AS (SELECT 1) UPDATE products SET price = price / 2")

# %% [markdown]
# The first word hid the update from us, but not from SQLite.
#
# ### ✦ Exercise: A query that can only read
#
# *(12 minutes)* Write `run_query`. It returns the rows of `sql`, as a list of tuples. The
# connection `db` is for this one query, so you need not undo what you set on it.
#
# 1. Allow only four actions: `sqlite3.SQLITE_SELECT`, `sqlite3.SQLITE_READ`,
#    `sqlite3.SQLITE_FUNCTION` and `sqlite3.SQLITE_RECURSIVE`. Deny all others. This is an
#    allow-list, as in lesson 12.
# 2. Stop the query after `seconds`. `time.monotonic()` reads a clock that does not start at zero.
#    The difference between two readings is the number of seconds that have passed.
# 3. A query that is denied, stopped or badly written raises `sqlite3.Error`, perhaps only when you
#    fetch its rows. Raise a `ToolError` instead, with that error's text in it.
# 4. If there are more than `max_rows` rows, raise a `ToolError`. Do not fetch them all to find out:
#    `.fetchmany(n)` gives a list of up to `n` rows.
#
# ```python
# run_query(database.sample(), "SELECT price FROM products WHERE name = 'mug'")  # [(6,)]
# run_query(database.sample(), "DELETE FROM products")  # ToolError: not authorized
# ```

# %%
# Exercise: read-only-query
from stockroom.database import run_query  # solution

# %%
check("read-only-query", run_query)

# %% [markdown]
# Here is the update again, and then a query that counts without end. The helper `attempt` prints a
# tool's result or its error.


# %%
def attempt(tool: Callable, *args: object, **kwargs: object) -> None:
    try:
        print(tool(*args, **kwargs))
    except ToolError as error:
        print("Error:", re.sub(r":\d{4,5}\b", ":PORT", str(error)))  # a port differs on each run


endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"

# %%
attempt(run_query, database.sample(), halve)
attempt(run_query, database.sample(), endless, seconds=0.1)

# %% [markdown]
# ## Stretch: a page that leads somewhere else
#
# The agent should also read the supplier's web site. We make two small sites to try this on, both
# on loopback. One is the supplier. The other is our office, which the agent must never read.
#
# You need not study this cell. The supplier's page `/offers` answers with a **redirect**: "what you
# want is at this other address". Its page `/slow` sends one dot at a time.

# %%
import asyncio
from contextlib import contextmanager

from starlette.applications import Starlette
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import Route


async def dots():
    for _ in range(10):
        await asyncio.sleep(0.1)
        yield "."


@contextmanager
def supplier_site():
    """Run both sites for the length of a `with` block, and give the supplier's address."""
    with serving(Response("The office's private list of wages.")) as office:
        pages = [
            Route("/news", Response("More kettles arrive on Friday.")),
            Route("/offers", RedirectResponse(f"{office}/wages")),
            Route("/slow", lambda request: StreamingResponse(dots())),
        ]
        with serving(Starlette(routes=pages)) as supplier:
            yield supplier


# %% [markdown]
# This tool checks the address before it sends anything. We try it with `attempt`, from the section
# above. What will `/offers` give?


# %%
def simple_fetch(url: str, site: str) -> str:
    if not url.startswith(f"{site}/"):
        raise ToolError("That site is not allowed.")
    return httpx2.get(url, follow_redirects=True, trust_env=False).text


with supplier_site() as site:
    attempt(simple_fetch, f"{site}/news", site)
    attempt(simple_fetch, f"{site}/offers", site)

# %% [markdown]
# We checked the first address, and the supplier chose the second. A tool must check *every* address
# before it sends a request there. The part to check is the **origin**: the scheme (`https`), the
# host (`supplier.example`) and the port, if there is one (`:8443`). Let a library find it, because
# an address can be written to mislead. Which site does the second address lead to?

# %%
for url in ["https://supplier.example/news", "https://supplier.example@office.example:8443/"]:
    address = httpx2.URL(url)
    print(f"{address.scheme}://{address.netloc.decode()}")

# %% [markdown]
# It leads to the office. What comes before `@` is only a user name.
#
# > **Python you need: bytes.** A page arrives as *bytes*, in pieces called chunks. `b""` is the
# > empty bytes. `+` and `len` work as they do for strings. `data.decode(encoding)` turns bytes into
# > a string. One letter can take several bytes, so join the chunks before you decode them.
#
# ### ✦ Exercise: A fetch that stays on the list
#
# *(15 minutes)* Write `fetch`. It returns the text of the page at `url`. Here `client` is a web
# client, not a model's client, and `allowed` holds origins like the two above. Send each request
# like this, so that nothing is followed or downloaded until you ask:
#
# ```python
# with client.stream("GET", url, timeout=seconds, follow_redirects=False) as response:
#     response.next_request  # None, or a redirect: its .url is the new address
#     response.is_success    # True if response.status_code is from 200 to 299
#     response.iter_bytes()  # the body, one chunk of bytes at a time
#     response.encoding      # how to decode those bytes, such as "utf-8"
# ```
#
# Follow up to five redirects yourself. Raise a `ToolError`:
#
# 1. before any request to an origin that is not in `allowed`;
# 2. at a sixth redirect;
# 3. if the last page is not a success, with its status code in the message;
# 4. as soon as the body is over `max_bytes`.
#
# ```python
# with supplier_site() as site, httpx2.Client(trust_env=False) as http:
#     print(fetch(http, f"{site}/news", {site}))  # More kettles arrive on Friday.
# ```

# %%
# Exercise: guarded-fetch
from stockroom.web import fetch  # solution

# %%
check("guarded-fetch", fetch)

# %% [markdown]
# Try it on the real servers. The page `/slow` takes a whole second, and we allow half of that.
# Will your timeout stop it?

# %%
with supplier_site() as site, httpx2.Client(trust_env=False) as http:
    attempt(fetch, http, f"{site}/offers", {site})
    attempt(fetch, http, f"{site}/slow", {site}, seconds=0.5)

# %% [markdown]
# The office is safe, but all ten dots arrived. This library's `timeout` limits each *wait* for more
# bytes, and no single wait was long. A slow site could hold your agent for hours. A stop condition
# cannot help, because the loop checks it only between turns.
#
# We need a **deadline**: one limit for the whole job. The project's `fetch_in_time` runs `fetch` in
# the background. It waits for `seconds`, and then closes the connection.

# %%
with supplier_site() as site:
    attempt(web.fetch_in_time, f"{site}/slow", {site}, seconds=0.5)

# %% [markdown]
# In lesson 12 a fetch was not harmless, because an address can carry data out. The project's
# `GUARD` allows one at any time, because it can reach only the origins on your list. So list only
# sites that may see your data.
#
# **Web search plugs in here.** A search service is one more request, to one fixed origin. Wrap it
# in a function `web_search(query: str)` that returns a few titles and addresses, and add that to
# the list of tools. The project marks the place in `tools.py`. Your code reads the service's key
# from the environment, so the model never sees it. Strangers write the results, so they may hold a
# prompt injection, as in lesson 12.
#
# ## Recap
#
# Can your colleague's program call the agent? Yes, and you did not touch the loop.
#
# - After a timeout, the work may have been done. Give each write a key.
# - Give a program typed fields, and not a sentence.
# - Test the whole agent on questions with known answers, each time that anything changes.
# - From the stretch: limit what a tool may touch, how much it may return, and how long it may take.
#
# This is the end of the course. In lesson 01 you wrote ten lines: ask, parse, run, append. Since
# then the text has become tool calls, the history has been kept short, and the tools have become
# real. Those four steps are still what runs behind your endpoint.
#
# If you took the engineer's route, read lesson 05 next, on stopping, and then 13, on debugging.
#
# **The loop never changes. Only what travels through it does.**

# %% [markdown] tags=["quiz"]
# 1. A tool that sends a payment returns "Timed out." What do you know?
#    - [x] Only that no reply came :: The payment may or may not have been made. A key makes it safe
#      to try again.
#    - [ ] That nothing was paid :: Our first five kettles were added, and only the reply was lost.
#    - [ ] That it was paid :: The request itself may have been lost.
# 2. A report says `succeeded=True` and `number=30`. What has the registry checked?
#    - [x] That both fields have the right type :: The values are still the model's claims. An eval
#      compares them with known answers.
#    - [ ] That the task was done :: The model fills in `succeeded` itself.
#    - [ ] That the number 30 came from a tool's result :: The registry sees one call, and not the
#      history.
# 3. Which is a good idempotency key for a payment?
#    - [x] The number of the bill that it pays :: It is the same on each try, and different for each
#      payment.
#    - [ ] The id of the model's tool call :: A second try is a new call, with a new id.
#    - [ ] A random number that the tool makes when it runs :: Each try would get a new number, and
#      look like new work.
# 4. Your evals pass on the toy. What do you know about a real model?
#    - [x] Nothing yet: you must run them on that model :: The toy shows that your code works. The
#      pass rate belongs to the model and the code together.
#    - [ ] It will pass, because the loop is the same :: The loop is the same, but the model chooses
#      every step.
#    - [ ] It will pass if it reports success :: That field is the model's claim. An eval compares
#      the answer with a known one.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **endpoint**: an address to which a program sends a request, and from which it gets a reply.
# - **idempotency key**: a name for one piece of work, which stays the same on each try.
# - **idempotent**: having the same effect when done twice as when done once.
# - **loopback**: the address `127.0.0.1`, which only the same machine can reach.
# - **pass rate**: the share of an eval's runs that pass.
# - **structured answer**: an answer in named fields with types, for a program to read.
# - **transaction**: a group of changes to a database that are all saved, or all undone.
#
# From the stretch:
#
# - **deadline**: one time limit for a whole job, however many waits it has.
# - **origin**: the scheme, host and port of a web address.
# - **redirect**: a reply from a web site that says to ask at another address.
#
# ## Further reading
#
# - Python's [`sqlite3` module](https://docs.python.org/3/library/sqlite3.html), for
#   `set_authorizer`, `set_progress_handler` and `setlimit`.
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024).
#   Read it again, now that you have built one.
