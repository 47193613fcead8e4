"""numpy.linalg on the device, in its names, shapes and errors.

Results are ndarrays, or stay on the device if an argument is a Matrix. They
are float32 if all arguments are, and else float64. A matrix to factor that is
not finite, or is singular to working precision, raises LinAlgError. All but
`lstsq`, `cond` and `matrix_rank` take the Variables of `value_and_grad`.
"""

import math
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import ArrayLike

from . import _stacks
from ._core import has_fp64
from ._matrix import Matrix, as_array, together, wrap
from ._operand import as_operand, leader, whole
from ._solves import cho_factor, cho_solve, solve_triangular
from ._transfer import Array, download, precision, upload_stack

__all__ = ["LinAlgError", "cho_factor", "cho_solve", "cholesky", "cond", "det",
           "eigh", "eigvalsh", "inv", "lstsq", "matmul", "matrix_rank", "norm",
           "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd",
           "svdvals"]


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
    a = as_operand(values)
    if a.ndim < 2 or (square and a.shape[-1] != a.shape[-2]):
        raise LinAlgError(f"the shape is {a.shape}, but must end in that of "
                          f"a {'square ' * square}matrix")
    return a


def _is_traced(*operands: Any) -> bool:
    lead = leader(operands)
    return lead is not None and bool(lead._is_traced)


def _symmetric(m: Any, upper: bool = False) -> Any:
    """The symmetric matrices that have one half of m's."""
    if m.ndim > 2:
        return _stacks.mirrored(m, upper)
    return whole(methodcaller("mirrored"), 2, m.T if upper else m)


def matmul(x1: ArrayLike, x2: ArrayLike) -> Any:
    """The product of matrices, vectors or stacks."""
    a, b = as_operand(x1), as_operand(x2)
    if min(a.ndim, b.ndim) == 0:
        raise ValueError("matmul takes no number")
    if leader([a, b]) is not None and max(a.ndim, b.ndim) <= 2:
        return a @ b
    if a.dtype == b.dtype == bool:
        return matmul(a.astype(np.float32), b.astype(np.float32)) > 0
    if max(a.ndim, b.ndim) <= 2:
        left, right = together(a, b)
        return _stacks.like(left @ right)
    if a.ndim == 1:
        return _stacks.binary("matmul", np.asarray(a)[None], b)[..., 0, :]
    return _stacks.binary("matmul", a, b)


def solve(a: ArrayLike, b: ArrayLike) -> Any:
    """x with a x = b. As in NumPy 2, only a 1-D b is a vector."""
    left, right = _matrices(a, square=True), as_operand(b)
    if right.ndim == 0:
        raise ValueError("solve: b is a number, but must be an array")
    if _is_traced(left, right):
        return whole("mdivide_left", right.ndim, left, right)
    if max(left.ndim, right.ndim) > 2:
        return _stacks.binary("solve", left, right)
    m, y = together(left, right)
    return _stacks.like(wrap(m._handle.solve(y._handle), y.ndim), a, b)


def cholesky(a: ArrayLike, *, upper: bool = False) -> Any:
    """The lower factor from a's lower half, or the upper from the upper."""
    m = _matrices(a, square=True)
    with _stacks.transposed(upper):
        if m.ndim > 2:
            factors = _stacks.batched("batch_cholesky", m.shape[-1],
                                      _symmetric(m, upper))
            return factors.swapaxes(-1, -2) if upper else factors
        if _is_traced(m):
            lower = whole("cholesky_decompose", 2, _symmetric(m, upper))
        else:
            given, = together(m)
            lower = wrap((given.T if upper else given)._handle.cholesky())
    return _stacks.like(lower.T if upper else lower, a)


def inv(a: ArrayLike) -> Any:
    """The inverse."""
    m = _matrices(a, square=True)
    if m.ndim > 2:
        return _stacks.batched("batch_inv", m.shape[-1], m)
    if _is_traced(m):
        return whole("inverse", 2, m)
    return _stacks.like(wrap(together(m)[0]._handle.inv()), a)


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    m = _matrices(a, square=True)
    dtype, stack = precision(m.dtype), m.shape[:-2]
    if _is_traced(m):
        return SlogdetResult(m._term().stored().slogdet()[0],
                             whole("log_determinant", 0, m))
    if m.ndim == 2:
        both = together(m)[0]._handle.slogdet()
        return SlogdetResult(*map(dtype.type, both))
    if m.size == 0:
        return SlogdetResult(np.ones(stack, dtype), np.zeros(stack, dtype))
    with _stacks.items_of(stack):
        columns = upload_stack(m, dtype).batch_slogdet(math.prod(stack))
    return SlogdetResult(*(download(c).reshape(stack) for c in columns))


