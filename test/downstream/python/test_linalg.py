"""stan_math_gpu.linalg and Matrix, against NumPy."""

import operator
import threading
import time
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from stan_math_gpu import Matrix, linalg

normal = np.random.default_rng(1).normal


def same(found, wanted, tolerance=1e-9):
    assert np.shape(found) == np.shape(wanted)
    assert_allclose(found, wanted, rtol=tolerance, atol=tolerance)


def flipped(a):
    return a.swapaxes(-1, -2)


@pytest.mark.parametrize("stack", [(), (3,), (2, 1), (0,)])
@pytest.mark.parametrize("n", [0, 1, 5, 40])
def test_square_matrices_and_stacks(stack, n):
    a, b = normal(size=(*stack, n, n)), normal(size=(*stack, n, 2))
    s = a @ flipped(a) + np.eye(n)
    lower = np.linalg.cholesky(s)
    same(linalg.cholesky(np.tril(s)), lower)
    same(linalg.cholesky(np.triu(s), upper=True), flipped(lower))
    same(linalg.inv(a), np.linalg.inv(a))
    same(linalg.slogdet(a), np.linalg.slogdet(a))
    same(linalg.det(a), np.linalg.det(a))
    same(linalg.solve(a, b), np.linalg.solve(a, b))
    same(linalg.solve(a, np.ones(n)), np.linalg.inv(a).sum(-1))
    same(linalg.solve(2 * np.eye(n), b), b / 2)
    values, vectors = linalg.eigh(np.triu(s), "u")
    same(values, np.linalg.eigvalsh(s))
    same(linalg.eigvalsh(np.tril(s)), values)
    same(s @ vectors, vectors * values[..., None, :])


@pytest.mark.parametrize("left, right", [
    ((4,), (4,)), ((4,), (4, 2)), ((3, 4), (4,)), ((3, 0), (0, 2)),
    ((4,), (2, 4, 3)), ((2, 3, 4), (4,)), ((3, 4), (2, 4, 5)),
    ((2, 1, 3, 4), (5, 4, 2)), ((2, 3, 0), (0, 2))])
def test_matmul(left, right):
    a, b = normal(size=left), normal(size=right)
    same(linalg.matmul(a, b), a @ b)


