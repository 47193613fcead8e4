"""SciPy's solves with triangles and Cholesky factors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._core import Term
from ._matrix import on_any_arrays
from ._operand import as_operand


def _substitute(a: Term, b: Term, is_lower: bool, transposes: bool) -> Term:
    """The solution for one triangle of a, or for that one's transpose."""
    lower = a if is_lower else a.transpose()
    if is_lower != transposes:
        return a.call("mdivide_left_tri_low", [lower, b])
    return a.call("mdivide_right_tri_low", [b.transpose(), lower]).transpose()


def _system(a: ArrayLike, b: ArrayLike) -> tuple[Any, Any]:
    left, right = as_operand(a), as_operand(b)
    if right.ndim not in (1, 2) or left.shape != (len(right), len(right)):
        raise ValueError(f"the shapes {left.shape} and {right.shape} are not "
                         "those of a square matrix and its right-hand sides")
    return left, right


def solve_triangular(a: ArrayLike, b: ArrayLike, trans: int | str = 0,
                     lower: bool = False, unit_diagonal: bool = False,
                     overwrite_b: bool = False,
                     check_finite: bool = True) -> Any:
    """x with a x = b, or with `trans` a.T x = b, from one triangle of a. The
    last two arguments change nothing."""
    way = str(trans).strip().upper()
    if way not in ("0", "1", "2", "N", "T", "C"):
        raise ValueError(f"trans is {trans!r}; use 0, 1, 'N' or 'T'")
    left, right = _system(a, b)
    if unit_diagonal:
        left = np.where(np.eye(len(left), dtype=bool), 1, left)
    return on_any_arrays(
        lambda x, y: _substitute(x, y, lower, way not in "0N"), right.ndim,
        left, right)


def cho_factor(a: ArrayLike, lower: bool = False, overwrite_a: bool = False,
               check_finite: bool = True) -> tuple[Any, bool]:
    """The Cholesky factor from that half of a, and `lower`, for `cho_solve`.
    The factor of a Matrix stays on the device."""
    def factor(x: Term) -> Term:
        found = x.call("cholesky_decompose",
                       [(x if lower else x.transpose()).mirrored()])
        return found if lower else found.transpose()

    return on_any_arrays(factor, 2, _system(a, a)[0]), lower


def cho_solve(c_and_lower: tuple[ArrayLike, bool], b: ArrayLike,
              overwrite_b: bool = False, check_finite: bool = True) -> Any:
    """x with a x = b, from `cho_factor(a)`."""
    c, lower = c_and_lower

    def solve(x: Term, y: Term) -> Term:
        return _substitute(x, _substitute(x, y, lower, not lower), lower,
                           lower)

    left, right = _system(c, b)
    return on_any_arrays(solve, right.ndim, left, right)