def det(a: ArrayLike) -> Any:
    """The determinant."""
    sign, logarithm = slogdet(a)
    return sign * np.exp(logarithm)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Q and R, or for the mode "r" R alone. R's diagonal is not negative."""
    m, mode = _matrices(a), mode.strip().lower()
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"mode is {mode!r}; use reduced, complete or r")
    is_complete = mode == "complete"
    if _is_traced(m) and not is_complete:
        q, r = whole("qr_thin_Q", 2, m), whole("qr_thin_R", 2, m)
    elif _stacks.has_small_items(m):
        q, r, _ = _stacks.decomposed(_stacks.QR, m, is_complete)
    elif mode == "r":
        return _stacks.each(lambda x: (wrap(x._handle.qr_r()),), m)[0]
    else:
        q, r = _stacks.each(
            lambda x: tuple(map(wrap, x._handle.qr(is_complete))), m)
    return r if mode == "r" else QRResult(q, r)


def _eigen(a: ArrayLike, which: str, with_vectors: bool) -> Any:
    m, half = _matrices(a, square=True), which.strip().upper()
    if half not in ("L", "U"):
        raise ValueError(f"UPLO is {which!r}, but must be L or U")
    upper = half == "U"
    if _is_traced(m):
        s = _symmetric(m, upper)
        return (whole("eigenvalues_sym", 1, s),
                whole("eigenvectors_sym", 2, s) if with_vectors else None)
    if m.ndim > 2 and _stacks.has_small_items(s := _symmetric(m, upper)):
        return _stacks.decomposed(_stacks.EIGEN, s)[:0:-1]

    def decompose(x: Matrix) -> tuple[Matrix, ...]:
        handle = (x.T if upper else x)._handle
        with _stacks.transposed(upper):
            found = handle.eigh() if with_vectors else [handle.eigvalsh()]
        return tuple(map(wrap, found, (1, 2)))

    return _stacks.each(decompose, m)


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Any:
    """The rising eigenvalues of a symmetric matrix, from one half of it."""
    return _eigen(a, UPLO, False)[0]


def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """Those eigenvalues, and their vectors as columns."""
    return EighResult(*_eigen(a, UPLO, True))


def _completed(u: Matrix) -> Matrix:
    """Orthonormal columns, with those that make them a square."""
    rows, cols = u.shape
    if rows == cols:
        return u
    return wrap(u._handle.append_col(qr(u, "complete").Q[:, cols:]._handle))


def _whole(a: ArrayLike, hermitian: bool) -> Any:
    m = _matrices(a, square=hermitian)
    if not hermitian:
        return m
    return _stacks.mirrored(m) if leader([m]) is None else _symmetric(m)


def svdvals(x: ArrayLike) -> Any:
    """The falling singular values."""
    m = _matrices(x)
    if _is_traced(m):
        return whole("singular_values", 1, m)
    if _stacks.has_small_items(m):
        return _stacks.decomposed(_stacks.SVD, m)[2]
    return _stacks.each(lambda a: (wrap(a._handle.svdvals(), 1),), m)[0]


def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True,
        hermitian: bool = False) -> Any:
    """U, the falling singular values, and Vh. With `hermitian`, only a's
    lower half is read."""
    def decompose(x: Matrix) -> tuple[Matrix, ...]:
        u, s, v = map(wrap, x._handle.svd(), (2, 1, 2))
        return (_completed(u), s, _completed(v).T) if full_matrices else (
            u, s, v.T)

    m = _whole(a, hermitian)
    if not compute_uv:
        return svdvals(m)
    if _is_traced(m) and (not full_matrices or m.shape[0] == m.shape[1]):
        return SVDResult(whole("svd_U", 2, m), svdvals(m),
                         whole("svd_V", 2, m).T)
    if _stacks.has_small_items(m):
        u, v, s = _stacks.decomposed(_stacks.SVD, m, full_matrices)
        return SVDResult(u, s, v.swapaxes(-1, -2))
    return SVDResult(*_stacks.each(decompose, m))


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
        left, right, _, _ = _truncated(m._handle, limit)
        return (left @ right,)

    limits = [x for x in (rcond, rtol) if x is not None]
    if len(limits) > 1:
        raise ValueError("pinv takes rcond or rtol, but not both")
    given = _whole(a, hermitian)
    if _is_traced(given) and not limits:
        return whole("generalized_inverse", 2, given)
    if _stacks.has_small_items(given):
        return _stacks.decomposed(_stacks.INVERSE, given, False, *limits)[0]
    return _stacks.each(invert, given, *limits)[0]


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
        squares = np.array(((y - m @ x) ** 2).sum(axis=0), dtype, ndmin=1)
    return (_stacks.like(x.astype(dtype), a, b), squares, rank,
            values.astype(dtype))


