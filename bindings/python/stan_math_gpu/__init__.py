"""Dense linear algebra and Gaussian processes on the GPU, through OpenCL.

The first call that needs the device starts it; importing does not.
"""

from importlib import import_module, metadata
from typing import TYPE_CHECKING, Any

from . import cov, linalg, stats
from ._cmdstan import bridgestan_options, cmdstan_options, get_include
from ._core import DeviceError, device
from ._driver import offer_cpu_driver
from ._matrix import Matrix
from ._variable import Variable, value_and_grad

if TYPE_CHECKING:
    from ._classifier import GaussianProcessClassifier  # noqa: F401
    from .gaussian_process import GaussianProcessRegressor  # noqa: F401

__all__ = ["DeviceError", "GaussianProcessClassifier",
           "GaussianProcessRegressor", "Matrix", "Variable",
           "bridgestan_options", "cmdstan_options", "cov", "device",
           "get_include", "linalg", "stats", "value_and_grad"]
__version__ = metadata.version("stan-math-gpu")

offer_cpu_driver()

_HOMES = {"GaussianProcessClassifier": "._classifier",
          "GaussianProcessRegressor": ".gaussian_process"}


def __getattr__(name: str) -> Any:
    # Only these need scikit-learn, JAX or PyTorch.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    if name in ("jax", "torch"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
