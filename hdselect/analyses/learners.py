"""The names of the learners that `compare` runs. The help imports this, so it stays light."""

LEARNERS = {
    "adaptive": "hdselect adaptive",
    "published": "hdselect published",
    "forest": "Random forest",
    "tree": "Decision tree",
    "svm": "Linear SVM",
    "logistic": "Logistic regression",
    "xgboost": "XGBoost",
}
