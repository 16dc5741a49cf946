"""What a trainer says of itself, so that folds that were trained otherwise are not reused."""

from __future__ import annotations

from collections.abc import Mapping


class BuiltIn:
    """A trainer or a function of ours that has settings. Nobody else needs a base class."""

    def settings(self) -> Mapping[str, object]:
        """Whatever changes its results, by name. The trainers within it stand for their own."""
        return vars(self)

    def foreign_settings(self) -> Mapping[str, object]:
        """Those of an adapted estimator, among which even a user's function counts."""
        return {}


def settings_of(trainer: object) -> dict[str, object]:
    """The settings of a trainer and of all within it, under names such as `trainer.estimator.C`.

    A function of the user's own has none, since only its author knows when it has changed.
    """
    if isinstance(trainer, BuiltIn):
        found: dict[str, object] = {"kind": type(trainer).__name__.lstrip("_")}
        for name, value in trainer.settings().items():
            found |= _under(name, value)
        return found | dict(trainer.foreign_settings())
    is_ours = str(getattr(trainer, "__module__", "")).startswith("foldwise.")
    return {"kind": trainer} if is_ours else {}


def _under(name: str, value: object) -> Mapping[str, object]:
    if callable(value):
        return {f"{name}.{inner}": each for inner, each in settings_of(value).items()}
    return {name: value}
