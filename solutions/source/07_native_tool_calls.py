# %% [markdown]
# # 07 · Native tool calls
#
# An agent writes eleven actions correctly, and one that its parser cannot read. Does a tool call
# have to be text at all?
#
# It does not. In this lesson the call travels as data, through the real `openai` library. You will
# write the loop for it, and then point that same loop at a real model, if you have one.
#
# *About 40 minutes, with two exercises, and 40 more for three stretch sections. You need lessons
# 01, 04 and 06. The first run is scripted, and the others are on the ToyLLM.*

# %% tags=["setup"]
import json
import re
from collections.abc import Callable

import openai

from reactkit import AgentLoop, NotAttempted, ToolRegistry, ToyLLM, check, hint
from reactkit.toy import ScriptedLLM, quirks
from reactkit.views import show_messages, side_by_side, table
from reactkit.worlds import Hotel, KVStore

client = ToyLLM().client()
hotel = Hotel()

# %% [markdown]
# ## One bad line
#
# A hotel manager asks an agent to check all twelve rooms. We wrote the model's replies ourselves,
# and a `ScriptedLLM` says them in order. In the ninth, the model changes to ordinary English.

# %%
rooms = sorted([*hotel.bookings, *hotel.free_rooms])
script = [f"Action: check_room({room})" for room in rooms] + ["Final Answer: I checked them all."]
script[8] = "Action: now the same for room 301"

run = AgentLoop(ScriptedLLM(script).client(), hotel.tools, max_turns=20).run("Check every room.")
table(
    {"The model wrote": turn.reply.text, "It was told": turn.reply.problem or turn.results[0].text}
    for turn in run.turns[7:10]
)

# %% [markdown]
# Any person knows what that line means, but the parser does not. The loop can only complain. At
# best, that costs a turn. This model goes straight on, so room 301 is never checked. Even a rare
# fault matters, because a long run gives it many chances.
#
# ## A call as data
#
# The format in lesson 01 was our own invention. The model met it for the first time in our prompt.
# But a company can train its model on one format, and let its service do the parsing. What we then
# receive is a **native tool call**: a name and arguments, in separate fields.
#
# The rules for writing down tools, calls and results are a **protocol**. Until now we used a text
# protocol. This lesson uses OpenAI's *Chat Completions*, which many other services also speak.
#
# The tool list moves out of the prompt and into a **tool definition**. Its `parameters` are a JSON
# Schema: a dictionary that gives the name and the type of each argument.

# %%
CHECK_ROOM = {
    "type": "function",
    "function": {
        "name": "check_room",
        "description": "Check the bookings for one room.",
        "parameters": {
            "type": "object",
            "properties": {"room": {"type": "integer"}},
            "required": ["room"],
        },
    },
}

# %% [markdown]
# We send it as `tools`. There is no system prompt, and no worked example. `to_dict()` turns the
# library's reply into a plain dictionary.

# %%
question = {"role": "user", "content": "Is room 214 free?"}
response = client.chat.completions.create(model="toy", messages=[question], tools=[CHECK_ROOM])
message = response.choices[0].message.to_dict()
print(json.dumps(message, indent=2))

# %% [markdown]
# Notice three things.
#
# - `content` is `null`, which is JSON for `None`. The request for a tool is in `tool_calls`, which
#   is a list.
# - The call has an `id`. We will need this **call id** soon.
# - `arguments` is in quotes. It is a *string* that holds JSON, and `json.loads` turns such a
#   string into a dictionary. (`json.dumps` goes the other way.)
#
# ## Names that are not allowed
#
# The hotel desk also has a memory, the `KVStore` of lesson 04. Its tools are called `kv_store.get`
# and `kv_store.set`. The text protocol accepts those names. Will the service? The toy refuses what
# the real service is known to refuse, with the same kind of error.

# %%
dotted = {"type": "function", "function": {"name": "kv_store.get"}}
try:
    client.chat.completions.create(model="toy", messages=[question], tools=[dotted])
