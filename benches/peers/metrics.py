"""Times every metric that scikit-learn shares with the crate, on the same rows, and checks that they agree.

    python benches/peers/metrics.py --driver "cargo bench -q --bench metrics --" [--rows N] [NAME...]

Run it at two values of --rows to see how the times grow. Class labels come from 1,000 classes.
"""

import argparse
import json
import math
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

CLASSES = 1000
LEAST_LEAD = 2


def make_rows(rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    amount = rng.lognormal(size=rows)
    label = rng.integers(CLASSES, size=rows)
    flag = (rng.random(rows) < 0.3).astype(np.int64)
    grade = rng.integers(3, size=rows)
    odds = rng.random((rows, 3)) + 0.3 * np.eye(3)[grade]
    return {
        "amount": amount,
        "estimate": amount * rng.lognormal(sigma=0.3, size=rows),
        "weight": rng.random(rows),
        "class": label,
        "guess": np.where(rng.random(rows) < 0.7, label, rng.integers(CLASSES, size=rows)),
        "flag": flag,
        "chance": 1 / (1 + np.exp(-(flag + rng.normal(size=rows)))),
        "grade": grade,
        "chances": odds / odds.sum(axis=1, keepdims=True),
    }


def peers(data: dict[str, np.ndarray]) -> dict[str, Callable[[], float]]:
    values, classes = (data["amount"], data["estimate"]), (data["class"], data["guess"])
    flags, grades = (data["flag"], data["chance"]), (data["grade"], data["chances"])
    return {
        "mse": lambda: sk.mean_squared_error(*values),
        "rmse": lambda: sk.root_mean_squared_error(*values),
        "mae": lambda: sk.mean_absolute_error(*values),
        "r2": lambda: sk.r2_score(*values),
        "explained_variance": lambda: sk.explained_variance_score(*values),
        "median_error": lambda: sk.median_absolute_error(*values),
        "max_error": lambda: sk.max_error(*values),
        "mape": lambda: sk.mean_absolute_percentage_error(*values),
        "msle": lambda: sk.mean_squared_log_error(*values),
        "pinball": lambda: sk.mean_pinball_loss(*values, alpha=0.9),
        "poisson": lambda: sk.mean_poisson_deviance(*values),
        "gamma": lambda: sk.mean_gamma_deviance(*values),
        "accuracy": lambda: sk.accuracy_score(*classes),
        "misclassification": lambda: sk.zero_one_loss(*classes),
        "balanced_accuracy": lambda: sk.balanced_accuracy_score(*classes),
        "precision": lambda: sk.precision_score(*classes, average="macro"),
        "recall": lambda: sk.recall_score(*classes, average="micro"),
        "f1": lambda: sk.f1_score(*classes, average="weighted"),
        "jaccard": lambda: sk.jaccard_score(*classes, average="macro"),
        "matthews": lambda: sk.matthews_corrcoef(*classes),
        "kappa": lambda: sk.cohen_kappa_score(*classes, weights="quadratic"),
        "confusion": lambda: sk.confusion_matrix(*classes).trace(),
        "log_loss": lambda: sk.log_loss(*grades),
        "brier": lambda: sk.brier_score_loss(*flags),
        "top_2": lambda: sk.top_k_accuracy_score(*grades, k=2),
        "auc": lambda: sk.roc_auc_score(*flags),
        "auc_weighted": lambda: sk.roc_auc_score(*flags, sample_weight=data["weight"]),
        "auc_one_vs_rest": lambda: sk.roc_auc_score(*grades, multi_class="ovr"),
        "average_precision": lambda: sk.average_precision_score(*flags),
        "roc_curve": lambda: len(sk.roc_curve(*flags, drop_intermediate=False)[2]),
        "pr_curve": lambda: len(sk.precision_recall_curve(*flags)[2]),
        "calibration": lambda: calibration_curve(*flags, n_bins=10)[0][0],
    }


def median_time(work: Callable[[], float]) -> tuple[float, float]:
    """The median of three runs, or one run where that takes over half a second."""
    seconds: list[float] = []
    while len(seconds) < 3 and max(seconds, default=0) < 0.5:
        start = time.perf_counter()
        value = work()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)[(len(seconds) - 1) // 2], value


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--driver", required=True, help="the command that runs benches/metrics.rs")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("names", nargs="*", help="the metrics to time; all by default")
    options = parser.parse_args()
    data = make_rows(options.rows)
    theirs = peers(data)
    if unknown := set(options.names) - set(theirs):
        parser.error(f"there is no metric {min(unknown)}; the metrics are {', '.join(theirs)}")
    with tempfile.TemporaryDirectory() as folder:
        for name, array in data.items():
            np.save(Path(folder) / name, array)
        lines = subprocess.check_output([*shlex.split(options.driver), folder, *options.names], text=True)
    print(f"{'metric':20}{'crate ms':>10}{'sklearn ms':>12}{'lead':>8}")
    failed = False
    for ours in map(json.loads, lines.splitlines()):
        seconds, value = median_time(theirs[ours["name"]])
        lead, agrees = seconds / ours["seconds"], math.isclose(ours["value"], value, rel_tol=1e-10)
        note = "" if agrees else f"  differs: {ours['value']} against {value}"
        print(f"{ours['name']:20}{1e3 * ours['seconds']:10.1f}{1e3 * seconds:12.1f}{lead:7.1f}x{note}", flush=True)
        failed |= lead < LEAST_LEAD or not agrees
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
