"""scikit-learn's GaussianProcessRegressor, on the device."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn import base, gaussian_process
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.utils.validation import check_random_state, validate_data

from . import linalg
from ._core import Handle, Process
from ._kernels import Translation
from ._matrix import FORMAT, require_format
from ._transfer import Array, download, upload


class _Problem:
    """The training data on the device, a kernel and alpha."""

    def __init__(self, data: list[Handle], kernel: Any, alpha: Any):
        self.x, *self.targets = data
        self.kernel = Translation(kernel)
        self.alpha = np.ravel(alpha).astype(float)

    def processes(self, theta: Array) -> tuple[list[Process], Array]:
        """One for each target, and the noise's standard deviations."""
        k, white = self.kernel.at(theta)
        sigma = np.sqrt(self.alpha + white)
        return [Process.fit(k, self.x, y, sigma.tolist())
                for y in self.targets], sigma

    def likelihood(self, theta: Array, eval_gradient: bool) -> Any:
        try:
            fitted, sigma = self.processes(theta)
        except linalg.LinAlgError:
            return (-np.inf, 0 * theta) if eval_gradient else -np.inf
        value = sum(gp.log_marginal() for gp in fitted)
        if not eval_gradient:
            return value
        return value, sum(self.kernel.gradient(theta, gp.gradient()[0], sigma)
                          for gp in fitted)


