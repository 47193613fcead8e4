"""GaussianProcessRegressor, against scikit-learn's."""

import os
import pickle
import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import gaussian_process
from sklearn.gaussian_process.kernels import (
    RBF, ConstantKernel, DotProduct, ExpSineSquared, Matern, PairwiseKernel,
    RationalQuadratic, WhiteKernel)
from sklearn.utils.estimator_checks import check_estimator

from stan_math_gpu import GaussianProcessRegressor

DATA = Path(os.environ.get("TEST_DATA")
            or Path(__file__).parents[4] / "shared/data")
X = np.random.default_rng(1).uniform(size=(40, 2))
Y = np.column_stack([np.sin(5 * X[:, 0]), X[:, 1]]) + np.cos(99 * X) / 9


def both(x, y, **settings):
    return [kind(**settings).fit(x, y) for kind in (
        GaussianProcessRegressor, gaussian_process.GaussianProcessRegressor)]


def assert_agree(models, call, tolerance=1e-8):
    found, wanted = (call(model) for model in models)
    for a, b in zip(found, wanted, strict=True):
        assert np.shape(a) == np.shape(b)
        assert_allclose(a, b, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("kernel", [
    None,
    2 * (Matern([1, 2], nu=0.5) + WhiteKernel(0.1)) + Matern(3, "fixed"),
    RationalQuadratic(0.5, 2) * ExpSineSquared(3, 20) + Matern(nu=2.5)
    + DotProduct(2) ** 2 + ConstantKernel(3, "fixed") * WhiteKernel(0.1),
    WhiteKernel()])
@pytest.mark.parametrize("y, alpha", [
    (Y[:, 0], 0.1), (Y[:, :1], 0.1), (Y, np.linspace(0.1, 1, 40))])
def test_kernels(kernel, y, alpha):
    models = both(X, y, kernel=kernel, alpha=alpha, optimizer=None,
                  normalize_y=True)
    assert_agree(models, lambda m: (
        m.log_marginal_likelihood(), m.alpha_, m.L_, m.predict(X[:3] + 0.1),
        *m.log_marginal_likelihood(m.kernel_.theta + 0.1, True),
        *m.predict(X[:3], return_std=True), *m.predict(X, return_cov=True)))


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("kernel", [
    0.0 * RBF(), 0.0 * RBF() + 2 * Matern(), RBF() + WhiteKernel(0.0),
    ConstantKernel(0, "fixed") * RBF() + RBF(2), DotProduct(0) + RBF()])
def test_hyperparameters_of_zero(kernel):
    models = both(X, Y, kernel=kernel, alpha=0.1, optimizer=None)
    assert_agree(models, lambda m: (
        *m.log_marginal_likelihood(m.kernel_.theta, True),
        *m.predict(X[:3] + 0.1, return_std=True)))


def test_a_fit_keeps_its_alpha():
    models = both(X, Y, alpha=0.1, optimizer=None)
    models = [pickle.loads(pickle.dumps(m.set_params(alpha=5)))
              for m in models]
    assert_agree(models, lambda m: (m.L_, m.alpha_, m.predict(X[:3])))


def drop_noise(model):
    model.kernel_ = model.kernel_.k1


def silence_noise(model):
    model.kernel_.k2.noise_level = 0.0


def move_theta(model):
    model.log_marginal_likelihood(model.kernel_.theta + 1, clone_kernel=False)


def replace_signal(model):
    model.kernel_ = Matern(0.5, nu=1)


@pytest.mark.parametrize("change", [drop_noise, silence_noise, move_theta,
                                    replace_signal])
def test_a_kernel_changed_after_the_fit(change):
    models = both(X, Y[:, 0], kernel=2 * RBF(0.5) + WhiteKernel(0.1, "fixed"),
                  alpha=0.01, optimizer=None)
    for model in models:
        change(model)
    for ours in (models[0], pickle.loads(pickle.dumps(models[0]))):
        assert_agree([ours, models[1]], lambda m: (
            m.L_, m.alpha_, *m.predict(X[:3] + 0.1, return_cov=True)))
    if change is not replace_signal:
        assert_agree(models, lambda m: m.log_marginal_likelihood(
            m.kernel_.theta, True))


def test_a_target_that_varies_by_rounding_alone():
    y = np.column_stack([np.full(7, 0.1), Y[:7, 0]])
    models = both(X[:7], y, normalize_y=True, alpha=0.1, optimizer=None)
    assert_agree(models, lambda m: m.predict(X[7:], return_std=True))


@pytest.mark.filterwarnings("ignore:Predicted variances")
def test_a_kernel_that_is_not_definite_at_the_new_points():
    models = both(X[:5], Y[:5], kernel=ExpSineSquared(0.5, 0.7), alpha=0.1,
                  optimizer=None)
    grid = np.random.default_rng(2).uniform(size=(3000, 2))
    assert (models[1].predict(grid, return_std=True)[1] == 0).any()
    assert_agree(models, lambda m: (m.predict(grid),
                                    *m.predict(grid, return_std=True)))


def test_restarts():
    models = both(X, Y[:, 0], kernel=1 * RBF() + WhiteKernel(),
                  n_restarts_optimizer=2, random_state=3)
    assert_agree(models, lambda m: (m.kernel_.theta, m.score(X, Y[:, 0])),
                 1e-4)


@pytest.mark.parametrize("name, step, scale", [
    ("penguins", 1, 10), ("concrete", 3, 100), ("co2_weekly", 6, 10),
    ("us_births_1969_1988", 20, 365), ("us_births_2000_2014", 15, 365)])
def test_fits_of_real_data(name, step, scale):
    if not DATA.exists() and "CI" not in os.environ:
        pytest.skip(f"no {DATA}")
    table = np.loadtxt(DATA / f"gp/{name}.csv", delimiter=",", skiprows=1)
    step = 1 if "SLOW_TESTS" in os.environ else step
    x, y = table[::step, :-1], table[::step, -1]
    models = both(x, y, kernel=1 * RBF(scale) + WhiteKernel(0.1),
                  normalize_y=True)
    assert_agree(models, lambda m: [m.log_marginal_likelihood()], 1e-7)
    assert_agree(models, lambda m: m.predict(x[:9] + 1, return_std=True), 1e-4)


def test_what_cannot_run_is_named():
    for kernel, text in ((PairwiseKernel(), "PairwiseKernel"),
                         (Matern(nu=-1), "nu is -1"),
                         (RBF() ** 0.5, "Exponent"),
                         (ConstantKernel(-1), "constant_value is negative"),
                         (WhiteKernel() * DotProduct(), "DotProduct")):
        with pytest.raises(ValueError, match=text):
            GaussianProcessRegressor(RBF() + kernel).fit(X, Y)
    with pytest.raises(np.linalg.LinAlgError, match="raise alpha"):
        GaussianProcessRegressor(alpha=0, optimizer=None).fit(0 * X, Y)


def test_an_interrupted_fit_leaves_the_model_as_it_was():
    def interrupt(loss, theta, bounds):
        signal.raise_signal(signal.SIGINT)
        return theta, loss(theta)[0]

    model = GaussianProcessRegressor(alpha=0.1).fit(X, Y)
    before = model.predict(X)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(optimizer=interrupt).fit(X[:5], Y[:5])
    assert_allclose(model.predict(X), before)


def test_check_estimator():
    assert check_estimator(GaussianProcessRegressor())
    assert check_estimator(GaussianProcessRegressor(alpha=0.01, neighbors=20))


def test_matern_of_any_smoothness():
    models = both(X, Y, kernel=2 * Matern([1, 2], nu=0.8), alpha=0.1,
                  optimizer=None)
    assert_agree(models, lambda m: (m.log_marginal_likelihood(),
                                    *m.predict(X[:3] + 0.1, return_std=True)))


@pytest.mark.parametrize("alpha", [0.1, np.linspace(0.1, 1, 40)])
def test_all_neighbors_give_the_exact_process(alpha):
    settings = {"kernel": 2 * RBF([1, 2]) + WhiteKernel(0.1), "alpha": alpha,
                "optimizer": None, "normalize_y": True}
    near = GaussianProcessRegressor(**settings, neighbors=39).fit(X, Y)
    models = pickle.loads(pickle.dumps(near)), both(X, Y, **settings)[1]
    assert_agree(models, lambda m: (
        m.alpha_, *m.log_marginal_likelihood(m.kernel_.theta + 0.1, True),
        *m.predict(X[:3] + 0.1, return_std=True)))
    with pytest.raises(ValueError, match="return_std"):
        near.predict(X, return_cov=True)
    with pytest.raises(ValueError, match="neighbors is 2.5"):
        near.set_params(neighbors=2.5).fit(X, Y)


def test_neighbors_follow_the_fitted_scales():
    draw = np.random.default_rng(1)
    x = draw.uniform(size=(400, 2)) * [1, 300]
    y = np.sin(9 * x[:, 0]) + np.cos(x[:, 1] / 40) + draw.normal(0, 0.1, 400)
    kernel = 1 * Matern([1, 1], nu=2.5) + WhiteKernel(0.1)
    near = GaussianProcessRegressor(kernel, neighbors=15).fit(x, y)
    exact = GaussianProcessRegressor(near.kernel_, optimizer=None).fit(x, y)
    assert near.log_marginal_likelihood() > 200  # 144 in the first scales
    assert_allclose(near.log_marginal_likelihood(),
                    exact.log_marginal_likelihood(), atol=20)
