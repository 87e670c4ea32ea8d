"""A wrong solver, for docs/testing.md: it adds up each wheel's turns, and hopes for the best."""

import json
import sys

deadends: list[str] = json.loads(sys.stdin.readline())
target: str = json.loads(sys.stdin.readline())
print(-1 if "0000" in deadends else sum(min(int(digit), 10 - int(digit)) for digit in target))
