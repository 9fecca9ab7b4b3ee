"""benchdb compare."""

import math
import random

from harness import Case
from synthetic import aiperf_metrics, alike, lines, sglang, vllm


class Compare(Case):
    def put(self, config, durations, load=1, profile="l4", **keys):
        for seed, duration in enumerate(durations):
            self.write(f"runs/{profile}/load/{config}/c{load}-s{seed}.jsonl",
                       vllm(duration=duration, max_concurrency=load, **keys))

    def throughput(self, *args):
        self.benchdb("import", "runs")
        return self.json("compare", *args, "--metrics", "output_throughput")

    def test_p_value_is_welchs_on_the_logarithms(self):
        # The logarithms are (0, 1) and (3, 4): t² = 18 with 2 degrees of freedom, so p = 1 - sqrt(18 / 20).
        self.put("a", [math.exp(0), math.exp(1)])
        self.put("b", [math.exp(3), math.exp(4)])
        row, = self.throughput("config=a", "config=b")
        self.expect(row, p_value=1 - math.sqrt(0.9), verdict="unsure", change_pct=100 * (math.exp(-3) - 1))

    def test_verdict_knows_which_way_is_better(self):
        for config, ttft, durations in (("a", 0.1, (2, 2.01, 1.99)), ("b", 0.2, (1, 1.01, 0.99))):
            self.put(config, durations, requests=alike(ttft=ttft))
        self.benchdb("import", "runs")
        verdicts = {row["metric"]: row["verdict"] for row in self.json("compare", "config=a", "config=b")}
        self.expect(verdicts, output_throughput="better", median_ttft_ms="worse", median_tpot_ms="unsure")
        self.assertIn("output_throughput +100.0% over 1 point", self.benchdb("compare", "config=a", "config=b").stdout)

    def test_ttft_of_a_tool_that_passes_over_reasoning_is_said_to_differ(self):
        config = {"model": ["m"], "concurrency": 8, "streaming": True}
        for name, ttft, keys in (("a", 0.1, {"was_cancelled": False}), ("b", 0.2, {"was_cancelled": False}),
                                 ("genai", 0.3, {})):
            self.write(f"runs/l4/load/{name}/c8-s1.json",
                       {**aiperf_metrics(alike(ttft=ttft), 20 * ttft), "input_config": config, **keys})
        self.benchdb("import", "runs")
        self.assertEqual(["reasoning" in self.benchdb("compare", "config=a", f"config={name}").stderr
                          for name in ("b", "genai")], [False, True])

    def test_geometric_mean_owns_up_to_the_zeros_that_it_leaves_out(self):
        for config, load, ttft in (("a", 1, 0.1), ("b", 1, 0.1), ("a", 2, 0.1), ("b", 2, 5)):
            self.write(f"runs/l4/load/{config}/c{load}-s1.jsonl", sglang(alike(ttft=ttft), max_concurrency=load))
        self.benchdb("import", "runs")
        self.assertIn("goodput_rps +0.0% over 1 point, leaving out 1 where a side is 0",
                      self.benchdb("compare", "config=a", "config=b").stdout)

    def test_each_p_value_is_its_rows_own_and_verdicts_allow_for_the_number_of_rows(self):
        rng, record, points = random.Random(5), vllm(), 2000
        for config in "ab":
            self.write(f"runs/{config}.jsonl", lines(*(
                {**record, "max_concurrency": 1 + i // 5, "output_throughput": rng.lognormvariate(5, 0.05)}
                for i in range(5 * points))))
        rows = self.throughput("config=a", "config=b")
        self.assertEqual(len(rows), points)
        self.assertTrue(0.03 <= sum(row["p_value"] < 0.05 for row in rows) / points <= 0.05)
        self.assertEqual({row["verdict"] for row in rows}, {"unsure"})

    def gate(self, header, old, new, *flags, status=(0, 3)):
        self.db.unlink(missing_ok=True)
        for name, rows in (("old", old), ("new", new)):
            self.write(f"r/{name}.csv", f"concurrency,{header}\n" + "".join(
                ",".join(map(str, row)) + "\n" for row in rows))
        self.benchdb("import", "r")
        return self.benchdb("compare", "config=old", "config=new", "--fail-over", 5, *flags, status=status)

    def test_gate_over_a_sweep_passes_noise_and_catches_a_loss_with_two_repeats(self):
        def sweep(rng, speed):
            return [(load, 50 * load * speed * rng.gauss(1, 0.02), rng.lognormvariate(5, 0.15))
                    for load in range(1, 13) for _ in range(2)]

        def trips(speed):
            return sum(self.gate("output_tok_s,p99_ttft_ms", sweep(rng, 1), sweep(rng, speed)).returncode == 3
                       for rng in map(random.Random, range(10)))

        self.assertLessEqual(trips(1), 1)
        self.assertEqual(trips(0.85), 10)

    def test_gate_watches_whichever_latency_the_files_have(self):
        for column in ("mean_ttft_ms", "p95_ttft_ms", "mean_tpot_ms", "median_itl_ms", "p90_e2e_ms"):
            old, new = ([(8, 500.5 + i, latency + i) for i in range(3)] for latency in (200.5, 3000.5))
            self.assertIn(f"{column} is", self.gate(f"output_tok_s,{column}", old, new, status=3).stderr)

    def test_gate_says_what_it_could_not_see_and_fails_if_told_to_watch_that(self):
        old, new = [(8, 500.5 + i, 200.5 + i) for i in range(3)], [(8, 500.7 + i, "") for i in range(3)]
        for flags, status in (((), 0), (("--require-all",), 3), (("--metrics", "output_throughput,p99_ttft_ms"), 3)):
            self.assertIn("the candidate lacks p99_ttft_ms",
                          self.gate("output_tok_s,p99_ttft_ms", old, new, *flags, status=status).stderr)

    def test_llama_benchs_own_deviation_counts_and_rows_name_their_depth(self):
        for deviation, verdict, status in ((17000, "unsure", 0), (250, "worse", 3)):
            self.db.unlink(missing_ok=True)
            for name, speed in (("old", "40000.00 ± 250.00"), ("new", f"24000.00 ± {deviation}.00")):
                self.write(f"r/{name}.md", "| model | size | backend | test | t/s |\n| --- | --- | --- | --- | --- |\n"
                                           f"| m | 1 GiB | CUDA | pp512 @ d4096 | {speed} |\n")
            self.benchdb("import", "r")
            rows = self.json("compare", "config=old", "config=new")
            self.assertEqual({(row["verdict"], row["depth"]) for row in rows}, {(verdict, 4096)})
            self.benchdb("compare", "config=old", "config=new", "--fail-over", 5, status=status)

    def test_gate_trips_on_a_loss_that_is_significant_or_untested(self):
        for config, durations in (("old", (2, 2.01, 1.99)), ("slow", (3, 3.01, 2.99)), ("noisy", (1, 2.5, 4)),
                                  ("once", (3,))):
            self.put(config, durations)
        self.put("dead", (2,), requests=[(0.0, [], 0, "refused")])
        self.benchdb("import", "runs")
        for config, limit, status in (("slow", 5, 3), ("slow", 40, 0), ("noisy", 5, 0), ("once", 5, 3), ("dead", 5, 3)):
            self.benchdb("compare", "config=old", f"config={config}", "--fail-over", limit, status=status)
        self.assertIn("more repeats are needed", self.benchdb("compare", "config=old", "config=once").stderr)

    def test_labels_settle_a_choice_and_points_without_a_match_are_listed(self):
        for profile, speedup in (("l4", 1), ("h100", 4)):
            self.put("a", [8 / speedup], profile=profile)
            self.put("b", [4 / speedup], profile=profile)
        self.put("a", [1], load=77, profile="h100")
        self.assertEqual([row["change_pct"] for row in self.throughput("profile=l4", "profile=h100")], [300, 300])
        self.assertIn("c=77 has no match", self.benchdb("compare", "profile=l4", "profile=h100").stderr)
        self.assertIn("several matches",
                      self.benchdb("compare", "profile=l4,config=a", "profile=h100,seed=0", status=1).stderr)

    def test_sides_by_date_and_by_a_key_of_variant(self):
        for seed, (duration, date,
                   keys) in enumerate(((2, "20260101", {}), (4, "20260301", {}), (1, "20260401", {"spec": "mtp"}))):
            self.write(f"runs/l4/load/a/c1-s{seed}.jsonl", vllm(duration=duration, date=f"{date}-120000", **keys))
        self.expect(self.throughput("measured_at<2026-02-01", "measured_at=2026-03")[0], change_pct=-50)
        self.expect(self.throughput("spec=none", "spec=mtp")[0], base=22.5, candidate=60)

    def test_unlike_lengths_and_findings_are_shown(self):
        self.put("a", [2])
        self.put("b", [2], input_tokens=50, num_prompts=11)
        self.assertIn("candidate: failed_requests", self.throughput("config=a", "config=b")[0]["findings"])
        done = self.benchdb("compare", "config=a", "config=b", "--format", "markdown")
        self.assertIn("input lengths differ, 100 against 50", done.stderr)
        self.assertIn("| output_throughput | 30.0 | 30.0 |", done.stdout)

    def test_mistakes(self):
        self.put("a", [2])
        self.benchdb("import", "runs")
        self.benchdb("compare", "a", "b", status=2)
        self.assertIn("values of config: a", self.benchdb("compare", "config=a", "config=z", status=1).stderr)
        self.assertIn("did you mean config", self.benchdb("compare", "confg=a", "config=a", status=1).stderr)
        self.assertIn("both sides", self.benchdb("compare", "config=a", "profile=l4", status=1).stderr)
