"""NumPyro's NUTS for a Gaussian process, whose likelihood is ours."""

import jax
import numpy as np
import numpyro
from numpyro.distributions import LogNormal
from numpyro.infer import MCMC, NUTS

from stan_math_gpu import cov, stats
from stan_math_gpu.jax import wrap

numpyro.enable_x64()
random = np.random.default_rng(1)
x = random.uniform(0, 10, 100)
y = np.sin(x) + random.normal(0, 0.2, len(x))


@wrap
def likelihood(alpha: float, rho: float, sigma: float) -> object:
    return stats.gp_log_marginal(cov.matern52(alpha, rho), x, y, sigma)


def model() -> None:
    parameters = [numpyro.sample(name, LogNormal(0, 1))
                  for name in ("alpha", "rho", "sigma")]
    numpyro.factor("y", likelihood(*parameters))


chain = MCMC(NUTS(model), num_warmup=150, num_samples=150, progress_bar=False)
chain.run(jax.random.key(1))
for name, draws in chain.get_samples().items():
    print(f"{name}: {draws.mean():.3f} +- {draws.std():.3f}")
