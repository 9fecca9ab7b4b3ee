"""Each finding has a case that trips it, and a near one that doesn't."""

from harness import EXAMPLES, Case
from synthetic import aiperf, aiperf_requests, alike, gpu_sidecar, guidellm, lines, sglang, vllm

GOOD = alike(300)


def clean(requests=GOOD, duration=60.0, **keys):
    """Each request takes 0.2 s, so one is in flight."""
    return sglang(requests, duration, **keys)


def log(reasons, count):
    return gpu_sidecar(*[(80, 70, 900, reasons)] * 3 * count, *[(60, 70, 2000, 0)] * 3 * (20 - count))


def one(record, **beside):
    return {"c1-s1.jsonl": record, **beside}


def repeats(first, second):
    return one(first, **{"c1-s2.jsonl": second})


def with_requests(count):
    return {"x.json": aiperf(GOOD, 1, 60.0), "x.jsonl": aiperf_requests(GOOD[:count])}


def dated(date, duration=60.0):
    return vllm(GOOD, duration, date=date)


def sweep(*ttfts):
    """Prompts of 16,000 tokens, for one user and then for two."""
    return {f"c{load}.json": vllm(alike(300, ttft=ttft), 300 * (ttft + 0.1) / load, input_tokens=16000,
                                  max_concurrency=load) for load, ttft in enumerate(ttfts, 1)}


def pool(times):
    return one(clean(), **{"server.log": "GPU KV cache size: 100 tokens\n"
                                         f"Maximum concurrency for 1,000 tokens per request: {times}x\n"})


def watts(power):
    return one(clean(), **{"c1-s1.gpu.csv": gpu_sidecar(*[(60, power, 2000, 0)] * 60)})


def fixed(**keys):
    return one(clean(random_range_ratio=1.0, **keys))


def own(**keys):
    return {"x.json": vllm(GOOD, 60.0, tool="benchdb", **keys)}


def at_rate(rate, cap):
    """300 requests in 60 s."""
    return {"x.json": vllm(GOOD, 60.0, request_rate=rate, max_concurrency=cap)}


def retokenized(tokens):
    return one(clean([(0.1, [0.02] * 5, 20, "")] * 300, details=False, backend="sglang-oai", mean_itl_ms=None,
                     total_output_tokens_retokenized=300 * tokens))


def incomplete(count):
    report = guidellm({"type_": "constant", "rate": 0.1})
    benchmark = report["benchmarks"][0]
    del benchmark["requests"]
    benchmark["request_totals"].update(successful=400, errored=0, incomplete=count)
    return {"benchmarks.json": report}


def summary(requests):
    return {"x.json": vllm(requests, 60.0)}


NOTES = ("few_requests", "chunked_stream", "drawn_lengths", "power_log", "late_gaps", "cache_unknown")

