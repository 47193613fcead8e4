"""The array that stays on the device."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _indexing
from ._core import Handle, Term
from ._operand import Operand, as_operand, leader, whole
from ._transfer import (Array, download, dtype_of, host_array, is_term,
                        precision, term_class, upload)

# Only what an earlier release would misread is saved in the later format.
NEWEST_FORMAT = 2

# A formula keeps its operands alive, and is compiled, so it has limits.
MOST_OPERATIONS = 32
MOST_BYTES_HELD = 2**31

# The matrices that are still formulas, by their ids. A write to any matrix
# works them out first, since they may read it.
_waiting: weakref.WeakValueDictionary[int, Matrix]
_waiting = weakref.WeakValueDictionary()
_waiting_lock = threading.Lock()


def require_format(state: dict[str, Any]) -> None:
    if state["format"] > NEWEST_FORMAT:
        raise ValueError(f"this was saved in format {state['format']}, by a "
                         "later stan_math_gpu. Upgrade the package")


class Matrix(Operand):
    """A 1-D or 2-D array of float64 or float32 on the device, or of the
    Booleans that comparisons give.

    Operators, ufuncs, reductions and indices follow NumPy. Work on entries
    waits until it is needed, and is then one kernel. Slices of step 1, `T` and
    `diagonal()` are views. `numpy.asarray` brings the entries back.
    """

    # One of these has the entries. A 1-D array is a column.
    _uploaded: Handle
    _formula: Term | None = None
    _saved: Array | None = None  # an unpickled one's, until first use
    _operations = 1  # of the formula

    # For _exchanged(): the view of a row that was taken last, and a half-done
    # exchange of two rows.
    _row_view: tuple[int, weakref.ref[Matrix]] | None = None
    _exchange: tuple[int, weakref.ref[Matrix], Matrix] | None = None
    _row_of: tuple[int, int] | None = None  # the parent's id, and the row

    def __init__(self, values: ArrayLike, dtype: DTypeLike | None = None):
        given = as_array(values)
        if given.ndim not in (1, 2):
            raise ValueError(f"a Matrix is 1-D or 2-D, not {given.ndim}-D")
        wanted = (given._precision if isinstance(given, Matrix)
                  else precision(given.dtype))
        if dtype is not None:
            if np.dtype(dtype).kind != "f":
                raise TypeError(f"a Matrix cannot hold {np.dtype(dtype)}")
            wanted = precision(np.dtype(dtype))
        self.ndim = given.ndim
        if not isinstance(given, Matrix):
            rows = given if given.ndim == 2 else given[:, None]
            self._uploaded = upload(rows, wanted)
        elif wanted == np.float32:
            self._uploaded = given._handle.to_float()
        else:
            self._uploaded = given._handle.to_double()

    @property
    def _handle(self) -> Handle:
        if (formula := self._formula) is not None:
            vars(self).setdefault("_uploaded", formula.stored())
            self._formula, self._operations = None, 1
        if (saved := self._saved) is not None:
            vars(self).setdefault("_uploaded", Matrix(saved)._uploaded)
            self._saved = None
        return self._uploaded

    @property
    def shape(self) -> tuple[int, ...]:
        if (saved := self._saved) is not None:
            return tuple(saved.shape)
        return (self._formula or self._uploaded).shape[:self.ndim]

    @property
    def _precision(self) -> Any:
        if (saved := self._saved) is not None:
            return precision(saved.dtype)
        return dtype_of(self._formula or self._uploaded)

    def _term(self, dtype: Any = None) -> Term:
        if dtype is not None and dtype != self._precision:
            return Matrix(self, dtype)._term()
        return self._formula or term_class(self._precision)(self._handle)

    def _made(self, term: Term, ndim: int, operands: Sequence[Any] = (),
              is_bool: bool = False) -> Any:
        if ndim == 0:
            return (np.bool_ if is_bool else dtype_of(term).type)(
                term.number())
        made = Matrix.__new__(Matrix)
        made._formula, made.ndim, made._is_bool = term, ndim, is_bool
        made._operations += sum(getattr(x, "_operations", 1) for x in operands)
        held = made._operations // 2 * made.size * made._precision.itemsize
        if (not operands or made._operations > 2 * MOST_OPERATIONS
                or held > MOST_BYTES_HELD):
            made._handle
        else:
            with _waiting_lock:
                _waiting[id(made)] = made
        return made

    def _part(self, part: Any, ndim: int) -> Any:
        """Some of its entries, as a Handle that views them or as a Term."""
        if is_term(part) or ndim == 0:
            term = part if is_term(part) else term_class(self._precision)(part)
            return self._made(term, ndim, [self], self._is_bool)
        found = wrap(part, ndim)
        found._is_bool = self._is_bool
        return found

    def _on_host(self, what: str) -> Array:
        return np.asarray(self)

    def __getattr__(self, name: str) -> Any:
        """An ndarray's other methods run on the host."""
        if name[0] == "_" or not callable(getattr(np.ndarray, name, None)):
            raise AttributeError(f"a Matrix has no attribute {name!r}")

        def method(*arguments: Any, **options: Any) -> Any:
            entries = np.asarray(self)
            result = getattr(entries, name)(*arguments, **options)
            if name in ("fill", "partition", "put", "resize", "sort"):
                self[...] = entries
            return result

        return method

    @property
    def T(self) -> Any:
        return (self._part(self._handle.transpose(), 2) if self.ndim == 2
                else self)

    def diagonal(self, *arguments: Any, **options: Any) -> Any:
        if self.ndim == 1:
            raise ValueError("a 1-D Matrix has no diagonal")
        if arguments or options:
            return np.asarray(self).diagonal(*arguments, **options)
        return self._part(self._handle.diagonal(), 1)

    def copy(self) -> Matrix:
        made = Matrix(self)
        made._is_bool = self._is_bool
        return made

    def astype(self, dtype: DTypeLike) -> Any:
        """An ndarray, for a type that the device does not hold."""
        if np.dtype(dtype).kind == "f":
            return Matrix(self, dtype)
        return self != 0 if dtype == bool else np.asarray(self).astype(dtype)

    def __array__(self, dtype: DTypeLike | None = None,
                  copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a Matrix cannot reach the host without a copy")
        if (saved := self._saved) is not None:
            return np.array(saved, dtype or self.dtype)
        return np.asarray(download(self._handle).reshape(self.shape),
                          dtype or self.dtype)

    def _ufunc_on_host(self, ufunc: Any, method: str, inputs: Any,
                       options: dict[str, Any]) -> Any:
        """It writes back what it changes. With one Matrix as `out`, which is
        how `+=` comes, the device may still do the work."""
        out = options.get("out", [None])[0]
        if (method == "__call__" and len(options) == ufunc.nout == 1
                and isinstance(out, Matrix)):
            result = ufunc(*inputs)
            if ufunc is np.matmul and np.shape(result) != out.shape:
                raise ValueError(f"@= would turn the shape {out.shape} into "
                                 f"{np.shape(result)}")
            if not np.can_cast(result.dtype, out.dtype, "same_kind"):
                raise TypeError(f"cannot write {result.dtype} to {out.dtype}")
            out[...] = result
            return out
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
        return {"format": 2 if self._is_bool else 1, "shape": self.shape,
                "dtype": values.dtype.str, "bytes": values.tobytes("F")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_format(state)
        values = np.frombuffer(state["bytes"], state["dtype"])
        self._saved = values.reshape(state["shape"], order="F")
        self.ndim, self._is_bool = len(state["shape"]), values.dtype == bool

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1:
            return iter(np.asarray(self))
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        keys = _indexing.as_keys(key)
        if _indexing.count_arrays(keys) > 1:
            if (places := _indexing.pairs(self.shape, keys)) is not None:
                return self._part(self._handle.entries_at(*places), 1)
            picked = np.asarray(self)[tuple(keys)]
            stays = picked.ndim <= 2 and not self._is_bool
            return Matrix(picked) if stays else picked
        found = self._part(*_indexing.select(self._handle, self.shape, keys))
        if isinstance(key, int) and self.ndim == 2:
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
        with _waiting_lock:
            readers = list(_waiting.values())
            _waiting.clear()
        for reader in readers:
            reader._handle
        is_mask = getattr(key, "dtype", None) == bool
        if is_mask and key.shape == self.shape and np.ndim(values) == 0:
            return self.__setitem__(..., np.where(key, values, self))
        keys = _indexing.as_keys(key)
        part = None
        if _indexing.count_arrays(keys) == 0:
            part, ndim = _indexing.select(self._handle, self.shape, keys)
        if part is None or is_term(part):
            entries = np.asarray(self)
            entries[tuple(keys)] = values
            return self.__setitem__(..., entries)

        given = as_array(values)
        source = on_device(given != 0 if self._is_bool else given,
                           self._precision)
        target = wrap(part, max(ndim, 1))
        if np.broadcast_shapes(source.shape, target.shape) != target.shape:
            raise ValueError(f"cannot assign {source.shape} to {target.shape}")
        handle = source._handle
        part.assign(handle.transpose() if source.ndim < ndim else handle)


Matrix.__module__ = "stan_math_gpu"  # the name that pickles hold


def wrap(handle: Handle, ndim: int = 2) -> Matrix:
    made = Matrix.__new__(Matrix)
    made._uploaded, made.ndim = handle, ndim
    return made


def as_array(values: Any) -> Any:
    """A Matrix as it is, and all else as an ndarray."""
    return values if isinstance(values, Matrix) else host_array(values)


def on_device(values: Any, dtype: Any) -> Matrix:
    """A Matrix of that dtype, which may be the argument itself."""
    if isinstance(values, Matrix):
        return values if values._precision == dtype else Matrix(values, dtype)
    return Matrix(np.atleast_1d(host_array(values)), dtype)


def together(*operands: Any) -> list[Matrix]:
    """The operands on the device, in one precision."""
    arrays = [as_array(a) for a in operands]
    dtype = precision(*(a.dtype for a in arrays))
    return [on_device(a, dtype) for a in arrays]


def on_any_arrays(name: str | Callable[..., Term], ndim: int,
                  *given: Any) -> Any:
    """A function of whole matrices. Its result is on the host if all of its
    arguments are."""
    operands = [as_operand(x) for x in given]
    if leader(operands) is not None:
        return whole(name, ndim, *operands)
    k = int(np.argmax([x.ndim for x in operands]))
    operands[k] = Matrix(np.atleast_1d(operands[k]))
    return np.asarray(whole(name, ndim, *operands))[()]
