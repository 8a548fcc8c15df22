"""Translate lambda between the textbook and other software."""

from typing import Any

import numpy as np

from .support import arguments
from .tables import inputs


def convert_lambda(
    value: Any, method: str, *, source: str = "textbook", target: str = "textbook", y: Any
) -> Any:
    """Convert a penalty from one program's scale to another's.

    The fits then agree, if the other program sees predictors standardised with divisor n. glmnet
    and lars do that themselves; in scikit-learn, put ``StandardScaler`` first.

    Parameters
    ----------
    value : float or array
    method : {"ridge", "lasso"}
    source, target : str
        ``"textbook"``, ``"glmnet"``, ``"sklearn"`` (the alpha of ``Ridge`` or ``Lasso``),
        ``"elasticnet"`` (the alpha of scikit-learn's ``ElasticNet``) or, for the lasso, ``"lars"``
        (the R package).
    y : Series or array
        The training response. The scales depend on its length, and glmnet's ridge on its spread.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> y = isl.load("Credit")["Balance"]
    >>> isl.convert_lambda(8000, "lasso", target="sklearn", y=y)
    10.0
    """
    arguments.check_choice("method", method, ["ridge", "lasso"])
    arguments.read_grid(value, "lambda")
    values = inputs.read_numbers(y, "y")
    n, sd = len(values), float(values.std())
    if not sd:
        raise ValueError("y is constant. Pass the response that the model is fitted to.")
    textbook_lambdas_per_unit: dict = {
        "ridge": {"textbook": 1, "sklearn": 1, "elasticnet": n, "glmnet": n / sd},
        "lasso": {"textbook": 1, "lars": 2 * n**0.5}
        | dict.fromkeys(["sklearn", "elasticnet", "glmnet"], 2 * n),
    }[method]
    arguments.check_choice("source", source, list(textbook_lambdas_per_unit))
    arguments.check_choice("target", target, list(textbook_lambdas_per_unit))
    value = np.asarray(value) if isinstance(value, list | tuple | range) else value
    return value * textbook_lambdas_per_unit[source] / textbook_lambdas_per_unit[target]
