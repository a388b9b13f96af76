# %% [markdown]
# # 09 · Native reasoning
#
# In lesson 01, a thought came before every action. In the last two lessons there was not one
# `Thought:` line. Where did the thinking go?
#
# It now has a channel of its own, which your loop must carry but cannot read. You will write the
# loop that carries it, and see the two ways to get that wrong. Then you will put all four protocols
# side by side.
#
# *About 45 minutes, with three exercises, and 30 more for two stretch sections. Runs are on the
# ToyLLM or on a script.*

# %% tags=["setup"]
import json
from collections.abc import Callable

import anthropic
import openai

from reactkit import AgentLoop, Call, NotAttempted, ToolRegistry, ToyLLM, Trace, check, hint
from reactkit.toy import Completion, ScriptedLLM
from reactkit.views import show_messages, side_by_side, table
from reactkit.worlds import Hotel

client = ToyLLM().client()
tools = ToolRegistry(Hotel().tools)
dinner = "The guest in room 214 would like dinner. What can the kitchen make for them?"

# %% [markdown]
# ## The missing thought
#
# Here is the first reply to the dinner question, in the protocols of lessons 01 and 07.

# %%
first_replies = {}
for protocol in ("text", "chat"):
    agent = AgentLoop(client, tools, protocol=protocol, max_turns=1)
    agent.run(dinner)
    first_replies[protocol] = agent.messages[1:2]
side_by_side(first_replies)

# %% [markdown]
# In `text` the model makes a plan, and it can read that plan again in the next turn. In `chat`
# there is only a call. This is the *act only* agent of lesson 01.
#
# A *reasoning model* is trained to think before it replies, with no prompt that asks for it. The
# toy has one, named `toy-reasoning`. Let us try it in the same loop.

# %%
try:
    AgentLoop(client, tools, protocol="chat", model="toy-reasoning").run(dinner)
except openai.BadRequestError as error:
    print(error.status_code, error.body["message"])

# %% [markdown]
# OpenAI's newest models refuse this too, unless their reasoning is switched off. To have tools and
# reasoning together, we need its newer protocol, *Responses*.
#
# ## A reply made of items
#
# Three things change in the request. The history is called `input`. A tool definition is flat, with
# no inner `"function"`. And there are some new settings: we ask for a summary of the reasoning, and
# we ask the service not to store the conversation.

# %%
definitions = [
    {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        "strict": False,  # take the schema as it is
    }
    for tool in tools
]
SETTINGS = {"model": "toy-reasoning", "reasoning": {"summary": "auto"}, "store": False}

# %%
question = {"role": "user", "content": dinner}
response = client.responses.create(input=[question], tools=definitions, **SETTINGS)
for item in response.output:
    print(json.dumps(item.to_dict(), indent=2))

# %% [markdown]
# There is the plan again. The reply is a list of *items*, and the first has the type `reasoning`.
# This is the **reasoning channel**: a part of the reply for the model's thinking, apart from its
# text and its calls. The item has two parts, for two readers.
#
# - `summary` is for us. A **reasoning summary** is a short account of the thinking. It is not the
#   thinking itself, and it can be empty.
# - `encrypted_content` is for the model. This **encrypted reasoning** is the thinking, in a form
#   that only the service can read.
#
# We cannot read the reasoning, but we do pay for it.

# %%
usage = response.usage
print(f"{usage.output_tokens_details.reasoning_tokens} of {usage.output_tokens} output tokens")

# %% [markdown]
# Why send us something that we cannot read? Because the model still remembers nothing between
# requests. If it is to have its plan in the next turn, we must hand the plan back.
#
# The second item is the call. It has two ids. `id` names the item, and `call_id` is the one that
# the result must repeat. A result is an item too:
#
# ```python
# {"type": "function_call_output", "call_id": "call_...", "output": "Room 214 is booked by ..."}
# ```


# %%
def run_tool(name: str, arguments: str) -> str:
    """Run a hotel tool. The arguments are a string of JSON, as in lesson 07."""
    try:
        return str(tools.call(name, **json.loads(arguments)))
    except Exception as error:
        return f"Error: {error}"


