#!/usr/bin/env python3
"""Times benchdb against its baselines and against itself at ten times the size, as ratios in one run.

    tests/bench/speed.py build/benchdb [--duckdb PATH] [--released PATH] [--script summarize.py] [PART...]

The parts are those of docs/performance.md. The data is synthetic, made in a scratch folder.
The exit status is 1 if a goal is missed.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

import reading  # noqa: E402
import synthetic  # noqa: E402

VIEWS = ("points per_gpu intvty goodput quantiles gpu_health batch_scaling overview metrics checks frontier capacity "
         "cost repeats").split()
DUCKDB = r"""
SELECT regexp_replace(filename, '-s\d+\.jsonl', ''), count_if(ttft < 1 AND tpot < 0.1),
       quantile_cont(ttft, [0.5, 0.99]), quantile_cont(tpot, [0.5, 0.99])
FROM (SELECT filename, unnest(ttfts) AS ttft, unnest([list_avg(gaps) FOR gaps IN itls]) AS tpot
      FROM read_json('runs/*/*/*/*.jsonl', filename = true, maximum_object_size = 50000000,
                     columns = {ttfts: 'double[]', itls: 'double[][]'}))
GROUP BY 1"""
WINDOWED = """
WITH RECURSIVE levels (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM levels WHERE i < 100),
ranked AS (SELECT point_id, ttft_ms, row_number() OVER (PARTITION BY point_id ORDER BY ttft_ms) - 1 AS k,
                  count(*) OVER (PARTITION BY point_id) AS n
           FROM requests JOIN runs USING (run_id) WHERE ttft_ms NOT NULL)
SELECT point_id, i, ttft_ms FROM ranked JOIN levels ON k = CAST(i / 100.0 * (n - 1) AS INTEGER)"""
rng = random.Random(1)
missed = []


def measure(command, folder):
    """Seconds, and peak memory in MB."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "\n%M", *command], cwd=folder, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6


def median_seconds(command, folder, rounds=5):
    return statistics.median(measure(command, folder)[0] for _ in range(rounds))


