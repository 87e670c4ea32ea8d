"""One set's distances."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._codes import SMALL_LOCK_CODES, Code, Codes, Lock, as_numbers, make_lock, pack, pack_deadends

# Long calls go to C in pieces of this many items, and Ctrl-C is heeded between two.
PIECE = 1 << 18
ROWS_PER_PIECE = 500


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
        codes: list[str] = self._handle.deadends(self._key, True)
        return codes

    @property
    def _codes(self) -> int:
        return int(self.slots**self.wheels)

    def distance(self, target: Code, start: Code | None = None) -> int:
        """The fewest moves to `target`, or -1 if there is no route."""
        return self._handle.distance(self._key, target, start)

    def path(self, target: Code, start: Code | None = None) -> list[str] | None:
        """A shortest route, from the start to `target`, or None if there is none."""
        return self._handle.explain(self._key, target, start, True)[1]

    def reason(self, target: Code, start: Code | None = None) -> str | None:
        """Why there is no route: "start-dead", "target-dead", "enclosed" or "cut-off"; else None."""
        return self._handle.explain(self._key, target, start, False)[0] or None

    def distances(
        self, targets: Codes | Code, starts: Codes | Code | None = None
    ) -> NDArray[np.int32]:
        """The distances to many targets. `targets` and `starts` broadcast as NumPy's arrays do."""
        given = {"targets": targets} if starts is None else {"targets": targets, "starts": starts}
        numbers = {label: as_numbers(self._lock, codes, label) for label, codes in given.items()}
        whole = np.broadcast_arrays(*numbers.values())
        flat = [np.require(each, np.int64, ("C", "A")).reshape(-1) for each in whole]
        out = np.empty(flat[0].size, np.int32)
        # On a large lock, each new start may cost a search.
        size = PIECE if starts is None else min(PIECE, 2**31 // self._codes)
        for first in range(0, out.size, size):
            piece, to, *origin = (each[first : first + size] for each in (out, *flat))
            if not self._handle.distances(self._key, to, origin[0] if origin else None, piece):
                for label, each in numbers.items():
                    pack(self._lock, each, label)  # which names the bad item
                raise ValueError("the codes changed while they were being read")
        return out.reshape(whole[0].shape)

    def to_numpy(self) -> NDArray[np.int32]:
        """All distances, with an axis for each wheel: `[0, 2, 0, 2]` is that of "0202"."""
        out = np.empty(self._codes, np.int32)
        for first in range(0, self._codes, PIECE):
            self._handle.entries(self._key, first, out[first : first + PIECE])
        return out.reshape((self.slots,) * self.wheels)

    def matrix(self) -> NDArray[np.int16]:
        """The distances between all codes, as `[start, target]`, in the order of `to_numpy`.

        The lock may have up to 10,000 codes, for which this takes 200 MB.
        """
        if self._codes > SMALL_LOCK_CODES:
            raise ValueError(
                f"a matrix is for up to 10,000 codes, and this lock has {self._codes:,}; "
                "use distances() with starts"
            )
        out = np.empty((self._codes, self._codes), np.int16)
        for first in range(0, self._codes, ROWS_PER_PIECE):
            self._handle.rows(self._key, first, out[first : first + ROWS_PER_PIECE])
        return out

    def _repr_svg_(self) -> str | None:
        return self._handle.svg(self._key) if self._codes <= SMALL_LOCK_CODES else None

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
        codes = np.frombuffer(self._handle.deadends(self._key, False), np.uint32)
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
