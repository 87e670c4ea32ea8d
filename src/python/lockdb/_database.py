"""Stored sets."""

import itertools
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._codes import SMALL_LOCK_CODES, Code, Codes, Lock, as_array, make_lock, pack_deadends
from ._table import Table, table_at

Flag = Literal["r", "w", "c"]
MODES = {"r": 0, "w": 1, "c": 2}

PAIRS_PER_PIECE = 1 << 20


class Adder:
    """Gathers sets and stores them in bursts, so that no caller's code runs inside a C call."""

    MOST_BYTES = 64 << 20
    BYTES_PER_SET = 512
    MOST_SECONDS = 1.0

    def __init__(self, handle: _core.Handle, lock: Lock) -> None:
        self.handle = handle
        self.lock = lock
        self.ids: list[str] = []
        self.first_with_name: dict[str, int] = {}
        self.waiting: list[tuple[bytes, str | None]] = []
        self.bytes = 0
        self.flush()  # a database that cannot take sets says so before any is read

    def add(self, deadends: Codes, name: str | None, label: str) -> None:
        index = len(self.ids) + len(self.waiting)
        codes = pack_deadends(self.lock, deadends, label)
        first = self.first_with_name.setdefault(name, index) if isinstance(name, str) else index
        if first != index:
            if first >= len(self.ids):
                self.flush()
            if _core.table(self.lock, codes).info(None)[0] != self.ids[first]:
                raise ValueError(
                    f"names[{index}]: {name!r} is already the name of sets[{first}]; "
                    "give each set a name of its own"
                )
        self.waiting.append((codes, name))
        self.bytes += len(codes) + self.BYTES_PER_SET
        if self.bytes >= self.MOST_BYTES or time.monotonic() >= self.due:
            self.flush()

    def flush(self) -> None:
        sets, self.waiting, self.bytes = tuple(self.waiting), [], 0
        self.ids += self.handle.add(self.lock, sets, len(self.ids)).split()
        self.due = time.monotonic() + self.MOST_SECONDS


class Database(Mapping[str, Table]):
    """Stored tables by id; a name, or a unique prefix of an id, finds one too. See `open`.

    It may be shared between threads, and used after a fork. If it is read-only it can be pickled.
    """

    def __init__(self, path: str | os.PathLike[str], flag: Flag = "r") -> None:
        if flag not in MODES:
            raise ValueError(f'the flag cannot be {flag!r}; give "r", "w" or "c"')
        # In full, since another process may open it again from another directory.
        self._path = os.path.join(os.getcwd(), os.fsdecode(path)) if os.fspath(path) else ""
        self._flag = flag
        self._handle = _core.open(self._path, MODES[flag])

    def close(self) -> None:
        """Closes the file. Tables of up to 10,000 codes go on working, and larger ones do not."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def add(
        self,
        deadends: Codes,
        name: str | None = None,
        *,
        wheels: int | None = None,
        slots: int = 10,
        start: Code | None = None,
    ) -> str:
        """Stores a set and returns its id. A name that another set has moves to this one."""
        lock = make_lock(wheels, slots, start)
        return self._handle.add(lock, ((pack_deadends(lock, deadends), name),), 0).strip()

    def add_many(
        self,
        sets: Iterable[Codes],
        names: Iterable[str | None] | None = None,
        *,
        wheels: int | None = None,
        slots: int = 10,
        start: Code | None = None,
    ) -> list[str]:
        """Stores many sets, on every core, and returns their ids in order.

        If an item is bad or `sets` raises, the sets before that stay stored.
        """
        if isinstance(names, str):
            raise TypeError("names is one str; give a name for each set")
        named = zip(
            sets, itertools.repeat(None) if names is None else names, strict=names is not None
        )
        adder = Adder(self._handle, make_lock(wheels, slots, start))
        try:
            for index, (deadends, name) in enumerate(named):
                adder.add(deadends, name, f"sets[{index}]")
        finally:
            if adder.waiting:
                adder.flush()
        return adder.ids

    def distances(self, sets: Iterable[str] | str, targets: Codes | Code) -> NDArray[np.int32]:
        """The distance of each target in its own set. The two broadcast as NumPy's arrays do."""
        keys, codes = np.broadcast_arrays(as_array(sets, "sets"), as_array(targets, "targets"))
        if codes.dtype.kind not in "iuOUT" and codes.size > 0:
            raise TypeError(f"targets cannot be {codes.dtype}; give codes as str or as integers")
        out = np.empty(keys.size, np.int32)
        for first in range(0, max(out.size, 1), PAIRS_PER_PIECE):
            piece = slice(first, first + PAIRS_PER_PIECE)
            self._handle.pairs(
                tuple(keys.flat[piece].tolist()),
                tuple(codes.flat[piece].tolist()),
                out[piece],
                first,
            )
        return out.reshape(keys.shape)

    def __getitem__(self, key: str) -> Table:
        stored = table_at(self._handle, self._handle.resolve(key))
        # A small table is cheap to hold whole. A large one reads its blocks as they are needed.
        is_small = stored.slots**stored.wheels <= SMALL_LOCK_CODES
        return table_at(self._handle.copy(stored.id), None) if is_small else stored

    def __contains__(self, key: object) -> bool:
        try:
            return isinstance(key, str) and bool(self._handle.resolve(key))
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._handle.ids().split())

    def __len__(self) -> int:
        return self._handle.ids().count(" ")

    def __repr__(self) -> str:
        return f"lockdb.open({self._path!r}, {self._flag!r})"

    def __reduce__(self) -> tuple[Callable[..., "Database"], tuple[Any, ...]]:
        if self._flag != "r":
            raise TypeError('only a database opened with "r" can be pickled; send its path instead')
        return Database, (self._path,)


def open(path: str | os.PathLike[str], flag: Flag = "r") -> Database:
    """Opens a database: with "r" to read, "w" to write too, or "c" to create it if it is missing.

    To read, `path` may also be a folder, whose `*.db` files then answer as one database.
    """
    return Database(path, flag)
