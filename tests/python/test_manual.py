"""The examples in the manual do what they say, and every public name is described."""

import doctest
import inspect
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

import lockdb

TOP = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples(page):
    blocks = re.findall(r"(?ms)^```pycon\n(.*?)^```", (TOP / page).read_text())
    text = "\n".join(block for block in blocks if "pandas" not in block or find_spec("pandas"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 == failed


def test_every_public_name_has_a_docstring():
    assert doctest.testmod(lockdb) == (0, 2)
    for name in set(lockdb.__all__) - {"Code", "Codes"}:
        thing = getattr(lockdb, name)
        members = vars(thing).items() if inspect.isclass(thing) else ()
        assert thing.__doc__
        public = [member for key, member in members if not key.startswith("_")]
        assert all(member.__doc__ for member in public if member is not None)
