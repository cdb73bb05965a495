"""Options that several commands share. Those for reading tables are in `inputs`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hdselect import defaults

Decorator = Callable[[Any], Any]
PERCENT = click.FloatRange(0, 100)
COUNT = click.IntRange(min=1)


def stack(*decorators: Decorator) -> Decorator:
    """Join options into one decorator, keeping their order in the help."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def comma_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _integers(ctx: click.Context, option: click.Parameter, text: str | None) -> list[int] | None:
    return None if text is None else [COUNT(part, option, ctx) for part in text.split(",")]


output_option = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results.",
)
quiet_option = click.option("--quiet", is_flag=True, help="Print nothing but errors.")
report_option = click.option("--no-report", is_flag=True, help="Draw no figure.")
name_option = click.option("--name", help="Label of this run in the summary and figures.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=defaults.SEED,
    show_default=True,
    help="Seed of everything random.",
)
jobs_option = click.option(
    "--jobs", "--nproc", "jobs", type=COUNT, help="Threads.  [default: the cores available]"
)

method_option = click.option(
    "--method",
    type=click.Choice(["adaptive", "published"]),
    default=defaults.METHOD,
    show_default=True,
    help="The more accurate adaptive method, or the one in the papers.",
)

model_options = stack(
    click.option(
        "--dimensionality",
        metavar="N[,N...]",
        callback=_integers,
        help="Length of the vectors; several are tuned inside the training folds.  "
        f"[default: {defaults.DIMENSIONALITY}]",
    ),
    click.option(
        "--levels",
        metavar="N[,N...]",
        callback=_integers,
        help="Steps that values are cut into; several are tuned.  [default: adaptive "
        f"{defaults.ADAPTIVE_LEVELS}; published {defaults.PUBLISHED_LEVELS}, or 2 for 0/1 data]",
    ),
    click.option(
        "--retrain",
        type=click.IntRange(min=0),
        help=f"Published: most retraining passes.  [default: {defaults.RETRAIN}]",
    ),
)

split_options = stack(
    click.option(
        "--folds",
        "--crossv_k",
        "folds",
        type=click.IntRange(min=2),
        default=defaults.FOLDS,
        show_default=True,
        help="Stratified folds, inner and outer.",
    ),
    click.option(
        "--test-size",
        metavar="PERCENT",
        type=click.FloatRange(0, 100, min_open=True, max_open=True),
        help="Hold out this share at random, in place of outer folds.",
    ),
    click.option(
        "--repeats",
        type=click.IntRange(min=0),
        help="Repeats of the outer validation; 0 skips it.  [default: enough for "
        f"{defaults.HELD_OUT_PREDICTIONS} held-out predictions, at most {defaults.MOST_REPEATS}]",
    ),
    click.option(
        "--groups",
        metavar="COLUMN",
        help="Subjects or studies that no split may divide; 'none' turns it off.  "
        "[default: a subject column with repeats]",
    ),
    click.option(
        "--leave-one-group-out", is_flag=True, help="Hold out each group in turn, and score each."
    ),
    click.option(
        "--independent-panel",
        is_flag=True,
        help="The --features list was chosen on other samples, so these may validate it.",
    ),
)

check_options = stack(
    click.option(
        "--covariates",
        metavar="A,B",
        callback=lambda ctx, option, text: None if text is None else comma_list(text),
        help="Metadata columns whose held-out AUC, on their own, is shown beside ours.",
    ),
    click.option(
        "--permutations",
        type=click.IntRange(min=0),
        default=0,
        show_default=True,
        help="Label shuffles for a p-value of the whole procedure.",
    ),
    click.option(
        "--cluster",
        metavar="ADDRESS",
        help="Run folds, permutations and tuning on Dask (tcp://HOST:PORT) or Spark "
        "(spark://HOST:PORT).",
    ),
)

search_options = stack(
    click.option(
        "--direction",
        type=click.Choice(["backward", "forward"]),
        default=defaults.DIRECTION,
        show_default=True,
        help="Remove features, or add them.",
    ),
    click.option("--size", type=COUNT, help="Exact panel size.  [default: chosen by the search]"),
    click.option(
        "--min-features",
        "--group_min",
        "min_features",
        type=COUNT,
        default=defaults.MIN_FEATURES,
        show_default=True,
        help="Smallest panel to consider.",
    ),
    click.option(
        "--threshold",
        "--accuracy_threshold",
        "threshold",
        metavar="PERCENT",
        type=PERCENT,
        help="Published: elimination ends when accuracy falls below this.  "
        f"[default: {defaults.THRESHOLD:g}]",
    ),
    click.option(
        "--uncertainty",
        "--accuracy_uncertainty_perc",
        "uncertainty",
        metavar="PERCENT",
        type=PERCENT,
        default=defaults.UNCERTAINTY,
        show_default=True,
        help="Scores within this share of the best count as equal.",
    ),
    click.option(
        "--compact-accuracy",
        metavar="PERCENT",
        type=PERCENT,
        default=defaults.COMPACT_ACCURACY,
        show_default=True,
        help="compact.tsv is the smallest set on the path whose accuracy is above this.",
    ),
    click.option(
        "--prefilter",
        metavar="N",
        type=COUNT,
        help="Published: search only the N strongest features of each training fold.",
    ),
)

learning_options = stack(method_option, model_options, split_options, check_options)
run_options = stack(seed_option, jobs_option, name_option, report_option, quiet_option)
