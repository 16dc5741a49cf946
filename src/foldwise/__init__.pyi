"""The public names, and where each is defined. Type checkers and `__init__.py` both read this."""

from .adapters.estimators import (
    estimator_of,
    from_decision_estimator,
    from_estimator,
    from_probabilistic_estimator,
)
from .adapters.fit_params import FitRows
from .adapters.scorers import to_scorer
from .adapters.splitters import from_splitter
from .columns.by_query import by_query
from .columns.class_scores import ClassScores, Probabilities, class_scores, probabilities
from .columns.column import Column, Number
from .columns.label_sets import label_sets
from .columns.logits import from_logits
from .estimates import Interval
from .evaluation.cross_validate import cross_validate, iter_cross_validate
from .evaluation.evaluate import evaluate
from .evaluation.evaluation import Evaluation, HeldOut
from .evaluation.fold_result import FoldResult
from .evaluation.inner_folds import TrainingRows
from .evaluation.learning_curve import LearningCurve, learning_curve
from .evaluation.refitting import refit_permutation_test
from .evaluation.resuming import Checkpoint
from .evaluation.selection import best_of, tune_threshold
from .evidence.intervals import compare_evaluations, mean_interval, with_intervals
from .evidence.judged import SummaryTable
from .evidence.leaderboard import leaderboard
from .evidence.planning import rows_for_difference, rows_for_width
from .evidence.standings import Leaderboard, Standing
from .html.report import html_report
from .inference.comparison import Comparison, Verdict
from .inference.confidence import compare, confidence_interval
from .inference.means import compare_means, mean_of
from .inference.permutation import permutation_test
from .inference.textbook.proportions import proportion_interval
from .metrics.clustering.adjusted import adjusted_mutual_information, adjusted_rand_index
from .metrics.clustering.information import (
    completeness,
    homogeneity,
    normalised_mutual_information,
    v_measure,
)
from .metrics.core.batches import summarise_batches
from .metrics.core.definition import define_metric
from .metrics.core.protocols import (
    Metric,
    Metrics,
    ScoreFunction,
    SummaryMetric,
    WeightedMetric,
)
from .metrics.core.readers import FLOATS, LABELS
from .metrics.core.row_metric import row_metric
from .metrics.core.sample import Sample
from .metrics.core.summary import Summariser, Summary
from .metrics.core.traits import declare
from .metrics.labels.averages import macro_average, micro_average, weighted_average
from .metrics.labels.classification import accuracy, classification_metric
from .metrics.labels.confusion import ConfusionMatrix, confusion_matrix
from .metrics.labels.formulas import Formula
from .metrics.labels.multiclass import (
    multiclass_balanced_accuracy,
    multiclass_cohen_kappa,
    multiclass_matthews_correlation,
    ordinal_kappa,
)
from .metrics.labels.multilabel import exact_match, hamming_loss, per_row_average
from .metrics.labels.rates import (
    balanced_accuracy,
    cohen_kappa,
    error_rate,
    expected_cost,
    f1_score,
    f_beta,
    false_negative_rate,
    false_positive_rate,
    jaccard_index,
    matthews_correlation,
    negative_likelihood_ratio,
    negative_predictive_value,
    positive_likelihood_ratio,
    precision,
    recall,
    selection_rate,
    specificity,
    youden_j,
)
from .metrics.labels.table import ConfusionTable, confusion_table
from .metrics.ranking.attempts import pass_at_k
from .metrics.ranking.label_ranking import (
    coverage_error,
    label_ranking_average_precision,
    label_ranking_loss,
)
from .metrics.ranking.retrieval import (
    hit_rate_at,
    mean_average_precision,
    mean_reciprocal_rank,
    ndcg,
    precision_at,
    recall_at,
)
from .metrics.regression.correlations import pearson_correlation, spearman_correlation
from .metrics.regression.distributions import crps, interval_coverage, interval_score
from .metrics.regression.errors import (
    max_error,
    mean_absolute_error,
    mean_signed_error,
    mean_squared_error,
    median_absolute_error,
    root_mean_squared_error,
)
from .metrics.regression.losses import huber_loss, pinball_loss, tweedie_deviance
from .metrics.regression.outputs import output_average, per_output
from .metrics.regression.relative_errors import (
    mean_absolute_percentage_error,
    mean_squared_log_error,
    root_mean_squared_log_error,
    symmetric_mean_absolute_percentage_error,
    weighted_absolute_percentage_error,
)
from .metrics.regression.scaled import (
    mean_absolute_scaled_error,
    root_mean_squared_scaled_error,
)
from .metrics.regression.skill import (
    d2_pinball_score,
    d2_tweedie_score,
    explained_variance,
    r2_score,
)
from .metrics.scores.areas import average_precision, partial_auc, roc_auc
from .metrics.scores.as_metrics import (
    plain_score_metric,
    probability_metric,
    score_metric,
    top_label,
)
from .metrics.scores.best_threshold import OperatingPoint, best_threshold
from .metrics.scores.binned import BinnedCounts, binned_roc_auc
from .metrics.scores.calibration import expected_calibration_error
from .metrics.scores.class_losses import (
    d2_brier_score,
    d2_log_loss_score,
    multiclass_brier_score,
    multiclass_hinge_loss,
    multiclass_log_loss,
    top_k_accuracy,
)
from .metrics.scores.class_pairs import one_vs_one, one_vs_rest
from .metrics.scores.counts import ScoreCounts
from .metrics.scores.curves import (
    DetCurve,
    GainCurve,
    LiftCurve,
    PrecisionRecallCurve,
    RocCurve,
    RocPoint,
    ThresholdCurve,
    auc,
)
from .metrics.scores.log_loss import log_loss
from .metrics.scores.losses import brier_score, hinge_loss
from .metrics.scores.net_benefit import net_benefit
from .metrics.scores.operating_points import (
    precision_at_recall,
    recall_at_precision,
    recall_at_specificity,
)
from .metrics.scores.recalibration import calibration_intercept, calibration_slope
from .metrics.scores.thresholds import (
    confusion_at_threshold,
    det_curve,
    gain_curve,
    lift_curve,
    precision_recall_curve,
    roc_curve,
    threshold_curve,
)
from .problems import (
    BadArgument,
    BadColumn,
    BadLabel,
    BadSplitCount,
    BadValue,
    Custom,
    EmptyInput,
    FoldFailed,
    LengthMismatch,
    PartFailed,
    Problem,
    Raised,
    TooLarge,
    Undefined,
)
from .reports.audit.audit import audit
from .reports.audit.findings import Audit, Finding, FindingKind
from .reports.curves.calibration import CalibrationCurve, calibration_curve
from .reports.curves.decision import DecisionCurve, decision_curve
from .reports.items import item_report
from .reports.making import (
    binary_report,
    metric_report,
    multiclass_report,
    regression_report,
)
from .reports.report import Report
from .reports.subgroups.compare import compare_subgroups
from .reports.subgroups.differences import SubgroupComparison, SubgroupDifference
from .reports.subgroups.report import subgroup_report
from .reports.subgroups.table import Subgroup, SubgroupReport
from .reports.worst_rows import WorstRows, worst_rows
from .results import Outcome, cases, or_raise, traverse
from .splits.folds import Fold
from .splits.grouped import (
    folds_from_ids,
    group_k_fold,
    leave_one_group_out,
    stratified_group_k_fold,
)
from .splits.holdout import group_holdout, holdout, repeated, stratified_holdout
from .splits.java import java_order
from .splits.k_fold import k_fold, k_fold_in_order, k_fold_sequential, leave_one_out
from .splits.rolling import rolling_origin
from .splits.stratified import stratified_k_fold
from .splits.temporal import purged_k_fold, time_series_split, timestamp_split
from .storage.checkpoints import checkpoint
from .storage.evaluations import load_evaluation, save_evaluation
from .training.baselines import predict_constant, predict_majority, predict_mean
from .training.combinators import cut_at, map_inputs, map_predictions, preprocess
from .training.gaps import fill_gaps
from .training.gini import decision_tree
from .training.linear import linear_regression
from .training.predictors import Choice, choices_of, with_choice
from .training.types import ContextTrainer, Predictor, RowContext, Trainer

