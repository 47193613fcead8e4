"""scikit-learn's GaussianProcessClassifier, on the device."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn import base, gaussian_process, multiclass
from sklearn.gaussian_process._gpc import (
    _BinaryGaussianProcessClassifierLaplace)
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import cov, linalg, stats
from ._core import Laplace, Term
from ._kernels import Translation
from ._matrix import Matrix, require_format
from ._search import maximise, undone_on_failure
from ._transfer import Array, download
from ._variable import value_and_grad

MOST_CROSS_COVARIANCES = 2**25  # at a time


class _Binary(_BinaryGaussianProcessClassifierLaplace):
    """Two classes. scikit-learn's own code turns the latent mean and variance
    into probabilities. Pickles hold this class's name and its module's."""

    def fit(self, X: Array, y: Array) -> _Binary:
        self.classes_, self.y_train_ = np.unique(y, return_inverse=True)
        self.X_train_ = np.array(X, float) if self.copy_X_train else X
        self.kernel_ = (
            ConstantKernel(1.0, "fixed") * RBF(1.0, "fixed")
            if self.kernel is None else base.clone(self.kernel))
        self._cache: dict[str, Any] = {}
        maximise(self, self.log_marginal_likelihood, self.n_restarts_optimizer)
        self._theta = self.kernel_.theta
        self.log_marginal_likelihood_value_ = self._fitted().log_marginal()
        return self

    def _on_device(self) -> Any:
        if "data" not in self._cache:
            self._cache["data"] = (Matrix(self.X_train_, float),
                                   Matrix(self.y_train_, float))
        return self._cache["data"]

    def _likelihood(self, f: Any) -> Any:
        return stats.pointwise.bernoulli_logit_lpmf(self._on_device()[1], f)

    def _covariance(self) -> tuple[cov.Function, float]:
        """That of the fit, and the variance of its white noise."""
        kernel = Translation(self.kernel_)
        k, white = kernel.at(self._theta)
        values = np.array(kernel.signal_at(self._theta)[1])
        return cov.Function(k, (values,)), white

    def _fitted(self) -> Laplace:
        if "fitted" not in self._cache:
            k, white = self._covariance()
            prior = stats.add_diag(k(self._on_device()[0]), white)
            self._cache["fitted"] = Term.laplace(
                stats.traced_likelihood(self._likelihood), prior._term())
        fitted: Laplace = self._cache["fitted"]
        return fitted

    def log_marginal_likelihood(self, theta: ArrayLike | None = None,
                                eval_gradient: bool = False,
                                clone_kernel: bool = True) -> Any:
        if theta is None:
            return super().log_marginal_likelihood(None, eval_gradient)
        logs, kernel = np.asarray(theta, float), Translation(self.kernel_)
        if not clone_kernel:
            self.kernel_.theta = logs
        k, white = kernel.at(logs)

        def marginal(parameters: Any, noise: Any) -> Any:
            signal = cov.Function(k, (parameters,))(self._on_device()[0])
            return stats.laplace_marginal(self._likelihood,
                                          stats.add_diag(signal, noise))

        values = np.array(kernel.signal_at(logs)[1])
        try:
            if not eval_gradient:
                return marginal(values, white)
            value, (slopes, by_white) = value_and_grad(marginal)(values, white)
        except linalg.LinAlgError:
            return (-np.inf, 0 * logs) if eval_gradient else -np.inf
        return value, kernel.gradient(logs, [*slopes, 2 * by_white],
                                      np.ones(1))

    def latent_mean_and_variance(self, X: ArrayLike) -> tuple[Array, Array]:
        check_is_fitted(self)
        x, (k, _) = np.asarray(X, float), self._covariance()
        prior = self.kernel_.clone_with_theta(self._theta).diag
        step = max(MOST_CROSS_COVARIANCES // len(self.X_train_), 1)
        parts = [self._fitted().predict(k(self._on_device()[0], part)._handle,
                                        Matrix(prior(part), float)._handle)
                 for part in np.split(x, range(step, len(x), step))]
        mean, variance = (np.vstack([download(h) for h in each])[:, 0]
                          for each in zip(*parts))
        return mean, variance

    def predict(self, X: ArrayLike) -> Any:
        return self.classes_[1 * (self.latent_mean_and_variance(X)[0] > 0)]

    @property
    def pi_(self) -> Any:
        return expit(download(self._fitted().mode())[:, 0])

    @property
    def W_sr_(self) -> Any:
        return np.sqrt(self.pi_ * (1 - self.pi_))

    @property
    def L_(self) -> Any:
        root = self.W_sr_
        k = self.kernel_.clone_with_theta(self._theta)(self.X_train_)
        return linalg.cholesky(np.eye(len(k)) + root[:, None] * k * root)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_cache": {}}


class GaussianProcessClassifier(gaussian_process.GaussianProcessClassifier):
    """As scikit-learn's, with the same parameters and attributes, and the
    kernels of our GaussianProcessRegressor.

    Newton's method always runs from 0 until it converges, and the classes take
    turns on the device. So `max_iter_predict`, `warm_start` and `n_jobs`
    change nothing.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> GaussianProcessClassifier:
        """Fits the kernel's free hyperparameters, for each binary problem."""
        with undone_on_failure(self):
            self._validate_params()
            self._fit(*validate_data(self, X, y, dtype="numeric"))
        return self

    def _fit(self, x: Array, y: Array) -> None:
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        self.n_classes_ = len(self.classes_)
        if self.n_classes_ == 1:
            raise ValueError("a classifier needs 2 classes or more, but y has "
                             f"only 1 class, {self.classes_[0]}")
        shared = _Binary().get_params(deep=False)
        model: Any = _Binary(**{name: getattr(self, name) for name in shared})
        if self.n_classes_ > 2:
            model = (multiclass.OneVsRestClassifier(model)
                     if self.multi_class == "one_vs_rest"
                     else multiclass.OneVsOneClassifier(model))
        self.base_estimator_ = model.fit(x, y)
        self.log_marginal_likelihood_value_ = np.mean([
            binary.log_marginal_likelihood_value_
            for binary in getattr(model, "estimators_", [model])])

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "format": 2}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_format(state)
        super().__setstate__({k: v for k, v in state.items() if k != "format"})


GaussianProcessClassifier.__module__ = "stan_math_gpu"  # which pickles hold
