"""Whatever holds codes, as an array of their numbers: "0202" and 202 are both 202."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Code: TypeAlias = str | SupportsIndex
"""A code: its digits as a str, or an integer that reads as them, as 202 does for "0202"."""

Codes: TypeAlias = Iterable[Code] | NDArray[Any]
"""Many codes: any iterable or array of them, a pandas Series included."""

Lock: TypeAlias = tuple[int, int, Code]

SMALL_LOCK_CODES = 10_000


def make_lock(wheels: int | None, slots: int, start: Code | None) -> Lock:
    if isinstance(wheels, bool) or isinstance(slots, bool):
        raise TypeError("wheels and slots are integers, not bools")
    if wheels is None:
        wheels = len(start) if isinstance(start, str) else 4
    return wheels, slots, 0 if start is None else start


def as_array(values: object, label: str) -> NDArray[Any]:
    """Leaves each item as it is, where NumPy would turn True into 1, or 202 into "202"."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise ValueError(f"{label} has masked items; fill them in, or leave them out")
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if isinstance(values, (bytes, bytearray)):
        raise TypeError(f"{label} cannot be bytes; give a str")
    if isinstance(values, Iterable) and not isinstance(values, str):
        values = list(values)
    return np.array(values, dtype=object)


def as_numbers(lock: Lock, values: object, label: str) -> NDArray[np.integer[Any]]:
    """An array of integers comes back as it is, and has yet to be checked."""
    if isinstance(values, (list, tuple)) and values and isinstance(values[0], (str, int)):
        return np.frombuffer(_core.numbers(lock, label, tuple(values)), np.int64)
    array = as_array(values, label)
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind not in "OUT" and array.size > 0:
        raise TypeError(f"{label} cannot be {array.dtype}; give codes as str or as integers")
    numbers = _core.numbers(lock, label, tuple(array.ravel().tolist()))
    return np.frombuffer(numbers, np.int64).reshape(array.shape)


def pack(lock: Lock, numbers: NDArray[np.integer[Any]], label: str) -> bytes:
    """Checks the numbers, and gives them as the library's codes."""
    return _core.pack(lock, label, np.require(numbers, np.int64, ("C", "A")))


def pack_deadends(lock: Lock, deadends: Codes, label: str = "deadends") -> bytes:
    if isinstance(deadends, str) or not isinstance(deadends, Iterable):
        raise TypeError(f"{label} is one {type(deadends).__name__}; give a list of codes")
    numbers = as_numbers(lock, deadends, label)
    if numbers.ndim != 1:
        raise TypeError(f"{label} has {numbers.ndim} dimensions; give a flat list of codes")
    return pack(lock, numbers, label)
