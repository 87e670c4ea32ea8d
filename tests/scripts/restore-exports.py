#!/usr/bin/env python3
"""Takes random databases through `export` and `build`, and demands the same `list`."""

import json
import random
import subprocess

NAMES = ["a", 'q"uote', "back\\slash", " padded ", "é", "東", "19", "0202", "[]", "null", "\u2028x"]
rng = random.Random(752)


def lockdb(db, *words, text=b""):
    command = ["lockdb", *words, "--db", db]
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout


def random_case():
    wheels, slots = rng.choice([(1, 2), (2, 7), (4, 10), (4, 6), (5, 10), (8, 3)])
    codes = ["".join(rng.choices("0123456789"[:slots], k=wheels)) for _ in range(201)]
    deadends = codes[1 : 1 + rng.choice([0, 1, 5, 200])]
    return {"wheels": wheels, "slots": slots, "start": codes[0], "deadends": deadends}


for number in range(12):
    old, new = f"old{number}.db", f"new{number}.db"
    cases = "".join(json.dumps(random_case()) + "\n" for _ in range(rng.randint(1, 12)))
    ids = lockdb(old, "build", text=cases.encode()).decode().split()
    for name in rng.sample(NAMES, rng.randint(0, len(NAMES))):
        lockdb(old, "name", rng.choice(ids), name)
    exported = lockdb(old, "export")
    assert lockdb(new, "build", text=exported).decode().split() == sorted(set(ids))
    assert lockdb(new, "list", "--format=json") == lockdb(old, "list", "--format=json")
    assert lockdb(new, "export") == exported
print(number + 1)