except openai.BadRequestError as error:
    print(error.status_code, error.body["message"])

# %% [markdown]
# Status 400 means that our request is wrong, so sending it again will not help. A name may hold
# only the letters `a` to `z` and `A` to `Z`, digits, `_` and `-`, and at most 64 of them. We must
# offer `kv_store_get`. The model will then call it by that name, so we also need a way back to its
# true name.
#
# A `ToolRegistry`, from lesson 04, holds each tool's name, description and parameters. So we need
# not write the definitions by hand. (For dictionaries, `a | b` is a copy of `a` with the entries of
# `b` put in.)

# %%
tools = ToolRegistry(hotel.tools | KVStore().tools)
definitions, true_names = [], {}
for tool in tools:
    name = tool.name.replace(".", "_")
    true_names[name] = tool.name
    function = {"name": name, "description": tool.description, "parameters": tool.parameters}
    definitions.append({"type": "function", "function": function})
true_names

# %% [markdown]
# ## Sending the result back
#
# The model still runs nothing. We run the tool, as before. In lesson 01 we then sent the result as
# a `user` message. Let us try that again.

# %%
result = hotel.check_room(214)
observation = {"role": "user", "content": f"Observation: {result}"}
try:
    client.chat.completions.create(
        model="toy", messages=[question, message, observation], tools=[CHECK_ROOM]
    )
except openai.BadRequestError as error:
    print(error.status_code, error.body["message"])

# %% [markdown]
# The service now knows what a call is, and it checks that each one has a result. A result has a
# role of its own, `tool`, and it names the id of the call that it answers.

