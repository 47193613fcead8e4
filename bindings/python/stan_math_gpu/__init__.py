"""Dense linear algebra and Gaussian processes on the GPU, through OpenCL.

The first call that needs the device starts it; importing does not.
"""

from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import linalg
from ._core import DeviceError, device
from ._matrix import Matrix

if TYPE_CHECKING:
    from .gaussian_process import GaussianProcessRegressor  # noqa: F401

__all__ = ["DeviceError", "GaussianProcessRegressor", "Matrix",
           "cmdstan_options", "device", "get_include", "linalg"]
__version__ = metadata.version("stan-math-gpu")


def get_include() -> str:
    """The folder of the C++ headers."""
    return str(Path(__file__).parent / "include")


def cmdstan_options(**more: Any) -> dict[str, Any]:
    """cmdstanpy's cpp_options that run a Stan program on the device, with
    any more of your own. CmdStan's make/local needs no change."""
    return {"STAN_MATH_GPU_AUTO": True,
            "MAKEFILES": f"{get_include()}/stan/math/gpu/cmdstan/cmdstan.mk",
            **more}


def __getattr__(name: str) -> Any:
    # Only the regressor needs scikit-learn.
    if name == "GaussianProcessRegressor":
        return getattr(import_module(".gaussian_process", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
