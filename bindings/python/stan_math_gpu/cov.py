"""Covariance functions, with the C++ library's names and formulas.

They compose by + and *. A parameter is a number or a Variable, and `rho` may
have a length scale for each column. `k(X)` and `k(X, X2)` give the matrices.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._core import Covariance, Term
from ._matrix import on_any_arrays
from ._operand import as_operand
from ._variable import entries_of


def points(x: Any) -> Any:
    """A point in each row. A 1-D array has points of one dimension."""
    found = as_operand(x)
    if found.ndim not in (1, 2):
        raise ValueError(f"the points' shape is {found.shape}, but must have "
                         "1 or 2 dimensions")
    return found


@dataclass(frozen=True, eq=False)
class Function:
    _at_values: Covariance
    _parameters: tuple[Any, ...]

    def __add__(self, other: Function) -> Function:
        return Function(self._at_values + other._at_values,
                        self._parameters + other._parameters)

    def __mul__(self, other: Function) -> Function:
        return Function(self._at_values * other._at_values,
                        self._parameters + other._parameters)

    def on(self, columns: Sequence[int]) -> Function:
        """The function of these columns alone."""
        return Function(self._at_values.on(list(columns)), self._parameters)

    def _apply(self, name: str, ndim: int, arrange: Callable[..., Any],
               *operands: Any) -> Any:
        """That function of Term, whose later arguments `arrange` gives."""
        def call(*terms: Term) -> Any:
            count = len(self._parameters)
            return getattr(terms[0], name)(self._at_values, terms[:count],
                                           *arrange(*terms[count:]))

        return on_any_arrays(call, ndim, *self._parameters, *operands)

    def __call__(self, X: Any, X2: Any = None) -> Any:
        sets = [points(x) for x in (X, X2) if x is not None]
        return self._apply("covariance", 2, lambda x, y=None: (x, y), *sets)


def _term(name: str, first: Any, *rest: Any) -> Function:
    parameters = tuple(as_operand(x) for x in (first, *rest))
    if any(x.size != 1 for x in parameters[:1] + parameters[2:]):
        raise ValueError(f"{name}: only rho may have several entries")
    values = [np.ravel(entries_of(x)) for x in parameters]
    return Function(Covariance.term(name, np.concatenate(values).tolist()),
                    parameters)


def exp_quad(alpha: Any, rho: Any) -> Function:
    return _term("exp_quad", alpha, rho)


def exponential(alpha: Any, rho: Any) -> Function:
    return _term("exponential", alpha, rho)


def matern32(alpha: Any, rho: Any) -> Function:
    return _term("matern32", alpha, rho)


def matern52(alpha: Any, rho: Any) -> Function:
    return _term("matern52", alpha, rho)


def matern(alpha: Any, rho: Any, nu: Any) -> Function:
    return _term("matern", alpha, rho, nu)


def rational_quadratic(alpha: Any, rho: Any, shape: Any) -> Function:
    return _term("rational_quadratic", alpha, rho, shape)


def periodic(alpha: Any, rho: Any, period: Any) -> Function:
    return _term("periodic", alpha, rho, period)


def dot_prod(sigma0: Any) -> Function:
    return _term("dot_prod", sigma0)


def constant(alpha: Any) -> Function:
    return _term("constant", alpha)
