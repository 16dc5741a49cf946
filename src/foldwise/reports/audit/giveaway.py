"""How nearly one feature, by itself, tells the target."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.problems import shown
from foldwise.reports.audit.features import Feature
from foldwise.reports.audit.findings import Finding, FindingKind
from foldwise.reports.audit.target import Classes, Quantities, Target
from foldwise.support.arrays import Array, Floats, Indices, widened

# Honest features come close: petal width tells the iris species with a skill of 0.94.
_CLASS_SKILL, _VARIANCE_EXPLAINED = 0.95, 0.98
_LEAST_ROWS_A_CLASS = 5
_LEAST_EVIDENCE = 12.0


def enough_rows(target: Target, n_features: int) -> bool:
    """Whether the rows can stand in so many orders that no feature will match them by luck."""
    from scipy.special import gammaln

    sizes = np.bincount(target.codes)
    sizes = sizes[sizes >= _LEAST_ROWS_A_CLASS] if isinstance(target, Classes) else sizes
    log_orders = gammaln(sizes.sum() + 1) - gammaln(sizes + 1).sum()
    return bool(log_orders >= _LEAST_EVIDENCE + np.log(max(n_features, 1)))


def giveaway(
    feature: Feature, target: Target, n_features: int, known_already: float = 0
) -> list[Finding]:
    """A finding if the feature tells the target: in all rows, or in most, with gaps in the rest.

    It must also tell three quarters of whatever lies beyond the share that is `known_already`.
    """
    bar = 1 - (1 - known_already) / 4
    said, known = _told(feature, target, bar), feature.known
    if not said and 0.5 <= known.mean() < 1 and enough_rows(part := target.take(known), n_features):
        said = _told(feature.take(known), part, bar)
        said = said and f"{said}, where it has a value"
    sentence = (
        f"The column {shown(feature.name)} by itself {said}. If it is made from the target, or "
        "will not be known when a prediction is needed, drop it."
    )
    return [Finding(FindingKind.TARGET_LEAK, sentence, feature.name)] if said else []


def told_by(feature: Feature, target: Target) -> float:
    """The share of the target's variation that the other rows of the same value explain."""
    bins = feature.codes.astype(np.intp)
    if isinstance(target, Classes):
        commonest = np.argsort(-np.bincount(target.codes), kind="stable")[:3]
        columns = [widened(target.codes == code) for code in commonest]
    else:
        columns = [_places(target.codes)]
    return max((_explained(bins, it - it.mean()) for it in columns if np.ptp(it)), default=0)


def told_by_the_last(target: Target, times: Array, series: Indices) -> float:
    """How much of the target the last value of its series tells, as `giveaway` counts that."""
    order = np.lexsort((times, series))
    follows = series[order][1:] == series[order][:-1]
    now, last = order[1:][follows], order[:-1][follows]
    if not (len(now) and np.ptp(target.codes)):
        return 0.0
    if isinstance(target, Classes):
        by_luck = 1 - np.square(np.bincount(target.codes) / len(order)).sum()
        return float(1 - np.mean(target.codes[now] != target.codes[last]) / by_luck)
    scales = (target.values, _places(target.codes))
    return max(_squared_correlation(each[now], each[last]) for each in scales)


def _told(feature: Feature, target: Target, bar: float) -> str | None:
    """What the feature tells, if that is nearly everything."""
    if isinstance(target, Classes):
        binnings = _binnings(feature, target.codes)
        skill = max((_class_skill(bins, target.codes) for bins in binnings), default=0)
        said = f"tells the class, with {skill:.1%} fewer errors than a guess"
        return said if skill >= _CLASS_SKILL and skill > bar + 1e-9 else None
    scaled = target.values / np.abs(target.values).max()  # So that no square overflows.
    shares = [_explained(bins, scaled - scaled.mean()) for bins in _binnings(feature)]
    share = max([*shares, _along_a_line(feature, target)])
    said = f"explains {share:.1%} of the variation in the target"
    return said if share >= _VARIANCE_EXPLAINED and share > bar + 1e-9 else None


def _binnings(feature: Feature, classes: Indices | None = None) -> Iterator[Indices]:
    """Ways to gather rows with like values. None depends on the order of the rows."""
    rows = len(feature.codes)
    if len(feature.values) <= rows / 2:
        yield feature.codes.astype(np.intp)
    if feature.ordered and len(feature.values) > 2:
        places, count = _places(feature.codes), round(np.sqrt(rows))
        yield np.where(feature.known, (places * count).astype(np.intp), count)
        if classes is not None:
            sizes = np.bincount(classes)
            cuts = np.cumsum(sizes[np.argsort(np.bincount(classes, places) / sizes.clip(1))]) / rows
            yield np.searchsorted(cuts, places)


def _class_skill(bins: Indices, classes: Indices) -> float:
    """Balanced accuracy, from 0 for a guess to 1, of a vote among the other rows of each bin."""
    sizes = np.bincount(classes)
    votes = (sizes >= _LEAST_ROWS_A_CLASS) / sizes.clip(1)
    cells, keys = encode(bins * len(sizes) + classes)
    counts, bin_of, vote = np.bincount(cells), keys // len(sizes), votes[keys % len(sizes)]
    against = np.bincount(bin_of, counts * vote)[bin_of] - counts * vote
    right = (counts * vote)[(counts > 1) & ((counts - 1) * vote > against)].sum()
    return float((right - 1) / (np.count_nonzero(votes) - 1))


def _explained(bins: Indices, values: Floats) -> float:
    """R² of predicting each row by the mean of the other rows of its bin."""
    others = np.bincount(bins)[bins] - 1
    errors = values - (np.bincount(bins, values)[bins] - values) / np.maximum(others, 1)
    return float(1 - (errors @ errors) / (values @ values))


def _along_a_line(feature: Feature, target: Quantities) -> float:
    """The squared correlation of the ranks or, if those agree well, of the numbers themselves.

    One wild row is enough to make the numbers correlate, so they are not believed alone.
    """
    if not feature.ordered or not feature.known.all():
        return 0.0
    of_ranks = _squared_correlation(_places(feature.codes), _places(target.codes))
    if of_ranks < 0.5:
        return of_ranks
    numbers = widened(feature.values)[feature.codes]
    return max(of_ranks, _squared_correlation(numbers, target.values))


def _squared_correlation(*columns: Floats) -> float:
    with np.errstate(all="ignore"):  # A constant or infinite column correlates with nothing.
        scaled = [each / np.abs(each).max() for each in columns]
        return float(np.nan_to_num(np.corrcoef(scaled)[0, 1] ** 2))


def _places(codes: Array) -> Floats:
    """Each row's rank as a share of the rows. Ties take the middle."""
    counts = np.bincount(codes)
    places: Floats = ((np.cumsum(counts) - counts / 2) / len(codes))[codes]
    return places
