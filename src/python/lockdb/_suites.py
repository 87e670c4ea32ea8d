"""Testing a solver."""

import contextlib
import dataclasses
import decimal
import itertools
import numbers
import operator
import os
import reprlib
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator
from typing import Any, TextIO, TypeAlias, cast

from . import _core
from ._codes import Code, make_lock, pack_deadends
from ._table import Table

Solver: TypeAlias = Callable[[list[str], str], object]

LONGEST_LIST = 48
STANDARD_LOCK = (4, 10, "0000")
MISTAKES = dict(line.split(" ", 1) for line in _core.mistakes().splitlines())

REASONS = {
    "start-dead": "the start is a deadend, so no move can be made",
    "target-dead": "the target is a deadend",
    "enclosed": "every neighbour of the target is a deadend",
    "cut-off": "a wall of deadends separates the target from the start",
}


@dataclasses.dataclass(frozen=True)
class Case:
    """A test case. `kind` says what it is there to catch.

    Only a puzzle has a `shape`, which it shares with those that differ from it just in the order and
    the direction of their wheels, and only a puzzle can be on another lock.
    """

    deadends: list[str]
    target: str
    expected: int
    kind: str
    shape: str | None = None
    wheels: int = 4
    slots: int = 10
    start: str = "0000"


def table_of(case: Case) -> Table:
    return Table(case.deadends, wheels=case.wheels, slots=case.slots, start=case.start)


@dataclasses.dataclass(frozen=True, repr=False)
class Failure:
    """A case that a solver gets wrong, and what it `got`: a value, or the exception that it raised.

    `mistakes` names the known mistakes that give every answer that the solver gave.
    """

    case: Case
    got: object
    mistakes: list[str] = dataclasses.field(default_factory=list)

    def __repr__(self) -> str:
        case = self.case
        table = table_of(case)
        route = table.path(case.target)
        has_raised = isinstance(self.got, BaseException)
        lines = {
            "deadends": " ".join(shorten(case.deadends)),
            "target": case.target,
            "got": f"raised {self.got!r}" if has_raised else reprlib.repr(self.got),
            "right": str(case.expected),
            "because": " -> ".join(shorten(route))
            if route
            else REASONS[table.reason(case.target) or ""],
        }
        fitting = [("fits", f"{name}: {MISTAKES[name]}") for name in self.mistakes]
        return "\n".join(
            textwrap.fill(text, 100, initial_indent=f"{label + ':':10}", subsequent_indent=" " * 10)
            for label, text in [*lines.items(), *fitting]
        )


def shorten(codes: list[str]) -> list[str]:
    if len(codes) <= LONGEST_LIST:
        return codes
    return [*codes[:6], f"({len(codes) - 12} more)", *codes[-6:]]


def generate(
    count: int = 60,
    max_deadends: int = 500,
    seed: int = 0,
    *,
    distance: int | None = None,
    unique: bool = False,
    wheels: int | None = None,
    slots: int = 10,
    start: Code | None = None,
) -> list[Case]:
    """Cases that tell right solvers from wrong ones, smallest first, as `lockdb generate` has them.

    With `distance` they are puzzles of that many moves, which have one shortest route if `unique`.
    They may be on any lock of up to a million codes, and new shapes come first.
    Where there are few such puzzles, the list may be shorter than `count`.
    """
    lock = make_lock(wheels, slots, start)
    if unique and distance is None:
        raise ValueError("unique is for puzzles; give a distance too")
    if distance is None and (*lock[:2], _core.code(lock, lock[2])) != (4, 10, 0):
        raise ValueError("another lock is for puzzles; give a distance too")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"the seed cannot be {seed}; give a number from 0 to 2**64 - 1")
    moves = -1 if distance is None else max(distance, 0)
    text = _core.generate(count, max_deadends, operator.index(seed), moves, unique, lock)
    rows = (map(sys.intern, line.split(" ")) for line in text.splitlines())
    return [
        Case(deadends, target, int(expected), kind, shape or None, len(first), int(slots), first)
        for kind, shape, expected, first, target, *deadends in rows
    ]