def show(name, value, least=None, most=None, detail=""):
    met = (least is None or value >= least) and (most is None or value <= most)
    goal = f"at least {least}" if least else f"at most {most}"
    print(f"{name:58} {value:7.2f}  {goal:13} {'' if met else 'MISSED '}{detail}", flush=True)
    missed.extend([] if met else [name])


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def detailed_record(load, count, tokens):
    """Only the arrays differ between records; the summary is a stand-in of the usual size."""
    paces = [(0.05 + load / 1250) * rng.lognormvariate(0, 0.2) for _ in range(count)]
    words = ["token", "of", "the", "serving", "naïve", "模型", '"said"', "model", "with"]
    return json.dumps(synthetic.sglang(
        max_concurrency=load, completed=count, input_lens=[512] * count, output_lens=[tokens] * count,
        ttfts=[rng.lognormvariate(-1, 0.6) for _ in paces], errors=[""] * count,
        itls=[[pace * rng.lognormvariate(0, 0.25) for _ in range(tokens - 1)] for pace in paces],
        generated_texts=[" ".join(rng.choices(words, k=tokens * 3 // 4)) for _ in paces])) + "\n"


def write_profile(root, profile, configs, count, tokens):
    for config in range(configs):
        for load in (1, 8, 32, 64):
            for seed in (1, 2, 3):
                stem = root / f"runs/{profile}/load/config{config}/c{load}-s{seed}"
                write(stem.with_suffix(".jsonl"), detailed_record(load, count, tokens))
                write(stem.with_suffix(".gpu.csv"), synthetic.gpu_sidecar(*[(60 + load // 4, 70, 1980, 0)] * 12))


def cycle(benchdb, root, rounds, others=()):
    """Median seconds of a first import, a report, a second import and the others, in turn; and peak MB."""
    commands = {"import": [benchdb, "import", "runs"], "report": [benchdb, "report", "--profile", "l4", "--format=csv"],
                "again": [benchdb, "import", "runs"], **dict(others)}
    results = {name: [] for name in commands}
    for _ in range(rounds):
        (root / "benchdb.sqlite").unlink(missing_ok=True)
        for name, command in commands.items():
            results[name].append(measure(command, root))
    return ({name: statistics.median(seconds for seconds, _ in values) for name, values in results.items()},
            max(mb for name in ("import", "report") for _, mb in results[name]))


def detailed(args, root):
    for profile in ("l4", "gb10"):
        write_profile(root, profile, 3, 400, 256)
    size = sum(path.stat().st_size for path in root.rglob("*") if path.is_file())
    shutil.copyfile(args.script, root / "summarize.py")
    others = {"script": [sys.executable, "summarize.py"],
              **({"duckdb": [args.duckdb, "-c", DUCKDB]} if args.duckdb else {})}
    took, peak = cycle(args.benchdb, root, 5, others)
    first, again = took["import"] + took["report"], took["again"] + took["report"]
    print(f"{size / 1e6:.0f} MB: " + ", ".join(f"{name} {seconds:.3f} s" for name, seconds in took.items()))
    show("Python script / first import and report", took["script"] / first, least=10)
    if args.duckdb:
        show("DuckDB's one query / first import and report", took["duckdb"] / first, least=2)
    show("Python script / import again and report", took["script"] / again, least=50)
    show("bytes of files / bytes of warehouse", size / (root / "benchdb.sqlite").stat().st_size, least=8)
    show("peak memory, MB", peak, most=100)
    for sweep in list(root.glob("runs/*/load")):
        for copy in range(1, 10):
            shutil.copytree(sweep, sweep.with_name(f"load{copy}"))
    os.sync()
    took, large_peak = cycle(args.benchdb, root, 3)
    large = took["import"] + took["report"]
    show("ten times the files: time", large / first, most=11, detail=f"{large:.2f} s")
    show("ten times the files: peak memory", large_peak / peak, most=1.5, detail=f"{large_peak:.0f} MB")


def small(args, root):
    took = {}
    for first, files in ((0, 10_000), (10_000, 100_000)):
        write_summaries(root, first, files)
        took[files], _ = cycle(args.benchdb, root, 5)
    for name, label in (("import", "import"), ("again", "import again"), ("report", "report")):
        show(f"100,000 small files / 10,000: {label}", took[100_000][name] / took[10_000][name], most=12,
             detail=f"{took[100_000][name]:.2f} s")
    more = root / "runs/l4/sweep0/config0/c1-s9.jsonl"
    later = in_turn({"import": [args.benchdb, "import", more], "best": [args.benchdb, "best"]}, root,
                    before=lambda: write(more, json.dumps(synthetic.vllm(duration=rng.uniform(1, 2)))))
    show("one more file, and best / the first import", sum(later.values()) / took[100_000]["import"], most=0.1,
         detail=f"{later['import']:.2f} s and {later['best']:.2f} s")


def profiles(args, root):
    write_profile(root, "l4", 20, 200, 4)
    commands = {"report": [args.benchdb, "report", "--profile", "l4", "--format", "csv"],
                **{view: [args.sqlite3, "benchdb.sqlite", f"SELECT * FROM {view} WHERE profile = 'l4'"]
                   for view in VIEWS}}
    measure([args.benchdb, "import", "runs"], root)
    (root / "alone").mkdir()
    shutil.copy(root / "benchdb.sqlite", root / "alone")
    for other in range(9):
        shutil.copytree(root / "runs/l4", root / f"runs/other{other}")
    measure([args.benchdb, "import", "runs"], root)
    os.sync()
    ratios = {name: statistics.median(measure(command, root)[0] / measure(command, root / "alone")[0]
                                      for _ in range(25))
              for name, command in commands.items()}
    show("nine more profiles: report --profile", ratios.pop("report"), most=1.5)
    show("nine more profiles: the view that slows most", max(ratios.values()), most=1.5,
         detail=max(ratios, key=ratios.get))


def quantiles(args, root):
    write_profile(root, "l4", 7, 11905, 2)
    measure([args.benchdb, "import", "runs"], root)
    ours = median_seconds([args.sqlite3, "benchdb.sqlite", "SELECT * FROM quantiles WHERE metric = 'ttft'"], root, 3)
    plain = median_seconds([args.sqlite3, "benchdb.sqlite", WINDOWED], root, 1)
    show("a million requests: window query / quantiles", plain / ours, least=5, detail=f"{plain:.2f} s / {ours:.2f} s")


def write_summaries(root, first, end):
    """Three repeats at each of ten loads make a curve."""
    record = synthetic.vllm(synthetic.alike(300), 60.0)
    for i in range(first, end):
        load, drift = 1 + i // 3 % 10, rng.uniform(0.99, 1.01)
        figures = {key: value * drift for key, value in record.items() if key.endswith(("_ms", "throughput"))}
        write(root / f"runs/l4/sweep{i // 3000}/config{i // 30}/c{load}-s{i % 3}.jsonl",
              json.dumps({**record, **figures, "max_concurrency": load}))
    os.sync()


def in_turn(commands, root, rounds=3, before=lambda: None):
    """The median seconds of each."""
    times = {name: [] for name in commands}
    for _ in range(rounds):
        before()
        for name, command in commands.items():
            times[name].append(measure(command, root)[0])
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def afresh(root):
    return lambda: [path.unlink() for pattern in ("*.sqlite", "*.duckdb") for path in root.glob(pattern)]


def show_ratio(name, slower, faster, **goal):
    show(name, slower / faster, **goal, detail=f"{slower:.2f} s / {faster:.2f} s")


def show_page(args, root, name):
    """Against the released program, which imports the files for itself."""
    if args.released:
        measure([args.released, "--db", "old.sqlite", "import", "runs"], root)
        old = measure([args.released, "--db", "old.sqlite", "report", "--format", "html"], root)[0]
        show_ratio(name, old, median_seconds([args.benchdb, "report", "--format", "html"], root, 3), least=10)


def duckdb(args, root):
    if not args.duckdb:
        return
    write_summaries(root, 0, 30_000)
    spread = ", ".join(f"{how}({name})" for name in synthetic.vllm() if name.endswith(("_ms", "throughput"))
                       for how in ("median", "min", "max"))
    files = "read_json('runs/*/*/*/*.jsonl', filename = true)"
    points = f"SELECT parse_dirpath(filename), max_concurrency, {spread} FROM {{}} GROUP BY ALL ORDER BY ALL"
    report = [args.benchdb, "report", "--format", "csv"]
    took = in_turn({"import": [args.benchdb, "import", "runs"], "report": report,
                    "query": [args.duckdb, "-csv", "-c", points.format(files)],
                    "store": [args.duckdb, "a.duckdb", "-c", f"CREATE TABLE runs AS FROM {files}"],
                    "stored": [args.duckdb, "-csv", "a.duckdb", "-c", points.format("runs")]}, root, 5, afresh(root))
    show_ratio("30,000 summaries: DuckDB / import and report", took["query"], took["import"] + took["report"], least=2)
    show_ratio("stored: DuckDB / report", took["stored"], took["report"], least=1.5)
    unused = {f"http_req_{index}": {"value": 0.25, "unit": "ms"} for index in range(20)}
    line = json.loads(synthetic.aiperf_requests(synthetic.alike(1, tokens=60)).splitlines()[-1])
    line["metrics"].update(unused)
    write(root / "one/profile_export.jsonl", synthetic.lines(*(
        {**line, "metadata": {**line["metadata"], "session_num": index}} for index in range(100_000))))
    columns = ", ".join(f"metrics.{name}.value AS {name}" for name in line["metrics"] if name not in unused)
    took = in_turn({"import": [args.benchdb, "import", "one"], "store": [
        args.duckdb, "a.duckdb", "-c", f"CREATE TABLE t AS SELECT {columns} FROM 'one/*.jsonl'"]},
        root, 5, afresh(root))
    show_ratio("100,000 aiperf requests: DuckDB / import", took["store"], took["import"], least=2)


def tables(args, root):
    """One large home-made CSV, of runs or of requests."""
    if not args.duckdb:
        return
    contents = {
        "60,000 rows of runs": "setup,concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms\n" + "".join(
            f"s{i // 6},{2 ** (i % 6)},{rng.uniform(40, 50) * 2 ** (i % 6):.2f},{rng.uniform(50, 90):.2f},"
            f"{rng.uniform(18, 22):.4f}\n" for i in range(60_000)),
        "500,000 rows of requests": "concurrency,prompt_tokens,completion_tokens,ttft_ms,latency_ms\n" + "".join(
            f"8,512,128,{rng.uniform(50, 90):.2f},{rng.uniform(2000, 2600):.2f}\n" for _ in range(500_000))}
    for name, content in contents.items():
        write(root / "r/all.csv", content)
        took = in_turn({"import": [args.benchdb, "import", "r"],
                        "store": [args.duckdb, "a.duckdb", "-c", "CREATE TABLE t AS FROM 'r/all.csv'"]},
                       root, 3, afresh(root))
        show_ratio(f"{name}: DuckDB / import", took["store"], took["import"], least=2)


def answers(args, root):
    write_summaries(root / "few", 0, 500)
    briefs = [measure([args.benchdb, "brief", "runs", "--db", f"{turn}.sqlite"], root / "few")[0] for turn in range(3)]
    show("brief on 500 new files, s", statistics.median(briefs), most=1)
    write_summaries(root, 0, 100_000)
    measure([args.benchdb, "import", "runs", "--set", "gpus=1", "--set", "hardware=l4", "--set", "framework=vllm",
             "--set", "precision=fp8", "--set", "isl=100", "--set", "osl=6"], root)
    took = in_turn({name: [args.benchdb, name, "--format", "csv"] for name in ("report", "best", "pivot", "history")}
                   | {"brief": [args.benchdb, "brief"]}, root)
    for name in ("best", "brief", "pivot", "history"):
        show_ratio(f"100,000 runs: {name} / report", took[name], took["report"], most=3)
    show("100,000 runs: export agg, MB", measure([args.benchdb, "export", "agg"], root)[1], most=100)
    show_page(args, root, "100,000 runs: released page / page")


def gpu_log(args, root):
    write(root / "runs/l4/load/a/c1-s1.jsonl", json.dumps(synthetic.sglang()))
    write(root / "runs/l4/load/a/c1-s1.gpu.csv", "timestamp, index, power.draw [W], clocks.sm [MHz]\n" + "".join(
        f"{time.strftime('%Y/%m/%d %H:%M:%S', time.gmtime(1772366400 + i // 8))}, {i % 8}, 70, {1900 + i % 97}\n"
        for i in range(1_000_000)))
    measure([args.benchdb, "import", "runs"], root)
    show_page(args, root, "a million GPU samples: released page / page")


def growth(args, root):
    took = {}
    for scale in (1, 10):
        folder = root / str(scale)
        write(folder / "runs/l4/load/a/c8-s1.jsonl", detailed_record(8, 100_000 * scale, 3))
        peak = measure([args.benchdb, "import", "runs"], folder)[1]
        for i in range(1000 * scale):
            record = json.dumps(synthetic.vllm(duration=1 + i / 1000))
            write(folder / f"logs/r{i}_result.json", record)
            write(folder / f"logs/r{i}_server.log", f"max_total_num_tokens={1000 + i}\n")
            write(folder / f"same/r{i}.json", record)
            write(folder / f"same/r{i}.gpu.csv", synthetic.gpu_sidecar(*[(60, 70, 1980, 0)] * 5))
        measure([args.benchdb, "--db", "same.db", "import", "same"], folder)
        took[scale] = in_turn({
            "requests: quantiles": [args.benchdb, "report", "quantiles", "--format", "csv"],
            "requests: export summary": [args.benchdb, "export", "summary", "--profile", "l4"],
            "requests: page": [args.benchdb, "report", "--format", "html"],
            "results with their own server.log": [args.benchdb, "--db", "logs.db", "import", "logs"],
            "identical GPU logs: merge": [args.benchdb, "--db", "merged.db", "merge", "same.db"]},
            folder, before=lambda: [(folder / name).unlink(missing_ok=True) for name in ("logs.db", "merged.db")])
    for name in took[1]:
        show_ratio(f"ten times the {name}", took[10][name], took[1][name], most=12)
    show("a million requests: import, MB", peak, most=250)


def logs(args, root):
    text = "".join(f"INFO 03-01 12:00:{i % 60:02} Avg generation throughput: {rng.uniform(0, 900):.1f} tokens/s, "
                   f"Running: {i % 64} reqs\n" for i in range(10_000))
    took, peak = {}, {}
    for scale in (1, 10):
        write(root / f"{scale}/a.json", json.dumps(synthetic.vllm()))
        write(root / f"{scale}/worker.log", text * (10**8 * scale // len(text)))
        command = [args.benchdb, "import", "--force", "--jobs", "1", str(scale)]
        took[scale], peak[scale] = median_seconds(command, root, 3), measure(command, root)[1]
    show("a log of 1 GB without results: MB/s on one core", 1000 / took[10], least=300)
    show("ten times the log: peak memory", peak[10] / peak[1], most=1.5, detail=f"{peak[10]:.0f} MB")


def restated(args, root):
    took = {}
    for scale in (1, 10):
        rows = [(1 + i % 10, rng.uniform(50, 5000), rng.uniform(20, 2000), rng.uniform(5, 90))
                for i in range(1000 * scale)]
        for i, (load, speed, ttft, tpot) in enumerate(rows):
            write(root / f"{scale}/raw/{i // 10}/c{load}.json", json.dumps(synthetic.vllm(
                max_concurrency=load, output_throughput=speed, median_ttft_ms=ttft, median_tpot_ms=tpot)))
        write(root / f"{scale}/all.csv", "concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms\n"
              + "".join("%d,%.1f,%.1f,%.2f\n" % row for row in rows))
        took[scale] = in_turn({"import": [args.benchdb, "import", str(scale)]}, root, before=afresh(root))["import"]
    show_ratio("ten times the runs that are saved and tabulated", took[10], took[1], most=12)


def near(args, root):
    """Many runs whose figures have few digits, and lie near one another."""
    def figures(count):
        return [(i // 4, 2 ** (i % 4), rng.gauss(100, 5) * 2 ** (i % 4), rng.gauss(50, 4), rng.gauss(10, 0.5))
                for i in range(count)]

    forms = {"rows": lambda runs: "mode,concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms\n"
             + "".join("m%d,%d,%.0f,%.0f,%.1f\n" % run for run in runs),
             "printed blocks": lambda runs: "".join(reading.block(*run[1:]) for run in runs)}
    for (name, content), suffix in zip(forms.items(), ("csv", "log")):
        took = {}
        for count in (1000, 10_000):
            write(root / f"{suffix}{count}/all.{suffix}", content(figures(count)))
            took[count] = in_turn({"import": [args.benchdb, "import", f"{suffix}{count}"]}, root, 5, afresh(root))
        show_ratio(f"ten times the {name} with near figures", took[10_000]["import"], took[1000]["import"], most=12)


def main():
    parts = {part.__name__: part for part in (detailed, small, profiles, quantiles, duckdb, tables, answers, gpu_log,
                                              growth, logs, restated, near)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchdb", type=lambda path: Path(path).resolve())
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--duckdb", default=shutil.which("duckdb"))
    parser.add_argument("--released", type=lambda path: Path(path).resolve(), help="the program of format 1")
    parser.add_argument("--sqlite3", default=os.environ.get("SQLITE3", "sqlite3"))
    parser.add_argument("--script", default=Path(__file__).with_name("summarize_plainly.py"))
    args = parser.parse_intermixed_args()
    for name in args.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](args, Path(folder))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
