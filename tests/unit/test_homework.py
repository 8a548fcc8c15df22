"""The recipe of the instructors' page, run as an instructor runs it."""

import hashlib
import os
import runpy
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso
from sklearn.preprocessing import scale

SCRIPT = Path(__file__).parents[2] / "book/homework.py"
CLASS = [f"s{number:03}" for number in range(40)]
main = runpy.run_path(SCRIPT)["main"]


def hand_out(folder, roster, secret="spring"):
    """Each student's file, by its name."""
    folder.mkdir(exist_ok=True)
    (folder / "students.txt").write_bytes(roster.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        main("students.txt", secret)
    return {file.name: file.read_text() for file in (folder / "homework").iterdir()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    hand_out(folder := tmp_path_factory.mktemp("course"), "\n".join(CLASS))
    return folder


@pytest.fixture(scope="module")
def key(course):
    return pd.read_csv(course / "key.csv", index_col="student")


def mse(train, test, columns):
    design = [np.column_stack([np.ones(len(rows)), rows[:, columns]]) for rows in (train, test)]
    coef = np.linalg.lstsq(design[0], train[:, 10])[0]
    return np.mean((test[:, 10] - design[1] @ coef) ** 2)


def best(rows, size):
    return min(combinations(range(10), size), key=lambda columns: mse(rows, rows, columns))


def named(columns):
    return " ".join(f"x{j + 1}" for j in columns)


@pytest.mark.parametrize("student", CLASS[:12])
def test_the_key_is_what_a_student_gets_from_the_file_without_our_package(course, key, student):
    rows = np.loadtxt(course / f"homework/data-{student}.csv", delimiter=",", skiprows=1)
    folds = [(rows[rows[:, 11] != k], rows[rows[:, 11] == k]) for k in range(1, 6)]
    lasso = Lasso(alpha=0.5, tol=1e-10).fit(scale(rows[:, :10]), rows[:, 10])
    expected = [
        mse(rows, rows, range(10)),
        named(best(rows, 3)),
        *(np.mean([mse(a, b, best(a, size)) for a, b in folds]) for size in (3, 10)),
        named(np.flatnonzero(lasso.coef_)),
    ]
    assert key.loc[student].tolist()[:5] == pytest.approx(expected, abs=5.1e-4)


def test_a_copied_answer_sheet_is_wrong(key):
    assert key.index.tolist() == CLASS
    for one, other in combinations(key.round(2).to_numpy()[:, :5], 2):
        assert (one != other).sum() >= 3


def test_the_truth_is_often_found_but_not_always(key):
    assert 0.4 < (key["2 best three"] == key["5 truth"]).mean() < 0.8


def test_a_file_depends_on_the_id_and_the_secret_alone(course, tmp_path):
    name = "data-s007.csv"
    first = (course / "homework" / name).read_text()
    assert hand_out(tmp_path / "late", "\ufeffnew@example.org\r\n\r\n S007 \r\n")[name] == first
    assert hand_out(tmp_path / "next year", "s007", secret="autumn")[name] != first


def test_another_process_or_machine_writes_the_same_files(course, key, tmp_path):
    (tmp_path / "students.txt").write_text("s007")
    command = [sys.executable, SCRIPT, "students.txt", "spring"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    assert pd.read_csv(tmp_path / "key.csv", index_col="student").equals(key.loc[["s007"]])
    text = (tmp_path / "homework/data-s007.csv").read_text()
    # Recorded once: homework that has been handed out must never change.
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "0c192414d44b"


@pytest.mark.parametrize("roster", ["ann\nAnn", "ann\n../bob", "ann\nBob Smith", "ann\n=1+1"])
def test_a_faulty_roster_is_refused_before_anything_is_written(tmp_path, roster):
    with pytest.raises(SystemExit, match=r"Listed twice|Not a plain ID"):
        hand_out(tmp_path, roster)
    assert [file.name for file in tmp_path.iterdir()] == ["students.txt"]
