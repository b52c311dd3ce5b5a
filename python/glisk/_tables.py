"""Reads columns as pandas, xarray and plain lists hold them. It imports neither package."""

import datetime
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

SECOND = np.timedelta64(1, "s")
EPOCH = np.datetime64(0, "s")


def _is_missing(item: object) -> bool:
    if isinstance(item, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(np.isnan(item))
    return item is None or type(item).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _seconds(item: Any) -> float:
    """A date is taken by its own zone's clock."""
    if isinstance(item, datetime.datetime):
        item = item.replace(tzinfo=None)
    if isinstance(item, datetime.date | np.datetime64):
        return float((np.datetime64(item, "us") - EPOCH) / SECOND)
    return float(np.timedelta64(item, "us") / SECOND)


def _kind(item: object) -> str:
    # numpy's durations also count as integers.
    if isinstance(item, datetime.timedelta | np.timedelta64):
        return "durations"
    if isinstance(item, datetime.date | np.datetime64):
        return "dates"
    if isinstance(item, numbers.Real | np.bool_) or type(item).__name__ == "Decimal":
        return "numbers"
    return "categories" if isinstance(item, str) else "other"


def real_numbers(objects: NDArray[Any]) -> NDArray[np.float64] | None:
    """Converts an array of objects, with NaN for those that are missing."""
    items = [np.nan if _is_missing(item) else item for item in objects.flat]
    if any(_kind(item) != "numbers" for item in items):
        return None
    return np.array(items, float).reshape(objects.shape)


def axis(column: Any) -> tuple[str, Any, list[str]]:
    """Returns what a column holds, its values as numbers, and the names of any categories.

    Dates and durations become seconds. What is none of these is returned as it came.
    """
    dates = getattr(column, "dt", column)
    if getattr(dates, "tz", None) is not None:
        column = dates.tz_localize(None)
    if str(getattr(column, "dtype", "")).startswith("period"):
        column = dates.to_timestamp()
    categorical = getattr(column, "cat", column)
    if hasattr(categorical, "categories"):
        codes = np.asarray(categorical.codes)
        return "categories", np.where(codes < 0, np.nan, codes), list(map(str, categorical.categories))

    array = np.asanyarray(column)
    if array.dtype.kind == "M":
        return "dates", (array - EPOCH) / SECOND, []
    if array.dtype.kind == "m":
        return "durations", array / SECOND, []
    if array.dtype.kind not in "OUT" or array.ndim != 1:
        return "numbers", array, []
    items = [None if _is_missing(item) else item for item in np.asarray(column, object)]
    match sorted({_kind(item) for item in items if item is not None}):
        case ["categories"]:
            names = [item for item in dict.fromkeys(items) if item is not None]
            places = {name: place for place, name in enumerate(names)}
            return "categories", np.array([places.get(item, np.nan) for item in items]), names
        case ["dates" | "durations" as kind]:
            return kind, np.array([np.nan if it is None else _seconds(it) for it in items]), []
    return "numbers", array, []


def label(column: Any) -> str:
    """Returns a column's name, with any units."""
    attributes = getattr(column, "attrs", None) or {}
    name = attributes.get("long_name", attributes.get("standard_name"))
    if name is None and not hasattr(column, "columns"):
        name = getattr(column, "name", None)
    units = attributes.get("units")
    return " ".join(["" if name is None else str(name), f"({units})" if units else ""]).strip()


def coordinates(table: Any) -> list[Any]:
    """Returns the coordinates along each dimension, or none if it is a plain array."""
    if hasattr(table, "dims") and hasattr(table, "coords"):
        return [table[dimension] for dimension in table.dims]
    return list(table.axes) if hasattr(table, "iloc") else []


def columns(table: Any) -> list[Any]:
    """Returns each column of a DataFrame, or else just the argument."""
    is_frame = hasattr(table, "iloc") and hasattr(table, "columns")
    return [column for _, column in table.items()] if is_frame else [table]
