"""From curves to a decision: the SLO from summaries, best, pivot, compare and workbooks."""

import random
import zipfile

import openpyxl

from harness import EXAMPLES, Case
from synthetic import alike, lines, sglang, vllm


class Deciding(Case):
    def point(self, config, load, rps, ttft=0.1, seed=1, gpus=1, count=400, **keys):
        """A summary of replies of 6 tokens, so the output throughput is 6 times `rps`."""
        info = {"model_path": "m", "tp_size": gpus, **keys.pop("server", {})}
        self.write(f"runs/lab/load/{config}/c{load}-s{seed}.jsonl",
                   sglang(alike(count, ttft=ttft), count / rps, details=False, max_concurrency=load,
                          server_info=info, **keys))

    def best(self, *flags):
        self.benchdb("import", "runs")
        self.told = " ".join(self.benchdb("best", *flags).stdout.split())
        return {row["config"]: row for row in self.json("best", *flags)}


class Bounds(Deciding):
    def test_true_attainment_lies_within_the_bounds_of_the_summary(self):
        rng = random.Random(15)
        shapes = [lambda: rng.lognormvariate(0, 1), lambda: rng.uniform(0.5, 1.5), lambda: rng.choice((0.5, 1, 2)),
                  lambda: rng.paretovariate(1.2) / 2, lambda: 30 if rng.random() < 0.03 else 0.4, lambda: 1.0]
        records, truth = [], {}
        for index in range(1500):
            first, later = rng.choice(shapes), rng.choice(shapes)
            scales, failing = [2 ** rng.randint(-4, 1) for _ in range(2)], rng.choice((0, 0, 0.05, 0.5))
            requests = []
            for _ in range(rng.choice((1, 2, 3, 10, 99, 101, 300))):
                tokens = rng.choice((2, 3, 5))
                requests.append((first() * scales[0], [later() * scales[1] / 8] * (tokens - 1), tokens, ""))
            requests += [(0.0, [], 0, "refused") for _ in requests if rng.random() < failing]
            good = [not error and ttft < 1 and gaps[0] < 0.125 and ttft + sum(gaps) < 1.5
                    for ttft, gaps, _, error in requests]
            truth[index + 1] = sum(good) / len(good)
            dropped = rng.sample(("p90", "p95", "p99", "std", "mean", "median"), rng.randint(0, 4))
            records.append({key: value for key, value in vllm(requests, 100, max_concurrency=index + 1).items()
                            if not (key.endswith("_ms") and key.split("_")[0] in dropped)})
        self.benchdb("import", self.write("a.jsonl", lines(*records)))
        self.benchdb("slo", "ttft_ms=1000", "tpot_ms=125", "e2e_ms=1500")
        rows = self.rows("SELECT concurrency, attainment_low AS low, attainment_high AS high FROM goodput")
        self.assertEqual(len(rows), len(truth))
        for row in rows:
            self.assertTrue(row["low"] - 1e-9 <= truth[row["concurrency"]] <= row["high"] + 1e-9, row)
        self.assertGreater(sum(row["low"] >= 0.9 or row["high"] < 0.9 for row in rows), len(rows) / 2)

    def test_capacity_meets_fails_and_says_where_it_is_unsure(self):
        self.point("a", 1, 10)
        self.point("a", 8, 20, ttft=0.9, p90_ttft_ms=None, p95_ttft_ms=None, p99_ttft_ms=3000, std_ttft_ms=None)
        self.point("a", 64, 30, ttft=2)
        self.benchdb("import", "runs")
        row = self.row("SELECT * FROM capacity")
        self.expect(row, x=1, unsure_x=8, failing_x=64, failing_limit="ttft", basis="summary", verdict="meets")
        self.assertIn("run 8 again", row["next_step"])

    def test_rate_that_was_not_served_is_no_capacity(self):
        self.benchdb("import", self.write("a.jsonl", lines(*(
            vllm(alike(600), 600 / served, request_rate=rate, max_concurrency=None)
            for rate, served in ((10, 10), (60, 12))))))
        self.expect(self.row("SELECT * FROM capacity"), x=10, failing_x=60)


