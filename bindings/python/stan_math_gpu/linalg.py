"""numpy.linalg on the device, in its names, shapes and errors.

Results are ndarrays, or stay on the device if an argument is a Matrix. They
are float32 if all arguments are, and else float64. A matrix to factor that is
not finite, or is singular to working precision, raises LinAlgError.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import ArrayLike

from ._core import has_fp64
from ._matrix import Matrix, as_array, together, wrap
from ._transfer import Array, download, download_stack, precision, upload_stack

__all__ = ["LinAlgError", "cholesky", "det", "eigh", "eigvalsh", "inv",
           "lstsq", "matmul", "pinv", "qr", "slogdet", "solve", "svd"]


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


class QRResult(NamedTuple):
    Q: Any
    R: Any


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def _matrices(values: ArrayLike, square: bool = False) -> Any:
    a = as_array(values)
    if a.ndim < 2 or (square and a.shape[-1] != a.shape[-2]):
        raise LinAlgError(f"the shape is {a.shape}, but must end in that of "
                          f"a {'square ' * square}matrix")
    return a


def _like(result: Any, *arguments: Any) -> Any:
    """The result on the host, unless an argument is on the device."""
    stays = any(isinstance(a, Matrix) for a in arguments)
    if stays or not isinstance(result, Matrix):
        return result
    return np.asarray(result)


@contextmanager
def _blaming(pattern: str, rename: Callable[..., Any]) -> Iterator[None]:
    """Gives the caller's own indices in an error, where the device saw the
    argument in another arrangement."""
    try:
        yield
    except LinAlgError as error:
        raise LinAlgError(re.sub(pattern, lambda found: str(rename(
            *map(int, found.groups()))), str(error))) from None


def _transposed(is_so: bool) -> Any:
    return _blaming(r"\[(\d+), (\d+)\](?= is)",
                    lambda i, j: [j, i] if is_so else [i, j])


def _each(function: Callable[..., tuple[Matrix, ...]], a: Any,
          *more: Any) -> Any:
    """The function's results for a matrix, or stacked for a stack. It also
    gets the item's own entry of each further argument."""
    if a.ndim == 2:
        return [_like(result, a) for result in function(*together(a), *more)]
    stack = a.shape[:-2]
    found = []
    for i in np.ndindex(stack):
        with _blaming(r"\bA\b", lambda: f"A{list(i)}"):
            found.append(_each(function, a[i],
                               *(np.broadcast_to(x, stack)[i] for x in more)))
    if not found:  # for the shapes alone
        found = [_each(function, np.zeros(a.shape[-2:], a.dtype),
                       *(0 for _ in more))]
    return [np.stack(r)[:math.prod(stack)].reshape(stack + r[0].shape)
            for r in zip(*found)]


def _items_of(stack: tuple[int, ...]) -> Any:
    return _blaming(r"(?<=\bA)\[(\d+)\]",
                    lambda k: [int(i) for i in np.unravel_index(k, stack)])


def _batched(name: str, cols: int, *stacks: Any) -> Array:
    """A function of batches, whose results have so many columns."""
    stack = np.broadcast_shapes(*(a.shape[:-2] for a in stacks))
    dtype = precision(*(a.dtype for a in stacks))
    shape = (*stack, stacks[0].shape[-2], cols)
    if any(a.size == 0 for a in stacks):
        return np.zeros(shape, dtype)
    first, *rest = (upload_stack(np.broadcast_to(a, stack + a.shape[-2:]),
                                 dtype) for a in stacks)
    with _items_of(stack):
        result = getattr(first, name)(math.prod(stack), *rest)
    return download_stack(result, shape)


def _binary(name: str, a: Any, b: Any) -> Any:
    """matmul or solve, where either is a stack, and b may be 1-D."""
    a, b = np.asarray(a), np.asarray(b)
    if b.ndim == 1:
        return _binary(name, a, b[:, None])[..., 0]
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} do not fit")
    if a.ndim > 2 or b.size == 0 or a.size == 0:
        return _batched(f"batch_{name}", b.shape[-1], a, b)
    # One matrix takes the whole stack as its columns.
    dtype = precision(a.dtype, b.dtype)
    result = getattr(upload_stack(a, dtype), name)(upload_stack(b, dtype))
    return download_stack(result, (*b.shape[:-2], len(a), b.shape[-1]))


