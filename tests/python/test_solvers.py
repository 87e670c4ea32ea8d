import pytest

import lockdb

# A short suite of small cases is quick to make.
SMALL = {"count": 30, "max_deadends": 12}


def test_generate():
    cases = lockdb.generate(**SMALL, seed=2**64 - 1)
    assert len(cases) == 30
    assert all(lockdb.solve(case.deadends, case.target) == case.expected for case in cases)
    assert "dead-start" in {case.kind for case in cases}
    for wish in ({"count": 0}, {"max_deadends": -1}, {"seed": -1}):
        with pytest.raises(ValueError):
            lockdb.generate(**wish)


def test_a_noisy_solver_that_spoils_its_arguments_is_still_right(capsys):
    def solver(deadends, target):
        print("debugging")
        answer = lockdb.solve(deadends, target)
        deadends.clear()
        return float(answer)

    assert lockdb.check(solver, **SMALL) is None
    assert capsys.readouterr().out == ""


def test_a_failure_keeps_the_deadends_that_its_solver_spoiled():
    def solver(deadends, target):
        deadends.clear()
        return lockdb.solve(deadends, target)

    case = lockdb.check(solver, **SMALL).case
    assert lockdb.solve(case.deadends, case.target) == case.expected
    assert lockdb.solve([], case.target) != case.expected


def test_a_failure_is_shrunk_until_every_deadend_is_needed():
    calls = []

    def solver(deadends, target):
        """It goes wrong on its first long list, and from then on wherever two of those codes are."""
        calls.append(deadends)
        first = next((sorted(set(each)) for each in calls if len(set(each)) > 7), None)
        return lockdb.solve(deadends, target) + bool(
            first and {first[1], first[5]} <= set(deadends)
        )

    case = lockdb.check(solver, **SMALL).case
    assert len(case.deadends) == 2
    assert solver(case.deadends, case.target) == case.expected + 1


def test_a_failure_explains_itself():
    failure = lockdb.check(lambda deadends, target: deadends[999], **SMALL)
    assert isinstance(failure.got, IndexError)
    assert "raised IndexError" in str(failure)
    assert str(lockdb.Failure(lockdb.Case(["0001"], "0009", 1, "open"), True)).splitlines() == [
        "deadends: 0001",
        "target:   0009",
        "got:      True",
        "right:    1",
        "because:  0000 -> 0009",
    ]