# A code, files that trip it, words of its detail, and files that don't.
CASES = [
    ("failed_requests", one(clean([*GOOD, (0.0, [], 0, "reset")])), "1 of 301 requests failed; most often: reset",
     one(clean())),
    ("empty_replies", one(clean([*GOOD, (0.0, [], 0, "")])),
     "1 of 301 replies were empty; median TTFT is 100 ms without them", one(clean([*GOOD, (0.1, [], 1, "")]))),
    ("few_requests", one(clean(GOOD[1:])), "299", one(clean())),
    ("partial_requests", with_requests(299), "299 requests, but the summary counts 300", with_requests(300)),
    ("summary_mismatch", one(clean(median_ttft_ms=101.5)), "101.5 ms", one(clean(median_ttft_ms=100.9))),
    ("summary_mismatch", one(clean(output_throughput=30.5)), "30.5", one(clean(output_throughput=30.2))),
    ("chunked_stream", one(clean([(0.1, [0.05] * 2, 6, "")] * 300)), "2.00 tokens",
     one(clean([(0.1, [0.004] * 24, 26, "")] * 300))),
    ("chunked_stream", one(clean([(0.1, [0.05] * 2, 6, "")] * 300, details=False)), "2.00 tokens",
     one(clean(details=False))),
    ("short_lengths", fixed(random_input_len=134), "100 tokens of the 134", fixed(random_input_len=133)),
    ("short_lengths", fixed(random_output_len=9), "6 tokens of the 9", fixed(random_output_len=8)),
    ("short_lengths", one(clean(random_output_len=17)), "6 tokens of the 17", one(clean(random_output_len=16))),
    ("drawn_lengths", one(clean(random_input_len=200)), "up to 200 in", one(clean())),
    ("long_lengths", fixed(random_output_len=2), "6 tokens, but 2", fixed(random_output_len=3)),
    ("long_lengths", fixed(input_tokens=900, random_input_len=500), "900 tokens, but 500",
     fixed(input_tokens=850, random_input_len=500)),
    ("empty_replies", summary([(0.2, [], 0, "")] * 300), "0 tokens each", summary([(0.2, [], 1, "")] * 300)),
    ("fell_behind", at_rate(8.0, None), "8 requests/s were offered, but only 5", at_rate(5.5, None)),
    ("client_queue", at_rate(8.0, 1), "the cap of 1 let 5 of the 8", at_rate(5.5, 1)),
    ("assumed_lengths", retokenized(6), "6000 output tokens were counted, but the replies hold 1800", retokenized(16)),
    ("cut_off", incomplete(101), "101 requests were cut off", incomplete(100)),
    ("one_piece", summary(alike(300, ttft=0.2, gap=1e-6)), "in one piece", summary(alike(300, ttft=0.2, gap=1e-4))),
    ("zero_ttft", summary(alike(300, ttft=0.0, gap=0.04)), "TTFT of 0", summary(alike(300, ttft=0.001, gap=0.04))),
    ("name_mismatch", one(clean(duration=30.0, max_concurrency=2)), "concurrency 1", one(clean())),
    ("power_log", one(clean(), **{"c1-s1.gpu.csv": gpu_sidecar(*[(60, 70, 2000, 0)] * 31)}), "30 s of the run's 60 s",
     one(clean(), **{"c1-s1.gpu.csv": log(0, 0)})),
    ("under_load", {"x.json": clean(max_concurrency=3)}, "1.0 requests were in flight, of the 3",
     {"x.json": clean(duration=59.0, max_concurrency=2)}),
    ("thermal_throttle", one(clean(), **{"c1-s1.gpu.csv": log(0x20, 2)}), "10% of 60",
     one(clean(), **{"c1-s1.gpu.csv": log(0x20, 1)})),
    ("power_cap", one(clean(), **{"c1-s1.gpu.csv": log(0x4, 2)}), "10% of 60",
     one(clean(), **{"c1-s1.gpu.csv": log(0x1, 20)})),
    ("noisy_repeats", repeats(clean(), clean(duration=48.0)), "from 30.0 to 37.5",
     repeats(clean(), clean(duration=49.5))),
    ("stale_repeats", repeats(dated("20260301-120000"), dated("20260303-000000", 64.0)), "1.5 days",
     repeats(dated("20260301-120000"), dated("20260302-110000", 64.0))),
    ("stale_repeats", repeats(dated("20260301-120000"), dated("20260303-000000", 63.5)), "1.5 days",
     repeats(dated("20260301-120000"), dated("20260303-000000", 62.5))),
    ("warm_cache", sweep(2.4, 0.06), "60 ms, but 2400 ms at a lighter load", sweep(2.4, 0.5)),
    ("kv_pressure", pool(0.10), "pool's 100", pool(0.11)),
    ("power_log", watts(2), "reads 2 W", watts(15)),
    ("warm_cache", one(clean(cached_tokens=[51] * 300)), "51%", one(clean(cached_tokens=[50] * 300))),
    ("warm_cache", repeats(clean(), clean(alike(300, ttft=0.033))), "33 ms, but was 100 ms",
     repeats(clean(alike(300, ttft=0.033)), clean())),
    ("late_client", own(client_lag_p99_ms=6), "6 ms late", own(client_lag_p99_ms=4)),
    ("late_gaps", own(client_late_gaps=40), "40 chunks", own()),
    ("cut_prompts", own(cut_prompts=3), "3 prompts were cut", own()),
    ("cache_unknown", own(cache_unknown=1), "prefix cache", own()),
    ("kv_pressure", one(clean(), **{"server.log": "max_total_num_tokens=105"}), "106 tokens",
     one(clean(), **{"server.log": "max_total_num_tokens=106"})),
]


