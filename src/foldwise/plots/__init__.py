"""Pictures of values that are already computed. This package needs the extra `plots`.

Each function draws on `ax` and returns it. Without `ax` it makes a figure of its own, which shows
in a notebook, is saved with `ax.figure.savefig(path)` and is unknown to pyplot. For a window, pass
axes that pyplot made. What cannot be drawn is explained on the axes, and never raises.
"""

try:
    import matplotlib  # noqa: F401 (imported only to find out whether it is there)
except ImportError as error:
    advice = 'foldwise.plots needs matplotlib; in the checkout, run: pip install ".[plots]"'
    raise ImportError(advice, name="matplotlib") from error

from foldwise.plots.by_subgroup import subgroups
from foldwise.plots.curves import calibration, decision, precision_recall, roc, threshold
from foldwise.plots.differences import subgroup_differences
from foldwise.plots.folds import fold_scores, learning_curve
from foldwise.plots.heat_map import confusion
from foldwise.plots.scatter import residuals
from foldwise.plots.standings import leaderboard

__all__ = [
    "calibration",
    "confusion",
    "decision",
    "fold_scores",
    "leaderboard",
    "learning_curve",
    "precision_recall",
    "residuals",
    "roc",
    "subgroup_differences",
    "subgroups",
    "threshold",
]
