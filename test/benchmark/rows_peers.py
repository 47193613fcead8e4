#!/usr/bin/env python3
"""Times four of the programs of many rows in NumPyro, on the GPU in double.

    rows_peers.py ROWS

For each it gives JAX's jitted gradient, with all of its inputs and outputs on
the device, and for `multilevel` a whole leapfrog step of NUTS too.
"""

import importlib
import statistics
import sys
import time
from typing import Any, Callable

from rows_data import data

jax = importlib.import_module("jax")
jax.config.update("jax_enable_x64", True)
numpyro = importlib.import_module("numpyro")
dist, xp = numpyro.distributions, jax.numpy
Data = dict[str, Any]


def normal(name: str, scale: float, *shape: int) -> Any:
    return numpyro.sample(name, dist.Normal(0, scale).expand(shape))


def multilevel(d: Data) -> None:
    intercept = numpyro.sample("intercept", dist.StudentT(3, 0, 2.5))
    spread = numpyro.sample("spread", dist.Exponential(1).expand([3]))
    level = spread[0] * normal("z_level", 1, d["subjects"])
    slope = spread[1] * normal("z_slope", 1, d["subjects"])
    ease = spread[2] * normal("z_item", 1, d["items"])
    subject = d["subject"] - 1
    eta = (intercept + d["X"] @ normal("b", 1, d["K"]) + level[subject] +
           slope[subject] * d["dose"] + ease[d["item"] - 1])
    numpyro.factor("y", (d["y"] * eta - xp.logaddexp(eta, 0)).sum())


def mixture(d: Data) -> None:
    k = d["K"]
    share = numpyro.sample("share", dist.Dirichlet(xp.ones(k)))
    sigma = numpyro.sample("sigma", dist.LogNormal(0, 1).expand([k]))
    mu = normal("level", 5, k) + normal("slope", 1, k) * d["x"][:, None]
    terms = xp.log(share) + dist.Normal(mu, sigma).log_prob(d["y"][:, None])
    numpyro.factor("y", jax.nn.logsumexp(terms, axis=1).sum())


def vectorised(d: Data) -> None:
    school, age, income = d["school"] - 1, d["age"], d["income"]
    b = normal("b", 1, 4)
    nu = 1 + numpyro.sample("nu", dist.Gamma(2, 0.1))
    mu = (normal("level", 2, d["schools"])[school] + b[0] * income +
          normal("growth", 1, d["schools"])[school] * age +
          b[1] * age * income)
    numpyro.sample("y", dist.StudentT(nu, mu, xp.exp(b[2] + b[3] * age)),
                   obs=d["y"])


def survival(d: Data) -> None:
    shape = numpyro.sample("shape", dist.Gamma(2, 1))
    log_scale = (d["X"] @ normal("b", 1, d["K"]) +
                 normal("frailty", 1, d["clinics"])[d["clinic"] - 1])
    late, early = (shape * (xp.log(d[t]) - log_scale)
                   for t in ("time", "entry"))
    event = (1 - d["censored"]) * (xp.log(shape / d["time"]) + late)
    numpyro.factor("time", (event - xp.exp(late) + xp.exp(early)).sum())


def milliseconds(run: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        jax.block_until_ready(run())
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def measure(model: Callable[[Data], None], rows: int) -> None:
    given = data(model.__name__, rows)
    sizes = {k: x for k, x in given.items() if isinstance(x, int)}
    arrays = jax.device_put({k: x for k, x in given.items() if k not in sizes})
    start, potential, *_ = numpyro.infer.util.initialize_model(
        jax.random.key(1), model, dynamic_args=True,
        init_strategy=numpyro.infer.init_to_uniform(radius=0.1),
        model_args=({**sizes, **arrays},))
    both = jax.jit(jax.value_and_grad(
        lambda z, d: potential({**sizes, **d})(z)))
    each = milliseconds(lambda: both(start.z, arrays), 200)
    print(f"{model.__name__}, {rows} rows: JAX's gradient {each:.4f} ms on "
          f"{jax.devices()[0].device_kind}", flush=True)
    if model is not multilevel:
        return
    begin, step = numpyro.infer.hmc.hmc(
        potential_fn_gen=lambda d: potential({**sizes, **d}))
    state = begin(start.z, 0, step_size=1e-9, adapt_step_size=False,
                  adapt_mass_matrix=False, max_tree_depth=8,
                  model_args=(arrays,), rng_key=jax.random.key(2))
    draw = jax.jit(lambda s, d: step(s, (d,)))
    each = milliseconds(lambda: draw(state, arrays), 5)
    print(f"NumPyro's step {each / int(draw(state, arrays).num_steps):.4f} ms")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for program in (multilevel, mixture, survival, vectorised):
        measure(program, int(sys.argv[1]))