class Best(Deciding):
    def test_winner_is_best_per_gpu_within_the_slo_and_is_sized(self):
        self.point("big", 8, 100, gpus=4)
        self.point("small", 4, 40)
        self.point("small", 64, 90, ttft=105)
        self.benchdb("import", "runs", "--set", "hardware=l4")
        self.benchdb("price", "l4=0.72")
        rows = self.json("best", "--demand-rps", 130)
        self.expect(rows[0], config="small", rank=1, x=4, output_tput_per_cluster_gpu=240, replicas=4, gpus_needed=4,
                    usd_per_hour=2.88, usd_per_m_output_tokens=0.72e6 / 3600 / 240)
        self.expect(rows[1], config="big", rank=2, replicas=2, gpus_needed=8)
        self.assertEqual(self.column("SELECT config FROM ranking ORDER BY rank"), ["small", "big"])

    def test_cost_can_rank_the_other_way(self):
        for config, rps, hardware in (("dear", 100, "h100"), ("cheap", 50, "l4")):
            self.point(config, 8, rps)
            self.benchdb("import", f"runs/lab/load/{config}", "--set", f"hardware={hardware}")
        self.benchdb("price", "h100=3", "l4=1")
        self.assertEqual([self.json("best", "--by", by)[0]["config"] for by in ("throughput", "cost")],
                         ["dear", "cheap"])

    def test_tie_is_under_two_percent_or_within_the_noise(self):
        self.point("a", 8, 100)
        self.point("near", 8, 98.5)
        self.point("far", 8, 90)
        for seed, rps in enumerate((80, 94, 108)):
            self.point("noisy", 8, rps, seed=seed)
        self.assertEqual({name: row["tied"] for name, row in self.best().items()},
                         {"a": 1, "near": 1, "noisy": 1, "far": 0})

    def test_no_winner_names_the_limit_and_the_closest(self):
        self.point("closer", 1, 10, ttft=0.6)
        self.point("further", 1, 10, ttft=0.9)
        self.assertEqual([row["rank"] for row in self.best("--slo-ttft-ms", 500).values()], [None, None])
        self.assertRegex(self.told, r"closest.* closer.*TTFT.* 600 ms")

    def test_closest_load_is_not_the_one_whose_summary_says_least(self):
        self.write("runs/a.csv", "concurrency,output_tok_s,ttft_mean_ms,ttft_std_ms,tpot_p99_ms\n"
                                 "1,40.5,1500.5,10.5,20.5\n10,300.5,8800.5,4500.5,30.5\n")
        self.best()
        self.assertRegex(self.told, r"closest is a at concurrency 1,")

    def test_limit_without_a_figure_is_named_with_the_way_out(self):
        self.write("runs/a.csv", "request_rate,output_tok_s,ttft_p99_ms\n8,400.5,120.5\n")
        self.assertEqual([row["rank"] for row in self.best().values()], [None])
        self.assertRegex(self.told, r"nothing in its file tells its TPOT.*slo tpot_ms=none")
        self.benchdb("slo", "tpot_ms=none")
        self.assertEqual([row["rank"] for row in self.best().values()], [1])

    def test_slo_and_prices_are_shown_and_wrong_keys_get_the_right_ones(self):
        self.point("a", 1, 10)
        self.benchdb("import", "runs")
        self.benchdb("slo", "ttft_ms=500", "tpot_ms=none", "attainment=95%")
        self.expect(self.json("slo")[0], ttft_ms=500, tpot_ms=None, attainment=0.95)
        self.assertIn("ttft_ms", self.benchdb("slo", "ttft=1", status=2).stderr)
        self.benchdb("price", "l4=-1", status=2)


class Pivot(Deciding):
    def setUp(self):
        super().setUp()
        for config, scale in (("a", 1), ("b", 1.5)):
            for load in (2, 16):
                self.point(config, load, load * scale)

    def test_setups_stand_side_by_side_with_a_ratio(self):
        self.benchdb("import", "runs")
        self.assertEqual([[round(value, 6) for value in row.values()] for row in self.json("pivot", "--baseline", "a")],
                         [[2, 12, 18, 1.5], [16, 96, 144, 1.5]])
        self.assertRegex(self.benchdb("pivot", "--format", "markdown").stdout, r"\| +16 \| +96(\.0)? \| ★ 144(\.0)? \|")

    def test_points_of_one_cell_are_told_apart_and_not_averaged(self):
        self.benchdb("import", "runs")
        rows = self.csv("pivot", "--rows", "gpus", "--cols", "config")
        self.assertEqual([round(float(row["a"])) for row in rows], [12, 96])

    def test_wrong_names_get_the_right_ones(self):
        self.benchdb("import", "runs")
        self.assertIn("output_throughput", self.benchdb("pivot", "output_thruput", status=(1, 2)).stderr)
        self.assertRegex(self.benchdb("pivot", "--baseline", "c", status=(1, 2)).stderr, r"\ba\b.*\bb\b")

    def test_suffix_picks_the_format_or_is_refused(self):
        self.benchdb("import", "runs")
        self.benchdb("pivot", "-o", "p.svg")
        self.assertIn("<svg", (self.dir / "p.svg").read_text())
        self.benchdb("pivot", "-o", "p.pdf", status=2)
        self.assertFalse((self.dir / "p.pdf").exists())


