"""Whatever holds codes, as arrays for the library."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NoReturn, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Code: TypeAlias = str | SupportsIndex
"""A code: its digits as a str, or an integer that reads as them, as 202 does for "0202"."""

Codes: TypeAlias = Iterable[Code] | NDArray[Any]
"""Many codes: any iterable or array of them, a pandas Series included."""

Lock: TypeAlias = tuple[int, int, Code]

Errors: TypeAlias = Literal["raise", "mask"]
Array: TypeAlias = NDArray[Any]

SMALL_LOCK_CODES = 10_000
TOO_LARGE = 10**8
UNANSWERED = -(2**31)
MASKED_ARRAY: Callable[..., Array] = np.ma.MaskedArray  # older NumPy gives it no types


def make_lock(wheels: int | None, slots: int, start: Code | None) -> Lock:
    if isinstance(wheels, bool) or isinstance(slots, bool):
        raise TypeError("wheels and slots are integers, not bools")
    if wheels is None:
        wheels = len(start) if isinstance(start, str) else 4
    return wheels, slots, 0 if start is None else start


@contextlib.contextmanager
def blaming(label: str, index: int) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{label}[{index}]: {error}") from None


def refuse_unordered(values: object, label: str) -> None:
    if isinstance(values, (set, frozenset, Mapping)) or hasattr(values, "columns"):
        raise TypeError(f"{label} cannot be a {type(values).__name__}; give a list or one column")


def refuse_unpaired(**arguments: object) -> None:
    """The items of a set have no places by which to pair them with those of another argument."""
    for label, values in arguments.items():
        if isinstance(values, (set, frozenset)):
            others = [each for each in arguments.values() if each is not values]
            if any(np.iterable(each) and not isinstance(each, str) for each in others):
                refuse_unordered(values, label)


def gaps_in(column: Any) -> Array | None:
    """Where an Arrow or pandas column says that it has no value; None if it does not say.

    NumPy's conversion cannot be trusted for that: it may fill a gap with another row's value.
    """
    if hasattr(column, "to_pylist") and getattr(column, "null_count", None):
        return np.array([each is None for each in column.to_pylist()])
    if hasattr(column, "isna") and not isinstance(getattr(column, "dtype", None), np.dtype):
        return np.asarray(column.isna())
    return None


def with_gaps(array: Array, gaps: Array) -> Array:
    gap: Any = np.nan if array.dtype.kind in "iuf" else None
    return np.where(gaps, gap, array)


def items_of(column: Iterable[Any]) -> Iterable[Any]:
    """The items of a column as Python's own values, with None for each gap."""
    if hasattr(column, "to_pylist"):
        return list(column.to_pylist())
    if hasattr(column, "isna"):
        return [
            None if is_gap else each for each, is_gap in zip(column, column.isna(), strict=True)
        ]
    return column


def as_array(values: Any, label: str, errors: Errors | None = "raise") -> Array:
    """Leaves each item as it is, where NumPy would turn True into 1, or 202 into "202"."""
    if isinstance(values, np.ma.MaskedArray) and errors is None:
        raise TypeError(f"{label} holds a masked array; join its rows with numpy.ma.stack")
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        if errors == "raise":
            raise ValueError(f'{label} has masked items; leave them out, or pass errors="mask"')
        return with_gaps(as_array(values.data, label), values.mask)
    if isinstance(values, (bytes, bytearray, Mapping)) or (
        isinstance(values, memoryview) and values.itemsize == 1
    ):
        raise TypeError(f"{label} cannot be {type(values).__name__}; give a list or an array")
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        if (gaps := gaps_in(values)) is not None and gaps.any():
            array = with_gaps(array, gaps)
        if array.dtype.kind == "f":  # a large float may have been rounded to another code
            is_exact = abs(array) < 2.0 ** (np.finfo(array.dtype).nmant + 1)
            return np.where(is_exact, array, np.nan).astype(np.float64)
        if array.dtype.kind not in "iuOUT" and array.size > 0:
            raise TypeError(f"{label} cannot be {array.dtype}; give str or integers")
        return array
    if not isinstance(values, Iterable) or isinstance(values, str):
        return np.array(values, dtype=object)
    items = list(values)
    first = items[0] if items else None
    if isinstance(first, Iterable) and not isinstance(first, str) and first is not np.ma.masked:
        return np.array([as_array(row, label, None).tolist() for row in items], dtype=object)
    return np.fromiter(items, object, len(items))


