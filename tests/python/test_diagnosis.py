"""Solvers with the slips of beginners, written apart from the known mistakes that must name them."""

import functools

import pytest

import lockdb

SMALL = {"count": 12, "max_deadends": 12}


def turns(code, wheels=range(4), ways=(1, -1), turn=lambda digit: digit % 10):
    for wheel in wheels:
        for way in ways:
            if 0 <= (digit := turn(int(code[wheel]) + way)) <= 9:
                yield f"{code[:wheel]}{digit}{code[wheel + 1 :]}"


def turns_without_restoring(code):
    digits = list(code)
    for wheel in range(4):
        for way in (1, -1):
            digits[wheel] = str((int(code[wheel]) + way) % 10)
            yield "".join(digits)


def searcher(neighbours=turns, first=0, give_up=lambda moves: -1, read=str):
    near = functools.cache(lambda code: set(neighbours(code)))

    def solver(deadends, target):
        seen = set(map(read, deadends))
        if "0000" in seen:
            return -1
        level, moves = {"0000"}, first
        while level:
            if target in level:
                return moves
            seen |= level
            level = set().union(*map(near, level)) - seen
            moves += 1
        return give_up(moves)

    return solver


SOLVERS = {
    "wheels-never-wrap": searcher(lambda code: turns(code, turn=int)),
    "wheels-stop-at-0": searcher(lambda code: turns(code, turn=lambda digit: abs(digit) % 10)),
    "wheels-modulo-9": searcher(lambda code: turns(code, turn=lambda digit: digit % 9)),
    "wheels-never-down": searcher(lambda code: turns(code, ways=[1])),
    "wheel-4-skipped": searcher(lambda code: turns(code, wheels=range(3))),
    "wheel-1-skipped": searcher(lambda code: turns(code, wheels=range(1, 4))),
    "wheels-left-down": searcher(turns_without_restoring),
    "one-too-many": searcher(first=1),
    "empty-queue-as-0": searcher(give_up=lambda moves: 0),
    "empty-queue-as-moves": searcher(give_up=lambda moves: moves),
    "deadends-ignored": searcher(read=int),
    "no-route-as-0": lambda deadends, target: max(lockdb.solve(deadends, target), 0),
}


generate_once = functools.cache(lockdb.generate)


@pytest.fixture(autouse=True)
def one_suite_for_all(monkeypatch):
    monkeypatch.setattr("lockdb._suites.generate", generate_once)


@pytest.mark.parametrize("name", SOLVERS)
def test_the_slip_is_named(name):
    failure = lockdb.check(SOLVERS[name], **SMALL)
    assert name in failure.mistakes
    assert len(failure.mistakes) <= 2
    assert f"fits:     {name}: " in str(failure)


def test_none_is_named_on_a_partial_match():
    last = lockdb.generate(**SMALL)[-1]

    def solver(deadends, target):
        is_last = (deadends, target) == (last.deadends, last.target)
        return 77 if is_last else SOLVERS["no-route-as-0"](deadends, target)

    assert lockdb.check(solver, **SMALL).mistakes == []


@pytest.mark.parametrize("answer", [None, "0", True, 0.5, float("nan"), float("inf"), 2**70])
def test_none_is_named_for_what_is_no_answer(answer):
    assert lockdb.check(lambda deadends, target: answer, **SMALL).mistakes == []