class Compare(Deciding):
    def compare(self, *flags, status=0):
        self.benchdb("import", "runs")
        return self.benchdb("compare", "config=old", "config=new", *flags, status=status)

    def test_settings_that_differ_are_named(self):
        for config, size in (("old", 8192), ("new", 512)):
            self.point(config, 8, size, server={"chunked_prefill_size": size, "port": size, "page_size": 1})
        self.assertEqual(self.compare("--settings", "--format", "csv").stdout.splitlines(),
                         ["name,base,candidate", "chunked_prefill_size,8192,512"])
        self.assertIn("chunked_prefill_size", self.compare().stdout)

    def test_large_change_of_one_pair_has_a_verdict_and_a_tiny_steady_one_has_none(self):
        self.point("old", 1, 10)
        self.point("new", 1, 33)
        for seed in range(3):
            self.point("old", 8, 100 + seed / 1000, seed=seed)
            self.point("new", 8, 100.4 + seed / 1000, seed=seed)
        self.compare()
        rows = self.json("compare", "config=old", "config=new", "--metrics", "output_throughput")
        self.assertEqual([row["verdict"] == "better" for row in rows], [True, False])

    def test_side_with_a_warm_cache_gets_no_verdict_on_what_that_touches(self):
        for config, rps, cached in (("old", 10, 0), ("new", 40, 90)):
            self.write(f"runs/lab/load/{config}/c1-s1.jsonl", sglang(
                alike(400, gap=0.2 / rps), 400 / rps, cached_tokens=[cached] * 400))
        self.assertIn("no verdict", self.compare().stderr)
        verdicts = {row["metric"]: row["verdict"] for row in self.json("compare", "config=old", "config=new")}
        self.expect(verdicts, output_throughput="unsure", median_tpot_ms="better")
        self.assertEqual(self.column("SELECT prefix_hit_rate FROM server_health WHERE config = 'new'"), [0.9])

    def test_gate_counts_failures_and_missing_points(self):
        self.point("old", 1, 10, failed=0)
        self.point("old", 8, 50, failed=0)
        self.point("new", 1, 10.01, failed=0)
        self.compare("--fail-over", 5)
        self.compare("--fail-over", 5, "--require-all", status=3)
        self.point("new", 8, 50.01, failed=3600)
        self.compare("--fail-over", 5, status=3)


class Workbooks(Case):
    def test_report_has_typed_sheets_and_charts(self):
        self.benchdb("import", EXAMPLES / "runs")
        self.benchdb("report", "-o", "r.xlsx")
        book = openpyxl.load_workbook(self.dir / "r.xlsx")
        self.assertEqual([name.lower() for name in book.sheetnames[:3]], ["ranking", "points", "findings"])
        header, *rows = book.worksheets[1].values
        place = next(i for i, name in enumerate(header) if name.startswith("output_throughput"))
        self.assertIn("tok/s", book.worksheets[1].cell(2, place + 1).number_format)
        self.assertEqual(sorted(round(row[place], 6) for row in rows),
                         sorted(round(value, 6) for value in self.column("SELECT output_throughput FROM points")))
        self.assertTrue(book.worksheets[1].freeze_panes)
        with zipfile.ZipFile(self.dir / "r.xlsx") as archive:
            self.assertIn("xl/charts/chart1.xml", archive.namelist())

    def test_label_is_never_a_formula(self):
        self.benchdb("import", self.write("a.json", vllm()), "--set", "config==1+1")
        self.benchdb("sql", "SELECT config FROM runs", "-o", "q.xlsx")
        cell = openpyxl.load_workbook(self.dir / "q.xlsx").active["A2"]
        self.assertEqual((cell.value, cell.data_type), ("=1+1", "s"))
