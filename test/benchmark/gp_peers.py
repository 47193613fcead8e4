"""Times a Gaussian process's likelihood and gradient in JAX and PyTorch.

For each order given, and each of the two that is installed and has a GPU, it
prints: name, order, median milliseconds, value, derivative by rho.
"""

import importlib
import math
import os
import statistics
import sys
import time
from typing import Any, Callable

Gradient = Callable[[], tuple[float, float]]
PARAMETERS = [1.0, 2.0, 0.3]  # alpha, rho, sigma


def density(xp: Any, solve: Any, p: Any, x: Any, y: Any, eye: Any) -> Any:
    """The log likelihood, in the array library `xp`."""
    scaled = (x[:, None] - x[None, :]) / p[1]
    cov = p[0] ** 2 * xp.exp(-0.5 * scaled**2) + p[2] ** 2 * eye
    factor = xp.linalg.cholesky(cov)
    z = solve(factor, y[:, None])
    constant = 0.5 * len(x) * math.log(2 * math.pi)
    return -0.5 * (z * z).sum() - xp.log(xp.diag(factor)).sum() - constant


def with_jax(n: int) -> Gradient:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = importlib.import_module("jax")
    linalg = importlib.import_module("jax.scipy.linalg")
    jax.config.update("jax_enable_x64", True)
    jax.devices("gpu")
    xp = jax.numpy
    x = xp.linspace(0, 40, n)
    y = xp.sin(x) + 0.3 * xp.cos(97 * x)
    p = xp.array(PARAMETERS)

    def solve(factor: Any, b: Any) -> Any:
        return linalg.solve_triangular(factor, b, lower=True)

    both = jax.jit(jax.value_and_grad(
        lambda p, x, y: density(xp, solve, p, x, y, xp.eye(n))))

    def run() -> tuple[float, float]:
        value, gradient = jax.device_get(both(p, x, y))
        return float(value), float(gradient[1])

    return run


def with_torch(n: int) -> Gradient:
    torch = importlib.import_module("torch")
    torch.zeros(1).cuda()
    torch.cuda.empty_cache()
    place = {"dtype": torch.float64, "device": "cuda"}
    x = torch.linspace(0, 40, n, **place)
    y = torch.sin(x) + 0.3 * torch.cos(97 * x)
    p = torch.tensor(PARAMETERS, requires_grad=True, **place)
    eye = torch.eye(n, **place)

    def solve(factor: Any, b: Any) -> Any:
        return torch.linalg.solve_triangular(factor, b, upper=False)

    def run() -> tuple[float, float]:
        value = density(torch, solve, p, x, y, eye)
        (gradient,) = torch.autograd.grad(value, p)
        return value.item(), gradient[1].item()

    return run


def measure(name: str, n: int, run: Gradient) -> None:
    value, d_rho = run()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.2:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    print(name, n, 1e3 * statistics.median(times), value, d_rho, flush=True)


def main() -> None:
    for name, prepare in (("JAX", with_jax), ("PyTorch", with_torch)):
        try:
            for n in map(int, sys.argv[1:]):
                measure(name, n, prepare(n))
        except (ImportError, RuntimeError, AssertionError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
