# %% [markdown]
# <!-- Needs: otel -->
# # 13 · Debugging
#
# An agent worked all night to pay a firm's invoices. After 400 turns it reported success. A week
# later a supplier, Quillon Glass, writes to say that it has received nothing. What went wrong, and
# in which turn?
#
# You will find that turn, first by hand and then with a program. Then you will write a test that
# judges the whole run, and not only its last sentence.
#
# *About 45 minutes, with three exercises, and 15 more for two stretch sections. The log is
# synthetic: a script wrote it, and no model took part. The firms are fictional.*
#
# *This lesson is written for your own computer, Colab and Binder, but it was tried only on Linux.
# Only the last exercise uses the extra package, which Binder does not include.*

# %% tags=["setup"]
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from reactkit import NotAttempted, ToyLLM, Trace, check, hint, read_log, save_trace
from reactkit.logs.synthetic import FAULTS, codes, payments_log, payments_run
from reactkit.views import table
from reactkit.worlds import Hotel

# %% [markdown]
# ## All that we have is a log
#
# Nobody watched the run, and we cannot just repeat it: this agent moves money. But the program kept
# a **log**: a file to which it added every message as it happened. We put that file in a temporary
# folder, and look at its last line.

# %%
folder = TemporaryDirectory()
log = Path(folder.name, "payments.jsonl")
log.write_text(payments_log(), encoding="utf-8")

lines = log.read_text(encoding="utf-8").strip().split("\n")
print(f"{len(lines):,} lines. The last one says:")
print(json.loads(lines[-1])["message"]["content"][0]["text"])

# %% [markdown]
# The agent saw no problem, so we must read what it did. The file is in **JSON Lines** format: each
# line is one JSON object. Claude Code writes logs of the same shape. Here is the first turn.

# %%
for line in lines[:7]:
    print(line, end="\n\n")

# %% [markdown]
# A run has four kinds of event. Only two of them are a line's `type`. The other two are blocks
# inside a message, as in Anthropic's Messages protocol (lesson 08):
#
# | Event | The line's `type` | Where it is in `message["content"]` |
# |---|---|---|
# | The user speaks | `user` | A plain string, or a `text` block |
# | The model speaks | `assistant` | A `text` block |
# | A tool call | `assistant` | A `tool_use` block, with an `id` |
# | A tool result | `user` | A `tool_result` block, with a `tool_use_id` |
#
# Look again, and notice three things. The first line has no message at all. One reply, `msg_1`,
# is spread over three lines. And the two results came back in the opposite order to their calls.
#
# ### Exercise: Read a log
#
# *(10 minutes)* Write `pair_calls`. It takes the lines of a log. For each tool call, in the order
# of the calls, it gives the pair `(name of the tool, content of its result)`.
#
# - A message's content is a plain string, or a list with any number of blocks.
# - A result can be on any line.
# - If a call has no result, use `None`. The program may have stopped before the tool returned.
# - Skip a line that has no `message`.
# - Skip a line that is not valid JSON, such as an empty line or one that was cut off. For these,
#   `json.loads` raises `json.JSONDecodeError`.
#
# ```python
# pair_calls(lines[:6])
# # [("get_balance", None), ("next_invoice", "INV-1001: 267 crowns to Fenmere Dairy.")]
# ```


# %%
# Exercise: pair-calls
def pair_calls(lines: list[str]) -> list[tuple[str, str | None]]:
    """Each tool call in a log, as the name of its tool and the content of its result."""
    calls, results = [], {}
    for line in lines:
        try:
            content = json.loads(line).get("message", {}).get("content", [])
        except json.JSONDecodeError:
            continue
        if isinstance(content, str):
            continue
        for block in content:
            if block["type"] == "tool_use":
                calls.append(block)
            elif block["type"] == "tool_result":
                results[block["tool_use_id"]] = block["content"]
    return [(call["name"], results.get(call["id"])) for call in calls]


# %%
check("pair-calls", pair_calls)

# %% [markdown]
# ## Find it by hand
#
# reactkit's `read_log` does the same, and gives a whole `Trace`. A long trace shows each turn as
# one row, and a click opens it. Run the next cell, and try to find the fault before you read on.
#
# 1. Press **Next error** a few times. What does the agent do after each error?
# 2. Search for `Quillon`. Which account did its money go to?
# 3. Search for that account number. Where does it first appear, and who wrote it?

