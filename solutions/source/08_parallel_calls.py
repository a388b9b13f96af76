# %% [markdown]
# # 08 · Parallel calls
#
# An agent reads three files. Every read succeeds, and the service reports no error. Then the agent
# tells you the wrong contents for all three. What happened?
#
# In this lesson a model asks for several tools in one turn. You will keep each result with its
# call, run the calls at the same time, and find the calls that must wait.
#
# *About 40 minutes, with three exercises, and 15 more for two stretch sections. Every run is on the
# ToyLLM, and all times come from a pretend clock.*

# %% tags=["setup"]
from collections.abc import Callable
from concurrent.futures import Executor

import anthropic

from reactkit import AgentLoop, NotAttempted, ToolRegistry, ToyLLM, check, hint
from reactkit.views import plot_timeline, table
from reactkit.worlds import Workspace
from reactkit.worlds.simulated_executor import SimulatedExecutor

client = ToyLLM().client("messages")  # a real anthropic.Anthropic
workspace = Workspace()
tools = ToolRegistry(workspace.tools)
definitions = [
    {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
    for tool in tools
]


def ask(messages: list[dict]) -> list[dict]:
    """Send the messages, and return the blocks of the model's reply."""
    reply = client.messages.create(
        model="toy", max_tokens=1000, messages=messages, tools=definitions
    )
    return [block.to_dict() for block in reply.content]


def run(call: dict) -> str:
    """Run one call in the workspace."""
    return tools.call(call["name"], **call["input"])


# %% [markdown]
# ## Three right answers in the wrong places
#
# This lesson uses Anthropic's *Messages* protocol, so that you meet a second native one. A reply is
# a list of *blocks*, and a call is a block of the type `tool_use`. Its `input` is already a
# dictionary. In the cell above, `ask` gets the blocks of one reply, and `run` runs one call on some
# pretend files.

# %%
task = "Read owner.txt, venue.txt and budget.txt, and tell me what each says."
calls = ask([{"role": "user", "content": task}])
for call in calls:
    print(call)

# %% [markdown]
# No read depends on another, so the model asked for all three in one reply. These are **parallel
# tool calls**. We answer with one `user` message, which holds a `tool_result` block for each call.


# %%
def tell(results: list[dict]) -> None:
    """Send the results of the three calls, and print the model's reply or the service's error."""
    said = [{"role": "user", "content": task}, {"role": "assistant", "content": calls}]
    try:
        for block in ask([*said, {"role": "user", "content": results}]):
            print(block.get("text", block))
    except anthropic.BadRequestError as error:
        print(error.status_code, error.body["error"]["message"])


# %% [markdown]
# Suppose that the files are on a slow network, so we start all three reads at once. The venue
# arrives first, then the budget, and then the owner. We collect the texts as they arrive, and pair
# them with the calls.

# %%
owner, venue, budget = calls
by_arrival = [venue, budget, owner]
texts = [run(call) for call in by_arrival]

swapped = [
    {"type": "tool_result", "tool_use_id": call["id"], "content": text}
    for call, text in zip(calls, texts, strict=True)
]
tell(swapped)

# %% [markdown]
# All three are wrong. `zip` paired the first call with the first text to *arrive*, and that was the
# venue. The service saw three valid ids, so it had no complaint. The model believed us.
#
# Is the order of the results the problem? Here they are in the same order of arrival, but each one
# keeps the id of its own call. Predict the answer.

# %%
results = [
    {"type": "tool_result", "tool_use_id": call["id"], "content": run(call)} for call in by_arrival
]
tell(results)

# %% [markdown]
# This time it is right. The id ties a result to its call, and the position does not. So the id
# must stay with the work from start to end.
#
# ## Every call needs a result
#
# Work that runs elsewhere can go wrong in two more ways. A result may never arrive. Or it may
# arrive very late, when its own turn is over.

# %%
late = {"type": "tool_result", "tool_use_id": "toolu_old", "content": "From an earlier turn."}
tell(results[:2])
tell([*results, late])

# %% [markdown]
# As in lesson 07, the service refuses both. The calls and the results must match exactly. When we
# have no result, we must say so, and this protocol has a flag for it: `"is_error": True`.
#
# ### Exercise: Match the results
#
# *(8 minutes)* Write `match_results`. It takes the calls of one turn, and a list of `(id, text)`
# pairs in the order that they arrived. It returns one `tool_result` block for each call, in the
# order of the calls, so that the same run always gives the same history.
#
# - If nothing arrived for a call, its block has `"is_error": True`, and a content that starts with
#   `Error:`. An empty text is a real result: a file can be empty.
# - Ignore a pair whose id belongs to none of the calls.
#
# ```python
# match_results([{"id": "a", ...}, {"id": "b", ...}], [("b", "Kelmouth Hall")])
# # [{"type": "tool_result", "tool_use_id": "a", "content": "Error: No result.", "is_error": True},
# #  {"type": "tool_result", "tool_use_id": "b", "content": "Kelmouth Hall"}]
# ```


# %%
# Exercise: match-results
def match_results(calls: list[dict], arrived: list[tuple[str, str]]) -> list[dict]:
    """One tool_result block for each call, in the order of the calls."""
    texts = dict(arrived)
    blocks = []
    for call in calls:
        block = {"type": "tool_result", "tool_use_id": call["id"]}
        if call["id"] in texts:
            blocks.append(block | {"content": texts[call["id"]]})
        else:
            blocks.append(block | {"content": "Error: No result.", "is_error": True})
    return blocks


# %%
check("match-results", match_results)

# %%
tell(match_results(calls, [(call["id"], run(call)) for call in by_arrival]))

# %% [markdown]
# ### ✍ Exercise: Why an id?
#
# *(4 minutes)* Three companies each designed a protocol, and all three require an id in a result.
#
# | Protocol | A result names its call in |
# |---|---|
# | OpenAI, Chat Completions | `tool_call_id` |
# | Anthropic, Messages | `tool_use_id` |
# | Amazon Bedrock, Converse | `toolUseId` |
#
# Why is the tool's name not enough? Why is the position not enough? And which mistake can the id
# *not* catch? Answer in three or four sentences.
#
# Then compare yours with ours: `from reactkit import solution; solution("why-call-ids")`.

# %% [markdown]
# <!-- Written: why-call-ids -->
# One turn can call the same tool several times, even with the same arguments, so a name does not
# pick out one call. Position works only while nothing is late or missing: one lost result moves all
# the later ones to the wrong call. With ids, results can come in any order, and the service can
# name the call that has none. But it cannot know what a tool really returned, so it accepts a wrong
# text under a valid id, as it did at the start of this lesson.

# %% [markdown]
# ## What we save
#
# Parallel calls save two different things. The first is turns. A request can forbid parallel calls,
# so we can run the same task both ways.

# %%
rows = []
for way, forbid in {"One call in a turn": True, "Parallel calls": False}.items():
    choice = {"type": "auto", "disable_parallel_tool_use": forbid}
    agent = AgentLoop(client, tools, protocol="messages", settings={"tool_choice": choice})
    trace = agent.run(task)
    rows.append({"Way": way, "Turns": len(trace.turns), "Tokens": trace.usage.total_tokens})
table(rows)

# %% [markdown]
# Half the turns, and about half the tokens. The numbers are the toy's, but the reason is general:
# each turn sends the whole history again. We get this saving even if we run the tools one after
# another. The second saving is time, and for that the tools must really overlap.
#
# > **Python you need: executors.** An **executor** runs functions in the background.
# > `future = executor.submit(f, x)` starts `f(x)` and returns at once. The **future** stands for a
# > value that is not ready yet. `future.result()` waits until it is ready, and returns it.
#
# Our `SimulatedExecutor` has the same methods as Python's own executors, but a pretend clock, so
# nobody has to wait. `slow` makes a version of `run` that spends time on that clock.

# %%
SECONDS = {"owner.txt": 3, "venue.txt": 1, "budget.txt": 2}


def slow(executor: SimulatedExecutor) -> Callable[[dict], str]:
    """Like `run`, but a read takes its SECONDS, and a write takes four."""

    def slow_run(call: dict) -> str:
        name, path = call["name"], call["input"]["path"]
        executor.work(f"{name} {path}", 4 if name == "write_file" else SECONDS[path])
        return run(call)

    return slow_run


# %% [markdown]
# Here are two ways to use an executor. They look alike. Which one is faster?

# %%
each = SimulatedExecutor()
texts = [each.submit(slow(each), call).result() for call in calls]

together = SimulatedExecutor()
futures = [together.submit(slow(together), call) for call in calls]
texts = [future.result() for future in futures]

print(f"Wait for each: {each.now:.0f} seconds. Start all, then wait: {together.now:.0f} seconds.")

# %%
plot_timeline(
    {"Wait for each": each.spans, "Start all, then wait": together.spans[::-1]},
    title="Calls that overlap take as long as the slowest one",
)

# %% [markdown]
# ## Calls that must wait
#
# So should we start every call at once? Suppose that a model changes the budget, and reads it back
# in the same turn. We write these calls by hand.

# %%
new_budget = {"path": "budget.txt", "text": "The budget is 100 crowns."}
write = {"type": "tool_use", "id": "toolu_w", "name": "write_file", "input": new_budget}
read = {"type": "tool_use", "id": "toolu_r", "name": "read_file", "input": {"path": "budget.txt"}}

before = dict(workspace.files)
executor = SimulatedExecutor()
futures = [executor.submit(slow(executor), call) for call in (write, read)]
print([future.result() for future in futures])
workspace.files.update(before)  # put the old budget back

# %% [markdown]
# The read finished before the write, so it returned the old budget. A result that depends on which
# call finishes first is a **race**. In a real program it may go wrong only once in many runs, which
# makes it hard to find.
#
# The protocol does not say which calls are independent. We know our tools, so we must decide. A
# careful rule is to list the tools that only read. Any other call runs alone.
#
# ### Exercise: Together when it is safe
#
# *(12 minutes)* Write `run_together`. It runs `run(call)` once for each call, and returns the
# `(id, text)` pairs in any order. `safe` holds the names of the safe tools.
#
# - Safe calls that are next to each other in the list must overlap. Use the `executor` that is
#   passed in, and leave it open.
# - Any other call starts only when all the calls before it have ended. It must end before any later
#   call starts.
#
# For the calls `read, read, write, read`, with only reads safe, there are three steps: the first
# two reads together, then the write, and then the last read.
#
# ```python
# executor = SimulatedExecutor()
# run_together(calls, slow(executor), executor, {"read_file"})
# # [("toolu_...", "The owner is Tomas Calandi."), ...]
# executor.now  # 3.0, because the three reads overlapped
# ```


# %%
# Exercise: run-together
def run_together(
    calls: list[dict], run: Callable[[dict], str], executor: Executor, safe: set[str]
) -> list[tuple[str, str]]:
    """Run the calls, with safe neighbours overlapping. Return an (id, text) pair for each."""
    futures = {}
    for call in calls:
        alone = call["name"] not in safe
        if alone:
            for earlier in futures.values():
                earlier.result()
        futures[call["id"]] = executor.submit(run, call)
        if alone:
            futures[call["id"]].result()
    return [(call_id, future.result()) for call_id, future in futures.items()]


# %%
check("run-together", run_together)

# %%
executor = SimulatedExecutor()
arrived = run_together([*calls[:2], write, read], slow(executor), executor, {"read_file"})
workspace.files.update(before)
print("The last read:", dict(arrived)["toolu_r"])
plot_timeline({"Yours": executor.spans}, title="The reads overlap, and the write runs alone")

# %% [markdown]
# The last read now sees the new budget. reactkit's `AgentLoop` follows the same rule. Give it the
# safe tools as `together={"read_file"}`. Without that, every call runs alone.
#
# ## Stretch: too many calls
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# A turn budget limits the turns, but one turn can hold any number of calls. A model that asks for
# 200 files at once can fill its own history in a single turn. So we want a second limit,
# `max_tool_calls_per_turn`.
#
# Suppose that the limit is two. You saw that we cannot leave out the third result. Could we send
# something harmless in its place?

# %%
first_two = [
    {"type": "tool_result", "tool_use_id": call["id"], "content": run(call)} for call in calls[:2]
]
tell([*first_two, {"type": "tool_result", "tool_use_id": calls[2]["id"], "content": "OK"}])

# %% [markdown]
# The service accepts it, but the model takes our `OK` for the text of the file. The only good
# result is the truth: this call did not run, and here is why.
#
# ### ✦ Exercise: A limit for one turn
#
# *(7 minutes)* Write `run_limited`. It runs the first `max_tool_calls_per_turn` calls with `run`,
# one after another, and does not run the others. It returns a `tool_result` block for *every* call,
# in order.
#
# The block for a call that did not run has `"is_error": True`. Its content starts with `Error:`,
# and gives the limit in digits, so that the model can plan its next turn. A limit of `None` means
# that there is no limit, and a limit of 0 means that nothing runs.
#
# ```python
# run_limited(calls, run, 2)[2]
# # {"type": "tool_result", "tool_use_id": "toolu_...", "is_error": True,
# #  "content": "Error: Not run. The limit is 2 calls in a turn. Ask again."}
# ```


# %%
# Exercise: call-limit
def run_limited(
    calls: list[dict], run: Callable[[dict], str], max_tool_calls_per_turn: int | None
) -> list[dict]:
    """Run calls up to the limit. Return a tool_result block for every call."""
    limit = max_tool_calls_per_turn
    blocks = []
    for place, call in enumerate(calls):
        block = {"type": "tool_result", "tool_use_id": call["id"]}
        if limit is None or place < limit:
            blocks.append(block | {"content": run(call)})
        else:
            text = f"Error: Not run. The limit is {limit} calls in a turn. Ask again."
            blocks.append(block | {"content": text, "is_error": True})
    return blocks


# %%
check("call-limit", run_limited)

# %%
tell(run_limited(calls, run, 2))

# %% [markdown]
# The model asks again, for the missing file only. `AgentLoop` has this limit too. Here is the whole
# run.

# %%
agent = AgentLoop(
    client, tools, protocol="messages", together={"read_file"}, max_tool_calls_per_turn=2
)
agent.run(task)

# %% [markdown]
# ### ✍ Exercise: Two out of three
#
# *(5 minutes)* A model asks for three calls in one turn: write a copy of a file, write a note that
# says "the copy is made", and delete the original. Your loop runs only two of them.
#
# What breaks if the loop sends no result for the other call? What if it sends `OK`? And even with
# an honest error, why does it matter *which* two calls run?
#
# Then compare yours with ours: `from reactkit import solution; solution("two-of-three")`.

# %% [markdown]
# <!-- Written: two-of-three -->
# With no result, the service refuses the next request, but the two calls have already changed the
# files. With `OK`, the request is accepted, and the model reports work that was never done. An
# honest error lets the model ask again, but it undoes nothing. If the loop skips the copy and runs
# the other two, the note is false and the file is lost. So run the *first* two, in order: the task
# is then only unfinished. Steps that must succeed or fail together belong in one tool.

# %% [markdown]
# ## Stretch: real threads
#
# Python's `ThreadPoolExecutor` runs each function on a *thread*: a separate line of work inside one
# program. Does `run_together` overlap its calls there too? We can prove it without a clock. A
# `Barrier(3)` stops each thread that reaches it, until three are waiting there. Calls that ran one
# after another could never pass it. (`with` closes the executor when the indented lines end.)

# %% tags=["nbval-ignore-output"]
from threading import Barrier

from reactkit.agent.dispatch import HAS_THREADS

barrier = Barrier(3, timeout=10)


def meet_and_run(call: dict) -> str:
    barrier.wait()
    return run(call)


if HAS_THREADS:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(3) as threads:
        tell(match_results(calls, run_together(calls, meet_and_run, threads, {"read_file"})))
else:
    print("Python in a browser tab has no threads. Try this cell on your own computer.")

# %% [markdown]
# ## Optional: a real model
#
# A model is allowed to make parallel calls, but it does not have to. Name a real model in
# `connect`, as in lesson 07, and see how many calls it puts in each turn. The last turn is the
# answer, so it has none.

# %%
from reactkit import connect

trace = connect(protocol="chat").agent(Workspace().tools, together={"read_file"}).run(task)
[len(turn.results) for turn in trace.turns]

# %% [markdown]
# ## Recap
#
# The three files were swapped because we matched results to calls by position.
#
# - Keep each call's id with its work. The service checks the ids, and cannot check the texts.
# - Every call gets exactly one result. If it did not run, the result says so.
# - Several calls in a turn save turns. Running them together also saves time.
# - Only calls that cannot affect each other may overlap.
#
# One thing is missing from all these runs. In lesson 01 the model wrote a `Thought:` before each
# action. Lesson 09 finds out where the thoughts went.

# %% [markdown] tags=["quiz"]
# 1. You put two results under each other's ids. What does the service do?
#    - [x] It accepts the request :: Both ids are valid, and it cannot know what the tools returned.
#    - [ ] It refuses the request with status 400 :: It refuses a missing id or an unknown one. Here
#      each call has a result.
#    - [ ] It swaps them back :: It has no way to know that they are swapped.
# 2. Three safe calls take 2, 5 and 1 seconds. You start them all, and then wait. How long is that?
#    - [x] 5 seconds :: They overlap, so you wait only for the slowest.
#    - [ ] 8 seconds :: That is the time if you wait for each before you start the next.
#    - [ ] 1 second :: The next request needs all three results, not only the first.
# 3. Which two calls are safe to run at the same time?
#    - [x] Two reads of the same file :: Neither changes anything, so their order does not matter.
#    - [ ] A write and a read of the same file :: The read may see the old text or the new one.
#    - [ ] Two writes to one file :: The file keeps the text of whichever write ends last.
# 4. A model makes three calls in one turn, and you run them one after another. What is saved?
#    - [x] Requests, and the tokens in them :: The history is sent twice, and not four times.
#    - [ ] Nothing, because the calls did not overlap :: Overlap saves the tools' time. The turns
#      are saved in any case.
#    - [ ] The time that the tools take :: One after another, they take as long as before.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **executor**: an object that runs functions in the background, so that several can overlap.
# - **future**: what an executor returns at once, in place of a value that is not ready yet.
# - **parallel tool calls**: several tool calls in one reply. The loop decides whether they overlap.
# - **race**: a fault in which the outcome depends on which of two calls finishes first.
#
# ## Further reading
#
# - Python's [`concurrent.futures`](https://docs.python.org/3/library/concurrent.futures.html).
# - Amazon Bedrock's reference for
#   [`ToolResultBlock`](https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolResultBlock.html),
#   in which `toolUseId` is required.
# - `reactkit/agent/dispatch.py` runs the calls for `AgentLoop`, by the same rules as yours.
