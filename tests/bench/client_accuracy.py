"""Sets what `benchdb collect http` reports against a server's own record of when it sent each token.

    python3 tests/bench/client_accuracy.py build

The server means to send its first token after 100 ms, and is late itself when the machine is busy. Its metrics are
scraped, as by default. The exit status is 1 if any request fails, or if the median over the repeats misses a goal.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FIRST_MS = 100
# The flag, the load, the requests, their tokens, and the ms between those, which two cores have to carry both sides of.
LOADS = [("--concurrencies", 1, 10, 128, 10), ("--concurrencies", 250, 750, 128, 10), ("--rates", 180, 900, 128, 10),
         ("--concurrencies", 1000, 3000, 128, 10), ("--concurrencies", 4000, 8000, 128, 80),
         ("--concurrencies", 10000, 20000, 32, 250)]
COLUMNS = {"true_p99_ms": ("server's p99 TTFT, ms", ".1f"), "median_ttft": ("median TTFT, % off", "+.2f"),
           "p99_ttft": ("p99 TTFT, % off", "+.2f"), "median_tpot": ("median TPOT, % off", "+.3f"),
           "client_lag_p99_ms": ("stated lag, p99 ms", ".1f"), "cpu_us": ("CPU a token, µs", ".0f"),
           "memory_mb": ("memory, MB", ".0f"), "machine": ("machine's load", ".1f")}


def meets_goal(load, figures):
    return (abs(figures["median_ttft"]) < 1 and abs(figures["median_tpot"]) < 1 and figures["memory_mb"] < 400
            and (load not in (1000, 4000) or abs(figures["p99_ttft"]) < 2))


def p99(values):
    return statistics.quantiles(values, n=100, method="inclusive")[-1]


def measure(build, flag, load, requests, tokens, gap_ms):
    with tempfile.TemporaryDirectory() as out, subprocess.Popen(
            [build / "tests/scripted_server", str(FIRST_MS), str(gap_ms)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        words = ["collect", "http", "--url", f"127.0.0.1:{int(server.stdout.readline())}", flag, load, "--isl", 512,
                 "--osl", tokens, "--request-count", requests, "--out", out, "--no-import", "--no-gpu-log"]
        with subprocess.Popen([build / "benchdb", *map(str, words)], stderr=subprocess.PIPE, text=True) as client:
            messages = client.stderr.read()
            _, status, usage = os.wait4(client.pid, 0)
        if status:
            sys.exit(messages)
        # Without the gaps, since a child's peak memory starts at this program's.
        with next(Path(out).rglob("*-s1.jsonl")).open() as result:
            record = json.loads(result.read(4096).partition(',"start_times"')[0] + "}")
        ttfts, tpots = zip(*json.loads(server.communicate()[0])["requests"][-requests:])
    truth = {"median_ttft": statistics.median(ttfts), "p99_ttft": p99(ttfts), "median_tpot": statistics.median(tpots)}
    return {**record, **{key: 100 * (record[f"{key}_ms"] / 1000 / value - 1) for key, value in truth.items()},
            "true_p99_ms": 1000 * truth["p99_ttft"], "memory_mb": usage.ru_maxrss * 1024 / 1e6,
            "cpu_us": record["client_cpu_share"] * record["duration"] / record["total_output_tokens"] * 1e6,
            "machine": os.getloadavg()[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", type=int, help="measure just this load")
    args = parser.parse_args()
    print("| load | TPOT, ms |", " | ".join(title for title, _ in COLUMNS.values()), "| failed |")
    print("|---" * (len(COLUMNS) + 3) + "|")
    met = True
    for flag, load, requests, tokens, gap_ms in LOADS:
        if args.only not in (None, load):
            continue
        runs = [measure(args.build.resolve(), flag, load, requests, tokens, gap_ms) for _ in range(args.repeats)]
        middle = {key: statistics.median(run[key] for run in runs) for key in COLUMNS}
        failed = sum(run["failed"] for run in runs)
        name = f"{load} requests/s" if flag == "--rates" else f"concurrency {load}"
        cells = " | ".join(f"{middle[key]:{form}}" for key, (_, form) in COLUMNS.items())
        print(f"| {name} | {gap_ms} | {cells} | {failed} |", flush=True)
        met = met and not failed and meets_goal(load, middle)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
