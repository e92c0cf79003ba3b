"""Compares `Search::bayesian` with Optuna's default sampler and with random search.

    python benches/bayesian/compare.py [--seeds 30] [--tables FOLDER] [PROBLEM ...]

The problems are test functions, or with --tables the tuning of `Boosting` on each table. The Rust program scores
Optuna's points too, so all contenders face the same code. It exits 1 if a target is missed.
"""

import argparse
import math
import statistics
import subprocess
import sys
import time

import optuna

TRIALS = 60


class Program:
    """The benchmark program. It lists its problems, and then answers each line with one."""

    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        listed = (one.split(":") for one in self.process.stdout.readline().split())
        self.problems = {name: (int(branches), int(dimensions)) for name, branches, dimensions in listed}

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        return [float(word) for word in self.process.stdout.readline().split()]


def run_optuna(program, name, seed):
    """Its best loss, and the seconds that it spent on anything but scoring."""
    branches, dimensions = program.problems[name]
    scoring = 0.0

    def objective(trial):
        nonlocal scoring
        branch = trial.suggest_categorical("branch", range(branches)) if branches > 1 else 0
        point = [trial.suggest_float(f"x{branch}_{at}", 0, 1) for at in range(dimensions)]
        start = time.perf_counter()
        [loss] = program.ask("score", name, branch, *point)
        scoring += time.perf_counter() - start
        return loss

    study = optuna.create_study(sampler=type(optuna.create_study().sampler)(seed=seed))
    start = time.perf_counter()
    study.optimize(objective, n_trials=TRIALS)
    return study.best_value, time.perf_counter() - start - scoring


def best_of_random(losses, draws):
    """The mean of the least of `draws` of the `losses`, over every way to draw them."""
    ways = math.comb(len(losses), draws)
    return sum(math.comb(len(losses) - 1 - rank, draws - 1) / ways * loss for rank, loss in enumerate(sorted(losses)))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--tables")
    parser.add_argument("--program", default="cargo bench --quiet --bench bayesian --")
    parser.add_argument("problems", nargs="*")
    arguments = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    program = Program(arguments.program.split() + ([arguments.tables] if arguments.tables else []))
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)

    print(f"{'mean best loss':18}{'ours':>10}{'+-':>9}{'Optuna':>10}{'+-':>9}{'random 180':>11}{'ours us':>9}{'Optuna us':>10}")
    missed = False
    for name in arguments.problems or program.problems:
        ours = [program.ask("bayesian", name, seed, TRIALS) for seed in seeds]
        theirs = [run_optuna(program, name, seed) for seed in seeds]
        blind = best_of_random(program.ask("random", name, seeds[0], 900 if arguments.tables else 5400), 3 * TRIALS)
        line, means, times = f"{name:18}", [], []
        for losses, seconds in zip(*ours), zip(*theirs):
            means.append(statistics.mean(losses))
            times.append(statistics.median(seconds) / TRIALS * 1e6)
            line += f"{means[-1]:10.5g}{statistics.stdev(losses) / len(losses) ** 0.5:9.2g}"
        line += f"{blind:11.5g}"
        if not arguments.tables:
            line += f"{times[0]:9.0f}{times[1]:10.0f}"
        is_missed = means[0] > min(means[1], blind) or not arguments.tables and times[0] > times[1] / 10
        missed |= is_missed
        print(line + "  MISSED" * is_missed, flush=True)
    sys.exit(missed)


main()
