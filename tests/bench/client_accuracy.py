"""Measures what `benchdb collect http` reports for a server whose timing is known.

    python3 tests/bench/client_accuracy.py build

The server sends its first token after 100 ms, and then one every 10 ms. The exit status is 1 if, at
concurrency 250, the median over the repeats misses TTFT by 3%, TPOT by 0.5% or takes 50 MB, or if any
request fails at any load.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FIRST_MS, GAP_MS, TOKENS = 100, 10, 128
LOADS = [("--concurrencies", 1, 10), ("--concurrencies", 50, 150), ("--concurrencies", 250, 750),
         ("--concurrencies", 1000, 3000), ("--rates", 180, 900)]
COLUMNS = {"median_ttft_ms": ("median TTFT, ms", 2), "p99_ttft_ms": ("p99 TTFT, ms", 1),
           "median_tpot_ms": ("median TPOT, ms", 3), "client_lag_p99_ms": ("client's lag, p99 ms", 1),
           "late_p99_ms": ("server's lag, p99 ms", 1), "cpu_us": ("CPU a token, µs", 1), "memory_mb": ("memory, MB", 0)}


def measure(build, flag, load, requests):
    with tempfile.TemporaryDirectory() as out, subprocess.Popen(
            [build / "tests/scripted_server", str(FIRST_MS), str(GAP_MS)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        words = ["collect", "http", "--url", f"127.0.0.1:{int(server.stdout.readline())}", flag, load, "--isl", 512,
                 "--osl", TOKENS, "--request-count", requests, "--out", out, "--no-import", "--no-gpu-log"]
        with subprocess.Popen([build / "benchdb", *map(str, words)], stderr=subprocess.PIPE, text=True) as client:
            messages = client.stderr.read()
            _, status, usage = os.wait4(client.pid, 0)
        if status:
            sys.exit(messages)
        record = json.loads(next(Path(out).rglob("*.jsonl")).read_text())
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
    print("| load |", " | ".join(title for title, _ in COLUMNS.values()), "| failed |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    met = True
    for flag, load, requests in LOADS:
        if args.only not in (None, load):
            continue
        runs = [measure(args.build.resolve(), flag, load, requests) for _ in range(args.repeats)]
        middle = {key: statistics.median(run[key] for run in runs) for key in COLUMNS}
        failed = sum(run["failed"] for run in runs)
        name = f"{load} requests/s" if flag == "--rates" else f"concurrency {load}"
        cells = " | ".join(f"{middle[key]:.{decimals}f}" for key, (_, decimals) in COLUMNS.items())
        print(f"| {name} | {cells} | {failed} |", flush=True)
        on_target = (abs(middle["median_ttft_ms"] / FIRST_MS - 1) < 0.03 and middle["memory_mb"] < 50
                     and abs(middle["median_tpot_ms"] / GAP_MS - 1) < 0.005)
        met = met and not failed and (load != 250 or on_target)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
