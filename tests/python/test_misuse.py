"""Threads, forks, signals and leaks."""

import contextlib
import gc
import os
import random
import signal
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import EXAMPLE

import lockdb


def test_one_object_in_many_threads(db):
    table = lockdb.Table(random.Random(752).sample(range(10000), 3000))
    starts = np.arange(0, 10000, 7)

    def work(number):
        name = f"set {number}"
        db.add([number + 1], name)
        assert db.distances([name] * 9000, number + 1).max() == -1
        return table.distances(5555, starts).tolist()

    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(work, range(24)))
    assert results == [[table.distance(start, 5555) for start in starts]] * 24


def test_closing_under_other_threads(db):
    def work():
        with pytest.raises(lockdb.Error, match="closed"):
            while True:
                assert db.distances(["north"] * 1000, 202).min() == 6

    with ThreadPoolExecutor(4) as threads:
        workers = [threads.submit(work) for _ in range(4)]
        db.add([])
        db.close()
    assert [worker.result() for worker in workers] == [None] * 4


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_fork_while_another_thread_is_at_work(db, table):
    is_over = threading.Event()

    def work():
        while not is_over.is_set():
            db.add([random.randrange(1, 10000)])
            table.distances(np.arange(3000), np.arange(3000)[::-1])

    with ThreadPoolExecutor(1) as threads:
        worker = threads.submit(work)
        statuses = []
        for number in range(10):
            if (child := os.fork()) == 0:
                try:
                    signal.alarm(60)
                    db.add([1, 2, number + 3], f"child {number}")
                    os._exit(db["north"].distance(202) + table.distance(202, 203))
                finally:
                    os._exit(99)
            statuses.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        is_over.set()
        worker.result()
    assert statuses == [7] * 10
    assert all(f"child {number}" in db for number in range(10))


@contextlib.contextmanager
def signal_soon(handler):
    signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def test_ctrl_c_stops_long_calls(db):
    """Each of these would take minutes."""
    many = np.broadcast_to(np.arange(10**5), (10**4, 10**5))
    wide = lockdb.Table(np.arange(1, 10**5, 3), wheels=5)
    calls = [
        lambda: db.add_many(([code] for code in range(1, 2000)), wheels=8),
        lambda: wide.distances(many, many.T[: 10**4, :1]),
    ]
    for call in calls:
        with pytest.raises(KeyboardInterrupt), signal_soon(signal.default_int_handler):
            call()
    assert len(db) < 1000


def test_a_signal_handler_ends_a_wait_and_cannot_reenter(db):
    holder = sqlite3.connect("lock.db", isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    with pytest.raises(KeyboardInterrupt), signal_soon(signal.default_int_handler):
        db["north"]
    with pytest.raises(lockdb.Error, match="middle of a call"), signal_soon(lambda *_: db.close()):
        db.add([])
    holder.close()
    assert db["north"].distance(202) == 6


def test_nothing_leaks(db):
    def use_everything():
        table = db["north"]
        table.path(202), table.reason(201), table.deadends, table.distances(["0202"], [1])
        db.add_many([EXAMPLE], ["north"]), db.distances("north", np.array(["0202"])), list(db)
        lockdb.open("lock.db").close()
        for bad in ("x" * 99, 10**6, 1.5, "\ud800"):
            calls = (table.distance, lambda code: db.distances("north", [code]))
            for call in (*calls, lambda code: lockdb.Table([code]), db.__getitem__):
                with contextlib.suppress(ValueError, TypeError, KeyError):
                    call(bad)

    def use(times):
        for _ in range(times):
            use_everything()
        gc.collect()
        # The cache of attribute lookups holds on to their names.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return sys.getallocatedblocks(), len(os.listdir("/dev/fd"))

    blocks, files = use(100)
    later_blocks, later_files = use(300)
    assert later_blocks - blocks < 50
    assert later_files == files
