import ctypes
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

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
    (fault,) = db.verify()
    assert EXAMPLE_ID in fault


def test_closing(db):
    small, large = db["north"], db[db.add([1], wheels=5)]
    assert large.distances([2], [0]).tolist() == [4]
    db.close()
    db.close()
    assert small.distance(202) == 6
    for call in (lambda: large.distance(2), lambda: db["north"], db.__len__, lambda: db.add([])):
        with pytest.raises(lockdb.Error, match="closed"):
            call()


def test_closing_again_and_again_spends_no_reference_to_none(db):
    """Before 3.12, None is counted, which a wheel from a later Python must know."""
    before = sys.getrefcount(None)
    for _ in range(20_000):
        db.close()
    assert abs(sys.getrefcount(None) - before) < 1000


def is_held(path):
    rival = f"import sqlite3; sqlite3.connect('{path}', timeout=0).execute('BEGIN IMMEDIATE')"
    said = subprocess.run([sys.executable, "-c", rival], capture_output=True, check=False).stderr
    return b"locked" in said


def test_it_keeps_the_locks_of_the_sqlite3_module(db):
    holder = sqlite3.connect("lock.db", isolation_level=None)
    holder.execute("BEGIN IMMEDIATE")
    with lockdb.open("lock.db") as reader:
        assert reader["north"].distance(202) == 6
    assert is_held("lock.db")
    holder.close()


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the library through /proc")
@pytest.mark.parametrize("journal", [b"DELETE", b"WAL"])
def test_it_keeps_the_locks_of_a_second_copy_of_sqlite(journal):
    """That is what a Python with SQLite built in has."""
    with lockdb.open("lock.db", "c") as db:
        db.add(EXAMPLE, "north")
    loaded = next(
        word for word in Path("/proc/self/maps").read_text().split() if "libsqlite3" in word
    )
    second = ctypes.CDLL(shutil.copy(loaded, "./second.so"))
    holder = ctypes.c_void_p()
    assert second.sqlite3_open(b"lock.db", ctypes.byref(holder)) == 0
    sql = b"PRAGMA journal_mode = %s; BEGIN IMMEDIATE" % journal
    assert second.sqlite3_exec(holder, sql, None, None, None) == 0
    for _ in range(3):
        with lockdb.open("lock.db") as reader:
            assert reader["north"].distance(202) == 6
        assert is_held("lock.db")
    assert second.sqlite3_close(holder) == 0
    assert not is_held("lock.db")


def test_nothing_changes_for_names_that_do_not_match_the_sets(db):
    for names in (["north"], iter(["north", "b", "c"])):
        with pytest.raises(ValueError, match="as many"):
            db.add_many([[1], [2]], names)
    for names in ({"north", "b"}, {"north": 1, "b": 2}, "nb"):
        with pytest.raises(TypeError):
            db.add_many([[1], [2]], names)
    assert (list(db), db.names) == ([EXAMPLE_ID], {"north": EXAMPLE_ID})


def test_starts_and_masks(db):
    sites = ["north", "north", "south", None, "north"]
    got = db.distances(
        sites, np.array([202, np.nan, 1, 1, 202]), [203, 0, 0, 0, "x"], errors="mask"
    )
    assert got.tolist() == [1, None, None, None, None]


def test_a_name_is_looked_up_afresh_in_a_folder():
    os.mkdir("shards")
    with lockdb.open("shards/a.db", "c") as a, lockdb.open("shards/b.db", "c") as b:
        a.add(EXAMPLE, "north")
        b.add([1])
        with lockdb.open("shards") as folder:
            assert folder.distances("north", [202]).tolist() == [6]
            a.add([], "north")
            assert folder.distances("north", [202]).tolist() == [4]
            b.add([1], "north")
            with pytest.raises(lockdb.Error, match="ambiguous"):
                folder.distances("north", [202])


def test_a_set_goes_only_with_its_last_name(db):
    old = db.add([1])
    db.name("north", "gate", 7)
    db.unname("7")
    with pytest.raises(KeyError):
        db.remove("gate", "nobody")
    assert db.names == {"gate": EXAMPLE_ID, "north": EXAMPLE_ID}
    assert db.remove("gate") == []
    assert db.remove(unnamed=True) == [old]
    assert db.remove("north") == [EXAMPLE_ID]
    assert (len(db), len(db.names)) == (0, 0)


def test_a_clash_of_names_stops_nothing_else(db):
    with lockdb.open("other.db", "c") as other:
        north, south = other.add_many([[1], [2]], ["north", "south"])
    with pytest.raises(lockdb.Error, match='1 name kept.*names="ours"'):
        db.merge("other.db")
    db.merge("other.db", names="ours")
    assert db.names == {"north": EXAMPLE_ID, "south": south}
    db.merge("other.db", names="theirs")
    assert (db.names["north"], db.verify()) == (north, [])


def test_a_set_is_never_paired_with_other_items(db):
    table = db["north"]
    for label, call in [
        ("sets", lambda: db.distances({"north", EXAMPLE_ID}, [202, 9])),
        ("targets", lambda: db.distances(["north", EXAMPLE_ID], {202, 9})),
        ("starts", lambda: db.distances("north", iter([202, 9]), frozenset({0, 203}))),
        ("targets", lambda: table.distances({202, 9}, [0, 203])),
        ("starts", lambda: table.distances([202, 9], {0, 203})),
    ]:
        with pytest.raises(TypeError, match=f"{label} cannot be a (frozen)?set"):
            call()
    assert db.distances({"north", EXAMPLE_ID}, "0202").tolist() == [6, 6]
    assert sorted(db.distances("north", {202, 9})) == [1, 6]
    assert sorted(table.distances({202, 9}, np.array(203))) == [1, 6]


def test_diff(db):
    with lockdb.open("old.db", "c") as old:
        moved, gone, unnamed = old.add_many([[1], [2], [3]], ["north", "gone", None])
    assert db.diff(Path("old.db")) == {
        "north": (moved, EXAMPLE_ID),
        "gone": (gone, None),
        unnamed: (unnamed, None),
    }
    assert db.diff("lock.db") == {}
    with pytest.raises(lockdb.Error, match="no such database"):
        db.diff("none.db")


def test_true_is_not_the_name_1(db):
    db.add([1], 1)
    assert db.distances([1, True, "1", 1.0], 2, errors="mask").tolist() == [4, None, 4, 4]
    with pytest.raises(TypeError, match=r"sets\[1\]"):
        db.distances([1, True], 2)


def test_a_hangul_name_keeps_its_last_letter(db):
    names = ["\uac00", "\uac00\u11a7", "\uac00\u11a7e\u0301", "\uac00\u11a8"]
    ids = db.add_many([[1], [2], [3], [4]], names)
    others = ["\u1100\u1161", "\u1100\u1161\u11a7", "\uac00\u11a7\u00e9", "\uac01"]
    assert [db[name].id for name in others] == ids


def test_a_handle_follows_a_file_that_takes_the_place_of_its_own(db):
    with lockdb.open("lock.db") as reader:
        for replace, name in ((os.replace, "moved"), (shutil.copyfile, "copied")):
            assert reader.distances("north", 202) != 1
            with lockdb.open("new.db", "c") as new:
                new.add_many([[], []], ["north", name])
            replace("new.db", "lock.db")
            assert reader.distances(["north", name], 202).tolist() == [4, 4]
    db.add([1], "later")
    with lockdb.open("lock.db") as reader:
        assert sorted(reader.names) == ["copied", "later", "north"]
    os.remove("lock.db")
    with pytest.raises(lockdb.Error, match="moved or deleted"):
        db.add([1])
