"""A PyTorch network learns the inputs of a Gaussian process, through our
likelihood. The data have a step, which no smooth covariance of x fits."""

from typing import Any

import torch

from stan_math_gpu import cov, stats
from stan_math_gpu.torch import wrap

torch.manual_seed(1)
x = torch.randn(300, 4)
y = torch.sign(x[:, 0] + x[:, 1]) + 0.1 * torch.randn(len(x))


@wrap
def likelihood(features: Any, parameters: Any) -> Any:
    alpha, rho, sigma = parameters
    return stats.gp_log_marginal(cov.exp_quad(alpha, rho), features, y.numpy(),
                                 sigma)


network = torch.nn.Sequential(torch.nn.Linear(4, 16), torch.nn.Tanh(),
                              torch.nn.Linear(16, 2))
logs = torch.zeros(3, requires_grad=True)
adam = torch.optim.Adam([*network.parameters(), logs], lr=0.03)
for step in range(201):
    adam.zero_grad()
    loss = -likelihood(network(x), logs.exp()) / len(x)
    loss.backward()
    adam.step()
    if step % 50 == 0:
        print(f"step {step}: loss {loss.item():.3f}")
print(f"sigma: {logs[2].exp().item():.3f}")
