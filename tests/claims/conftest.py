"""Claim tests rerun a lesson's own code, so that no simulation is written twice."""

import ast
from functools import cache
from types import SimpleNamespace

import pytest

from tools import pages

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


@pytest.fixture(scope="session")
def lesson():
    """`lesson(page, seed)` runs a page's imports, its visible functions and its cells tagged
    `simulation`, and returns their names. Seed 0 is the page's own draw; any other is a new one.
    """
    read = cache(pages.read)

    def run(page, seed=0):
        code = ast.Module([s for cell in read(page).cells for s in statements(cell)], [])
        written_seeds = list(seeds(code))
        assert written_seeds or not seed, f"The simulation of {page} has no seed to change."
        for written in written_seeds:
            written.value += 10_000 * seed
        names = {}
        exec(compile(code, page, "exec"), names)
        return SimpleNamespace(**names)

    return run


def statements(cell):
    tags = set(pages.tags(cell))
    if cell.cell_type != "code" or "starter" in tags:
        return []
    body = ast.parse(cell.source).body
    if "simulation" in tags:
        return body
    wanted = (ast.Import, ast.ImportFrom) if "hide-input" in tags else DEFINITIONS
    return [statement for statement in body if isinstance(statement, wanted)]


def seeds(code):
    """The numbers written in `default_rng(0)`, `seed=0` and `random_state=0`."""
    for call in ast.walk(code):
        if isinstance(call, ast.Call):
            given = [k.value for k in call.keywords if k.arg in ("seed", "random_state")]
            given += call.args if ast.unparse(call.func).endswith("default_rng") else []
            yield from (n for n in given if isinstance(n, ast.Constant) and n.value is not None)
