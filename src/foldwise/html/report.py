"""`html_report`, which can be imported without the extra that it needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib.util import find_spec

from returns.result import Result

from foldwise.columns.column import Column
from foldwise.evidence.judged import Judged
from foldwise.evidence.leaderboard import metric_names
from foldwise.html.request import Request
from foldwise.html.review import review_of
from foldwise.inference.checks import an_instance
from foldwise.problems import BadArgument, Custom
from foldwise.reports.audit.findings import Audit
from foldwise.results import OK, Outcome, ensure
from foldwise.support.options import Goal

_NO_EXTRA = Custom(
    'html_report needs matplotlib and Jinja2; in the checkout, run: pip install ".[html]"'
)


def html_report(
    evaluations: Judged | Mapping[str, Judged | Outcome[Judged]],
    *,
    subgroups: object = None,
    audit: Audit | None = None,
    title: str = "Model report",
    metric: str | None = None,
    goal: Goal | None = None,
    positive: object = None,
    groups: Column[object] | None = None,
    alongside: Sequence[str] = (),
    about: Mapping[str, str] | None = None,
) -> Outcome[str]:
    """One HTML page that says which model is best, if it beats a guess, and what to distrust.

    `evaluations` maps names to evaluations on the same folds, or to reports of the same test set;
    one of either may also stand alone. They are ranked by `metric`, by default the first that they
    share and that declares a `goal`. `subgroups` is a `SubgroupReport`, a list of them, or a `by`
    for `subgroup_report`. The curves are for the class `positive`, by default that of the metrics.
    `groups` and `alongside` are as in `leaderboard`. `about` maps headings to what else a
    reviewer should be told, such as the features, the seed and what each model is.

    The page needs no network and no script, and is under 2 MB. A model or a metric that failed is
    reported on the page. It fails on bad arguments, if the models were scored on different rows,
    and without the extra `html`.

    >>> report = fw.metric_report({"MAE": fw.mean_absolute_error}, [1, 2, 3], [2, 2, 7]).unwrap()
    >>> "the model scores 1.6667" in fw.html_report(report, title="Prices").unwrap()
    True
    """
    told = {} if about is None else about
    are_texts = isinstance(told, Mapping) and all(
        isinstance(each, str) for pair in told.items() for each in pair
    )
    return Result.do(
        page
        for _ in ensure(find_spec("matplotlib") and find_spec("jinja2"), _NO_EXTRA)
        for _ in an_instance("title", title, str)
        for _ in (OK if audit is None else an_instance("audit", audit, Audit))
        for _ in ensure(are_texts, BadArgument("about", "must map headings to sentences, as text"))
        for others in metric_names("alongside", alongside)
        for page in page_for(
            Request(
                evaluations,
                title,
                subgroups,
                audit,
                metric,
                goal,
                positive,
                groups,
                others,
                (*told.items(),),
            )
        )
    )


def page_for(request: Request) -> Outcome[str]:
    """The page, for a caller who knows that the extra is installed."""
    from foldwise.html.page import page

    return review_of(request).map(page)
