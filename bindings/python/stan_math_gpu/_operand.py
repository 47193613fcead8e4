"""What a Matrix and a Variable share: NumPy's operators, ufuncs and
reductions, as terms on the device."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import _ufuncs
from ._core import Term
from ._transfer import host_array, precision, term_class, upload


class Operand(NDArrayOperatorsMixin):
    """An array of up to two dimensions. In a term, a 1-D one is a column."""

    ndim: int
    _is_bool = False
    _is_traced = False

    @property
    def shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def _precision(self) -> Any:
        raise NotImplementedError

    def _term(self, dtype: Any = None) -> Term:
        raise NotImplementedError

    def _made(self, term: Term, ndim: int, operands: Sequence[Any] = (),
              is_bool: bool = False) -> Any:
        """A result of this kind. It may stay a formula of the operands."""
        raise NotImplementedError

    def _on_host(self, what: str) -> Any:
        raise NotImplementedError

    def _ufunc_on_host(self, ufunc: Any, method: str, inputs: Any,
                       options: dict[str, Any]) -> Any:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> Any:
        return np.dtype(bool) if self._is_bool else self._precision

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("a number has no length")
        return self.shape[0]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any,
                        **options: Any) -> Any:
        if method == "__call__" and not options:
            found = on_device(ufunc, [as_operand(x) for x in inputs])
            if found is not None:
                return found
        reduction = _ufuncs.REDUCTIONS.get(ufunc.__name__)
        if method == "reduce" and reduction and inputs[0] is self:
            along: dict[str, Any] = {"axis": 0, **options}
            found = self._reduced(reduction, **along)
            if found is not None:
                return found
        return self._ufunc_on_host(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any,
                           options: Any) -> Any:
        if function is np.where and len(arguments) == 3:
            given = [as_operand(x) for x in arguments]
            if all(map(fits_device, given)):
                return entrywise("select", given, all(map(is_bool, given[1:])))
        return np.empty(0).__array_function__(function, (np.ndarray,),
                                              arguments, options)

    def _reduced(self, name: str, axis: Any = None, keepdims: bool = False,
                 **others: Any) -> Any:
        """None for what only the host can do."""
        axes = set(range(self.ndim)) if axis is None else set(np.ravel(axis))
        if (any(x is not None for x in others.values())
                or not axes <= set(range(-self.ndim, self.ndim))
                or (self.size == 0 and name != "sum")):
            return None
        axes = {int(k) % self.ndim for k in axes}
        if self._is_bool and self._precision == "f" and self.size > 2**24:
            return None
        term = self._term()
        if name == "sum" and len(axes) == self.ndim:
            term = term.call("sum", [term])
        else:
            for k in sorted(axes, reverse=True):
                term = term.call(f"{'row' if k else 'col'}wise_{name}", [term])
        ndim = self.ndim if keepdims else self.ndim - len(axes)
        if ndim == 1 and term.shape[1] != 1:
            term = term.transpose()
        found = self._made(term, ndim, (),
                           self._is_bool and name in ("max", "min"))
        is_count = self._is_bool and name == "sum" and ndim == 0
        return np.int64(found) if is_count and not self._is_traced else found

    def _reduction(self, name: str, axis: Any, options: Any) -> Any:
        found = self._reduced(name, axis, **options)
        if found is None:
            return getattr(self._on_host(name), name)(axis, **options)
        return found

    def sum(self, axis: Any = None, **options: Any) -> Any:
        return self._reduction("sum", axis, options)

    def max(self, axis: Any = None, **options: Any) -> Any:
        return self._reduction("max", axis, options)

    def min(self, axis: Any = None, **options: Any) -> Any:
        return self._reduction("min", axis, options)

    def any(self, axis: Any = None, **options: Any) -> Any:
        found = (self != 0)._reduced("max", axis, **options)
        return (self._on_host("any").any(axis, **options) if found is None
                else found)

    def all(self, axis: Any = None, **options: Any) -> Any:
        found = (self != 0)._reduced("min", axis, **options)
        return (self._on_host("all").all(axis, **options) if found is None
                else found)

    def mean(self, axis: Any = None, **options: Any) -> Any:
        total = self._reduced("sum", axis, **options) if self.size else None
        if total is None:
            return self._on_host("mean").mean(axis, **options)
        return _divided(total, self.size // total.size)

    def var(self, axis: Any = None, ddof: float = 0, **options: Any) -> Any:
        total = None
        if self.size and options.keys() <= {"keepdims", "dtype", "out"}:
            squares = np.square(self - self.mean(axis, keepdims=True))
            total = squares._reduced("sum", axis, **options)
        if total is None:
            return self._on_host("var").var(axis, ddof=ddof, **options)
        return _divided(total, max(self.size // total.size - ddof, 0))

    def std(self, axis: Any = None, ddof: float = 0, **options: Any) -> Any:
        return np.sqrt(self.var(axis, ddof, **options), out=options.get("out"))

    def clip(self, min: Any = None, max: Any = None, **options: Any) -> Any:
        above: Any = +self
        if min is not None:
            above = np.maximum(above, min)
        return np.minimum(above, np.inf if max is None else max, **options)

    def dot(self, other: Any) -> Any:
        is_scaling = 0 in (self.ndim, np.ndim(other))
        return self * other if is_scaling else self @ other


def _divided(total: Any, count: float) -> Any:
    """NumPy 1 would widen a float32 number."""
    is_float = isinstance(total, np.floating)
    return total / (total.dtype.type(count) if is_float else count)


def as_operand(x: Any) -> Any:
    """An Operand as it is, and all else as an ndarray."""
    return x if isinstance(x, Operand) else host_array(x)


def fits_device(x: Any) -> bool:
    return bool(x.ndim <= 2 and x.dtype.kind in "biuf")


def is_bool(x: Any) -> bool:
    return bool(x.dtype == bool)


def leader(operands: Sequence[Any]) -> Any:
    """The operand that decides a result's kind, or None if all are on the
    host."""
    ours = [x for x in operands if isinstance(x, Operand)]
    return max(ours, key=attrgetter("_is_traced"), default=None)


def common_precision(operands: Sequence[Any]) -> Any:
    """Numbers and Booleans follow the others, and all follow a Variable."""
    lead = leader(operands)
    dtypes = [x.dtype for x in operands if x.ndim > 0 and not is_bool(x)]
    if lead is not None and (lead._is_traced or not dtypes):
        return lead._precision
    return precision(*dtypes or [np.dtype(float)])


def term_of(x: Any, dtype: Any) -> Term:
    if isinstance(x, Operand):
        return x._term(dtype)
    if isinstance(x, numbers.Real) or x.ndim == 0:
        return term_class(dtype)(float(x))
    if not fits_device(x):
        precision(x.dtype)
        raise ValueError(f"the device takes 1-D and 2-D arrays, not {x.shape}")
    return term_class(dtype)(upload(x if x.ndim == 2 else x[:, None], dtype))


def broadcast(operands: Sequence[Any]) -> tuple[list[Term], int]:
    """Terms of one shape, or of 1 x 1, and the result's dimensions."""
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    dtype, terms = common_precision(operands), []
    for x in operands:
        term = term_of(x, dtype)
        if x.size != 1 and x.ndim < len(shape):
            term = term.transpose()
        if x.size != 1 and term.shape != (*shape, 1)[:2]:
            term = term.repeat(*(*shape, 1)[:2])
        terms.append(term)
    return terms, len(shape)


