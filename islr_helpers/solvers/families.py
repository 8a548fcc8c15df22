"""The two kinds of response: a number, scored by squared error, or a yes/no, by deviance."""

import numpy as np
from scipy.special import expit, logit


class Gaussian:
    """Least squares. A model's `values` are its predictions."""

    total, metrics, label = "rss", ("mse",), "MSE"

    def prediction(self, values: np.ndarray) -> np.ndarray:
        return values

    def values(self, prediction: np.ndarray) -> np.ndarray:
        return prediction

    def losses(self, values: np.ndarray, y: np.ndarray, metric: str | None = None) -> np.ndarray:
        return (y - values) ** 2


class Binomial:
    """Logistic regression. A model's `values` are log-odds, and it predicts probabilities."""

    total, metrics, label = "deviance", ("deviance", "error_rate"), "deviance"

    def prediction(self, values: np.ndarray) -> np.ndarray:
        return expit(values)

    def values(self, prediction: np.ndarray) -> np.ndarray:
        return logit(np.clip(prediction, 1e-16, 1 - 1e-16))

    def losses(self, values: np.ndarray, y: np.ndarray, metric: str | None = None) -> np.ndarray:
        if metric == "error_rate":
            return ((values > 0) != y).astype(float)
        against = (1 - 2 * y) * values
        return 2 * (np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against))))


Family = Gaussian | Binomial
GAUSSIAN, BINOMIAL = Gaussian(), Binomial()
FAMILIES: dict[str, Family] = {"gaussian": GAUSSIAN, "binomial": BINOMIAL}
