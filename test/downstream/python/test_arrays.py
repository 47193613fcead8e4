"""NumPy's functions of a Matrix, and the rest of linalg, against NumPy."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from stan_math_gpu import Matrix, linalg

normal = np.random.default_rng(2).normal
EDGES = np.array([0, -0.0, 0.3, -0.7, 1, -1, 2.5, 40, np.inf, -np.inf, np.nan])


def agree(found, wanted, tolerance=1e-12):
    assert isinstance(found, Matrix) == (np.ndim(wanted) > 0)
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    assert_allclose(np.asarray(found), wanted, tolerance, tolerance)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", """exp log1p sqrt arcsin arctanh absolute sign
    negative reciprocal floor isfinite isnan logical_not power maximum fmin
    arctan2 logaddexp less_equal not_equal logical_xor""".split())
def test_ufuncs_at_their_edges(name):
    f = getattr(np, name)
    others = [EDGES[:, None]] * (f.nin - 1)
    agree(f(Matrix(EDGES), *others), f(EDGES, *others))


def test_scipys_ufuncs():
    special = pytest.importorskip("scipy.special")
    p = np.array([0.01, 0.4, 0.9])
    for f in (special.expit, special.gammaln, special.ndtri, special.erf,
              lambda x: special.gammainc(2, x), lambda x: special.xlogy(x, x)):
        agree(f(Matrix(p)), f(p))


def test_a_formula_reads_its_operands_as_they_were():
    a = normal(size=(3, 4))
    m = Matrix(a)
    waiting, picked = np.exp(m.T) + 1, m[[2, 0]]
    assert waiting._formula and picked._formula
    m[...] = 0
    agree(waiting, np.exp(a.T) + 1)
    agree(picked, a[[2, 0]])
    same = +waiting
    same[0] = 7
    agree(waiting, np.exp(a.T) + 1)


def test_a_long_loop_makes_no_long_formula():
    m = Matrix([1.0, 2.0])
    for _ in range(2000):
        m = m + 0.5
    agree(m, np.array([1001.0, 1002]))


@pytest.mark.parametrize("dtype", ["d", "f"])
def test_reductions(dtype):
    a = normal(size=(5, 4)).astype(dtype)
    for f in (np.sum, np.mean, np.max, np.min, np.std, np.logaddexp.reduce,
              lambda x, **k: np.var(x, ddof=1, **k),
              lambda x, **k: np.any(x > 1, **k),
              lambda x, **k: np.all(x > -1, **k)):
        for options in ({"axis": None}, {"axis": 0}, {"axis": -1},
                        {"axis": 0, "keepdims": True}):
            agree(f(Matrix(a), **options), f(a, **options), 1e-5)
        agree(f(Matrix(a[0]), axis=0), f(a[0], axis=0), 1e-5)
    assert np.argmax(Matrix(a)) == np.argmax(a)
    assert_array_equal(np.cumsum(Matrix(a), 1), np.cumsum(a, 1))


def test_masks_and_indices():
    a, group = normal(size=(4, 5)), np.array([3, 0, 0, -1])
    m = Matrix(a)
    for f in (lambda x: x[x > 0], lambda x: x[x > 9], lambda x: x[group] * 2,
              lambda x: x[0][group], lambda x: x[x[:, 0] > 0],
              lambda x: x[group, group], lambda x: (x > 0) & ~(x > 1),
              lambda x: (x > 0).T[1], lambda x: (x > 0).sum(),
              lambda x: np.where(x > 0, x, a[0]), lambda x: np.clip(x, -1, 0),
              lambda x: (x > 0) * x, lambda x: (x > 0) + (x < -1)):
        agree(f(m), f(a))
    assert_array_equal(a[m > 0], a[a > 0])
    group[0] = 1
    agree(m[group], a[group])
    for x in (a, m):
        x[x < 0] = 0
        x[group[:2]] = [1, 2, 3, 4, 5]
        x[::2, 1] = 8
        x.sort(axis=0)
    agree(m, a)
    agree(pickle.loads(pickle.dumps(m > 1)), a > 1)
    for key in ([4], np.ones(3, bool), 0.5):
        with pytest.raises(IndexError):
            m[key]


def test_scipys_solves():
    scipy = pytest.importorskip("scipy.linalg")
    a, b = normal(size=(6, 6)) + 4 * np.eye(6), normal(size=(6, 2))
    for lower in (True, False):
        for options in ({}, {"trans": "T"}, {"unit_diagonal": True}):
            agree(linalg.solve_triangular(Matrix(a), b, lower=lower,
                                          **options),
                  scipy.solve_triangular(a, b, lower=lower, **options))
        half = (np.tril if lower else np.triu)(a @ a.T)
        factor = linalg.cho_factor(Matrix(half), lower)
        agree(linalg.cho_solve(factor, b[:, 0]),
              np.linalg.solve(a @ a.T, b[:, 0]))
        assert_allclose(linalg.cho_solve(scipy.cho_factor(half, lower), b),
                        scipy.cho_solve(linalg.cho_factor(half, lower), b))
    with pytest.raises(np.linalg.LinAlgError):
        linalg.cho_factor(-np.eye(2))


def test_norms():
    a, stack = normal(size=(4, 4)), normal(size=(2, 3, 3))
    for order in (None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf):
        agree(linalg.norm(Matrix(a[:3]), order), np.linalg.norm(a[:3], order))
        assert_allclose(linalg.norm(stack, order, (2, 1), True),
                        np.linalg.norm(stack, order, (2, 1), True))
        for x in (a, Matrix(a), stack):
            assert_allclose(linalg.cond(x, order),
                            np.linalg.cond(np.asarray(x), order))
    for order in (None, 0, 1, 2, 3, np.inf, -np.inf):
        agree(linalg.norm(Matrix(a), order, 1), np.linalg.norm(a, order, 1))
        agree(linalg.norm(Matrix(a[0]), order), np.linalg.norm(a[0], order))
    assert linalg.cond(np.ones((2, 2)), 1) == np.inf
    assert linalg.matrix_rank(Matrix(a[:, :2] @ a[:2])) == 2
    assert_array_equal(linalg.matrix_rank(stack, 1.0),
                       np.linalg.matrix_rank(stack, 1.0))


@pytest.mark.parametrize("dtype", ["d", "f"])
@pytest.mark.parametrize("rows, cols", [(1, 1), (3, 3), (7, 2), (2, 5),
                                        (32, 32)])
def test_stacks_of_small_items(rows, cols, dtype):
    """Each item gets what it would alone, or is as good where that is free."""
    limits = np.finfo(dtype)
    a = normal(size=(7, rows, cols)).astype(dtype)
    a[1], a[2], a[3] = 0, 1, np.eye(rows, cols)
    a[4] *= limits.max / 1e3
    a[5] *= limits.tiny * 1e3
    a[6, :, 0] *= 1e-5
    sizes = abs(a).max((1, 2), keepdims=True, initial=limits.tiny)

    def close(x, y, scale=1):
        assert_allclose(x / scale, y / scale, atol=100 * rows * limits.eps)

    def is_orthogonal(q):
        close(q.swapaxes(1, 2) @ q, np.eye(q.shape[2]) + 0 * sizes)

    u, s, vh = linalg.svd(a)
    k = s.shape[1]
    close(u[..., :k] * s[:, None] @ vh[:, :k], a, sizes)
    q, r = linalg.qr(a, "complete")
    close(q @ r, a, sizes)
    assert_array_equal(r, np.triu(r))
    square = a[:, :k, :k]
    symmetric = np.tril(square) + np.tril(square, -1).swapaxes(1, 2)
    values, z = linalg.eigh(a[:, :k, :k])
    close(z * values[:, None] @ z.swapaxes(1, 2), symmetric, sizes)
    for vectors in (u, vh, q, z):
        is_orthogonal(vectors)
    close(linalg.pinv(a[1:4]), np.linalg.pinv(a[1:4], 1e-5))

    for f in (lambda x: linalg.svd(x, False), linalg.qr,
              lambda x: linalg.eigh(x[..., :k, :k]),
              lambda x: [linalg.pinv(x)]):
        for together, alone in zip(f(a[:1]), f(a[0])):
            close(together[0], alone, 30 * max(abs(alone).max(), 1))
