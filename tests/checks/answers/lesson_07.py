import json
import string

from tests.checks.answers import right, slip


@right("tool-definitions")
def _(tools):
    allowed = string.ascii_letters + string.digits + "_-"
    named = {"".join(c if c in allowed else "_" for c in t.name[:64]): t for t in tools}
    if len(named) < len(tools):
        raise ValueError
    definitions = [
        {
            "function": {"name": n, "parameters": t.parameters, "description": t.description},
            "type": "function",
        }
        for n, t in named.items()
    ]
    return [definitions, {n: t.name for n, t in named.items()}]


slip("tool-definitions", "[^a-zA-Z0-9_-]", "[.]", "not the only character")
slip("tool-definitions", "[^a-zA-Z0-9_-]", "[^a-zA-Z0-9_]", "all allowed")
slip("tool-definitions", "_-]", "_-]+", "its own `_`")
slip("tool-definitions", "a-zA-Z0-9_", r"\\w", "`é` is not")
slip("tool-definitions", "a-zA-Z", "A-z", "Brackets")
slip("tool-definitions", "return definitions, true_names", "return definitions", "Return both")
slip("tool-definitions", "[:64]", "", "at most 64")
slip("tool-definitions", '"function": function}', "**function}", 'inside "function"')
slip("tool-definitions", "[name] = tool.name", "[tool.name] = name", "that is the key")
slip("tool-definitions", "if name in true_names", "if False", "same legal name")


@right("result-message")
def _(call, tools, true_names):
    message = {"tool_call_id": call["id"], "role": "tool"}
    try:
        name = true_names[call["function"]["name"]]
        value = tools.call(name, **json.loads(call["function"]["arguments"]))
    except Exception as error:
        return message | {"content": "Error: " + str(error)}
    return message | {"content": f"{value}"}


@right("result-message")
def _(call, tools, true_names):
    name, arguments = call["function"]["name"], call["function"]["arguments"]
    try:
        text = str(tools.call(true_names[name], **json.loads(arguments)))
    except Exception as error:
        text = f"Error: {type(error).__name__}: {error}"
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


slip("result-message", "Error: {error}", "Error: {type(error)}", "and its message")
slip("result-message", "Error: {error}", "{error}", "and its message")
slip("result-message", '"role": "tool"', '"role": "user"', "role of its own")
slip("result-message", 'call["id"]', "name", "repeat the id")
slip("result-message", "get(name, name)", "get(name)", "which name was wrong")
slip("result-message", "json.loads", "str", "is a string")
slip("result-message", "**arguments", "arguments", "Spread the dictionary")
slip("result-message", 'call["function"]["arguments"]', "call.function", "square brackets")
slip("result-message", "json.loads", "json.load", "your own code")
slip("result-message", "str(tools", "(tools", "not text")
slip("result-message", "true_names.get(name, name)", "name", "`true_names` first")
slip("result-message", "except Exception", "except ValueError", "An error is a result too")
slip("result-message", "    try:", "    true_names[name]\n    try:", "invent a name")


@right("native-loop")
def _(client, messages, definitions, run_call, max_turns=10, **settings):
    while max_turns:
        max_turns -= 1
        [choice] = client.chat.completions.create(
            tools=definitions, messages=messages, **settings
        ).choices
        messages.append(choice.message.model_dump())
        if choice.finish_reason != "tool_calls":
            return choice.message.content if choice.finish_reason == "stop" else None
        messages += [run_call(call.to_dict()) for call in choice.message.tool_calls]


slip("native-loop", "for _ in range(max_turns)", "while True", "Stop after `max_turns`")
slip("native-loop", 'in message["tool_calls"]', 'in message["tool_calls"][:1]', "its own result")
slip("native-loop", "messages=messages", "messages=messages[:1]", "whole list")
slip("native-loop", "append(message)", "append(choice.message)", "`to_dict()`")
slip("native-loop", "definitions, **", 'definitions, model="toy", **', "already holds")
slip("native-loop", '== "length"', '== ""', "cut off is not an answer")
slip("native-loop", 'not message.get("tool_calls")', 'message["content"]', "whatever text")
slip("native-loop", 'message.get("tool_calls")', 'message["tool_calls"]', "missing key")
slip("native-loop", "messages.append(message)", "pass", "list that you were given")
slip("native-loop", "definitions, **settings)", 'definitions, model="toy")', "all of `**settings`")
slip("native-loop", 'in message["tool_calls"]', "in choice.message.tool_calls", "plain dictionary")


@right("anthropic-adapter")
def _(client, messages, definitions, run_call, **settings):
    tools = [dict(definition["function"]) for definition in definitions]
    for tool in tools:
        tool["input_schema"] = tool.pop("parameters")
    reply = client.messages.create(tools=tools, messages=messages, **settings)
    messages.append({"role": "assistant", "content": reply.content})
    if reply.stop_reason != "tool_use":
        return reply.content[0].text
    done = [
        run_call({"id": b.id, "function": {"name": b.name, "arguments": json.dumps(b.input)}})
        for b in reply.content
        if b.type == "tool_use"
    ]
    blocks = [
        {"type": "tool_result", "tool_use_id": m["tool_call_id"], "content": m["content"]}
        for m in done
    ]
    messages.append({"role": "user", "content": blocks})


@right("anthropic-adapter")
def _(client, messages, definitions, run_call, **settings):
    tools = [
        {"input_schema" if key == "parameters" else key: v for key, v in d["function"].items()}
        for d in definitions
    ]
    blocks = client.messages.create(messages=messages, tools=tools, **settings).to_dict()["content"]
    messages.append({"role": "assistant", "content": blocks})

    def result(use):
        function = {"name": use["name"], "arguments": json.dumps(use["input"])}
        text = run_call({"id": use["id"], "type": "function", "function": function})["content"]
        flag = {"is_error": text.startswith("Error:")}
        return {"type": "tool_result", "tool_use_id": use["id"], "content": text} | flag

    if results := [result(block) for block in blocks if block["type"] == "tool_use"]:
        return messages.append({"role": "user", "content": results})
    return "".join(block["text"] for block in blocks)


slip("anthropic-adapter", '"content": text}', '"content": text, "is_error": True}', "Move its")
slip("anthropic-adapter", "json.dumps(block.input)", "block.input", "string of JSON")
slip("anthropic-adapter", "json.dumps(block.input)", "str(block.input)", "string of JSON")
slip("anthropic-adapter", "tools=tools", "tools=tools, max_tokens=1000", "already holds")
slip("anthropic-adapter", '"input_schema"', '"parameters"', "`input_schema`")
slip("anthropic-adapter", '})["content"]', "})", "Move its content")
slip("anthropic-adapter", 'if block.type == "tool_use"', "if True", "Look at `type` first")


@right("stream-deltas")
def _(deltas):
    calls = []
    for piece in [piece for delta in deltas for piece in delta.get("tool_calls") or ()]:
        index = piece.pop("index")
        if "id" in piece:
            calls.append(piece)
        else:
            calls[index]["function"]["arguments"] += piece["function"]["arguments"]
    return calls


slip("stream-deltas", "list(calls.values())", "calls", "Return a list")
slip("stream-deltas", '"] += piece', '"] = piece', "Join all the pieces")
slip("stream-deltas", 'calls[index]["function"]', 'calls[max(calls)]["function"]', "Only `index`")
slip("stream-deltas", '.get("tool_calls", [])', '["tool_calls"]', "Some deltas have no")
slip("stream-deltas", '"tool_calls", [])', '"tool_calls", [])[:1]', "several pieces")
