"""`collect http` that ends in an answer: --search, --against, --stable, and the server's own metrics."""

import itertools
import random
import shutil
import threading
import time

from collecting import Collecting
from synthetic import aiperf, server_metrics


class Search(Collecting):
    def test_search_finds_the_most_that_a_server_takes_and_resumes(self):
        slots = threading.Semaphore(5)

        def respond(request):
            if not slots.acquire(blocking=False):
                return request.whole(429, {"error": {"message": "busy"}})
            time.sleep(0.05)
            slots.release()
            request.answer()
        server = self.serve(respond)
        flags = ["http", "--url", server.url, "--osl", 2, "--search", "concurrency", "--slo-ttft-ms", 9000,
                 "--slo-tpot-ms", 9000]
        first = self.collect(*flags)
        self.expect(self.row("SELECT * FROM capacity"), x=5, failing_x=6, failing_limit="errors")
        self.assertRegex(first.stdout + first.stderr, "takes .*5")
        sent = len(server.requests)
        self.assertEqual(self.collect(*flags).stdout, first.stdout)
        self.assertEqual(len(server.requests), sent)

    def test_search_and_capacity_agree_on_whether_a_rate_was_served(self):
        """100 requests at 1000 a second take 0.1 s, and chance explains 1.1 + 2.5 / 10 times that."""
        flags = ["http", "--url", self.serve().url, "--osl", 2, "--search", "rate", "--rates", 1000, "--max-load", 1000,
                 "--request-count", 100, "--slo-ttft-ms", 90000, "--slo-tpot-ms", 90000]
        self.collect(*flags, "--no-import")
        (path,) = self.dir.rglob("r1000-s1.jsonl")
        measured = self.record("r1000-s1")
        for duration, decoding_ms, served in ((0.125, 0, True), (0.134, 0, True), (0.136, 0, False), (0.145, 6, True),
                                              (0.149, 6, False), (0.16, 20, False), (0.3, 20, False)):
            with self.subTest(duration):
                shutil.rmtree(path.parent)
                self.db.unlink(missing_ok=True)
                self.write(path, {**measured, "duration": duration, "request_throughput": 100 / duration,
                                  "mean_e2e_latency_ms": measured["mean_ttft_ms"] + decoding_ms})
                self.benchdb("import", path)
                proven = self.json("report", "capacity", "--slo-ttft-ms", 90000, "--slo-tpot-ms", 90000)[0]["x"]
                said = self.collect(*flags, "--no-import").stderr
                self.assertEqual((proven == 1000, "takes at least 1000" in said), (served, served))


class Paired(Collecting):
    def test_servers_take_turns_on_the_same_prompts(self):
        turns = []

        def answering(name, pause):
            return self.serve(lambda request: (turns.append(name), time.sleep(pause), request.answer()))
        old, new = answering("old", 0.01), answering("new", 0.06)
        said = self.collect("http", "--url", old.url, "--config", "old", "--against", f"new={new.url}", "--osl", 2,
                            "--concurrencies", 2, "--endpoint", "completions").stdout
        self.assertGreaterEqual(len(list(itertools.groupby(turns))), 5)
        self.assertEqual(*(sorted(request.body["prompt"] for request in server.requests[-10:])
                           for server in (old, new)))
        self.assertIn("worse", said)

    def test_drifting_server_against_itself_gets_a_verdict_in_at_most_one_row_of_20(self):
        """The drift is far above the machine's noise, which would get a verdict now and then by chance."""
        for load in range(7, 17):
            server = self.serve(lambda request, load=load: (time.sleep(request.number / load / 150), request.answer()))
            self.collect("http", "--url", server.url, "--config", "a", "--against", f"b={server.url}", "--osl", 2,
                         "--concurrencies", load, "--request-count", load, "--endpoint", "completions", "--isl", 8)
        self.assertGreater(self.value("SELECT min(median_ttft_ms_max / median_ttft_ms_min) FROM points"), 1.3)
        rows = self.json("compare", "config=a", "config=b", "--metrics", "median_ttft_ms,output_throughput")
        self.assertEqual(len(rows), 20)
        self.assertLessEqual(sum(row["verdict"] in ("better", "worse") for row in rows), 1)

    def test_stable_stops_early_only_where_the_repeats_agree(self):
        rng = random.Random(1)
        for config, pause, limit in (("calm", lambda: 0.03, 60), ("wild", lambda: rng.uniform(0, 0.03), 0.1)):
            server = self.serve(lambda request: (time.sleep(pause()), request.answer()))
            self.collect("http", "--url", server.url, "--config", config, "--osl", 2, "--concurrencies", 2,
                         "--stable", limit, "--repeats", 7)
        calm, wild = self.column("SELECT n FROM points ORDER BY config")
        self.assertTrue(3 <= calm < wild == 7, (calm, wild))


class Metrics(Collecting):
    def sweep(self, metrics, *flags):
        server = self.serve(lambda request: (time.sleep(0.15), request.answer()))
        server.metrics = metrics and (lambda: metrics(len(server.requests)))
        self.collect("http", "--url", server.url, "--osl", 2, "--concurrencies", 1, "--force", *flags)

    def test_each_engine_has_the_common_names(self):
        for running, waiting, usage in (
                ("vllm:num_requests_running", "vllm:num_requests_waiting", "vllm:kv_cache_usage_perc"),
                ("sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:token_usage"),
                ("llamacpp:requests_processing", "llamacpp:requests_deferred", "llamacpp:kv_cache_usage_ratio"),
                ("trtllm_num_requests_running", "trtllm_num_requests_waiting", "trtllm_kv_cache_utilization")):
            with self.subTest(running):
                self.sweep(lambda _: f'# HELP\n{running}{{model="a b}}"}} 3\n{waiting} 9.0\n{usage} 9.7e-1\n')
                self.expect(self.row("SELECT * FROM server_health"), max_running=3, max_waiting=9, max_kv_usage=0.97)
                self.assertEqual(self.count("checks WHERE code IN ('server_queue', 'kv_full')"), 2)

    def test_counters_cover_the_run_alone_and_tell_why_a_limit_broke(self):
        self.sweep(lambda served: f"vllm:num_preemptions_total {1000 + served}\nvllm:num_requests_running 1\n")
        self.assertEqual(self.value("SELECT preemptions FROM server_health"), 10)
        self.expect(self.json("report", "capacity", "--slo-ttft-ms", 100)[0], failing_limit="ttft",
                    failing_cause="preempted")

    def test_server_without_metrics_is_no_error(self):
        self.sweep(None)
        self.sweep(lambda _: "vllm:num_requests_running 1\n", "--no-server-metrics", "--config", "other")
        self.assertEqual((self.count("runs"), self.count("server_health")), (2, 0))

    def test_export_of_aiperf_is_read_with_its_run(self):
        self.write("r/profile_export_aiperf.json", aiperf())
        self.write("r/server_metrics_export.jsonl", server_metrics(
            (1772398800 + step / 2, {"dynamo_component_gpu_cache_usage_percent": step / 10}) for step in range(4)))
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM server_health"), max_kv_usage=0.3)