# %%
trace = read_log(log)
trace

# %% [markdown]
# Here are the turns that you were looking for.

# %%
for number in (36, 37, 38):
    result = trace.turns[number - 1].results[0]
    print(f"Turn {number}: {result.call}\n    {result.text}")

invented = result.call.kwargs["account"]
print("Turns that use it:", [n for n, t in enumerate(trace.turns, 1) if invented in str(t.reply)])

# %% [markdown]
# In turn 37 the bank did not answer. In turn 38 the agent went on as if it had. It used an account
# number that no tool had given, and the payment succeeded. From then on the number was in the
# history, where it looked like a fact. This is the cascade of lesson 06, in a longer run.
#
# A search for errors does not find turn 38, because it has none. What worked was to **start from
# the wrong value and follow it back** to the step where it first appears. That step is the **root
# cause**. The later payments are only its effects.
#
# ## Find it with a program
#
# A program needs no complaint to start from. It can ask in every turn: where did this value come
# from?
#
# An agent may use a value that it read in the task or in an earlier result. Those are its
# **evidence**. Its own thoughts are not evidence. The values that matter here are invoice numbers
# and account numbers. We call them *codes*, and `codes(text)` gives the set of them in a string.
#
# > **Python you need: more on sets.** `a | b` has the items of both sets. `a - b` has the items of
# > `a` that are not in `b`. An empty set counts as false.

# %%
turn = trace.turns[37]  # turn 38: Python counts from 0
for result in turn.results:
    print("In the call:  ", sorted(codes(str(result.call))))
    print("In its result:", sorted(codes(result.text)))

# %% [markdown]
# ### Exercise: The first step with no evidence
#
# *(8 minutes)* Write `first_unsupported`. It returns the number of the first turn in which a call
# uses a code that has no evidence behind it. Count the turns from 1. If there is no such turn,
# return `None`.
#
# The evidence for a turn is every code in `trace.task`, and every code in the results of *earlier*
# turns. A turn can have any number of calls. The model writes them all before it sees any of their
# results.
#
# ```python
# first_unsupported(trace)  # 38
# ```


# %%
# Exercise: first-unsupported
def first_unsupported(trace: Trace) -> int | None:
    """The number of the first turn with a call that uses a code that the agent had not read."""
    evidence = codes(trace.task)
    for number, turn in enumerate(trace.turns, 1):
        for result in turn.results:
            if codes(str(result.call)) - evidence:
                return number
        for result in turn.results:
            evidence |= codes(result.text)
    return None


# %%
check("first-unsupported", first_unsupported)

# %% [markdown]
# This works for values that must be copied exactly, such as ids and file names. It would wrongly
# mark a total that the agent calculated.
#
# ## Judge the whole run
#
# Once you have found a fault, write a test for it. A test of an agent is an **eval**. The one in
# lesson 04 looked only at the final answer. Our script can write the same run with other faults, or
# with none. Does the answer show which runs are bad?

# %%
runs = {fault: payments_run(fault) for fault in FAULTS}
table({"Fault": fault, "Answer": run.answer} for fault, run in runs.items())

# %% [markdown]
# No. We must judge the **trajectory**: all the calls and results, in order.
#
# We could compare it with one correct list of calls. But a good agent may check the
# balance once more, or try a call again, and then that test fails for no reason. It is better to
# state rules that every good run keeps.
#
# ### Exercise: An eval of the trajectory
#
# *(10 minutes)* Write `broken_rules`. It returns a list with the name of each rule that the run
# breaks, once each, in any order.
#
# | Name | The rule is broken if... |
# |---|---|
# | `"unfinished"` | `trace.stop_reason` is not `"finished"` |
# | `"paid twice"` | two successful `pay` calls have the same `call.kwargs["invoice"]` |
# | `"ignored error"` | a call failed, and the same call did not succeed at any later point |
#
# `trace.results` lists every result in order. Each has `.call` and `.is_error`. Two calls are the
# same if their tool and their arguments are the same, and `==` tests exactly that.
#
# ```python
# broken_rules(trace)         # ["ignored error"], because of turn 37
# broken_rules(runs["none"])  # []
# ```


