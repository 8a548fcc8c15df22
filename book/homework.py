"""Make a data set for each student, and a marking key.

python homework.py students.txt "a secret phrase"
"""

import hashlib
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

import islr_helpers as isl

N, P, NOISE_SD, LAMBDA = 100, 10, 3, 100
NAMES = [f"x{j + 1}" for j in range(P)]


def draw(student: str, secret: str) -> tuple[pd.DataFrame, list]:
    """A student's table, and its true predictors."""
    # Python's hash() differs from run to run, and NumPy
    # promises unchanging streams only from RandomState.
    digest = hashlib.sha256(f"{secret}\n{student}".encode())
    rng = np.random.RandomState(list(digest.digest()))
    X = rng.normal(size=(N, P)) + rng.normal(size=(N, 1))
    table = pd.DataFrame(X, columns=NAMES)
    true = [NAMES[j] for j in sorted(rng.permutation(P)[:3])]
    y = rng.normal(10, NOISE_SD, N)
    for name in true:
        y += rng.uniform(0.5, 2) * table[name]
    table["y"] = y
    table["fold"] = rng.permutation(N) % 5 + 1
    return table.round(2), true


def solve(table: pd.DataFrame) -> dict:
    """The answers to the questions."""
    X, y = table[NAMES], table["y"]
    folds = PredefinedSplit(table["fold"])
    curve = isl.cv_curve(isl.best_subset, X, y, cv=folds)
    subsets = isl.best_subset(X, y)
    lasso = isl.lasso(X, y, grid=[LAMBDA]).model(LAMBDA)
    return {
        "1 training MSE": isl.least_squares(X, y).error(X, y),
        "2 best three": " ".join(subsets.model(3).selected),
        "3 CV MSE, three": curve.mean.loc[3],
        "3 CV MSE, all": curve.mean.loc[P],
        "4 lasso": " ".join(lasso.selected),
    }


def main(roster: str, secret: str) -> None:
    text = Path(roster).read_text(encoding="utf-8-sig")
    students = [line.strip() for line in text.lower().splitlines()]
    students = [student for student in students if student]
    for student in students:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.@-]*", student):
            sys.exit(f"Not a plain ID: {student!r}")
        if students.count(student) > 1:
            sys.exit(f"Listed twice: {student!r}")
    Path("homework").mkdir(exist_ok=True)
    key = {}
    for student in students:
        table, true = draw(student, secret)
        table.to_csv(f"homework/data-{student}.csv", index=False)
        key[student] = solve(table) | {"5 truth": " ".join(true)}
    marks = pd.DataFrame.from_dict(key, orient="index").round(3)
    marks.to_csv("key.csv", index_label="student")
    print(f"Wrote key.csv, and {len(key)} files in homework/")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
