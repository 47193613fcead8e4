"""Times a model's log density and gradient in JAX and PyTorch.

    python_peers.py gp|laplace|latent_gp|logistic|multilevel|vecchia ORDER ...

For each order, and each of the two that is installed and has a GPU, it prints:
name, order, median milliseconds, value, derivative by the second parameter.
"""

import importlib
import math
import os
import statistics
import sys
import time
from typing import Any, Callable

import numpy as np

Gradient = Callable[[], tuple[float, float]]
# A log density takes the array library, its triangular solve, then the
# parameters and the data.
Density = Callable[..., Any]
Model = tuple[Density, list[Any], list[Any]]


def factor(xp: Any, p: Any, x: Any, noise: Any) -> Any:
    scaled = (x[:, None] - x[None, :]) / p[1]
    diagonal = xp.diag(noise * xp.ones_like(x))
    return xp.linalg.cholesky(p[0] ** 2 * xp.exp(-0.5 * scaled**2) + diagonal)


def gp(n: int) -> Model:
    def density(xp: Any, solve: Any, p: Any, x: Any, y: Any) -> Any:
        lower = factor(xp, p, x, p[2] ** 2)
        z = solve(lower, y[:, None])
        constant = 0.5 * n * math.log(2 * math.pi)
        return -0.5 * (z * z).sum() - xp.log(xp.diag(lower)).sum() - constant

    x = np.linspace(0, 40, n)
    y = np.sin(x) + 0.3 * np.cos(97 * x)
    return density, [np.array([1.0, 2.0, 0.3])], [x, y]


def latent_gp(n: int) -> Model:
    def density(xp: Any, _: Any, p: Any, z: Any, x: Any, y: Any) -> Any:
        f = factor(xp, p, x, 0.01) @ z
        return (y * f - xp.exp(f) - z * z / 2).sum()

    x = np.linspace(0, 40, n)
    y = np.floor(2.5 + 2 * np.sin(x))
    return density, [np.array([1.0, 2.0]), np.cos(97 * x)], [x, y]


def logistic(n: int) -> Model:
    def density(xp: Any, _: Any, beta: Any, x: Any, y: Any) -> Any:
        eta = x @ beta
        return (y * eta - xp.logaddexp(eta, xp.zeros_like(eta))).sum()

    t = np.linspace(0, 40, n)
    column = np.arange(1.0, 101.0)
    y = 1.0 * (np.cos(97 * t) > 0)
    return density, [np.cos(column) / 10], [np.sin(np.outer(t, column)), y]


