"""Copies between NumPy and the device."""

import numbers
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core import FloatHandle, FloatTerm, Handle, Term

Array: TypeAlias = NDArray[Any]


def precision(*dtypes: Any) -> Any:
    """float32 if that holds all the dtypes, none an integer; else float64."""
    for dtype in dtypes:
        if dtype.kind not in "biuf":
            raise TypeError(f"the entries must be real, but are {dtype}")
    narrow = all(d.kind == "f" and d.itemsize <= 4 for d in dtypes)
    return np.dtype(np.float32 if narrow else np.float64)


def host_array(values: Any) -> Array:
    """As numpy.asarray, but it reads a frame's nullable columns as numbers,
    and never drops a mask."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError("the device cannot skip masked entries. Drop them, "
                         "or give them values with filled()")
    found = np.asarray(values)
    if found.dtype != object:
        return found
    if hasattr(values, "to_numpy"):
        return np.asarray(values.to_numpy(dtype=float, na_value=np.nan))
    is_real = all(isinstance(x, numbers.Real) for x in found.flat)
    return found.astype(float) if is_real else found


def dtype_of(x: Handle | Term) -> Any:
    return np.dtype("f" if isinstance(x, (FloatHandle, FloatTerm)) else "d")


def term_class(dtype: Any) -> type[Term]:
    return FloatTerm if dtype == np.float32 else Term


def is_term(x: Handle | Term) -> bool:
    return isinstance(x, (Term, FloatTerm))


def upload(a: Array, dtype: Any) -> Handle:
    """A 2-D array. One stored by rows is sent as it lies, and transposed."""
    if a.flags.c_contiguous and not a.flags.f_contiguous:
        return upload(a.T, dtype).transpose()
    kind = FloatHandle if dtype == np.float32 else Handle
    return kind.upload(np.require(a, dtype, ["F", "A", "E"]))


def download(handle: Handle) -> Array:
    out = np.empty(handle.shape, dtype_of(handle), order="F")
    handle.download(out)
    return out


def upload_stack(a: Array, dtype: Any) -> Handle:
    """The matrices of a stack that is not empty, side by side."""
    return upload(a.swapaxes(-1, -2).reshape(-1, a.shape[-2]).T, dtype)


def download_stack(handle: Handle, shape: tuple[int, ...]) -> Array:
    *stack, rows, cols = shape
    return download(handle).T.reshape(*stack, cols, rows).swapaxes(-1, -2)
