#!/usr/bin/env python3
"""Times the Python package beside its peers.

    python_fits.py elevation FILE   a Vecchia fit beside GPBoost's, from a CSV
                                    file of longitude, latitude and height
    python_fits.py field N          the same fit of N simulated points
    python_fits.py classifier N     beside scikit-learn's
    python_fits.py network N        a step of PyTorch, beside GPyTorch's
    python_fits.py stacks N         of small matrices, beside NumPy

Our kernels are built by a small problem first.
"""

import importlib
import resource
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import gaussian_process
from sklearn.gaussian_process.kernels import RBF, Matern, WhiteKernel

import stan_math_gpu
from stan_math_gpu import cov, linalg, stats

LEFT_OUT = 10_000
NEIGHBOURS = 30
random = np.random.default_rng(1)


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result


def median_seconds(run: Callable[[], Any], repeats: int) -> float:
    run()
    return statistics.median(timed(run)[0] for _ in range(repeats))


def our_kriging(x: Any, y: Any, new: Any) -> Any:
    model = stan_math_gpu.GaussianProcessRegressor(
        1.0 * Matern(x.std(0).mean() / 10, nu=1.5) + WhiteKernel(0.1),
        neighbors=NEIGHBOURS, normalize_y=True).fit(x, y)
    print(model.kernel_)
    return model.predict(new, return_std=True)[0]


def gpboosts_kriging(x: Any, y: Any, new: Any) -> Any:
    model = importlib.import_module("gpboost").GPModel(
        gp_coords=x, cov_function="matern", cov_fct_shape=1.5,
        gp_approx="vecchia", num_neighbors=NEIGHBOURS)
    model.fit(y=(y - y.mean()) / y.std())
    found = model.predict(gp_coords_pred=new, predict_var=True)
    return found["mu"] * y.std() + y.mean()


def krige(x: Any, y: Any, method: Callable[..., Any]) -> float:
    """The points are shuffled, and the first are left out."""
    order = np.random.default_rng(2).permutation(len(x))
    new, old = order[:LEFT_OUT], order[LEFT_OUT:]
    our_kriging(x[old[:2000]], y[old[:2000]], x[new[:10]])
    seconds, found = timed(lambda: method(x[old], y[old], x[new]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{method.__name__}, {len(old)} points: {seconds:.3f} s, error "
          f"{np.sqrt(np.mean((found - y[new])**2)):.4f}, {peak} MiB")
    return seconds


def elevation(path: str) -> None:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    ours, theirs = (krige(table[:, :2], table[:, 2], method)
                    for method in (our_kriging, gpboosts_kriging))
    print(f"ratio {theirs / ours:.1f}")


def field(size: str) -> None:
    """Random waves, whose spectrum is that of Matern's function."""
    x = random.uniform(size=(int(size) + LEFT_OUT, 2))
    y = 0.1 * random.normal(size=len(x))
    for _ in range(100):
        wave = 30 * random.normal(size=2) / np.sqrt(random.chisquare(3) / 3)
        y += np.cos(x @ wave + random.uniform(0, 2 * np.pi)) / np.sqrt(50)
    krige(x, y, our_kriging)


def classifier(size: str) -> None:
    x = random.uniform(-3, 3, (int(size), 2))
    y = np.sin(2 * x[:, 0]) + x[:, 1] / 2 + random.logistic(0, 0.4, len(x)) > 0
    stan_math_gpu.GaussianProcessClassifier(1.0 * RBF()).fit(x[:900], y[:900])
    times = []
    for package in (stan_math_gpu, gaussian_process):
        model = package.GaussianProcessClassifier(1.0 * RBF())
        times.append(timed(partial(model.fit, x, y))[0])
        print(f"{package.__name__}: {times[-1]:.3f} s, log likelihood "
              f"{model.log_marginal_likelihood():.4f}, {model.kernel_}",
              flush=True)
    print(f"ratio {times[1] / times[0]:.1f}")


def network(size: str) -> None:
    """Adam trains a network's features, the kernel and the noise."""
    torch, gpytorch = map(importlib.import_module, ("torch", "gpytorch"))
    torch.set_default_dtype(torch.float64)
    x = torch.tensor(random.normal(size=(int(size), 8))).cuda()
    y = torch.sin(x[:, 0] * x[:, 1]) + 0.1 * x[:, 2]
    kernel = gpytorch.kernels.RBFKernel().cuda()
    kernel.lengthscale = 1
    kernel.requires_grad_(False)
    wrap = importlib.import_module("stan_math_gpu.torch").wrap
    ours = wrap(lambda z, y, p: stats.gp_log_marginal(
        cov.exp_quad(p[0], p[1]), z, y, p[2]))

    def theirs(z: Any, y: Any, p: Any) -> Any:
        k = (kernel(z / p[1]) * p[0]**2).add_diagonal(p[2]**2)
        with gpytorch.settings.fast_computations(False, False, False):
            return gpytorch.distributions.MultivariateNormal(
                torch.zeros_like(y), k).log_prob(y)

    def measure(name: str, likelihood: Callable[..., Any]) -> float:
        torch.manual_seed(1)
        features = torch.nn.Sequential(torch.nn.Linear(8, 64), torch.nn.Tanh(),
                                       torch.nn.Linear(64, 2)).cuda()
        logs = torch.zeros(3, requires_grad=True, device="cuda")
        adam = torch.optim.Adam([*features.parameters(), logs], 0.01)

        def step() -> Any:
            adam.zero_grad()
            loss = -likelihood(features(x), y, logs.exp())
            loss.backward()
            adam.step()
            return loss.item()

        seconds = median_seconds(step, 50)
        print(f"{name}: {1e3 * seconds:.3f} ms a step, loss {step():.6f}")
        return seconds

    print(f"ratio {measure('GPyTorch', theirs) / measure('ours', ours):.2f}")


def stacks(size: str) -> None:
    for order in (3, 8, 16):
        a = random.normal(size=(int(size), order, order))
        for name in ("svd", "eigh", "qr", "pinv"):
            ours, theirs = (median_seconds(partial(getattr(m, name), a), 3)
                            for m in (linalg, np.linalg))
            print(f"{name}, {size} of order {order}: {1e3 * ours:.3f} ms, "
                  f"ratio {theirs / ours:.2f}")


if __name__ == "__main__":
    jobs = {f.__name__: f
            for f in (elevation, field, classifier, network, stacks)}
    if len(sys.argv) != 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    print(f"On {stan_math_gpu.device()}", flush=True)
    jobs[sys.argv[1]](sys.argv[2])
