"""Translate lambda between the textbook and other software."""

from typing import Any

import numpy as np

from .solvers.families import FAMILIES
from .support import arguments
from .support.axes import LAMBDA
from .tables import read_numbers

L1_RATIOS = {"ridge": 0.0, "lasso": 1.0, "relaxed_lasso": 1.0, "elastic_net": None}


def convert_lambda(
    value: Any,
    method: str,
    *,
    source: str = "textbook",
    target: str = "textbook",
    y: Any,
    family: str = "gaussian",
    l1_ratio: float = 0.5,
) -> Any:
    """Convert a penalty from one program's scale to another's.

    The fits then agree, if the other program sees predictors standardised with divisor n. glmnet
    and lars do that themselves; in scikit-learn, put ``StandardScaler`` first.

    Parameters
    ----------
    value : float or array
    method : {"ridge", "lasso", "relaxed_lasso", "elastic_net"}
        Programs mix the elastic net differently too, so for it the result is a pair: the penalty,
        and the ``l1_ratio`` (glmnet's ``alpha``) to go with it.
    source, target : str
        ``"textbook"``, ``"glmnet"`` or ``"sklearn"``: the alpha of ``Ridge``, ``Lasso`` or
        ``ElasticNet``, or the C of ``LogisticRegression``. For least squares there are also
        ``"elasticnet"`` (the alpha of ``ElasticNet`` with ``l1_ratio`` 0 for ridge, or 1 for the
        lasso) and, for the lasso, ``"lars"`` (the R package).
    y : Series or array
        The training response. The scales depend on its length, and glmnet's on its spread.
    family : {"gaussian", "binomial"}
    l1_ratio : float
        The elastic net's mixing, on the scale of `source`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> y = isl.load("Credit")["Balance"]
    >>> isl.convert_lambda(8000, "lasso", target="sklearn", y=y)
    10.0
    >>> isl.convert_lambda(2, "elastic_net", source="sklearn", y=y, l1_ratio=0.6)
    (1280.0, 0.75)
    """
    arguments.check_choice("method", method, list(L1_RATIOS))
    arguments.check_choice("family", family, list(FAMILIES))
    arguments.check_share("l1_ratio", l1_ratio)
    LAMBDA.read(value)
    worth = _worth(method, y, family)
    arguments.check_choice("source", source, list(worth))
    arguments.check_choice("target", target, list(worth))
    fixed = L1_RATIOS[method]
    share = l1_ratio if fixed is None else fixed
    l1 = share * worth[source][0] / worth[target][0]
    l2 = (1 - share) * worth[source][1] / worth[target][1]

    value = np.asarray(value) if isinstance(value, list | tuple | range) else value
    inverted = [family == "binomial" and name == "sklearn" for name in (source, target)]
    if any(inverted) and not np.all(value):
        raise ValueError("scikit-learn's C is one over the penalty, so neither can be 0.")
    value = (1 / value if inverted[0] else value) * (l1 + l2)
    value = 1 / value if inverted[1] else value
    return (value, l1 / (l1 + l2)) if fixed is None else value


def _worth(method: str, y: Any, family: str) -> dict[str, tuple[float, float]]:
    """For each program, the textbook lambdas in one unit of its L1 penalty, and of its L2."""
    if family == "binomial":
        return {"textbook": (1, 1), "glmnet": (2 * len(y), len(y)), "sklearn": (2, 1)}
    values = read_numbers(y, "y")
    n, sd = len(values), float(values.std())
    if not sd:
        raise ValueError("y is constant. Pass the response that the model is fitted to.")
    worth = {"textbook": (1, 1), "glmnet": (2 * n, n / sd), "elasticnet": (2 * n, n)}
    worth["sklearn"] = (1, 1) if method == "ridge" else worth["elasticnet"]
    return worth | ({"lars": (2 * n**0.5, 1)} if L1_RATIOS[method] == 1 else {})
