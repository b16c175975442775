"""The named tuples that the native module returns."""

from typing import NamedTuple


class Rect(NamedTuple):
    """A rectangle of cells, by its top-left cell and its size."""

    x: int
    y: int
    width: int
    height: int


class Run(NamedTuple):
    """A horizontal run of `length` cells in one state, from (x, y) to the right."""

    x: int
    y: int
    length: int
    state: int


# Pickles name a class by its module, so they get the public name, which outlasts any move of this private file.
Rect.__module__ = Run.__module__ = "lifescope"
