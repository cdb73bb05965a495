"""The published search on a GPU and on all of the machine's cores: python benchmarks/gpu.py

The table is simulated: 200 samples x 10,000 features, 20 of which differ between the classes.
"""

import numpy as np
import pandas as pd
from common import best_time, show

from hdselect import HDSelector
from hdselect.parallel import cores

rng = np.random.default_rng(0)
y = np.arange(200) % 2
abundance = rng.lognormal(size=(200, 10_000)) * (rng.random((200, 10_000)) < 0.4)
abundance[:, :20] *= rng.random((200, 20)) < np.where(y, 1, 0.3)[:, None]

rows = {}
for form, X in {"presence": (abundance > 0) * 1.0, "1,000 levels": abundance}.items():
    for direction in ("backward", "forward"):
        fits = {d: HDSelector("published", direction=direction, device=d) for d in ("cpu", "cuda")}
        row = {d: best_time(lambda s=s, X=X: s.fit(X, y), 2) for d, s in fits.items()}
        rows[form, direction] = row | {
            "ratio": row["cpu"] / row["cuda"],
            "models": fits["cpu"].models_evaluated_,
            "same path": fits["cpu"].path_.equals(fits["cuda"].path_),
        }
show(f"Seconds per search, {cores()} cores", pd.DataFrame.from_dict(rows, orient="index"), 2)