@pytest.mark.parametrize("shape", [(7, 3), (3, 7), (2, 4, 3), (0, 4, 3)])
def test_rectangular_matrices(shape):
    a = normal(size=shape)
    for mode in ("reduced", "complete"):
        q, r = linalg.qr(a, mode)
        same(q @ r, a)
        same(abs(r), abs(np.linalg.qr(a, mode)[1]))
    same(linalg.qr(a, "r"), linalg.qr(a).R)
    for full in (True, False):
        u, s, vh = found = linalg.svd(a, full)
        assert [x.shape for x in found] == [
            x.shape for x in np.linalg.svd(a, full)]
        k = s.shape[-1]
        same(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
        assert np.allclose(flipped(u) @ u, np.eye(u.shape[-1]))
        assert np.allclose(vh @ flipped(vh), np.eye(vh.shape[-2]))
    same(linalg.svd(a, compute_uv=False), np.linalg.svd(a)[1])
    same(linalg.pinv(a), np.linalg.pinv(a))


@pytest.mark.parametrize("rows, cols, rank", [
    (9, 3, 3), (9, 3, 2), (3, 9, 3), (3, 2, 0)])
def test_lstsq(rows, cols, rank):
    a = normal(size=(rows, rank)) @ normal(size=(rank, cols))
    for b in (normal(size=rows), normal(size=(rows, 2))):
        for found, wanted in zip(linalg.lstsq(a, b),
                                 np.linalg.lstsq(a, b, rcond=None)):
            same(found, wanted)


def test_any_order_stride_and_real_dtype():
    a = np.array([[2, 1], [0, 1]])
    wide = np.kron(a, [[1, 7, 7]])
    read_only = np.broadcast_to(a.astype(float), (2, 2))
    for given in (a.tolist(), np.asfortranarray(a), wide[:, ::3], read_only,
                  a[::-1, ::-1].copy()[::-1, ::-1], a.astype(">f8"),
                  a.astype("u1"), a.astype(np.longdouble)):
        x = linalg.solve(given, [3, 1])
        assert x.dtype == np.float64
        assert_array_equal(x, [1, 1])
    assert linalg.inv(a.astype("f4")).dtype == np.float32
    assert linalg.inv([a.astype("f2")]).dtype == np.float32
    assert_array_equal(linalg.inv(a > 0), [[1, -1], [0, 1]])


def test_errors():
    ones = np.ones((2, 2))
    for call, text in (
            (lambda: linalg.cholesky(-ones), "not positive definite"),
            (lambda: linalg.inv([np.eye(2), ones]), r"A\[1\] is singular"),
            (lambda: linalg.svd(ones * np.nan), "not finite"),
            (lambda: linalg.inv(ones[:1]), "square"),
            (lambda: linalg.qr(ones[0]), "matrix"),
            (lambda: linalg.lstsq(ones, [1]), "do not fit")):
        with pytest.raises(np.linalg.LinAlgError, match=text):
            call()
    with pytest.raises(ValueError, match="must match"):
        linalg.solve(np.eye(2), [1, 2, 3])
    with pytest.raises(TypeError, match="real"):
        linalg.inv(ones * 1j)
    assert linalg.slogdet(ones) == (0, -np.inf)
    assert_array_equal(linalg.slogdet([ones]), [[0], [-np.inf]])


def test_matrix_arithmetic():
    a = abs(normal(size=(3, 4))) + 0.5
    m = Matrix(a)
    for op in (operator.add, operator.sub, operator.mul, operator.truediv,
               operator.pow):
        for other in (2, np.float64(0.5), a, a[0], a[:, :1]):
            assert isinstance(op(other, m), Matrix)
            same(op(m, other), op(a, other))
            same(op(other, m), op(other, a))
    same(abs(-m), a)
    same(a.T @ m @ m[0], a.T @ a @ a[0])
    same(m.sum(), a.sum())
    same(m.sum(axis=-1), a.sum(axis=-1))
    assert (m.astype("f4") * 2).dtype == np.float32
    assert (m.astype("f4") + m).dtype == np.float64
    assert isinstance(linalg.cholesky(m @ m.T), Matrix)
    with pytest.raises(ValueError):
        m + a.T


def test_matrix_comparisons_go_by_entry():
    a = np.array([[0.0, 1.0], [2.0, np.nan]])
    m = Matrix(a)
    for op in (operator.eq, operator.ne, operator.lt, operator.le,
               operator.gt, operator.ge):
        for other in (1, a.T, Matrix(a.T), a[0]):
            assert_array_equal(op(m, other), op(a, np.asarray(other)))
            assert_array_equal(op(other, m), op(np.asarray(other), a))
    assert [bool(m[0, j:j + 1]) for j in (0, 1)] == [False, True]
    with pytest.raises(ValueError, match="ambiguous"):
        bool(m)


def test_matrix_sums_take_numpys_arguments():
    a = normal(size=(3, 4))
    m = Matrix(a)
    assert isinstance(np.sum(m, axis=0), Matrix)
    for options in ({}, {"axis": 0}, {"axis": (0, 1)},
                    {"axis": 1, "keepdims": True}):
        same(np.sum(m, **options), np.sum(a, **options))
    with pytest.raises(IndexError, match="out of bounds"):
        m[0].sum(axis=1)


def test_what_cannot_be_honoured_is_refused():
    with pytest.raises(TypeError, match="cannot hold int32"):
        Matrix([1.5], "i4")
    masked = np.ma.array(np.eye(2), mask=[[0, 1], [0, 0]])
    for call in (Matrix, linalg.inv, Matrix(np.eye(2)).__add__):
        with pytest.raises(ValueError, match="masked"):
            call(masked)
    same(linalg.inv(np.ma.array(np.eye(2))), np.eye(2))


def test_numpys_other_arguments():
    a, flags = normal(size=(2, 3, 3)), normal(size=(3, 3)) > 0
    limits = np.array([1e-9, 0.5])
    same(linalg.pinv(a, limits), np.linalg.pinv(a, limits))
    same(linalg.pinv(a, hermitian=True), np.linalg.pinv(a, hermitian=True))
    same(linalg.svd(a, hermitian=True).S, np.linalg.svd(a, hermitian=True)[1])
    assert linalg.matmul(flags, flags).dtype == bool
    assert_array_equal(linalg.matmul(flags, flags), flags @ flags)
    square = np.array([[0, 1], [2, 0]])
    for x, key in ((a[0, 0], square), (a[0], square), (a[0], flags)):
        same(Matrix(x)[key], x[key])


def test_frames_with_nullable_columns():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"one": [1, 1, 1], "x": [0.5, 1, 3]}).convert_dtypes()
    same(linalg.lstsq(frame, 2 * frame["x"] + 1)[0], [1, 2])
    frame.iloc[2, 0] = pd.NA
    assert np.isnan(Matrix(frame)[2, 0])


