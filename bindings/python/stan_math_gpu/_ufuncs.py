"""NumPy's and SciPy's ufuncs, in terms of the library's operations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._core import OPERATIONS

# Any other ufunc that has an operation's name is that operation.
RENAMED = {
    "absolute": "abs", "fabs": "abs", "negative": "minus", "power": "pow",
    "multiply": "elt_multiply", "true_divide": "divide", "reciprocal": "inv",
    "float_power": "pow", "positive": "to_real", "logaddexp": "log_sum_exp",
    "equal": "logical_eq", "not_equal": "logical_neq", "less": "logical_lt",
    "less_equal": "logical_lte", "greater": "logical_gt", "isnan": "is_nan",
    "greater_equal": "logical_gte", "logical_not": "logical_negation",
    "isinf": "is_inf", "expit": "inv_logit", "log_expit": "log_inv_logit",
    "gamma": "tgamma", "gammaln": "lgamma", "psi": "digamma", "ndtr": "Phi",
    "ndtri": "inv_Phi", "betaln": "lbeta", "betainc": "inc_beta",
    "gammainc": "gamma_p", "gammaincc": "gamma_q",
    "kv": "modified_bessel_second_kind", "round": "", "_round": ""}

# What arithmetic means when all of its operands are Booleans.
OF_BOOLEANS = {
    "bitwise_and": "logical_and", "bitwise_or": "logical_or",
    "bitwise_xor": "logical_neq", "invert": "logical_negation",
    "add": "logical_or", "multiply": "logical_and", "maximum": "logical_or",
    "minimum": "logical_and"}

COMPOSED: dict[str, Callable[..., Any]] = {
    "maximum": lambda a, b: np.where((a > b) | (a != a), a, b),
    "minimum": lambda a, b: np.where((a < b) | (a != a), a, b),
    "isfinite": lambda x: abs(x) < np.inf,
    "logical_xor": lambda a, b: (a != 0) != (b != 0),
    "sign": lambda x: np.where(x > 0, 1, np.where(x < 0, -1, abs(x))),
    "xlogy": lambda a, b: np.where((a == 0) & (b == b), 0, a * np.log(b))}

REDUCTIONS = {"add": "sum", "maximum": "max", "minimum": "min",
              "logaddexp": "log_sum_exp"}


def operation_for(ufunc: Any, are_booleans: bool) -> str | None:
    name: str = ufunc.__name__
    if are_booleans and name in OF_BOOLEANS:
        return OF_BOOLEANS[name]
    name = RENAMED.get(name, name.replace("arc", "a"))
    return name if OPERATIONS.get(name) == ufunc.nin else None


def gives_booleans(operation: str) -> bool:
    return operation.startswith(("logical_", "is_"))
