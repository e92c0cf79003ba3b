"""Times scikit-learn on the rows of benches/splits.rs: python splits.py [ROWS] [SCHEME ...]."""

import sys
import time

import numpy as np
from sklearn import model_selection as sk
from sklearn.utils import resample

rows = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000


def scattered(factor, bound):
    factor, half = np.uint64(factor), np.uint64(32)
    bits = np.arange(rows, dtype=np.uint64) * factor
    return ((((bits ^ bits >> half) * factor) >> half) % np.uint64(bound)).astype(np.int64)


x = np.empty((rows, 0))
classes = scattered(0x9E3779B97F4A7C15, 1000)
groups = scattered(0xBF58476D1CE4E5B9, rows // 100)
times = scattered(0x94D049BB133111EB, rows)


def time_windows():
    # TimeSeriesSplit needs rows that are sorted by time.
    order = np.argsort(times)
    return ((order[training], order[validation]) for training, validation in sk.TimeSeriesSplit(5).split(x))


def bootstrap():
    training = resample(np.arange(rows), random_state=0)
    yield training, np.flatnonzero(np.bincount(training, minlength=rows) == 0)


once = dict(n_splits=1, test_size=0.2, random_state=0)
shuffled = dict(n_splits=5, shuffle=True, random_state=0)
schemes = {
    "holdout": lambda: sk.ShuffleSplit(**once).split(x),
    "stratified_holdout": lambda: sk.StratifiedShuffleSplit(**once).split(x, classes),
    "group_holdout": lambda: sk.GroupShuffleSplit(**once).split(x, groups=groups),
    "k_fold": lambda: sk.KFold(**shuffled).split(x),
    "stratified_k_fold": lambda: sk.StratifiedKFold(**shuffled).split(x, classes),
    "group_k_fold": lambda: sk.GroupKFold(5).split(x, groups=groups),
    "stratified_group_k_fold": lambda: sk.StratifiedGroupKFold(**shuffled).split(x, classes, groups),
    "time_windows": time_windows,
    "bootstrap": bootstrap,
}
for name in sys.argv[2:] or schemes:
    start = time.perf_counter()
    for _ in schemes[name]():
        pass
    print(f"{name:<24}{time.perf_counter() - start:9.3f} s", flush=True)
