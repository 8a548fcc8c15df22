import re

import pytest

from tools import checks, pages
from tools.notebooks.workbook import WORKBOOK, fill_workbook

LABS = list(filter(pages.is_lab, pages.all_pages()))
HEADING = re.compile(r"^### Exercise (\d+\.\d+)", re.MULTILINE)


def exercises(lab):
    """The tags of the cells under each exercise's heading."""
    found = []
    for cell in pages.read(lab).cells:
        if cell.cell_type == "markdown":
            found += [(number, []) for number in HEADING.findall(cell.source)]
        if found:
            found[-1][1].extend(pages.tags(cell))
    return found


def test_there_are_at_least_thirty_exercises_in_six_labs():
    numbers = [number for lab in LABS for number, _ in exercises(lab)]
    assert len(set(numbers)) == len(numbers) >= 30
    assert len(LABS) >= 6


@pytest.mark.parametrize("lab", LABS)
def test_every_exercise_has_a_folded_solution_and_every_starter_a_check(article, lab):
    for number, tags in exercises(lab):
        assert "solution" in tags, number
        assert "starter" not in tags or "check" in tags, number
    assert len(article(lab).select("details.solution:not([open])")) >= len(exercises(lab))


@pytest.mark.parametrize("lab", LABS)
def test_checks_accept_the_solutions(lab):
    assert checks.failed_checks(pages.load(pages.EXECUTED, lab), "Correct") == []


@pytest.mark.parametrize("lab", LABS)
def test_the_learners_version_runs_with_nothing_answered(lab):
    notebook = pages.load(pages.LEARNER, lab)
    assert checks.failed_checks(notebook, "Not answered") == []
    assert not [cell for cell in notebook.cells if "solution" in pages.tags(cell)]


@pytest.mark.parametrize("lab", LABS)
def test_no_warning_is_silenced(lab):
    assert not re.search(r"(filterwarnings|simplefilter)\(.ignore", pages.source(lab))


def test_the_workbook_keeps_a_learners_work(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.notebooks.workbook.WORKBOOK", tmp_path / WORKBOOK)
    fill_workbook()
    mine, deleted, *_ = sorted(tmp_path.glob("*/*.ipynb"))
    mine.write_text("my answers")
    deleted.unlink()
    fill_workbook()
    assert mine.read_text() == "my answers"
    assert len(list(tmp_path.glob("*/*.ipynb"))) == len(LABS)
