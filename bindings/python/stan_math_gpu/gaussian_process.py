"""scikit-learn's GaussianProcessRegressor, on the device."""

from __future__ import annotations

import copy
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import base, gaussian_process
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.utils.validation import validate_data

from . import linalg
from ._core import Neighbours, Process
from ._kernels import Translation
from ._matrix import require_format
from ._search import maximise, undone_on_failure
from ._transfer import Array, download, upload
from ._vecchia import VecchiaProcess

# Neighbours are found again while the scales' ratios move by more than this.
STEADY_RATIO = 1.25
MOST_SEARCHES = 3


class _Problem:
    """The training data on the device, a kernel and alpha."""

    def __init__(self, data: list[Any], kernel: Any, alpha: Any):
        self.x, *self.targets = data
        self.kernel = Translation(kernel)
        self.alpha = np.ravel(alpha).astype(float)

    def processes(self, theta: Array) -> tuple[list[Any], Any]:
        """One for each target, and the sigmas that their gradients are by."""
        k, white = self.kernel.at(theta)
        if isinstance(self.x, Neighbours):
            near = [VecchiaProcess(k, self.x, y, self.alpha + white)
                    for y in self.targets]
            return near, near[0].sigma
        sigma = np.sqrt(self.alpha + white)
        return [Process.fit(k, self.x, y, sigma.tolist())
                for y in self.targets], sigma

    def likelihood(self, theta: Array, eval_gradient: bool) -> Any:
        try:
            fitted, sigma = self.processes(theta)
            value = sum(gp.log_marginal() for gp in fitted)
        except linalg.LinAlgError:
            return (-np.inf, 0 * theta) if eval_gradient else -np.inf
        if not eval_gradient:
            return value
        return value, sum(self.kernel.gradient(theta, gp.gradient()[0], sigma)
                          for gp in fitted)


class GaussianProcessRegressor(gaussian_process.GaussianProcessRegressor):
    """As scikit-learn's, with the same parameters, kernels and attributes.

    A kernel that the device cannot run raises ValueError, with its name.
    `L_` and `alpha_` are worked out when they are read. As in scikit-learn,
    they stay those of the fit if `kernel_` is changed afterwards.

    With `neighbors`, it uses Vecchia's approximation, in which each point is
    conditioned on so many others. Thirty are usual. It then has no `L_`, and
    no joint covariance or draws.
    """

    def __init__(self, kernel: Any = None, *, alpha: Any = 1e-10,
                 optimizer: Any = "fmin_l_bfgs_b",
                 n_restarts_optimizer: int = 0, normalize_y: bool = False,
                 copy_X_train: bool = True, n_targets: int | None = None,
                 random_state: Any = None, neighbors: int | None = None):
        super().__init__(
            kernel, alpha=alpha, optimizer=optimizer, normalize_y=normalize_y,
            n_restarts_optimizer=n_restarts_optimizer, n_targets=n_targets,
            copy_X_train=copy_X_train, random_state=random_state)
        self.neighbors = neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> GaussianProcessRegressor:
        """Fits the kernel's free hyperparameters, and factors."""
        with undone_on_failure(self):
            self._validate_params()
            self._take_data(X, y)
            self._fit_kernel()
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
        if self.neighbors is not None and not (
                isinstance(self.neighbors, numbers.Integral)
                and self.neighbors > 0):
            raise ValueError(f"neighbors is {self.neighbors!r}, but must be "
                             "None or a whole number from 1")
        self._fit_alpha = np.ravel(self.alpha).astype(float)
        self._fit_neighbors = self.neighbors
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
        restarts = self.n_restarts_optimizer
        for _ in range(MOST_SEARCHES):
            self._scales = self._present_scales()
            self._cache: dict[str, Any] = {}
            data = _Problem(self._on_device(), self.kernel_, self._fit_alpha)
            maximise(self, data.likelihood, restarts)
            moves, restarts = self._present_scales() / self._scales, 0
            if not self.neighbors or moves.max() <= STEADY_RATIO * moves.min():
                break
        self._factored_kernel = copy.deepcopy(self.kernel_)
        self.log_marginal_likelihood_value_ = sum(
            gp.log_marginal() for gp in self._fitted())

    def _present_scales(self) -> Array:
        return Translation(self.kernel_).scales_at(self.kernel_.theta,
                                                   self.X_train_.shape[1])

    def _on_device(self) -> Any:
        """X, and then each target."""
        if "data" not in self._cache:
            x, count = self.X_train_, int(self._fit_neighbors or 0)
            points = (upload(x, np.float64) if count == 0
                      else Neighbours.find(np.asfortranarray(x, float), count,
                                           self._scales.tolist()))
            self._cache["data"] = [points] + [
                upload(y[:, None], np.float64)
                for y in self.y_train_.reshape(len(x), -1).T]
        return self._cache["data"]

    def _fitted(self) -> Any:
        if "fitted" not in self._cache:
            kernel = self._factored_kernel
            problem = _Problem(self._on_device(), kernel, self._fit_alpha)
            try:
                fitted = problem.processes(kernel.theta)[0]
                fitted[0].log_marginal()
            except linalg.LinAlgError as error:
                raise linalg.LinAlgError(
                    f"{error}. For {kernel}, raise alpha") from None
            self._cache["fitted"] = fitted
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
        if self._fit_neighbors is not None:
            raise AttributeError("with neighbors there is no dense factor L_")
        k = self._factored_kernel(self.X_train_)
        k[np.diag_indices_from(k)] += self._fit_alpha
        return linalg.cholesky(k)

    def __getstate__(self) -> dict[str, Any]:
        state = {**super().__getstate__(), "format": 1}
        if self.neighbors or state.get("_fit_neighbors"):
            state["format"] = 2
        return {**state, "_cache": {}} if "_cache" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_format(state)
        super().__setstate__({k: v for k, v in state.items() if k != "format"})
        self.__dict__.setdefault("neighbors", None)
        if "X_train_" in state:  # format 1 need not have these
            self.__dict__.setdefault("_fit_neighbors", None)
            self.__dict__.setdefault("_fit_alpha",
                                     np.ravel(self.alpha).astype(float))
            self.__dict__.setdefault("_factored_kernel",
                                     copy.deepcopy(self.kernel_))
