"""The array that stays on the device."""

from __future__ import annotations

import numbers
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._core import Handle
from ._transfer import (Array, download, dtype_of, host_array, precision,
                        upload)

FORMAT = 1
SIGNS = {np.add: "+", np.subtract: "-", np.multiply: "*", np.divide: "/",
         np.power: "^", np.matmul: "@"}


def require_format(state: dict[str, Any]) -> None:
    if state["format"] > FORMAT:
        raise ValueError(f"this was saved in format {state['format']}, by a "
                         "later stan_math_gpu. Upgrade the package")


class Matrix:
    """A 1-D or 2-D array of float64 or float32 on the device.

    Operators follow NumPy, and take numbers and arrays too; comparisons give
    ndarrays. Slices of step 1, `T` and `diagonal()` are views. `numpy.asarray`
    brings the entries back.
    """

    _uploaded: Handle  # a 1-D array is a column
    _saved: Array | None = None  # an unpickled one's entries, until first use

    # For _exchanged(): the view of a row that was taken last, and a half-done
    # exchange of two rows.
    _row_view: tuple[int, weakref.ref[Matrix]] | None = None
    _exchange: tuple[int, weakref.ref[Matrix], Matrix] | None = None
    _row_of: tuple[int, int] | None = None  # the parent's id, and the row

    def __init__(self, values: ArrayLike, dtype: DTypeLike | None = None):
        given = as_array(values)
        if given.ndim not in (1, 2):
            raise ValueError(f"a Matrix is 1-D or 2-D, not {given.ndim}-D")
        wanted = precision(given.dtype)
        if dtype is not None:
            if np.dtype(dtype).kind != "f":
                raise TypeError(f"a Matrix cannot hold {np.dtype(dtype)}")
            wanted = precision(np.dtype(dtype))
        self.ndim: int = given.ndim
        if not isinstance(given, Matrix):
            rows = given if given.ndim == 2 else given[:, None]
            self._uploaded = upload(rows, wanted)
        elif wanted == np.float32:
            self._uploaded = given._handle.to_float()
        else:
            self._uploaded = given._handle.to_double()

    @property
    def _handle(self) -> Handle:
        if (saved := self._saved) is not None:
            vars(self).setdefault("_uploaded", Matrix(saved)._uploaded)
            self._saved = None
        return self._uploaded

    @property
    def shape(self) -> tuple[int, ...]:
        if (saved := self._saved) is not None:
            return tuple(saved.shape)
        return self._handle.shape[:self.ndim]

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def dtype(self) -> Any:
        if (saved := self._saved) is not None:
            return precision(saved.dtype)
        return dtype_of(self._handle)

    @property
    def T(self) -> Matrix:
        return wrap(self._handle.transpose()) if self.ndim == 2 else self

    def diagonal(self) -> Matrix:
        if self.ndim == 1:
            raise ValueError("a 1-D Matrix has no diagonal")
        return wrap(self._handle.diagonal(), 1)

    def copy(self) -> Matrix:
        return Matrix(self)

    def astype(self, dtype: DTypeLike) -> Matrix:
        return Matrix(self, dtype)

    def sum(self, axis: Any = None, **options: Any) -> Any:
        """The sum of all entries, or a Matrix of the sums along an axis. With
        ndarray.sum's other options, the host adds them up."""
        if (axis not in (None, *range(-self.ndim, self.ndim))
                or any(value is not None for value in options.values())):
            return np.asarray(self).sum(axis, **options)
        if self.ndim == 1:
            return download(self._handle.column_sums())[0, 0]
        across = (self, self.T)[axis or 0]._handle
        sums = wrap(across.column_sums().transpose(), 1)
        return sums.sum() if axis is None else sums

    def __array__(self, dtype: DTypeLike | None = None,
                  copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a Matrix cannot reach the host without a copy")
        if (saved := self._saved) is not None:
            return np.array(saved, dtype or self.dtype)
        return np.asarray(download(self._handle).reshape(self.shape), dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any,
                        **options: Any) -> Any:
        """An ndarray's operator with a Matrix on its right runs on the
        device. All else runs on the host, and writes back what it changes."""
        first = inputs[0]
        if (ufunc in SIGNS and method == "__call__" and not options
                and isinstance(first, (np.ndarray, np.generic))
                and first.ndim <= 2 and first.dtype.kind in "biuf"):
            if ufunc is np.matmul:
                return self.__rmatmul__(first)
            return self._combine(SIGNS[ufunc], first, reflect=True)
        given = (*inputs, *options.get("out", ()), options.get("where"))
        copies = {id(x): np.asarray(x) for x in given if isinstance(x, Matrix)}

        def on_host(x: Any) -> Any:
            if isinstance(x, tuple):
                return tuple(map(on_host, x))
            return copies.get(id(x), x)

        result = getattr(ufunc, method)(
            *on_host(inputs), **{k: on_host(v) for k, v in options.items()})
        written = inputs[:1] if method == "at" else options.get("out", ())
        for x in written:
            if isinstance(x, Matrix):
                x[...] = copies[id(x)]
                result = x if result is copies[id(x)] else result
        return result

    def __repr__(self) -> str:
        text = np.array2string(np.asarray(self), separator=", ",
                               prefix="Matrix(")
        return f"Matrix({text}, dtype={self.dtype})"

    def __getstate__(self) -> dict[str, Any]:
        values = np.asarray(self)
        return {"format": FORMAT, "shape": self.shape,
                "dtype": values.dtype.str, "bytes": values.tobytes("F")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_format(state)
        values = np.frombuffer(state["bytes"], state["dtype"])
        self._saved = values.reshape(state["shape"], order="F")
        self.ndim = len(state["shape"])

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1:
            return iter(np.asarray(self))
        return (self[i] for i in range(len(self)))

    def _select(self, key: Any) -> tuple[Handle, int, bool]:
        """The entries, their dimensions, and whether they are a view."""
        keys = as_list(key)
        rest = [k is Ellipsis for k in keys] + [True]
        at = rest.index(True)
        missing = self.ndim - rest.count(False)
        if missing < 0 or any(k is None for k in keys):
            raise IndexError(f"a {self.ndim}-D Matrix takes at most "
                             f"{self.ndim} indices, and no newaxis to assign")
        keys[at:at + 1] = [slice(None)] * missing
        if sum(np.ndim(k) for k in keys) > 1:
            raise IndexError("index a Matrix by one array at a time, and "
                             "assign only to integers and slices of step 1")
        part, kept, is_view = self._handle, [], True
        for k in keys + [0] * (2 - self.ndim):
            chosen = np.arange(part.shape[0])[k]
            kept.append(chosen.ndim > 0)
            chosen = chosen.ravel()
            if np.ndim(k) == 0 and np.all(np.diff(chosen) == 1):
                first = int(chosen[0]) if chosen.size else 0
                part = part.block(first, 0, chosen.size, part.shape[1])
            else:
                part, is_view = part.gather_rows(chosen.tolist()), False
            part = part.transpose()
        is_row = kept == [False, True]
        return part.transpose() if is_row else part, sum(kept), is_view

    def __getitem__(self, key: Any) -> Any:
        keys = tuple(k for k in as_list(key) if k is not None)
        if any(np.ndim(k) > 1 for k in keys):
            picked = np.asarray(self)[key]
            return Matrix(picked) if picked.ndim <= 2 else picked
        part, ndim, _ = self._select(keys)
        if len(keys) < len(as_list(key)):
            shape = np.broadcast_to(0, self.shape)[key].shape
            if len(shape) > 2:
                raise IndexError("a Matrix has at most 2 dimensions")
            ndim = len(shape)
            part = part if part.shape[0] == shape[0] else part.transpose()
        if ndim == 0:
            return download(part)[0, 0]
        found = wrap(part, ndim)
        if isinstance(key, int):
            found._row_of = id(self), key
            self._row_view = key, weakref.ref(found)
        return found

    def _exchanged(self, key: Any, values: Any) -> Any:
        """numpy.random.shuffle runs `m[i], m[j] = m[j], m[i]`. The view of row
        i would have changed by the time that it is assigned, so this keeps
        its entries from the first assignment for the second."""
        begun, self._exchange = self._exchange, None
        source = values._row_of if isinstance(values, Matrix) else None
        if not isinstance(key, int) or not source or source[0] != id(self):
            return values
        if begun and begun[0] == key and begun[1]() is values:
            return begun[2]
        if self._row_view and self._row_view[0] == key:
            if (overwritten := self._row_view[1]()) is not None:
                self._exchange = (source[1], self._row_view[1],
                                  overwritten.copy())
        return values

    def __setitem__(self, key: Any, values: ArrayLike) -> None:
        values = self._exchanged(key, values)
        part, ndim, is_view = self._select(key)
        if not is_view:
            raise IndexError("assign only to integers and slices of step 1")
        source = on_device(values, self.dtype)
        target = wrap(part, max(ndim, 1))
        if np.broadcast_shapes(source.shape, target.shape) != target.shape:
            raise ValueError(f"cannot assign {source.shape} to {target.shape}")
        part.assign(source._in_dimensions(target.ndim))

    def _in_dimensions(self, ndim: int) -> Handle:
        """Beside a 2-D array, a 1-D one is a row."""
        return self._handle.transpose() if self.ndim < ndim else self._handle

    def _combine(self, sign: str, other: Any, reflect: bool = False) -> Matrix:
        if isinstance(other, numbers.Real):
            return wrap(self._handle.with_number(sign, float(other), reflect),
                        self.ndim)
        a, b = together(other, self) if reflect else together(self, other)
        shape = np.broadcast_shapes(a.shape, b.shape)
        ndim = len(shape)
        return wrap(a._in_dimensions(ndim).combine(
            sign, b._in_dimensions(ndim), *(*shape, 1)[:2]), ndim)

    def _update(self, sign: str, other: Any) -> Matrix:
        self[...] = self._combine(sign, other)
        return self

    def __matmul__(self, other: ArrayLike) -> Any:
        if np.ndim(other) == 0:
            raise ValueError("@ takes no number; use *")
        a, b = together(self, other)
        product = a._in_dimensions(2).matmul(b._handle)
        if a.ndim == 2:
            return wrap(product, b.ndim)
        row = wrap(product.transpose(), 1)
        return row if b.ndim == 2 else row[0]

    def __rmatmul__(self, other: ArrayLike) -> Any:
        return Matrix(other) @ self

    def __imatmul__(self, other: ArrayLike) -> Matrix:
        product = self @ other
        if np.shape(product) != self.shape:
            raise ValueError(f"@= would turn the shape {self.shape} into "
                             f"{np.shape(product)}")
        self[...] = product
        return self

    def __ifloordiv__(self, other: ArrayLike) -> Any:
        self[...] = np.floor_divide(np.asarray(self), other)
        return self

    def __imod__(self, other: ArrayLike) -> Any:
        self[...] = np.remainder(np.asarray(self), other)
        return self

    def __eq__(self, other: Any) -> Any:
        return np.asarray(self) == np.asarray(other)

    def __ne__(self, other: Any) -> Any:
        return np.asarray(self) != np.asarray(other)

    def __lt__(self, other: ArrayLike) -> Any:
        return np.less(self, other)

    def __le__(self, other: ArrayLike) -> Any:
        return np.less_equal(self, other)

    def __gt__(self, other: ArrayLike) -> Any:
        return np.greater(self, other)

    def __ge__(self, other: ArrayLike) -> Any:
        return np.greater_equal(self, other)

    def __pos__(self) -> Matrix:
        return self.copy()

    def __neg__(self) -> Matrix:
        return self * -1

    def __abs__(self) -> Matrix:
        return wrap(self._handle.abs(), self.ndim)

    def __add__(self, other: ArrayLike) -> Matrix:
        return self._combine("+", other)

    def __radd__(self, other: ArrayLike) -> Matrix:
        return self._combine("+", other, reflect=True)

    def __iadd__(self, other: ArrayLike) -> Matrix:
        return self._update("+", other)

    def __sub__(self, other: ArrayLike) -> Matrix:
        return self._combine("-", other)

    def __rsub__(self, other: ArrayLike) -> Matrix:
        return self._combine("-", other, reflect=True)

    def __isub__(self, other: ArrayLike) -> Matrix:
        return self._update("-", other)

    def __mul__(self, other: ArrayLike) -> Matrix:
        return self._combine("*", other)

    def __rmul__(self, other: ArrayLike) -> Matrix:
        return self._combine("*", other, reflect=True)

    def __imul__(self, other: ArrayLike) -> Matrix:
        return self._update("*", other)

    def __truediv__(self, other: ArrayLike) -> Matrix:
        return self._combine("/", other)

    def __rtruediv__(self, other: ArrayLike) -> Matrix:
        return self._combine("/", other, reflect=True)

    def __itruediv__(self, other: ArrayLike) -> Matrix:
        return self._update("/", other)

    def __pow__(self, other: ArrayLike) -> Matrix:
        return self._combine("^", other)

    def __rpow__(self, other: ArrayLike) -> Matrix:
        return self._combine("^", other, reflect=True)

    def __ipow__(self, other: ArrayLike) -> Matrix:
        return self._update("^", other)


Matrix.__module__ = "stan_math_gpu"  # the name that pickles hold


def wrap(handle: Handle, ndim: int = 2) -> Matrix:
    made = Matrix.__new__(Matrix)
    made._uploaded, made.ndim = handle, ndim
    return made


def as_list(key: Any) -> list[Any]:
    return [*key] if isinstance(key, tuple) else [key]


def as_array(values: Any) -> Any:
    """A Matrix as it is, and all else as an ndarray."""
    return values if isinstance(values, Matrix) else host_array(values)


def on_device(values: Any, dtype: Any) -> Matrix:
    """A Matrix of that dtype, which may be the argument itself."""
    if isinstance(values, Matrix):
        return values if values.dtype == dtype else values.astype(dtype)
    return Matrix(np.atleast_1d(host_array(values)), dtype)


def together(*operands: Any) -> list[Matrix]:
    """The operands on the device, in one precision."""
    arrays = [as_array(a) for a in operands]
    dtype = precision(*(a.dtype for a in arrays))
    return [on_device(a, dtype) for a in arrays]
