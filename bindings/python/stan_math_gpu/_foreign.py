"""What the wrappers for JAX and PyTorch share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._core import has_fp64
from ._variable import value_and_grad


def differentiate(f: Callable[..., Any], arguments: Sequence[Any],
                  wanted: Sequence[int]) -> tuple[float, Sequence[Any]]:
    """f's value, and its derivatives by the arguments at the wanted places.
    It works in double precision if the device can."""
    def of_wanted(*variables: Any) -> Any:
        replaced = dict(zip(wanted, variables))
        return f(*(replaced.get(k, x) for k, x in enumerate(arguments)))

    dtype = np.float64 if has_fp64() else np.float32
    found: tuple[float, Sequence[Any]] = value_and_grad(of_wanted)(
        *(np.asarray(arguments[k], dtype) for k in wanted))
    return found
