"""Measures what `benchdb collect http` reports for a server whose timing is known.

    python3 tests/bench/client_accuracy.py build

The server sends its first token after 100 ms. Each load is measured with and without scraping its
metrics. The exit status is 1 if any request fails, or if the median over the repeats misses a goal.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FIRST_MS, TOKENS = 100, 128
# The flag, the load, the requests, and the ms between tokens, which two cores have to carry both sides of.
# A child's peak memory starts at this program's, which grows with the results, so the largest come last.
LOADS = [("--concurrencies", 1, 10, 10), ("--concurrencies", 250, 750, 10), ("--rates", 180, 900, 10),
         ("--concurrencies", 1000, 3000, 10), ("--concurrencies", 4000, 12000, 80)]
COLUMNS = {"median_ttft_ms": ("median TTFT, ms", 2), "p99_ttft_ms": ("p99 TTFT, ms", 1),
           "median_tpot_ms": ("median TPOT, ms", 3), "client_lag_p99_ms": ("client's lag, p99 ms", 1),
           "late_p99_ms": ("server's lag, p99 ms", 1), "cpu_us": ("CPU a token, µs", 1), "memory_mb": ("memory, MB", 0)}


def meets_goal(load, gap_ms, figures):
    most_mb, ttft_error = (200, 0.01) if load == 4000 else (100, 0.03) if load == 1000 else (50, 0.03)
    return (abs(figures["median_ttft_ms"] / FIRST_MS - 1) < ttft_error and figures["memory_mb"] < most_mb
            and abs(figures["median_tpot_ms"] / gap_ms - 1) < 0.005
            and (load != 1000 or figures["p99_ttft_ms"] - figures["late_p99_ms"] < 1.03 * FIRST_MS))


def measure(build, flag, load, requests, gap_ms, scrape):
    with tempfile.TemporaryDirectory() as out, subprocess.Popen(
            [build / "tests/scripted_server", str(FIRST_MS), str(gap_ms)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        words = ["collect", "http", "--url", f"127.0.0.1:{int(server.stdout.readline())}", flag, load, "--isl", 512,
                 "--osl", TOKENS, "--request-count", requests, "--out", out, "--no-import", "--no-gpu-log",
                 *([] if scrape else ["--no-server-metrics"])]
        with subprocess.Popen([build / "benchdb", *map(str, words)], stderr=subprocess.PIPE, text=True) as client:
            messages = client.stderr.read()
            _, status, usage = os.wait4(client.pid, 0)
        if status:
            sys.exit(messages)
        record = json.loads(next(Path(out).rglob("*-s1.jsonl")).read_text())
        record.update(json.loads(server.communicate()[0]))
    record["cpu_us"] = record["client_cpu_share"] * record["duration"] / record["total_output_tokens"] * 1e6
    record["memory_mb"] = usage.ru_maxrss * 1024 / 1e6
    return {key: record[key] for key in [*COLUMNS, "failed"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", type=int, help="measure just this load")
    args = parser.parse_args()
    print("| load | true TPOT, ms | scraping |", " | ".join(title for title, _ in COLUMNS.values()), "| failed |")
    print("|---" * (len(COLUMNS) + 4) + "|")
    met = True
    for (flag, load, requests, gap_ms), scrape in itertools.product(LOADS, (False, True)):
        if args.only not in (None, load):
            continue
        runs = [measure(args.build.resolve(), flag, load, requests, gap_ms, scrape) for _ in range(args.repeats)]
        middle = {key: statistics.median(run[key] for run in runs) for key in COLUMNS}
        failed = sum(run["failed"] for run in runs)
        name = f"{load} requests/s" if flag == "--rates" else f"concurrency {load}"
        cells = " | ".join(f"{middle[key]:.{decimals}f}" for key, (_, decimals) in COLUMNS.items())
        print(f"| {name} | {gap_ms} | {'yes' if scrape else 'no'} | {cells} | {failed} |", flush=True)
        met = met and not failed and meets_goal(load, gap_ms, middle)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
