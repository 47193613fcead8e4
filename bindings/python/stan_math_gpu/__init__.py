"""Dense linear algebra and Gaussian processes on the GPU, through OpenCL.

The first call that needs the device starts it; importing does not.
"""

from importlib import import_module, metadata
from typing import TYPE_CHECKING, Any

from . import linalg
from ._cmdstan import cmdstan_options, get_include
from ._core import DeviceError, device
from ._matrix import Matrix

if TYPE_CHECKING:
    from .gaussian_process import GaussianProcessRegressor  # noqa: F401

__all__ = ["DeviceError", "GaussianProcessRegressor", "Matrix",
           "cmdstan_options", "device", "get_include", "linalg"]
__version__ = metadata.version("stan-math-gpu")


def __getattr__(name: str) -> Any:
    # Only the regressor needs scikit-learn.
    if name == "GaussianProcessRegressor":
        return getattr(import_module(".gaussian_process", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
