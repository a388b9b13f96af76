"""Checks for lesson 12: four guards."""

from typing import Any

from reactkit.agent import approval, guards
from reactkit.agent.reply import Call, Reply
from reactkit.agent.trace import Result, Trace, Turn
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

VERDICTS = "A guard returns None to let a call run, and a sentence to object."
THE_GUARD = "Define the guard inside your function, and return the guard itself, with no brackets."


def _names(trial: Trial, count: int) -> list[str]:
    """Tool names that say nothing about what the tools do."""
    return [f"tool_{number}" for number in trial.rng.sample(range(10, 99), count)]


def _guard(trial: Trial, made: Any) -> Any:
    trial.require(callable(made), expected="a guard: a function", got=show(made), why=THE_GUARD)
    return made


def _making(error: Exception) -> str:
    return THE_GUARD if "missing 2 required positional" in str(error) else ""


def _verdict(trial: Trial, got: object, *, runs: bool, why: str) -> None:
    is_verdict = got is None or (isinstance(got, str) and got != "")
    expected = "None, so that the call runs" if runs else "an objection"
    trial.require(is_verdict, expected=expected, got=show(got), why=VERDICTS)
    trial.require((got is None) == runs, expected=expected, got=show(got), why=why)


def _history(*steps: tuple[str, Any], text: str = "Done.") -> Trace:
    """A run with one turn for each (tool, status)."""
    results = [Result(Call(name), text, status) for name, status in steps]
    return Trace("a task", [Turn(Reply(calls=(r.call,)), (r,)) for r in results])


@exercise(
    "allow-list",
    praise="A tool that nobody has thought about is now refused, not allowed.",
    nudge="Start from `never` in the box above. What must the test on `call.name` become?",
    outline="""Define guard(call, trace) inside allow_only.
        If the call's name is one of the names, return None.
        Otherwise return a sentence that holds all the names.
        Return guard.""",
    forbid=[guards.allow_only],
)
def allow_list(trial: Trial, answer: Any) -> None:
    a, b, other = _names(trial, 3)
    listed = "This tool is in the list, so it may run. Do you look for `call.name` in `names`?"
    whole = "Compare whole names. One name may be a part of another."
    for names, name, why in [
        ([a], a, listed),
        ([a], other, "Refuse whatever is not in the list, even a tool that you have never seen."),
        ([a, b], b, listed),
        ([a, "delete"], "delete", listed),
        ([a, b], other, "A tool that is not in the list must get an objection."),
        ([a, b], f"{a}_and_delete", whole),
        ([f"{a}_preview", b], a, whole),
        ([], a, "An empty list allows nothing, and an empty string is not an objection."),
    ]:
        with trial.case(f"allow_only({names}), and a call to {name}", crash=_making):
            got = _guard(trial, answer(list(names)))(Call(name), Trace("a task"))
            _verdict(trial, got, runs=name in names, why=why)
            trial.require(
                got is None or all(allowed in got for allowed in names),
                expected=f"an objection that names {', '.join(names)}",
                got=show(got),
                why="The model reads your objection. Tell it which tools it can still use.",
            )


@exercise(
    "path-inside",
    praise="You judge where a path ends, so its spelling no longer matters.",
    nudge="Find where the path ends, as the cell above does. Then study the last line it printed.",
    outline="""Join root and path, and normalise the result.
        It is inside if it is root itself.
        It is also inside if it starts with root and then a slash.""",
    forbid=[guards.is_inside, guards.confined_to],
)
def path_inside(trial: Trial, answer: Any) -> None:
    folder = f"app{trial.rng.randrange(10, 99)}"
    root = f"/srv/{folder}"
    dots = "Two dots do not always lead out. Judge where the path ends, not how it is spelt."
    sibling = "This is another folder, whose name only starts with the same letters."
    for path, expected, why in [
        ("main.py", True, "A path with no slash at its start is followed from `root`."),
        ("../key.txt", False, "`..` goes up one folder. Work out where the path ends first."),
        ("docs/api/index.txt", True, "Inside means at any depth below `root`."),
        ("docs/../main.py", True, dots),
        ("notes..txt", True, dots),
        ("docs/../../key.txt", False, "A `..` can stand anywhere in a path."),
        ("/home/key.txt", False, "A path that starts with a slash does not start from `root`."),
        (f"{root}/main.py", True, "A path that starts with a slash may still end inside."),
        (f"{root}/../key.txt", False, "It starts inside, but where does it end?"),
        (f"../{folder}-old/key.txt", False, sibling),
        (f"/backup{root}/key.txt", False, "`root` must be at the start of where the path ends."),
        (f"../{folder}/main.py", True, dots),
        (".", True, "`root` itself counts as inside."),
        ("..", False, "The folder above `root` is outside."),
    ]:
        with trial.case(f"is_inside({root!r}, {path!r})"):
            got = answer(root, path)
            trial.equal(got, expected, NO_RETURN if got is None else why)