@pytest.mark.parametrize("rows, first", [(100, 1990), (100000, 30)])
def test_float32_keeps_its_real_columns(rows, first):
    x = np.column_stack([np.ones(rows), first + np.arange(rows) % 31])
    a, y = x.astype("f4"), (x @ [3, 2]).astype("f4")
    found, _, rank, _ = linalg.lstsq(a, y)
    assert (found.dtype, rank) == (np.float32, 2)
    same(found, [3, 2], 1e-6)
    same((linalg.pinv(a) @ y)[1], 2, 1e-3)
    assert linalg.lstsq(np.column_stack([a, a.sum(1) / 3]), y)[2] == 2


def test_lstsq_in_any_units():
    i = np.arange(40)
    a = np.column_stack([1e11 * (1 + i % 9), i**0, i % 7 / 64])
    assert_allclose(linalg.lstsq(a, a @ [2.0**-37, 2, 64])[0],
                    [2.0**-37, 2, 64], rtol=1e-14)
    assert_allclose(linalg.lstsq([[4]] * 4, [1e308] * 4)[0], 2.5e307)


def test_errors_count_from_zero():
    a = np.array([[1, np.nan], [0, 1]])
    stack = np.array([[np.eye(2)] * 2, [a, np.eye(2)]])
    for call in (linalg.inv, linalg.svd, linalg.qr, linalg.slogdet,
                 lambda x: linalg.cholesky(x, upper=True),
                 lambda x: linalg.eigh(x, "U")):
        for x, entry in ((a, "A[0, 1] is"), (stack, "A[1, 0][0, 1] is")):
            with pytest.raises(np.linalg.LinAlgError) as raised:
                call(x)
            assert entry in str(raised.value)


@pytest.mark.parametrize("op", [
    operator.iadd, operator.isub, operator.imul, operator.itruediv,
    operator.ipow, operator.ifloordiv, operator.imod,
    lambda a, b: operator.imatmul(a, b) if isinstance(a, Matrix)
    else np.matmul(a.copy(), b, out=a)])
def test_in_place_operators_write_through_views(op):
    a, b = abs(normal(size=(2, 3, 3))) + 0.5
    wanted = a.copy()
    op(wanted.T, b)
    for left, right in ((a.copy(), Matrix(b)), (Matrix(a), b),
                        (Matrix(a), Matrix(b))):
        op(left.T, right)
        same(left, wanted)


def test_numpy_writes_to_a_matrix():
    a = normal(size=(9, 2))
    m = Matrix(a)
    for x in (a, m):
        np.exp(x, out=x)
        np.add.at(x, [0, 0], 1)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that it is not a Sequence
            np.random.default_rng(1).shuffle(x)
            np.random.RandomState(2).shuffle(x)
        x[0] = x[1]
        x[1] = x[0]
    same(m, a)


def test_the_diagonal_is_a_view():
    m = Matrix(np.ones((2, 3)))
    m.diagonal()[:] += [1, 2]
    assert_array_equal(+m, [[2, 1, 1], [1, 3, 1]])
    assert_array_equal(m.T.diagonal(), [2, 3])


def test_matrix_indexing():
    a = normal(size=(4, 5))
    m = Matrix(a)
    s = np.s_
    for key in (1, -1, s[1, 2], s[1:3], s[:, 2], s[..., 1:], s[::-2, 1::2],
                s[3:1], [2, 0], s[1, [0, 0]], a[:, 0] > 0, s[...],
                s[:, 2, None], s[None, :, 2], s[None, 1], s[1, 2, None],
                s[1, None, :0]):
        assert_array_equal(m[key], a[key])
        assert np.shape(m[key]) == a[key].shape
    for x in (a, m):
        row = x[1]
        row += 1
        x[2:, :2] = [7, 8]
        x[0, 0] = 3
        x[:, 4] = x[:, 3]
    assert_array_equal(m, a)
    for key in (4, s[0, 0, 0], None):
        with pytest.raises(IndexError):
            m[key]


def test_calls_release_the_gil():
    """This thread runs while the other is within one call."""
    call = Matrix(normal(size=(500, 500)))._handle.inv
    inside = []

    def work():
        inside.append(True)
        call()
        inside.clear()

    thread = threading.Thread(target=work)
    thread.start()
    turns = 0
    while thread.is_alive():
        turns += bool(inside)
        time.sleep(0)
    assert turns > 2
