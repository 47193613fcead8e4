"""value_and_grad and stats, against SciPy and finite differences."""

import numpy as np
import pytest
import scipy.stats
from numpy.testing import assert_allclose

from stan_math_gpu import Matrix, cov, linalg, stats, value_and_grad

draw = np.random.default_rng(3)
X, GROUP = draw.normal(size=(30, 2)), draw.integers(0, 4, 30)
COUNTS, Y = draw.poisson(2, 30), np.sin(X[:, 0])


def check_gradient(f, *arguments):
    """f must run on plain arrays too."""
    value, slopes = value_and_grad(f)(*arguments)
    assert_allclose(value, f(*arguments), rtol=1e-11)
    for k, (x, slope) in enumerate(zip(arguments, slopes, strict=True)):
        assert np.shape(slope) == np.shape(x)
        step = 1e-6 * draw.normal(size=np.shape(x))
        ahead, behind = (f(*arguments[:k], x + h, *arguments[k + 1:])
                         for h in (step, -step))
        assert_allclose(np.sum(slope * step), (ahead - behind) / 2, 1e-5,
                        1e-12)


def test_a_multilevel_model():
    def model(a, b):
        return stats.poisson_log_lpmf(COUNTS, a[GROUP] + X @ b)

    a, b = draw.normal(size=4), np.array([0.2, -0.1])
    mean = np.exp(a[GROUP] + X @ b)
    value, (d_a, d_b) = value_and_grad(model)(Matrix(a), b.tolist())
    assert_allclose(value, scipy.stats.poisson.logpmf(COUNTS, mean).sum())
    assert isinstance(d_a, Matrix)
    assert_allclose(d_a, np.bincount(GROUP, COUNTS - mean))
    assert_allclose(d_b, X.T @ (COUNTS - mean))
    narrow = value_and_grad(model)(a.astype("f"), b.astype("f"))[1][1]
    assert narrow.dtype == np.float32
    assert_allclose(narrow, d_b, rtol=1e-4)


def test_numpys_functions():
    def f(s, v, m):
        total = np.logaddexp.reduce(m * v + s, axis=1).mean() + m.std()
        total += np.where(v > 0, np.sqrt(abs(v)), v**2) @ m[-1]
        total -= np.trace(np.outer(v, v[::-1]) @ m.T) * s + m[:, 1:].max()
        return total + np.concatenate([v, m[0], [1]])[2:] @ np.arange(5)

    check_gradient(f, 0.3, np.array([0.5, -1, 2]), draw.normal(size=(3, 3)))


def test_linear_algebra():
    def f(m, v):
        s = m @ m.T + np.diag(np.exp(v))
        lower = linalg.cholesky(s)
        return (linalg.solve_triangular(lower, v, lower=True) @ v
                + linalg.cho_solve(linalg.cho_factor(s), v).sum()
                + np.linalg.slogdet(m)[1] + np.linalg.solve(m, v)[0]
                + linalg.norm(m, "nuc") + linalg.norm(v) + linalg.inv(s)[0, 1]
                + linalg.eigvalsh(s)[1] + linalg.qr(m).R[0, 2])

    check_gradient(f, draw.normal(size=(3, 3)), draw.normal(size=3))


def test_densities():
    assert_allclose(stats.pointwise.student_t_lpdf(X, 4, X[0], 2),
                    scipy.stats.t.logpdf(X, 4, X[0], 2))
    assert_allclose(stats.gamma_cdf([1, 2], 3, 0.5),
                    scipy.stats.gamma.cdf([1, 2], 3, scale=2).prod())
    assert_allclose(stats.std_normal_lpdf(1), scipy.stats.norm.logpdf(1))
    s = X.T @ X
    assert_allclose(stats.wishart_lpdf(s, 5, np.eye(2)),
                    scipy.stats.wishart.logpdf(s, 5, np.eye(2)))
    check_gradient(lambda b, cuts: stats.ordered_logistic_lpmf(
        GROUP + 1, X @ b, cuts), X[0], np.array([-1, 0, 1.5]))


def test_gaussian_processes():
    def exact(x, rho, nu, sigma):
        k = cov.matern(1.5, rho, nu) + cov.constant(0.5)
        return stats.gp_log_marginal(k, x, Y, sigma)

    check_gradient(exact, X, np.array([1.0, 2]), 0.8, 0.3)
    k = cov.matern32(1, 2)
    wanted = scipy.stats.multivariate_normal.logpdf(
        Y, cov=k(X) + 0.09 * np.eye(30))
    for points in (X, stats.Vecchia(X, 29, [1, 3])):
        assert_allclose(stats.gp_log_marginal(k, points, Y, 0.3), wanted)
    assert_allclose(stats.laplace_marginal(
        lambda f: stats.pointwise.normal_lpdf(Y, f, 0.3), k(X)), wanted)
    check_gradient(lambda rho, level: stats.laplace_marginal(
        lambda f: stats.pointwise.poisson_log_lpmf(COUNTS, level + f[GROUP]),
        cov.exp_quad(1, rho)(X[:4])), 1.5, 0.4)


def test_errors():
    for f, error, text in (
            (lambda x: stats.normal_lpdf(x, 0, -x), ValueError,
             r"sigma\[0\] is -1, but must be positive"),
            (lambda x: x, ValueError, "must give a number"),
            (lambda x: np.cumsum(x)[0], TypeError, "cannot differentiate"),
            (lambda x: (x % 2).sum(), TypeError, "differentiate remainder"),
            (lambda x: stats.normal_lpdf(x, 0), TypeError, "takes 3"),
            (lambda x: x[2], IndexError, "out of bounds")):
        with pytest.raises(error, match=text):
            value_and_grad(f)([1, 2])
    escaped = []
    value_and_grad(lambda x: escaped.append(x) or x)(1)
    with pytest.raises(ValueError, match="another call"):
        value_and_grad(lambda x: x * escaped[0])(1)


def likelihood(x, rho, group):
    return stats.gp_log_marginal(cov.matern52(1, rho), x[group], Y, 0.3)


def test_under_jax():
    jax = pytest.importorskip("jax")
    from stan_math_gpu.jax import wrap
    value, slopes = value_and_grad(likelihood)(X, 2.0, group=GROUP)
    both = jax.jit(jax.value_and_grad(
        lambda x, rho: 2 * wrap(likelihood)(x, rho, GROUP), (0, 1)))
    found, (d_x, d_rho) = both(X, 2.0)
    assert_allclose([found / 2, d_rho / 2], [value, slopes[1]], rtol=1e-5)
    assert_allclose(d_x / 2, slopes[0], atol=1e-4)
    each = jax.vmap(lambda rho: both(X, rho)[0])(np.array([2.0, -1]))
    assert_allclose(each, [found, np.nan])


def test_under_torch():
    torch = pytest.importorskip("torch")
    from stan_math_gpu.torch import wrap
    x, rho = (torch.tensor(a, dtype=torch.double, requires_grad=True)
              for a in (X[:4], 2.0))
    given = x, rho, torch.tensor(GROUP)
    assert torch.autograd.gradcheck(wrap(likelihood), given)
    compiled = torch.compile(lambda *a: 2 * wrap(likelihood)(*a),
                             backend="aot_eager")
    compiled(*given).backward()
    wanted = value_and_grad(likelihood)(X[:4], 2.0, group=GROUP)[1][1]
    assert_allclose(rho.grad, 2 * wanted)