# %%
answered = {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": result}
history = [question, message, answered]
response = client.chat.completions.create(model="toy", messages=history, tools=[CHECK_ROOM])
show_messages([*history, response.choices[0].message])

# %% [markdown]
# There is no `Final Answer:` label. A reply with no calls is the answer.
#
# The service is strict about the rest, too. Here are two more mistakes that are easy to make.

# %%
for mistake, messages in {
    "We forget the model's own message": [question, answered],
    "The result is a dictionary": [question, message, answered | {"content": {"free": False}}],
}.items():
    try:
        client.chat.completions.create(model="toy", messages=messages, tools=[CHECK_ROOM])
    except openai.BadRequestError as error:
        print(f"{mistake}:\n  {error.status_code} {error.body['message']}")

# %% [markdown]
# ### Exercise: A result for every call
#
# *(10 minutes)* Write `result_message`. It takes one call, as a dictionary. It looks up the tool's
# true name in `true_names`, runs `tools.call(name, **arguments)`, and returns the `tool` message.
# The content is `str` of what the tool returned.
#
# As in lesson 06, an error is an observation. The model can invent a name, its JSON can be broken,
# and the tool can raise an error. In each case, return a `tool` message whose content starts with
# `Error: `, and holds the error's own message. For an invented name, that message must show the
# name. The registry's error does, if you give it the name unchanged.
#
# ```python
# function = {"name": "check_room", "arguments": '{"room": 108}'}
# call = {"id": "call_1", "type": "function", "function": function}
# result_message(call, tools, true_names)
# # {"role": "tool", "tool_call_id": "call_1", "content": "Room 108 is free."}
# ```


# %%
# Exercise: result-message
def result_message(call: dict, tools: ToolRegistry, true_names: dict[str, str]) -> dict:
    """Run one native call. Return the message that answers it, whatever goes wrong."""
    name = call["function"]["name"]
    try:
        arguments = json.loads(call["function"]["arguments"])
        content = str(tools.call(true_names.get(name, name), **arguments))
    except Exception as error:
        content = f"Error: {error}"
    return {"role": "tool", "tool_call_id": call["id"], "content": content}


# %%
check("result-message", result_message)

# %% [markdown]
# ## The native loop
#
# One thing remains before the loop. `choices[0]` holds the `message`, and beside it a
# `finish_reason`, which says why the model stopped writing. Let us allow the model only five
# tokens, and then plenty.

# %%
for limit in (5, 500):
    choice = client.chat.completions.create(
        model="toy", messages=history, tools=[CHECK_ROOM], max_completion_tokens=limit
    ).choices[0]
    print(f"{choice.finish_reason:<7} {choice.message.content!r}")

# %% [markdown]
# `length` means that the reply was cut off. Half an answer is not an answer, and half a call must
# never run.
#
# > **Python you need: extra arguments.** In a `def`, `**settings` collects all the extra named
# > arguments in a dictionary. In a call, `**settings` spreads them out again. So a function can
# > pass on arguments that it knows nothing about.
#
# ### Exercise: The native loop
#
# *(12 minutes)* Write `run_native`. On each turn, for at most `max_turns` turns:
#
# 1. Call `client.chat.completions.create` with `messages`, with `definitions` as its `tools`, and
#    with `**settings`. The settings hold the model's name, and anything else that it needs.
# 2. If the reply was cut off, return `None` at once.
# 3. Append the model's message to `messages`, as a dictionary.
# 4. If it has no calls, return its content. (It may then have no `"tool_calls"` key at all.)
# 5. If it has calls, append `run_call(call)` for *each* of them. `run_call` takes one call, as a
#    dictionary, and returns its `tool` message.
#
# Return `None` if the turns run out.
#
# ```python
# def run_call(call):
#     return result_message(call, tools, true_names)
#
#
# messages = [question]
# run_native(client, messages, definitions, run_call, model="toy")  # "No, room 214 is booked."
# [message["role"] for message in messages]  # ["user", "assistant", "tool", "assistant"]
# ```


# %%
# Exercise: native-loop
def run_native(
    client: openai.OpenAI,
    messages: list[dict],
    definitions: list[dict],
    run_call: Callable[[dict], dict],
    max_turns: int = 10,
    **settings,
) -> str | None:
    """Take turns until the model answers. Return its answer, or None if there is none."""
    for _ in range(max_turns):
        response = client.chat.completions.create(messages=messages, tools=definitions, **settings)
        choice = response.choices[0]
        if choice.finish_reason == "length":
            return None
        message = choice.message.to_dict()
        messages.append(message)
        if not message.get("tool_calls"):
            return message["content"]
        for call in message["tool_calls"]:
            messages.append(run_call(call))
    return None


# %%
check("native-loop", run_native)

# %% [markdown]
# Now put your two pieces together. The task uses the hotel and a tool with a dot in its name.


# %%
def run_call(call: dict) -> dict:
    return result_message(call, tools, true_names)


def solve(task: str, client: openai.OpenAI, **settings) -> list[dict]:
    """Run your agent at the hotel desk, and return all the messages."""
    messages = [{"role": "user", "content": task}]
    run_native(client, messages, definitions, run_call, **settings)
    return messages


# %%
task = "Who is staying in room 214? Then store it under the key guest."
show_messages(solve(task, client, model="toy"))

# %% [markdown]
# Compare this with your loop from lesson 01. It still asks, appends, runs and appends. The parser
# has gone, and so has the prompt that taught the format. **The loop is the same. Only what travels
# through it has changed.** For `AgentLoop`, the change is one argument: `protocol="chat"`.
#
# ## One call, three companies
#
# Other companies did the same, and chose other names. Here is our call as each one writes it. The
# ids are shortened.
#
# ```python
# # OpenAI, Chat Completions: in the message's "tool_calls"
# {"type": "function", "id": "call_1",
#  "function": {"name": "check_room", "arguments": '{"room": 214}'}}
#
# # Anthropic, Messages: a block in the message's "content"
# {"type": "tool_use", "id": "toolu_1", "name": "check_room", "input": {"room": 214}}
#
# # Google, Gemini: one of the message's "parts"
# {"functionCall": {"id": "1", "name": "check_room", "args": {"room": 214}}}
# ```
#
# | Company | OpenAI | Anthropic | Google |
# |---|---|---|---|
# | The arguments are | a string of JSON | a dictionary | a dictionary |
# | The result is | a `tool` message | a `tool_result` block | a `functionResponse` part |
# | It names its call in | `tool_call_id` | `tool_use_id` | `id`, if the call had one |
#
# A name, some arguments and an id: when you know one protocol, you can read them all.
#
# ## Break it
#
# The unreadable line has gone. Have all the model's mistakes gone with it? This toy has a quirk:
# it says what it plans to do, and then makes no call. Predict what each protocol does with that.

# %%
forgetful = ToyLLM(quirks=[quirks.stopping_early()]).client()
runs = {}
for protocol in ("text", "chat"):
    agent = AgentLoop(forgetful, hotel.tools, protocol=protocol, max_turns=2)
    runs[protocol] = agent.run("Is room 214 free?")
side_by_side(runs)

# %% [markdown]
# The text loop found no label, so it complained. The native loop saw a reply with no calls, and
# reported a plan as the final answer. Native calls fix the *form* of a call. They do not make the
# model choose well, so you must still check "done" against the records, as in lesson 06.
#
# ## Switching to a real model
#
# `client` is a real `openai.OpenAI` object, so your loop is ready for a real service. `connect()`
# gives you the three things that differ between models: a client, a name and some settings.

# %%
from reactkit import connect

llm = connect(protocol="chat")
llm

# %% [markdown]
# It gives the toy until you name another model. To switch, change that one line:
#
# | Model | Write | You need |
# |---|---|---|
# | On your computer | `connect("ollama/NAME", protocol="chat")` | Ollama, and a model for tools |
# | OpenAI | `connect("openai", protocol="chat")` | A key in `OPENAI_API_KEY` |
# | Google | `connect("gemini/NAME", protocol="chat")` | A key in `GEMINI_API_KEY` |
#
# A key is a password that can spend money. Keep it in an environment variable, and never type it
# in a cell. The connection counts its tokens and stops at a cap, even if your loop does not. The
# project's page `docs/real-models.md` has the steps. This course has not been tried on a paid
# service: the toy's rules come from the companies' libraries, documents and bug reports.

# %%
print(solve("Is room 214 free?", llm.client, model=llm.model, **llm.settings)[-1]["content"])
llm

# %% [markdown]
# A real model will use other words, and may take other steps. If it never calls a tool, look at
# your definitions first. They are all that it knows about the tools.
#
# ## Stretch: any name at all
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Our `replace` repairs only dots. Tools that other people wrote may have spaces in their names, or
# names that are too long. And `a.b` and `a_b` would both become `a_b`, so a call could reach the
# wrong tool.
#
# > **Python you need: replacing by pattern.** `re.sub(pattern, new, text)` replaces each part of
# > the text that fits the pattern. The pattern `[^a-z0-9-]` fits any one character that is *not* a
# > small letter, a digit or `-`. (A `-` between two characters makes a range. Put it last to mean
# > the `-` itself.) So `re.sub("[^a-z0-9-]", "*", "No 1-b")` gives `"*o*1-b"`.
#
# ### ✦ Exercise: Offer the tools
#
# *(10 minutes)* Write `offer`. It takes a registry, and returns two things:
#
# 1. a list with one definition for each tool, in order, shaped like `CHECK_ROOM`;
# 2. a dictionary from each offered name to the tool's true name.
#
# A name may hold only `a` to `z`, `A` to `Z`, digits, `_` and `-`. To make the offered name,
# replace each other character with `_`, and keep the first 64 characters. If two tools would get
# the same name, raise `ValueError`.
#
# ```python
# definitions, true_names = offer(ToolRegistry(KVStore().tools))
# definitions[0]["function"]["name"]  # "kv_store_get"
# true_names  # {"kv_store_get": "kv_store.get", "kv_store_set": "kv_store.set"}
# ```


# %%
# Exercise: tool-definitions
def offer(tools: ToolRegistry) -> tuple[list[dict], dict[str, str]]:
    """The tools' definitions, with legal names; and the true name behind each legal one."""
    definitions, true_names = [], {}
    for tool in tools:
        name = re.sub("[^a-zA-Z0-9_-]", "_", tool.name)[:64]
        if name in true_names:
            raise ValueError(f"Two tools would be offered as {name}.")
        true_names[name] = tool.name
        function = {"name": name, "description": tool.description, "parameters": tool.parameters}
        definitions.append({"type": "function", "function": function})
    return definitions, true_names


# %%
check("tool-definitions", offer)

# %% [markdown]
# ## Stretch: another protocol
#
# Anthropic's *Messages* protocol has its own library, and the toy speaks that too. Here is one
# turn. A definition is flatter, `max_tokens` is required, and the content is a list of *blocks*.

# %%
claude = ToyLLM().client("messages")  # a real anthropic.Anthropic
schema = CHECK_ROOM["function"]["parameters"]
flat = {"name": "check_room", "description": "Check one room.", "input_schema": schema}

reply = claude.messages.create(model="toy", max_tokens=1000, messages=[question], tools=[flat])
[block.to_dict() for block in reply.content]

# %% [markdown]
# ### ✦ Exercise: An adapter for Anthropic
#
# *(15 minutes)* An *adapter* translates between two protocols, so that the code on each side can
# stay as it is. Write `anthropic_turn`, which takes one turn in the Messages protocol. It receives
# the same `definitions` and `run_call` as `run_native`, and both are still in OpenAI's shape. You
# may assume that the reply is not cut off.
#
# 1. Translate the definitions, and call `client.messages.create` with `messages`, the translated
#    `tools` and `**settings`. The settings already hold `model` and `max_tokens`.
# 2. Append `{"role": "assistant", "content": blocks}`, with all the blocks as dictionaries.
# 3. If no block has the type `tool_use`, return the `text` of the `text` blocks, joined with
#    nothing between them.
# 4. Otherwise, translate each `tool_use` block into an OpenAI call, and give it to `run_call`.
#    Append *one* `user` message that holds all the results, and return `None`.
#
# After one turn with `[question]`, the last message looks like this:
#
# ```python
# {"role": "user", "content": [
#     {"type": "tool_result", "tool_use_id": "toolu_1", "content": "Room 214 is booked by ..."},
# ]}
# ```


# %%
# Exercise: anthropic-adapter
def anthropic_turn(
    client, messages: list[dict], definitions: list[dict], run_call: Callable, **settings
) -> str | None:
    """Take one Messages turn. Return the answer, or None if the model called tools."""
    tools = [
        {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}
        for f in (definition["function"] for definition in definitions)
    ]
    blocks = client.messages.create(messages=messages, tools=tools, **settings).content
    messages.append({"role": "assistant", "content": [block.to_dict() for block in blocks]})
    results = []
    for block in blocks:
        if block.type == "tool_use":
            function = {"name": block.name, "arguments": json.dumps(block.input)}
            text = run_call({"id": block.id, "type": "function", "function": function})["content"]
            results.append({"type": "tool_result", "tool_use_id": block.id, "content": text})
    if not results:
        return "".join(block.text for block in blocks if block.type == "text")
    messages.append({"role": "user", "content": results})
    return None


# %%
check("anthropic-adapter", anthropic_turn)

# %% [markdown]
# ## Stretch: a call in pieces
#
# With `stream=True`, the service sends the reply while the model is still writing it. Each small
# piece is called a *delta*. A tool call arrives in pieces too.

# %%
stream = client.chat.completions.create(
    model="toy", messages=[question], tools=[CHECK_ROOM], stream=True
)
for chunk in stream:
    print(chunk.choices[0].delta.to_dict())

# %% [markdown]
# No piece holds the whole of `arguments`, so we must join the pieces before the call can run.
#
# ### ✦ Exercise: Assemble the calls
#
# *(10 minutes)* Write `assemble`. It takes a list of deltas, as dictionaries, and returns the list
# of whole calls.
#
# Each piece has an `index`, which says which call it belongs to. Calls begin in the order of their
# indexes, but their later pieces may be mixed. The first piece of a call has its `id` and `name`.
# Every piece has a part of its `arguments`, which may be empty. A delta may hold several pieces,
# or none.
#
# ```python
# assemble([
#     {"role": "assistant"},
#     {"tool_calls": [{"index": 0, "id": "call_1", "type": "function",
#                      "function": {"name": "check_room", "arguments": '{"ro'}}]},
#     {"tool_calls": [{"index": 0, "function": {"arguments": 'om": 214}'}}]},
# ])
# # [{"id": "call_1", "type": "function",
# #   "function": {"name": "check_room", "arguments": '{"room": 214}'}}]
# ```


# %%
# Exercise: stream-deltas
def assemble(deltas: list[dict]) -> list[dict]:
    """The whole tool calls that the deltas spell out."""
    calls = {}
    for delta in deltas:
        for piece in delta.get("tool_calls", []):
            index = piece["index"]
            if index not in calls:
                function = {"name": piece["function"]["name"], "arguments": ""}
                calls[index] = {"id": piece["id"], "type": "function", "function": function}
            calls[index]["function"]["arguments"] += piece["function"]["arguments"]
    return list(calls.values())


# %%
check("stream-deltas", assemble)

# %% [markdown]
# ## Recap
#
# A tool call need not be text. Your loop now has no parser of its own.
#
# - Tools go in as definitions, with legal names. Calls come out as data, each with an id.
# - Append the model's message, and then one result for each call. The service refuses anything
#   else.
# - A reply with no calls is the answer, unless it was cut off.
# - The arguments can still be broken, and the model can still be wrong.
#
# `tool_calls` is a list. In lesson 08 the model puts three calls in it at once. The engineer's
# route goes on at lesson 10.

# %% [markdown] tags=["quiz"]
# 1. With native tool calls, who runs the tool?
#    - [x] Our program, as before :: The service receives only a definition. It never has our code.
#    - [ ] The service, from the definition :: A definition has a name, a description and a schema.
#      There is no code in it.
#    - [ ] The `openai` library :: `create` sends a request and returns the reply. It runs nothing.
# 2. A tool raises an error, so your loop appends no result and asks again. What happens?
#    - [x] The service refuses the request :: Every call needs a `tool` message with its id. Send
#      the error as the result.
#    - [ ] The model asks for the same tool again :: That happened in the text protocol. Here the
#      request never reaches the model.
#    - [ ] The model guesses :: The service checks the calls and results before the model reads
#      them.
# 3. A reply has no calls, and its `finish_reason` is `length`. What is its content?
#    - [x] The start of something unfinished :: The model ran out of tokens. Do not report this as
#      the answer.
#    - [ ] The final answer :: That is true only when the model stopped by itself.
#    - [ ] An error message from the service :: The request succeeded. The content is the model's
#      own text, as far as it got.
# 4. Which failure do native calls remove?
#    - [x] We cannot tell which tool is meant :: The name arrives in a field of its own.
#    - [ ] The arguments are not valid JSON :: They are a string that the model wrote, and it can
#      still be broken.
#    - [ ] The model stops before the work is done :: That is now harder to see, because any reply
#      without a call counts as the answer.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **call id**: the label that a service gives to one tool call. The call's result must repeat it.
# - **native tool call**: a tool call that the service returns as data, apart from the reply's text.
# - **protocol**: the rules for how tools, calls and results are written in requests and replies.
# - **tool definition**: a tool's name, description and schema, as a request offers them.
#
# ## Further reading
#
# - The [`openai`](https://github.com/openai/openai-python) and
#   [`anthropic`](https://github.com/anthropics/anthropic-sdk-python) libraries. Their types are the
#   source of the shapes in this lesson.
# - Google's references for
#   [`FunctionCall`](https://firebase.google.com/docs/reference/js/ai.functioncall) and
#   [`FunctionResponse`](https://firebase.google.com/docs/reference/js/ai.functionresponse).
# - The project's page `docs/wire.md` lists what the toy refuses, and where it differs from the
#   real services.
