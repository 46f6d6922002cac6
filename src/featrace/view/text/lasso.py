"""The lasso's two choices of penalty, as text."""

from featrace.analysis.coefficients import INTERCEPT
from featrace.analysis.subsets_and_lasso import LassoRecord
from featrace.messages import _
from featrace.view.text.numbers import fixed
from featrace.view.text.tables import NOTHING, TextTable, figure


def choice_table(record: LassoRecord) -> TextTable:
    choices = record.path.best, record.path.one_se
    slopes = [record.coefficients(choice) for choice in choices]
    rows = [
        [_("Penalty"), *(figure(choice.alpha) for choice in choices)],
        [_("CV R²"), *(fixed(choice.cv_r2) for choice in choices)],
        [_("Features"), *(str(len(choice.features)) for choice in choices)],
        [INTERCEPT, *(figure(choice.fitted.intercept) for choice in choices)],
    ]
    rows += [
        [name, *(figure(its.get(name)) for its in slopes)]
        for name in record.problem.dataset.column_names
        if any(name in its for its in slopes)
    ]
    return TextTable([_("The lasso"), _("Best"), _("Simplest")], rows)


def choice_note() -> str:
    return _(
        "The best penalty has the highest CV R². The simplest is the largest penalty within one "
        "standard error of that. Coefficients are in the table's own units."
    )


def entry_order(record: LassoRecord) -> str:
    names = [record.problem.dataset.names[feature] for feature in record.path.entry_order]
    return _("Order of entry: {names}.", names=", ".join(names) or NOTHING)
