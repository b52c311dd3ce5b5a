"""Type aliases for the arguments of Glisk's calls, to annotate your own functions with."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._glisk import ColorScale, Layer, Marks, Mesh, Model, Offscreen, Texture, World


class Numbers(Protocol):
    """A tuple, a list, an array, a Rect, or anything else that is indexed by number."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Any: ...


Number: TypeAlias = float | np.floating[Any] | np.integer[Any]
Point: TypeAlias = Numbers
RectLike: TypeAlias = Numbers
Column: TypeAlias = ArrayLike | Sequence[Any]
Color: TypeAlias = str | Numbers
Colors: TypeAlias = Sequence[Color] | ArrayLike
Size: TypeAlias = Number | World
Sizes: TypeAlias = ArrayLike | World
Cmap: TypeAlias = str | ColorScale | Colors | Callable[[NDArray[np.float64]], ArrayLike]
Pixels: TypeAlias = Offscreen | ArrayLike
TextureLike: TypeAlias = Texture | Layer | Pixels
Subject: TypeAlias = Model | Mesh | Marks | ArrayLike
FilePath: TypeAlias = str | PathLike[str]
Rgba: TypeAlias = tuple[int, int, int, int]
Pair: TypeAlias = tuple[float, float]
Triple: TypeAlias = tuple[float, float, float]