def matmul(x1: ArrayLike, x2: ArrayLike) -> Any:
    """The product of matrices, vectors or stacks."""
    a, b = as_array(x1), as_array(x2)
    if min(a.ndim, b.ndim) == 0:
        raise ValueError("matmul takes no number")
    if a.dtype == b.dtype == bool:
        return matmul(a.astype(np.float32), b.astype(np.float32)) > 0
    if max(a.ndim, b.ndim) <= 2:
        left, right = together(a, b)
        return _like(left @ right, a, b)
    if a.ndim == 1:
        return _binary("matmul", np.asarray(a)[None], b)[..., 0, :]
    return _binary("matmul", a, b)


def solve(a: ArrayLike, b: ArrayLike) -> Any:
    """x with a x = b. As in NumPy 2, only a 1-D b is a vector."""
    left, right = _matrices(a, square=True), as_array(b)
    if right.ndim == 0:
        raise ValueError("solve: b is a number, but must be an array")
    if max(left.ndim, right.ndim) > 2:
        return _binary("solve", left, right)
    m, y = together(left, right)
    return _like(wrap(m._handle.solve(y._handle), y.ndim), a, b)


def cholesky(a: ArrayLike, *, upper: bool = False) -> Any:
    """The lower factor from a's lower half, or the upper from the upper."""
    m = _matrices(a, square=True)
    if m.ndim == 2:
        given, = together(m)
        with _transposed(upper):
            lower = wrap((given.T if upper else given)._handle.cholesky())
        return _like(lower.T if upper else lower, a)
    is_read = np.tri(m.shape[-1], dtype=bool)
    mirrored = np.where(is_read.T if upper else is_read, m, m.swapaxes(-1, -2))
    with _transposed(upper):
        factors = _batched("batch_cholesky", m.shape[-1], mirrored)
    return factors.swapaxes(-1, -2) if upper else factors


def inv(a: ArrayLike) -> Any:
    """The inverse."""
    m = _matrices(a, square=True)
    if m.ndim > 2:
        return _batched("batch_inv", m.shape[-1], m)
    return _like(wrap(together(m)[0]._handle.inv()), a)


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    m = _matrices(a, square=True)
    dtype, stack = precision(m.dtype), m.shape[:-2]
    if m.ndim == 2:
        both = together(m)[0]._handle.slogdet()
        return SlogdetResult(*map(dtype.type, both))
    if m.size == 0:
        return SlogdetResult(np.ones(stack, dtype), np.zeros(stack, dtype))
    with _items_of(stack):
        columns = upload_stack(m, dtype).batch_slogdet(math.prod(stack))
    return SlogdetResult(*(download(c).reshape(stack) for c in columns))


def det(a: ArrayLike) -> Any:
    """The determinant."""
    sign, logarithm = slogdet(a)
    return sign * np.exp(logarithm)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Q and R, or for the mode "r" R alone. R's diagonal is not negative."""
    mode = mode.strip().lower()
    if mode == "r":
        return _each(lambda m: (wrap(m._handle.qr_r()),), _matrices(a))[0]
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode is {mode!r}; use reduced, complete or r")
    return QRResult(*_each(
        lambda m: tuple(map(wrap, m._handle.qr(mode == "complete"))),
        _matrices(a)))


def _from_half(m: Matrix, which: str, name: str) -> Any:
    """That function of a symmetric matrix, from one half of it."""
    half = which.strip().upper()
    if half not in ("L", "U"):
        raise ValueError(f"UPLO is {which!r}, but must be L or U")
    with _transposed(half == "U"):
        return getattr((m.T if half == "U" else m)._handle, name)()


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Any:
    """The rising eigenvalues of a symmetric matrix, from one half of it."""
    return _each(lambda m: (wrap(_from_half(m, UPLO, "eigvalsh"), 1),),
                 _matrices(a, square=True))[0]


