"""Takes each refusal that names options, passes each in turn, and checks what comes of it.

A row has a file's text, the arguments with FILE for that file, and what is due under each piece of
advice in the message. A build is due to give those sets. Advice that ends with a placeholder, or
with no value, is given here with one.
"""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

TABLE, LIST, SOURCE = "--form table", "--form list", "--form source"
ONE, TWO = ["0201 0101"], ["0201", "0101"]
ROWS = [
    ("site,code\na,0201\nb,0101", "build FILE", {'--name-column "site"': TWO, TABLE: ONE}),
    ("locations,code\na,0201\nb,0101", "query FILE 0202", {TABLE: "4"}),
    ("site,code\na,0201\nb,0101", "query FILE --targets targets", {TABLE: "4"}),
    ("site,code\na,0201\nb,0101", "diff FILE list --deadends", {TABLE: ""}),
    ("n,code\nA,0201\na,0101", "build FILE --name-column n", {TABLE: TWO}),
    ("code,start\n0001,3", "solve FILE --target 0002", {"--start 0003": "1", TABLE: "4"}),
    ("code,slots\n0001,4", "solve FILE --target 0002", {"--slots 4": "2", TABLE: "4"}),
    ("code,wheels\n00001,5", "solve FILE --target 00002", {"--wheels 5": "4"}),
    ("start,target\n203,0202", "query list --targets FILE", {TABLE: "4"}),
    ("start,target\n203,0202", "query list --targets FILE", {"--start-column start --pad": "1"}),
    (
        "id,start,target\nn,0203,0202",
        "query --pairs FILE",
        {"--start-column start": "1", TABLE: "4"},
    ),
    ('{"start":"0203","target":"0202"}', "query list --targets FILE", {"--form json": "4"}),
    ("code,note\n0201,x,0101", "build FILE", {TABLE: ["0201"]}),
    ('"code","note"\n"1","0201",""', "build FILE --pad", {TABLE: ["0001"]}),
    ('code,note\n0201,"\n0101,"', "build FILE", {TABLE: ["0201"]}),
    ("|n|deadends|\n|-|-|\n|a|0201,0101|\n| |0101|", "build FILE", {TABLE: [*ONE, "0101"]}),
    ('["0201"] 0101', "build FILE", {"--form brackets": ["0201"]}),
    ('deadends = ["0201"]\n0101', "build FILE", {SOURCE: ["0201"]}),
    ('[["0201"],["0101"]]', "build FILE", {SOURCE: ["0201"], "--form brackets": TWO}),
    (
        '{"deadends":"0201"}\n{"deadends":"0101"}',
        "build FILE",
        {"--column deadends": ONE, "--form json": TWO},
    ),
    ("0201 0101\n0202", "build FILE", {LIST: ["0201 0101 0202"]}),
    ("Jammed: 0201\n0101", "build FILE", {LIST: ["0101"]}),
    ("Gate: 0201\n0202", "query table --targets FILE", {LIST: "4"}),
    ("0\n201", "build FILE --pad", {"--column 0": ["0201"], LIST: ["0000 0201"]}),
    ("deadends\n1 0201", "build FILE --pad", {LIST: ["0001 0201"]}),
    ("Deadends  (north)\n0201  0101", "build FILE", {LIST: ONE}),
    ('d = ["0001"]\nd.pop(0)\nf(d, "0002")', "solve FILE", {SOURCE: "4"}),
    ('slots = 4\nf(["0001"], "0002")', "solve FILE", {"--slots=4": "2", SOURCE: "4"}),
    ("jam,note\n0201,0101", "build FILE", {"--column=jam": ["0201"], LIST: ONE}),
    ("north,south\n0202,0009", "query table --targets FILE", {LIST: "4 1"}),
    ("201 101", "build FILE", {"--pad": ONE}),
    ("201.0", "build FILE", {"--pad": ["0201"]}),
    ("00001", "solve FILE --target 00002", {"--wheels=5": "4"}),
    ('["0001"]', "solve FILE", {"--target=0002": "4"}),
    ('f(["0001"], "0002")', "audit FILE", {"--expected=answers": "1 case, 0 wrong"}),
    ("set,code\nn,0202", "query --pairs FILE --name-column who", {"--name-column=set": "4"}),
    (
        "target,distance\n0202,0",
        "query list --append --targets FILE",
        {"--prefix new_": "target,distance,new_distance 0202,0,4"},
    ),
    (
        "|target|\n|-|\n|0202|",
        "query list --targets FILE --append",
        {"--format csv": "target,distance,reason 0202,4,"},
    ),
]


def lockdb(words: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["lockdb", *words], capture_output=True, text=True, check=False)


def id_of(codes: str) -> str:
    text = "".join(f"{code}\n" for code in sorted(codes.split()))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


for name, text in {"list": "0201 0101", "table": "code\n0201\n0101", "targets": "0202"}.items():
    Path(name).write_text(text)
Path("answers").write_text("4")
lockdb(["build", "list", "--name", "n"])
faults = []
for text, command, outcomes in ROWS:
    Path("FILE").write_text(text + "\n")
    refused = lockdb(command.split())
    for advice, due in outcomes.items():
        kept = [word for word in command.split() if (word, advice) != ("--append", "--format csv")]
        done = lockdb(kept + shlex.split(advice))
        due = due if isinstance(due, str) else " ".join(map(id_of, due))
        if refused.returncode != 2 or advice.split("=")[0] not in refused.stderr:
            faults.append(f"{text!r}: no advice {advice}: {refused.stderr}")
        elif done.returncode != 0 or done.stdout.split() != due.split():
            faults.append(f"{text!r}: {advice} gives {done.stdout!r} {done.stderr}")

readers = Path(os.environ["SOURCE"], "src/cli/input").rglob("*.c")
advised = {
    option for path in readers for option in re.findall(r"pass (--[a-z-]+)", path.read_text())
}
tried = {advice.replace("=", " ").split()[0] for *_, outcomes in ROWS for advice in outcomes}
faults += [f"{option} is advised, and never tried" for option in advised - tried - {"--strict"}]
sys.exit("\n".join(faults) or None)
