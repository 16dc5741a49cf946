"""Tensors, as a training loop holds them, give what the same numbers in NumPy give."""

import array_api_strict as xp
import numpy as np
import pyarrow as pa
import pytest
from returns.result import Success
from sklearn.model_selection import StratifiedGroupKFold

import foldwise as fw
from foldwise.support.precision import BFLOAT16, at_precision_of
from tests.columns.stand_ins import Tensor, speaking, to_bfloat16
from tests.evaluation.helpers import Recording, echo, halves
from tests.metrics.helpers import refusal

WHOLE = {
    "tensor": Tensor,
    "on a device": lambda values: Tensor(values, device="cuda"),
    "with a gradient": lambda values: Tensor(values, "float32", requires_grad=True),
    "bfloat16": lambda values: Tensor(values, "bfloat16", requires_grad=True),
    "array API": xp.asarray,
    "array API on a device": lambda values: xp.asarray(values, device=xp.Device("device1")),
    "DLPack alone": lambda values: speaking("__dlpack__", np.array(values)),
    "__array__ alone": lambda values: speaking("__array__", np.array(values)),
}
IN_PIECES = {
    f"list of {name}": lambda values, make=make: [make(value) for value in values]
    for name, make in WHOLE.items()
} | {
    "a number, then tensors": lambda values: [values[0], *Tensor(values[1:])],
    "tensors in a tuple": lambda values: tuple(Tensor(values)),
    "list of NumPy arrays": lambda values: [np.array(value) for value in values],
    "list of Arrow scalars": lambda values: list(pa.array(values)),
}
KINDS = WHOLE | IN_PIECES
each_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


@each_kind
def test_labels_numbers_and_weights(make):
    actual, predicted = make([0, 0, 0, 1]), make([0, 0, 0, 0])
    assert fw.accuracy(actual, predicted) == Success(0.75)
    assert fw.accuracy(actual, predicted, weights=make([1, 1, 1, 5])) == Success(3 / 8)
    assert fw.mean_absolute_error(make([0.5, 2.0]), make([1.0, 4.0])) == Success(1.25)
    assert fw.roc_auc(actual, make([0.25, 0.5, 0.75, 0.5]), positive=1) == Success(0.5)


@each_kind
def test_matrices(make):
    made = fw.probabilities(make([[0.25, 0.75], [1.0, 0.0]]), classes=make([3, 4])).unwrap()
    assert (list(made), made.matrix.tolist()) == ([4, 3], [[0.25, 0.75], [1, 0]])
    assert list(fw.label_sets(make([[1, 1], [0, 1]]), classes=[3, 4]).unwrap()) == [{3, 4}, {4}]


@each_kind
def test_splitters(make):
    labels, groups = [0, 1, 0, 1], [5, 5, 6, 6]
    for split in (
        lambda a, b: fw.stratified_group_k_fold(a, b, 2, seed=0),
        lambda a, b: fw.stratified_k_fold(a, 2, seed=0),
        lambda a, b: fw.stratified_holdout(a, test_share=0.5, seed=0),
        lambda a, b: fw.group_holdout(b, test_share=0.5, seed=0),
        lambda a, b: fw.timestamp_split(b, 1),
        lambda a, b: fw.from_splitter(StratifiedGroupKFold(2), range(4), a, groups=b),
    ):
        assert split(make(labels), make(groups)).unwrap() == split(labels, groups).unwrap()


@each_kind
def test_cross_validation(make):
    x, y = make([[0.0], [1.0], [2.0], [4.0]]), make([0.0, 2.0, 4.0, 6.0])
    trainer, metrics = fw.fill_gaps(fw.linear_regression), {"error": fw.max_error}
    context = fw.RowContext(weights=make([1, 1, 1, 1]))
    made = fw.evaluate(trainer, x, y, halves(4), metrics, context=context).unwrap()
    # The lines through the two halves are y = 2x and y = x + 2.
    assert made.scores("error").unwrap() == pytest.approx((2, 2))


@each_kind
def test_predictions(make):
    x, y = make([0, 1, 1, 1]), make([0, 1, 0, 1])
    made = fw.evaluate(echo, x, y, halves(4), {"right": fw.accuracy}).unwrap()
    assert (made.scores("right"), made.pooled("right")) == (Success((1, 0.5)), Success(0.75))


@pytest.mark.parametrize("make", [WHOLE["bfloat16"], WHOLE["array API on a device"]])
def test_the_trainer_gets_a_tensor_of_the_same_kind_without_its_gradient(make):
    x, trainer = make([[1.0], [2.0], [3.0], [4.0]]), Recording(fw.predict_mean)
    fw.cross_validate(trainer, x, [1, 2, 3, 4], halves(4), fw.max_error).unwrap()
    given = trainer.calls[0][0]
    assert (type(given), given.dtype, given.device) == (type(x), x.dtype, x.device)
    assert given.shape == (2, 1)
    assert not getattr(given, "requires_grad", False)