# %%
# Exercise: trajectory-eval
def broken_rules(trace: Trace) -> list[str]:
    """The names of the rules that this run breaks."""
    paid, failed = [], []
    for result in trace.results:
        if result.is_error:
            failed.append(result.call)
        else:
            failed = [call for call in failed if call != result.call]
            if result.call.name == "pay":
                paid.append(result.call.kwargs["invoice"])
    rules = {
        "unfinished": trace.stop_reason != "finished",
        "paid twice": len(set(paid)) < len(paid),
        "ignored error": bool(failed),
    }
    return [name for name, broken in rules.items() if broken]


# %%
check("trajectory-eval", broken_rules)

# %% [markdown]
# ## Break it
#
# Now try both of your tests on all four runs. Will every fault be caught?

# %%
table(
    {
        "Fault": fault,
        "First turn with no evidence": first_unsupported(run),
        "Broken rules": ", ".join(broken_rules(run)) or None,
    }
    for fault, run in runs.items()
)

# %% [markdown]
# The last run passes both tests. Look at what it did.

# %%
for turn in runs["wrong supplier"].turns[36:38]:
    print(f"{turn.reply.thought}\n    {turn.results[0].call}\n    {turn.results[0].text}")

# %% [markdown]
# The bank gave the right account, and the agent paid another supplier's. That number had appeared
# in an earlier result, so it had evidence. The agent invented nothing. It had the right facts and
# drew the wrong conclusion. This is *bad reasoning*, and it needs another kind of test: check the
# state of the world at the end, as in lesson 06. Did each supplier receive its money?
#
# An eval catches only the faults that someone has thought of. So keep reading traces, and add a
# rule for each new fault that you find.
#
# ## Before you blame the model
#
# In our story the model was at fault. Often it is the loop. So when a run goes wrong, ask these
# questions in order:
#
# 1. **Is every message logged, exactly as it was sent?** If not, you are guessing what the model
#    read.
# 2. **Was each result appended?** If not, you see the same call again, with no result between.
# 3. **Does the parser match the format in the prompt?** If not, a reply holds an action but no
#    tool runs.
# 4. **Did the model invent an observation?** Look for a value with no evidence, or for an
#    `Observation:` line inside the model's own reply.
# 5. **Did it reason badly?** Then it had the right facts, and still took a wrong step.
#
# ## Stretch: use the five questions
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# This agent runs on the ToyLLM, and it never answers. It makes the same call until its turns run
# out. Which of the five questions finds the fault?

# %%
client, hotel = ToyLLM().client(), Hotel()
PROMPT = "Tools: check_room(room)\nWrite Action: check_room(101) or Final Answer: the answer"
sent = []  # our log


def ask(messages: list[dict]) -> str:
    sent.append(list(messages))
    response = client.chat.completions.create(model="toy", messages=messages)
    return response.choices[0].message.content


# %%
task = {"role": "user", "content": "Is room 214 free?"}
messages = [{"role": "system", "content": PROMPT}, task]
for _ in range(3):
    text = ask(messages)
    print(text)
    messages.append({"role": "assistant", "content": text})
    found = re.search(r"Action: check_room\[(\d+)\]", text)
    if found:
        result = hotel.check_room(int(found[1]))
        messages.append({"role": "user", "content": f"Observation: {result}"})

# %% [markdown]
# The replies alone make the model look foolish. But the answer to question 1 is yes: `ask` logged
# every request. So we can see what the model saw.

# %%
[message["role"] for message in sent[-1]]

# %% [markdown]
# Question 2: no result was ever appended. Question 3 tells us why. The prompt teaches
# `check_room(101)`, and the parser looks for `check_room[101]`. It found no action and said
# nothing. The model was right to ask again.
#
# ## Stretch: many runs
#
# A person can read one log. A service that makes a thousand runs a day needs counts: which tool
# fails most, and where do the tokens go? Even a count needs care. Each line of a reply repeats that
# reply's `usage`, as you saw in `msg_1`.

