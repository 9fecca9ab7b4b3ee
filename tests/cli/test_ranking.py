"""Who `best` ranks, by what, and what it estimates. Expected values are worked out by hand."""

import math
import os
import random
import re
from datetime import date, timedelta

from harness import Case
from synthetic import alike, lines, sglang


def summary(load, tokens, ttft=100.0, tpot=20.0, isl=1024, count=400, **keys):
    """vLLM's summary of replies of 128 tokens. Each p99 is a tenth above its median."""
    duration = count * 128 / tokens
    latencies = {f"{statistic}_{name}_ms": median * factor for name, median in (("ttft", ttft), ("tpot", tpot))
                 for statistic, factor in (("mean", 1.0), ("median", 1.0), ("std", 0.05), ("p99", 1.1))}
    return {"date": "20260301-120000", "backend": "vllm", "model_id": "m", "num_prompts": count, "request_rate": "inf",
            "max_concurrency": load, "duration": duration, "completed": count, "total_input_tokens": count * isl,
            "total_output_tokens": count * 128, "request_throughput": count / duration, "output_throughput": tokens,
            "total_token_throughput": count * (isl + 128) / duration, **latencies, **keys}


class Ranking(Case):
    def put(self, config, *points, **keys):
        for point in points:
            self.write(f"runs/lab/load/{config}/c{point[0]}-s1.jsonl", summary(*point, **keys))

    def load(self, *flags):
        self.benchdb("import", "runs", "--set", "gpus=1", *flags)
        self.benchdb("slo", "ttft_ms=500", "tpot_ms=50")

    def best(self, *flags):
        """The rows by config. Without flags, the stock shell must give the same."""
        self.told = " ".join(self.benchdb("best", *flags).stdout.split())
        rows = {row["config"]: row for row in self.json("best", *flags)}
        for stock in [] if flags else self.rows("SELECT * FROM ranking"):
            self.expect(stock, **rows[stock["config"]])
        return rows


class Likely(Ranking):
    def estimate(self, columns, values):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write("a.csv", f"concurrency,output_tok_s,{columns}\n8,400.5,{values}\n"))
        return self.row("SELECT * FROM goodput")

    def test_one_statistic_has_its_p90_at_two_and_a_half_medians(self):
        self.estimate("ttft_p50_ms", "400.0")
        self.shell("UPDATE slo SET tpot_ms = NULL")
        self.expect(self.row("SELECT * FROM goodput"), attainment_low=0.5, attainment_estimate=0.9, attainment=None)

    def test_mean_and_deviation_give_a_log_normal(self):
        sigma = math.sqrt(math.log(1.25))
        self.estimate("ttft_mean_ms,ttft_std_ms", "200.0,100.0")
        self.shell(f"UPDATE slo SET tpot_ms = NULL, ttft_ms = {200 * math.exp(1.2816 * sigma - sigma ** 2 / 2)}")
        self.expect(self.row("SELECT * FROM goodput"), attainment_estimate=0.9)

    def test_users_over_throughput_stand_in_for_tpot(self):
        """Eight users at 400 tokens/s wait 20 ms a token."""
        self.assertGreater(self.estimate("ttft_p99_ms", "90.5")["attainment_estimate"], 0.98)
        self.shell("UPDATE slo SET tpot_ms = 15")
        self.assertLess(self.value("SELECT attainment_estimate FROM goodput"), 0.5)

    def test_limit_that_nothing_bears_on_leaves_no_estimate(self):
        self.expect(self.estimate("tpot_p99_ms", "21.5"), attainment_estimate=None)
        self.expect(self.json("best")[0], verdict="unsure", rank=None, rank_without_slo=1)

    def test_likely_load_wins_and_the_sentence_says_how_to_settle_it(self):
        self.put("a", (16, 800), (32, 1170, 200))
        self.put("b", (16, 870))
        self.put("b", (32, 1320, 345), mean_ttft_ms=350, std_ttft_ms=75, p99_ttft_ms=530)
        self.load()
        self.expect(self.best()["b"], rank=1, x=32, verdict="likely", proven_x=16, score=1320)
        self.assertRegex(self.told, "By proven loads alone, a leads, with 1,170 .* on b: benchdb collect http "
                                    "--url URL --concurrencies 32 --isl 1024 --osl 128")
        self.expect(self.best("--proven")["b"], rank=2, x=16, verdict="meets")
        self.expect(self.row("SELECT * FROM capacity WHERE config = 'b'"), x=16)

    def test_few_requests_are_borderline_only_near_a_limit(self):
        for config, ttft in (("far", 0.025), ("near", 0.45)):
            self.write(f"runs/lab/load/{config}/c1-s1.jsonl", sglang(alike(12, ttft=ttft)))
        self.load()
        self.assertEqual({name: row["verdict"] for name, row in self.best().items()},
                         {"far": "meets", "near": "borderline"})