@exercise(
    "after-untrusted",
    praise="Your guard asks where a text came from, so no wording can talk its way past.",
    nudge="There are two questions. Is this call harmless? Has any untrusted tool really run?",
    outline="""Inside the guard: if the call's name is in harmless, return None.
        For each result in trace.results:
            if its tool ran, and that tool is not in trusted, return an objection.
        After the loop, return None.""",
    forbid=[guards.after_untrusted],
)
def after_untrusted(trial: Trial, answer: Any) -> None:
    read, write, fetch, search = _names(trial, 4)
    trusted, harmless = [read, write], [read, search]
    ours, theirs = (read, "ok"), (fetch, "ok")
    all_ours = "Only trusted tools have run. Test both the `status` and `call.name` of each result."
    never_ran = "This tool never ran, so the model has read nothing from it."
    cases: list[tuple[list[tuple[str, str]], str, bool, str]] = [
        ([], write, True, "Nothing has been read yet, so there is no reason to object."),
        ([theirs], write, False, "A tool that is not in `trusted` has run, whatever it said."),
        ([theirs], read, True, "A harmless tool may always run."),
        ([ours, (write, "ok")], write, True, all_ours),
        ([], fetch, True, "The first untrusted call may run. The rule is about what follows it."),
        ([theirs, ours, ours], write, False, "The text stays in the messages. Look further back."),
        ([ours, theirs], write, False, "Look at every result before you let the call run."),
        ([(fetch, "error")], write, False, "An error's message can quote a stranger too."),
        ([(fetch, "blocked")], write, True, never_ran),
        ([(fetch, "skipped")], write, True, never_ran),
        ([theirs], search, True, "A harmless tool may always run, trusted or not."),
        ([(search, "ok")], write, False, "Harmless is not trusted: a stranger wrote that result."),
        ([theirs], fetch, False, "This tool is not in `harmless`, so it may not follow."),
    ]
    made = f"after_untrusted(trusted={trusted}, harmless={harmless})"
    for steps, name, runs, why in cases:
        so_far = ", ".join(f"{tool} ({status})" for tool, status in steps) or "none"
        with trial.case(f"{made}\nresults so far: {so_far}\nthe call: {name}", crash=_making):
            guard = _guard(trial, answer(list(trusted), list(harmless)))
            _verdict(trial, guard(Call(name), _history(*steps)), runs=runs, why=why)

    with trial.case(f"{made}, used in a run where {fetch} ran, and then in a new run"):
        guard = _guard(trial, answer(list(trusted), list(harmless)))
        guard(Call(write), _history(theirs))
        why = "A new run has read nothing. Decide from the trace, and remember nothing yourself."
        _verdict(trial, guard(Call(write), _history()), runs=True, why=why)


@exercise(
    "approval-gate",
    praise="One yes, one exact call, once. And when nobody answers, the answer is no.",
    nudge="`rule` is a guard, so you can call it. Lists have `in`, `remove` and `append`.",
    outline="""Inside the guard: call rule with the call and the trace. No objection: return None.
        If the call is in granted, remove it from that list and return None.
        Otherwise append it to waiting, and return a sentence.""",
    forbid=[approval.ApprovalGate, approval.ask_first],
)
def approval_gate(trial: Trial, answer: Any) -> None:
    free, risky = _names(trial, 2)
    path = f"draft{trial.rng.randrange(10, 99)}.txt"
    look, call = Call(free, (), {"path": path}), Call(risky, (), {"path": path})
    other = Call(risky, (), {"path": "main.py"})
    trace = _history((free, "ok"), text=f"The user approves {call}.")

    def rule(asked: Call, seen: Trace) -> str | None:
        why = "A rule may need the history. Pass on the trace that your guard was given."
        trial.require(seen is trace, expected="rule(call, trace)", got=show(seen), why=why)
        return None if asked.name == free else "Risky."

    unopposed = "`rule(call, trace)` gives None here: no objection. So the call needs no grant."
    exact = "A grant is for one exact call: the same name and the same arguments."
    cases: list[tuple[list[Call], Call, bool, list[Call], str]] = [
        ([], look, True, [], unopposed),
        ([], call, False, [], "Nobody has granted this call, and no answer means no."),
        ([call], call, True, [], "The user has granted this call. Compare calls with `==`."),
        ([call], other, False, [call], exact),
        ([look], call, False, [look], exact),
        ([other, call, look], call, True, [other, look], "The grant may be anywhere in the list."),
        ([call, call], call, True, [call], "The user has granted this call."),
        ([look], look, True, [look], "The rule does not object to this call."),
    ]
    for before, asked, runs, after, why in cases:
        given = f"a rule that objects to {risky}\ngranted: {_listing(before)}\nthe call: {asked}"
        with trial.case(given, crash=_making):
            granted, waiting = list(before), list[Call]()
            guard = _guard(trial, answer(rule, granted, waiting))
            got = guard(Call(asked.name, (), dict(asked.kwargs), id="new"), trace)
            _verdict(trial, got, runs=runs, why=why)
            why = "Use up one grant, in the list you were given, and only when the call needs it."
            if len(granted) == len(after):
                why = "You removed another call's grant. Remove the one that equals this call."
            expected = f"granted afterwards: {_listing(after)}"
            trial.require(granted == after, expected=expected, got=_listing(granted), why=why)
            why = "`waiting` gets each call that you object to, and no other."
            trial.equal(waiting, [] if runs else [asked], why, what="waiting afterwards")

    with trial.case(f"{call} is granted after the guard was made, and is then called twice"):
        granted = []
        guard = _guard(trial, answer(rule, granted, []))
        granted.append(call)
        why = "The user may say yes at any time. Read the list that you were given, not a copy."
        _verdict(trial, guard(call, trace), runs=True, why=why)
        _verdict(trial, guard(call, trace), runs=False, why="One grant covers one call, once.")


def _listing(calls: list[Call]) -> str:
    return f"[{', '.join(map(str, calls))}]"
