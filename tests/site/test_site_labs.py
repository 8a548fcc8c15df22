"""Every task of every lab, tried with the values that its check was given when the book ran."""

import code
import dis
import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from types import CodeType

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl
from tools import checks, pages
from tools.notebooks.attempts import recorded
from tools.notebooks.workbook import WORKBOOK, fill_workbook

LABS = list(filter(pages.is_lab, pages.all_pages()))
HEADING = re.compile(r"^### Task (\w+): ", re.MULTILINE)
PRINTED_NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?)(%?)")
TASK_TAGS = {"starter", "solution", "check", "tries"}
# A solution need not print a longer answer.
MOST_PRINTED = 6


@dataclass
class Task:
    question: str
    cells: list = field(default_factory=list)

    def tagged(self, tag):
        return [cell for cell in self.cells if tag in pages.tags(cell)]


def tasks_of(notebook):
    found = {}
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source)):
            task = found[heading[1]] = Task(cell.source[heading.end() :])
        elif found and TASK_TAGS & set(pages.tags(cell)):
            task.cells.append(cell)
    return found


@pytest.fixture(
    scope="module",
    params=[(lab, label) for lab in LABS for label in tasks_of(pages.read(lab))],
    ids=lambda param: f"task{param[1]}",
)
def task(request):
    lab, label = request.param
    task = tasks_of(pages.load(pages.EXECUTED, lab))[label]
    task.answer, task.expected, task.options = recorded(*task.tagged("check"))
    task.mistakes = task.options.get("mistakes", [])
    return task


@pytest.fixture
def verdict(task, capsys):
    def say(answer):
        isl.check(answer, task.expected, **task.options)
        return capsys.readouterr().out.strip()

    return say


def parts(answer):
    """The numbers or labels of an answer. Its counts stay ints."""
    return list(np.array(sorted(answer) if isinstance(answer, set) else answer, object).flat)


def rounded(answer, digits):
    return [float(f"{v:.{digits}g}") if isinstance(v, float) else v for v in parts(answer)]


def spoilt(value):
    return "something else" if isinstance(value, str) else 1.3 * value + np.sign(value + 1e-9)


def test_the_solution_is_correct(task, verdict):
    assert verdict(task.answer) == "Correct."


def test_the_numbers_that_the_solution_shows_are_correct(task, verdict):
    """A learner who copies the answer from the solution's output or prose is told so."""
    values = parts(task.answer)
    text = " ".join(
        cell.source if cell.cell_type == "markdown" else checks.printed(cell)
        for cell in task.tagged("solution")
    )
    shown = [
        float(number.replace(",", "")) / (100 if percent else 1)
        for number, percent in PRINTED_NUMBER.findall(text)
    ]
    copied = [
        value if isinstance(value, str) else np.sign(value) * nearest(shown, abs(value))
        for value in values
    ]
    assert verdict(copied if len(values) <= MOST_PRINTED else values) == "Correct.", copied


def nearest(numbers, target):
    return min(numbers, key=lambda number: abs(number - target))


def test_other_forms_of_the_answer_are_correct(task, verdict):
    values = parts(task.answer)
    forms = [tuple(values), np.array(values), pd.Series(values), pd.DataFrame(values)]
    forms += [dict(enumerate(values)), [f" {value} ".upper() for value in values]]
    forms += [[f"{v}." if isinstance(v, str) else v + 1e-7 * (v == 0) for v in values]]
    forms += [rounded(values, 4)]
    for form in forms:
        assert verdict(form) == "Correct.", form
    for digits in (1, 2, 3):
        assert re.match("Correct|.*too few digits", said := verdict(rounded(values, digits))) or (
            digits == 1 and any(said.endswith(say) for _, say in task.mistakes)
        )


def test_each_listed_mistake_gets_its_own_hint(task, verdict):
    assert task.mistakes
    for wrong, say in task.mistakes:
        assert verdict(wrong).endswith(say)
        assert verdict(rounded(wrong, 4)).endswith(say)


def test_a_wrong_part_is_found(task, verdict):
    values = parts(task.expected)
    for place, value in enumerate(values):
        said = verdict([*values[:place], spoilt(value), *values[place + 1 :]])
        assert said.startswith("Not yet.")
        if len(values) > 1 and not isinstance(task.expected, set):
            assert f"but value {place + 1} is not" in said


def test_other_methods_are_judged_as_their_author_expects(task, verdict):
    for tries in map(recorded, task.tagged("tries")):
        assert tries.keys() <= {"right", "mistaken"}
        for answer in tries.get("right", []):
            assert verdict(answer) == "Correct.", answer
        for answer in tries.get("mistaken", []):
            assert verdict(answer).endswith(tuple(say for _, say in task.mistakes)), answer


@pytest.mark.parametrize("lab", LABS)
def test_tasks_are_lettered_in_order_and_have_all_their_cells(lab):
    tasks = tasks_of(pages.read(lab))
    number = lab.removeprefix("labs/")[0]
    assert list(tasks) == [number + letter for letter in ascii_uppercase[: max(len(tasks), 3)]]
    for label, task in tasks.items():
        (starter,), (check,) = task.tagged("starter"), task.tagged("check")
        assert task.tagged("solution")
        assert f"answer_{label.lower()} = None" in starter.source
        # JupyterLab shows the first line of a folded cell.
        assert check.source.startswith(f"# Run this cell to check task {label}.\n")
        assert all("remove-cell" in pages.tags(cell) for cell in task.tagged("tries"))


@pytest.mark.parametrize("lab", LABS)
def test_solutions_are_folded_on_the_site(article, lab):
    folded = article(lab).select("details.solution:not([open])")
    assert len(folded) >= len(tasks_of(pages.read(lab)))


def global_names(compiled):
    """Each use of a global name, in order, with whether it is being set."""
    for step in dis.get_instructions(compiled):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME"):
            yield step.argval, step.opname == "STORE_NAME"
        elif isinstance(step.argval, CodeType):
            yield from global_names(step.argval)


@pytest.mark.parametrize("lab", LABS)
def test_no_task_invites_overwriting_a_name_that_a_later_step_needs(lab):
    """A learner types `y = 1.5` if the question says so, or if the solution does."""
    needed, needed_after_task, at_risk = set(), set(), []
    for cell in reversed(pages.read(lab).cells):
        tags = pages.tags(cell)
        if cell.cell_type == "markdown":
            question = "".join(HEADING.split(cell.source)[1:])
            at_risk += needed & set(re.findall(r"[$`](\w+) ?=", question))
        elif "remove-cell" not in tags:
            uses = list(global_names(compile(cell.source, lab, "exec")))
            for name, is_set in reversed(uses):
                (needed.discard if is_set else needed.add)(name)
            if "check" in tags:
                needed_after_task = {name for name in needed if not name.startswith("answer_")}
            if "solution" in tags:
                at_risk += needed_after_task & {name for name, is_set in uses if is_set}
    assert at_risk == []


@pytest.mark.parametrize("lab", LABS)
def test_cells_can_be_pasted_at_a_plain_python_prompt(lab, capsys):
    """There a blank line ends a loop or a function, and nothing else does."""
    prompt = code.InteractiveConsole()
    prompt.runcode = lambda compiled: None
    for cell in pages.read(lab).cells:
        if cell.cell_type == "code" and "remove-cell" not in pages.tags(cell):
            for line in [*cell.source.splitlines(), ""]:
                prompt.push(line)
            assert capsys.readouterr().err == "", cell.source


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