__all__ = [
    "FLOATS",
    "LABELS",
    "Audit",
    "BadArgument",
    "BadColumn",
    "BadLabel",
    "BadSplitCount",
    "BadValue",
    "BinnedCounts",
    "CalibrationCurve",
    "Checkpoint",
    "Choice",
    "ClassScores",
    "Column",
    "Comparison",
    "ConfusionMatrix",
    "ConfusionTable",
    "ContextTrainer",
    "Custom",
    "DecisionCurve",
    "DetCurve",
    "EmptyInput",
    "Evaluation",
    "Finding",
    "FindingKind",
    "FitRows",
    "Fold",
    "FoldFailed",
    "FoldResult",
    "Formula",
    "GainCurve",
    "HeldOut",
    "Interval",
    "Leaderboard",
    "LearningCurve",
    "LengthMismatch",
    "LiftCurve",
    "Metric",
    "Metrics",
    "Number",
    "OperatingPoint",
    "Outcome",
    "PartFailed",
    "PrecisionRecallCurve",
    "Predictor",
    "Probabilities",
    "Problem",
    "Raised",
    "Report",
    "RocCurve",
    "RocPoint",
    "RowContext",
    "Sample",
    "ScoreCounts",
    "ScoreFunction",
    "Standing",
    "Subgroup",
    "SubgroupComparison",
    "SubgroupDifference",
    "SubgroupReport",
    "Summariser",
    "Summary",
    "SummaryMetric",
    "SummaryTable",
    "ThresholdCurve",
    "TooLarge",
    "Trainer",
    "TrainingRows",
    "Undefined",
    "Verdict",
    "WeightedMetric",
    "WorstRows",
    "accuracy",
    "adjusted_mutual_information",
    "adjusted_rand_index",
    "auc",
    "audit",
    "average_precision",
    "balanced_accuracy",
    "best_of",
    "best_threshold",
    "binary_report",
    "binned_roc_auc",
    "brier_score",
    "by_query",
    "calibration_curve",
    "calibration_intercept",
    "calibration_slope",
    "cases",
    "checkpoint",
    "choices_of",
    "class_scores",
    "classification_metric",
    "cohen_kappa",
    "compare",
    "compare_evaluations",
    "compare_means",
    "compare_subgroups",
    "completeness",
    "confidence_interval",
    "confusion_at_threshold",
    "confusion_matrix",
    "confusion_table",
    "coverage_error",
    "cross_validate",
    "crps",
    "cut_at",
    "d2_brier_score",
    "d2_log_loss_score",
    "d2_pinball_score",
    "d2_tweedie_score",
    "decision_curve",
    "decision_tree",
    "declare",
    "define_metric",
    "det_curve",
    "error_rate",
    "estimator_of",
    "evaluate",
    "exact_match",
    "expected_calibration_error",
    "expected_cost",
    "explained_variance",
    "f1_score",
    "f_beta",
    "false_negative_rate",
    "false_positive_rate",
    "fill_gaps",
    "folds_from_ids",
    "from_decision_estimator",
    "from_estimator",
    "from_logits",
    "from_probabilistic_estimator",
    "from_splitter",
    "gain_curve",
    "group_holdout",
    "group_k_fold",
    "hamming_loss",
    "hinge_loss",
    "hit_rate_at",
    "holdout",
    "homogeneity",
    "html_report",
    "huber_loss",
    "interval_coverage",
    "interval_score",
    "item_report",
    "iter_cross_validate",
    "jaccard_index",
    "java_order",
    "k_fold",
    "k_fold_in_order",
    "k_fold_sequential",
    "label_ranking_average_precision",
    "label_ranking_loss",
    "label_sets",
    "leaderboard",
    "learning_curve",
    "leave_one_group_out",
    "leave_one_out",
    "lift_curve",
    "linear_regression",
    "load_evaluation",
    "log_loss",
    "macro_average",
    "map_inputs",
    "map_predictions",
    "matthews_correlation",
    "max_error",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_absolute_scaled_error",
    "mean_average_precision",
    "mean_interval",
    "mean_of",
    "mean_reciprocal_rank",
    "mean_signed_error",
    "mean_squared_error",
    "mean_squared_log_error",
    "median_absolute_error",
    "metric_report",
    "micro_average",
    "multiclass_balanced_accuracy",
    "multiclass_brier_score",
    "multiclass_cohen_kappa",
    "multiclass_hinge_loss",
    "multiclass_log_loss",
    "multiclass_matthews_correlation",
    "multiclass_report",
    "ndcg",
    "negative_likelihood_ratio",
    "negative_predictive_value",
    "net_benefit",
    "normalised_mutual_information",
    "one_vs_one",
    "one_vs_rest",
    "or_raise",
    "ordinal_kappa",
    "output_average",
    "partial_auc",
    "pass_at_k",
    "pearson_correlation",
    "per_output",
    "per_row_average",
    "permutation_test",
    "pinball_loss",
    "plain_score_metric",
    "positive_likelihood_ratio",
    "precision",
    "precision_at",
    "precision_at_recall",
    "precision_recall_curve",
    "predict_constant",
    "predict_majority",
    "predict_mean",
    "preprocess",
    "probabilities",
    "probability_metric",
    "proportion_interval",
    "purged_k_fold",
    "r2_score",
    "recall",
    "recall_at",
    "recall_at_precision",
    "recall_at_specificity",
    "refit_permutation_test",
    "regression_report",
    "repeated",
    "roc_auc",
    "roc_curve",
    "rolling_origin",
    "root_mean_squared_error",
    "root_mean_squared_log_error",
    "root_mean_squared_scaled_error",
    "row_metric",
    "rows_for_difference",
    "rows_for_width",
    "save_evaluation",
    "score_metric",
    "selection_rate",
    "spearman_correlation",
    "specificity",
    "stratified_group_k_fold",
    "stratified_holdout",
    "stratified_k_fold",
    "subgroup_report",
    "summarise_batches",
    "symmetric_mean_absolute_percentage_error",
    "threshold_curve",
    "time_series_split",
    "timestamp_split",
    "to_scorer",
    "top_k_accuracy",
    "top_label",
    "traverse",
    "tune_threshold",
    "tweedie_deviance",
    "v_measure",
    "weighted_absolute_percentage_error",
    "weighted_average",
    "with_choice",
    "with_intervals",
    "worst_rows",
    "youden_j",
]
