"""Log densities, with Stan's names, parameters and order of arguments.

An argument is a number, an array, a Matrix or a Variable. The result is the
sum over the entries, constants included; `pointwise` has the univariate ones
entry by entry. An argument outside its range raises a ValueError.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import cov
from ._core import JOINT_DENSITIES, POINTWISE_DENSITIES, Neighbours, Term
from ._matrix import Matrix, on_any_arrays
from ._operand import as_operand, entrywise, leader, term_of
from ._transfer import dtype_of, host_array
from ._variable import Variable


def _named(name: str, arity: int,
           function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*arguments: Any) -> Any:
        if len(arguments) != arity:
            raise TypeError(f"{name} takes {arity} arguments, but was given "
                            f"{len(arguments)}")
        return function(name, *map(as_operand, arguments))

    checked.__name__ = checked.__qualname__ = name
    return checked


def _on_device(name: str, first: Any, *rest: Any) -> Any:
    if leader([first, *rest]) is None:
        first = Matrix(np.atleast_1d(first))
    return entrywise(name, [first, *rest], False)


def _each(name: str, *operands: Any) -> Any:
    found = _on_device(name, *operands)
    if leader(operands) is not None:
        return found
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    return np.asarray(found).reshape(shape)[()]


def _total(name: str, *operands: Any) -> Any:
    if name.endswith("_cdf"):
        return np.exp(_total(name.replace("_cdf", "_lcdf"), *operands))
    return _on_device(name, *operands).sum()


def _joint(name: str, *operands: Any) -> Any:
    return on_any_arrays(name, 0, *operands)


_DENSITIES = {
    **{k: _named(k, n, _total) for k, n in POINTWISE_DENSITIES.items()},
    **{k: _named(k, n, _joint) for k, n in JOINT_DENSITIES.items()}}
globals().update(_DENSITIES)
pointwise = SimpleNamespace(
    **{k: _named(k, n, _each) for k, n in POINTWISE_DENSITIES.items()})

__all__ = [*_DENSITIES, "Vecchia", "add_diag", "cov", "gp_log_marginal",
           "laplace_marginal", "pointwise"]


def __getattr__(name: str) -> Callable[..., Any]:
    """It tells type checkers of the densities."""
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class Vecchia:
    """Points with their nearest earlier neighbours, by the distance with each
    column divided by its scale. It stands for X in `gp_log_marginal`."""

    def __init__(self, X: Any, neighbors: int = 30,
                 scales: Sequence[float] | None = None):
        x = cov.points(host_array(X))
        x = np.asfortranarray(x[:, None] if x.ndim == 1 else x, float)
        each = np.ones(x.shape[1]) if scales is None else np.ravel(scales)
        self._points = Neighbours.find(x, neighbors, each.tolist())


def add_diag(K: Any, x: Any) -> Any:
    """K with a number or a vector added to its diagonal."""
    return on_any_arrays("add_diag", 2, K, x)


def gp_log_marginal(k: cov.Function, X: Any, y: Any, sigma: Any) -> Any:
    """log N(y | 0, k(X) + sigma^2 I)."""
    if not isinstance(X, Vecchia):
        return k._apply("gp_log_marginal", 0, lambda *terms: terms,
                        cov.points(X), y, sigma)

    def with_points(observed: Term, noise: Term) -> Any:
        if dtype_of(observed) != np.float64:
            raise TypeError("Vecchia's approximation takes float64")
        return X._points, observed, noise

    return k._apply("gp_log_marginal", 0, with_points, y, sigma)


def traced_likelihood(likelihood: Callable[[Any], Any]) -> Any:
    return lambda f: term_of(as_operand(likelihood(Variable(f, 1))),
                             dtype_of(f))


def laplace_marginal(likelihood: Callable[[Any], Any], K: Any) -> Any:
    """Laplace's approximation of the log marginal, for a latent f ~ N(0, K).
    `likelihood(f)` gives the log likelihood of each observation, from its own
    entry of f or of f[group]."""
    prior = as_operand(K)
    k = term_of(prior, prior.dtype if prior.dtype == "f" else np.dtype(float))
    found = k.laplace_marginal(traced_likelihood(likelihood), k)
    return Variable(found, 0) if found.is_variable else found.number()
