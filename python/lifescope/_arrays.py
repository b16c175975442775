"""Checks an array of states, and converts it to bytes in bands that are small enough to interrupt between."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

BAND_CELLS = 1 << 22
TILE_COLUMNS = 64


def checked(states: ArrayLike) -> NDArray[Any]:
    """Check the states' shape and type, and return them as an array, without a copy if they already are one."""
    if np.ma.is_masked(states):
        raise TypeError("a masked array has cells with no state; fill them first, as with array.filled(0)")
    array = np.asarray(states)
    if array.ndim != 2:
        raise ValueError(f"an array of states has two dimensions, not {array.ndim}")
    if array.dtype.kind not in "biu" and array.size > 0:
        raise TypeError(f"an array of states is of bool or an integer type, not {array.dtype}; try array > 0.5")
    return array


def bands(array: NDArray[Any]) -> Iterator[NDArray[np.uint8]]:
    """Yield the states of a checked array as contiguous bands of bytes, in reading order."""
    height, width = array.shape
    rows = max(BAND_CELLS // max(width, 1), 1)
    for top in range(0, height if width else 0, rows):
        for left in range(0, width, BAND_CELLS):
            band = in_reading_order(array[top : top + rows, left : left + BAND_CELLS])
            if band.dtype not in (np.bool_, np.uint8):
                for state in (band.min(), band.max()):
                    if not 0 <= state <= 255:
                        raise ValueError(f"a state is from 0 to 255, not {state}")
            yield band.astype(np.uint8, copy=False)


def in_reading_order(band: NDArray[Any]) -> NDArray[Any]:
    """Return the same cells as a C-contiguous array, which is laid out row by row."""
    down, across = band.strides
    if abs(across) <= abs(down) or band.shape[0] < TILE_COLUMNS:
        return np.ascontiguousarray(band)
    # A transposed array is copied a few columns at a time, because whole rows would miss the cache at every cell.
    ordered = np.empty(band.shape, band.dtype)
    for left in range(0, band.shape[1], TILE_COLUMNS):
        ordered[:, left : left + TILE_COLUMNS] = band[:, left : left + TILE_COLUMNS].copy(order="F")
    return ordered