def entrywise(name: str, operands: Sequence[Any], gives_bool: bool) -> Any:
    terms, ndim = broadcast(operands)
    return leader(operands)._made(terms[0].call(name, terms), ndim, operands,
                                  gives_bool)


def whole(name: str | Callable[..., Term], ndim: int, *given: Any) -> Any:
    """A function of whole matrices, of which one at least is an Operand."""
    operands = [as_operand(x) for x in given]
    terms = [term_of(x, common_precision(operands)) for x in operands]
    term = name(*terms) if callable(name) else terms[0].call(name, terms)
    return leader(operands)._made(term, ndim)


def product(a: Any, b: Any) -> Any:
    if 0 in (a.ndim, b.ndim):
        raise ValueError("@ takes no number; use *")
    if a.shape[-1] != b.shape[0]:
        raise ValueError(f"@: the shapes are {a.shape} and {b.shape}, but "
                         "their inner sizes must match")

    def multiply(x: Term, y: Term) -> Term:
        if a.ndim == 1:
            x, y = y.transpose(), x
        return x.call("multiply", [x, y])

    found = whole(multiply, a.ndim + b.ndim - 2, a, b)
    return found > 0 if is_bool(a) and is_bool(b) else found


def on_device(ufunc: Any, operands: Sequence[Any]) -> Any:
    """None if the device has no such function."""
    if not all(map(fits_device, operands)):
        return None
    if ufunc is np.matmul:
        return product(*operands)
    name = _ufuncs.operation_for(ufunc, all(map(is_bool, operands)))
    if name is not None:
        return entrywise(name, operands, _ufuncs.gives_booleans(name))
    composed = _ufuncs.COMPOSED.get(ufunc.__name__)
    return None if composed is None else composed(*operands)
