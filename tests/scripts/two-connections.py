"""What a second connection sees of lock_add, and what each sees of the other's names."""

import os
import sqlite3


def connect() -> sqlite3.Connection:
    db = sqlite3.connect("lock.db", timeout=0, isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(os.environ["PLAIN_EXTENSION"])
    return db


def fails(db: sqlite3.Connection, sql: str) -> bool:
    try:
        db.execute(sql).fetchall()
    except sqlite3.Error:
        return True
    return False


ASK = "SELECT lock_distance('gate', 2)"
first, second = connect(), connect()
first.execute("BEGIN")
first.execute("SELECT lock_add(json_group_array(9), 'gate')").fetchall()
if fails(second, ASK) and not fails(first, ASK):
    print("hidden until the commit")
if fails(second, "SELECT lock_add(json_group_array(5))") and not second.in_transaction:
    print("the other is kept out")
first.execute("COMMIT")
second.execute("SELECT lock_add(json_group_array(1), 'gate')").fetchall()
print(*first.execute(ASK).fetchone(), *second.execute(ASK).fetchone())
