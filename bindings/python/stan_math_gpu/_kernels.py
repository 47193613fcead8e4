"""scikit-learn's kernels as the library's covariance functions.

Each parameter is a constant times a power of the entries of exp(theta), so a
kernel is translated once, and the chain rule is a product of matrices.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from sklearn.gaussian_process import kernels

from ._core import Covariance
from ._transfer import Array

MATERN = {0.5: "exponential", 1.5: "matern32", 2.5: "matern52",
          np.inf: "exp_quad"}
LEAST_AMPLITUDE = 1e-150  # stands for 0, which cov::constant refuses
LOG_OF_ZERO = -1e4  # finite, so that a power of 0 still gives 1


@dataclass(frozen=True)
class Monomial:
    """factor times the product of exp(theta) ** powers, or least if more."""

    factor: float
    powers: Array
    least: float = 0.0

    def __mul__(self, other: Monomial) -> Monomial:
        return Monomial(self.factor * other.factor, self.powers + other.powers)


@dataclass(frozen=True)
class Part:
    """A covariance plus white noise; sums are lists."""

    signal: Covariance | None
    parameters: list[Monomial]
    variance: list[Monomial] | None  # the signal's, if the same everywhere
    white: list[Monomial]
    form: str = ""  # the signal's terms and operations

    def __add__(self, other: Part) -> Part:
        signals = [p.signal for p in (self, other) if p.signal]
        variance = None
        if self.variance is not None and other.variance is not None:
            variance = self.variance + other.variance
        return Part(reduce(Covariance.__add__, signals) if signals else None,
                    self.parameters + other.parameters, variance,
                    self.white + other.white,
                    f"({self.form}+{other.form})" if len(signals) == 2
                    else self.form + other.form)

    def __mul__(self, other: Part) -> Part:
        white = products(self.white, other.white)
        for a, b in ((self, other), (other, self)):
            if a.white and b.variance is None:
                raise ValueError("stan_math_gpu cannot run a WhiteKernel "
                                 "times a DotProduct")
            white += products(a.white, b.variance or [])
        if not (self.signal and other.signal):
            return Part(None, [], [], white)
        variance = None
        if self.variance is not None and other.variance is not None:
            variance = products(self.variance, other.variance)
        return Part(self.signal * other.signal,
                    self.parameters + other.parameters, variance, white,
                    f"({self.form}*{other.form})")


def products(left: list[Monomial], right: list[Monomial]) -> list[Monomial]:
    return [a * b for a in left for b in right]


def constant(variance: Monomial) -> Part:
    root = Monomial(np.sqrt(variance.factor), variance.powers / 2,
                    LEAST_AMPLITUDE)
    return Part(Covariance.term("constant", [1]), [root], [variance], [],
                "constant")


class Translation:
    """One kernel, for any theta."""

    def __init__(self, kernel: Any):
        self._unit_powers = np.eye(kernel.n_dims)
        self._used = 0
        self._anisotropic: list[list[Monomial]] = []
        self._one = Monomial(1.0, np.zeros(kernel.n_dims))
        part = self._translate(kernel)
        if part.signal is None:
            part += constant(Monomial(0.0, self._one.powers))
        assert part.signal is not None
        self._signal, self._count = part.signal, len(part.parameters)
        self._form = part.form
        both = part.parameters + part.white
        self._factors = np.array([m.factor for m in both])
        self._powers = np.array([m.powers for m in both])
        self._least = np.array([m.least for m in both])

    def at(self, theta: Array) -> tuple[Covariance, float]:
        """The covariance function, and the variance of the white noise."""
        values = self._values(theta)
        return (self._signal.with_parameters(values[:self._count].tolist()),
                float(values[self._count:].sum()))

    def scales_at(self, theta: Array, columns: int) -> Array:
        """Those that neighbours should be found in: of the term with the
        shortest, among those that have one for each column."""
        found = [np.array([m.factor * np.exp(m.powers @ theta) for m in each])
                 for each in self._anisotropic if len(each) == columns]
        return min(found, key=lambda scales: float(np.log(scales).sum()),
                   default=np.ones(columns))

    def signal_at(self, theta: Array) -> tuple[str, list[float]]:
        """Equal for kernels that differ only in their white noise."""
        return self._form, self._values(theta)[:self._count].tolist()

    def gradient(self, theta: Array, derivatives: list[float],
                 sigma: Array) -> Array:
        """By theta, from those by the parameters and then by each sigma."""
        chain = self._values(theta)
        chain[:self._count] *= derivatives[:self._count]
        if len(chain) > self._count:
            by_sigma = np.array(derivatives[self._count:])
            chain[self._count:] *= (by_sigma / (2 * sigma)).sum()
        return np.asarray(chain @ self._powers)

    def _values(self, theta: Array) -> Array:
        logs = self._powers @ np.maximum(theta, LOG_OF_ZERO)
        values = self._factors * np.exp(logs)
        return np.asarray(np.maximum(values, self._least))

    def _translate(self, kernel: Any) -> Part:
        kind = type(kernel)
        if kind is kernels.Sum:
            return self._translate(kernel.k1) + self._translate(kernel.k2)
        if kind is kernels.Product:
            return self._translate(kernel.k1) * self._translate(kernel.k2)
        if kind is kernels.Exponentiation and kernel.exponent in range(1, 9):
            factors = [self._translate(kernel.kernel)] * int(kernel.exponent)
            return reduce(Part.__mul__, factors)
        if kind is kernels.WhiteKernel:
            return Part(None, [], [], self._read(kernel, "noise_level"))
        if kind is kernels.ConstantKernel:
            return constant(*self._read(kernel, "constant_value"))
        if kind is kernels.DotProduct:
            return Part(Covariance.term("dot_prod", [1]),
                        self._read(kernel, "sigma_0"), None, [], "dot_prod")
        if kind is kernels.RationalQuadratic:
            return self._stationary(kernel, "rational_quadratic", "alpha")
        if kind is kernels.ExpSineSquared:
            return self._stationary(kernel, "periodic", "periodicity")
        if kind is kernels.RBF:
            return self._stationary(kernel, "exp_quad")
        if kind is kernels.Matern:
            return self._stationary(kernel, MATERN.get(kernel.nu, "matern"))
        raise ValueError(
            f"stan_math_gpu cannot run the {kind.__name__} kernel {kernel}. "
            "It has sums, products and whole powers up to 8 of RBF, Matern, "
            "RationalQuadratic, ExpSineSquared, DotProduct, ConstantKernel "
            "and WhiteKernel")

    def _stationary(self, kernel: Any, name: str, *more: str) -> Part:
        parameters = [self._one, *self._read(kernel, "length_scale", *more)]
        count = len(parameters) - 1 - len(more)
        if count > 1:
            self._anisotropic.append(parameters[1:count + 1])
        if name == "matern":
            if not kernel.nu > 0:
                raise ValueError(f"nu is {kernel.nu}, but must be positive")
            parameters.append(Monomial(kernel.nu, self._one.powers))
        return Part(Covariance.term(name, [1.0] * len(parameters)), parameters,
                    [self._one], [], f"{name}{count}")

    def _read(self, kernel: Any, *names: str) -> list[Monomial]:
        """Those hyperparameters. The free ones take their places in theta."""
        found = {}
        for h in kernel.hyperparameters:
            values = np.ravel(getattr(kernel, h.name))
            if not np.all(values >= 0):
                raise ValueError(f"{h.name} is negative or NaN in {kernel}")
            if h.fixed:
                found[h.name] = [Monomial(x, self._one.powers) for x in values]
            else:
                rows = self._unit_powers[self._used:][:len(values)]
                found[h.name] = [Monomial(1.0, row) for row in rows]
                self._used += len(values)
        return [m for name in names for m in found[name]]
