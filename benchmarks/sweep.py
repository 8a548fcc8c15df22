"""Tune a penalised model by 10-fold cross-validation, with each tool at its own defaults."""

import json
import warnings
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

import islr_helpers as isl

from . import peers
from .data import Sample, Simulated, as_classes
from .tables import Row, Table, figure, machine, milliseconds
from .timing import timed_warm

PEERS = ["glmnet", "adelie", "scikit-learn"]
TOOLS = [*PEERS, "ours"]
NEW_ROWS = 1000
CLEARLY_SLOWER = 1.5
CLEARLY_WORSE = 1.05
LONGEST_SECONDS = 30

SHAPES = [
    (100, 10), (5000, 150), (20_000, 300), (100_000, 50),
    (300, 300), (1000, 1000), (2000, 800),
    (150, 3000), (500, 5000), (100, 20_000),
]  # fmt: skip
# Each shape meets both truths and both correlations, and each pairing comes up equally often.
PAIRINGS = [("sparse", "weak"), ("dense", "strong")], [("sparse", "strong"), ("dense", "weak")]
SOURCES = [Simulated(*shape, *pair) for i, shape in enumerate(SHAPES) for pair in PAIRINGS[i % 2]]


class Method(NamedTuple):
    title: str
    function: str
    l1_ratio: float
    family: str = "gaussian"


METHODS = [
    Method("Ridge", "ridge", 0),
    Method("Lasso", "lasso", 1),
    Method("Elastic net", "elastic_net", 0.5),
    Method("Logistic", "lasso", 1, "binomial"),
]


class Result(NamedTuple):
    """A tool that was stopped has no accuracy, and would have needed more than these seconds."""

    seconds: float
    version: str
    violation: float | None = None
    test_error: float | None = None

    def __str__(self) -> str:
        if self.test_error is None:
            return f"stopped at {milliseconds(self.seconds)}"
        return f"{milliseconds(self.seconds)}; {self.violation:.0e}; {self.test_error:.3f}"


Results = dict[str, Result]


@dataclass(frozen=True)
class Store:
    """One file for each tool, so that any tool can be timed again alone."""

    folder: Path

    def _load(self, tool: str) -> dict:
        file = self.folder / f"{tool}.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def read(self, method: Method, source: Simulated) -> Results:
        found = {tool: self._load(tool).get(f"{method.title}, {source}") for tool in TOOLS}
        return {tool: Result(**fields) for tool, fields in found.items() if fields}

    def write(self, method: Method, source: Simulated, tool: str, result: Result | None) -> None:
        stored = self._load(tool) | {f"{method.title}, {source}": result and result._asdict()}
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{tool}.part"  # so that an interrupt cannot cost the other results
        draft.write_text(json.dumps(stored, indent=1))
        draft.replace(draft.with_suffix(".json"))


def fastest_peer(results: Results, within: float = np.inf) -> str | None:
    """The fastest of the peers whose test error is at most `within` times the best peer's."""
    errors = {tool: r.test_error for tool, r in results.items() if tool in PEERS and r.test_error}
    close = [tool for tool, error in errors.items() if error <= within * min(errors.values())]
    return min(close, key=lambda tool: results[tool].seconds, default=None)


def speed_up(results: Results, within: float = np.inf) -> float:
    """A ratio needs every tool, since one that is missing might have been the fastest."""
    if set(results) != set(TOOLS) or not (peer := fastest_peer(results, within)):
        return np.nan
    return results[peer].seconds / results["ours"].seconds


@lru_cache(maxsize=2)
def _samples(source: Simulated, family: str) -> tuple[Sample, Sample]:
    X, y = replace(source, n=source.n + NEW_ROWS).make()
    # With y of variance 1, the three peers mean the same by an elastic net's mixing.
    y = as_classes(y) if family == "binomial" else y / y.std()
    n = source.n
    return (X.iloc[:n].copy(), y.iloc[:n]), (X.iloc[n:], y.iloc[n:])


