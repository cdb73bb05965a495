"""How well metadata columns alone tell the classes apart, on the same outer splits."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from hdselect.analyses.validation import Fold, held_out_auc
from hdselect.splits import Split


def covariate_auc(columns: pd.DataFrame, y: np.ndarray, splits: list[list[Split]]) -> float:
    """The held-out AUC of a logistic regression on text columns, numeric where they can be."""
    data = columns.apply(_typed)
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    model = make_pipeline(
        make_column_transformer(
            (numbers, make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="ignore"),
        ),
        LogisticRegression(class_weight="balanced", max_iter=1000),
    )
    folds = []
    for repeat, own in enumerate(splits):
        for training, held in own:
            model.fit(data.iloc[training], y[training])
            folds.append(Fold(repeat, held, model.predict_log_proba(data.iloc[held]), None))
    return held_out_auc(y, folds)


def _typed(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column.str.replace(",", "."), errors="coerce")
    return numbers if np.isfinite(numbers).sum() == column.count() else column.fillna("")
