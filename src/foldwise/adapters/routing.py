"""Getting the weights and the groups to where they belong, as scikit-learn itself would.

With its metadata routing on, each goes under its plain name, and scikit-learn delivers it. With it
off, a step of a pipeline is addressed as `step__name`, and other wrappers hand keywords on.

`Any` is the honest type for an estimator, as in anatomy.py.
"""

from __future__ import annotations

from inspect import signature
from typing import Any, Never

from returns.result import Failure, Success

from foldwise.adapters.anatomy import cloned, estimators_in, is_estimator, parameters, steps_of
from foldwise.problems import BadArgument
from foldwise.results import OK, Outcome, collect, guarded, is_success
from foldwise.support.options import takes_keyword

_WEIGHTS = "sample_weight"

TURN_ON_ROUTING = "turn on sklearn.set_config(enable_metadata_routing=True)"


def is_routing() -> bool:
    """Whether scikit-learn's metadata routing is on."""
    from sklearn import get_config

    return bool(get_config()["enable_metadata_routing"])


def requests_of(estimator: object) -> object:
    """What an estimator asks to be routed to it, or `None` if it knows nothing of routing."""
    from sklearn.utils.metadata_routing import get_routing_for_object

    return guarded("routing", lambda: get_routing_for_object(estimator)).value_or(None)


def weight_keyword(estimator: Any) -> Outcome[str]:
    """The keyword of `fit` that weighs all that predicts; in a pipeline, the last step."""
    if not is_estimator(estimator) or _is_frozen(estimator):  # A placeholder, or learns nothing.
        return Success(_WEIGHTS)
    for name, step in steps_of(estimator)[-1:]:
        return weight_keyword(step).map(("" if is_routing() else f"{name}__").__add__)
    is_named = takes_keyword(estimator.fit, _WEIGHTS)
    if not (is_named or _hands_on(estimator) or _consumes(estimator, "fit", _WEIGHTS)):
        return _refused(f"{type(estimator).__name__}.fit has no sample_weight")
    # An ensemble of copies either draws their rows by weight or refuses a model that takes none.
    models = [] if "n_estimators" in parameters(estimator) else _models_in(estimator)
    return collect(map(weight_keyword, models)).bind(
        lambda keywords: _agreed(estimator, models, set(keywords))
    )


def wants_weights(estimator: object) -> Outcome[None]:
    """Under routing, scikit-learn heeds a model that declines the weights only within a wrapper."""
    from sklearn.utils.metadata_routing import MetadataRequest

    requests = requests_of(estimator) if is_routing() else None
    asked = requests.fit.requests if isinstance(requests, MetadataRequest) else {}
    reason = f"{type(estimator).__name__} declines them, by set_fit_request(sample_weight=False)"
    return _refused(reason) if asked.get(_WEIGHTS) is False else OK


def group_keywords(estimator: Any) -> set[str]:
    """The keywords of `fit` that carry the groups to each inner splitter that wants them."""
    if is_routing():  # A pipeline denies that it takes what only a transformer within it wants.
        parts = estimators_in([estimator, parameters(estimator, deep=True)])
        return {"groups"} if any(_consumes(each, "fit", "groups") for each in parts) else set()
    if not is_estimator(estimator) or _is_frozen(estimator):
        return set()
    if steps := steps_of(estimator):
        return {f"{name}__{keyword}" for name, step in steps for keyword in group_keywords(step)}
    own = parameters(estimator)
    wanted = _splits_by_group(own["cv"]) if "cv" in own else takes_keyword(estimator.fit, "groups")
    inner = _models_in(estimator) if _hands_on(estimator) else []
    return ({"groups"} if wanted else set()).union(*map(group_keywords, inner))


def _agreed(wrapper: Any, models: list[Any], keywords: set[str]) -> Outcome[str]:
    """A wrapper that names `sample_weight` gives it only to models that name it too."""
    is_named = takes_keyword(wrapper.fit, _WEIGHTS)
    hidden = is_named and not all(
        _is_frozen(model) or takes_keyword(model.fit, _WEIGHTS) for model in models
    )
    if (hidden or len(keywords) > 1) and not is_routing():
        reason = f"{type(wrapper).__name__} would not hand them to every model within it"
        return _refused(f"{reason}; {TURN_ON_ROUTING}, and ask for them with set_fit_request")
    return Success(next(iter(keywords), _WEIGHTS))


def _models_in(wrapper: object) -> list[Any]:
    """A search's grid is left out: its candidates get the keywords that its estimator would."""
    given = [each for name, each in parameters(wrapper).items() if not name.startswith("param_")]
    return [each for each in estimators_in(given) if hasattr(each, "predict")]


def _hands_on(estimator: Any) -> bool:
    """A router declares that it passes keywords on. Any other `**kwargs` may swallow them."""
    from sklearn.utils.metadata_routing import MetadataRouter

    # Asking raises if a model within has no routing, but only a router would have looked there.
    requests = requests_of(estimator)
    is_router = isinstance(requests, MetadataRouter) or (requests is None and _models_in(estimator))
    takes_any = guarded("fit", lambda: signature(estimator.fit).bind_partial(any_keyword=None))
    return bool(is_router) and is_success(takes_any)


def _consumes(consumer: Any, method: str, keyword: str) -> bool:
    requests: Any = requests_of(consumer)
    return requests is not None and bool(requests.consumes(method, [keyword]))


def _splits_by_group(splitter: object) -> bool:
    """scikit-learn's own splitters say so. Anyone else's is given the groups, as in a search."""
    is_foreign = not type(splitter).__module__.startswith("sklearn.")
    return hasattr(splitter, "get_n_splits") and (
        is_foreign or _consumes(splitter, "split", "groups")
    )


def _is_frozen(estimator: object) -> bool:
    return cloned(estimator) is estimator


def _refused(reason: str) -> Outcome[Never]:
    return Failure(BadArgument("context.weights", f"cannot be used: {reason}"))
