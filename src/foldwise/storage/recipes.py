"""A built-in metric's recipe to JSON and back, and from a recipe to the metric again.

A file can only choose from the two tables here, whose names are part of the format. `Any` is the
honest type: a document is outside data.
"""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from typing import Any, Final

from returns.result import Failure, Success

from foldwise.metrics.clustering import adjusted, information
from foldwise.metrics.core.definition import Definition, refusal_of
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.recipes import Recipe, frozen_recipe, recipe_of
from foldwise.metrics.labels import averages, classification, multiclass, multilabel, rates
from foldwise.metrics.ranking import label_ranking, retrieval
from foldwise.metrics.regression import (
    correlations,
    distributions,
    errors,
    losses,
    outputs,
    relative_errors,
    scaled,
    skill,
)
from foldwise.metrics.scores import (
    areas,
    as_metrics,
    binned,
    calibration,
    class_losses,
    class_pairs,
    log_loss,
    net_benefit,
    operating_points,
    recalibration,
)
from foldwise.metrics.scores import losses as score_losses
from foldwise.problems import BadArgument, Problem, Raised, printable, shown
from foldwise.results import Outcome, attempt, guarded, traverse
from foldwise.storage.archive import Document
from foldwise.storage.pools import Pools, array_in
from foldwise.storage.reading import Reader
from foldwise.storage.soundness import typed
from foldwise.storage.writing import Writer

_SMAPE = relative_errors.symmetric_mean_absolute_percentage_error

_READY: Final[Mapping[Recipe | None, object]] = {
    recipe_of(member): member
    for module in (
        *(adjusted, information, classification, multiclass, multilabel, rates),
        *(correlations, distributions, errors, relative_errors, skill),
        *(areas, class_losses, log_loss, recalibration, score_losses),
    )
    for member in vars(module).values()
    if recipe_of(member)
}
"""All that is marked `built_in`."""

_FACTORIES: Final[Mapping[str, Callable[..., object]]] = {
    name_of(factory): factory
    for factory in (
        *(averages.macro_average, averages.micro_average, averages.weighted_average),
        *(classification.classification_metric, rates.f_beta, rates.expected_cost),
        *(multiclass.ordinal_kappa, multilabel.per_row_average),
        *(label_ranking.label_ranking_average_precision, label_ranking.label_ranking_loss),
        *(label_ranking.coverage_error, retrieval.ndcg, retrieval.mean_average_precision),
        *(retrieval.mean_reciprocal_rank, retrieval.precision_at, retrieval.recall_at),
        *(retrieval.hit_rate_at, distributions.interval_score, distributions.crps),
        *(losses.pinball_loss, losses.huber_loss, losses.tweedie_deviance),
        *(scaled.mean_absolute_scaled_error, scaled.root_mean_squared_scaled_error),
        *(skill.d2_pinball_score, skill.d2_tweedie_score, outputs.output_average),
        *(as_metrics.score_metric, as_metrics.probability_metric, as_metrics.plain_score_metric),
        *(as_metrics.top_label, class_pairs.one_vs_one, class_pairs.one_vs_rest),
        *(areas.partial_auc, binned.binned_roc_auc, calibration.expected_calibration_error),
        *(class_losses.top_k_accuracy, net_benefit.net_benefit),
        *(operating_points.precision_at_recall, operating_points.recall_at_precision),
        operating_points.recall_at_specificity,
    )
} | {
    "log_loss": log_loss.log_loss.clipped,
    "multiclass_log_loss": class_losses.multiclass_log_loss.clipped,
    _SMAPE.name: _SMAPE.if_zero_over_zero,
}


def to_json(recipe: Recipe) -> Outcome[Document]:
    """Plain JSON that stands alone. It fails on a label that only code could restore.

    >>> to_json(recipe_of(fw.top_k_accuracy(3)))
    <Success: {'name': 'top_k_accuracy', 'settings': {'k': 3}}>
    """

    def written() -> Document:
        pools = Pools()
        document = _written(recipe, Writer(pools, "metrics"))
        arrays = {pool.name: b64encode(b"".join(pool.chunks())).decode() for pool in pools}
        return {**document, "arrays": arrays} if arrays else document

    return guarded("Writing a recipe", written)


def from_json(document: Any) -> Outcome[Recipe]:
    """The inverse of `to_json`. The recipe may yet name a metric that this version lacks."""

    def read() -> Recipe:
        arrays = typed("arrays", typed("recipe", document, dict).get("arrays", {}), dict)
        reader = Reader({name: array_in(b64decode(text)) for name, text in arrays.items()})
        return _read(document, reader)

    return guarded("Reading a recipe", read).alt(_unsound)


def remade(recipe: Recipe) -> Outcome[SummaryMetric[Any, Any]]:
    """The metric. It fails on a name or a setting that no built-in metric has.

    >>> remade(Recipe("accuracy")).bind(lambda metric: metric([1, 0], [1, 1]))
    <Success: 0.5>
    """

    def as_metric(made: object) -> Outcome[SummaryMetric[Any, Any]]:
        if not isinstance(made, Definition):
            return Failure(BadArgument("recipe", f"is {recipe}, which is only a part of a metric"))
        problem = refusal_of(made)
        return Success(made) if problem is None else Failure(problem)

    return attempt("Making a metric", lambda: _made(recipe).bind(as_metric)).alt(_unsound)


def _written(recipe: Recipe, writer: Writer) -> Document:
    settings = {
        key: {"recipe": _written(value, writer)}
        if isinstance(value, Recipe)
        else writer.value(value)
        for key, value in recipe.settings
    }
    return {"name": recipe.name, "settings": settings}


def _read(document: Any, reader: Reader) -> Recipe:
    def setting(written: Any) -> object:
        is_recipe = type(written) is dict and "recipe" in written
        return _read(written["recipe"], reader) if is_recipe else reader.value(written)

    settings = typed("settings", document["settings"], dict)
    name = typed("name", document["name"], str)
    return frozen_recipe(name, {key: setting(written) for key, written in settings.items()})


def _made(recipe: Recipe) -> Outcome[object]:
    if recipe in _READY:
        return Success(_READY[recipe])
    if recipe.name not in _FACTORIES:
        reason = f"is {shown(str(recipe))}, which this foldwise does not have; install a newer one"
        return Failure(BadArgument("recipe", reason))
    settings = dict(recipe.settings)
    values = traverse(
        lambda it: _made(it) if isinstance(it, Recipe) else Success(it), settings.values()
    )
    return values.map(
        lambda made: _FACTORIES[recipe.name](**dict(zip(settings, made, strict=True)))
    )


def _unsound(problem: Problem) -> Problem:
    if not isinstance(problem, Raised):
        return problem
    detail = printable(f"{problem.exception_type}: {problem.message[:100]}")
    return BadArgument("recipe", f"is damaged, or from a newer foldwise ({detail})")
