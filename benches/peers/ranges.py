"""90% ranges beside MAPIE's CV+, with five folds and the same model on the same numbers.

usage: ranges.py TABLE.csv... [--driver COMMAND]. Each table has a column `target`; those of classes are skipped.
It needs mapie, pandas and scikit-learn.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from mapie.regression import CrossConformalRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

ROWS = 2000
SEEDS = 3


def mapie(model: str, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    ridge = make_pipeline(StandardScaler(), Ridge(alpha=0.03 * len(train)))
    forest = RandomForestRegressor(min_samples_leaf=5, max_features=1 / 3, n_jobs=-1, random_state=0)
    (x, y), (new, truth) = ((rows.drop(columns="target").to_numpy(), rows["target"].to_numpy()) for rows in (train, test))
    start = time.perf_counter()
    peer = CrossConformalRegressor(ridge if model == "ridge" else forest, confidence_level=0.9, method="plus", cv=5)
    low, high = peer.fit_conformalize(x, y).predict_interval(new)[1][:, :, 0].T
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "coverage": ((low <= truth) & (truth <= high)).mean(), "width": (high - low).mean()}


def ours(driver: str, model: str, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(Path(folder) / "train.csv", index=False)
        test.to_csv(Path(folder) / "test.csv", index=False)
        return json.loads(subprocess.check_output([*shlex.split(driver), model, folder]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--driver", default="cargo bench -q --bench ranges --")
    options = parser.parse_args()
    results = []
    for file in options.tables:
        table = pd.read_csv(file)
        if not pd.api.types.is_numeric_dtype(table["target"]):
            continue
        table = pd.get_dummies(table, dtype=float)
        for model, seed in ((model, seed) for model in ("ridge", "forest") for seed in range(SEEDS)):
            rows = table.fillna(table.median()).sample(min(len(table), 2 * ROWS), random_state=seed)
            train, test = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            # The reader would leave out a column that is constant on one side only.
            varies = (train.nunique() > 1) & (test.nunique() > 1)
            train, test = train.loc[:, varies], test.loc[:, varies]
            own, peer = ours(options.driver, model, train, test), mapie(model, train, test)
            shares = {key: own[key] / peer[key] for key in ("width", "seconds")}
            results.append({"model": model, "table": file.stem, "ours": own["coverage"], "MAPIE": peer["coverage"], **shares})
    means = pd.DataFrame(results).groupby(["model", "table"]).mean()
    print("Coverage, and our width and time as shares of MAPIE's", means.round(3), sep="\n")
    print(np.exp(np.log(means).groupby("model").mean()).round(3))


if __name__ == "__main__":
    main()
