"""The calls that say why, each against the textbook search."""

import random

import numpy as np
import pytest
from conftest import all_codes, oracle

import lockdb

CODES = all_codes(3, 4)


@pytest.fixture(params=range(12))
def question(request):
    rng = random.Random(request.param)
    deadends = [code for code in CODES if rng.random() < request.param / 16]
    return lockdb.Table(deadends, slots=4, start=rng.choice(CODES)), *rng.sample(CODES, 2)


def distance(deadends, start, target):
    return oracle(deadends, start, 4)[CODES.index(target)]


def test_what_if(question):
    table, start, target = question
    dead = set(table.deadends)
    tried = {
        code: distance(dead ^ {code}, start, target)
        for code in CODES
        if code in dead or code not in (start, target)
    }
    now = distance(dead, start, target)
    assert table.what_if(target, start) == {code: new for code, new in tried.items() if new != now}


def test_paths_are_counted_and_graded_right(question):
    table, start, target = question
    paths = list(table.paths(target, start))
    assert len(paths) == len({*map(tuple, paths)}) == table.count(target, start)
    assert bool(paths) == (distance(table.deadends, start, target) >= 0)
    assert all(table.grade(path, target, start) is None for path in paths)
    assert table.grade(None, target, start) == ("route-exists" if paths else None)
    assert table.counts().ravel().tolist() == [table.count(code) for code in CODES]


def test_a_wall_shuts_and_a_breach_opens(question):
    table, start, target = question
    is_shut = distance(table.deadends, start, target) < 0
    assert (distance(table.wall(target, start), start, target) < 0) == is_shut
    breach = table.breach(target, start)
    assert distance({*table.deadends} - {*breach}, start, target) == len(breach) - 1


def test_moves(question):
    table, start, target = question
    moves = table.moves(start, target)
    assert len(moves) == 6
    assert moves == {code: distance(table.deadends, code, target) for code in moves}


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ("<answer>`0000` → `0001` → `0002`.</answer>", None),
        (np.array([0, 1, 2]), None),
        ([1, 2], "wrong-start"),
        ([0, 2], "illegal-move"),
        ([0, None, 2], "illegal-move"),
        ([0, 100, 101], "deadend"),
        ([0, 1], "wrong-end"),
        ([0, 9, 0, 1, 2], "not-shortest"),
        (-1, "route-exists"),
        ([], "route-exists"),
        ("", "unreadable"),
        (float("nan"), "unreadable"),
        ("<think>0000 0001 0002", "unreadable"),
    ],
)
def test_each_fault_of_a_route(table, route, fault):
    assert table.grade(route, 2) == fault


def test_index_is_a_place_in_the_matrix():
    table = lockdb.Table(["001"], slots=4, wheels=3)
    assert [table.index(int(code)) for code in CODES] == list(range(64))
    assert table.matrix()[0, table.index(22)] == table.distance(22) == 4
