"""How large a table may be, and the refusals of one that is larger."""

from typing import NamedTuple

from featrace.messages import InputError, Message

MEGABYTE = 1_000_000


class Limits(NamedTuple):
    cells: int  # rows × features that always fit
    features: int
    design_columns: int  # numeric features, and a 0/1 column for each later level of a category
    columns: int  # in the file, used or not
    bytes: int
    unpacked_bytes: int  # of a workbook

    @property
    def all_cells(self) -> int:
        """The cells of a whole table, with room for a target and for columns that are not used."""
        return self.cells * 3 // 2


PAGE_LIMITS = Limits(
    cells=5_000_000,
    features=100,
    design_columns=300,
    columns=500,
    bytes=150 * MEGABYTE,
    unpacked_bytes=400 * MEGABYTE,
)
NATIVE_LIMITS = Limits(
    cells=100_000_000,
    features=500,
    design_columns=1_000,
    columns=2_000,
    bytes=3_000 * MEGABYTE,
    unpacked_bytes=6_000 * MEGABYTE,
)


def check_size(byte_count: int, limits: Limits) -> None:
    """Refuse a file by its size, before it is read."""
    if byte_count > limits.bytes:
        raise InputError(
            Message(
                "The file has {size:,} MB, and the limit is {limit:,} MB. "
                "Save a copy with fewer rows or columns.",
                size=-(-byte_count // MEGABYTE),
                limit=limits.bytes // MEGABYTE,
            )
        )


def check_cells(count: int, limits: Limits) -> None:
    if count > limits.all_cells:
        raise InputError(
            Message(
                "The table has more cells than the limit of {limit:,}. Use fewer rows or columns.",
                limit=limits.all_cells,
            )
        )


def check_columns(count: int, limits: Limits) -> None:
    if count > limits.columns:
        raise InputError(
            Message(
                "The table has {count:,} columns, and the limit is {limit:,}, of which "
                "{features:,} may be features. Save a copy with fewer columns.",
                count=count,
                limit=limits.columns,
                features=limits.features,
            )
        )


def check_features(count: int, limits: Limits) -> None:
    if count > limits.features:
        raise InputError(
            Message(
                "The table has {count:,} features, and the limit is {limit:,}. "
                "Leave some columns out.",
                count=count,
                limit=limits.features,
            )
        )
