#!/usr/bin/env python3
"""Effective draws a second of programs/multilevel.stan, with four chains.

    samplers.py ROWS cmdstan MODEL        a build with STAN_THREADS
    samplers.py ROWS nutpie MODEL.so      BridgeStan's, likewise
    samplers.py ROWS numpyro

The count is the least bulk effective sample size of the intercept, slopes and
spreads. The time has warm-up and reading the data, but no compiling.
"""

import importlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from rows_data import data

CHAINS, WARMUP, DRAWS = 4, 400, 400
NAMES = ("intercept", "b", "spread")
Data = dict[str, Any]
# Seconds, leapfrog steps for a kept draw, and arrays by chain and draw.
Fit = tuple[float, float, list[Any]]


def simulate(rows: int) -> Data:
    d, draw = data("multilevel", rows), np.random.default_rng(1)
    level, slope = draw.normal(size=(2, d["subjects"]))[:, d["subject"] - 1]
    eta = (d["X"] @ draw.normal(0, 0.3, d["K"]) + 0.5 * level +
           0.25 * slope * d["dose"] +
           draw.normal(0, 0.4, d["items"])[d["item"] - 1])
    return {**d, "y": (eta > draw.logistic(size=rows)).astype(int)}


def cmdstan(d: Data, model: str) -> Fit:
    pandas = importlib.import_module("pandas")
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "d.json").write_text(
            json.dumps(d, default=lambda x: x.tolist()))
        for warmup, draws in ((2, 2), (WARMUP, DRAWS)):
            start = time.perf_counter()
            subprocess.run(
                [Path(model).resolve(), "sample", f"num_warmup={warmup}",
                 f"num_samples={draws}", f"num_chains={CHAINS}",
                 f"num_threads={CHAINS}", "random", "seed=1", "data",
                 "file=d.json"], cwd=name, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        chains = [pandas.read_csv(path, comment="#")
                  for path in Path(name).glob("*.csv")]
    return (seconds, float(np.mean([c["n_leapfrog__"] for c in chains])),
            [np.stack([c.filter(regex=rf"^{n}\b") for c in chains])
             for n in NAMES])


def nutpie(d: Data, model: str) -> Fit:
    package = importlib.import_module("nutpie")
    built = package.compile_stan.CompiledStanModel(
        code="", library=package._lib.StanLibrary(model), dims={},
        _coords={}, model_name="multilevel", model=None, data=None)
    for warmup, draws in ((2, 2), (WARMUP, DRAWS)):
        start = time.perf_counter()
        trace = package.sample(
            built.with_data(**d), chains=CHAINS, cores=CHAINS, tune=warmup,
            draws=draws, seed=1, progress_bar=False)
    return (time.perf_counter() - start,
            float(trace.sample_stats["n_steps"].mean()),
            [trace.posterior[n].values for n in NAMES])


def numpyro(d: Data) -> Fit:
    peers = importlib.import_module("rows_peers")
    infer, jax = peers.numpyro.infer, peers.jax
    sizes = {k: x for k, x in d.items() if isinstance(x, int)}
    arrays = jax.device_put({k: x for k, x in d.items() if k not in sizes})

    @jax.jit  # type: ignore[misc]
    def fit(key: Any, arrays: Data) -> Any:
        sampler = infer.MCMC(
            infer.NUTS(peers.multilevel), num_warmup=WARMUP, num_samples=DRAWS,
            num_chains=CHAINS, chain_method="vectorized", progress_bar=False)
        sampler.run(key, {**sizes, **arrays}, extra_fields=("num_steps",))
        return sampler.get_samples(True), sampler.get_extra_fields()

    compiled = fit.lower(jax.random.key(1), arrays).compile()
    start = time.perf_counter()
    draws, extra = jax.device_get(compiled(jax.random.key(1), arrays))
    return (time.perf_counter() - start, extra["num_steps"].mean(),
            [draws[n] for n in NAMES])


def main() -> None:
    samplers: dict[str, Any] = {
        f.__name__: f for f in (cmdstan, nutpie, numpyro)}
    if len(sys.argv) < 3 or sys.argv[2] not in samplers:
        sys.exit(__doc__)
    seconds, steps, parts = samplers[sys.argv[2]](
        simulate(int(sys.argv[1])), *sys.argv[3:])
    draws = np.concatenate([x.reshape(CHAINS, DRAWS, -1) for x in parts], 2)
    ess = importlib.import_module("arviz").ess
    least = min(float(ess(x)) for x in np.moveaxis(draws, 2, 0))
    print(f"{sys.argv[2]}: {least:.0f} effective draws in {seconds:.1f} s, "
          f"{least / seconds:.2f} a second; {steps:.0f} steps a draw; "
          f"spreads {draws[..., -3:].mean((0, 1)).round(3)}")


if __name__ == "__main__":
    main()
