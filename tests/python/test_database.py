import os
import pickle
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
from conftest import EXAMPLE, EXAMPLE_ID

import lockdb


def test_it_is_a_mapping_of_ids(db):
    ids = db.add_many(np.arange(1, 7).reshape(3, 2), ["a", None, "c"])
    assert ids == [lockdb.Table([code, code + 1]).id for code in (1, 3, 5)]
    assert list(db) == sorted([EXAMPLE_ID, *ids])
    assert len(db) == 4
    assert db["north"] == db["67CF2E"] == lockdb.Table(EXAMPLE)
    assert db["c"].deadends == ["0005", "0006"]
    for key in ("south", "", "a\0", "\ud800", "f" * 16):
        assert key not in db
        with pytest.raises(KeyError):
            db[key]
    assert 5 not in db


def test_pairs_on_any_lock(db):
    db.add(["00001"], "wide", slots=7, start="01234")
    assert db.distances(["north", "wide", "wide"], [202, 1235, "00001"]).tolist() == [6, 1, -1]
    assert db.distances(np.array([["north"], [EXAMPLE_ID]]), [1, 2]).tolist() == [[1, 2], [1, 2]]
    db.add([], "north")
    assert db.distances("north", np.array([202])).tolist() == [4]
    with pytest.raises(KeyError, match="south"):
        db.distances(["north", "south"], 1)
    with pytest.raises(ValueError, match=r"targets\[1\]"):
        db.distances("wide", [1, 7])
    with pytest.raises(TypeError, match=r"sets\[1\]"):
        db.distances(["north", 1.5], 1)
    with pytest.raises(TypeError):
        db.distances("north", [True])


def raising():
    yield [1]
    raise OSError("planted")


@pytest.mark.parametrize(
    ("sets", "names", "kind", "words"),
    [
        (raising(), None, OSError, "planted"),
        ([[1], [2, 10000]], None, ValueError, r"sets\[1\]\[1\]"),
        ([[1], "0002"], None, TypeError, r"sets\[1\]"),
        ([[1], [2]], ["a", "\n"], ValueError, r"names\[1\]"),
        ([[1], [2]], ["a", 2.5], TypeError, r"names\[1\]"),
        ([[1], [1, 1], [2]], ["a"] * 3, ValueError, r"names\[2\]"),
        (iter([[1], [2]]), ["a"], ValueError, "shorter"),
    ],
)
def test_the_sets_before_a_bad_item_stay(db, sets, names, kind, words):
    with pytest.raises(kind, match=words):
        db.add_many(sets, names)
    assert set(db) == {EXAMPLE_ID, lockdb.Table([1]).id}


def test_a_generator_may_use_the_database_and_reuse_its_array(db):
    def sets():
        codes = np.zeros(1, np.int64)
        for target in (202, 1):
            codes[0] = db["north"].distance(target)
            yield codes

    assert [db[each].deadends for each in db.add_many(sets())] == [["0006"], ["0001"]]


def test_a_folder_is_read_and_pickled():
    os.mkdir("shards")
    for name, deadends in (("north", EXAMPLE), ("open", [])):
        with lockdb.open(f"shards/{name}.db", "c") as shard:
            shard.add(deadends, name)
    with lockdb.open("shards") as folder:
        pickled = pickle.dumps(folder)
        with pytest.raises(lockdb.Error, match="only to read"):
            folder.add([])
    os.chdir("shards")
    assert pickle.loads(pickled).distances(["north", "open"], 202).tolist() == [6, 4]


def test_failures_are_errors(db):
    for path, flag in (("missing.db", "r"), ("missing.db", "w"), (".", "c"), (__file__, "r")):
        with pytest.raises(lockdb.Error):
            lockdb.open(path, flag)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(db)
    other = sqlite3.connect("lock.db", isolation_level=None)
    other.execute("UPDATE lockdb_blocks SET data = zeroblob(20)")
    other.close()
    with pytest.raises(lockdb.Error, match="damaged"):
        db["north"]


def test_closing(db):
    small, large = db["north"], db[db.add([1], wheels=5)]
    assert large.distances([2], [0]).tolist() == [4]
    db.close()
    db.close()
    assert small.distance(202) == 6
    for call in (lambda: large.distance(2), lambda: db["north"], db.__len__, lambda: db.add([])):
        with pytest.raises(lockdb.Error, match="closed"):
            call()


def test_it_keeps_the_locks_of_the_sqlite3_module(db):
    """With a second copy of SQLite, closing the file would give up the first one's lock."""
    holder = sqlite3.connect("lock.db", isolation_level=None)
    holder.execute("BEGIN IMMEDIATE")
    with lockdb.open("lock.db") as reader:
        assert reader["north"].distance(202) == 6
    rival = "import sqlite3; sqlite3.connect('lock.db', timeout=0).execute('BEGIN IMMEDIATE')"
    said = subprocess.run([sys.executable, "-c", rival], capture_output=True, check=False).stderr
    assert b"locked" in said
    holder.close()
