"""Scores in plain sentences, for the terminal, the summary and the report."""

from typing import Any

from hdselect.errors import count

METRIC_NAMES = {"accuracy": "accuracy", "auc": "AUC"}


def verdict(
    validation: dict[str, Any] | None,
    subject: str,
    unscored: str | None,
    warning: str | None = None,
) -> str:
    """The opening of a result: bad news first. `unscored` says why there is no validation."""
    if validation is None:
        return " ".join(
            filter(None, [warning, f"No accuracy is claimed for {subject}: {unscored}"])
        )
    accuracy = (
        f"accuracy {validation['accuracy']:.1%} (balanced {validation['balanced_accuracy']:.1%}; "
        f"always naming the largest class gives {validation['majority_accuracy']:.1%})"
    )
    if validation["auc_interval"] is None:
        return f"Held-out {accuracy} for {subject}. With one class held out, there is no AUC."
    low, high = validation["auc_interval"]
    p_value = f"; permutation p = {validation['p_value']:.2g}" if validation["p_value"] else ""
    return " ".join(
        filter(
            None,
            [
                None if validation["better_than_chance"] else "No better than chance.",
                warning,
                f"Held-out AUC {validation['auc']:.2f} (95% interval {low:.2f} to {high:.2f}"
                f"{p_value}) and {accuracy}, for {subject}.",
            ],
        )
    )


def details(summary: dict[str, Any]) -> list[str]:
    """The lines that follow the verdict of `train` or `select`."""
    validation, selection, lines = summary["validation"], summary["selection"], []
    if validation:
        lines.append(f"Validation: {validation['scheme']}; everything was refitted in each fold.")
        if covariates := validation.get("covariates"):
            columns = ", ".join(covariates["columns"])
            lines.append(f"Held-out AUC of {columns} alone: {covariates['auc']:.2f}.")
    if selection:
        lines.append(
            f"Search score, which is optimistic: {METRIC_NAMES[selection['search_metric']]} "
            f"{selection['search_score']:.3f}, "
            f"after {count(selection['models_evaluated'], 'model')}."
        )
    return lines
