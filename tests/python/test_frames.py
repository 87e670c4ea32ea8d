"""Columns as pandas holds them. `check-python` runs this on an old and on a new pandas."""

import numpy as np
import pytest
from conftest import EXAMPLE, oracle

import lockdb

pd = pytest.importorskip("pandas")


@pytest.mark.parametrize("kind", ["float64", "Int64", "UInt16", "Float64", "category", "object"])
def test_a_gap_among_integers_costs_only_its_row(db, table, kind):
    targets = pd.Series([202, None, 9], dtype="object").astype(kind)
    assert table.distances(targets, errors="mask").tolist() == [6, None, 1]
    from_9 = oracle(EXAMPLE, "0009")[202]
    assert table.distances(202, starts=targets, errors="mask").tolist() == [0, None, from_9]
    assert db.distances("north", targets.dropna()).tolist() == [6, 1]
    with pytest.raises((TypeError, ValueError), match=r"targets\[1\]"):
        db.distances("north", targets)


@pytest.mark.parametrize("kind", ["object", "string", "category", None])
def test_a_gap_or_a_stranger_among_texts_costs_only_its_row(db, kind):
    sites = pd.Series(["north", None, "south", "north", "north", "north"], dtype=kind)
    targets = pd.Series(["0202", "0202", "0202", None, "02o2", "0201"], dtype=kind)
    assert db.distances(sites, targets, errors="mask").tolist() == [6, None, None, None, None, -1]
    with pytest.raises(KeyError, match="south"):
        db.distances(sites[2:3], targets[2:3])


@pytest.mark.parametrize("kind", ["float64", "Int64", "category"])
def test_names_may_be_integers(db, kind):
    db.add_many([[1], []], pd.Series([7, 8]).astype(kind))
    sites = pd.Series([8, None, 7], dtype="object").astype(kind)
    assert db.distances(sites, 2, errors="mask").tolist() == [2, None, 4]


def test_a_frame_is_no_column(db):
    frame = pd.DataFrame({"a": ["x", "y"], "b": ["z", "w"]})
    with pytest.raises(TypeError):
        db.add_many([[1], [2]], frame)
    with pytest.raises(TypeError):
        lockdb.Table(pd.DataFrame(np.ones((2, 2), int)))


def chunked(values):
    """As a Parquet file gives a column: in pieces, each with a dictionary of its own."""
    pa = pytest.importorskip("pyarrow")
    return pa.chunked_array([pa.array(piece).dictionary_encode() for piece in (values, values[:1])])


def in_pandas(values):
    column = chunked(values)
    return pd.Series(column, dtype=pd.ArrowDtype(column.type))


def in_polars(values):
    return pytest.importorskip("polars").Series([*values, values[0]])


@pytest.mark.parametrize("column", [chunked, in_pandas, in_polars])
@pytest.mark.parametrize("codes", [["0202", None, "0009"], [202, None, 9], [202.0, None, 9.0]])
def test_a_gap_in_an_arrow_column_is_a_gap_in_every_argument(db, table, column, codes):
    assert table.distances(column(codes), errors="mask").tolist() == [6, None, 1, 6]
    assert db.distances("north", 0, column(codes), errors="mask").tolist() == [6, None, 1, 6]
    sites = column(["north", None, "north"])
    assert db.distances(sites, 202, errors="mask").tolist() == [6, None, 6, 6]
    with pytest.raises((TypeError, ValueError), match=r"deadends\[1\]"):
        lockdb.Table(column(codes))


@pytest.mark.parametrize("column", [chunked, in_pandas, in_polars])
def test_an_arrow_column_may_give_the_names(db, column):
    ids = db.add_many([[1], [2], [3], [1]], column(["a", None, "b"]))
    assert dict(db.names.items()) == {"a": ids[0], "b": ids[2], "north": db["north"].id}


def test_an_arrow_column_may_give_the_sets(db):
    sets = pytest.importorskip("pyarrow").array([["0001"], []])
    assert db.add_many(sets) == [lockdb.Table([1]).id, lockdb.Table([]).id]