class GaussianProcessRegressor(
        gaussian_process.GaussianProcessRegressor):  # type: ignore[misc]
    """As scikit-learn's, with the same parameters, kernels and attributes.

    A kernel that the device cannot run raises ValueError, with its name.
    `L_` and `alpha_` are worked out when they are read. As in scikit-learn,
    they stay those of the fit if `kernel_` is changed afterwards.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> GaussianProcessRegressor:
        """Fits the kernel's free hyperparameters, and factors."""
        before = dict(vars(self))
        try:
            self._validate_params()
            self._take_data(X, y)
            self._fit_kernel()
        except BaseException:  # an interrupt too leaves the model as it was
            self.__dict__ = before
            raise
        return self

    def _take_data(self, X: ArrayLike, y: ArrayLike) -> None:
        x, targets = validate_data(self, X, y, multi_output=True,
                                   y_numeric=True, dtype="numeric")
        count = targets[0].size
        if self.n_targets not in (None, count):
            raise ValueError(
                f"y has {count} targets, but n_targets is {self.n_targets}")
        if np.size(self.alpha) not in (1, len(x)):
            raise ValueError(f"alpha has {np.size(self.alpha)} entries, but "
                             f"must have 1, or {len(x)} as y has")
        self._fit_alpha = np.ravel(self.alpha).astype(float)
        self._y_train_mean, self._y_train_std = np.zeros(count), np.ones(count)
        if self.normalize_y:
            spread = np.std(targets, axis=0)
            self._y_train_mean = np.mean(targets, axis=0)
            least = 0 if targets.ndim == 1 else 10 * np.finfo(spread.dtype).eps
            self._y_train_std = np.where(spread > least, spread, 1.0)
            targets = (targets - self._y_train_mean) / self._y_train_std
        self.X_train_ = x.copy() if self.copy_X_train else x
        self.y_train_ = targets.copy() if self.copy_X_train else targets

    def _fit_kernel(self) -> None:
        self.kernel_ = (ConstantKernel() * RBF() if self.kernel is None
                        else base.clone(self.kernel))
        self._cache: dict[str, Any] = {}
        data = _Problem(self._on_device(), self.kernel_, self._fit_alpha)
        if self.optimizer is not None and self.kernel_.n_dims > 0:
            def loss(theta: Array, eval_gradient: bool = True) -> Any:
                found = data.likelihood(theta, eval_gradient)
                return (-found[0], -found[1]) if eval_gradient else -found

            bounds = self.kernel_.bounds
            if self.n_restarts_optimizer and not np.isfinite(bounds).all():
                raise ValueError("n_restarts_optimizer needs finite bounds")
            random = check_random_state(self.random_state)
            starts = [self.kernel_.theta] + [
                random.uniform(*bounds.T)
                for _ in range(self.n_restarts_optimizer)]
            ends = [self._descend(loss, start, bounds) for start in starts]
            self.kernel_.theta = min(ends, key=lambda end: float(end[1]))[0]
            if np.isclose(bounds, self.kernel_.theta[:, None]).any():
                warnings.warn(f"a hyperparameter of {self.kernel_} is close "
                              "to its bound", ConvergenceWarning, stacklevel=3)
        self._factored_kernel = copy.deepcopy(self.kernel_)
        self.log_marginal_likelihood_value_ = sum(
            gp.log_marginal() for gp in self._fitted())

    def _descend(self, loss: Callable[..., Any], start: Array,
                 bounds: Array) -> Any:
        """The best theta, and its loss."""
        if callable(self.optimizer):
            return self.optimizer(loss, start, bounds=bounds)
        end = minimize(loss, start, method="L-BFGS-B", jac=True, bounds=bounds)
        if not end.success:
            warnings.warn(f"L-BFGS-B did not converge: {end.message}",
                          ConvergenceWarning, stacklevel=4)
        return end.x, end.fun

    def _on_device(self) -> Any:
        """X, and then each target."""
        if "data" not in self._cache:
            targets = self.y_train_.reshape(len(self.X_train_), -1)
            self._cache["data"] = [
                upload(a, np.float64)
                for a in (self.X_train_, *(y[:, None] for y in targets.T))]
        return self._cache["data"]

    def _fitted(self) -> Any:
        if "fitted" not in self._cache:
            kernel = self._factored_kernel
            problem = _Problem(self._on_device(), kernel, self._fit_alpha)
            try:
                self._cache["fitted"] = problem.processes(kernel.theta)[0]
            except linalg.LinAlgError as error:
                raise linalg.LinAlgError(
                    f"{error}. For {kernel}, raise alpha") from None
        return self._cache["fitted"]

    def _new_noise(self) -> float | None:
        """The white noise of `kernel_`, unless its signal is not the fit's."""
        now, then = self.kernel_, self._factored_kernel
        try:
            kernel = Translation(now)
        except ValueError:
            return None
        found = kernel.signal_at(now.theta)
        wanted = Translation(then).signal_at(then.theta)
        return kernel.at(now.theta)[1] if found == wanted else None

    def log_marginal_likelihood(self, theta: ArrayLike | None = None,
                                eval_gradient: bool = False,
                                clone_kernel: bool = True) -> Any:
        """The log likelihood at theta, or at the fit; and its gradient."""
        if theta is None:
            if eval_gradient:
                raise ValueError("eval_gradient needs a theta")
            return self.log_marginal_likelihood_value_
        logs = np.asarray(theta, float)
        if not clone_kernel:
            self.kernel_.theta = logs
        problem = _Problem(self._on_device(), self.kernel_, self.alpha)
        return problem.likelihood(logs, eval_gradient)

    def predict(self, X: ArrayLike, return_std: bool = False,
                return_cov: bool = False) -> Any:
        """The posterior mean, with its standard deviation or covariance."""
        white = self._new_noise() if hasattr(self, "X_train_") else None
        if white is None or (return_std and return_cov):
            return super().predict(X, return_std, return_cov)
        x = upload(validate_data(self, X, reset=False), np.float64)
        fitted = self._fitted()
        mean = np.hstack([download(gp.predict_mean(x)) for gp in fitted])
        results = [mean * self._y_train_std + self._y_train_mean]
        try:
            if return_std:
                variance = download(fitted[0].predict(x)[1])
                results.append(np.sqrt(variance + white) * self._y_train_std)
            if return_cov:
                joint = download(fitted[0].predict_covariance(x))
                joint[np.diag_indices_from(joint)] += white
                results.append(joint[..., None] * self._y_train_std**2)
        except linalg.LinAlgError:  # a negative variance, which it warns of
            return super().predict(X, return_std, return_cov)
        if len(fitted) == 1:
            results = [r[..., 0] for r in results]
        return tuple(results) if len(results) > 1 else results[0]

    @property
    def alpha_(self) -> Array:
        """K^-1 y."""
        d_y = [download(gp.gradient()[1]) for gp in self._fitted()]
        return -np.hstack(d_y).reshape(self.y_train_.shape)

    @property
    def L_(self) -> Any:
        """The Cholesky factor of K."""
        k = self._factored_kernel(self.X_train_)
        k[np.diag_indices_from(k)] += self._fit_alpha
        return linalg.cholesky(k)

    def __getstate__(self) -> dict[str, Any]:
        state = {**super().__getstate__(), "format": FORMAT}
        return {**state, "_cache": {}} if "_cache" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_format(state)
        super().__setstate__({k: v for k, v in state.items() if k != "format"})
        if "X_train_" in state:  # format 1 need not have these
            self.__dict__.setdefault("_fit_alpha",
                                     np.ravel(self.alpha).astype(float))
            self.__dict__.setdefault("_factored_kernel",
                                     copy.deepcopy(self.kernel_))
