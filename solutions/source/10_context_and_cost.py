# %% [markdown]
# # 10 · Context and cost
#
# An agent fixes six small bugs. When it has finished, its history holds about 3,000 tokens. The
# bill is for more than ten times as many. Where did they go, and what happens when the history no
# longer fits?
#
# You will see how the bill grows. Then you will try three ways to keep a history short, and measure
# what each one loses.
#
# *About 45 minutes, with two exercises, and 25 more for three stretch sections. You need lessons
# 04 and 07. Every run is on the ToyLLM, so it shows a mechanism only. All prices are examples.*

# %% tags=["setup"]
from collections.abc import Callable

import openai

from reactkit import AgentLoop, NotAttempted, ToyLLM, check, hint
from reactkit.agent.context import SUMMARISE, Compact, Notes, Trim, keep_everything
from reactkit.agent.history import NOTES, SUMMARY, size
from reactkit.views import plot_turns, table, turn_strip
from reactkit.worlds import Ledger, Project

# %% [markdown]
# ## Every turn is a whole request
#
# A `Project` is a pretend folder of Python files, with tools to list, read and edit them and to run
# their tests. Six of its functions have a bug. Here is our task for the whole lesson.

# %%
TASK = "Fix the failing tests, and tell me what you changed."
agent = AgentLoop(ToyLLM().client(), Project().tools, protocol="chat", max_turns=40)
whole = agent.run(TASK)
print(whole.answer)

# %% [markdown]
# It found all six. A **turn strip** shows what that took. Each row is one request, and its bar is
# the number of tokens that we sent.

# %%
turn_strip(whole)

# %% [markdown]
# The agent works in rounds: run the tests, read three files, edit one. (The three reads are three
# calls in one turn.) The last round is no harder than the first, but its bars are many times as
# long. The model keeps nothing between requests, so turn 21 carries every file that was read in
# turn 3.
#
# All that a model reads in one request is its **context**: the system prompt, the tool definitions
# and the history. You pay for the whole context on every turn.
#
# ## The square
#
# The bars make a triangle, and the bill is its area. So what happens to the bill if we double the
# number of turns? Decide, and then run the cell. It reads each reply's `usage`, where the service
# reports the tokens that it counted.

# %%
sent = [turn.reply.usage.input_tokens for turn in whole.turns]
table(
    [{"Turns": n, "Last request": sent[n - 1], "All requests": sum(sent[:n])} for n in (5, 10, 20)]
)

# %% [markdown]
# Twice the turns make the last request about twice as large. They make the total about *four*
# times as large, because the triangle is both taller and wider. **The total grows with the square
# of the number of turns.**
#
# ## The prompt cache
#
# Each request begins with the whole of the request before it. A service can keep its work on that
# beginning, which is called a **prefix**, and charge less to read it again. This is a **prompt
# cache**. Each reply reports how many tokens came from it. Here is the same run, with those in
# grey.

# %%
turn_strip(whole, cache=True)

# %% [markdown]
# From turn 8, only the end of each bar is new. The early turns get no help, because services do not
# cache a short prefix. The toy's minimum is 1,024 tokens.
#
# Now we can work out a bill. We leave out the tokens that the model writes. They usually cost more
# each, but they do not grow with the square. Some services also charge extra to put tokens *into*
# the cache.

# %%
PRICE, CACHED_PRICE = 2.00, 0.20  # example dollars for a million tokens


def bill(usages: list, cached_price: float = CACHED_PRICE) -> float:
    """The dollars for the input of some requests. `input_tokens` includes the cached ones."""
    cached = sum(usage.cached_tokens for usage in usages)
    new = sum(usage.input_tokens for usage in usages) - cached
    return (new * PRICE + cached * cached_price) / 1_000_000


print(f"No cache: ${bill([whole.usage], PRICE):.3f}. With the cache: ${bill([whole.usage]):.3f}.")


# %% [markdown]
# The cache makes the triangle cheaper, but it is still a triangle.
#
# ## The window
#
# A long run also meets a hard limit. The most that a model can take in one request is its **context
# window**. Real windows are large, but so are real files. Our files are tiny, so we give the toy a
# tiny window. The two parameters of `fix` are for later.


# %%
def fix(context: Callable = keep_everything, more_tools: dict | None = None):
    """Run the task on a new project, with a window of 2,500 tokens."""
    client, tools = ToyLLM(window=2500).client(), Project().tools | (more_tools or {})
    return AgentLoop(client, tools, protocol="chat", max_turns=40, context=context).run(TASK)


try:
    fix()
except openai.BadRequestError as error:
    print(error.code, error.body["message"], sep="\n")

