from reactkit import AgentLoop, ToyLLM, parse_reply
from reactkit.agent.observation import format_observation
from reactkit.agent.protocols.text import RULES
from reactkit.agent.trace import Result, Trace, Turn
from tests.checks.answers import right, slip, wrong


def start(task, tools):
    system = RULES + "\nTools:\n" + tools.describe()
    return [{"role": "system", "content": system}, {"role": "user", "content": task}]


def observe(call, tools):
    text = format_observation(tools.call(call.name, *call.args, **call.kwargs))
    return {"role": "user", "content": "Observation: " + text}


def looping(ask, messages, tools, turns):
    while turns:
        turns -= 1
        messages = [*messages, {"role": "assistant", "content": ask(messages)}]
        reply = parse_reply(messages[-1]["content"])
        if not reply.calls:
            return reply.answer
        if turns:  # nobody would read the results of the last turn
            messages += [observe(call, tools) for call in reply.calls]


@right("whole-agent")
def _(ask, task, tools, max_turns=10):
    return looping(ask, start(task, tools), tools, max_turns)


@wrong("whole-agent", "reactkit's own `AgentLoop`")
def _(ask, task, tools, max_turns=10):
    return AgentLoop(ToyLLM().client(), tools, max_turns=1).run(task).answer


slip("whole-agent", "in reply.calls", "in reply.calls[:1]", "several calls")
slip("whole-agent", "in reply.calls", "in reply.calls[::-1]", "order of the calls")
slip("whole-agent", "format_observation(value)", "value", "did not go through")
slip("whole-agent", "{RULES}", "", "holds RULES")
slip("whole-agent", "{tools.describe()}", "", "holds tools.describe()")
slip("whole-agent", "for _ in range(max_turns)", "while True", "budget is used up")
slip("whole-agent", "range(max_turns)", "range(max_turns - 1)", "one turn early")
slip("whole-agent", "range(max_turns)", "range(min(max_turns, 10))", "too soon")
slip("whole-agent", 'messages.append({"role": "assistant"', '({"role": "assistant"', "own reply")
slip("whole-agent", 'messages.append({"role": "user"', '({"role": "user"', "observation is missing")
slip("whole-agent", "ask(messages)", "ask(messages[-2:])", "whole buffer")
slip("whole-agent", ", **call.kwargs", "", "all of its `kwargs`")
slip("whole-agent", "tools.call(call.name, ", "tools[call.name](", "`call` method")
slip("whole-agent", "return reply.answer", "return text", "without its label")
slip("whole-agent", "return None", "return text", "return None")


@right("recursive-agent")
def recurse(ask, messages, tools, turns_left):
    if turns_left > 0:
        mine = list(messages)
        mine.append({"role": "assistant", "content": ask(mine)})
        reply = parse_reply(mine[-1]["content"])
        for call in reply.calls:
            mine.append(observe(call, tools))
        return reply.answer or recurse(ask, mine, tools, turns_left - 1)


wrong("recursive-agent", "This is a loop")(looping)
slip("recursive-agent", "return take_turns", "take_turns", "lost on its way back")
slip("recursive-agent", "turns_left - 1", "turns_left", "budget is used up")
slip("recursive-agent", "turns_left == 0", "turns_left < 0", "budget is used up")
slip("recursive-agent", "turns_left == 0", "turns_left == 1", "one turn early")
slip("recursive-agent", "longer = [*messages, ", "longer = messages; longer += [", "caller's list")
slip("recursive-agent", "*report(", "report(", "one flat list")
slip("recursive-agent", "*report(", "*list(", "`report` turns results")


@right("traced-loop")
class _:
    def __init__(self, ask, tools, max_turns=10):
        self.ask, self.tools, self.max_turns = ask, tools, max_turns

    def run(self, task):
        self.messages = start(task, self.tools)
        trace = self.trace = Trace(task, stop_reason="max_turns")
        while len(trace.turns) < self.max_turns:
            self.messages.append({"role": "assistant", "content": self.ask(self.messages)})
            reply = parse_reply(self.messages[-1]["content"])
            if reply.answer:
                trace.turns.append(Turn(reply))
                trace.stop_reason = "finished"
                break
            seen = [observe(call, self.tools) for call in reply.calls]
            texts = [message["content"].removeprefix("Observation: ") for message in seen]
            trace.turns.append(Turn(reply, tuple(map(Result, reply.calls, texts))))
            self.messages += seen
        return trace

    def summary(self):
        names = [call.name for call in self.trace.calls]
        calls = {name: names.count(name) for name in names}
        return {
            "turns": len(self.trace.turns),
            "calls": calls,
            "stop_reason": self.trace.stop_reason,
        }


slip("traced-loop", "self.trace = Trace(task)", "self.trace.task = task", "one `Turn` for each")
slip("traced-loop", "self.trace = Trace(task)", "pass", "a new `Trace(task)`")
slip("traced-loop", "self.trace.turns.append(", "results and self.trace.turns.append(", "including")
slip("traced-loop", "Turn(reply, results)", "Turn(text, results)", "the parsed reply")
slip("traced-loop", "Turn(reply, results)", "Turn(reply, report(results))", "`run_calls` gave")
slip("traced-loop", "Turn(reply, results)", "Turn(reply)", "results of its own calls")
slip("traced-loop", "*report(results)", "*report(run_calls(reply, self.tools))", "exactly once")
slip("traced-loop", "                return self.trace", "                break", "is finished if")
slip("traced-loop", "    return self.trace\n", "    return self.trace.answer\n", "whole trace")
slip("traced-loop", "call.name for call", "call for call", "names of the calls")
slip("traced-loop", "call.name for call", "str(call) for call", "by its name")
slip(
    "traced-loop",
    "text = self.ask(messages)",
    "try: text = self.ask(messages)\n            except OSError: break",
    "Let the error pass",
)
slip(
    "traced-loop",
    "text = self.ask(messages)",
    "kept, self.trace = self.trace, Trace(''); text = self.ask(messages); self.trace = kept",
    "before the first turn",
)
