"""`collect run` against llama.cpp's real server, from $BENCHDB_LLAMA_BIN or the PATH."""

import socket
import subprocess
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
        self.assertEqual(self.rows("SELECT DISTINCT model, framework, framework_version GLOB 'b*' AS built FROM runs"),
                         [{"model": "tiny", "framework": "llama.cpp", "built": 1}])
        self.assertEqual(self.count("requests WHERE status = 'ok' AND output_tokens = 16 AND chunks = 16 "
                                    "AND abs(input_tokens - 300) <= 2"), 10 + 12)

    def test_completions_has_exact_lengths_and_leaves_the_cache_cold(self):
        self.run_sweep(isl=200, endpoint="completions")
        record = self.record("c4-s1")
        self.assertEqual((record["input_lens"], record["output_lens"]), ([200] * 12, [16] * 12))
        self.assertLess(record["total_cached_tokens"], 12 * 4)

    def test_request_that_cannot_fit_a_slot_with_its_reply_is_refused(self):
        self.assertRegex(self.run_sweep(isl=1016, endpoint="completions", status=1).stderr, "1032 tokens.*holds 1024")
        self.assertEqual(self.results(), ["server.log"])

    def test_embeddings_and_scores_have_the_lengths_asked_for(self):
        for endpoint, flags in (("embeddings", ["--embeddings", "--pooling", "mean"]), ("rerank", ["--reranking"])):
            with self.subTest(endpoint):
                http = {"endpoint": endpoint, "isl": 100, "batch_size": 3}
                self.plan(sweeps={endpoint: {"concurrency": 2, "http": http}}, config=self.llama_config(*flags))
                self.collect("run", "plan.yaml")
                run = self.row(f"SELECT * FROM runs WHERE sweep = '{endpoint}'")
                self.expect(run, rel=0.03, completed=10, failed=0, total_input_tokens=10 * 3 * 100, median_ttft_ms=None)
                self.assertEqual(self.count(f"requests WHERE run_id = {run['run_id']} AND e2e_ms > 0"), 10)

    def test_what_the_server_was_not_started_for_is_refused_in_its_words(self):
        for http, said in (({"endpoint": "embeddings"}, "not support embeddings"),
                           ({"endpoint": "rerank"}, "not support reranking"),
                           ({"images": 1, "isl": 100}, "image input is not supported.*without images passed")):
            self.plan({"concurrency": 1, "http": http}, self.llama_config())
            self.assertRegex(self.collect("run", "plan.yaml", status=1).stderr, said)
            self.assertEqual(self.results(), ["server.log"])

    def test_prompts_that_the_server_has_seen_meet_a_cold_cache(self):
        prompts = self.write("p.txt", "".join(f"{letter} {'some words ' * 40}\n" for letter in "ab"))
        self.run_sweep(prompts=str(prompts), request_count=6)
        self.expect(self.record("c4-s1"), completed=6, total_cached_tokens=0)
        self.assertEqual(self.count("checks WHERE code IN ('warm_cache', 'reused_prompts')"), 0)

    def test_conversations_with_a_shared_prefix_hit_the_cache_as_intended(self):
        self.run_sweep(isl=100, prefix_tokens=300, turns=3, request_count=12)
        record = self.record("c1-s1")
        first, second, third = record["input_lens"][:3]
        self.assertAlmostEqual(first, 400, delta=12)
        self.assertTrue(first + 40 < second < third - 40, record["input_lens"])
        self.assertGreater(record["total_cached_tokens"], 0.6 * record["total_input_tokens"])
        self.assertEqual(self.count("checks WHERE code IN ('warm_cache', 'server_cache', 'long_lengths')"), 0)

    def test_metrics_show_the_queue_behind_four_slots(self):
        self.plan({"concurrency": [1, 16], "http": {"isl": 200, "osl": 400, "request_count": 48}},
                  self.llama_config("--metrics"))
        self.collect("run", "plan.yaml")
        alone, crowded = self.rows("SELECT * FROM server_health ORDER BY concurrency")
        self.assertEqual((alone["max_waiting"], crowded["max_running"]), (0, 4))
        self.assertGreaterEqual(crowded["max_waiting"], 8)
        self.assertEqual(self.column("SELECT concurrency FROM checks WHERE code = 'server_queue'"), [16])

    def test_search_ends_between_a_load_that_meets_the_slo_and_one_that_does_not(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        words = [word.replace("{port}", str(port)) for word in self.llama_config("--metrics")["server"]]
        server = self.enterContext(subprocess.Popen(words, cwd=self.dir, stderr=subprocess.DEVNULL))
        self.addCleanup(server.terminate)
        flags = ["http", "--url", f"127.0.0.1:{port}", "--isl", 100, "--osl", 200]
        self.wait_until(lambda: not self.collect(*flags, "--concurrencies", 4, "--sweep", "trial",
                                                 status=(0, 1)).returncode)
        # Whoever waits for a slot waits for whole replies, so the limit follows this machine's speed.
        self.benchdb("slo", f"ttft_ms={2 * self.value('SELECT median_e2e_ms FROM runs')}", "tpot_ms=none")
        said = self.collect(*flags, "--search", "concurrency", "--max-load", 256)
        row = self.row("SELECT * FROM capacity WHERE sweep = 'search'")
        self.assertTrue(1 <= row["x"] < row["failing_x"] <= max(row["x"] + 1, 1.1 * row["x"]), row)
        self.assertEqual(row["failing_limit"], "ttft")
        self.assertRegex(said.stdout + said.stderr, f"takes .*{row['x']:g}")