class Checks(Case):
    def findings(self, folder, files):
        self.db.unlink(missing_ok=True)
        for name, content in files.items():
            self.write(f"{folder}/runs/l4/load/a/{name}", content)
        self.said = self.benchdb("import", folder).stderr
        return self.rows("SELECT * FROM checks")

    def test_few_requests_is_said_once_for_a_curve(self):
        found = self.findings("r", {
            f"c{load}-s{seed}.jsonl": clean(GOOD[:100], (20 + seed / 9) / load, max_concurrency=load)
            for load in (1, 2, 4) for seed in (1, 2)})
        self.assertEqual([(row["code"], row["x"]) for row in found], [("few_requests", 1)])

    def test_lighter_load_that_comes_later_shows_the_warm_cache_of_a_heavier_one(self):
        for name, record in reversed(sweep(2.4, 0.06).items()):
            self.benchdb("import", self.write(f"runs/l4/load/a/{name}", record))
        self.assertEqual(self.column("SELECT code FROM checks"), ["warm_cache"])
        self.benchdb("remove", "--path", "*c1.json", "--yes")
        self.assertEqual(self.column("SELECT code FROM checks"), [])

    def test_each_finding_trips_alone_and_not_on_its_near_miss(self):
        for index, (code, tripping, words, passing) in enumerate(CASES):
            with self.subTest(code=code, words=words):
                found = self.findings(f"bad{index}", tripping)
                self.assertEqual([row["code"] for row in found], [code])
                self.assertIn(words, found[0]["detail"])
                is_warning = code not in NOTES
                self.assertEqual(found[0]["severity"], "warning" if is_warning else "note")
                self.assertEqual(self.value("SELECT max(warnings) FROM points"), code if is_warning else None)
                for said in (self.said, self.benchdb("report").stderr):
                    self.assertEqual(said.endswith('see "benchdb report checks"\n'), is_warning)
                self.assertEqual(self.findings(f"good{index}", passing), [])

    def test_large_import_stores_the_same_points_and_findings_on_several_threads_as_on_one(self):
        for index, (_, tripping, _, _) in enumerate(CASES):
            for name, content in tripping.items():
                self.write(f"r/runs/l4/load/case{index}/{name}", content)
        for curve in range(9):
            self.write(f"r/many{curve}.jsonl", lines(*(
                vllm(alike(2), duration=2 + (500 * curve + i) / 997, max_concurrency=i % 170 + 1) for i in range(500))))
        stored = []
        for jobs in (1, 2, 3):
            self.db.unlink(missing_ok=True)
            self.benchdb("import", "r", EXAMPLES, "--jobs", jobs)
            stored.append(self.shell("SELECT * FROM benchdb_points; SELECT * FROM benchdb_findings", "-quote"))
            self.assertEqual(self.count("benchdb_live_findings") + self.count("benchdb_live_points"), 0)
        self.assertEqual(stored, [stored[0]] * 3)
        self.assertLessEqual({case[0] for case in CASES}, set(self.column("SELECT code FROM checks")))

    def test_table_ends_by_telling_warnings_from_notes(self):
        self.findings("both", one(clean(alike(10), 2.0), **{"c1-s1.gpu.csv": log(0x20, 20)}))
        self.assertIn("1 warning and 1 note; --where", self.benchdb("report", "checks").stderr)
