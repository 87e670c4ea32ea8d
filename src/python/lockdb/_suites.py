"""Testing a solver."""

import contextlib
import dataclasses
import decimal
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
from ._table import Table, solve

Solver: TypeAlias = Callable[[list[str], str], object]

LONGEST_LIST = 48

REASONS = {
    "start-dead": "the start is a deadend, so no move can be made",
    "target-dead": "the target is a deadend",
    "enclosed": "every neighbour of the target is a deadend",
    "cut-off": "a wall of deadends separates the target from the start",
}


@dataclasses.dataclass(frozen=True)
class Case:
    """A test case on the standard lock. `kind` says what it is there to catch."""

    deadends: list[str]
    target: str
    expected: int
    kind: str


@dataclasses.dataclass(frozen=True, repr=False)
class Failure:
    """A case that a solver gets wrong, and what it `got`: a value, or the exception that it raised."""

    case: Case
    got: object

    def __repr__(self) -> str:
        case = self.case
        table = Table(case.deadends)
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
        return "\n".join(
            textwrap.fill(text, 100, initial_indent=f"{label + ':':10}", subsequent_indent=" " * 10)
            for label, text in lines.items()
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
) -> list[Case]:
    """Cases that tell right solvers from wrong ones, smallest first, as `lockdb generate` has them.

    With `distance` they are puzzles of that many moves, which have one shortest route if `unique`.
    Where there are few such puzzles, the list may be shorter than `count`.
    """
    if unique and distance is None:
        raise ValueError("unique is for puzzles; give a distance too")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"the seed cannot be {seed}; give a number from 0 to 2**64 - 1")
    moves = -1 if distance is None else max(distance, 0)
    lines = _core.generate(count, max_deadends, operator.index(seed), moves, unique).splitlines()
    return [
        Case(list(map(sys.intern, deadends)), target, int(expected), kind)
        for kind, expected, target, *deadends in map(str.split, lines)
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


def attempt(solver: Solver, case: Case) -> Failure | None:
    try:
        with MUFFLER.muffling():
            got = solver(list(case.deadends), case.target)
        is_number = isinstance(got, (numbers.Real, decimal.Decimal)) and not isinstance(got, bool)
        return None if is_number and got == case.expected else Failure(case, got)
    except (Exception, SystemExit) as exception:  # noqa: BLE001 - any of them is the solver's answer
        return Failure(case, exception)


def shrink(solver: Solver, failure: Failure) -> Failure:
    """Drops runs of deadends, ever shorter. One always stays, as the puzzle's limits demand."""
    run = len(failure.case.deadends) // 2
    while run > 0:
        before = failure
        at = 0
        while at + run <= len(failure.case.deadends) > run:
            case = failure.case
            fewer = case.deadends[:at] + case.deadends[at + run :]
            smaller = attempt(
                solver, Case(fewer, case.target, solve(fewer, case.target), case.kind)
            )
            failure = smaller or failure
            at += 0 if smaller else run
        run = run // 2 if run > 1 or failure is before else 1
    return failure


def check(
    solver: Solver | type[Any],
    count: int = 60,
    max_deadends: int = 500,
    seed: int = 0,
    *,
    distance: int | None = None,
    unique: bool = False,
) -> Failure | None:
    """Calls `solver(deadends, target)` on a generated suite. None if it is right on every case.

    Given a class with `openLock`, it makes an instance for each call. The first failure is shrunk
    until no single deadend can go. What the solver prints is dropped, and it may change its
    arguments. To bound one that never returns, wrap it so that `signal.alarm` raises an exception.
    """
    if not callable(solver):
        raise TypeError(f"{solver!r} cannot be called; give a function, or a class with openLock")
    given: Any = solver
    is_class = isinstance(solver, type) and hasattr(solver, "openLock")
    call = (lambda deadends, target: given().openLock(deadends, target)) if is_class else given
    for case in generate(count, max_deadends, seed, distance=distance, unique=unique):
        if failure := attempt(call, case):
            return shrink(call, failure)
    return None