class Limit(Ranking):
    def test_limit_lies_between_two_loads_and_never_beyond_the_last(self):
        """TPOT doubles with the load, and its p90 is 6.5% above its median; a token takes load / throughput."""
        self.put("a", (32, 1000, 100, 32), (64, 1100, 100, 64))
        self.put("b", (8, 1020))
        self.load()
        rows = self.best()
        sigma = math.sqrt(math.log(1.0025))
        x = 50 / math.exp(1.2816 * sigma - sigma ** 2 / 2)
        self.expect(rows["a"], rank=2, x=32, estimated_x=x,
                    estimated_score=x / (32 / 1000 + (64 / 1100 - 32 / 1000) * (x - 32) / 32))
        self.expect(rows["b"], rank=1, estimated_x=None, estimated_score=None)
        self.assertRegex(self.told, "a would lead, with an estimated 1,06. .* concurrency 47. .*--concurrencies 46")

    def test_estimate_is_not_told_where_not_one_more_user_fits(self):
        """The limit lies at 1.6 users, so the measured load is the highest that can be run."""
        self.put("a", (1, 30, 100, 30), (2, 55, 100, 60))
        self.put("b", (1, 33))
        self.load()
        self.assertGreater(self.best()["a"]["estimated_score"], 33)
        self.assertNotIn("would lead", self.told)
        self.benchdb("remove", "--config", "b", "--yes")
        self.assertEqual(list(self.best()), ["a"])
        self.assertNotIn("is estimated at", self.told)


class Figures(Ranking):
    def test_any_figure_ranks_in_its_own_direction_or_the_one_given(self):
        self.put("a", (1, 50, 90), (32, 1000, 300))
        self.put("b", (1, 45, 60), (32, 800, 400))
        self.load()
        self.expect(self.best("--by", "median_ttft_ms")["b"], rank=1, x=1, score=60, figure="median_ttft_ms")
        self.assertIn("TTFT p50 60 ms at concurrency 1. Its figure is 33% less", self.told)
        self.expect(self.best("--by", "-output_throughput")["b"], rank=1, score=45)
        self.assertIn("median_ttft_ms", self.benchdb("best", "--by", "median_tftt_ms", status=2).stderr)

    def test_requirement_chooses_the_points_that_take_part(self):
        self.put("a", (1, 50, 90), (32, 1000, 300))
        self.put("b", (1, 55, 60), (32, 800, 400))
        self.load()
        rows = self.best("--require", "p99_ttft_ms < 200")
        self.expect(rows["b"], rank=1, score=55)
        self.expect(rows["a"], rank=2, score=50)
        self.assertIn("p99_ttft_ms", self.benchdb("best", "--require", "p99_tft_ms < 1", status=2).stderr)
        self.benchdb("best", "--require", "1); DROP TABLE runs; --", status=2)
        self.assertIn("no point meets", self.benchdb("best", "--require", "n > 9").stderr)

    def test_offline_tests_are_ranked_without_limits(self):
        for config, prefill, decode in (("a", 900, 4), ("b", 700, 5)):
            self.write(f"r/{config}.md", "| model | size | params | backend | ngl | test | t/s |\n"
                       "| --- | ---: | ---: | --- | --: | ---: | ---: |\n" + "".join(
                           f"| llama 8B Q4_0 | 4.33 GiB | 8.03 B | CUDA | 99 | {test} | {speed:.2f} ± 0.10 |\n"
                           for test, speed in (("pp512", prefill), ("tg128", decode))))
        self.benchdb("import", "r")
        self.assertEqual(sorted(round(row["score"]) for row in self.json("best") if row["rank"] == 1), [5, 900])

    def test_unknown_gpu_count_leaves_a_setup_out_only_if_the_known_ones_differ(self):
        for config, tokens in (("a", 800), ("b", 500), ("c", 600)):
            self.put(config, (8, tokens))
        self.benchdb("import", "runs")
        self.benchdb("label", "gpus=2", "--config", "a")
        self.assertEqual([row["rank"] for _, row in sorted(self.best().items())], [1, 3, 2])
        self.benchdb("label", "gpus=1", "--config", "b")
        self.assertEqual([row["rank"] for _, row in sorted(self.best().items())], [2, 1, None])
        self.assertIn("Not ranked for lack of a GPU count: c.", self.told)

    def test_setups_that_all_miss_the_slo_have_an_order_without_it(self):
        self.put("a", (1, 30, 9000, 30), (4, 60, 30000, 60))
        self.put("b", (1, 40, 9000, 20), (4, 45, 42000, 80))
        self.put("broken", (4, 90, 20000), failed=400, num_prompts=800)
        self.load()
        self.assertEqual({name: (row["rank"], row["rank_without_slo"]) for name, row in self.best().items()},
                         {"a": (None, 1), "b": (None, 2), "broken": (None, None)})
        self.assertRegex(self.told, "a serves the most: 60.0 .* The fastest for one user is b, with 50 tokens/s")


