"""`collect run` against llama.cpp's real server, from $BENCHDB_LLAMA_BIN or the PATH."""

import unittest

from collecting import LLAMA_MISSING, LLAMA_SERVER, Collecting


@unittest.skipUnless(LLAMA_SERVER, LLAMA_MISSING)
class Llama(Collecting):
    def run_sweep(self, status=0, **http):
        self.plan({"concurrency": [1, 4], "http": {"osl": 16, **http}}, self.llama_config())
        return self.collect("run", "plan.yaml", status=status)

    def test_chat_plan_reaches_the_report_at_the_lengths_asked_for(self):
        self.run_sweep(isl=300)
        points = self.json("report")
        self.assertEqual([point["x"] for point in points], [1, 4])
        self.assertTrue(all(point["median_ttft_ms"] > 0 for point in points))
        self.assertEqual(self.column("SELECT DISTINCT model FROM runs"), ["tiny"])
        self.assertEqual(self.count("requests WHERE status = 'ok' AND output_tokens = 16 AND chunks = 16 "
                                    "AND abs(input_tokens - 300) <= 2"), 10 + 12)

    def test_completions_has_exact_lengths_and_leaves_the_cache_cold(self):
        self.run_sweep(isl=200, endpoint="completions")
        record = self.record("c4-s1")
        self.assertEqual((record["input_lens"], record["output_lens"]), ([200] * 12, [16] * 12))
        self.assertLess(record["total_cached_tokens"], 12 * 4)

    def test_prompt_over_the_context_stops_the_plan_in_the_servers_words(self):
        self.assertRegex(self.run_sweep(isl=3000, endpoint="completions", status=1).stderr, "HTTP 400: .*context")
        self.assertEqual(self.results(), ["server.log"])

    def test_reply_cut_short_by_the_context_is_noted(self):
        self.assertIn("replies had 8.0 tokens", self.run_sweep(isl=1016, endpoint="completions").stderr)
