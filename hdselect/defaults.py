"""Every default and limit, stated once. The CLI, the estimators and the Galaxy forms follow it."""

METHOD = "adaptive"
DIMENSIONALITY = 10_000
ADAPTIVE_LEVELS = 8
PUBLISHED_LEVELS = 1_000
RETRAIN = 10
FOLDS = 5
SEED = 0

# Outer validation repeats until it has this many held-out predictions.
HELD_OUT_PREDICTIONS = 500
MOST_REPEATS = 10
# Inner folds are fitted until this many held-out scores can set the softmax temperature.
TRIAL_PREDICTIONS = 100

DIRECTION = "backward"
THRESHOLD = 60.0
UNCERTAINTY = 1.0
MIN_FEATURES = 1
COMPACT_ACCURACY = 70.0

# The 2024 paper's cut-offs for a significant feature.
MIN_LOG2_FOLD_CHANGE = 1.0
MAX_P_VALUE = 0.05
MAX_FDR = 0.2

# The smallest class that `prepare` accepts in a stratum: nested folds need it.
MIN_CLASS_SIZE = 2 * FOLDS

MAX_SAMPLES = 100_000
MAX_FEATURES = 2_000_000
MAX_CELLS = 2_000_000_000
MAX_CLASSES = 100
MAX_DIMENSIONALITY = 100_000
MAX_LEVEL_CELLS = 100_000_000  # levels x dimensionality; it keeps levels within int16
MAX_ENCODED_CELLS = 2_000_000_000  # samples x dimensionality
MAX_ADAPTIVE_LEVELS = 100  # levels are held as int8
# The published search is quadratic in both. Its tables are int32, and
# MAX_SEARCH_FEATURES x MAX_DIMENSIONALITY stays below 2**31.
MAX_SEARCH_FEATURES = 20_000
MAX_SEARCH_SAMPLES = 5_000
