"""The tables that the benchmarks run on."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

import islr_helpers as isl

Table = tuple[pd.DataFrame, pd.Series]


class Source(Protocol):
    def make(self) -> Table: ...


@dataclass(frozen=True)
class Simulated:
    """Normal predictors, `signals` of them with coefficient 1 or -1, and noise of sd 3."""

    n: int
    p: int
    signals: int = 10
    structure: str = "AR(1) 0.5"

    def make(self) -> Table:
        rng = np.random.default_rng(0)
        X = rng.standard_normal((self.p, self.n))
        kind, _, strength = self.structure.partition(" ")
        if kind == "AR(1)":
            for j in range(1, self.p):
                X[j] = float(strength) * X[j - 1] + (1 - float(strength) ** 2) ** 0.5 * X[j]
        elif kind == "equicorrelated":
            X += (float(strength) / (1 - float(strength))) ** 0.5 * rng.standard_normal(self.n)
        elif kind == "factors":
            count = int(strength)
            X += rng.standard_normal((self.p, count)) @ rng.standard_normal((count, self.n))
        chosen = rng.choice(self.p, self.signals, replace=False)
        y = rng.choice([-1.0, 1.0], self.signals) @ X[chosen] + 3 * rng.standard_normal(self.n)
        names = [f"x{j}" for j in range(self.p)]
        return pd.DataFrame(X.T, columns=names, copy=False), pd.Series(y, name="y")

    def __str__(self) -> str:
        noise = "" if self.signals else ", pure noise"
        structure = "" if self.structure == Simulated.structure else f", {self.structure}"
        return f"{self.n:,} x {self.p:,}{noise}{structure}"


@dataclass(frozen=True)
class Text:
    """Columns of labels, five levels each."""

    n: int
    p: int

    def make(self) -> Table:
        rng = np.random.default_rng(0)
        codes = rng.integers(5, size=(self.n, self.p))
        labels = np.array(["north", "south", "east", "west", "centre"])[codes]
        y = codes[:, :3].sum(axis=1) + 3 * rng.standard_normal(self.n)
        return pd.DataFrame(labels).add_prefix("x"), pd.Series(y, name="y")

    def __str__(self) -> str:
        return f"{self.n:,} x {self.p} text columns"


class Hitters:
    def make(self) -> Table:
        table = isl.load("Hitters").dropna()
        return table.drop(columns="Salary"), table["Salary"]

    def __str__(self) -> str:
        return "Hitters"


def fold_numbers(n: int) -> np.ndarray:
    return np.random.default_rng(1).permutation(n) % 10


def fold_pairs(n: int) -> list[tuple[np.ndarray, np.ndarray]]:
    folds = fold_numbers(n)
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(10)]


def numbers(X: pd.DataFrame, y: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Peers get a ready matrix, free of charge."""
    return isl.design_matrix(X, y).to_numpy(copy=True), y.to_numpy(dtype=float, copy=True)


def standardised(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)
