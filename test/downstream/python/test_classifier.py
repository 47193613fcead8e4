"""GaussianProcessClassifier, against scikit-learn's."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, gaussian_process
from sklearn.gaussian_process.kernels import (RBF, DotProduct, Matern,
                                              WhiteKernel)
from sklearn.utils.estimator_checks import check_estimator

from stan_math_gpu import GaussianProcessClassifier

X, SPECIES = datasets.load_iris(return_X_y=True)
X, SPECIES = X[::2, :2], np.array(["a", "b", "c"])[SPECIES[::2]]


def both(y, **settings):
    ours = GaussianProcessClassifier(**settings).fit(X, y)
    return (pickle.loads(pickle.dumps(ours)),
            gaussian_process.GaussianProcessClassifier(**settings).fit(X, y))


@pytest.mark.parametrize("kernel", [
    None, 2 * Matern([1, 2]) + WhiteKernel(0.1) + DotProduct(),
    3 * Matern(nu=0.8)])
@pytest.mark.parametrize("y", [SPECIES == "b", SPECIES])
def test_fixed_kernels(kernel, y):
    ours, theirs = both(y, kernel=kernel, optimizer=None)
    assert_allclose(ours.predict_proba(X + 0.1), theirs.predict_proba(X + 0.1),
                    atol=1e-7)
    assert_array_equal(ours.predict(X + 0.1), theirs.predict(X + 0.1))
    assert_allclose(ours.log_marginal_likelihood(),
                    theirs.log_marginal_likelihood())
    if y.dtype == bool and kernel is not None:
        # scikit-learn differentiates a general Matern by differences.
        found, wanted = (m.log_marginal_likelihood(kernel.theta + 0.1, True)
                         for m in (ours, theirs))
        assert_allclose(np.hstack(found), np.hstack(wanted), rtol=1e-3)
        assert_allclose(ours.base_estimator_.L_, theirs.base_estimator_.L_,
                        atol=1e-6)


@pytest.mark.parametrize("way", ["one_vs_rest", "one_vs_one"])
def test_fits_of_several_classes(way):
    ours, theirs = both(SPECIES, kernel=1 * RBF(), multi_class=way)
    assert_allclose(ours.log_marginal_likelihood(),
                    theirs.log_marginal_likelihood(), rtol=1e-6)
    assert_allclose(ours.kernel_.theta, theirs.kernel_.theta, atol=0.01)
    assert_array_equal(ours.predict(X), theirs.predict(X))


def test_check_estimator():
    assert check_estimator(GaussianProcessClassifier())