class Muffler:
    """Stands in for `sys.stdout` while solvers run, and drops only what their threads print."""

    def __init__(self) -> None:
        self.mutex = threading.Lock()
        self.sinks: dict[int, TextIO] = {}
        self.stdout = sys.stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(self.sinks.get(threading.get_ident(), self.stdout), name)

    @contextlib.contextmanager
    def muffling(self) -> Iterator[None]:
        with open(os.devnull, "w", encoding="utf-8", errors="replace") as sink:
            stand_in = cast(TextIO, self)
            with self.mutex:
                if not self.sinks and sys.stdout is not stand_in:
                    self.stdout, sys.stdout = sys.stdout, stand_in
                self.sinks[threading.get_ident()] = sink
            try:
                yield
            finally:
                with self.mutex:
                    self.sinks.pop(threading.get_ident(), None)
                    sys.stdout = stand_in if self.sinks else self.stdout


MUFFLER = Muffler()


def as_answer(got: Any) -> int | None:
    """The whole number that a solver gave, if it is one that a known mistake could give too."""
    is_number = isinstance(got, (numbers.Real, decimal.Decimal)) and not isinstance(got, bool)
    with contextlib.suppress(ArithmeticError, ValueError):  # infinity and NaN
        if is_number and -(2**31) < got < 2**31 and got == int(got):
            return int(got)
    return None


class Trial:
    """Runs a solver, and keeps track of the known mistakes that fit all that it has answered."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.fits = bytes([True] * len(MISTAKES))

    def attempt(self, case: Case) -> Failure | None:
        try:
            with MUFFLER.muffling():
                got = self.solver(list(case.deadends), case.target)
        except (Exception, SystemExit) as exception:  # noqa: BLE001 - any is the solver's answer
            got = exception
        answer = as_answer(got)
        if answer is None or (case.wheels, case.slots, case.start) != STANDARD_LOCK:
            self.fits = b""
        elif any(self.fits):
            deadends = pack_deadends(STANDARD_LOCK, case.deadends)
            self.fits = _core.diagnose(deadends, int(case.target), answer, self.fits)
        return None if answer == case.expected else Failure(case, got)

    def shrink(self, failure: Failure) -> Failure:
        """Drops runs of deadends, ever shorter. One always stays, as the puzzle's limits demand."""
        run = len(failure.case.deadends) // 2
        while run > 0:
            before = failure
            at = 0
            while at + run <= len(failure.case.deadends) > run:
                smaller = self.attempt(without(failure.case, at, run))
                failure = smaller or failure
                at += 0 if smaller else run
            run = run // 2 if run > 1 or failure is before else 1
        return failure

    def diagnose(self, cases: Iterator[Case]) -> list[str]:
        """Goes on through `cases` only as long as some mistake fits."""
        while any(self.fits) and (case := next(cases, None)):
            self.attempt(case)
        return list(itertools.compress(MISTAKES, self.fits))


def without(case: Case, first: int, count: int) -> Case:
    fewer = case.deadends[:first] + case.deadends[first + count :]
    case = dataclasses.replace(case, deadends=fewer, shape=None)
    return dataclasses.replace(case, expected=table_of(case).distance(case.target))


def check(
    solver: Solver | type[Any],
    count: int = 60,
    max_deadends: int = 500,
    seed: int = 0,
    *,
    distance: int | None = None,
    unique: bool = False,
    wheels: int | None = None,
    slots: int = 10,
    start: Code | None = None,
) -> Failure | None:
    """Calls `solver(deadends, target)` on a generated suite. None if it is right on every case.

    Given a class with `openLock`, it makes an instance for each call. The first failure is shrunk
    until no single deadend can go, and names the known mistakes that fit the whole suite's answers.
    What the solver prints is dropped, and it may change its arguments.
    To bound one that never returns, wrap it so that `signal.alarm` raises an exception.
    """
    if not callable(solver):
        raise TypeError(f"{solver!r} cannot be called; give a function, or a class with openLock")
    given: Any = solver
    is_class = isinstance(solver, type) and hasattr(solver, "openLock")
    call = (lambda deadends, target: given().openLock(deadends, target)) if is_class else given
    lock: dict[str, Any] = {"wheels": wheels, "slots": slots, "start": start}
    cases = iter(generate(count, max_deadends, seed, distance=distance, unique=unique, **lock))
    trial = Trial(call)
    for case in cases:
        if failure := trial.attempt(case):
            smallest = trial.shrink(failure)
            return dataclasses.replace(smallest, mistakes=trial.diagnose(cases))
    return None