# %% [markdown]
# The service refused the request, and sending it again cannot help. We must remove something.
#
# The loop has one place for this. Before each turn it calls a **context policy**: a function that
# gets the history, and returns the history to go on with. (It also gets `ask`, which we need
# later.) The simplest policy keeps the task and the last six messages. What can go wrong?
#
# > **Python you need: `lambda`.** `lambda a, b: a + b` is a function with no name. It takes `a` and
# > `b`, and returns `a + b`.

# %%
try:
    fix(lambda messages, ask: messages[:1] + messages[1:][-6:])
except openai.BadRequestError as error:
    print(error.body["message"])

# %% [markdown]
# The cut fell inside a turn. It removed an `assistant` message with three calls, and kept some of
# their results. As you saw in lesson 07, a service refuses a result without its call. We must cut
# *between* turns.
#
# ### Exercise: Trim whole turns
#
# *(10 minutes)* Write `trim`. The first message is the task. After it come the turns. A turn is one
# `assistant` message and all the `tool` messages that follow it.
#
# - `size(messages)` estimates the tokens in a list of messages. Drop the oldest turns, and no more
#   than you must, until the size of the result is at most `limit`.
# - Always keep the task and the latest turn, even if they are over the limit.
# - Do not change the list that you were given.
#
# ```python
# # messages is [task, assistant_1, tool_1a, tool_1b, assistant_2, tool_2]
# trim(messages, size(messages) - 1)  # [task, assistant_2, tool_2]
# ```


# %%
# Exercise: trim-turns
def trim(messages: list[dict], limit: int) -> list[dict]:
    """The task, and as many of the latest whole turns as fit in `limit` tokens."""
    starts = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    kept = messages
    for start in starts:
        if size(kept) > limit:
            kept = messages[:1] + messages[start:]
    return kept


# %%
check("trim-turns", trim)

# %% [markdown]
# We set the limit to 2,000, below the window. The tool definitions need room too, and `size` is
# only an estimate. Will the agent still fix all six bugs?


# %%
def trimming(messages: list[dict], ask: Callable) -> list[dict]:
    return trim(messages, 2000)


print(fix(trimming).answer)

# %% [markdown]
# The tests pass, so it did fix all six. The edits are in the files, and trimming cannot touch
# those. But it reports only three, and it does not say that any are missing. The others were
# recorded only in the history. **A model does not know what it has forgotten.**
#
# There is a second loss. Look at the grey.

# %%
turn_strip(fix(trimming), cache=True)

# %% [markdown]
# The bars stop growing, but many of the late ones are all blue. A cache matches from the *start* of
# a request. When we remove an old turn, everything after that point is new again, at the full
# price. Our `trim` stays close to its limit, so it must cut again and again. Compare the bills.

# %%
for name, run in {"Whole history": whole, "Trimmed": fix(trimming)}.items():
    print(f"{name}: {run.usage.input_tokens:,} tokens, ${bill([run.usage]):.3f}")

# %% [markdown]
# We sent fewer tokens, and paid twice as much. The rule is: **edit the history rarely, and take out
# a lot when you do.**
#
# ## A summary
#
# We can take out a lot and lose little, if the model first writes down what matters. Replacing old
# turns with a summary is called **compaction**. reactkit has a request for that, and a heading to
# put over the reply.

# %%
table([{"Name": "SUMMARISE", "Text": SUMMARISE}, {"Name": "SUMMARY", "Text": SUMMARY}])

# %% [markdown]
# ### Exercise: Compact the history
#
# *(10 minutes)* Write `compact`. The messages are as in `trim`, but an earlier summary may follow
# the task. `ask(messages)` sends one request to the model and returns its text.
#
# 1. Call `ask` once. Send every message from before the latest turn, the task included, and then a
#    `user` message whose content is `SUMMARISE`.
# 2. Return a new list: the task, one `user` message, and the latest turn. That message holds
#    `SUMMARY`, a line break, and the model's text.
#
# With fewer than two turns, do not call `ask`, and return the messages as they are. Return them as
# they are if the model's text is empty, too: an empty summary would lose everything.
#
# ```python
# # messages is [task, assistant_1, tool_1, assistant_2, tool_2]
# compact(messages, lambda request: "I fixed one bug.")
# # [task, summary, assistant_2, tool_2], where summary is
# # {"role": "user", "content": SUMMARY + "\nI fixed one bug."}
# ```


