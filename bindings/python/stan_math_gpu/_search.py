"""The search for a kernel's hyperparameters, as scikit-learn makes it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_random_state

from ._transfer import Array

# It gives the log likelihood at a theta, and if asked its gradient too.
Likelihood = Callable[[Array, bool], Any]


@contextmanager
def undone_on_failure(model: Any) -> Iterator[None]:
    """An error or an interrupt leaves the model as it was."""
    before = dict(vars(model))
    try:
        yield
    except BaseException:
        model.__dict__ = before
        raise


def _descend(model: Any, loss: Callable[..., Any], start: Array) -> Any:
    """The best theta, and its loss."""
    bounds = model.kernel_.bounds
    if callable(model.optimizer):
        return model.optimizer(loss, start, bounds=bounds)
    end = minimize(loss, start, method="L-BFGS-B", jac=True, bounds=bounds)
    if not end.success:
        warnings.warn(f"L-BFGS-B did not converge: {end.message}",
                      ConvergenceWarning, stacklevel=5)
    return end.x, end.fun


def maximise(model: Any, likelihood: Likelihood, restarts: int) -> None:
    """Sets the theta of the model's `kernel_`."""
    def loss(theta: Array, eval_gradient: bool = True) -> Any:
        found = likelihood(theta, eval_gradient)
        return (-found[0], -found[1]) if eval_gradient else -found

    kernel = model.kernel_
    if model.optimizer is None or kernel.n_dims == 0:
        return
    if restarts and not np.isfinite(kernel.bounds).all():
        raise ValueError("n_restarts_optimizer needs finite bounds")
    random = check_random_state(model.random_state)
    starts = [kernel.theta] + [random.uniform(*kernel.bounds.T)
                               for _ in range(restarts)]
    ends = [_descend(model, loss, start) for start in starts]
    kernel.theta = min(ends, key=lambda end: float(end[1]))[0]
    if np.isclose(kernel.bounds, kernel.theta[:, None]).any():
        warnings.warn(f"a hyperparameter of {kernel} is close to its bound",
                      ConvergenceWarning, stacklevel=4)
