"""Features of many columns, which move and are scored as blocks. Needs only numpy."""

from itertools import pairwise

import numpy as np
import pytest

from featrace.engine import slices
from featrace.engine.folds import blocks
from featrace.engine.linear.family import Linear
from featrace.engine.linear.qr import triangles
from featrace.jobs import finish

ROWS = 150
each_slice = pytest.mark.parametrize("work", [2e9, 1e5], ids=["whole", "in thin slices"])


def categories(seed):
    """Nested and rare levels, a baseline that one fold lacks, and a number with gaps."""
    random = np.random.RandomState(seed)
    city = random.geometric(0.15, ROWS).clip(max=20) - 1
    kind = np.where(np.arange(ROWS) < 2, 0, random.randint(1, 7, ROWS))
    codes = [city, city // 4, kind, random.geometric(0.4, ROWS) - 1]
    features = [1.0 * (code[:, None] == sorted(set(code))[1:]) for code in codes]
    number, gaps = random.standard_normal(ROWS), random.random_sample(ROWS) < 0.02
    features += [np.column_stack([number * ~gaps, gaps]), number[:, None] * (kind == 1)[:, None]]
    y = number + city % 3 + kind + random.standard_normal(ROWS)
    return features, y, random.permutation(len(features)).tolist()


def by_the_book(columns, y, train, test):
    """The squared error and the rank, from the columns that add rank when taken in order."""
    design = np.ones((ROWS, 1))
    for column in columns:
        left = column[train] - design[train] @ np.linalg.lstsq(design[train], column[train])[0]
        if left @ left > 1e-12:
            design = np.column_stack([design, column])
    errors = y[test] - design[test] @ np.linalg.lstsq(design[train], y[train])[0]
    return errors @ errors, design.shape[1] - 1


@each_slice
@pytest.mark.parametrize("held_out", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_every_flip_along_a_path_scores_as_least_squares(seed, held_out, work, monkeypatch):
    monkeypatch.setattr(slices, "SLICE", work)
    (features, y, precedence), folds = categories(seed), blocks(ROWS, 3)
    widths = [feature.shape[1] for feature in features]
    family = finish(Linear.prepare(np.hstack(features), y, widths, folds, precedence))
    splits = [(folds.training_rows(fold), test) for fold, test in enumerate(folds.tests)]
    splits = splits if held_out else [(np.arange(ROWS),) * 2]

    def expected(model):
        columns = [column for f in precedence if f in model for column in features[f].T]
        fits = [by_the_book(columns, y, *split) for split in splits]
        totals = [y[test].var() * len(test) for _, test in splits]
        return pytest.approx((np.mean(np.divide([e for e, _ in fits], totals)), fits[0][1]), 1e-10)

    model = family.model(range(6) if seed % 2 else (), held_out=held_out)
    for move in np.random.RandomState(seed).randint(6, size=5).tolist():
        finish(model.score_flips())
        model = model.flip(move)
    losses, ranks = finish(model.score_flips())
    for feature in range(6):
        assert (losses[feature], ranks[feature]) == expected(model.features ^ {feature})
    afresh = finish(family.model(model.features, held_out=held_out).score())
    assert (losses[-1], ranks[-1]) == expected(model.features) == (afresh.loss, afresh.rank)


@pytest.mark.parametrize("model", [set(), {1, 2, 4}, {5}])
def test_one_model_scores_the_same_from_its_own_columns_alone(model):
    features, y, precedence = categories(1)
    features[3] = np.random.RandomState(0).standard_normal((ROWS, 30))
    table = np.hstack(features), y, [f.shape[1] for f in features], blocks(ROWS, 5), precedence
    family = finish(Linear.prepare(*table))
    alone = finish(family.cross_validate(frozenset(model)))
    assert "cv" not in vars(family.reduction)
    among_all = finish(family.model(model, held_out=True).score())
    assert alone.fold_losses == pytest.approx(among_all.fold_losses, rel=1e-11)
    assert alone.rank == among_all.rank


def test_powers_of_a_column_keep_their_digits_as_one_feature():
    random = np.random.RandomState(1)
    x = random.uniform(0, 1, 300)
    X, y = x[:, None] ** np.arange(1, 13), np.sin(14 * x) + 0.1 * random.standard_normal(300)
    family = finish(Linear.prepare(X, y, [12], blocks(300, 5), [0]))
    rss = np.polynomial.Legendre.fit(x, y, 12, full=True)[1][0][0]
    flipped = finish(family.model((), held_out=False).score_flips()).losses[0]
    afresh = finish(family.model({0}, held_out=False).score()).loss
    assert [flipped, afresh] == pytest.approx([rss / y.var() / 300] * 2, abs=1e-8)


@each_slice
@pytest.mark.parametrize("shape", [(300, 20), (300, 28), (300, 110), (60, 110)])
@pytest.mark.parametrize("flaw", ["none", "zeros and copies", "hidden"])
def test_a_factor_keeps_even_its_shortest_combination(shape, flaw, work, monkeypatch):
    monkeypatch.setattr(slices, "SLICE", work)
    rows = np.random.RandomState(2).standard_normal(shape)
    if flaw == "zeros and copies":
        rows[:, 3], rows[:, 7] = 0, rows[:, 5]
    elif flaw == "hidden":  # each column is far from those before it, yet together they are not
        rows[:, 1:] -= 3 * rows[:, :-1]
    factor = finish(triangles(rows[None].copy()))[0]
    assert not np.tril(factor, -1).any()
    np.testing.assert_allclose(factor.T @ factor, rows.T @ rows, atol=1e-9)
    lengths = [np.linalg.svd(matrix, compute_uv=False) for matrix in (factor, rows)]
    np.testing.assert_allclose(*lengths, atol=1e-12)


def test_thinner_slices_give_more_yields_and_progress_never_falls(monkeypatch):
    features, y, precedence = categories(0)
    widths, counts = [feature.shape[1] for feature in features], []
    for work in 2e9, 1e4:
        monkeypatch.setattr(slices, "SLICE", work)
        table = np.hstack(features), y, widths, blocks(ROWS, 8), precedence
        scoring = finish(Linear.prepare(*table)).model(range(6), held_out=True).score_flips()
        for shares in list(Linear.prepare(*table)), list(scoring):
            assert all(a <= b + 1e-12 for a, b in pairwise([0, *shares, 1]))
            counts.append(len(shares))
    assert counts[2] > 10 * counts[0]
    assert counts[3] > 5 * counts[1]
