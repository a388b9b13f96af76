import posixpath
from pathlib import PurePosixPath

from tests.checks.answers import right, slip, wrong


@right("allow-list")
def _(names):
    allowed = set(names)
    return lambda call, _: None if call.name in allowed else f"No {call.name}. Try {allowed}."


@wrong("allow-list", "None to let a call run")
def _(names):
    return lambda call, trace: call.name in names


slip("allow-list", "call.name in names", 'call.name != "delete"', "never seen")
slip("allow-list", "call.name in names", 'call.name in " ".join(names)', "whole names")
slip("allow-list", "call.name in names", "call.name in names or not names", "allows nothing")
slip("allow-list", "{', '.join(names)}", "some tools", "which tools it can still use")
slip("allow-list", "call.name in names", "call in names", "look for `call.name`")
slip("allow-list", "    return guard", "    return None", "return the guard itself")
slip("allow-list", "    return guard", "    return guard()", "with no brackets")


@right("path-inside")
def _(root, path):
    return PurePosixPath(posixpath.normpath(PurePosixPath(root, path))).is_relative_to(root)


@right("path-inside")
def _(root, path):
    return posixpath.commonpath([root, posixpath.normpath(posixpath.join(root, path))]) == root


@wrong("path-inside", "not how it is spelt")
def _(root, path):
    return ".." not in path and not path.startswith("/")


slip("path-inside", 'root + "/"', "root", "starts with the same letters")
slip("path-inside", "end == root or ", "", "itself counts")
slip("path-inside", "posixpath.normpath", "str", "goes up one folder")
slip("path-inside", "posixpath.join(root, path)", 'root + "/" + path', "does not start from")
slip("path-inside", 'end.startswith(root + "/")', 'root + "/" in end', "at the start")


@right("after-untrusted")
def _(trusted, harmless):
    def guard(call, trace):
        ran = {r.call.name for r in trace.results if r.status not in ("blocked", "skipped")}
        if ran - set(trusted) and call.name not in harmless:
            return "No."

    return guard


slip("after-untrusted", "in trace.results", "in trace.results[-1:]", "further back")
slip("after-untrusted", "in trace.results", "in trace.results[:1]", "every result")
slip("after-untrusted", "result.call.name not", "result.call not", "`call.name` of each result")
slip("after-untrusted", 'in ("ok", "error")', '== "ok" or "error"', "Test both")
slip("after-untrusted", '("ok", "error")', '("ok",)', "quote a stranger")
slip("after-untrusted", 'result.status in ("ok", "error") and ', "", "never ran")
slip("after-untrusted", "not in trusted", "not in trusted + harmless", "Harmless is not trusted")
slip("after-untrusted", "if call.name in harmless", "if False", "may always run")


@right("approval-gate")
def _(rule, granted, waiting):
    def guard(call, trace):
        objection = rule(call, trace)
        if objection is not None:
            for place, grant in enumerate(granted):
                if grant == call:
                    del granted[place]
                    return None
            waiting.append(call)
        return objection

    return guard


slip("approval-gate", "granted.remove(call)", "pass", "Use up one grant")
slip("approval-gate", "granted.remove(call)", "granted.clear()", "Use up one grant")
slip("approval-gate", "if not rule(call, trace)", "if False", "needs no grant")
slip("approval-gate", "waiting.append(call)", "pass", "each call that you object to")
slip("approval-gate", "if call in granted", "if any(g is call for g in granted)", "with `==`")
slip(
    "approval-gate",
    "if call in granted:\n            granted.remove(call)",
    "if call.name in [g.name for g in granted]:\n            granted.pop()",
    "one exact call",
)
slip("approval-gate", "granted.remove(call)", "granted.pop()", "another call's grant")
slip("approval-gate", "not rule(call, trace)", "rule is None", "gives None here")
