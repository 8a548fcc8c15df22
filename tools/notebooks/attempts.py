"""Keep what each check of a lab was given, so that tests can try other answers without a kernel."""

import base64
import pickle
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

MIME = "application/x-pickle"

RECORDER = f"""\
def _keep(value):
    from base64 import b64encode
    from pickle import dumps

    from IPython.display import display

    display({{"{MIME}": b64encode(dumps(value)).decode()}}, raw=True)


def _check_and_keep(answer, expected, _check=isl.check, **options):
    _check(answer, expected, **options)
    _keep((answer, expected, options))


isl.check = _check_and_keep"""


def record_checks(notebook: NotebookNode) -> NotebookNode:
    """Make the `check` and `tries` cells leave their values among their outputs."""
    tags = [cell.metadata.get("tags", []) for cell in notebook.cells]
    for cell, its_tags in zip(notebook.cells, tags, strict=True):
        if "tries" in its_tags:
            cell.source += "\n_keep(tries)"
    if checks := [place for place, its_tags in enumerate(tags) if "check" in its_tags]:
        recorder = new_code_cell(RECORDER, id="recorder", metadata={"tags": ["remove-cell"]})
        notebook.cells.insert(checks[0], recorder)
    return notebook


def recorded(cell: NotebookNode) -> Any:
    """What an executed `check` or `tries` cell left."""
    (kept,) = [output.data[MIME] for output in cell.outputs if MIME in output.get("data", {})]
    return pickle.loads(base64.b64decode(kept))
