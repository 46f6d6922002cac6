"""The models of each size, and the size that each yardstick chooses, as text."""

from collections.abc import Sequence

from featrace.analysis.sizes import BEST, ONE_SE, SizedModel, SizePaths
from featrace.analysis.subsets_and_lasso import SubsetsRecord
from featrace.engine.rules import RULES, Rule
from featrace.messages import _, ngettext
from featrace.view.text.names import listed, method_name, rule_name
from featrace.view.text.numbers import fixed, value
from featrace.view.text.tables import NOTHING, TextTable, without_empty_columns


def best_model(record: SubsetsRecord) -> str:
    best = next(model for model in record.sizes.leading if model.size == record.best_size)
    rule, names = rule_name(record.judge.rule), record.problem.dataset.names
    if not best.size:
        return _("By {rule}, the best of all models has no features.", rule=rule)
    return ngettext(
        "By {rule}, the best of all models has {n} feature: {names}.",
        "By {rule}, the best of all models has {n} features: {names}.",
        best.size,
        rule=rule,
        names=", ".join(names[feature] for feature in sorted(best.features)),
    )


def size_table(names: Sequence[str], sizes: SizePaths) -> TextTable:
    """The leading model of each size. A star marks each yardstick's choice."""
    choices, criteria = sizes.choices, list(sizes.leading[0].criteria)

    def cell(model: SizedModel, rule: str, number: float | None) -> str:
        star = "★ " * (choices.get(rule) == model.size)
        return NOTHING if number is None else star + value(RULES[rule], number)

    rows = [
        [
            str(model.size),
            fixed(model.training_r2),
            cell(model, "cv", model.cv_r2),
            *(cell(model, rule, model.criteria[rule]) for rule in criteria),
            ", ".join(names[feature] for feature in sorted(model.features)) or NOTHING,
        ]
        for model in sizes.leading
    ]
    rules = [rule_name(RULES[rule]) for rule in ("cv", *criteria)]
    return without_empty_columns([_("Size"), _("Training R²"), *rules, _("Features")], rows)


def detour_table(names: Sequence[str], sizes: SizePaths, rule: str) -> TextTable:
    """Each size at which Forward or Backward misses the best model, and what it holds instead."""
    best = {model.size: model for model in sizes.paths.get(BEST, ())}
    rows = [
        [
            str(model.size),
            method_name(method),
            *(NOTHING if m.value is None else value(RULES[rule], m.value) for m in (model, top)),
            " ".join(
                [f"+{names[f]}" for f in sorted(model.features - top.features)]
                + [f"−{names[f]}" for f in sorted(top.features - model.features)]
            ),
        ]
        for size, top in best.items()
        for method, path in sizes.paths.items()
        for model in path
        if model.size == size and model.features != top.features
    ]
    titles = [_("Size"), _("Method"), rule_name(RULES[rule]), _("Best")]
    return TextTable([*titles, _("Beside the best model")], rows)


def size_choices(sizes: SizePaths) -> list[str]:
    choices = sizes.choices
    simplest = choices.pop(ONE_SE)
    each = [
        _("{n} by {rule}", n=size, rule=rule_name(RULES[rule])) for rule, size in choices.items()
    ]
    return [
        _("The best size is {choices}.", choices=listed(each, most=6)),
        _(
            "The smallest size whose CV R² is within one standard error of the highest is {n}.",
            n=simplest,
        ),
        _("These models were chosen on the same rows, so their CV R² may flatter them."),
    ]


def how_chosen(sizes: SizePaths, rule: Rule) -> str:
    """Where the leading models are not a textbook's. `rule` is the one that chose them."""
    if (leader := next(iter(sizes.paths))) != BEST:
        return _("Without best subset, these are {method}'s models.", method=method_name(leader))
    if not rule.held_out:
        return ""
    return _(
        "Here each size's model is chosen by CV R². Textbooks take the closest fit of each size: "
        "for their curves, choose BIC as the rule."
    )


def detour_summary(sizes: SizePaths) -> str:
    """At how many sizes each method holds the best model."""
    best = {model.features for model in sizes.paths.get(BEST, ())}
    return " ".join(
        _(
            "{method} finds the best model at {found} of {n} sizes.",
            method=method_name(method),
            found=sum(model.features in best for model in path if model.size),
            n=sum(model.size > 0 for model in path),
        )
        for method, path in sizes.paths.items()
        if best and method != BEST
    )
