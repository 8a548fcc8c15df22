"""The notebooks that learners saved from a release must still run, and their checks still judge.

A file here holds the code cells of every notebook that the release's site offered, a lab's with
its solutions: {page: [{"source": ..., "tags": [...]}]}. Never edit one to make a test pass.
"""

import gzip
import json
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools import checks, pages
from tools.notebooks.execute import execute

SAVED = json.loads(gzip.decompress(Path(__file__).with_name("0.1.0.json.gz").read_bytes()))

# Several notebooks share a kernel, and plots are built but not turned into files, to save time.
NEXT_NOTEBOOK = """\
%reset -f
__import__("matplotlib").rcdefaults()
%config InlineBackend.figure_formats = set()"""


def run(folder, without=None):
    cells = []
    for page in filter(lambda page: Path(page).parent == Path(folder), SAVED):
        cells.append(new_code_cell(NEXT_NOTEBOOK))
        cells += [
            new_code_cell(f"# {page}\n{cell['source']}", metadata={"tags": cell["tags"]})
            for cell in SAVED[page]
            if without not in cell["tags"]
        ]
    return execute(new_notebook(cells=cells, metadata={"kernelspec": pages.KERNEL}))


@pytest.mark.parametrize("folder", ["book", "book/ch02", "book/ch06", "book/reference"])
def test_saved_lessons_run_without_an_error_or_a_warning(folder):
    assert any(cell.outputs for cell in run(folder).cells)


@pytest.mark.parametrize(("without", "verdict"), [(None, "Correct"), ("solution", "Not answered")])
def test_saved_labs_run_and_judge_as_they_did(without, verdict):
    labs = run("labs", without)
    assert sum("check" in pages.tags(cell) for cell in labs.cells) == 44
    assert checks.failed_checks(labs, verdict) == []