# %% [markdown]
# ### Exercise: Hand it all back
#
# *(8 minutes)* Write `hand_back`. It takes the `output` of one response, and returns the items to
# add to the history:
#
# 1. every item of the output, in order and unchanged, whatever its `type`;
# 2. after them, a result for each item whose type is `function_call`. Its `output` is what
#    `run_tool(name, arguments)` returns.
#
# The items are objects of the `openai` library. Turn each into a dictionary with `to_dict()`.
#
# ```python
# [item["type"] for item in hand_back(response.output, run_tool)]
# # ["reasoning", "function_call", "function_call_output"]
# ```


# %%
# Exercise: reasoning-passthrough
def hand_back(output: list, run_tool: Callable[[str, str], str]) -> list[dict]:
    """The model's own items, untouched, and then a result for each of its calls."""
    items = [item.to_dict() for item in output]
    for item in output:
        if item.type == "function_call":
            text = run_tool(item.name, item.arguments)
            items.append({"type": "function_call_output", "call_id": item.call_id, "output": text})
    return items


# %%
check("reasoning-passthrough", hand_back)

# %% [markdown]
# ## The same loop again
#
# A response has no `finish_reason`. It has a `status`, which is `"incomplete"` if the reply was cut
# off. Can the status also tell us whether the model has answered? Look at our response, which asks
# for a tool.

# %%
response.status, response.output_text

# %% [markdown]
# It cannot. `"completed"` means only that this one reply is whole. To know whether the model wants
# a tool, we must look at each item's `.type`. `output_text` gathers the reply's text, and here
# there is none.
#
# ### Exercise: The Responses loop
#
# *(10 minutes)* Write `run_responses`. On each turn, for at most `max_turns` turns:
#
# 1. Call `client.responses.create` with `items` as its `input`, `definitions` as its `tools`, and
#    `**settings`.
# 2. If the status is not `"completed"`, return `None` at once.
# 3. Add everything from `next_items(response.output)` to the list `items`. That function is passed
#    in. It does the work of `hand_back`, so it also runs the tools.
# 4. If the output holds no `function_call`, return the response's text.
#
# Return `None` if the turns run out.
#
# ```python
# def next_items(output):
#     return hand_back(output, run_tool)
#
#
# run_responses(client, [question], definitions, next_items, **SETTINGS)
# # "The diet is vegan. Tonight's vegan dish is lentil stew."
# ```


# %%
# Exercise: responses-loop
def run_responses(
    client: openai.OpenAI,
    items: list[dict],
    definitions: list[dict],
    next_items: Callable[[list], list[dict]],
    max_turns: int = 10,
    **settings,
) -> str | None:
    """Take turns until the model answers. Return its answer, or None if there is none."""
    for _ in range(max_turns):
        response = client.responses.create(input=items, tools=definitions, **settings)
        if response.status != "completed":
            return None
        items.extend(next_items(response.output))
        if not any(item.type == "function_call" for item in response.output):
            return response.output_text
    return None


# %%
check("responses-loop", run_responses)


# %%
def next_items(output: list) -> list[dict]:
    return hand_back(output, run_tool)


items = [question]
run_responses(client, items, definitions, next_items, **SETTINGS)
show_messages(items)

# %% [markdown]
# Thought, action, observation: ReAct is back, and no prompt asked for it. Even a field that we have
# not met, such as `phase`, is safe, because your loop hands back everything.
#
# ## Two ways to break it
#
# A tool can return far too much, so one day somebody tries to make the history smaller. To see what
# that does, we use a loop that stops after each turn and lets a function change the history.


# %%
def run_with(change: Callable[[list[dict]], list[dict]]) -> Trace:
    """Run the dinner task, and pass the history through `change` between the turns."""
    agent = AgentLoop(client, tools, protocol="responses", settings=SETTINGS, max_turns=1)
    trace = agent.run(dinner)
    while trace.stop_reason == "max_turns" and len(trace.turns) < 10:
        agent.messages = change(agent.messages)
        trace = agent.resume()
    return trace


