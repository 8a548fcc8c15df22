"""The examples that a new user copies first."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "book/reference/api.md"])
def test_the_opening_example_runs(page):
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    assert {"Income", "Rating", "Student_Yes"} <= set(names["curve"].select("one_se").selected)
