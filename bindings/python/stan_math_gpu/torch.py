"""Functions for `value_and_grad`, as functions of PyTorch."""

import functools
from collections.abc import Callable
from typing import Any

import torch

from ._foreign import differentiate


class _Call(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, f: Callable[..., Any], *given: Any) -> Any:
        tensors = [x for x in given if torch.is_tensor(x)]
        like = next((x for x in tensors if x.is_floating_point()),
                    torch.empty(0))
        wanted = [k for k, needs in enumerate(context.needs_input_grad[1:])
                  if needs]
        value, slopes = differentiate(
            f, [x.numpy(force=True) if torch.is_tensor(x) else x
                for x in given], wanted)
        context.slopes = [None] * len(given)
        for k, slope in zip(wanted, slopes):
            context.slopes[k] = given[k].new_tensor(slope)
        return like.new_tensor(value)

    @staticmethod
    def backward(context: Any, adjoint: Any) -> Any:
        if torch.is_grad_enabled():
            raise RuntimeError("stan_math_gpu gives first derivatives only")
        return None, *(None if d is None else adjoint.to(d) * d
                       for d in context.slopes)


def wrap(f: Callable[..., Any]) -> Callable[..., Any]:
    """f as a function of tensors that has first derivatives. They travel
    through the host. The result is like the first tensor of floats."""

    @functools.wraps(f)
    def wrapped(*given: Any) -> Any:
        return _Call.apply(f, *given)

    compilable: Callable[..., Any] = torch.compiler.disable(wrapped)
    return compilable
