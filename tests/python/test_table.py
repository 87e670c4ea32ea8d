import itertools
import pickle
import random
from xml.dom import minidom

import numpy as np
import pytest
from conftest import EXAMPLE, EXAMPLE_ID, all_codes, oracle

import lockdb


def test_one_question(table):
    assert (table.id, table.deadends) == (EXAMPLE_ID, sorted(EXAMPLE))
    assert [table.distance(code) for code in ("0202", 202, np.uint8(202), np.str_("0202"))] == [
        6
    ] * 4
    assert table.path(202, start="0303") == ["0303", "0203", "0202"]
    assert (table.path("0201"), table.reason("0201"), table.reason(0)) == (
        None,
        "target-dead",
        None,
    )
    assert table.reason("0202", start=201) == "start-dead"
    assert lockdb.solve(EXAMPLE, "0202") == 6
    assert lockdb.solve([1], 2, slots=4, start="00") == 2


@pytest.mark.parametrize(("start", "slots"), [("0000", 10), ("01234", 7), ("1", 2), ("010", 3)])
def test_every_way_to_hold_codes(start, slots):
    rng = random.Random(752)
    codes = all_codes(len(start), slots)
    deadends = [code for code in codes if code != start and rng.random() < 0.4]
    table = lockdb.Table(iter(deadends), slots=slots, start=start)
    due = oracle(deadends, start, slots)
    assert table.to_numpy().shape == (slots,) * len(start)
    assert table.to_numpy().ravel().tolist() == due
    numbers = np.array([int(code) for code in codes])
    holders = [codes, tuple(codes), iter(codes), np.array(codes), list(numbers), numbers.tolist()]
    for targets in [*holders, numbers, numbers.astype(">u4"), numbers.astype(object)]:
        assert table.distances(targets).tolist() == due
    assert table.distances(numbers[::-3]).tolist() == due[::-3]
    assert table.distances(np.tile(numbers, (40, 1)).T).T.tolist() == [due] * 40
    assert table.distances([]).dtype == np.int32
    assert pickle.loads(pickle.dumps(table)).to_numpy().ravel().tolist() == due


def test_starts_broadcast_and_the_matrix_has_them_all():
    codes = all_codes(4, 6)
    deadends = random.Random(752).sample(codes, 600)
    table = lockdb.Table(deadends, slots=6)
    due = [oracle(deadends, start, 6) for start in codes[::100]]
    assert table.distances(codes, [[start] for start in codes[::100]]).tolist() == due
    assert table.distances(codes[7], codes[::100]).tolist() == [row[7] for row in due]
    matrix = table.matrix()
    assert matrix.dtype == np.int16
    assert matrix[::100].tolist() == due
    assert (matrix == matrix.T).all()
    with pytest.raises(ValueError, match="10,000"):
        lockdb.Table([], wheels=5).matrix()


@pytest.mark.parametrize("bad", [10000, -1, 2**32 + 202, 2**70, "202", "02x2", "0202\0", "\ud800"])
def test_a_bad_code_is_named_by_its_index(table, bad):
    holders = [[1] * 5000 + [bad]]
    if isinstance(bad, int):
        holders.append(np.array(holders[0]))
    for codes in holders:
        with pytest.raises(ValueError, match=r"targets\[5000\]: "):
            table.distances(codes)
        with pytest.raises(ValueError, match=r"starts\[5000\]: "):
            table.distances([[1], [2]], codes)
        with pytest.raises(ValueError, match=r"deadends\[5000\]: "):
            lockdb.Table(codes)
    with pytest.raises(ValueError):
        table.distance(bad)


def test_a_digit_must_fit_the_wheel():
    with pytest.raises(ValueError, match=r"targets\[1\]: \"7\""):
        lockdb.Table([], slots=7).distances(np.array([6, 7]))
    for lock in ({"wheels": 9}, {"wheels": -1}, {"slots": 1}, {"wheels": 5, "start": "0000"}):
        with pytest.raises(ValueError):
            lockdb.Table([], **lock)


@pytest.mark.parametrize("bad", [202.5, True, np.True_, np.float32(1.5), None, b"0202", [1]])
def test_a_wrong_type_is_never_taken_for_a_code(table, bad):
    with pytest.raises(TypeError):
        table.distance(bad)
    with pytest.raises(TypeError, match=r"targets\[1\]"):
        table.distances(["0202", bad])


def test_wrong_holders(table):
    for deadends in ("0201", 201, b"\1", None, np.zeros((2, 2), int), np.array([True])):
        with pytest.raises(TypeError):
            lockdb.Table(deadends)
    for deadends in ({"0201": "jammed"}, memoryview(b"\1")):
        with pytest.raises(TypeError):
            lockdb.Table(deadends)
    with pytest.raises(TypeError, match="masked"):
        table.distances([np.ma.array([1, 2], mask=[False, True])])
    with pytest.raises(ValueError, match="masked"):
        table.distances(np.ma.array([1, 2], mask=[False, True]))


def test_a_table_shows_itself(table):
    assert EXAMPLE_ID in repr(table)
    assert "deadends=5" in repr(table)
    assert minidom.parseString(table._repr_svg_()).documentElement.tagName == "svg"
    assert lockdb.Table([], wheels=5)._repr_svg_() is None
    assert {table, lockdb.Table(EXAMPLE[::-1])} == {table} != {lockdb.Table([])}


@pytest.mark.parametrize("kind", [*np.typecodes["AllInteger"], ">i8", ">u2"])
def test_every_integer_type_in_every_shape(table, kind):
    rng = np.random.default_rng(752)
    for shapes in itertools.product([(), (1,), (5,), (3, 1), (3, 5)], repeat=2):
        targets, starts = (np.asarray(rng.integers(0, 128, s)).astype(kind)[()] for s in shapes)
        due = [table.distance(int(to), int(origin)) for to, origin in np.broadcast(targets, starts)]
        assert table.distances(targets, starts).ravel().tolist() == due, shapes
