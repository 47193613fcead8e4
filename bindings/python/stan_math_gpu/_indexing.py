"""NumPy's indices, as blocks and gathers."""

import operator
from collections import deque
from typing import Any

import numpy as np

from ._core import Handle, Index, Term
from ._transfer import Array, dtype_of, is_term, term_class

# A model indexes by the same groups at each gradient, and the device takes
# far longer to list their rows than the host to compare them.
_recent: deque[tuple[int, Array, Index]] = deque(maxlen=8)


def index_for(key: Array, size: int) -> Index:
    """The places that an array of integers or Booleans picks."""
    for known_size, known, index in list(_recent):
        if (known_size == size and known.dtype == key.dtype
                and np.array_equal(known, key)):
            return index
    places = np.arange(size, dtype=np.intc)[key if key.size else []]
    index = Index.of(places[:, None])
    _recent.append((size, key.copy(), index))
    return index


def as_keys(key: Any) -> list[Any]:
    """Each is an integer, a slice, an ndarray, None or Ellipsis."""
    def plain(k: Any) -> Any:
        if k is None or k is Ellipsis or isinstance(k, slice):
            return k
        if np.ndim(k) > 0:
            return np.asarray(k)
        try:
            return operator.index(k)
        except TypeError:
            raise IndexError(f"{k!r} is no index") from None

    return [plain(k) for k in (key if isinstance(key, tuple) else [key])]


def count_arrays(keys: list[Any]) -> int:
    """The dimensions of the arrays among the keys."""
    return sum(k.ndim for k in keys if isinstance(k, np.ndarray))


def _rows(part: Any, key: Any) -> Any:
    size, cols = part.shape
    if isinstance(key, int):
        if not -size <= key < size:
            raise IndexError(f"index {key} is out of bounds for size {size}")
        return part.block(key % size, 0, 1, cols)
    if isinstance(key, slice):
        chosen = range(size)[key]
        if chosen.step == 1 or len(chosen) <= 1:
            return part.block(chosen[0] if chosen else 0, 0, len(chosen), cols)
        key = np.array(chosen)
    if not is_term(part):
        part = term_class(dtype_of(part))(part)
    return part.gather_rows(index_for(key, size))


def select(whole: Handle | Term, shape: tuple[int, ...],
           keys: list[Any]) -> tuple[Any, int]:
    """For keys with one array at most: the entries, and their dimensions. From
    a Handle they are a view, unless they are a Term."""
    given = [k for k in keys if k is not None]
    rest = [k is Ellipsis for k in given] + [True]
    missing = len(shape) - rest.count(False)
    if missing < 0 or rest.count(True) > 2:
        raise IndexError(f"too many indices for the shape {shape}")
    at = rest.index(True)
    given[at:at + 1] = [slice(None)] * missing

    part = _rows(whole, given[0]) if given else whole
    if len(given) == 2 and not (isinstance(given[1], slice)
                                and given[1] == slice(None)):
        part = _rows(part.transpose(), given[1]).transpose()
    kept = [not isinstance(k, int) for k in given]
    if len(given) - missing == len(keys) - sum(k is Ellipsis for k in keys):
        is_row = kept == [False, True]
        return part.transpose() if is_row else part, sum(kept)
    wanted = np.broadcast_to(0, shape)[tuple(keys)].shape
    if len(wanted) > 2:
        raise IndexError("the device's arrays have at most 2 dimensions")
    return (part if part.shape[0] == wanted[0] else part.transpose(),
            len(wanted))


def pairs(shape: tuple[int, ...], keys: list[Any]) -> list[Index] | None:
    """The rows and columns that a mask, or two lists, pick from a matrix."""
    if len(shape) != 2 or not all(isinstance(k, np.ndarray) for k in keys):
        return None
    if len(keys) == 1 and keys[0].dtype == bool and keys[0].shape == shape:
        places = keys[0].nonzero()
    elif len(keys) == 2 and count_arrays(keys) == 2:
        places = [np.arange(n)[k] for n, k in zip(shape, keys)]
        if len(places[0]) != len(places[1]):
            return None
    else:
        return None
    return [Index.of(k.astype(np.intc)[:, None]) for k in places]
