"""Gradients of functions that are written with NumPy's names."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from operator import methodcaller
from typing import Any

import numpy as np

from . import _indexing, linalg
from ._core import Term
from ._matrix import Matrix, wrap
from ._operand import Operand, as_operand, term_of, whole
from ._transfer import Array, download, dtype_of, precision, term_class


class Variable(Operand):
    """What a function gets from `value_and_grad`: an array of up to two
    dimensions that never changes, and whose derivatives are followed."""

    _is_traced = True

    def __init__(self, term: Term, ndim: int, is_bool: bool = False):
        self._own, self.ndim, self._is_bool = term, ndim, is_bool

    @property
    def shape(self) -> tuple[int, ...]:
        return self._own.shape[:self.ndim]

    @property
    def _precision(self) -> Any:
        return dtype_of(self._own)

    def _term(self, dtype: Any = None) -> Term:
        return self._own

    def _made(self, term: Term, ndim: int, operands: Sequence[Any] = (),
              is_bool: bool = False) -> Variable:
        return Variable(term, ndim, is_bool)

    def _on_host(self, what: str) -> Any:
        raise TypeError(f"stan_math_gpu cannot differentiate {what}. A "
                        "Variable's value() has its entries, as constants")

    def _ufunc_on_host(self, ufunc: Any, method: str, inputs: Any,
                       options: dict[str, Any]) -> Any:
        return self._on_host(f"{ufunc.__name__} in this form")

    def value(self) -> Array:
        """Its entries, which have no derivative."""
        if self.ndim == 0:
            return np.array(self._own.number(), self.dtype)
        entries = download(self._own.stored()).reshape(self.shape)
        return entries.astype(self.dtype, copy=False)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return (self.value() if self._is_bool
                else self._on_host("a function that needs an ndarray"))

    def __array_function__(self, function: Any, types: Any, arguments: Any,
                           options: Any) -> Any:
        name = function.__name__
        if function.__module__.startswith("numpy.linalg"):
            if name in linalg.__all__:
                return getattr(linalg, name)(*arguments, **options)
        elif name in _FUNCTIONS:
            return _FUNCTIONS[name](*arguments, **options)
        return super().__array_function__(function, types, arguments, options)

    def __bool__(self) -> bool:
        return bool(self.value())

    def __repr__(self) -> str:
        return f"Variable(shape={self.shape}, dtype={self.dtype})"

    def __getitem__(self, key: Any) -> Variable:
        keys = _indexing.as_keys(key)
        if _indexing.count_arrays(keys) > 1:
            self._on_host("indices of more than one dimension")
        return Variable(*_indexing.select(self._own, self.shape, keys),
                        self._is_bool)

    def __iter__(self) -> Iterator[Variable]:
        return (self[i] for i in range(len(self)))

    def _rebound(self, other: Any) -> Any:
        """`x += y` gives the name x to a new Variable."""
        return NotImplemented

    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = _rebound
    __imatmul__ = __iand__ = __ior__ = __ixor__ = _rebound

    @property
    def T(self) -> Any:
        return self.transpose()

    def transpose(self, axes: None = None) -> Any:
        if axes is not None:
            self._on_host("a transpose with axes")
        return whole("transpose", 2, self) if self.ndim == 2 else self

    def diagonal(self) -> Any:
        if self.ndim != 2:
            raise ValueError(f"the shape {self.shape} has no diagonal")
        return Variable(self._own.diagonal(), 1)


def entries_of(x: Any) -> Array:
    """Those of an array of any kind, without a derivative."""
    return x.value() if isinstance(x, Variable) else np.asarray(x)


def _diag(x: Variable) -> Any:
    return x.diagonal() if x.ndim == 2 else whole("diag_matrix", 2, x)


def _concatenate(parts: Sequence[Any], axis: int = 0) -> Any:
    operands = [as_operand(x) for x in parts]
    ndim, = {x.ndim for x in operands}
    if not -ndim <= axis < ndim:
        raise ValueError(f"axis {axis} is out of bounds for {ndim} dimensions")
    name = "append_col" if axis % ndim else "append_row"
    return whole(lambda *terms: functools.reduce(
        lambda a, b: a.call(name, [a, b]), terms), ndim, *operands)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "concatenate": _concatenate,
    "diag": _diag,
    "diagonal": lambda x: x.diagonal(),
    "dot": lambda a, b: a * b if 0 in (np.ndim(a), np.ndim(b)) else a @ b,
    "outer": lambda a, b: as_operand(a)[:, None] * b,
    "trace": lambda x: x.diagonal().sum(),
    "tril": lambda x: whole(methodcaller("lower"), 2, x)}


def _for_device(x: Any, dtype: Any) -> Any:
    """A host array is a copy, whose entries become its derivative."""
    if isinstance(x, Variable):
        raise TypeError("value_and_grad cannot differentiate a gradient")
    if isinstance(x, Matrix):
        return (x if x.dtype == dtype else x.astype(dtype))._handle
    if x.ndim > 2:
        raise ValueError(f"an argument has the shape {x.shape}, but may have "
                         "2 dimensions at most")
    if x.ndim == 0:
        return float(x)
    return np.array(x if x.ndim == 2 else x[:, None], dtype, order="F")


def value_and_grad(f: Callable[..., Any]) -> Callable[..., Any]:
    """A function that gives f's value, and a tuple of its derivatives by all
    positional arguments. Each is a number, an array or a Matrix, as its
    argument is. It works in float32 if all the arrays are that."""

    @functools.wraps(f)
    def both(*arguments: Any, **constants: Any) -> tuple[float, Any]:
        given = [as_operand(x) for x in arguments]
        precision(*(x.dtype for x in given))  # which refuses what is not real
        dtype = precision(*[x.dtype for x in given if x.ndim > 0]
                          or [np.dtype(float)])

        def traced(terms: list[Term]) -> Term:
            result = as_operand(f(*(Variable(term, x.ndim)
                                    for term, x in zip(terms, given)),
                                  **constants))
            if result.size != 1:
                raise ValueError(f"the function gave the shape {result.shape},"
                                 " but must give a number")
            return term_of(result, dtype)

        sent = [_for_device(x, dtype) for x in given]
        value, found = term_class(dtype).differentiate(traced, sent)
        others = iter(found)
        return value, tuple(
            wrap(next(others), x.ndim) if isinstance(x, Matrix)
            else d.reshape(x.shape) if x.ndim else next(others)
            for x, d in zip(given, sent))

    return both
