"""Stored sets."""

import contextlib
import itertools
import numbers
import os
import time
from collections import defaultdict
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, Sized, ValuesView
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _codes, _core
from ._codes import SMALL_LOCK_CODES, Array, Code, Codes, Errors, Lock, make_lock, pack_deadends
from ._table import Table, table_at

Flag = Literal["r", "w", "c"]
Name: TypeAlias = str | int

MODES = {"r": 0, "w": 1, "c": 2}
PAIRS_PER_PIECE = 1 << 22


def as_name(name: object) -> str:
    """An integer stands for its digits, also after pandas has made a float of it."""
    if isinstance(name, str):
        return name
    is_whole = isinstance(name, float) and name.is_integer() and abs(name) < 2**53
    if isinstance(name, bool) or not (is_whole or isinstance(name, numbers.Integral)):
        raise TypeError(f"{name!r} is no name; give a str or an integer")
    return f"{name:.0f}" if is_whole else str(name)


def as_key(name: object) -> bytes:
    """Whatever is no name becomes one that no set has."""
    try:
        return as_name(name).encode()
    except (TypeError, ValueError):
        return b""


def number_items(items: list[Any]) -> tuple[list[Any], Array]:
    places: dict[object, int] = defaultdict(itertools.count().__next__)
    indexes = np.fromiter(map(places.__getitem__, items), np.uint32, len(items))
    return list(places), indexes


def factorize(sets: Any, errors: Errors) -> tuple[list[object], Array]:
    """The distinct sets, with None last, and the index of each item among them."""
    categorical = getattr(sets, "array", sets)
    if hasattr(categorical, "categories"):
        distinct = [*categorical.categories.tolist(), None]
        return distinct, np.minimum(categorical.codes.astype(np.uint32), len(distinct) - 1)
    array = _codes.as_array(sets, "sets", errors)
    items = array.ravel().tolist()
    distinct, indexes = number_items(items)
    if array.dtype == object and not all(isinstance(each, str) for each in distinct):
        typed, indexes = number_items(list(zip(map(type, items), items, strict=True)))  # True == 1
        distinct = [item for _, item in typed]
    return [*distinct, None], indexes.reshape(array.shape)


class Adder:
    """Gathers sets and stores them many at a time, so that no caller's code runs inside a C call."""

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

    def add(self, deadends: Codes, name: Name | None) -> None:
        first = index = len(self.ids) + len(self.waiting)
        codes = pack_deadends(self.lock, deadends, f"sets[{index}]")
        if name is not None:
            with _codes.blaming("names", index):
                name = _core.name(as_name(name))
            first = self.first_with_name.setdefault(name, index)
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
        self.ids += self.handle.add(self.lock, sets).split()
        self.due = time.monotonic() + self.MOST_SECONDS


