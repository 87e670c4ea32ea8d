import collections
import itertools

import pytest

import lockdb

EXAMPLE = ["0201", "0101", "0102", "1212", "2002"]
EXAMPLE_ID = "67cf2e8fb930da9d"


def all_codes(wheels, slots):
    return ["".join(code) for code in itertools.product("0123456789"[:slots], repeat=wheels)]


def oracle(deadends, start="0000", slots=10):
    """Every code's distance, in order, by the textbook search."""
    dead = set(deadends)
    distances = {} if start in dead else {start: 0}
    queue = collections.deque(distances)
    while queue:
        code = queue.popleft()
        for wheel, turn in itertools.product(range(len(code)), (1, -1)):
            near = f"{code[:wheel]}{(int(code[wheel]) + turn) % slots}{code[wheel + 1 :]}"
            if near not in distances and near not in dead:
                distances[near] = distances[code] + 1
                queue.append(near)
    return [distances.get(code, -1) for code in all_codes(len(start), slots)]


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def table():
    return lockdb.Table(EXAMPLE)


@pytest.fixture
def db():
    with lockdb.open("lock.db", "c") as opened:
        opened.add(EXAMPLE, "north")
        yield opened
