"""The named tuples that the native module returns."""

from typing import NamedTuple


class Rect(NamedTuple):
    """A rectangle of cells, by its top-left cell and its size."""

    x: int
    y: int
    width: int
    height: int


class Run(NamedTuple):
    """Cells of one state side by side in a row, from (x, y) to the right."""

    x: int
    y: int
    length: int
    state: int


# Pickles name a class by its module, and this is the name that stays.
Rect.__module__ = Run.__module__ = "lifescope"
