"""One set's distances."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from . import _codes, _core
from ._codes import SMALL_LOCK_CODES, Array, Code, Codes, Errors, Lock, make_lock, pack_deadends

PIECE = 1 << 18
COUNT = np.dtype([("value", np.float64), ("exponent", np.uint32)], align=True)


class Table:
    """The fewest moves to every code of a lock, for one set of deadends.

    The lock has four wheels, or as many as a str `start` has, and starts at all zeros by default.
    A table never changes. It may be shared between threads, and pickled.
    """

    __slots__ = ("_counts", "_handle", "_id", "_key", "_lock")

    def __init__(
        self,
        deadends: Codes,
        *,
        wheels: int | None = None,
        slots: int = 10,
        start: Code | None = None,
    ) -> None:
        lock = make_lock(wheels, slots, start)
        self._attach(_core.table(lock, pack_deadends(lock, deadends)), None)

    def _attach(self, handle: _core.Handle, key: str | None) -> None:
        self._handle = handle
        self._key = key
        self._id, self._lock, *self._counts = handle.info(key)

    @property
    def id(self) -> str:
        """The set's id, as `lockdb build` prints it."""
        return self._id

    @property
    def wheels(self) -> int:
        """How many wheels the lock has."""
        return self._lock[0]

    @property
    def slots(self) -> int:
        """How many slots each wheel has."""
        return self._lock[1]

    @property
    def start(self) -> str:
        """The code from which distances are counted, unless a call gives another."""
        return self._lock[2]

    @property
    def deadends(self) -> list[str]:
        """The deadends, sorted and without repeats."""
        return list(self._handle.ask(self._key, "deadends", 0, None))

    @property
    def _codes(self) -> int:
        return int(self.slots**self.wheels)

    def distance(self, target: Code, start: Code | None = None) -> int:
        """The fewest moves to `target`, or -1 if there is no route."""
        return self._handle.distance(self._key, target, start)

    def path(self, target: Code, start: Code | None = None) -> list[str] | None:
        """A shortest route, from the start to `target`, or None if there is none."""
        return self._handle.ask(self._key, "path", target, start) or None

    def reason(self, target: Code, start: Code | None = None) -> str | None:
        """Why there is no route: "start-dead", "target-dead", "enclosed" or "cut-off"; else None."""
        return self._handle.ask(self._key, "reason", target, start) or None

    def count(self, target: Code, start: Code | None = None) -> int | float:
        """How many shortest routes there are: an int below 2**53, and else a rounded float."""
        (count,) = self._count(1, target, start).tolist()
        return int(count) if count < 2**53 else float(count)

    def counts(self) -> NDArray[np.float64]:
        """The `count` of every code, shaped as `to_numpy`."""
        return self._count(self._codes, 0, None).reshape((self.slots,) * self.wheels)

    def _count(self, size: int, target: Code, start: Code | None) -> NDArray[np.float64]:
        out = np.empty(size, COUNT)
        self._handle.ask(self._key, "counts", target, start, out.view(np.uint8))
        with np.errstate(over="ignore"):
            return np.asarray(out["value"] * 10.0 ** out["exponent"], np.float64)

    def paths(self, target: Code, start: Code | None = None) -> Iterator[list[str]]:
        """Every shortest route, in ascending order. Only a few are held at a time."""
        length = self.distance(target, start) + 1

        def routes() -> Iterator[list[str]]:
            last = b""
            while codes := self._handle.ask(self._key, "paths", target, start, last):
                last = pack_deadends(self._lock, codes[-length:])
                yield from (codes[at : at + length] for at in range(0, len(codes), length))

        return routes()

    def grade(
        self, route: Codes | str | None, target: Code, start: Code | None = None
    ) -> str | None:
        """The first fault of a route, as `lockdb audit` names it; or None if it is a shortest one.

        Of a reply in text, only the final answer counts, and one without is "unreadable".
        None, -1 or an empty list claims that there is no route.
        """
        if route is None:
            route = "[]"
        elif isinstance(route, float) and math.isnan(route):  # a reply that pandas has as missing
            route = ""
        elif isinstance(route, Iterable) and not isinstance(route, str):
            route = f"[{' '.join(map(self._spell, _codes.as_array(route, 'route').tolist()))}]"
        elif not isinstance(route, str) and route != -1:
            raise TypeError(f"{route!r} is no route; give a list of codes, a text or None")
        text = str(route).encode(errors="replace")
        return self._handle.ask(self._key, "grade", target, start, text) or None

    def _spell(self, step: Any) -> str:
        try:
            self.index(step)
        except (TypeError, ValueError):
            return "x"
        return step if isinstance(step, str) else f"{int(step):0{self.wheels}}"

    def wall(self, target: Code, start: Code | None = None) -> list[str]:
        """Deadends that alone cut `target` off, in ascending order; none if there is a route."""
        return list(self._handle.ask(self._key, "wall", target, start))

    def breach(self, target: Code, start: Code | None = None) -> list[str]:
        """The route that passes the fewest deadends, and of those a shortest."""
        return list(self._handle.ask(self._key, "breach", target, start))

    def what_if(self, target: Code, start: Code | None = None) -> dict[str, int]:
        """Each code whose adding or dropping as a deadend changes the distance, and to what."""
        return cast(dict[str, int], self._handle.ask(self._key, "what_if", target, start))

    def moves(self, code: Code, target: Code) -> dict[str, int]:
        """Each neighbour of `code` with its distance to `target` or -1: best first, then by code."""
        if code is None:
            raise TypeError("None is no code; give a str or an integer")
        moves: dict[str, int] = self._handle.ask(self._key, "moves", target, code)
        return moves

    def index(self, code: Code) -> int:
        """The place of a code in `matrix()` and in `to_numpy().ravel()`."""
        return _core.code(self._lock, code)

    def distances(
        self, targets: Codes | Code, starts: Codes | Code | None = None, *, errors: Errors = "raise"
    ) -> NDArray[np.int32]:
        """The distances to many targets. `targets` and `starts` broadcast as NumPy's arrays do.

        With `errors="mask"` the result is a masked array, in which a missing or bad code is masked.
        """
        columns = {"targets": (many := _codes.as_array(targets, "targets", errors))}
        is_plain = errors == "raise" and self.slots == 10 and many.dtype.kind == "i"
        if starts is not None:
            _codes.refuse_unpaired(targets=targets, starts=starts)
            columns["starts"] = _codes.as_array(starts, "starts", errors)
        elif is_plain and many.size >= self._codes and many.min() >= 0:
            with contextlib.suppress(IndexError):  # nothing beats an array of all the answers
                return self.to_numpy().take(many)

        def ask(out: Array, rows: dict[str, Array]) -> None:
            origins = _codes.as_digits(rows["starts"]) if "starts" in rows else None
            self._handle.distances(self._key, out, _codes.as_digits(rows["targets"]), origins)

        # On a large lock, each new start may cost a search.
        size = PIECE if starts is None else min(PIECE, 2**31 // self._codes)
        return _codes.answer(columns, errors, size, ask, lambda _: self._lock)

    def to_numpy(self) -> NDArray[np.int32]:
        """All distances, with an axis for each wheel: `[0, 2, 0, 2]` is that of "0202"."""
        out = np.empty((self.slots,) * self.wheels, np.int32)
        self._handle.ask(self._key, "entries", 0, None, out)
        return out

    def matrix(self) -> NDArray[np.int16]:
        """The distances between all codes, as `[start, target]`, each by its `index`.

        The lock may have up to 10,000 codes, for which this takes 200 MB.
        """
        if self._codes > SMALL_LOCK_CODES:
            raise ValueError(
                f"a matrix is for up to 10,000 codes, and this lock has {self._codes:,}; "
                "use distances() with starts"
            )
        out = np.empty((self._codes, self._codes), np.int16)
        row = np.empty(self._codes, np.int32)
        starts = itertools.product("0123456789"[: self.slots], repeat=self.wheels)
        for index, start in enumerate(map("".join, starts)):
            self._handle.ask(self._key, "entries", 0, start, row)
            out[index] = row
        return out

    def _repr_svg_(self) -> str | None:
        return (
            self._handle.ask(self._key, "svg", 0, None) if self._codes <= SMALL_LOCK_CODES else None
        )

    def __repr__(self) -> str:
        deadends, reachable, farthest = self._counts
        return (
            f"<lockdb.Table {self.id}: wheels={self.wheels} slots={self.slots} start={self.start} "
            f"deadends={deadends} reachable={reachable} max_distance={farthest}>"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __reduce__(self) -> tuple[Callable[..., "Table"], tuple[Any, ...]]:
        codes = np.frombuffer(self._handle.ask(self._key, "packed", 0, None), np.uint32)
        return _unpickle, (self._lock, codes.astype("<u4").tobytes())


def table_at(handle: _core.Handle, key: str | None) -> Table:
    table = Table.__new__(Table)
    table._attach(handle, key)
    return table


def _unpickle(lock: Lock, codes: bytes) -> Table:
    native = np.frombuffer(codes, "<u4").astype(np.uint32)
    return table_at(_core.table(lock, native.tobytes()), None)


def solve(
    deadends: Codes,
    target: Code,
    *,
    wheels: int | None = None,
    slots: int = 10,
    start: Code | None = None,
) -> int:
    """The fewest moves to one target, or -1. For several targets, a `Table` is faster."""
    lock = make_lock(wheels, slots, start)
    return _core.solve(lock, pack_deadends(lock, deadends), target)
