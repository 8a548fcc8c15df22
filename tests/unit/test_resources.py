"""Manners towards the machine: memory, random state, interrupts and the compile cache."""

import gc
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from by_hand import WIDE_METHODS, each, homes, random_table
from threadpoolctl import threadpool_info, threadpool_limits

import islr_helpers as isl

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and folders")


def peak_bytes(method, X, y):
    isl.cv_curve(method, *random_table(0), cv=2)  # loading compiled code is not the fit's memory
    tracemalloc.start()
    try:
        isl.cv_curve(method, X, y, cv=3).select("min").predict(X[:5])
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@each(WIDE_METHODS)
def test_wide_data_never_form_a_p_by_p_matrix(method):
    X, y = map(np.array, random_table(0, n=15, p=3000))
    assert peak_bytes(method, X, y) < 0.25 * 8 * 3000**2


@each([isl.ridge, isl.lasso, isl.forward_stepwise])
def test_long_data_need_under_twice_their_own_size_again(method):
    X, y = random_table(0, n=60_000, p=20)
    assert peak_bytes(method, X, y) < 2 * 8 * X.size


def test_the_folds_memory_is_freed_without_the_garbage_collector():
    X, y = random_table(0, n=400, p=300)
    isl.cv_curve(isl.lasso, X, y)
    gc.disable()
    tracemalloc.start()
    try:
        isl.cv_curve(isl.lasso, X, y)
        assert tracemalloc.get_traced_memory()[0] < 8 * X.size
    finally:
        tracemalloc.stop()
        gc.enable()


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_has_one_thread_during_a_fit_and_its_own_number_after_even_a_failed_one():
    seen = set()

    def watcher(X, y, grid=None):
        seen.update(blas_threads())
        return isl.ridge(X, y, grid=grid)

    with threadpool_limits(2, "blas"):
        before = blas_threads()
        isl.cv_curve(watcher, *random_table(0))
        isl.compare(*random_table(0), cv=2, methods=[watcher])
        isl.PathRegressor(watcher).fit(*random_table(0))
        isl.bias_variance(watcher, isl.sim_a(), repeats=2)
        with pytest.raises(ValueError, match="rank"):
            isl.pcr(*random_table(0), grid=[99])
        assert seen == {1} and blas_threads() == before


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_the_number_of_threads_changes_no_digit(family):
    X, y = random_table(0, n=1200, p=300, mixing=0.05)
    y, errors = (y > 0) * 1 if family == "binomial" else y, []
    for threads in 1, 2:
        with threadpool_limits(threads, "blas"):
            errors.append(isl.cv_curve(isl.lasso, X, y, cv=3, family=family).fold_errors)
    assert errors[0].equals(errors[1])


def test_no_global_random_state_is_touched():
    def states():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    def use_everything():
        X, y = homes()
        isl.cv_curve(isl.lasso, X, y)
        isl.compare(X, y, cv=2)
        isl.PathRegressor().fit(X, y)
        isl.bias_variance(isl.ridge, isl.sim_a(), test_points="fresh", repeats=2)
        isl.MixtureProblem().sample()
        isl.curve_problem().sample()

    use_everything()  # what other libraries do on import is not ours
    before = states()
    use_everything()
    assert states() == before


def test_quick_work_prints_nothing(capsys):
    isl.best_subset(*homes())  # may announce a compile
    capsys.readouterr()
    isl.best_subset(*homes())
    assert tuple(capsys.readouterr()) == ("", "")


def test_importing_loads_no_slow_library():
    script = "import sys, islr_helpers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "matplotlib", "sklearn", "statsmodels"} & set(loaded)


# Orthogonal columns of nearly equal worth leave the bound nothing to prune.
LONG_SEARCH = """
import signal
import numpy as np
import islr_helpers as isl

def interrupted(*_):
    raise KeyboardInterrupt

signal.signal(signal.SIGINT, interrupted)
rng = np.random.default_rng(0)
X = rng.standard_normal((200, 32))
X = np.linalg.qr(X - X.mean(axis=0))[0] + 1e-3 * X
try:
    isl.best_subset(X, X.sum(axis=1) + 1e-3 * rng.standard_normal(200))
except KeyboardInterrupt:
    print("stopped")
"""


@posix_only
def test_a_long_search_shows_progress_and_stops_on_an_interrupt():
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TQDM")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", LONG_SEARCH], env=environment, **pipes) as child:
        watchdog, shown = threading.Timer(120, child.kill), b""
        watchdog.start()
        try:
            while b"Searching subsets" not in shown and (more := child.stderr.read1()):
                shown += more
            assert b"Searching subsets" in shown
            child.send_signal(signal.SIGINT)
            # The search has far to go, so a generous wait tells the two outcomes apart.
            assert child.communicate(timeout=20)[0].strip() == b"stopped"
        finally:
            watchdog.cancel()
            child.kill()


@posix_only
def test_a_read_only_install_compiles_once(tmp_path):
    package = tmp_path / "islr_helpers"
    shutil.copytree(
        Path(isl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # Permissions do not bind root, but a file in the cache folder's place does.
    for source in package.rglob("__init__.py"):
        source.with_name("__pycache__").touch()
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}
    environment |= {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    script = (
        "import gc, islr_helpers as i\n"
        "print(i.pls([0, 1, 2], [1, 3, 5]).coef.iloc[1, 0], i.__file__)\n"
        "assert gc.isenabled()"
    )
    options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
    first, second = (
        subprocess.run([sys.executable, "-c", script], check=True, **options) for _ in range(2)
    )
    assert first.stderr.count("compiling") == 1
    assert second.stderr == ""
    slope, location = second.stdout.strip().split(maxsplit=1)
    assert float(slope) == pytest.approx(2)
    assert Path(location).parent.samefile(package)
