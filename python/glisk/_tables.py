"""Reads columns as pandas, xarray and plain lists hold them. It imports neither package."""

import datetime
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

SECOND = np.timedelta64(1, "s")
EPOCH = np.datetime64(0, "s")

# What a column holds, its values as numbers, the names of any categories, and for dates with a time
# zone, the seconds by which the first one's clock is ahead of UTC.
Axis = tuple[str, Any, list[str], int | None]


def _is_missing(item: object) -> bool:
    if isinstance(item, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(np.isnan(item))
    return item is None or type(item).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _offset(item: object) -> datetime.timedelta | None:
    """Returns how far a date's clock is ahead of UTC, if it has a time zone."""
    return item.utcoffset() if isinstance(item, datetime.datetime) else None


def _seconds(item: Any) -> float:
    if _offset(item) is not None:
        return float(item.timestamp())
    if isinstance(item, datetime.date | np.datetime64):
        return float((np.array(item, "M8[us]") - EPOCH) / SECOND)
    return float(np.timedelta64(item, "us") / SECOND)


def _kind(item: object) -> str:
    # numpy's durations also count as integers.
    if isinstance(item, datetime.timedelta | np.timedelta64):
        return "durations"
    if isinstance(item, datetime.date | np.datetime64):
        return "dates" if _offset(item) is None else "zoned dates"
    if isinstance(item, numbers.Real | np.bool_) or type(item).__name__ == "Decimal":
        return "numbers"
    return "categories" if isinstance(item, str) else "other"


def real_numbers(objects: NDArray[Any]) -> NDArray[np.float64] | None:
    """Converts an array of objects, with NaN for those that are missing."""
    items = [np.nan if _is_missing(item) else item for item in objects.flat]
    if any(_kind(item) != "numbers" for item in items):
        return None
    return np.array(items, float).reshape(objects.shape)


def _categories(column: Any) -> Axis:
    """Those that occur once each keep the order of the rows, which the user may have sorted."""
    codes, names = np.asarray(column.codes), list(map(str, column.categories))
    if (codes >= 0).all() and len(np.unique(codes)) == len(codes):
        codes, names = np.arange(len(codes)), [names[code] for code in codes]
    return "categories", np.where(codes < 0, np.nan, codes), names, None


def axis(column: Any) -> Axis:
    """Reads a column. Dates and durations become seconds, and what is unknown is left as it is."""
    dates = getattr(column, "dt", column)
    if getattr(dates, "tz", None) is not None:
        first = next((_offset(item) for item in column if not _is_missing(item)), None)
        seconds = (np.asarray(dates.tz_convert(None)) - EPOCH) / SECOND
        return "zoned dates", seconds, [], int(first.total_seconds()) if first else 0
    if str(getattr(column, "dtype", "")).startswith("period"):
        column = dates.to_timestamp()
    if hasattr(categorical := getattr(column, "cat", column), "categories"):
        return _categories(categorical)
    if hasattr(column, "levels") and hasattr(column, "codes"):
        column = [", ".join(map(str, labels)) for labels in column]

    array = np.asanyarray(column)
    if array.dtype.kind == "M":
        return "dates", (array - EPOCH) / SECOND, [], None
    if array.dtype.kind == "m":
        return "durations", array / SECOND, [], None
    if array.dtype.kind not in "OUT" or array.ndim != 1:
        return "numbers", array, [], None
    items = [None if _is_missing(item) else item for item in np.asarray(column, object)]
    present = [item for item in items if item is not None]
    match sorted({_kind(item) for item in present}):
        case ["categories"]:
            names = list(dict.fromkeys(present))
            places = {name: place for place, name in enumerate(names)}
            return "categories", np.array([places.get(it, np.nan) for it in items]), names, None
        case ["dates" | "zoned dates" | "durations" as kind]:
            seconds = np.array([np.nan if it is None else _seconds(it) for it in items])
            offset = _offset(present[0])
            return kind, seconds, [], None if offset is None else int(offset.total_seconds())
    return "numbers", array, [], None


def parse_dates(items: Any) -> list[Any]:
    """Turns the strings in a list into dates."""
    parse = datetime.datetime.fromisoformat
    # numpy also reads a year or a month alone, but no time zone.
    return [
        (np.datetime64(it) if len(it) < 10 else parse(it)) if isinstance(it, str) else it
        for it in items
    ]


def aligned(column: Any, like: Any) -> Any:
    """Puts a pandas Series, or a pair of them, in the order of another that has the same labels."""
    if not hasattr(like, "iloc"):
        return column
    if isinstance(column, list | tuple) and len(column) == 2:
        return [aligned(each, like) for each in column]
    if hasattr(column, "iloc") and column.index.is_unique and like.index.isin(column.index).all():
        return column.reindex(like.index)
    return column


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


def has_falling_rows(table: Any) -> bool:
    """Whether it is a DataArray whose first coordinate falls, as latitudes often do."""
    if not hasattr(table, "dims") or len(table.dims) != 2 or table.shape[0] < 2:
        return False
    rows = np.asarray(table[table.dims[0]])
    return rows.dtype.kind in "iuf" and bool(rows[0] > rows[-1])
