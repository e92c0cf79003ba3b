"""Shows how the crate's time and memory grow with threads and rows, on the workloads of compare.py.

    python benches/peers/scaling.py DRIVER [WORKLOAD...]

DRIVER is the built `peers` benchmark itself, not cargo, since its peak memory is measured. That peak includes the
driver's own spare copy of the input.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import WORKLOADS

MB = 1e6


def measure(driver: str, name: str, folder: str, threads: int) -> tuple[float, float]:
    """Seconds, and peak bytes."""
    env = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    done = subprocess.run(["time", "-f", "%M", driver, name, folder], env=env, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)["seconds"], 1024 * int(done.stderr.split()[-1])


def main(driver: str, *names: str) -> None:
    for name in names or WORKLOADS:
        results = []
        for rows, threads in ((1, (1, 2)), (10, (2,))):
            with tempfile.TemporaryDirectory() as folder:
                WORKLOADS[name].job(0, rows, 1).save(Path(folder))
                allowed = 3 * sum(file.stat().st_size for file in Path(folder).iterdir()) + 100 * MB
                results += [(*measure(driver, name, folder, count), allowed) for count in threads]
        (one, _, _), (two, peak, allowed), (large, large_peak, large_allowed) = results
        print(
            f"{name:11} two threads {one / two:.2f}x, {peak / MB:.0f} of {allowed / MB:.0f} MB;"
            f" ten times the rows {large / two:.1f}x the time, {large_peak / MB:.0f} of {large_allowed / MB:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
