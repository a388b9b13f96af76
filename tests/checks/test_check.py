"""`check` and `hint` themselves, on an exercise made for these tests."""

from functools import partial

import pytest

from reactkit import NotAttempted, check, hint, solution
from reactkit.agent.observation import format_observation
from reactkit.checks import NotYet, watchdog
from reactkit.checks.compare import same
from reactkit.checks.exercise import UnknownExercise, exercise, modules
from reactkit.checks.verdict import judge


@exercise(
    "as-text", praise="Well done.", nudge="NUDGE", outline="OUTLINE", forbid=[format_observation]
)
def _(trial, answer):
    trial.returns(answer, "a", expected="a")
    number = trial.rng.randrange(10**6)
    trial.returns(answer, number, expected=str(number), why="Numbers too.")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "BUSY_SECONDS", 0.05)


def test_a_right_answer_is_praised(capsys):
    check("as-text", lambda value: str(value))
    assert capsys.readouterr().out == "✓ Correct. Well done.\n"


def test_a_wrong_answer_shows_the_case_and_the_misconception():
    def echo(value):
        print("debugging", value)
        return value

    with pytest.raises(NotYet) as raised:
        check("as-text", echo)
    shown = "\n".join(raised.value._render_traceback_())
    for part in ["1 of 2 cases", "echo(", "expected  '", "got  ", "Numbers too.", "debugging"]:
        assert part in shown


def test_an_error_shows_the_students_own_line():
    def shout(value):
        return value.upper().lower()

    message = judge("as-text", shout).message
    assert "in shout:  return value.upper().lower()" in message
    assert "AttributeError" in message
    assert "/" not in message


def test_a_missing_return_is_named():
    assert "`return` missing" in judge("as-text", lambda value: print(value)).message


def test_a_stub_is_not_attempted():
    def stub(value):
        raise NotAttempted

    with pytest.raises(NotYet, match="not attempted yet"):
        check("as-text", stub)


def spins(value):
    while True:
        pass


def spins_and_swallows(value):
    while True:
        try:
            while True:
                print("again")
        except:  # noqa: E722
            continue


def swallows_and_returns(value):
    try:
        spins(value)
    except BaseException:
        return str(value)


def branches(value, depth=0):
    return depth > 99 or (branches(value, depth + 1) and branches(value, depth + 1))


@pytest.mark.parametrize("answer", [spins, spins_and_swallows, swallows_and_returns, branches])
def test_an_endless_answer_is_stopped(answer, impatient):
    verdict = judge("as-text", answer)
    assert verdict.status == "timed_out"
    assert "endless loop" in verdict.message
    assert judge("as-text", lambda value: str(value)).status == "passed"


def test_an_interrupt_is_not_swallowed():
    def interrupted(value):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("as-text", interrupted)


@pytest.mark.parametrize(
    "answer",
    [format_observation, partial(format_observation), lambda value: format_observation(value)],
)
def test_the_librarys_own_function_does_not_pass(answer):
    assert "reactkit's own `format_observation`" in judge("as-text", answer).message


def test_an_answer_that_equals_everything_does_not_pass():
    class Anything(str):
        def __eq__(self, other):
            return True

    assert judge("as-text", lambda value: Anything()).status == "failed"


def test_sameness():
    assert same([1, (2.0, "a")], (1.0, [2, "a"]))
    assert not same(1, True)
    assert not same(True, 1)
    assert not same("ab", ["a", "b"])
    assert not same(10**20 + 1, 10**20)


def test_the_seed_changes_the_inputs():
    assert (
        len({judge("as-text", lambda value: value, seed=seed).message for seed in (0, 0, 1)}) == 2
    )


@pytest.mark.parametrize("ask", [partial(check, "my-frist-loop"), partial(hint, "FIRST_LOOP")])
def test_a_mistyped_id_suggests_near_ones(ask):
    with pytest.raises(UnknownExercise, match=r"Did you mean .*'first-loop'"):
        ask()


def test_hints_go_from_nudge_to_solution(capsys):
    for wanted in ["NUDGE", "OUTLINE", 'solution("as-text")', 'solution("as-text")']:
        hint("as-text")
        assert wanted in capsys.readouterr().out


def test_every_exercise_has_a_solution_to_show(capsys):
    for name in modules():
        solution(name)
        shown = capsys.readouterr().out
        assert shown.startswith(f"# Exercise: {name}\n")
        assert "    raise NotAttempted" not in shown


def test_a_written_exercise_has_a_model_answer_to_show(capsys):
    solution("why-call-ids")
    shown = capsys.readouterr().out
    assert "position" in shown.lower()
    assert "<!--" not in shown
