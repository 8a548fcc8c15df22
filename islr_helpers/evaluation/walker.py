"""Fit all the rows and each fold at ever smaller lambdas, and score the folds when asked."""

import numpy as np

from ..methods.penalised import Penalised
from ..path import Path
from ..solvers.fits import Fits
from .samples import FoldSamples


class Walker:
    def __init__(self, solver: Penalised, samples: FoldSamples) -> None:
        self.solver, self.samples, self.grid = solver, samples, np.empty(0)
        self._fits: list[Fits] = []
        self._unscored: list[list[Fits]] = []
        self._errors = [np.empty((len(samples), 0))]
        # Small problems are not worth the memory of keeping every fold's place.
        self._in_step = samples.few and solver.walks_slowly(samples.whole)
        pairs = list(samples) if self._in_step else []
        self._tests = [test.for_scoring(solver.family) for _, test in pairs]
        self._walks = solver.walk_in_step([samples.whole, *(training for training, _ in pairs)])

    def go(self, lambdas: np.ndarray) -> Fits:
        """Return the fits to all the rows. If it raises `Unsolved`, earlier results still stand."""
        whole, *folds = self._walks(lambdas)
        if self._in_step:
            self._unscored.append(folds)
        else:
            self._errors.append(self.samples.errors(self.solver, lambdas))
        self.grid = np.append(self.grid, lambdas)
        self._fits.append(whole)
        return whole

    def errors(self) -> np.ndarray:
        if self._unscored:
            folds = zip(self._tests, *self._unscored, strict=True)
            losses = [test.mean_loss(Fits.join(fits), self.solver.family) for test, *fits in folds]
            self._errors.append(np.array(losses))
            self._unscored = []
        return np.hstack(self._errors)

    def path(self) -> Path:
        return self.solver.path(self.samples.whole, self.grid, Fits.join(self._fits))
