"""Distances for the "Open the Lock" puzzle, from tables that are searched once.

>>> table = Table(["0201", "0101", "0102", "1212", "2002"])
>>> table.distance("0202")
6
"""

import os

from . import _core
from ._codes import Code, Codes
from ._core import Error
from ._database import Database, open
from ._suites import Case, Failure, check, generate
from ._table import Table, solve

__all__ = [
    "Case",
    "Code",
    "Codes",
    "Database",
    "Error",
    "Failure",
    "Table",
    "check",
    "generate",
    "open",
    "solve",
]
__version__: str = _core.version

os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=lambda: _core.after_fork(False),
    after_in_child=lambda: _core.after_fork(True),
)