def multilevel(n: int) -> Model:
    def density(xp: Any, _: Any, b: Any, intercept: Any, level: Any,
                slope: Any, ease: Any, x: Any, y: Any, dose: Any, subject: Any,
                item: Any) -> Any:
        eta = (intercept + x @ b + level[subject] + slope[subject] * dose +
               ease[item])
        return (y * eta - xp.logaddexp(eta, xp.zeros_like(eta))).sum()

    t, i = np.linspace(0, 40, n), np.arange(n)
    b, each, ease = (np.cos(np.arange(1.0, count + 1)) / 3
                     for count in (10, n // 200, 500))
    subject, item = ((i * factor % 1000003) * i % 1000003 % groups
                     for factor, groups in ((3, n // 200), (7, 500)))
    return (density, [b, np.array(0.25), each, each, ease],
            [np.sin(np.outer(t, np.arange(1.0, 11.0))),
             1.0 * (np.cos(97 * t) > 0), np.cos(31 * t), subject, item])


def vecchia(n: int) -> Model:
    """On the points and neighbours that the benchmark has written."""
    def density(xp: Any, solve: Any, p: Any, x: Any, y: Any, real: Any,
                eye: Any) -> Any:
        square = ((x[:, :, None] - x[:, None]) ** 2).sum(-1)
        s = xp.sqrt(3 * square) / p[1]
        k = p[0] ** 2 * (1 + s) * xp.exp(-s) * real[:, None] * real[..., None]
        lower = xp.linalg.cholesky(k + p[2] ** 2 * eye)
        z = solve(lower, y[..., None])[:, -1, 0]
        constant = 0.5 * n * math.log(2 * math.pi)
        return -(z * z / 2 + xp.log(lower[:, -1, -1])).sum() - constant

    table = np.fromfile("build/vecchia.bin").reshape(-1, n).T
    members = np.column_stack([table[:, 3:], np.arange(n)]).astype(int)
    real = 1.0 * (members >= 0)
    data = [table[members, :2], table[members, 2] * real, real, np.eye(31)]
    return density, [np.array([1.0, 0.1, 0.3])], data


def with_jax(density: Density, parameters: Any, data: Any) -> Gradient:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = importlib.import_module("jax")
    linalg = importlib.import_module("jax.scipy.linalg")
    jax.config.update("jax_enable_x64", True)
    parameters, data = jax.device_put((parameters, data),
                                      jax.devices("gpu")[0])

    def solve(lower: Any, b: Any) -> Any:
        return linalg.solve_triangular(lower, b, lower=True)

    both = jax.jit(jax.value_and_grad(
        lambda p, d: density(jax.numpy, solve, *p, *d)))

    def run() -> tuple[float, float]:
        value, gradient = both(parameters, data)
        value, first = jax.device_get((value, gradient[0]))
        return float(value), float(first[1])

    return run


def with_torch(density: Density, parameters: Any, data: Any) -> Gradient:
    torch = importlib.import_module("torch")
    data = [torch.tensor(d, device="cuda") for d in data]
    parameters = [torch.tensor(p, device="cuda", requires_grad=True)
                  for p in parameters]
    torch.cuda.empty_cache()

    def solve(lower: Any, b: Any) -> Any:
        return torch.linalg.solve_triangular(lower, b, upper=False)

    def run() -> tuple[float, float]:
        value = density(torch, solve, *parameters, *data)
        gradient = torch.autograd.grad(value, parameters)
        return value.item(), gradient[0][1].item()

    return run


def laplace_in_jax(n: int) -> Gradient:
    """The library's algorithm, with full Newton steps and no line search."""
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = importlib.import_module("jax")
    linalg = importlib.import_module("jax.scipy.linalg")
    jax.config.update("jax_enable_x64", True)
    xp = jax.numpy

    def covariance(p: Any, x: Any) -> Any:
        s = math.sqrt(3) * abs(x[:, None] - x) / p[1]
        return p[0] ** 2 * (1 + s) * xp.exp(-s) + 1e-8 * xp.eye(n)

    def both(p: Any, x: Any, y: Any) -> Any:
        k, back = jax.vjp(lambda q: covariance(q, x), p)

        def factored(f: Any) -> Any:
            s = xp.exp((p[2] + f) / 2)
            b = xp.eye(n) + s[:, None] * k * s
            return s, jax.lax.linalg.cholesky(b, symmetrize_input=False)

        def solve(s: Any, lower: Any, r: Any) -> Any:
            return r - s * linalg.cho_solve((lower, True), s * (k @ r))

        def step(state: Any) -> Any:
            a, f, _ = state
            s, lower = factored(f)
            change = solve(s, lower, y - s * s - a)
            return a + change, f + k @ change, abs(k @ change).max()

        a, f, _ = jax.lax.while_loop(lambda state: state[2] > 1e-5, step,
                                     (0 * y, 0 * y, xp.inf))
        s, lower = factored(f)
        value = (y * (p[2] + f) - s * s - jax.lax.lgamma(y + 1) - a * f / 2 -
                 xp.log(xp.diag(lower))).sum()
        inverse = linalg.cho_solve((lower, True), xp.eye(n))
        by_mode = (xp.diag(inverse) - 1) / 2
        u = solve(s, lower, by_mode)
        by_k = xp.outer(a / 2 + u, a) - s[:, None] * inverse * s / 2
        by_level = (a + by_mode - s * s * (k @ u)).sum()
        return value, back(by_k)[0].at[2].add(by_level)

    x = np.linspace(0, 40, n)
    given = jax.device_put([np.array([1, 2, 0.5]), x, np.floor(
        4 + 2 * np.sin(x) + 2 * np.cos(97 * x))], jax.devices("gpu")[0])
    compiled = jax.jit(both)

    def run() -> tuple[float, float]:
        value, gradient = jax.device_get(compiled(*given))
        return float(value), float(gradient[1])

    return run


def measure(name: str, n: int, run: Gradient) -> None:
    value, derivative = run()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.2:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    print(name, n, 1e3 * statistics.median(times), value, derivative,
          flush=True)


def main() -> None:
    if sys.argv[1] == "laplace":
        for n in map(int, sys.argv[2:]):
            measure("JAX", n, laplace_in_jax(n))
        return
    models = (gp, latent_gp, logistic, multilevel, vecchia)
    model = {m.__name__: m for m in models}[sys.argv[1]]
    for name, prepare in (("JAX", with_jax), ("PyTorch", with_torch)):
        try:
            for n in map(int, sys.argv[2:]):
                measure(name, n, prepare(*model(n)))
        except (ImportError, RuntimeError, AssertionError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
