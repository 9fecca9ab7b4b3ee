"""The views, in the stock shell, against values worked out by hand or by Python."""

import random
import re
import statistics

from harness import EXAMPLES, Case
from synthetic import alike, gpu_sidecar, quantile, sglang, vllm


class Views(Case):
    def put(self, name, record):
        self.write(f"runs/l4/load/{name}.jsonl", record)

    def test_every_view_has_rows_and_finds_a_profile_by_its_index(self):
        self.benchdb("import", EXAMPLES)
        self.rows("INSERT INTO benchdb_measures VALUES (1, 'accuracy', 0.9)")
        for view in self.views():
            first = self.row(f"SELECT * FROM {view} LIMIT 1")
            if "profile" in first:
                plan = self.shell(f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE profile = 'l4'")
                self.assertIn("runs_by_profile (profile=?", plan, view)
            if "profile" in first and view not in ("capacity", "frontier"):  # these look at a point's rivals
                self.assertIsNone(re.search(r"SCAN (runs|requests|gpu_samples|r|g|q)\b", plan), view)

    def test_points_take_medians_for_any_number_of_repeats(self):
        rng = random.Random(1)
        durations = {n: [rng.uniform(1, 3) for _ in range(n)] for n in range(1, 7)}
        for n, values in durations.items():
            for seed, duration in enumerate(values):
                self.put(f"a/c{n}-s{seed}", sglang(duration=duration, max_concurrency=n))
        self.benchdb("import", "runs")
        for point in self.rows("SELECT * FROM points"):
            rates = [10 / duration for duration in durations[point["x"]]]
            self.expect(point, n=len(rates), completed=10 * len(rates), request_throughput=statistics.median(rates),
                        goodput_rps=statistics.median(rates), goodput_rps_min=min(rates), goodput_rps_max=max(rates),
                        output_tput_per_gpu=6 * statistics.median(rates), median_intvty=50)
        self.assertEqual(self.count("points"), 6)

    def test_failed_repeat_and_zero_latency_stay_out_of_the_medians(self):
        self.put("a/c1-s1", sglang())
        self.put("a/c1-s2", sglang([(0.0, [], 0, "refused")] * 4, random_output_len=6))
        self.put("a/c1-s3", sglang(median_tpot_ms=0.0))
        self.benchdb("import", "runs")
        self.expect(self.row("SELECT * FROM points"), n=2, failed=4, output_throughput_min=30, goodput_rps_min=5,
                    median_tpot_ms=20, warnings="failed_requests one_piece")

    def test_per_gpu_has_both_denominators(self):
        self.benchdb("import", self.write("r.json", vllm()), "--set", "prefill_gpus=2", "--set", "decode_gpus=3")
        self.expect(self.row("SELECT * FROM per_gpu"), gpus=5, tput_per_gpu=106, output_tput_per_gpu=10,
                    input_tput_per_gpu=250, output_tput_per_cluster_gpu=6, input_tput_per_cluster_gpu=100)

    def test_unknown_gpu_count_gives_no_figure_and_a_note(self):
        self.benchdb("import", self.write("r.json", vllm()))
        self.expect(self.row("SELECT * FROM per_gpu"), tput_per_gpu=None)
        self.assertIn("gpus=N", self.benchdb("report").stderr)

    def test_goodput_is_strict_and_counts_every_request_sent(self):
        self.put("a/c1-s1", sglang([(0.5, [0.0625] * 2, 3, ""), (0.5, [], 1, ""), (1.0, [0.0625], 2, ""),
                                    (0.5, [0.25], 5, ""), (0.5, [0.125], 2, ""), (0.0, [], 0, "x"), (0.0, [], 0, "")]))
        self.benchdb("import", "runs")
        self.expect(self.row("SELECT * FROM goodput"), good_requests=3, goodput_rps=1.5, goodput_tps=4.5,
                    attainment=3 / 7, chunk_goodput_rps=1)
        self.expect(self.json("report", "goodput", "--slo-tpot-ms", 62.5)[0], good_requests=1)
        self.expect(self.json("report", "goodput", "--slo-e2e-ms", 700)[0], good_requests=2)
        self.rows("UPDATE slo SET ttft_ms = NULL, tpot_ms = NULL")
        self.expect(self.row("SELECT * FROM goodput"), good_requests=5)

    def test_quantiles_pool_the_repeats(self):
        rng = random.Random(2)
        requests = [(rng.random(), [rng.random() / 10] * 2, 5, "") for _ in range(150)]
        for seed in range(3):
            self.put(f"a/c1-s{seed}", sglang([*requests[seed::3], (0.0, [], 0, "failed")]))
        self.put("b/c1-s1", sglang(alike(1)))
        self.benchdb("import", "runs")
        pools = {"ttft": [r[0] for r in requests], "tpot": [r[1][0] / 2 for r in requests],
                 "itl_mean": [r[1][0] for r in requests], "e2e": [r[0] + sum(r[1]) for r in requests]}
        rows = self.rows("SELECT * FROM quantiles WHERE config = 'a'")
        self.assertEqual(len(rows), 404)
        for row in rows:
            pool = sorted(value * 1000 for value in pools[row["metric"]])
            self.expect(row, samples=150, value_ms=quantile(pool, row["q"]), lower_ms=pool[int(row["q"] * 149)])
        self.assertEqual(set(self.column("SELECT value_ms FROM quantiles WHERE config = 'b' AND metric = 'ttft'")),
                         {100})

    def curve(self):
        """(tokens/s, tokens/s per user) are (30, 100), (60, 50), (40, 40), (120, 20) and (100, 20)."""
        for load, ttft, gap, duration in ((1, 0.1, 0.01, 2), (2, 0.2, 0.02, 1), (4, 0.3, 0.025, 1.5),
                                          (8, 1.5, 0.05, 0.5), (16, 2, 0.05, 0.6)):
            self.put(f"a/c{load}-s1", sglang(alike(ttft=ttft, gap=gap), duration, max_concurrency=load))
        self.write("runs/l4/load/a/c1-s1.gpu.csv", gpu_sidecar((60, 45, 1000, 0)))
        self.benchdb("import", "runs", "--set", "gpus=2")

    def test_frontier_drops_points_that_another_matches_and_beats(self):
        self.curve()
        self.assertEqual(self.column("SELECT x FROM frontier WHERE on_frontier ORDER BY x"), [1, 2, 8])

    def test_value_at_a_speed_lies_between_frontier_neighbours_and_never_outside(self):
        self.curve()
        for speed, wanted in ((35, 45), (20, 60), (100, 15), (19, None), (101, None)):
            self.expect(self.json("report", "frontier", "--at-intvty", speed)[0], output_tput_per_cluster_gpu=wanted)

    def test_capacity_names_the_limit_that_breaks(self):
        self.curve()
        self.expect(self.row("SELECT * FROM capacity"), x=4, goodput_rps=10 / 1.5, failing_x=8, failing_limit="ttft")
        self.assertRegex(self.benchdb("report", "capacity").stdout, r"c=4 .* c=8 .* ttft")
        for flags, wanted in ((("--slo-tpot-ms", 15), dict(x=1, failing_x=2, failing_limit="tpot")),
                              (("--slo-e2e-ms", 1), dict(x=None, failing_x=1, failing_limit="e2e")),
                              (("--slo-ttft-ms", 9000), dict(x=16, failing_x=None, outcome="limit not reached"))):
            self.expect(self.json("report", "capacity", *flags)[0], **wanted)

    def test_capacity_counts_a_failed_load_and_says_when_it_cannot_tell(self):
        self.put("a/c1-s1", sglang())
        self.put("a/c2-s1", sglang([(0.0, [], 0, "refused")], details=False, max_concurrency=2, random_output_len=6))
        self.put("b/c1-s1", sglang(details=False))
        self.benchdb("import", "runs")
        broken, unknown = self.rows("SELECT * FROM capacity ORDER BY config")
        self.expect(broken, x=1, failing_x=2, failing_limit="errors")
        self.expect(unknown, x=None, failing_x=None, outcome="no request data")

    def test_cost_needs_a_price(self):
        self.curve()
        self.expect(self.row("SELECT * FROM cost WHERE x = 1"), usd_per_m_tokens=None, joules_per_output_token=3)
        self.rows("INSERT INTO prices VALUES ('L4', 0.54)")
        self.expect(self.row("SELECT * FROM cost WHERE x = 1"), usd_per_m_output_tokens=10, usd_per_m_tokens=300 / 530)