def as_digits(flat: Array) -> NDArray[np.uint32]:
    """As the library takes them. Whatever is no code becomes digits that fit no lock."""
    if flat.dtype.kind in "iu":
        flat = np.minimum(flat.astype(np.uint64), np.uint64(TOO_LARGE))
    elif flat.dtype.kind == "f":
        flat = np.where((flat >= 0) & (flat < TOO_LARGE) & (flat == flat.round()), flat, TOO_LARGE)
    else:
        return np.frombuffer(_core.digits(tuple(flat.tolist())), np.uint32)
    return flat.astype(np.uint32)


def check_item(lock: Lock, array: Array, index: int, label: str) -> None:
    (item,) = array.flat[index : index + 1].tolist()
    with blaming(label, index):
        _core.code(lock, int(item) if isinstance(item, float) and item.is_integer() else item)


def fail_changed() -> NoReturn:
    raise ValueError("the codes or their set changed while they were being read")


def pack_deadends(lock: Lock, deadends: Codes, label: str = "deadends") -> bytes:
    if isinstance(deadends, str) or not isinstance(deadends, Iterable):
        raise TypeError(f"{label} is one {type(deadends).__name__}; give a list of codes")
    if isinstance(deadends, (list, tuple)):
        packed = _core.pack(lock, _core.digits(tuple(deadends)), False)
        if isinstance(packed, bytes):
            return packed
    array = as_array(deadends, label)
    if array.ndim != 1:
        raise TypeError(f"{label} has {array.ndim} dimensions; give a flat list of codes")
    is_wide = array.dtype == np.int64 and array.flags.carray
    packed = _core.pack(lock, array if is_wide else as_digits(array), is_wide)
    if isinstance(packed, bytes):
        return packed
    check_item(lock, array, packed, label)
    fail_changed()


def answer(
    columns: dict[str, Array],
    errors: Errors,
    size: int,
    ask: Callable[[Array, dict[str, Array]], object],
    lock_of: Callable[[dict[str, int]], Lock],
) -> NDArray[np.int32]:
    """Broadcasts the columns, and asks `size` rows at a time, so that Ctrl-C is heeded."""
    if errors not in ("raise", "mask"):
        raise ValueError(f'errors cannot be {errors!r}; give "raise" or "mask"')
    whole = dict(zip(columns, np.broadcast_arrays(*columns.values()), strict=True))
    shape = whole["targets"].shape
    flat: dict[str, Any] = {
        key: each.ravel() if each.flags.c_contiguous else each.flat for key, each in whole.items()
    }
    out = np.empty(whole["targets"].size, np.int32)
    for first in range(0, max(out.size, 1), size):
        piece = out[first : first + size]
        ask(piece, {label: each[first : first + size] for label, each in flat.items()})
        if errors == "raise" and piece.size and piece.min() == UNANSWERED:
            place = np.unravel_index(first + piece.argmin(), shape)
            indexes = {
                label: int(np.broadcast_to(np.arange(each.size).reshape(each.shape), shape)[place])
                for label, each in columns.items()
            }
            lock = lock_of(indexes)
            for label in sorted(columns.keys() - {"sets"}, reverse=True):
                check_item(lock, columns[label], indexes[label], label)
            fail_changed()
    out = out.reshape(shape)
    return out if errors == "raise" else MASKED_ARRAY(out, out == UNANSWERED)
