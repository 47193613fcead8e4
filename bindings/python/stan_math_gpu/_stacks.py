"""How `linalg` takes stacks of matrices, and gives back the caller's kind of
array."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._core import is_small_item
from ._matrix import Matrix, together
from ._transfer import Array, download_stack, precision, upload, upload_stack

QR, EIGEN, SVD, INVERSE = range(4)  # as in decompose.cl


def like(result: Any, *arguments: Any) -> Any:
    """The result on the host, unless an argument is on the device."""
    stays = any(isinstance(a, Matrix) for a in arguments)
    if stays or not isinstance(result, Matrix):
        return result
    return np.asarray(result)


@contextmanager
def blaming(pattern: str, rename: Callable[..., Any]) -> Iterator[None]:
    """Gives the caller's own indices in an error, where the device saw the
    argument in another arrangement."""
    try:
        yield
    except LinAlgError as error:
        raise LinAlgError(re.sub(pattern, lambda found: str(rename(
            *map(int, found.groups()))), str(error))) from None


def transposed(is_so: bool) -> Any:
    return blaming(r"\[(\d+), (\d+)\](?= is)",
                   lambda i, j: [j, i] if is_so else [i, j])


def each(function: Callable[..., tuple[Matrix, ...]], a: Any,
         *more: Any) -> Any:
    """The function's results for a matrix, or stacked for a stack. It also
    gets the item's own entry of each further argument."""
    if a.ndim == 2:
        return [like(result, a) for result in function(*together(a), *more)]
    stack = a.shape[:-2]
    found = []
    for i in np.ndindex(stack):
        with blaming(r"\bA\b", lambda: f"A{list(i)}"):
            found.append(each(function, a[i],
                              *(np.broadcast_to(x, stack)[i] for x in more)))
    if not found:  # for the shapes alone
        found = [each(function, np.zeros(a.shape[-2:], a.dtype),
                      *(0 for _ in more))]
    return [np.stack(r)[:math.prod(stack)].reshape(stack + r[0].shape)
            for r in zip(*found)]


def items_of(stack: tuple[int, ...]) -> Any:
    return blaming(r"(?<=\bA)\[(\d+)\]",
                   lambda k: [int(i) for i in np.unravel_index(k, stack)])


def batched(name: str, cols: int, *stacks: Any) -> Array:
    """A function of batches, whose results have so many columns."""
    stack = np.broadcast_shapes(*(a.shape[:-2] for a in stacks))
    dtype = precision(*(a.dtype for a in stacks))
    shape = (*stack, stacks[0].shape[-2], cols)
    if any(a.size == 0 for a in stacks):
        return np.zeros(shape, dtype)
    first, *rest = (upload_stack(np.broadcast_to(a, stack + a.shape[-2:]),
                                 dtype) for a in stacks)
    with items_of(stack):
        result = getattr(first, name)(math.prod(stack), *rest)
    return download_stack(result, shape)


def binary(name: str, a: Any, b: Any) -> Any:
    """matmul or solve, where either is a stack, and b may be 1-D."""
    a, b = np.asarray(a), np.asarray(b)
    if b.ndim == 1:
        return binary(name, a, b[:, None])[..., 0]
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} do not fit")
    if a.ndim > 2 or b.size == 0 or a.size == 0:
        return batched(f"batch_{name}", b.shape[-1], a, b)
    # One matrix takes the whole stack as its columns.
    dtype = precision(a.dtype, b.dtype)
    result = getattr(upload_stack(a, dtype), name)(upload_stack(b, dtype))
    return download_stack(result, (*b.shape[:-2], len(a), b.shape[-1]))


def mirrored(a: Array, upper: bool = False) -> Array:
    """The symmetric matrices that have one half of a's."""
    is_read = np.tri(a.shape[-1], dtype=bool)
    return np.where(is_read.T if upper else is_read, a, a.swapaxes(-1, -2))


def has_small_items(a: Any) -> bool:
    """Whether one launch can decompose a stack. Another way names an entry
    that is not finite."""
    return bool(a.ndim > 2 and a.size > 0 and is_small_item(*a.shape[-2:])
                and a.dtype.kind in "biuf" and np.isfinite(a).all())


def decomposed(task: int, a: Array, is_complete: bool = False,
               floors: Any = None) -> tuple[Array, Array, Array]:
    """Q, V and the values of each item. The SVD and the inverse of a wide item
    are made from its transpose's, whose Q and V they exchange."""
    is_wide = task in (SVD, INVERSE) and a.shape[-2] < a.shape[-1]
    stack, dtype = a.shape[:-2], precision(a.dtype)
    count = math.prod(stack)
    each = np.empty(0) if floors is None else np.broadcast_to(floors, stack)
    found = upload_stack(a.swapaxes(-1, -2) if is_wide else a,
                         dtype).batch_decompose(
        count, task, is_complete, is_wide, upload(each.reshape(-1, 1), dtype))
    q, v, values = (
        download_stack(x, (*stack, x.shape[0], x.shape[1] // count))
        if is_wanted else np.empty((0, 1))
        for x, is_wanted in zip(found, (task != EIGEN, task != INVERSE,
                                        task in (EIGEN, SVD))))
    if not all(np.isfinite(x).all() for x in (q, v, values)):
        raise LinAlgError("a result is too large for the precision")
    if task == INVERSE:
        return q if is_wide else q.swapaxes(-1, -2), v, values
    return (v, q, values[..., 0]) if is_wide else (q, v, values[..., 0])