# %%
# Exercise: compact-history
def compact(messages: list[dict], ask: Callable) -> list[dict]:
    """The task, a summary of the older turns, and the latest turn."""
    starts = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    if len(starts) < 2:
        return messages
    old, latest = messages[: starts[-1]], messages[starts[-1] :]
    text = ask([*old, {"role": "user", "content": SUMMARISE}])
    if not text:
        return messages
    return [messages[0], {"role": "user", "content": f"{SUMMARY}\n{text}"}, *latest]


# %%
check("compact-history", compact)


# %%
def compacting(messages: list[dict], ask: Callable) -> list[dict]:
    return compact(messages, ask) if size(messages) > 2000 else messages


turn_strip(fix(compacting), cache=True)

# %% [markdown]
# One cut was enough. The summary is a request too, and it is on the bill. It is almost all grey,
# because it begins with the request before it. Did the early fixes survive?

# %%
print(fix(compacting).answer)

# %% [markdown]
# All six are there. The toy knows exactly what its plan will need, so its summaries are better than
# you should expect. A real model has to guess what will matter later. A detail that it leaves out
# is lost, just as if you had trimmed it.
#
# ## Notes
#
# A person on a long job writes things down while they work, before they can forget them.
# We can give the model a tool for that. The notes live in our program, outside the context, where
# no cut can reach them. Anything that an agent keeps in this way is called its **memory**.
#
# reactkit's `Notes` has two parts: that tool, and a policy. When the history is over its limit, the
# policy drops old turns and shows the notes in their place.

# %%
memory = Notes(2000)
noted = fix(memory, memory.tools)
print(noted.answer)

# %% [markdown]
# The report is whole, and no request was spent on a summary. Notes also outlive the run: you can
# read them, save them to a file, or give them to tomorrow's agent. Their weakness is that the model
# must choose to write each one.
#
# ## Side by side
#
# reactkit also has your two policies, as `Trim` and `Compact`. Like `Notes`, they make rare, large
# cuts.

# %%
runs = {
    "Whole history": whole,
    "Trim": fix(Trim(2000)),
    "Compact": fix(Compact(2000)),
    "Notes": noted,
}
plot_turns(
    {name: [turn.reply.usage.input_tokens for turn in run.turns] for name, run in runs.items()},
    ylabel="Tokens sent",
    title="Only the whole history goes over the window of 2,500 tokens",
    limit=2500,
)


# %%
def costs(name: str, run) -> dict:
    tokens, dollars = run.usage.input_tokens, bill([run.usage])
    return {"Policy": name, "Turns": len(run.turns), "Tokens sent": tokens, "Bill, $": dollars}


table([costs(n, run) | {"Fixes reported": run.answer.count("returns")} for n, run in runs.items()])

# %% [markdown]
# Rare cuts help: this `Trim` costs about half as much as ours did. Still, every policy has a
# *higher* bill than the whole history. On a run this short, with these prices, the lost cache costs
# more than the cut saves. So do not edit a history that fits, unless you have measured a gain. The
# first stretch shows a long run that has one.
#
# ## Or do not let it grow
#
# The easiest history to manage is a short one. Our project has three folders, and each has its own
# tests. So we can give each folder to a new run with an empty history, and check each piece with
# its tests before we trust it.

# %%
project, rows = Project(), []
for folder in ("library", "railway", "shop"):
    agent = AgentLoop(ToyLLM(window=2500).client(), project.tools, protocol="chat")
    run = agent.run(f"Fix the failing tests in {folder}/.")
    tokens = run.usage.input_tokens
    rows.append({"Piece": folder, "Tokens sent": tokens, "Passes": str(project.passes(folder))})
table(rows, f"{sum(row['Tokens sent'] for row in rows):,} tokens in all")

# %% [markdown]
# Three small triangles have less area than one large one. We sent a little over half as many
# tokens, nothing was cut, and a piece that fails can be run again alone. This works when the pieces
# need little from each other, and when each has a check.
#
# ## Stretch: the bill for a long run
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# `bill` gives the cost after a run. You will often want it *before* the run.
#
# ### ✦ Exercise: Predict the bill
#
# *(8 minutes)* Write `predict_cost`, for a run of `turns` requests (at least one).
#
# - The first request holds `first` tokens. Each later one holds `growth` more than the one before.
# - Nothing is cached in the first request. In each later one, all the tokens of the request before
#   are cached, and the rest are new. Ignore the cache's minimum.
# - A million new tokens cost `price`, and a million cached tokens cost `cached_price`.
#
# Return the cost of the whole run, without rounding.
#
# ```python
# predict_cost(1000, 100, 3, 2.00, 0.20)  # 0.00282
# # The requests hold 1,000, 1,100 and 1,200 tokens.
# # Of those, 1,200 are new and 2,100 are cached.
# ```