def _tune_ours(method: Method, X: pd.DataFrame, y: pd.Series) -> peers.Reply:
    function = getattr(isl, method.function)
    options: dict = {"family": method.family} if method.family == "binomial" else {}
    seconds, model = timed_warm(lambda: isl.cv_curve(function, X, y, **options).select())
    penalty = model.at / len(y)
    weights = {"l1": penalty * method.l1_ratio / 2, "l2": penalty * (1 - method.l1_ratio)}
    answer = {"intercept": model.intercept, "coef": model.coef, **weights}
    return peers.Reply(seconds, answer, f"islr-helpers on {machine()}")


def _violation(model: dict, family: str, X: np.ndarray, y: np.ndarray) -> float:
    """The worst miss of a slope's optimality condition, as a share of the penalty's largest pull.

    For the lasso that pull is lambda.
    """
    link, sd = model["intercept"] + X @ model["coef"], X.std(axis=0)
    residuals = y - (expit(link) if family == "binomial" else link)
    coef, l1, l2 = sd * model["coef"], model["l1"], model["l2"]
    pull = (residuals - residuals.mean()) @ X / sd / len(y) - l2 * coef
    excess = np.where(coef, np.abs(pull - l1 * np.sign(coef)), np.abs(pull) - l1)
    return float(excess.max(initial=0) / (l1 + l2 * np.abs(coef).max()))


def _test_error(model: dict, family: str, X: np.ndarray, y: np.ndarray) -> float:
    link = model["intercept"] + X @ model["coef"]
    losses = 2 * (np.logaddexp(0, link) - y * link) if family == "binomial" else (y - link) ** 2
    return float(losses.mean())


def _measure(tool: str, method: Method, source: Simulated, others: Results) -> Result:
    training, new = _samples(source, method.family)
    if tool == "ours":
        reply = _tune_ours(method, *training)
    else:
        leader = fastest_peer(others, CLEARLY_WORSE)
        limit = CLEARLY_SLOWER * others[leader].seconds if leader else np.inf
        options = {"l1_ratio": method.l1_ratio, "family": method.family}
        reply = peers.run(tool, "tune", *training, min(limit, LONGEST_SECONDS), **options)
    if reply.answer is None:
        return Result(reply.seconds, reply.version)
    model = reply.answer | {"coef": np.asarray(reply.answer["coef"])}
    violation = _violation(model, method.family, *map(np.asarray, training))
    error = _test_error(model, method.family, *map(np.asarray, new))
    return Result(reply.seconds, reply.version, violation, error)


COLUMNS = ["Ours", *PEERS, "Speed-up", "Among the accurate"]
NOTE = (
    "For each tool: CPU milliseconds; how far its chosen model misses the optimality conditions, "
    "as a share of the penalty's largest pull (for the lasso, lambda); and that model's MSE or "
    f"mean deviance on {NEW_ROWS:,} new rows. The speed-up is over the fastest peer. The accurate "
    f"peers are those whose test error is within {CLEARLY_WORSE - 1:.0%} of the best peer's. A "
    f"peer is stopped once it has taken {CLEARLY_SLOWER} times as long as the fastest accurate "
    f"peer so far, but not before {peers.SHORTEST_LIMIT:g} s, and always at {LONGEST_SECONDS} s. "
    "Logistic is the logistic lasso."
)


def cells(results: Results) -> list[str]:
    ratios = speed_up(results), speed_up(results, CLEARLY_WORSE)
    shown = [str(results.get(tool, "not measured")) for tool in ("ours", *PEERS)]
    return shown + ["" if np.isnan(ratio) else f"{figure(ratio)}x" for ratio in ratios]


def _run(store: Store, tools: list[str] | None, method: Method, source: Simulated) -> list[str]:
    stored = store.read(method, source)
    wanted = tools or ["ours", *(peer for peer in PEERS if peer not in stored)]
    for tool in wanted:  # so that a run that fails leaves no older result in its place
        store.write(method, source, tool, None)
    for tool in sorted(set(wanted), key=TOOLS.index):
        try:
            result = _measure(tool, method, source, store.read(method, source))
        except peers.Missing as missing:
            warnings.warn(str(missing), stacklevel=1)
            continue
        store.write(method, source, tool, result)
    return cells(store.read(method, source))


def table(store: Store, tools: list[str] | None) -> Table:
    rows = [
        Row(method.title, str(source), partial(_run, store, tools, method, source))
        for source in SOURCES
        for method in METHODS
    ]
    return Table("sweep", NOTE, COLUMNS, rows)