# %% [markdown]
# The first idea is to cut every long string to 100 characters.


# %%
def cut_everything(items: list[dict]) -> list[dict]:
    return [
        {key: value[:100] if isinstance(value, str) else value for key, value in item.items()}
        for item in items
    ]


try:
    run_with(cut_everything)
except openai.BadRequestError as error:
    print(error.status_code, error.code, error.body["message"])

# %% [markdown]
# It cut the encrypted reasoning too. **Edited reasoning is refused.** That is a helpful failure,
# because you see it at once.
#
# The error points at the reasoning, so the second idea is to remove the reasoning. Nobody can read
# it anyway. We remove the items' own ids as well, because the service can use them to notice the
# gap. Will the request be refused? Will the answer be right?


# %%
def drop_reasoning(items: list[dict]) -> list[dict]:
    kept = [item for item in items if item.get("type") != "reasoning"]
    return [{key: value for key, value in item.items() if key != "id"} for item in kept]


run_with(drop_reasoning)

# %% [markdown]
# There is no error, and the answer is right. But read turns 2 and 4. The model has a result, and it
# no longer knows why it wanted that result. **Dropped reasoning is lost silently.** A test that
# looks only at the answer would pass.


# %%
def keep_all(items: list[dict]) -> list[dict]:
    return items


runs = {"Handed back": run_with(keep_all), "Dropped": run_with(drop_reasoning)}
table(
    {"Reasoning": name, "Turns": len(trace.turns), "Tokens": trace.usage.total_tokens}
    for name, trace in runs.items()
)

# %% [markdown]
# We made the history smaller, and the run became more expensive. These numbers show a mechanism
# only: the toy is built to repeat its call, so that you can see the loss. Users report that the
# real service also accepts such a request. What a real model does next, we have not measured.
#
# ## The same idea at Anthropic
#
# In the Messages protocol, the reasoning is a `thinking` block. Its text is at most a summary, and
# it is empty unless we ask for one. Its `signature` does the job of the encrypted content.

# %%
claude = ToyLLM().client("messages")
THINKING = {"model": "toy-reasoning", "thinking": {"type": "adaptive", "display": "summarized"}}

agent = AgentLoop(claude, tools, protocol="messages", settings=THINKING, max_turns=1)
agent.run(dinner)
show_messages(agent.messages)

# %% [markdown]
# Let us try three changes to that history. We reword the thinking. We add one word to the user's
# question, and leave the thinking alone. And we put OpenAI's encrypted reasoning in the place of
# the signature. Which of them will be accepted?

# %%
asked, said, answered = agent.messages
thinking, use = said["content"]
from_openai = response.output[0].encrypted_content
changes = {
    "Thinking reworded": (asked, thinking | {"thinking": "I will guess."}),
    "Question changed": (asked | {"content": f"Hello. {dinner}"}, thinking),
    "OpenAI's reasoning": (asked, thinking | {"signature": from_openai}),
}

# %%
for name, (opening, block) in changes.items():
    agent.messages = [opening, said | {"content": [block, use]}, answered]
    try:
        print(f"{name}: {agent.resume().summary()}")
    except anthropic.BadRequestError as error:
        print(f"{name}:\n  {error.status_code} {error.body['error']['message']}")

# %% [markdown]
# None of them. The second error is the surprising one. For Anthropic's newest models, a signature
# also covers everything that came before it. (Whether the service checks this depends on the model
# and the account. The toy does check.) So add to such a history, but do not rewrite it. Cut a long
# result *before* the model first sees it.
#
# The third error has a wider lesson. **Reasoning does not move between companies.** Only the
# service that wrote it can read it. If you change company in the middle of a run, keep the text,
# the calls and the results, and leave the reasoning behind.
#
# ## One task, four protocols
#
# You have now seen every protocol that this course uses to talk to a model. Here is one short task
# in all four. It is the same `AgentLoop` each time, with the same tools.

# %%
PROTOCOLS = {
    "text": (client, {}),
    "chat": (client, {}),
    "responses": (client, SETTINGS),
    "messages": (claude, THINKING),
}
agents = {}
for protocol, (sdk, settings) in PROTOCOLS.items():
    agents[protocol] = AgentLoop(sdk, tools, protocol=protocol, settings=settings)
    agents[protocol].run("Is room 214 free?")

