#!/usr/bin/env python3
"""Measures the errors of benchdb's estimates on real results, which it takes from the folders given.

    tests/bench/estimates.py build/benchdb FOLDER...

Attainment: each run with at least 30 requests has them taken away, and keeps a summary of one shape. It is judged
at round limits, one latency at a time, wherever the bounds leave the verdict open and the limit is under ten medians.
Throughput: each inner point of a curve is left out, and predicted from its neighbours as estimated_score is.
"""

import bisect
import itertools
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SHAPES = ["mean std median p99", "mean std", "median p90 p99", "median p95", "median p99", "mean", "median"]
STEPS = {"ttft": (1, 1.5, 2, 3, 5, 7.5), "e2e": (1, 1.5, 2, 3, 5, 7.5), "tpot": (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5)}


def summarize(values):
    cuts = statistics.quantiles(values, n=100, method="inclusive")
    return {"mean": statistics.mean(values), "std": statistics.pstdev(values),
            "median": cuts[49], "p90": cuts[89], "p95": cuts[94], "p99": cuts[98]}


def open_cases(db, latency, samples, shape):
    """Yields the estimate and the truth."""
    for run_id, values in samples.items():
        known = {name: value if name in shape.split() else None for name, value in summarize(values).items()}
        settings = ", ".join(f"{name}_{latency}_ms = ?" for name in known)
        db.execute(f"UPDATE runs SET completed = ?, failed = 0, {settings} WHERE run_id = ?",
                   (len(values), *known.values(), run_id))
    db.execute("UPDATE slo SET ttft_ms = NULL, tpot_ms = NULL, e2e_ms = NULL, attainment = 0.9")
    for limit in (step * 10 ** power for power in range(6) for step in STEPS[latency]):
        db.execute(f"UPDATE slo SET {latency}_ms = ?", (limit,))
        near = [str(run_id) for run_id, values in samples.items() if 0.5 < limit / values[len(values) // 2] < 10]
        for run_id, estimate in db.execute(f"SELECT run_id, attainment_estimate FROM goodput WHERE run_id IN"
                                           f" ({','.join(near)}) AND attainment_low < 0.9 AND attainment_high >= 0.9"):
            yield estimate, bisect.bisect_left(samples[run_id], limit) / len(samples[run_id])


def tell(name, cases):
    likely = [truth for estimate, truth in cases if estimate >= 0.9]
    right = statistics.mean((estimate >= 0.9) == (truth >= 0.9) for estimate, truth in cases)
    print(f"{name:22}{len(cases):7} cases, {right:.0%} right; {statistics.mean(t < 0.85 for t in likely):.1%} of the"
          " likely ones were under 85%")


def left_out_errors(db):
    rows = db.execute("SELECT series_id, x, max(output_throughput) FROM points WHERE kind = 'serving' AND x > 0"
                      " AND output_throughput > 0 GROUP BY 1, 2").fetchall()
    for _, curve in itertools.groupby(rows, lambda row: row[0]):
        points = [row[1:] for row in curve]
        for (a, low), (x, truth), (b, high) in zip(points, points[1:], points[2:]):
            yield abs(x / (a / low + (b / high - a / low) * (x - a) / (b - a)) / truth - 1)


def main():
    db = sqlite3.connect(":memory:")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "real.sqlite")
        subprocess.run([sys.argv[1], "--db", path, "import", *sys.argv[2:]], capture_output=True)
        sqlite3.connect(path).backup(db)
    errors = list(left_out_errors(db))
    print(f"{len(errors)} points left out: median error {statistics.median(errors):.1%}")
    samples = {latency: {} for latency in STEPS}
    for (run_id,), latency in itertools.product(db.execute(
            "SELECT run_id FROM request_totals JOIN current_runs USING (run_id)"
            " WHERE kind = 'serving' AND complete AND NOT cut").fetchall(), STEPS):
        values = sorted(row[0] for row in db.execute(
            f"SELECT {latency}_ms FROM requests WHERE run_id = ? AND {latency}_ms > 0", (run_id,)))
        if len(values) >= 30:
            samples[latency][run_id] = values
    db.execute("DELETE FROM request_totals")
    print(f"{len(samples['ttft'])} runs with their requests")
    everything = []
    for shape in SHAPES:
        cases = [case for latency in STEPS for case in open_cases(db, latency, samples[latency], shape)]
        tell(shape, cases)
        everything += cases
    tell("all", everything)


if __name__ == "__main__":
    main()