def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """Those eigenvalues, and their vectors as columns."""
    return EighResult(*_each(
        lambda m: tuple(map(wrap, _from_half(m, UPLO, "eigh"), (1, 2))),
        _matrices(a, square=True)))


def _completed(u: Matrix) -> Matrix:
    """Orthonormal columns, with those that make them a square."""
    rows, cols = u.shape
    if rows == cols:
        return u
    return wrap(u._handle.append_col(qr(u, "complete").Q[:, cols:]._handle))


def _whole(m: Matrix, hermitian: bool) -> Any:
    return m._handle.mirrored() if hermitian else m._handle


def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True,
        hermitian: bool = False) -> Any:
    """U, the falling singular values, and Vh. With `hermitian`, only a's
    lower half is read."""
    def decompose(m: Matrix) -> tuple[Matrix, ...]:
        u, s, v = map(wrap, _whole(m, hermitian).svd(), (2, 1, 2))
        return (_completed(u), s, _completed(v).T) if full_matrices else (
            u, s, v.T)

    given = _matrices(a, square=hermitian)
    if compute_uv:
        return SVDResult(*_each(decompose, given))
    return _each(lambda m: (wrap(_whole(m, hermitian).svdvals(), 1),),
                 given)[0]


def _truncated(handle: Any, rcond: float | None,
               rounding: float = -1) -> tuple[Matrix, Matrix, int, Array]:
    """V / S, with zeros for the values that do not count; U^T; the rank; and
    S. Without rcond, `rounding` is the relative error of the entries."""
    u, s, v, found = handle.truncated_svd(rounding)
    values, divisors = download(s)[:, 0], np.array(found)
    if rcond is not None:
        counts = values > float(rcond) * values.max(initial=0)
        divisors = np.where(counts, values, np.inf)
    return (wrap(v) / divisors.astype(values.dtype), wrap(u).T,
            int(np.isfinite(divisors).sum()), values)


def pinv(a: ArrayLike, rcond: ArrayLike | None = None, hermitian: bool = False,
         *, rtol: ArrayLike | None = None) -> Any:
    """The Moore-Penrose inverse. Values up to rcond, or rtol, times the
    largest count as zero; by default, those that are only rounding."""
    def invert(m: Matrix, limit: float | None = None) -> tuple[Matrix]:
        left, right, _, _ = _truncated(_whole(m, hermitian), limit)
        return (left @ right,)

    limits = [x for x in (rcond, rtol) if x is not None]
    if len(limits) > 1:
        raise ValueError("pinv takes rcond or rtol, but not both")
    return _each(invert, _matrices(a, square=hermitian), *limits)[0]


def lstsq(a: ArrayLike, b: ArrayLike,
          rcond: float | None = None) -> tuple[Any, Array, int, Array]:
    """The shortest least-squares x, the residual sums of squares if a is tall
    and of full rank, the rank, and the singular values. As NumPy does, it
    works in float64, if the device can."""
    given, right = _matrices(a), as_array(b)
    if given.ndim > 2 or right.ndim not in (1, 2) or len(given) != len(right):
        raise LinAlgError(f"shapes {given.shape} and {right.shape} do not fit")
    m, y = together(given, right)
    dtype, rounding = m.dtype, -1.0
    if dtype == np.float32 and m.size > 0 and has_fp64():
        m, y = m.astype(float), y.astype(float)
        rounding = float(np.finfo(dtype).eps)
    if rcond is not None and rcond < 0:
        rcond = float(np.finfo(m.dtype).eps)
    v_over_s, ut, rank, values = _truncated(m._handle, rcond, float(rounding))
    # A power of two keeps U^T y in range.
    unit = 2.0**-64 if np.any(abs(y).sum() > np.finfo(m.dtype).max / 4) else 1
    x = v_over_s @ (ut @ (y * unit)) / unit
    squares = np.empty(0, dtype)
    if rank == m.shape[1] < len(m):
        squares = np.atleast_1d(((y - m @ x) ** 2).sum(axis=0)).astype(dtype)
    return _like(x.astype(dtype), a, b), squares, rank, values.astype(dtype)