def test_filled_and_joined_rows_come_back_as_tensors():
    x = xp.asarray([1.0, 3.0, np.nan, 5.0], dtype=xp.float32, device=xp.Device("device1"))
    made = fw.evaluate(fw.fill_gaps(echo), x, [0] * 4, halves(4), {"": fw.max_error}).unwrap()
    joined = made.out_of_fold().unwrap().predicted
    assert (joined.dtype, joined.device) == (x.dtype, x.device)
    assert [float(each) for each in joined] == [1, 3, 2, 5]


def test_a_setting_may_be_a_tensor():
    labels, scores = Tensor([0, 1, 1]), Tensor([0.25, 0.5, 0.125])
    made = fw.confusion_at_threshold(labels, scores, positive=labels[1], threshold=scores[1])
    assert made.unwrap().cells == (1, 0, 1, 1)
    assert fw.proportion_interval(Tensor(3), np.array(4)) == fw.proportion_interval(3, 4)
    refusal(fw.proportion_interval(Tensor([3]), 4), fw.BadArgument, "successes")


def test_a_change_of_sign_that_was_put_off_is_not_lost():
    class Negated(Tensor):
        def detach(self):
            return self

        cpu = detach

        def resolve_neg(self):
            return Tensor(-self.values)

    assert fw.mean_signed_error([0], Negated([2])) == fw.mean_signed_error([0], [-2])


def test_tensors_inside_labels_are_opened():
    pairs = [list(zip(Tensor([0, 0]), Tensor(last), strict=True)) for last in ([1, 2], [1, 1])]
    assert fw.accuracy(*pairs) == Success(0.5)
    twice = [set(Tensor([1, 1, 2]))]
    assert fw.micro_average(fw.recall)(twice, [{1}]) == Success(0.5)


def test_a_tensor_of_several_values_is_no_label():
    refusal(fw.accuracy([1, Tensor([1, 2])], [1, 1]), fw.BadValue, "actual at row 1")
    refusal(fw.accuracy(list(Tensor([[1, 2]])), [1]), fw.BadColumn, "shape (1, 2)")


@pytest.mark.parametrize("pack", [lambda tensor: tensor, list, lambda rows: list(map(list, rows))])
def test_a_sum_of_probabilities_is_judged_at_their_precision(pack):
    thirds = Tensor([[1 / 3] * 3], "bfloat16")  # Each is 171/512, so they add up to 1.00195.
    assert fw.probabilities(pack(thirds), classes=[0, 1, 2]).unwrap().matrix[0, 0] == 171 / 512
    refusal(fw.probabilities(pack(thirds.float()), classes=[0, 1, 2]), fw.BadValue, "1.00195")
    short = Tensor([[0.5, 0.49]], "bfloat16")
    refusal(fw.probabilities(pack(short), classes=[0, 1]), fw.BadValue, "adds up to 0.99")


@pytest.mark.parametrize("pack", [lambda scores: scores, list])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_a_score_reaches_the_threshold_that_it_was_rounded_from(dtype, pack):
    for threshold in (0.1, 0.3, 0.7, 0.9, -0.7):
        values = [threshold, threshold - 0.01]
        scores = Tensor(values, dtype) if dtype == "bfloat16" else np.array(values, dtype)
        made = fw.confusion_at_threshold([1, 0], pack(scores), positive=1, threshold=threshold)
        assert made.unwrap().cells == (1, 0, 0, 1)


@pytest.mark.parametrize(("threshold", "flagged"), [(1e-60, 1), (1e300, 0), (-1e300, 2)])
def test_a_threshold_is_not_rounded_to_zero_or_infinity(threshold, flagged):
    made = fw.confusion_at_threshold([1, 1], np.float32([0, 1]), positive=1, threshold=threshold)
    assert made.unwrap().true_positive == flagged


def test_bounds_are_rounded_to_bfloat16_as_its_bits_are():
    bounds = np.random.default_rng(0).normal(size=1000).astype(np.float32).astype(np.float64)
    assert (at_precision_of(np.empty(0, BFLOAT16), bounds) == to_bfloat16(bounds)).all()


@pytest.mark.parametrize("box", [np.array, pa.scalar])
def test_a_box_among_text_is_opened(box):
    assert fw.macro_average(fw.recall)(["a", box("a"), box("b")], ["a", "b", "b"]) == Success(0.75)


def test_an_audit_of_half_precision_features_does_not_warn():
    x = np.arange(200, dtype=np.float16)[:, np.newaxis] * 32
    assert fw.audit(x, np.arange(200) % 2, halves(200)).unwrap().checked
