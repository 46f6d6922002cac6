"""The options that every function of the library takes: their types, defaults and meanings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeAlias, TypedDict, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Columns: TypeAlias = Iterable[Any] | str | int


class Options(TypedDict, total=False):
    names: Sequence[str] | None
    keep: Columns
    family: str | None
    exclude: Columns
    include: Columns
    category: Columns
    as_is: Columns
    na: Mapping[Any, Any] | None
    missing: str | None
    exclude_rows: Iterable[int] | int
    groups: Any
    time: Any
    shuffle: bool | None
    folds: int | None
    fold_seed: int
    cv: Any


COLUMN_LISTS = ("keep", "exclude", "include", "category", "as_is")
DEFAULTS: dict[str, Any] = dict.fromkeys(Options.__annotations__) | {
    **dict.fromkeys((*COLUMN_LISTS, "exclude_rows"), ()),
    "fold_seed": 0,
}

_PARAGRAPHS = {
    "data": """
X : array-like of shape (rows, columns), data frame, or a sample from `simulate`
    The features. A data frame may hold text and gaps, and is read as a file would be.
y : array-like of shape (rows,), optional
    The target: numbers, or any two values. Leave it out for a sample. Rows are matched by
    position, so two pandas indexes that disagree are refused.
""",
    "method": """
method : {"stepwise", "forward", "backward"}, default "stepwise"
    Forward starts empty and adds, Backward starts full and removes, Stepwise may do either.
""",
    "search": """
rule : {"cv", "aic", "aicc", "bic", "cp", "adjr2", "p"}, default "cv"
    What judges a move: the cross-validated score, a criterion, or a p-value.
threshold : float, optional
    For "cv", what a feature must add to the score (0.005). For "p", the level (0.05).
size : int, optional
    Forward and Backward go on to exactly this many features. Stepwise holds at most so many.
""",
    "names": """
names : sequence of str, optional
    A name for each column of `X`. By default a data frame's own, or x0, x1, ...
""",
    "options": """
keep : column or list of columns, default ()
    Features to force into every model. Here and below, a column is a name, one of the data
    frame's own labels, or else a position from 0.
family : {"linear", "logistic"}, optional
    By default logistic if the target has exactly two values.
exclude : column or list of columns, default ()
    Columns to leave out.
include : column or list of columns, default ()
    Columns to race although they would be set aside, such as identifiers.
category : column or list of columns, default ()
    Columns of numbers to treat as categories.
as_is : column or list of columns, default ()
    Columns to take at face value: no missing code, no merged spellings, not set aside.
na : mapping of column to a value or a list of values, optional
    Values that mean "missing" in a column.
missing : {"keep", "drop"}, optional
    What to do with incomplete rows. By default they go only if they are at most 5% of the rows
    that have a target. In rows that stay, a gap is filled with the mean and marked.
exclude_rows : int or list of int, default ()
    Rows to leave out, numbered as in the notes: the first row of `X` is 1.
groups : column, or array-like of shape (rows,), optional
    Rows of one group share a fold. By default a column that identifies subjects is used.
time : column, or array-like of shape (rows,), optional
    Folds are consecutive stretches of this time. By default a column or index of dates.
shuffle : bool, optional
    True gives plain shuffled folds, whatever the table holds. False keeps the rows, or their
    groups, in order. By default a table is shuffled and a sample is not.
folds : int, optional
    The number of folds: 5, or fewer if there are fewer rows or groups.
fold_seed : int, default 0
    Picks another shuffle.
cv : int, splitter, or iterable of (train, test) pairs, optional
    Folds exactly as in scikit-learn, in place of `folds`: a number gives unshuffled folds, and
    related rows share one only if you give `groups` or `time`. A splitter receives `groups`.
""",
}


def documented(public: F) -> F:
    """Fill in the shared {paragraphs} of a docstring, and spell out `**options` for `help`."""
    text = cleandoc(public.__doc__ or "")
    for name, paragraph in _PARAGRAPHS.items():
        text = text.replace(f"{{{name}}}", paragraph.strip())
    public.__doc__ = text
    given = signature(public)
    if "options" in given.parameters:
        *own, _options = given.parameters.values()
        shared = [Parameter(n, Parameter.KEYWORD_ONLY, default=d) for n, d in DEFAULTS.items()]
        public.__signature__ = given.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    return public