class Names(Mapping[str, str]):
    """The names of a database as they are now, each with the id of its set."""

    def __init__(self, db: "Database") -> None:
        self._db = db

    def __getitem__(self, name: Name) -> str:
        found = self._db._resolve(name)
        text = as_name(name)
        if found.startswith(text.lower()) and text not in set(self):  # only the id was found
            raise KeyError(name)
        return found

    def _read(self) -> dict[str, str]:
        """All of them, at one moment."""
        ids, set_id = {}, ""
        for line in self._db._run("names"):
            if line[0] != "\t":
                set_id = line
            else:
                ids[line[1:]] = "" if line[1:] in ids else set_id
        # Asking for a name that means two sets raises the error that says so.
        return {name: ids[name] or self[name] for name in sorted(ids)}

    def items(self) -> ItemsView[str, str]:
        return self._read().items()

    def values(self) -> ValuesView[str]:
        return self._read().values()

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({line[1:] for line in self._db._run("names") if line[0] == "\t"}))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(self._read())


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
        name: Name | None = None,
        *,
        wheels: int | None = None,
        slots: int = 10,
        start: Code | None = None,
    ) -> str:
        """Stores a set and returns its id. A name that another set has moves to this one."""
        lock = make_lock(wheels, slots, start)
        stored = None if name is None else _core.name(as_name(name))
        return self._to_write().add(lock, ((pack_deadends(lock, deadends), stored),)).strip()

    def add_many(
        self,
        sets: Iterable[Codes],
        names: Iterable[Name | None] | None = None,
        *,
        wheels: int | None = None,
        slots: int = 10,
        start: Code | None = None,
    ) -> list[str]:
        """Stores many sets, on every core, and returns their ids in order.

        If an item is bad or `sets` raises, the sets before that stay stored.
        """
        if isinstance(names, (str, bytes, bytearray, memoryview)):
            raise TypeError(f"names is one {type(names).__name__}; give a name for each set")
        _codes.refuse_unordered(names, "names")
        if names is not None or not isinstance(sets, (set, frozenset)):
            _codes.refuse_unordered(sets, "sets")
        sets = _codes.items_of(sets)
        names = None if names is None else _codes.items_of(names)
        if isinstance(sets, Sized) and names is not None:
            names = list(itertools.islice(names, len(sets) + 1))
            if len(names) != len(sets):
                raise ValueError(f"there are {len(sets)} sets; give as many names")
        named = zip(
            sets, itertools.repeat(None) if names is None else names, strict=names is not None
        )
        adder = Adder(self._to_write(), make_lock(wheels, slots, start))
        try:
            for deadends, name in named:
                adder.add(deadends, name)
        finally:
            if adder.waiting:
                adder.flush()
        return adder.ids

    def distances(
        self,
        sets: Iterable[Name] | Name,
        targets: Codes | Code,
        starts: Codes | Code | None = None,
        *,
        errors: Errors = "raise",
    ) -> NDArray[np.int32]:
        """The distance of each target in its own set. The arguments broadcast as NumPy's arrays do.

        With `errors="mask"`, a row with a missing or bad value or an unknown set is masked.
        """
        _codes.refuse_unpaired(sets=sets, targets=targets, starts=starts)
        distinct, indexes = factorize(sets, errors)
        keys = tuple(map(as_key, distinct))
        columns = {"sets": indexes, "targets": _codes.as_array(targets, "targets", errors)}
        if starts is not None:
            columns["starts"] = _codes.as_array(starts, "starts", errors)

        def ask(out: Array, rows: dict[str, Array]) -> None:
            nonlocal keys
            origins = _codes.as_digits(rows["starts"]) if "starts" in rows else None
            codes = _codes.as_digits(rows["targets"])
            ids = self._handle.pairs(keys, out, rows["sets"], codes, origins).encode().split(b"\n")
            keys = tuple(found or key for key, found in zip(keys, ids, strict=False))  # names move

        def lock_of(row: dict[str, int]) -> Lock:
            with _codes.blaming("sets", row["sets"]):
                name = as_name(distinct[indexes.flat[row["sets"]]])
            return self._handle.info(self._resolve(name))[1]

        return _codes.answer(columns, errors, PAIRS_PER_PIECE, ask, lock_of)

    @property
    def names(self) -> Mapping[str, str]:
        """Each name with the id of its set. It shows the database as it is when it is asked."""
        return Names(self)

    def name(self, key: Name, /, *names: Name) -> None:
        """Gives names to a stored set, all or none. A name that another set has moves."""
        self._resolve(key)  # for its KeyError; the write finds the set again
        self._change("name", key, *names)

    def unname(self, *names: Name) -> None:
        """Takes names away, all or none, and keeps their sets."""
        self._change("unname", *names)

    def remove(self, *keys: Name, unnamed: bool = False) -> list[str]:
        """Removes all or none, and gives the ids of the sets that were deleted.

        A name is taken away, and its set goes only with its last name. An id deletes its set with
        all its names. `unnamed=True` instead deletes every set that has no name.
        """
        if keys and unnamed:
            raise ValueError("give sets to remove or unnamed=True, and not both")
        return self._change("remove_unnamed" if unnamed else "remove", *keys)

    def merge(
        self, path: str | os.PathLike[str], names: Literal["ours", "theirs"] | None = None
    ) -> None:
        """Copies in the sets and names of another database or folder, proving each set.

        If a name means one set here and another there, all else is copied and `Error` is raised,
        unless `names` says which wins.
        """
        if names not in ("ours", "theirs", None):
            raise ValueError(f'names cannot be {names!r}; give "ours" or "theirs"')
        self._to_write().run("merge", (os.fsencode(path), as_key(names)))

    def diff(self, old: str | os.PathLike[str]) -> dict[str, tuple[str | None, str | None]]:
        """What has changed since the database or folder `old`, as {name: (old id, new id)}.

        None stands for a side that lacks the name. A set with no name, that the other side lacks,
        counts under its id.
        """
        lines = self._handle.run("diff", (os.fsencode(old),)).split("\n")[:-1]
        rows = zip(lines[0::3], lines[1::3], lines[2::3], strict=True)
        return {name: (before or None, after or None) for name, before, after in rows}

    def verify(self, *keys: Name) -> list[str]:
        """Checks the file and proves those sets, or all. Gives each fault with its cure."""
        return self._run("verify", *keys)

    def _to_write(self) -> _core.Handle:
        if self._flag == "r":
            raise _core.Error('the database is open only to read; open it with "w" or "c"')
        return self._handle

    def _run(self, verb: str, *words: Name) -> list[str]:
        encoded = tuple(as_name(word).encode() for word in words)
        return self._handle.run(verb, encoded).split("\n")[:-1]

    def _change(self, verb: str, *words: Name) -> list[str]:
        self._to_write()
        return self._run(verb, *words)

    def _resolve(self, key: Name) -> str:
        try:
            return self._run("resolve", key)[0]
        except (KeyError, ValueError):
            raise KeyError(key) from None

    def __getitem__(self, key: Name) -> Table:
        tried = set()
        while (found := self._resolve(key)) not in tried:
            tried.add(found)
            # If the set has just gone, the name may have moved to another.
            with contextlib.suppress(KeyError):
                return self._load(found)
        raise KeyError(key)

    def _load(self, set_id: str) -> Table:
        stored = table_at(self._handle, set_id)
        # A small table is cheap to hold whole. A large one reads its blocks as they are needed.
        is_small = stored.slots**stored.wheels <= SMALL_LOCK_CODES
        return table_at(self._handle.copy(stored.id), None) if is_small else stored

    def __contains__(self, key: Any) -> bool:
        try:
            return bool(self._resolve(key))
        except (KeyError, TypeError):
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._run("ids"))

    def __len__(self) -> int:
        return len(self._run("ids"))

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
