"""The tables that the benchmarks run on."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

import islr_helpers as isl

Sample = tuple[pd.DataFrame, pd.Series]


class Source(Protocol):
    def make(self) -> Sample: ...


@dataclass(frozen=True)
class Simulated:
    """Normal predictors, and noise of sd 3.

    The coefficients that are not zero have one size and random signs, and their squares sum to 10.
    A sparse truth has ten of them, or a third of the columns if that is fewer. Weak correlation is
    0.5 between neighbours, halving at each step. In strong correlation, four shared factors carry
    four fifths of the variance.
    """

    n: int
    p: int
    truth: str = "sparse"
    correlation: str = "weak"

    def make(self) -> Sample:
        rng = np.random.default_rng(0)
        X = rng.standard_normal((self.p, self.n))
        if self.correlation == "strong":
            X += rng.standard_normal((self.p, 4)) @ rng.standard_normal((4, self.n))
        else:
            for j in range(1, self.p):
                X[j] = 0.5 * X[j - 1] + 0.75**0.5 * X[j]
        signals = {"noise": 0, "sparse": min(10, self.p // 3), "dense": self.p}[self.truth]
        chosen, coef = rng.choice(self.p, signals, replace=False), np.zeros(self.p)
        coef[chosen] = rng.choice([-1.0, 1.0], signals) * (10 / max(signals, 1)) ** 0.5
        y = coef @ X + 3 * rng.standard_normal(self.n)
        names = [f"x{j}" for j in range(self.p)]
        return pd.DataFrame(X.T, columns=names, copy=False), pd.Series(y, name="y")

    @property
    def shape(self) -> str:
        return f"{self.n:,} x {self.p:,}"

    def __str__(self) -> str:
        return f"{self.shape}, {self.truth}, {self.correlation}"


@dataclass(frozen=True)
class Text:
    """Columns of labels, five levels each."""

    n: int
    p: int

    def make(self) -> Sample:
        rng = np.random.default_rng(0)
        codes = rng.integers(5, size=(self.n, self.p))
        labels = np.array(["north", "south", "east", "west", "centre"])[codes]
        y = codes[:, :3].sum(axis=1) + 3 * rng.standard_normal(self.n)
        return pd.DataFrame(labels).add_prefix("x"), pd.Series(y, name="y")

    def __str__(self) -> str:
        return f"{self.n:,} x {self.p} text columns"


class Hitters:
    def make(self) -> Sample:
        table = isl.load("Hitters").dropna()
        return table.drop(columns="Salary"), table["Salary"]

    def __str__(self) -> str:
        return "Hitters"


def as_classes(y: pd.Series) -> pd.Series:
    return (y > y.median()).astype(int)