# %%
# Exercise: predict-cost
def predict_cost(
    first: float, growth: float, turns: int, price: float, cached_price: float
) -> float:
    """The cost of the input of a run whose requests grow by the same amount on each turn."""
    cost = cached = 0
    for turn in range(turns):
        request = first + turn * growth
        cost += (request - cached) * price + cached * cached_price
        cached = request
    return cost / 1_000_000


# %%
check("predict-cost", predict_cost)

# %% [markdown]
# Does your prediction match what we measured? We give it only the size of the first request and the
# average growth. To model no cache, we set both prices the same. To test it with the cache, we
# start at turn 7, the first request above the minimum.


# %%
def compare(name: str, turns: list, cached_price: float) -> dict:
    usages = [turn.reply.usage for turn in turns]
    first, last = usages[0].input_tokens, usages[-1].input_tokens
    growth = (last - first) / (len(usages) - 1)
    predicted = predict_cost(first, growth, len(usages), PRICE, cached_price)
    return {"Run": name, "Predicted, $": predicted, "Measured, $": bill(usages, cached_price)}


# %%
table([compare("No cache", whole.turns, PRICE), compare("Cache", whole.turns[6:], CACHED_PRICE)])

# %% [markdown]
# Both predictions are within a few per cent. So we can ask about runs that we have not paid for.

# %%
for turns in (20, 200, 2000):
    plain, cached = (predict_cost(200, 150, turns, PRICE, p) for p in (PRICE, CACHED_PRICE))
    print(f"{turns:>4} turns: ${plain:6.2f} with no cache, ${cached:5.2f} with it")

# %% [markdown]
# On a long run, ten times the turns cost nearly a hundred times as much, with the cache or without
# it.
#
# So can a policy cost less than the whole history, if the run is long enough? Here the agent adds
# up a *ledger*, a book of accounts. It reads one of 150 pages in each turn. The pages are tiny, so
# the limit is too.


# %%
def add_up(context: Callable):
    agent = AgentLoop(
        ToyLLM().client(), ledger.tools, protocol="chat", max_turns=160, context=context
    )
    return agent.run("Add up every page of the ledger.")


# %%
ledger = Ledger(pages=150)
policies = {"Whole history": keep_everything, "Trim": Trim(200), "Compact": Compact(200)}
long_runs = {name: add_up(policy) for name, policy in policies.items()}
table([costs(name, run) | {"Answer": run.answer or "(none)"} for name, run in long_runs.items()])

# %% [markdown]
# Compaction gives the same answer for less. Trimming gives no answer at all. The running total was
# only in the history, so after each cut the agent starts again at page 1, until its turns run out.
#
# ## Stretch: build the notes
#
# This section builds the two parts of `Notes`. The tool is short.


# %%
notes = []


def write_note(text: str) -> str:
    """Write a note of each thing you do or learn. Old turns are removed, but notes stay."""
    notes.append(text)
    return "Noted."


# %% [markdown]
# A note helps only if it comes back into the context. The constant `NOTES` is a heading to put
# over them.
#
# ### ✦ Exercise: Show the notes
#
# *(7 minutes)* Write `with_notes`. It returns a new list, with one `user` message directly after
# the task. That message holds the heading `NOTES`, and then each note on a line of its own.
#
# The loop goes on with the list that you return. So on the next turn, your message may already be
# there: a `user` message that starts with `NOTES`. Replace it. With no notes, there should be no
# such message. Keep every other message, and do not change the list that you were given.
#
# ```python
# with_notes([task, assistant_1, tool_1], ["Fixed a.", "Fixed b."])
# # [task, shown, assistant_1, tool_1], where shown is
# # {"role": "user", "content": NOTES + "\nFixed a.\nFixed b."}
# ```


# %%
# Exercise: show-notes
def with_notes(messages: list[dict], notes: list[str]) -> list[dict]:
    """The messages, with the current notes in one message after the task."""
    task, *rest = messages
    rest = [m for m in rest if not (m["role"] == "user" and m["content"].startswith(NOTES))]
    shown = [{"role": "user", "content": "\n".join([NOTES, *notes])}] if notes else []
    return [task, *shown, *rest]


# %%
check("show-notes", with_notes)

# %% [markdown]
# Now trim as before, but rarely and by a lot. Your `trim` expects only the task and the turns, so
# we take the old notes out before each cut, and put the new ones in after it.


# %%
def noting(messages: list[dict], ask: Callable) -> list[dict]:
    if size(messages) <= 2000:
        return messages
    turns_only = with_notes(messages, [])
    return with_notes(trim(turns_only, 1000), notes)


# %%
notes.clear()
print(fix(noting, {"write_note": write_note}).answer)

