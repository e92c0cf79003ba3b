"""Times the crate's default settings beside scikit-learn on real files.

    python benches/peers/real_files.py --driver "cargo bench -q --bench real_files --" FOLDER [JOB...]

FOLDER holds california_housing.csv, letter.csv, spambase.csv and bike_hour.csv. The two sides draw their own folds,
so their best validation scores are close and not equal. It exits 1 if the crate is slower on any job.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import linear_model as linear
from sklearn import model_selection as selection
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Job = Callable[[], float | None]
Data = tuple[np.ndarray, np.ndarray]
MSE = "neg_mean_squared_error"
FOLDS = selection.KFold(5, shuffle=True, random_state=0)
STRATA = selection.StratifiedKFold(5, shuffle=True, random_state=0)


def read(path: Path, target: str, drop: tuple[str, ...] = ()) -> Data:
    table = pd.read_csv(path)
    return np.ascontiguousarray(table.drop(columns=[target, *drop]), dtype=float), table[target].to_numpy()


def scaled(*steps: Any) -> Pipeline:
    return make_pipeline(StandardScaler(), *steps)


def search(model: Any, name: str, values: Any, data: Data, scoring: str = MSE, cv: Any = FOLDS, **fit: Any) -> Job:
    grid = selection.GridSearchCV(model, {name: list(values)}, scoring=scoring, cv=cv, n_jobs=-1)
    return lambda: abs(grid.fit(*data, **fit).best_score_)


def logistic(penalties: np.ndarray, data: Data, scoring: str, *steps: Any) -> Job:
    """scikit-learn's own warm-started path, which is quicker than its grid search."""
    cs = 1 / (penalties * 0.8 * len(data[1]))
    path = linear.LogisticRegressionCV(Cs=cs, l1_ratios=(0,), cv=STRATA, scoring=scoring, n_jobs=-1, use_legacy_attributes=False)
    return lambda: abs(scaled(*steps, path).fit(*data)[-1].scores_.mean(axis=0).max())


def single(name: str, model: Any, data: Data) -> dict[str, Job]:
    def run(call: Callable[..., Any], *arguments: Any) -> Job:
        def job() -> None:
            call(*arguments)

        return job

    return {
        f"{name} fit": run(model.fit, *data),
        f"{name} predict one": run(model.predict, data[0][:1]),
        f"{name} predict all": run(model.predict, data[0]),
    }


def jobs(folder: Path) -> dict[str, Job]:
    houses, letters = read(folder / "california_housing.csv", "median_house_value"), read(folder / "letter.csv", "lettr")
    spam, bikes = read(folder / "spambase.csv", "spam"), read(folder / "bike_hour.csv", "cnt", ("instant", "dteday", "casual", "registered"))
    days = pd.read_csv(folder / "bike_hour.csv")["dteday"].to_numpy()
    cars = pd.read_csv(Path(__file__).parents[2] / "examples/data/Auto.csv")
    auto = cars[["horsepower"]].to_numpy(float), cars["mpg"].to_numpy()
    alphas, depths, inverse = np.logspace(1, -5, 20) * 0.8 * len(houses[1]), range(1, 13), np.logspace(0, -4, 10)
    polynomial, imputed = scaled(PolynomialFeatures(), linear.LinearRegression()), make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), linear.Ridge())
    return {
        "california ridge": search(scaled(linear.Ridge()), "ridge__alpha", alphas, houses),
        "california lasso": lambda: scaled(linear.LassoCV(cv=FOLDS, n_jobs=-1)).fit(*houses)[-1].mse_path_.mean(axis=1).min(),
        "california polynomial": search(polynomial, "polynomialfeatures__degree", range(1, 4), houses),
        "california tree": search(DecisionTreeRegressor(), "max_depth", depths, houses),
        "california weighted tree": search(DecisionTreeRegressor(), "max_depth", depths, houses, sample_weight=houses[0][:, 6]),
        "california knn": search(scaled(KNeighborsRegressor()), "kneighborsregressor__n_neighbors", range(1, 16), houses),
        "california pipeline by MAE": search(imputed, "ridge__alpha", alphas, houses, "neg_mean_absolute_error"),
        **single("california linear", linear.LinearRegression(), houses),
        **single("california one lasso", scaled(linear.Lasso(100.0)), houses),
        **single("california one tree", DecisionTreeRegressor(), houses),
        **single("california one knn", scaled(KNeighborsRegressor(5)), houses),
        "letter tree": search(DecisionTreeClassifier(), "max_depth", range(2, 25, 2), letters, "accuracy", STRATA),
        "letter knn": search(scaled(KNeighborsClassifier()), "kneighborsclassifier__n_neighbors", range(1, 10, 2), letters, "accuracy", STRATA),
        "letter logistic": logistic(np.logspace(-1, -5, 5), letters, "neg_log_loss"),
        **single("letter one tree", DecisionTreeClassifier(), letters),
        **single("letter one knn", scaled(KNeighborsClassifier(5)), letters),
        **single("letter one logistic", scaled(linear.LogisticRegression(C=1 / (1e-4 * len(letters[1])))), letters),
        "spambase logistic by AUC": logistic(inverse, spam, "roc_auc"),
        "spambase tree": search(DecisionTreeClassifier(), "max_depth", depths, spam, "accuracy", STRATA),
        "spambase pipeline": logistic(inverse, spam, "accuracy", SelectKBest(k=20)),
        **single("spambase one tree", DecisionTreeClassifier(), spam),
        **single("spambase one knn", scaled(KNeighborsClassifier(5)), spam),
        **single("spambase one logistic", scaled(linear.LogisticRegression(C=1 / (1e-3 * len(spam[1])))), spam),
        "bikes tree in time windows": search(DecisionTreeRegressor(), "max_depth", depths, bikes, cv=selection.TimeSeriesSplit(5)),
        "bikes ridge in groups": search(scaled(linear.Ridge()), "ridge__alpha", alphas, bikes, cv=selection.GroupKFold(5), groups=days),
        "auto polynomial": search(polynomial, "polynomialfeatures__degree", range(1, 11), auto),
        **single("auto linear", linear.LinearRegression(), auto),
    }


def measure(job: Job) -> tuple[float, float | None]:
    seconds: list[float] = []
    while len(seconds) < 6 and sum(seconds) < 2:
        start = time.perf_counter()
        score = job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:] or seconds), score


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", required=True)
    parser.add_argument("folder", type=Path)
    parser.add_argument("jobs", nargs="*", help="run only the jobs whose names contain one of these")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    command = [*shlex.split(options.driver), str(options.folder), *options.jobs]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    ours, leads = {answer["job"]: answer for answer in map(json.loads, lines)}, []
    for name, job in jobs(options.folder).items():
        if name not in ours:
            continue
        (seconds, score), own = measure(job), ours[name]
        leads.append(seconds / own["seconds"])
        line = f"{name:36} {1e3 * own['seconds']:9.3f} ms against {1e3 * seconds:9.3f} ms {leads[-1]:7.1f}x"
        if score is not None:
            extra = own["seconds"] / ours[f"{name}/untrained"]["seconds"] - 1
            line += f"  scores {own['score']:.4g} and {score:.4g}; training scores add {extra:.0%}"
        print(line, flush=True)
    return int(min(leads) < 1)


if __name__ == "__main__":
    sys.exit(main())
