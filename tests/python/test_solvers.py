import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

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


def test_puzzles():
    cases = lockdb.generate(5, distance=8, unique=True)
    tables = [(lockdb.Table(case.deadends), case.target) for case in cases]
    assert [(table.distance(to), table.count(to)) for table, to in tables] == [(8, 1)] * 5
    for wish in ({"unique": True}, {"wheels": 5}, {"start": 1}, {"distance": -1}, {"distance": 61}):
        with pytest.raises(ValueError):
            lockdb.generate(**wish)


def test_puzzles_on_another_lock():
    lock = {"slots": 6, "start": "123"}
    cases = lockdb.generate(5, distance=9, **lock)
    assert {(case.wheels, case.slots, case.start) for case in cases} == {(3, 6, "123")}
    assert len({case.shape for case in cases}) == 5
    assert not lockdb.check(lambda *case: lockdb.solve(*case, **lock), 5, distance=9, **lock)
    failure = lockdb.check(lambda *case: lockdb.solve([], case[1], **lock), 5, distance=9, **lock)
    assert failure.case.expected == lockdb.solve(failure.case.deadends, failure.case.target, **lock)
    assert "because:  123 -> " in str(failure)


def test_a_class_gets_an_instance_for_each_call(capfd):
    class Solution:
        def __init__(self):
            self.deadends = []

        def openLock(self, deadends, target):
            sys.stdout.buffer.write(b"debugging")
            self.deadends += deadends
            return Decimal(lockdb.solve(self.deadends, target))

    assert lockdb.check(Solution, **SMALL) is None
    assert capfd.readouterr().out == ""
    assert lockdb.check(Solution().openLock, **SMALL)


def test_checks_that_overlap_leave_stdout_as_it_was():
    before = sys.stdout
    is_inside = [threading.Event(), threading.Event()]

    def first(deadends, target):
        is_inside[0].set()
        is_inside[1].wait()
        return lockdb.solve(deadends, target)

    def second(deadends, target):
        is_inside[1].set()
        early.result()
        return lockdb.solve(deadends, target)

    with ThreadPoolExecutor() as pool:
        early = pool.submit(lockdb.check, first, **SMALL)
        is_inside[0].wait()
        assert lockdb.check(second, **SMALL) is None is early.result()
    assert sys.stdout is before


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