class SingleTokens(Ranking):
    """Scripts write the whole latency of a reply of one token as its TPOT."""

    def test_requests_give_no_speed_and_pass_the_limit(self):
        self.write("r/raw.jsonl", lines(*(
            {"profile": profile, "concurrency": 1, "ttft_s": 0.2 + i / 1e4, "total_s": total + i / 1e4,
             "tpot_s": tpot + i / 1e4}
            for profile, total, tpot in (("short", 0.2002, 0.2002), ("pair", 0.22, 0.02), ("long", 2.2, 0.02))
            for i in range(9))))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT round(median_tpot_ms, 1) FROM points ORDER BY median_e2e_ms"),
                         [None, 20.4, 20.4])
        self.assertEqual(self.column("SELECT attainment FROM goodput"), [1, 1, 1])

    def test_summaries_give_none_by_their_count_or_their_latencies(self):
        self.put("counted", (8, 350), total_output_tokens=400)
        self.write("runs/table.csv", "concurrency,ttft_p50_ms,tpot_p50_ms,e2e_p50_ms\n1,40,40.2,40.2\n2,50,25.5,51\n")
        self.load()
        self.assertEqual(self.column("SELECT median_intvty FROM points"), [None, None, None])


class Belief(Ranking):
    def test_lighter_work_is_set_aside_unless_most_rivals_share_it(self):
        self.put("a", (16, 700))
        self.put("b", (16, 630))
        self.put("b", (32, 3000), median_ttft_ms=900)
        self.load()
        self.expect(self.best()["b"], rank=2, rank_without_slo=2, x=16)
        self.assertIn("A load of b was set aside", self.told)
        self.put("a", (32, 2000), median_ttft_ms=900)
        self.load()
        self.expect(self.best()["b"], rank_without_slo=1)

    def test_each_doubt_comes_with_its_figure(self):
        self.put("a", (8, 700), failed=4, num_prompts=404, random_input_len=1024)
        self.put("b", (8, 600), (16, 900, 100, 20, 200), random_input_len=1024)
        self.put("c", (8, 500), random_input_len=1024)
        self.load()
        self.best()
        self.assertIn("failed requests (4 of 404 requests failed)", self.told)
        self.assertRegex(self.told, r"A load of b was set aside[^.]*\([^)]*200 tokens of the 1024")

    def test_setup_stands_at_its_last_five_days(self):
        for night in range(20):
            for config, tokens in (("fell", 2000 if night < 17 else 1400), ("steady", 1800 if night < 19 else 900)):
                day = f"{date(2026, 4, 1) + timedelta(night):%Y%m%d}-020000"
                self.write(f"runs/lab/load/{config}/c8-s{night}.jsonl", summary(8, tokens + night / 1000, date=day))
        self.load()
        for flags in ((), ("--by", "output_throughput")):
            rows = self.best(*flags)
            self.expect(rows["steady"], rel=1e-4, rank=1, score=1800)
            self.expect(rows["fell"], rel=1e-4, rank=2, score=1400)

    def test_of_a_setups_commits_only_the_latest_takes_part(self):
        for night in range(8):
            day = f"{date(2026, 4, 1) + timedelta(night):%Y%m%d}-020000"
            self.write(f"runs/lab/load/fell/c8-s{night}.jsonl",
                       summary(8, 2000 - 100 * night, date=day, commit_id=f"c0ffee{night:02}"))
        self.put("steady", (8, 1800))
        self.load()
        self.assertEqual([(row["config"], row["score"]) for row in self.json("best")],
                         [("steady", 1800), ("fell", 1300)])


class ShortForm(Ranking):
    def test_past_three_workloads_each_gets_a_line_and_wins_are_counted(self):
        for step, ratio in enumerate((2, 2, 2, 0.5, 1.001)):
            for config, tokens in (("a", 400), ("b", 400 * ratio)):
                self.write(f"runs/lab/in{step}/{config}/c8-s1.jsonl", summary(8, tokens + step / 1000, isl=128 << step))
        self.load()
        short = self.benchdb("best").stdout
        self.assertEqual(len([line for line in short.splitlines() if re.match(r"~\d+/128 ", line)]), 5)
        self.assertRegex(short, r"\nb +3 +1 +5 +5 +87.1\n")  # the fifth root of 0.5
        self.assertRegex(short, r"\na +1 +1 +5 +5 +66.0\n")
        self.assertEqual(self.benchdb("best", "--all").stdout.count("For m on"), 5)

    def test_line_says_when_the_next_was_measured_only_to_a_lower_load(self):
        for step in range(4):
            for config, load in (("a", 8), ("b", 32)):
                self.write(f"runs/lab/in{step}/{config}/c{load}-s1.jsonl", summary(load, 40 * load, isl=128 << step))
        self.load()
        self.assertIn("the next ran only to 8 users", " ".join(self.benchdb("best").stdout.split()))

    def test_models_are_listed_by_speed_and_none_is_the_best(self):
        for index, tokens in enumerate((300, 900, 100, 500)):
            self.put(f"s{index}", (8, tokens), model_id=f"model{index}")
        self.load()
        self.best()
        self.assertRegex(self.told, "none is called the best.*model1 .*model3 .*model0 .*model2 ")


