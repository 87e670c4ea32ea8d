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
