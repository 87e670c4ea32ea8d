#!/usr/bin/env python3
"""Writes random sets, cases and questions in every layout of rows, and demands the same results."""

import csv
import hashlib
import io
import json
import random
import subprocess

NAMES = [
    "north",
    "#7",
    "// x",
    "a;b",
    "a,b",
    'say "hi"',
    "x|y",
    "two words",
    "Zürich",
    "東門",
    "19",
]
NAMES += ["-", "0202", "[1]", "=1+1", "it's", "a\\b", "NA", "target", "abc123"]
rng = random.Random(752)


def as_csv(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


def as_ruled(rows, edge, rule, top="", bottom=""):
    lines = [
        edge + " | ".join(cell.replace("|", "\\|") for cell in row) + edge[::-1] for row in rows
    ]
    return top + "\n".join([lines[0], rule, *lines[1:]]) + "\n" + bottom


def layouts(rows):
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    width = len(rows[0])
    border = "+---" * width + "+"
    for separator in ",;\t|":
        yield as_csv(rows, separator, rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    yield as_ruled(rows, "| ", "|---" * width + "|")
    yield as_ruled(rows, " ", "+".join(["----"] * width), bottom=f"({len(records)} rows)\n")
    yield as_ruled(rows, "| ", border, border + "\n", border + "\n")
    yield "".join(json.dumps(each) + "\n" for each in records)
    yield json.dumps(records, indent=1, ensure_ascii=False)


def lockdb(*words, text=""):
    done = subprocess.run(["lockdb", *words], input=text.encode(), capture_output=True, check=False)
    assert done.returncode == 0, (words, text, done.stderr)
    return done.stdout.decode()


def compare(columns, due, *words):
    """Gives how many layouts it has tried. The columns come in any order, with one to ignore."""
    columns["note"] = [rng.choice(NAMES) for _ in next(iter(columns.values()))]
    headings = rng.sample(sorted(columns), len(columns))
    rows = [[rng.choice([each, each.upper()]) for each in headings]]
    rows += zip(*(columns[each] for each in headings), strict=True)
    texts = list(layouts(rows))
    for text in texts:
        got = lockdb(*words, text=text)
        assert got == due, (words, text, got, due)
    return len(texts)


def near_code():
    return "".join(rng.choice("0019") for _ in range(4))


def id_of(codes):
    text = "".join(code + "\n" for code in sorted(set(codes)))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def answers(cases):
    return lockdb("solve", text="".join(f'{json.dumps(dead)} "{to}"\n' for dead, to in cases))


def try_round(code_heading, set_heading, target_heading):
    jams = [(rng.choice(NAMES), near_code()) for _ in range(40)]
    sets = {name: [code for other, code in jams if other == name] for name, _ in jams}
    columns = {"site": [name for name, _ in jams], code_heading: [code for _, code in jams]}
    ids = "".join(id_of(codes) + "\n" for codes in sets.values())
    tried = compare(columns, ids, "build", "--name-column", "site", "--column", code_heading)
    codes = [code for _, code in jams]
    if code_heading != "deadends":  # as JSON, that would be a doubt
        tried += compare({code_heading: codes}, id_of(codes) + "\n", "build")

    asked = [(rng.choice(list(sets)), near_code()) for _ in range(30)]
    targets = [code for _, code in asked]
    due = answers((sets[name], code) for name, code in asked)
    columns = {set_heading: [name for name, _ in asked], target_heading: targets}
    tried += compare(columns, due, "query", "--pairs")
    columns = {"deadends": [json.dumps(sets[name]) for name, _ in asked], "target": targets}
    tried += compare(columns, due, "solve")
    columns[rng.choice(["expected", "output", "distance"])] = due.split()
    tried += compare(columns, "30 cases, 0 wrong\n", "audit")
    first = sets[jams[0][0]]
    due = answers((first, code) for code in targets)
    return tried + compare({target_heading: targets}, due, "query", id_of(first))


ROUNDS = zip(
    ["deadends", "deadend", "code"] * 2,
    ["id", "set", "name"] * 2,
    ["target", "code"] * 3,
    strict=True,
)
print(sum(try_round(*headings) for headings in ROUNDS))