side_by_side({protocol: agent.messages for protocol, agent in agents.items()})

# %% [markdown]
# The histories look very different. Now see what each run *did*.

# %%
traces = {protocol: agent.trace for protocol, agent in agents.items()}
table(
    {"Protocol": name, "Turns": len(t.turns), "Call": str(t.calls[0]), "Answer": t.answer}
    for name, t in traces.items()
)

# %% [markdown]
# ### ✍ Exercise: What changed?
#
# *(6 minutes)* Use the four histories. For each protocol, say where the thought, the call and the
# result are. In which ones can your program read the whole thought? Then say what did not change.
#
# Then compare yours with ours: `from reactkit import solution; solution("four-transcripts")`.

# %% [markdown]
# <!-- Written: four-transcripts -->
# | Protocol | Thought | Call | Result |
# |---|---|---|---|
# | text | a `Thought:` line | an `Action:` line | a `user` message |
# | chat | none in this run | in `tool_calls` | a `tool` message |
# | responses | a `reasoning` item | a `function_call` item | a `function_call_output` item |
# | messages | a `thinking` block | a `tool_use` block | a `tool_result` block from the `user` |
#
# Only in the text protocol can my program read the whole thought. In the last two it gets a
# summary, and a sealed part that it must hand back. The three native protocols tie a result to its
# call with an id, and need no label for the answer. The loop did not change: ask, append the reply,
# run the calls, append the results, and stop when there is an answer.

# %% [markdown]
# ## Stretch: sending less
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# We tried two ways to make a history smaller. One edited the reasoning, and the other dropped it.
# There are also two ways that keep it whole: cut only the results, or let the service keep the
# history.
#
# ### ✦ Exercise: A safe cut
#
# *(8 minutes)* Write `shrink`, which shortens a Responses history without either fault.
#
# Decide which items your own program wrote from a tool's result. If the text of such an item is
# longer than `limit`, keep its first `limit` characters, and add `" [cut]"`. Everything that the
# model or the user wrote must stay exactly as it is. Return a new list, and do not change the
# dictionaries that you were given. Remember that a user's message may have no `"type"`.
#
# ```python
# shrink([{"type": "function_call_output", "call_id": "c", "output": "Room 108 is free."}], 8)
# # [{"type": "function_call_output", "call_id": "c", "output": "Room 108 [cut]"}]
# ```


# %%
# Exercise: repair-reasoning
def shrink(items: list[dict], limit: int = 100) -> list[dict]:
    """The history with long tool results cut, and with everything else untouched."""
    smaller = []
    for item in items:
        if item.get("type") == "function_call_output" and len(item["output"]) > limit:
            item = item | {"output": item["output"][:limit] + " [cut]"}
        smaller.append(item)
    return smaller


# %%
check("repair-reasoning", shrink)

# %% [markdown]
# We finish the dinner task, cut its results to 20 characters, and ask one more question.

# %%
agent = AgentLoop(client, tools, protocol="responses", settings=SETTINGS)
agent.run(dinner)
agent.messages = shrink(agent.messages, 20)
print(agent.resume("Is room 108 free?").answer)
show_messages(agent.messages[1:4])

# %% [markdown]
# The old result is short, the reasoning is whole, and the request was accepted. This is no repair
# for Anthropic's signatures, which cover the old results too.
#
# ### Who keeps the history?
#
# With `store=False`, our requests are **stateless**: each one holds everything. There is another
# way. The service can store each response, and we name the last one in `previous_response_id`. Then
# we send only what is new.

# %%
stored = SETTINGS | {"store": True, "tools": definitions}
first = client.responses.create(input=[question], **stored)
call = first.output[-1]
text = run_tool(call.name, call.arguments)

result = {"type": "function_call_output", "call_id": call.call_id, "output": text}
second = client.responses.create(input=[result], previous_response_id=first.id, **stored)
print(second.output[0].summary[0].text)
print("Input tokens:", first.usage.input_tokens, "and then", second.usage.input_tokens)

