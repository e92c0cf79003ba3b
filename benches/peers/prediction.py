"""Times the predictions of boosted models of a like size, for one row and for a million.

The peers are called from Python, in the quickest way that each documents. They get `f32` rows if they prefer them.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from ensembles import BY_LEAVES, L2, LEAF_SIZE, LEAVES, RATE, xgboost_settings
from workloads import WORKLOADS, Job

ALL_ROWS, SINGLE_ROWS = 1_000_000, 2000

# Predicts rows on this many threads, where 0 is all.
Predict = Callable[[np.ndarray, int], object]


def lightgbm(job: Job, rounds: int) -> tuple[Predict, type]:
    import lightgbm as lgb

    settings = {"learning_rate": RATE, "num_leaves": LEAVES, "min_data_in_leaf": LEAF_SIZE, "lambda_l2": L2}
    model = lgb.train(settings | {"objective": "binary", "verbose": -1}, lgb.Dataset(job.x, job.y), rounds)
    return lambda x, threads: model.predict(x, num_threads=threads), np.float64


def xgboost(job: Job, rounds: int) -> tuple[Predict, type]:
    import xgboost as xgb

    model = xgb.train(xgboost_settings(job, nthread=0, **BY_LEAVES), xgb.QuantileDMatrix(job.x, job.y), rounds)
    return lambda x, _: model.inplace_predict(x, validate_features=False), np.float32


def catboost(job: Job, rounds: int) -> tuple[Predict, type]:
    from catboost import CatBoostClassifier

    # Five levels make 32 leaves.
    model = CatBoostClassifier(rounds, RATE, depth=5, verbose=0, allow_writing_files=False).fit(job.x, job.y)
    return lambda x, threads: model.predict_proba(x, thread_count=threads or -1), np.float32


def median_seconds(predict: Predict, batches: Iterable[np.ndarray], threads: int) -> float:
    def seconds(x: np.ndarray) -> float:
        start = time.perf_counter()
        predict(x, threads)
        return time.perf_counter() - start

    return statistics.median(map(seconds, batches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", required=True, help="the crate's driver command")
    job = WORKLOADS["boost"].job(0, 1, 1)
    with tempfile.TemporaryDirectory() as folder:
        job.save(Path(folder))
        command = [*shlex.split(parser.parse_args().driver), "--predict", "boost", folder]
        ours = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    print(f"{'crate':9} one row {ours['one'] * 1e6:7.1f} µs           a million {ours['all']:6.3f} s")
    for peer in (lightgbm, xgboost, catboost):
        predict, kind = peer(job, int(job.grid.max()))
        x = job.x[np.arange(ALL_ROWS) % len(job.x)].astype(kind)
        one = median_seconds(predict, (x[row : row + 1] for row in range(SINGLE_ROWS)), 1)
        whole = median_seconds(predict, [x] * 3, 0)
        print(
            f"{peer.__name__:9} one row {one * 1e6:7.1f} µs ({one / ours['one']:5.1f}x)"
            f"  a million {whole:6.3f} s ({whole / ours['all']:4.1f}x)"
        )


if __name__ == "__main__":
    main()
