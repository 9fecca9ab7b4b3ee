"""Each finding has a case that trips it, and a near one that doesn't."""

from harness import Case
from synthetic import aiperf, aiperf_requests, alike, gpu_sidecar, sglang, vllm

GOOD = alike(300)


def clean(requests=GOOD, duration=60.0, **keys):
    """Each request takes 0.2 s, so one is in flight."""
    return sglang(requests, duration, **keys)


def log(reasons, count):
    return gpu_sidecar(*[(80, 70, 900, reasons)] * count, *[(60, 70, 2000, 0)] * (20 - count))


def one(record, **beside):
    return {"c1-s1.jsonl": record, **beside}


def repeats(first, second):
    return one(first, **{"c1-s2.jsonl": second})


def with_requests(count):
    return {"x.json": aiperf(GOOD, 1, 60.0), "x.jsonl": aiperf_requests(GOOD[:count])}


def dated(date):
    return vllm(GOOD, 60.0, date=date)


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
    ("short_lengths", one(clean(random_input_len=134)), "100 tokens of the 134", one(clean(random_input_len=133))),
    ("short_lengths", one(clean(random_output_len=9)), "6 tokens of the 9", one(clean(random_output_len=8))),
    ("under_load", one(clean(max_concurrency=3)), "1.0 requests were in flight, of the 3",
     one(clean(duration=59.0, max_concurrency=2))),
    ("thermal_throttle", one(clean(), **{"c1-s1.gpu.csv": log(0x20, 2)}), "10% of 20",
     one(clean(), **{"c1-s1.gpu.csv": log(0x20, 1)})),
    ("power_cap", one(clean(), **{"c1-s1.gpu.csv": log(0x4, 2)}), "10% of 20",
     one(clean(), **{"c1-s1.gpu.csv": log(0x1, 20)})),
    ("noisy_repeats", repeats(clean(), clean(duration=48.0)), "from 30.0 to 37.5",
     repeats(clean(), clean(duration=49.5))),
    ("stale_repeats", repeats(dated("20260301-120000"), dated("20260303-000000")), "1.5 days",
     repeats(dated("20260301-120000"), dated("20260302-110000"))),
    ("warm_cache", one(clean(cached_tokens=[51] * 300)), "51%", one(clean(cached_tokens=[50] * 300))),
    ("warm_cache", repeats(clean(), clean(alike(300, ttft=0.033))), "33 ms, but was 100 ms",
     repeats(clean(alike(300, ttft=0.033)), clean())),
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

    def test_each_finding_trips_alone_and_not_on_its_near_miss(self):
        for index, (code, tripping, words, passing) in enumerate(CASES):
            with self.subTest(code=code, words=words):
                found = self.findings(f"bad{index}", tripping)
                self.assertEqual([row["code"] for row in found], [code])
                self.assertIn(words, found[0]["detail"])
                is_warning = code not in ("few_requests", "chunked_stream")
                self.assertEqual(found[0]["severity"], "warning" if is_warning else "note")
                self.assertEqual(self.value("SELECT warnings FROM points"), code if is_warning else None)
                for said in (self.said, self.benchdb("report").stderr):
                    self.assertEqual(said.endswith('see "benchdb report checks"\n'), is_warning)
                self.assertEqual(self.findings(f"good{index}", passing), [])

    def test_table_ends_by_telling_warnings_from_notes(self):
        self.findings("both", one(clean(alike(10), 2.0), **{"c1-s1.gpu.csv": log(0x20, 20)}))
        self.assertIn("1 warning and 1 note; --where", self.benchdb("report", "checks").stderr)