# %% [markdown]
# All six fixes are reported again, this time with your own code.
#
# ## Stretch: editing and signed reasoning
#
# A *reasoning model* thinks before it replies, and you send that thinking back with the history.
# (Lesson 09 has the details, but you do not need them here.) In Anthropic's Messages protocol, it
# is a `thinking` block with a *signature*: a code that lets the service detect any change.
#
# On Anthropic's newest models, the signature also covers *everything before the block*. The policy
# below keeps the task and one whole turn, so every call still has its result. Is that enough?

# %%
import anthropic


def think(context: Callable):
    options = {"protocol": "messages", "model": "toy-reasoning", "max_turns": 40}
    client = ToyLLM().client("messages")
    return AgentLoop(client, Project().tools, context=context, **options).run(TASK)


# %%
try:
    think(lambda messages, ask: messages[:1] + messages[1:][-2:])
except anthropic.BadRequestError as error:
    print(error.body["error"]["message"])

# %% [markdown]
# After any edit, the later thinking blocks no longer match their history, so they must go too.
# reactkit's policies remove them. The model loses that reasoning, which is one more reason to edit
# rarely.

# %%
print(think(Compact(2000)).answer)

# %% [markdown]
# ## Optional: a real model
#
# What does a real model put in a summary? Run this cell to see the toy's. Then name a real model in
# `connect()`, as in lesson 07, and compare. The low limit forces an early cut, and `asides` holds
# the requests that were not turns.

# %%
from reactkit import connect

llm = connect(protocol="chat")
run = llm.agent(Project(bugs=2).tools, context=Compact(800), max_turns=12).run(TASK)
for turns, reply in run.asides:
    print(f"After turn {turns}:\n{reply.prose[:500]}")

# %% [markdown]
# ## Recap
#
# Where did the tokens go? We sent the growing history twenty-one times.
#
# - Each turn sends the whole context, so the total grows with the square of the turns.
# - A prompt cache makes an unchanged prefix cheap. It does not make the window larger.
# - Cut between turns, rarely, and by a lot. An edit loses the cache.
# - What is cut is gone, unless it is in the world, in a summary or in a note.
# - If you can, split the task into pieces that can each be checked.
#
# We shortened only the history. The tool definitions are in every request too, and in lesson 11
# there are 300 of them. The engineer's route goes on at lesson 12.

# %% [markdown] tags=["quiz"]
# 1. A run of 50 turns sends 200,000 tokens in all. About how many will 100 such turns send?
#    - [x] 800,000 :: There are twice as many requests, and on average each is twice as large.
#    - [ ] 400,000 :: That would be right if requests did not grow. Each carries all the turns
#      before.
#    - [ ] 2,000,000 :: The total grows with the square. Twice the turns make four times the tokens.
# 2. You put the current time at the start of the system prompt. What happens to the cache?
#    - [x] Almost nothing is read from it :: A cache matches from the start, and the start is now
#      different in every request.
#    - [ ] Only the tokens of the time are new :: Everything after the first change is new as well.
#    - [ ] It works as before :: The requests no longer share a prefix.
# 3. An agent sent an email in turn 4, and that turn has been trimmed. What is the risk?
#    - [x] It may send the email again :: Nothing in its context says that the email was sent.
#    - [ ] The service will refuse the request :: A history of whole turns is accepted.
#    - [ ] The email is withdrawn :: Trimming changes what the model knows. It does not change the
#      world.
# 4. A request is too large for the window, but most of it is cached. What happens?
#    - [x] It is refused, since cached tokens take room too :: The cache changes the price. The
#      model still takes in the whole context.
#    - [ ] It is accepted, since only the new tokens are counted :: Cached tokens are cheaper, but
#      they are still in the context.
#    - [ ] It is accepted at the full price :: No price makes the window larger.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **compaction**: replacing the older part of a history with a summary of it.
# - **context**: all that a model reads in one request: system prompt, tool definitions and history.
# - **context policy**: the code that decides, before each turn, which history is sent.
# - **context window**: the most tokens that a model can take in one request.
# - **memory**: what an agent keeps outside its context, to be shown to the model again later.
# - **prompt cache**: a service's store of recent prefixes, which it reads again at a lower price.
#
# ## Further reading
#
# - The prompt caching guides of
#   [OpenAI](https://developers.openai.com/api/docs/guides/prompt-caching) and
#   [Anthropic](https://platform.claude.com/docs/en/build-with-claude/prompt-caching). OpenAI caches
#   by default. Anthropic caches only a request that has a `cache_control` field.
# - The project's page `docs/context.md`, on the three policies and on writing your own.
