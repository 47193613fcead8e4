"""A process by Vecchia's approximation, with the methods of an exact one."""

from functools import cached_property

import numpy as np

from ._core import Covariance, Handle, Neighbours
from ._transfer import Array, download, upload


class VecchiaProcess:
    def __init__(self, k: Covariance, points: Neighbours, y: Handle,
                 variances: Array):
        """The noise has one variance, or one for each point."""
        least = variances.min()
        self.sigma = float(np.sqrt(least))
        own = variances[:0 if len(variances) == 1 else None] - least
        noise = upload(np.column_stack([np.ones_like(own), own]), np.float64)
        self._points, self._model = points, (k, y, self.sigma, noise)

    @cached_property
    def _likelihood(self) -> tuple[float, tuple[list[float], Handle]]:
        return self._points.gradient(*self._model)

    def log_marginal(self) -> float:
        return self._likelihood[0]

    def gradient(self) -> tuple[list[float], Handle]:
        return self._likelihood[1]

    def predict(self, x: Handle) -> tuple[Handle, Handle]:
        return self._points.predict(*self._model, download(x))

    def predict_mean(self, x: Handle) -> Handle:
        return self.predict(x)[0]

    def predict_covariance(self, x: Handle) -> Handle:
        raise ValueError("with neighbors, each new point is predicted alone. "
                         "Use return_std")