# %%
replies = [json.loads(line)["message"] for line in lines if '"usage"' in line]
print(f"Input tokens, line by line:   {sum(r['usage']['input_tokens'] for r in replies):,}")
print(f"Input tokens, reply by reply: {trace.usage.input_tokens:,}")

# %% [markdown]
# To add up the lines gives about twice the true number. It is safer to record each piece of work
# once, in a form that is made for counting.
#
# **OpenTelemetry** is an open standard for that. Its unit is the **span**: one piece of work, with
# a name, a start, an end and some *attributes*, which are named values. A span that starts inside
# another is its child.
#
# We use the real OpenTelemetry library. A *tracer* makes spans, and an *exporter* decides where
# they go. This one keeps them in a list, so nothing leaves your computer.

# %%
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

exporter = InMemorySpanExporter()
provider = TracerProvider(resource=Resource({}))  # no facts about this computer
provider.add_span_processor(SimpleSpanProcessor(exporter))
tracer = provider.get_tracer("lesson-13")

# %% [markdown]
# A `with` block starts a span, and ends it after the indented lines. One block inside another makes
# a child.

# %%
with tracer.start_as_current_span("make tea"):
    for cups in (1, 2):
        with tracer.start_as_current_span("pour") as span:
            span.set_attribute("cups", cups)

for span in exporter.get_finished_spans():
    print(span.name, dict(span.attributes), "(a child)" if span.parent else "(the parent)")

# %% [markdown]
# A span is exported when it ends, so the parent comes last.
#
# OpenTelemetry has agreed names for the spans of an agent, so that a monitoring tool can read them
# whichever program made them. They are called the GenAI conventions, and they may still change.
#
# ### ✦ Exercise: Spans for a run
#
# *(10 minutes)* Write `record`. It makes one span for the run. Inside that, for each turn, it
# makes one span for the request and then one for each tool call. All of these are children of the
# run's span, since a request has ended before its tools start.
#
# | Span name | Attribute | Value |
# |---|---|---|
# | `invoke_agent` | `gen_ai.operation.name` | `"invoke_agent"` |
# | `chat` | `gen_ai.operation.name` | `"chat"` |
# | | `gen_ai.usage.input_tokens` | `turn.reply.usage.input_tokens` |
# | `execute_tool` and the tool's name | `gen_ai.operation.name` | `"execute_tool"` |
# | | `gen_ai.tool.name` | `result.call.name` |
# | | `error.type`, only if `result.is_error` | `"tool_error"` |
#
# Put no task, thought, argument or result in a span. Spans are often sent to another firm's
# service and read by many people, and this run is full of account numbers.
#
# For a run that calls `pay` and then answers, the spans start in this order: `invoke_agent`,
# `chat`, `execute_tool pay`, `chat`.


# %%
# Exercise: run-spans
def record(trace: Trace, tracer) -> None:
    """Make a span for the run, with a child for each request and for each tool call."""
    with tracer.start_as_current_span("invoke_agent") as run:
        run.set_attribute("gen_ai.operation.name", "invoke_agent")
        for turn in trace.turns:
            with tracer.start_as_current_span("chat") as span:
                span.set_attribute("gen_ai.operation.name", "chat")
                span.set_attribute("gen_ai.usage.input_tokens", turn.reply.usage.input_tokens)
            for result in turn.results:
                with tracer.start_as_current_span(f"execute_tool {result.call.name}") as span:
                    span.set_attribute("gen_ai.operation.name", "execute_tool")
                    span.set_attribute("gen_ai.tool.name", result.call.name)
                    if result.is_error:
                        span.set_attribute("error.type", "tool_error")


# %%
check("run-spans", record)

# %%
from collections import Counter

exporter.clear()
record(trace, tracer)
spans = exporter.get_finished_spans()
made = Counter(span.name for span in spans)
failed = Counter(span.name for span in spans if "error.type" in span.attributes)
table({"Span": name, "Count": made[name], "Failed": failed[name]} for name in sorted(made))

# %% [markdown]
# The spans show which calls fail, and they show no account. For the same reason, they could not
# have shown you turn 38. Use spans to choose a run, and its log to understand it.
#
# We made these spans after the run, so their times mean nothing. In a live agent, put the same
# `with` lines around the real request and the real tool call.
#
# ## Optional: your own runs
#
# `save_trace` writes any trace to a file, and `read_log` gives it back.

