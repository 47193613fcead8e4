"""Chains in nutpie's threads, whose densities must be plain Stan's."""

import importlib
import json
from pathlib import Path

import numpy as np

bridgestan, nutpie, package = map(
    importlib.import_module, ("bridgestan", "nutpie", "stan_math_gpu"))
given = Path("data.json").read_text()
plain = bridgestan.StanModel("marginal.stan", given,
                             make_args=["STAN_THREADS=true"])
print("== nutpie", flush=True)
model = nutpie.compile_stan_model(
    filename="marginal.stan", extra_compile_args=package.bridgestan_options())
fit = nutpie.sample(model.with_data(**json.loads(given)), chains=4, cores=4,
                    tune=30, draws=10, seed=1, progress_bar=False,
                    store_unconstrained=True)
stats = fit.sample_stats
np.testing.assert_allclose(
    stats["logp"].values.ravel(),
    [plain.log_density(np.ascontiguousarray(point))
     for point in stats["unconstrained_draw"].values.reshape(40, -1)],
    rtol=1e-9)