def matrix_rank(A: ArrayLike, tol: ArrayLike | None = None,
                hermitian: bool = False, *,
                rtol: ArrayLike | None = None) -> Any:
    """The number of singular values above tol, or above rtol times the
    largest. The default is NumPy's."""
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank takes tol or rtol, but not both")
    if np.ndim(A) < 2:
        return int(np.any(as_array(A) != 0))
    values = np.asarray(svdvals(_whole(A, hermitian)))
    if rtol is None:
        rtol = max(np.shape(A)[-2:]) * np.finfo(values.dtype).eps
    limit = values.max(-1, initial=0) * np.asarray(rtol)
    return (values > np.expand_dims(limit if tol is None else tol, -1)).sum(-1)


def _vector_norm(x: Any, order: Any, axis: int, keepdims: bool) -> Any:
    if isinstance(order, str):
        raise ValueError(f"the order {order!r} is for matrices")
    sizes = abs(x) * 1.0
    if order in (np.inf, -np.inf):
        pick = sizes.max if order > 0 else sizes.min
        return pick(axis, keepdims=keepdims)
    if order in (0, 1):
        return (sizes if order else (x != 0) * 1.0).sum(axis,
                                                        keepdims=keepdims)
    power = 2 if order is None else order
    return (sizes**power).sum(axis, keepdims=keepdims) ** (1 / power)


def _matrix_norm(x: Any, order: Any) -> Any:
    if order in (None, "fro", "f"):
        return (whole("norm2", 0, x) if leader([x]) is not None
                else np.sqrt((x * 1.0 * x).sum((-2, -1))))
    if order in (1, -1, np.inf, -np.inf):
        sizes = (abs(x) * 1.0).sum(-2 if abs(order) == 1 else -1)
    elif order in (2, -2, "nuc"):
        sizes = svdvals(x)
    else:
        raise ValueError(f"a matrix has no norm of the order {order!r}")
    return (sizes.sum(-1) if order == "nuc" else sizes.max(-1) if order > 0
            else sizes.min(-1))


def norm(x: ArrayLike, ord: Any = None, axis: Any = None,
         keepdims: bool = False) -> Any:
    """A norm of a vector or a matrix, or of each along one or two axes. Of an
    array on the host, the device finds only the singular values."""
    a = as_operand(x)
    if a.size == 0 or (leader([a]) is None and ord not in (2, -2, "nuc")):
        return np.linalg.norm(np.asarray(a), ord, axis, keepdims)
    axes = [*range(a.ndim)] if axis is None else np.ravel(axis).tolist()
    if len(axes) == 1 and (a.ndim > 1 or ord is not None):
        return _vector_norm(a, ord, axes[0], keepdims)
    if a.ndim > 0 and len({k % a.ndim for k in axes}) not in (2, a.ndim):
        raise ValueError(f"a norm is along one or two axes, not {axes}")
    if a.ndim > 2:
        found = _matrix_norm(np.moveaxis(a, axes, (-2, -1)), ord)
        return np.expand_dims(found, axes) if keepdims else found
    is_flipped = a.ndim == 2 and axes[0] % 2 == 1
    found = _matrix_norm(a.T if is_flipped else a, ord)
    return found[(None,) * a.ndim] if keepdims else found


def cond(x: ArrayLike, p: Any = None) -> Any:
    """The condition number, by default in the 2-norm. That of a singular
    matrix is infinite."""
    m = _matrices(x, square=p not in (None, 2, -2))
    if 0 in m.shape[-2:]:
        raise LinAlgError("an empty matrix has no condition number")
    if p in (None, 2, -2):
        values = np.asarray(svdvals(m))
        first, last = values[..., 0], values[..., -1]
        with np.errstate(all="ignore"):
            ratio = last / first if p == -2 else first / last
        return np.where(np.isnan(ratio), np.inf, ratio)[()]
    try:
        return _matrix_norm(m, p) * _matrix_norm(inv(m), p)
    except LinAlgError as error:
        if "singular" not in str(error):
            raise
    return np.inf if m.ndim == 2 else np.array([cond(a, p) for a in m])
