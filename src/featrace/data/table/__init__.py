"""A user's table, from bytes to numeric features.

`delimited` or `workbook` gives rows of text, `layout` finds the table among them, `column_kinds`
says what each column is, and `preparation` turns the user's choices into a Dataset.
"""

from featrace.data.table.choices import WORDS, Choices
from featrace.data.table.columns import Column, Table
from featrace.data.table.limits import NATIVE_LIMITS, PAGE_LIMITS, Limits, check_size
from featrace.data.table.names import find_name, name_and_value
from featrace.data.table.preparation import prepare_dataset
from featrace.data.table.questions import Question, TwoReadings, Way
from featrace.data.table.reader import read_table
from featrace.data.table.target import suggest_target

__all__ = [
    "NATIVE_LIMITS",
    "PAGE_LIMITS",
    "WORDS",
    "Choices",
    "Column",
    "Limits",
    "Question",
    "Table",
    "TwoReadings",
    "Way",
    "check_size",
    "find_name",
    "name_and_value",
    "prepare_dataset",
    "read_table",
    "suggest_target",
]
