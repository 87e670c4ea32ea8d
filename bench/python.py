"""The Python package, against NumPy, the program and two graph libraries."""

import contextlib
import importlib.util
import os
import statistics
import subprocess
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import lockdb

CODES = 10_000

rng = np.random.default_rng(752)


def race(*contenders: Callable[[], object], rounds: int) -> list[float]:
    """The median seconds of each. They take turns, so that all meet the same weather."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, seconds in zip(contenders, times, strict=True):
            began = time.perf_counter()
            contender()
            seconds.append(time.perf_counter() - began)
    return [statistics.median(seconds) for seconds in times]


def report(what: str, ours: float, theirs: float, *, most: float = 0, least: float = 0) -> None:
    ratio = ours / theirs if most else theirs / ours
    goal = f"<= {most}" if most else f">= {least}"
    is_met = ratio <= most if most else ratio >= least
    print(
        f"  {what:62}{ours * 1e3:9.1f} ms{theirs * 1e3:9.1f} ms{ratio:8.2f}x  {goal}"
        + "  MISSED" * (not is_met)
    )


def random_deadends() -> NDArray[np.int64]:
    return 1 + rng.choice(CODES - 1, 500, replace=False)


def compare_lookups(table: lockdb.Table) -> None:
    targets = rng.integers(0, CODES, 10_000_000)
    array = table.to_numpy().ravel()
    assert (table.distances(targets) == array[targets]).all()
    seconds = race(lambda: table.distances(targets), lambda: array[targets], rounds=15)
    report("ten million int64 targets, as a multiple of array[targets]", *seconds, most=1.5)

    words = [f"{target:04}" for target in targets[:1_000_000]]
    assert [table.distance(word) for word in words] == table.distances(words).tolist()
    many, single = race(
        lambda: table.distances(words), lambda: list(map(table.distance, words)), rounds=7
    )
    print(f"  {'distances on a list of a million str, each':62}{many * 1e3:9.1f} ns")
    print(f"  {'one call of distance':62}{single * 1e3:9.1f} ns")


def time_moves(table: lockdb.Table) -> None:
    codes = [f"{code:04}" for code in rng.integers(0, CODES, 100_000)]
    assert all(table.distance("0202", code) == left for code, left in table.moves(1, 202).items())
    (seconds,) = race(lambda: [len(table.moves(code, "0202")) for code in codes], rounds=7)
    print(f"  {'one call of moves, for a target that was asked before':62}{seconds * 10:9.2f} us")


def compare_with_merge() -> None:
    if not importlib.util.find_spec("pandas"):
        print("  skipped pandas, which is not installed")
        return
    import pandas as pd

    names = [f"site {number}" for number in range(100)]
    with lockdb.open("sites.db", "c") as db:
        db.add_many((random_deadends() for _ in names), names)
        tables = pd.DataFrame(
            {
                "site": pd.Categorical.from_codes(np.repeat(range(100), CODES), names),
                "target": np.tile(np.arange(CODES), 100),
                "distance": np.concatenate([db[name].to_numpy().ravel() for name in names]),
            }
        )
        asked = pd.DataFrame(
            {
                "site": pd.Categorical.from_codes(rng.integers(0, 100, 5_000_000), names),
                "target": rng.integers(0, CODES, 5_000_000),
            }
        )

        def ours() -> NDArray[np.int32]:
            return db.distances(asked["site"], asked["target"])

        def theirs() -> pd.DataFrame:
            return asked.merge(tables, how="left", on=["site", "target"])

        assert (ours() == theirs()["distance"]).all()
        seconds = race(ours, theirs, rounds=7)
    report("five million rows over 100 sites, against a pandas merge", *seconds, least=5)


def compare_matrix(table: lockdb.Table) -> None:
    """Each graph is built beforehand, and only the search is timed."""
    codes = np.arange(CODES)
    is_live = table.to_numpy().ravel() >= 0
    ups = [
        codes + np.where(codes // unit % 10 == 9, -9 * unit, unit) for unit in (1, 10, 100, 1000)
    ]
    edges = np.concatenate([np.stack([codes, up], 1)[is_live & is_live[up]] for up in ups])
    (ours,) = race(table.matrix, rounds=5)

    def compare(name: str, search: Callable[[], object]) -> None:
        results = []
        (theirs,) = race(lambda: results.append(search()), rounds=1)
        for start, (row, due) in enumerate(zip(table.matrix(), results[0], strict=True)):
            assert not is_live[start] or (row == np.where(np.isinf(due), -1, due)).all()
        report(f"matrix(), against {name}", ours, theirs, least=30)

    if importlib.util.find_spec("scipy"):
        from scipy.sparse import csgraph, csr_matrix

        graph = csr_matrix((np.ones(len(edges)), edges.T), (CODES, CODES))
        compare("SciPy", lambda: csgraph.shortest_path(graph, directed=False, unweighted=True))
    if importlib.util.find_spec("igraph"):
        import igraph

        compare("igraph", igraph.Graph(CODES, edges.tolist()).distances)


def compare_builds() -> None:
    sets = [random_deadends() for _ in range(20_000)]
    with open("sets", "w") as file:
        file.writelines(
            str([f"{code:04}" for code in each]).replace("'", '"').replace(" ", "") + "\n"
            for each in sets
        )

    def add_many() -> list[str]:
        with contextlib.suppress(FileNotFoundError):
            os.remove("lock.db")
        with lockdb.open("lock.db", "c") as db:
            return db.add_many(sets)

    def build() -> list[str]:
        os.remove("lock.db")
        return subprocess.check_output(["lockdb", "build", "sets"], text=True).split()

    assert add_many() == build()
    report(
        "add_many of 20,000 arrays, as a multiple of lockdb build",
        *race(add_many, build, rounds=11),
        most=1.5,
    )


if __name__ == "__main__":
    print("\nFrom Python, with 500 deadends")
    sample = lockdb.Table(random_deadends())
    compare_lookups(sample)
    time_moves(sample)
    compare_with_merge()
    compare_builds()
    compare_matrix(sample)
