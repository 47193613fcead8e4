"""Functions for `value_and_grad`, as functions of JAX."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from ._foreign import differentiate


def wrap(f: Callable[..., Any]) -> Callable[..., Any]:
    """f as a function of JAX's arrays that has first derivatives, also under
    `jit` and `vmap`. Arrays of integers are constants. As elsewhere in JAX, an
    argument outside its range gives NaN."""

    @functools.wraps(f)
    def wrapped(*given: Any) -> Any:
        arguments = [jax.numpy.asarray(x) for x in given]
        wanted = [k for k, x in enumerate(arguments)
                  if jax.numpy.issubdtype(x.dtype, np.floating)]
        dtype = jax.numpy.result_type(0.0, *(arguments[k] for k in wanted))
        shapes = [jax.ShapeDtypeStruct(shape, dtype)
                  for shape in ((), *(arguments[k].shape for k in wanted))]

        def on_host(*arrays: Any) -> list[Any]:
            try:
                value, slopes = differentiate(
                    f, [np.asarray(x) for x in arrays], wanted)
            except np.linalg.LinAlgError:
                return [np.full(x.shape, np.nan, dtype) for x in shapes]
            return [np.asarray(x, dtype) for x in (value, *slopes)]

        def both(*arrays: Any) -> Any:
            return jax.pure_callback(on_host, shapes, *arrays,
                                     vmap_method="sequential")

        def with_tangent(arrays: Any, tangents: Any) -> Any:
            value, *slopes = both(*arrays)
            return value, sum((d * tangents[k]).sum()
                              for k, d in zip(wanted, slopes))

        value = jax.custom_jvp(lambda *arrays: both(*arrays)[0])
        value.defjvp(with_tangent)
        return value(*arguments)

    return wrapped