class Large(Ranking):
    def test_several_connections_rank_as_one_does(self):
        rng = random.Random(1)
        for config in range(30):
            self.write(f"runs/set{config}.jsonl", lines(*(
                summary(load, rng.uniform(40, 50) * load, ttft=rng.uniform(9, 14) * load,
                        date=f"2026030{day}-120000") for load in range(1, 51) for day in (1, 2, 3))))
        self.write("runs/lab/load/counted/c1-s1.jsonl", sglang())
        self.load()
        self.assertEqual(len(self.best()), 31)
        one_core = {min(os.sched_getaffinity(0))}
        for command in (["best", "--all"], ["best", "--slo-ttft-ms", 300, "--by", "-p99_ttft_ms"],
                        ["best", "--since", "2026-03-02", "--require", "output_throughput < 900"],
                        ["report", "--format", "html"]):
            outputs = [re.sub(r"\d\d:\d\d", "", self.benchdb(*command, preexec_fn=limit).stdout)
                       for limit in (None, lambda: os.sched_setaffinity(0, one_core))]
            self.assertTrue(outputs[0] == outputs[1] and "set29" in outputs[0], command)


class OneAnswer(Ranking):
    def test_capacity_and_frontier_pass_over_what_best_sets_aside(self):
        self.put("a", (8, 350), (16, 700, 100, 21), random_input_len=1024)
        self.put("a", (32, 1500, 100, 19, 200), random_input_len=1024)
        self.put("b", (8, 360), random_input_len=1024, total_token_throughput=100)
        self.put("c", (8, 340), random_input_len=1024)
        self.put("d", (8, 330), random_input_len=1024)
        self.load()
        self.expect(self.best()["a"], x=16)
        for rows in (self.json("report", "capacity"), self.rows("SELECT * FROM capacity")):
            self.assertEqual({row["config"]: (row["x"], row["verdict"]) for row in rows if row["config"] in "ab"},
                             {"a": (16, "meets"), "b": (None, "doubted")})
        self.assertEqual(self.column("SELECT x FROM frontier WHERE on_frontier AND config = 'a' ORDER BY x"), [8, 16])

    def test_capacity_is_that_of_the_last_days(self):
        for day in range(1, 17):
            self.write(f"runs/lab/load/a/c8-s{day}.jsonl",
                       summary(8, 350 + day, 100 if day < 10 else 900, date=f"202603{day:02}-020000"))
        self.load()
        self.expect(self.best()["a"], verdict="fails")
        self.expect(self.row("SELECT * FROM capacity"), verdict="fails", failing_limit="ttft")

    def test_frontier_is_that_of_the_last_days(self):
        """Seven nights ago, 32 users fell behind 8 in both throughput and speed."""
        for day in range(1, 17):
            heavy = (32, 1200 + day, 100, 25) if day < 10 else (32, 300 + day, 100, 100)
            for point in ((8, 350 + day, 100, 20), heavy):
                self.write(f"runs/lab/load/a/c{point[0]}-s{day}.jsonl", summary(*point, date=f"202603{day:02}-020000"))
        self.load()
        for rows in (self.json("report", "frontier"), self.rows("SELECT * FROM frontier ORDER BY x")):
            self.expect(rows[0], n=5, output_throughput=364, on_frontier=1)
            self.expect(rows[1], n=5, output_tput_per_cluster_gpu=314, median_intvty=10, on_frontier=0)
        self.expect(self.json("report", "frontier", "--at-intvty", 50)[0], output_throughput=364, slowest_intvty=50)
        self.expect(self.row("SELECT * FROM points WHERE x = 32"), n=16, median_intvty=40)

    def test_table_at_one_speed_marks_earlier_versions(self):
        for day, tokens in ((1, 390), (2, 350)):
            self.write(f"runs/lab/load/a/c8-s{day}.jsonl",
                       summary(8, tokens, date=f"2026030{day}-020000", commit_id=f"c0ffee0{day}"))
        self.load()
        lines = self.benchdb("report", "frontier", "--at-intvty", 50).stdout.splitlines()
        self.assertEqual(["390" in line for line in lines if "an earlier version" in line], [True])
