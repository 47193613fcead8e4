"""Uses the Python names of release 1.1.0 (commit 2aad617). With every later
release it must print what release_1_1.py.txt has, but for rounding: never
edit either."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.gaussian_process import kernels

import stan_math_gpu
from stan_math_gpu import DeviceError, GaussianProcessRegressor, Matrix, linalg


def waves(*shape: int, start: float = 0) -> Any:
    return np.sin(start + 0.7 * np.arange(np.prod(shape))**2).reshape(shape)


def show(name: str, *results: Any) -> None:
    """For each, a number that depends on every entry and on its place."""
    flat = [np.ravel(np.asarray(r, float)) for r in results]
    print(f"{name}:", *(f"{x @ (2 + waves(len(x), start=1)):.12g}"
                        for x in flat))


a, b, stack = waves(5, 3), waves(5, 2, start=1), waves(2, 3, 3, start=2)
s = a.T @ a + np.eye(3)
show("factors", linalg.matmul(a, s), linalg.cholesky(s), linalg.solve(s, a.T),
     linalg.cholesky(s, upper=True), linalg.inv(s), *linalg.slogdet(s),
     linalg.det(s.tolist()))
show("stacks", linalg.matmul(stack, stack), linalg.solve(stack, stack),
     linalg.inv(stack), linalg.det(stack), linalg.cholesky([s, 2 * s]),
     linalg.svd(stack, compute_uv=False))
show("decompositions", *linalg.qr(a), linalg.qr(a, "r"), *linalg.eigh(s),
     linalg.eigvalsh(s, "U"), *linalg.svd(a, full_matrices=False),
     linalg.pinv(a), linalg.pinv(a, rcond=0.9), *linalg.lstsq(a, b))
try:
    linalg.cholesky(-s)
except linalg.LinAlgError:
    show("an error", issubclass(DeviceError, RuntimeError))

m = Matrix(a)
show("arithmetic", m.T @ m, a.T @ m, m + 1, a - m / 2, m * a[0], 2 / (m + 2),
     abs(m)**0.5, -m, m.sum(), m.sum(axis=0), m > 0, np.exp(m).max())
show("parts", m[1], m[1:3, ::2], m[[4, 0]], m[2, 1], m.diagonal(), m.shape,
     m.astype(np.float32).dtype == np.float32, Matrix([1, 2], "f4").ndim)
changed = m.copy()
changed[1:3, 0] = [7, 8]
changed.diagonal()[:] += 1
changed *= 2
show("views", changed, m, pickle.loads(pickle.dumps(changed)),
     isinstance(linalg.inv(Matrix(s)), Matrix))

x, y = 2 * waves(20, 2), waves(20, start=3)
every = (kernels.RBF([1, 2]) * kernels.ConstantKernel(2)
         + kernels.Matern(nu=0.5) + kernels.RationalQuadratic()
         + kernels.DotProduct()**2 + kernels.WhiteKernel(0.1)
         + kernels.ExpSineSquared(3, 30))
model = GaussianProcessRegressor(every, optimizer=None, normalize_y=True)
model = pickle.loads(pickle.dumps(model.fit(x, y)))
show("regressor", *model.predict(x[:3] + 0.1, return_std=True), model.alpha_,
     model.predict(x[:3], return_cov=True)[1], model.L_, model.score(x, y),
     *model.log_marginal_likelihood(model.kernel_.theta, True))
fit = GaussianProcessRegressor(1.0 * kernels.RBF() + kernels.WhiteKernel())
show("a fit", fit.fit(x, np.sin(x[:, 0]) + y / 5).log_marginal_likelihood())

options = stan_math_gpu.cmdstan_options(STAN_THREADS=True)
show("the rest", options["STAN_MATH_GPU_AUTO"], options["STAN_THREADS"],
     Path(options["MAKEFILES"]).exists(), len(stan_math_gpu.device()) > 0,
     (Path(stan_math_gpu.get_include()) / "stan/math/gpu.hpp").exists())