# %% [markdown]
# We sent one item, and the model continued its plan. But the input tokens still grew. The model
# reads the whole history, whoever keeps it.
#
# | Way | Stateless | `previous_response_id` |
# |---|---|---|
# | Each request sends | every item | the new items, with the tools and any instructions |
# | The conversation is kept | by you | by the service |
# | You can drop the reasoning by mistake | yes | no |
# | You can shorten old results | yes | no |
#
# ## Stretch: the older design
#
# Letta, a product for building agents, grew from a research project named MemGPT. In MemGPT's
# design, *everything* was a tool call. To speak to the user, the model called `send_message`. To
# think, it filled in an extra argument, `thinking`. And the loop stopped after each call, unless
# the model set another extra argument, `request_heartbeat`, to true. A **heartbeat** was a request
# for one more turn.
#
# In October 2025, Letta described a new loop, `letta_v1_agent`. Its migration guide lists these
# changes:
#
# | Job | MemGPT's design | `letta_v1_agent` |
# |---|---|---|
# | To speak | call `send_message` | write an ordinary reply |
# | To think | fill in `thinking` | use the model's own reasoning, if it has any |
# | To go on | set `request_heartbeat` | there are no heartbeats |
#
# The right column is very close to the loop that you wrote today. Once models could reason by
# themselves, the loop did not need to arrange it for them. But there is a price. A thought in an
# argument could be read, edited and given to any model. Encrypted reasoning cannot.
#
# ### ✦ Exercise: A loop with heartbeats
#
# *(15 minutes)* Write `run_heartbeats`, a small loop in MemGPT's style. `ask(messages)` returns an
# assistant message in the shape of lesson 07, and it always holds exactly one call. On each turn,
# for at most `max_turns` turns:
#
# 1. Ask, and append the message. Read the call's arguments from their JSON.
# 2. Take `thinking` and `request_heartbeat` out of the arguments. They are not for the tool, and
#    either may be missing.
# 3. If the tool is `send_message`, keep its `message` argument for the user. Its result is
#    `"Sent."`. Run any other tool with `tools[name](**arguments)`. Its result is `str` of its
#    value, or `Error: ` and the error's message if it raises one.
# 4. Append the result as a `tool` message.
# 5. Go on only if the model asked for a heartbeat, or if the tool failed. A failure gives a free
#    heartbeat, so that the model can try again.
#
# Return the list of everything that was sent to the user. If the model calls `check_room` with a
# heartbeat, and then `send_message` with `"It is booked."` and none, that is `["It is booked."]`.


# %%
# Exercise: heartbeat-loop
def run_heartbeats(
    ask: Callable, messages: list[dict], tools: dict[str, Callable], max_turns: int = 10
) -> list[str]:
    """Take turns while the model asks for more. Return what it sent to the user."""
    sent = []
    for _ in range(max_turns):
        messages.append(ask(messages))
        [call] = messages[-1]["tool_calls"]
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        arguments.pop("thinking", None)
        heartbeat = arguments.pop("request_heartbeat", False)
        if name == "send_message":
            sent.append(arguments["message"])
            content = "Sent."
        else:
            try:
                content = str(tools[name](**arguments))
            except Exception as error:
                content, heartbeat = f"Error: {error}", True
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
        if not heartbeat:
            break
    return sent


# %%
check("heartbeat-loop", run_heartbeats)

# %% [markdown]
# Here is a scripted model that plans to check the room and then answer. You need not study its
# code. What does the guest hear if it forgets to ask for a heartbeat?


# %%
def scripted(heartbeat: bool) -> Callable:
    look = {"thinking": "I must look first.", "room": 214, "request_heartbeat": heartbeat}
    calls = [Call("check_room", kwargs=look), Call("send_message", kwargs={"message": "Booked."})]
    create = ScriptedLLM([Completion(calls=(c,)) for c in calls]).client().chat.completions.create
    return lambda messages: create(model="toy", messages=messages).choices[0].message.to_dict()


