"""A user's table, from bytes to numeric features.

`delimited` or `workbook` gives rows of text, `layout` finds the table among them, `kinds` judges
each column, and `design` turns the user's choices into a Dataset.
"""

from featrace.data.table.columns import Column, Table
from featrace.data.table.design import Choices, prepare, suggest_target
from featrace.data.table.limits import NATIVE_LIMITS, PAGE_LIMITS, Limits, check_size
from featrace.data.table.marks import AmbiguousNumbers
from featrace.data.table.names import find_name
from featrace.data.table.reader import read_table

__all__ = [
    "NATIVE_LIMITS",
    "PAGE_LIMITS",
    "AmbiguousNumbers",
    "Choices",
    "Column",
    "Limits",
    "Table",
    "check_size",
    "find_name",
    "prepare",
    "read_table",
    "suggest_target",
]