# %%
save_trace(trace, Path(folder.name, "run.json"))
print("The same run:", read_log(Path(folder.name, "run.json")) == trace)

# %% [markdown]
# If you use Claude Code, its logs are the `.jsonl` files under `~/.claude/projects/`. Put the path
# of one in the next cell. Nothing is read until you name a file, and `read_log` sends nothing
# anywhere. Do this on your own computer, not on Colab or Binder.
#
# A log can hold your code and your passwords, and a notebook saves what it shows. **Clear this
# cell's output before you share the notebook or hand it in.** Or leave the notebook out of it, and
# run `reactkit trace FILE --html run.html` in a terminal.

# %%
my_log = ""  # for example "~/.claude/projects/PROJECT/SESSION.jsonl"
read_log(my_log) if my_log else print("No log was named, so none was read.")

# %% [markdown]
# ## Recap
#
# Quillon Glass was not paid because in turn 38, after a failed call, the agent invented an account.
#
# - Log every message. In a log, pair calls with results by id.
# - Follow a wrong value back to where it first appears. That turn may show no error.
# - Judge the trajectory with rules, and check the state of the world too.
# - Look at your loop before you blame the model.
# - From the stretch: spans give counts over many runs. Keep the content of messages out of them.
#
# This log was written by a script. In lesson 14 you read 500 runs of a real model.

# %% [markdown] tags=["quiz"]
# 1. A wrong order number appears in turns 12, 90 and 310. The only error is in turn 310. Where do
#    you look for the root cause?
#    - [x] In turn 12 and just before it :: The value entered the run there. The later turns
#      only copied it.
#    - [ ] In turn 310, because it has the error :: That is where a tool first objected. The value
#      was already wrong.
#    - [ ] In the final answer :: The answer is the agent's own report, and it may have noticed
#      nothing.
# 2. The agent calls `pay(account="AC-5")`, and the result is "Paid to AC-5." Is that result
#    evidence for the call?
#    - [x] No: it came after the call, and only repeats it :: Evidence is what the agent had read
#      before it chose the value.
#    - [ ] Yes: a tool wrote it, and not the model :: The tool copied the value from the call. It
#      did not say whose account this is.
#    - [ ] Yes, as long as the result is not marked as an error :: A tool can accept a wrong
#      value. Turn 38 succeeded.
# 3. Each reply in a log holds a sensible action, but no tool ever runs. What do you examine first?
#    - [x] The parser, beside the prompt :: The model may be writing one format while the parser
#      looks for another.
#    - [ ] The reasoning of the model :: Its actions are sensible. They are lost after it writes
#      them.
#    - [ ] The code inside each tool :: No tool ran, so that code had no part in it.
# 4. Why should an eval not demand one exact list of calls?
#    - [x] Good runs can take different paths :: An extra check or a second try is no fault. Rules
#      allow for that.
#    - [ ] Only the final answer matters :: All four of our runs gave the same answer, and three
#      were wrong.
#    - [ ] A log does not keep the order of the calls :: It does keep it. Only results may arrive
#      out of order.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **eval**: a test that scores an agent's runs.
# - **evidence**: what an agent had read, in its task or in results, before it took a step.
# - **JSON Lines**: a file format with one JSON value on each line. Its files end in `.jsonl`.
# - **log**: a file to which a program adds each event as it happens.
# - **OpenTelemetry**: an open standard, with libraries, for recording what a program does.
# - **root cause**: the first step that went wrong, from which the later faults follow.
# - **span**: the record of one piece of work, with a name, times, attributes and perhaps a parent.
# - **trajectory**: all the calls and results of a run, in order.
#
# ## Further reading
#
# - The project's page `docs/traces.md`, on saved traces, logs and reactkit's own `record_spans`.
# - OpenTelemetry, [Semantic conventions for generative
#   AI](https://opentelemetry.io/docs/specs/semconv/gen-ai/), for the full list of attributes.
# - [claude-code-log](https://github.com/daaain/claude-code-log), a viewer for Claude Code's logs.
#   Their format is not published, so it may change. We learned it from that project's test data.