for heartbeat in (True, False):
    messages = [{"role": "user", "content": "Is room 214 free?"}]
    print(f"{heartbeat=}:", run_heartbeats(scripted(heartbeat), messages, Hotel().tools))

# %% [markdown]
# Nothing. This loop stops unless the model asks to go on. Your other loops go on until the model
# stops calling tools, so there is no flag for it to forget.
#
# ## Optional: a real model
#
# With an OpenAI key, write `connect("openai", protocol="responses")`, and your own loop runs on the
# real service. Look for the reasoning items. A real model may not write one in every turn.

# %%
from reactkit import connect

llm = connect(protocol="responses")
items = [question]
settings = {"model": llm.model, "store": False, **llm.settings}
print(run_responses(llm.client, items, definitions, next_items, **settings))
print([item.get("type", "message") for item in items])

# %% [markdown]
# ## Recap
#
# The thinking went into a channel of its own.
#
# - A reasoning model returns a summary for you, and encrypted reasoning for itself.
# - Hand back everything that the model wrote, in order and untouched.
# - Edited reasoning is refused. Dropped reasoning can be lost without any error.
# - Encrypted reasoning can be read only by the service that wrote it.
# - Four protocols, and one loop. Only what travels through it has changed.
#
# Every item that you hand back is read again in every later turn. Lesson 10 counts the cost.

# %% [markdown] tags=["quiz"]
# 1. After a change to your loop, the answers are still right, but runs take more turns. There is no
#    error. What do you suspect?
#    - [x] The reasoning items are being dropped :: The service can accept that, and the model must
#      then work without its earlier thinking.
#    - [ ] The encrypted content is being shortened :: The service would refuse that with status
#      400.
#    - [ ] Some results are missing :: A call without a result is refused, so you would see an
#      error.
# 2. Your program cannot read the encrypted reasoning. Why does the service send it?
#    - [x] So that you can hand it back :: The model keeps nothing between requests. This is how it
#      gets its plan again.
#    - [ ] So that you can check the summary against it :: Only the service can read it.
#    - [ ] To prove the bill :: The count of reasoning tokens is in `usage`.
# 3. You move a half-finished run from OpenAI to Anthropic. What do you do with the reasoning items?
#    - [x] Leave them out :: Translate the text, the calls and the results. The new model will do
#      its own thinking.
#    - [ ] Put each one in a thinking block :: A thinking block needs a signature from Anthropic's
#      own service.
#    - [ ] Decrypt them first :: Only the service that wrote them can do that.
# 4. A response has the status `completed`. Has the agent finished?
#    - [x] Only if no item is a call :: The status describes one reply. A whole reply may still ask
#      for a tool.
#    - [ ] Yes, always :: A reply that asks for a tool is `completed` too.
#    - [ ] Only if it has no reasoning item :: A model can reason before its final answer as well.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **encrypted reasoning**: a model's thinking in a form that only its own service can read.
# - **heartbeat**: in MemGPT's design, a model's request for one more turn after a tool call.
# - **reasoning channel**: the part of a reply that carries thinking, apart from text and calls.
# - **reasoning summary**: a short, readable account of a model's reasoning.
# - **stateless**: describes a request that holds the whole history, so the service need keep
#   nothing.
#
# ## Further reading
#
# - Letta, [Rearchitecting Letta's Agent Loop](https://www.letta.com/blog/letta-v1-agent) (October
#   2025). The table is from its [migration
#   guide](https://docs.letta.com/guides/legacy/migration-guide), and the exercise is a simpler form
#   of its [heartbeats](https://docs.letta.com/guides/agents/heartbeats).
# - Reports from people who met these rules on OpenAI's service: [tools with reasoning on Chat
#   Completions](https://github.com/GoogleChromeLabs/webmcp-tools/issues/417), [reasoning that could
#   not be verified](https://github.com/openai/codex/issues/8145), and [reasoning that was silently
#   lost](https://github.com/laravel/ai/issues/1052).
# - The rules for thinking blocks follow Anthropic's documentation. The project's page
#   `docs/wire.md` lists them, and says where the toy differs from the real services.
