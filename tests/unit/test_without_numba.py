"""Where numba has no wheel, the same kernels run as plain Python."""

import json
import subprocess
import sys

import numpy as np
import pytest

FITS = """
import islr_helpers as isl

credit = isl.load("Credit")
X, y = credit.drop(columns="Balance"), credit["Balance"]
few = X[["Income", "Limit", "Age", "Student"]]
paths = [method(X, y) for method in (isl.best_subset, isl.hybrid_stepwise, isl.lasso, isl.pls)]
paths.append(isl.elastic_net(X, y, grid=[1e4, 100]))
paths.append(isl.best_subset(few, y > 500, family="binomial"))
paths.append(isl.lasso(few, y > 500, family="binomial", grid=[50, 5]))
coefs = [path.standardised_coef.to_numpy().tolist() for path in paths]
X = X.assign(**{f"Age{k}": (X["Age"] * k) % 17 for k in range(2, 8)})
curve = isl.cv_curve(isl.elastic_net, X, y > 500, family="binomial", grid=[50, 5], cv=3)
coefs.append(curve.fold_errors.to_numpy().tolist())
"""


def run_without_numba(code):
    hide = "import json, sys; sys.modules['numba'] = None\n"
    done = subprocess.run([sys.executable, "-c", hide + code], capture_output=True, text=True)
    return done.stdout, done.stderr


def test_the_fits_are_those_of_the_compiled_kernels():
    printed, errors = run_without_numba(f"{FITS}print(json.dumps(coefs))")
    assert "Error" not in errors and "Warning" not in errors and "compiling" not in errors
    exec(FITS, compiled := {})
    for plain, expected in zip(json.loads(printed), compiled["coefs"], strict=True):
        assert np.array(plain) == pytest.approx(np.array(expected), rel=1e-5, abs=1e-6)


def test_a_search_that_only_compiled_code_could_finish_is_refused():
    _, errors = run_without_numba(
        "import islr_helpers as isl\nisl.best_subset(*isl.linear_problem([1] * 36, n=200).sample())"
    )
    assert "ValueError: Too many subsets" in errors
