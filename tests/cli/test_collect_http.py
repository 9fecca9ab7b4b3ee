"""`collect http`, against mock servers. Accuracy is for tests/bench/client_accuracy.py to judge."""

import itertools
import json
import resource
import shutil
import signal
import ssl
import statistics
import subprocess
import threading
import time
import unittest

from collecting import Collecting, state_of
from mock_server import prompt_of

# One trial request comes first, and then the measured ones.
PLAIN = ["--endpoint", "completions", "--warmup", 0]


class Http(Collecting):
    def http(self, server, *args, **options):
        return self.collect(*self.words(server.url, *args), **options)

    def words(self, url, *args):
        loads = [] if "--rates" in args else ["--concurrencies", 1]
        return ["http", "--url", url, "--isl", 41, "--osl", 4, "--request-count", 4, *loads, *args]

    def serve_https(self, *respond):
        """Its certificate is cert.pem."""
        subprocess.run("openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1".split(), cwd=self.dir, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.dir / "cert.pem", self.dir / "key.pem")
        server = self.serve(*respond, tls=tls)
        server.url = server.url.replace("http", "https")
        return server


class Measuring(Http):
    def test_each_load_and_repeat_is_a_labelled_run(self):
        done = self.http(self.serve(), "--concurrencies", "1,2", "--repeats", 2, "--profile", "l4", "--config", "fp8",
                         "--set", "gpus=2")
        self.assertEqual(self.results(), ["c1-s1.jsonl", "c1-s2.jsonl", "c2-s1.jsonl", "c2-s2.jsonl"])
        self.assertIn("load/fp8/c2-s2: 4 ok, ", done.stderr)
        self.assertEqual(done.stdout, "")
        self.expect(self.row("SELECT * FROM runs WHERE x = 2 AND seed = 2"), tool="benchdb", profile="l4", sweep="load",
                    config="fp8", model="first", concurrency=2, request_rate=None, isl=41, osl=4, completed=4,
                    total_output_tokens=16, gpus=2)
        self.assertEqual(self.count("requests WHERE status = 'ok'"), 16)

    def test_no_import_makes_no_warehouse(self):
        self.http(self.serve(), "--no-import")
        self.assertEqual((self.results(), self.db.exists()), (["c1-s1.jsonl"], False))

    def test_statistics_follow_from_the_requests(self):
        self.http(self.scripted(30, 5), "--concurrencies", 3, "--request-count", 9)
        record = self.record("c3-s1")
        ttfts, latencies = record["ttfts"], record["latencies"]
        self.assertGreaterEqual(min(ttfts), 0.030)
        self.assertGreaterEqual(min(latencies), 0.045)
        self.expect(record, rel=1e-3, median_ttft_ms=statistics.median(ttfts) * 1000,
                    mean_e2e_latency_ms=statistics.mean(latencies) * 1000,
                    mean_tpot_ms=(sum(latencies) - sum(ttfts)) / 9 / 3 * 1000,
                    mean_itl_ms=statistics.mean(itertools.chain(*record["itls"])) * 1000,
                    output_throughput=36 / record["duration"])

    def test_thousand_streams_are_in_flight_despite_a_low_soft_limit_on_files(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        server = self.scripted(3000, 1)
        self.http(server, *PLAIN, "--concurrencies", 1000, "--request-count", 1100,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard)))
        self.expect(self.record("c1000-s1"), completed=1100, failed=0)
        self.assertEqual(json.loads(server.communicate()[0])["most_streams"], 1000)

    def test_running_out_of_files_is_not_blamed_on_the_server(self):
        done = self.http(self.scripted(1000, 1), *PLAIN, "--concurrencies", 100, "--request-count", 100, status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
        self.assertIn("ulimit", done.stderr)
        self.assertEqual(self.results(), [])

    def test_warmup_is_sent_but_not_measured(self):
        server = self.serve()
        self.http(server, *PLAIN, "--warmup", 3)
        self.assertEqual((len(server.requests), len(self.record("c1-s1")["ttfts"])), (1 + 3 + 4, 4))

    def test_arrivals_are_poisson_at_the_exact_rate_and_fixed_by_the_seed(self):
        server = self.scripted(1, 1)
        self.http(server, "--rates", 500.5, "--request-count", 400, "--repeats", 2)
        starts, other_seed = (self.record(f"r500.5-s{seed}")["start_times"] for seed in (1, 2))
        gaps = [later - earlier for earlier, later in zip(starts, starts[1:])]
        self.assertAlmostEqual(statistics.mean(gaps) * 500.5, 1, places=4)
        self.assertAlmostEqual(statistics.stdev(gaps) * 500.5, 1, delta=0.2)
        self.assertGreater(max(abs(a - b) for a, b in zip(starts, other_seed)), 0.001)
        self.http(server, "--rates", 500.5, "--request-count", 400, "--force")
        self.assertLess(max(abs(a - b) for a, b in zip(starts, self.record("r500.5-s1")["start_times"])), 1e-6)

    def test_stalled_client_counts_from_when_a_request_was_due_and_warns(self):
        server = self.serve()
        with open(self.dir / "messages", "w") as messages:
            process = self.start(*self.words(server.url, *PLAIN, "--rates", 50, "--request-count", 50), stderr=messages)
        self.wait_until(lambda: len(server.requests) > 1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(60), 0)
        self.assertGreater(self.record("r50-s1")["ttfts"][-1], 0.5)  # due at 0.98 s, and sent after 1.5 s
        self.assertIn("the client fell behind", (self.dir / "messages").read_text())

    def test_cached_tokens_are_kept(self):
        self.http(self.serve(lambda request: request.answer(prompt_tokens_details={"cached_tokens": 5})))
        self.assertEqual(self.record("c1-s1")["total_cached_tokens"], 20)

    def test_short_replies_are_counted_as_they_came_and_noted(self):
        self.assertIn("replies had 2.0 tokens", self.http(self.serve(lambda request: request.answer(2))).stderr)
        self.assertEqual(self.record("c1-s1")["output_lens"], [2] * 4)

    def test_server_without_usage_gives_latencies_but_no_token_figures(self):
        done = self.http(self.serve(lambda request: (request.tokens(4), request.event("[DONE]"))))
        self.assertIn("reports no usage", done.stderr)
        self.assertEqual(self.count("runs WHERE median_ttft_ms > 0 AND output_throughput IS NULL"), 1)


class Stalling(Http):
    """The client is stopped while tokens come, for far longer than any of the machine's own hiccups."""

    def stall(self, serve, tokens_meanwhile):
        """The record of one request with two tokens, and the time between its arrival and its first token."""
        sent = []

        def respond(request):
            if request.number == 1:
                return request.answer()
            arrived = time.monotonic()
            self.wait_until(lambda: state_of(process.pid) == "S")  # and not in the middle of a read
            process.send_signal(signal.SIGSTOP)
            self.wait_until(lambda: state_of(process.pid) == "T")
            request.tokens(0)
            for index in range(2):
                time.sleep(0.2)
                request.event({"choices": [{"text": "a"}]})
                sent.append(time.monotonic() - arrived)
                if index + 1 == tokens_meanwhile:
                    time.sleep(2)
                    process.send_signal(signal.SIGCONT)
                    time.sleep(0.8)
            request.event({"choices": [], "usage": {"prompt_tokens": 41, "completion_tokens": 2}})
            request.event("[DONE]")

        self.env["CURL_CA_BUNDLE"] = str(self.dir / "cert.pem")
        process = self.start(*self.words(serve(respond).url, *PLAIN, "--osl", 2, "--request-count", 1))
        self.assertEqual(process.wait(60), 0)
        return self.record("c1-s1"), sent[0]

    def test_token_has_the_time_at_which_it_came_and_not_at_which_it_was_read(self):
        record, first_s = self.stall(self.serve, 1)
        self.assertAlmostEqual(record["ttfts"][0], first_s, delta=1)
        self.assertLess(record["client_lag_p99_ms"], 1000)

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
    def test_the_same_holds_under_tls(self):
        record, first_s = self.stall(self.serve_https, 1)
        self.assertAlmostEqual(record["ttfts"][0], first_s, delta=1)

    def test_token_whose_stamp_the_next_one_overwrote_is_within_the_stated_lag(self):
        record, first_s = self.stall(self.serve, 2)
        self.assertGreaterEqual(record["client_lag_p99_ms"], 200)
        self.assertLess(record["ttfts"][0] - record["client_lag_p99_ms"] / 1000, first_s + 0.1)


class Prompts(Http):
    def test_completions_sends_exactly_isl_token_ids(self):
        server = self.serve()
        self.http(server, *PLAIN)
        self.assertEqual({(r.path, len(r.body["prompt"]), type(r.body["prompt"][0])) for r in server.requests},
                         {("/v1/completions", 41, int)})

    def test_chat_length_is_calibrated_against_the_servers_count(self):
        self.http(self.serve(), "--isl", 1001)
        self.assertEqual(self.record("c1-s1")["input_lens"], [1001] * 4)

    def test_length_shorter_than_the_template_is_noted(self):
        self.assertIn("prompts will have 17 tokens, not 5", self.http(self.serve(), "--isl", 5).stderr)

    def test_stddev_spreads_the_lengths_and_makes_a_variant(self):
        self.http(self.scripted(0, 0), *PLAIN, "--isl", 200, "--stddev", 20, "--request-count", 400)
        record = self.record("c1-s1")
        self.assertAlmostEqual(statistics.mean(record["input_lens"]), 200, delta=4)
        self.assertAlmostEqual(statistics.stdev(record["input_lens"]), 20, delta=3)
        self.assertEqual(record["variant"], {"endpoint": "completions", "stddev": 20})

    def test_no_two_prompts_begin_alike_even_in_a_later_sweep(self):
        server = self.serve()
        for endpoint in ("chat", "chat", "completions", "completions"):
            self.http(server, "--endpoint", endpoint, "--concurrencies", "2,4", "--request-count", 120, "--force")
        self.assertEqual(len({tuple(prompt_of(r.body)[:4]) for r in server.requests}), len(server.requests))

    def test_server_that_refuses_ids_gets_words(self):
        def respond(request):
            return request.answer() if isinstance(request.body["prompt"], str) else request.whole(400, {"error": "no"})

        self.assertIn("refuses token ids", self.http(self.serve(respond), *PLAIN, "--isl", 40).stderr)
        self.expect(self.record("c1-s1"), input_lens=[40] * 4, variant={"endpoint": "completions", "input": "words"})

    def test_extra_body_adds_and_removes_members_but_is_not_written(self):
        server = self.serve()
        self.http(server, "--extra-body", '{"ignore_eos": null, "user": "PRIVATE"}')
        self.assertEqual({(r.body["user"], "ignore_eos" in r.body) for r in server.requests}, {("PRIVATE", False)})
        self.assertIn("extra_body", self.record("c1-s1")["variant"])
        self.assertNotIn("PRIVATE", str(self.record("c1-s1")))

    def test_url_may_end_in_v1_or_an_endpoint(self):
        server = self.serve()
        for ending in ("/", "/v1", "/v1/", "/v1/chat/completions"):
            self.collect(*self.words(server.url + ending, "--force"), env={"http_proxy": self.serve(None).url})
        self.assertEqual({request.path for request in server.requests}, {"/v1/chat/completions"})


class Failing(Http):
    def test_failed_requests_keep_their_cause(self):
        release = threading.Event()
        self.addCleanup(release.set)
        faults = {2: lambda request: request.whole(503, {"error": {"message": "busy"}}),
                  3: lambda request: (request.tokens(2), request.event({"error": {"message": "engine died"}})),
                  4: lambda request: request.tokens(2),
                  5: lambda request: (request.tokens(2), release.wait(60))}
        server = self.serve(lambda request: faults.get(request.number, type(request).answer)(request))
        self.assertIn("4 of 5 requests failed", self.http(server, *PLAIN, "--request-count", 5, "--timeout", 2).stderr)
        self.assertEqual(self.column("SELECT error FROM requests ORDER BY seq"),
                         ["HTTP 503: busy", "engine died", "the stream was cut before its end", "timed out after 2 s",
                          None])
        self.expect(self.row("SELECT * FROM runs"), completed=1, failed=4, total_output_tokens=4)

    def test_connection_that_the_server_closes_late_costs_no_request(self):
        def respond(request):  # as llama.cpp does: it promises to keep the connection, and doesn't
            stream = b'data: {"choices": [{"text": "a"}]}\n\ndata: [DONE]\n\n'
            request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(stream), stream))
            request.rfile.read(1)

        server = self.serve(respond)
        self.http(server, *PLAIN, "--request-count", 20)
        self.assertEqual((self.record("c1-s1")["failed"], len(server.requests)), (0, 1 + 20))

    def test_reply_is_over_at_its_done_however_long_the_body_stays_open(self):
        release = threading.Event()
        self.addCleanup(release.set)
        self.http(self.serve(lambda request: (request.answer(), release.wait(60))), *PLAIN)
        self.expect(self.record("c1-s1"), completed=4)
        self.assertLess(self.record("c1-s1")["duration"], 30)

    def test_short_stream_without_the_servers_usual_ending_was_cut(self):
        self.http(self.serve(lambda r: (r.tokens(2), r.event("[DONE]")) if r.number == 3 else r.answer()), *PLAIN)
        self.expect(self.record("c1-s1"), completed=3, failed=1)

    def test_run_with_no_success_stops_the_sweep_and_keeps_earlier_runs(self):
        server = self.serve(lambda r: r.answer() if r.number <= 5 else r.whole(500, {"message": "out of memory"}))
        done = self.http(server, *PLAIN, "--concurrencies", "1,2,3", status=1)
        self.assertRegex(done.stderr, "c2-s1: every request .* HTTP 500: out of memory")
        self.assertEqual((self.results(), self.count("runs"), len(server.requests)), (["c1-s1.jsonl"], 1, 9))

    def test_server_that_dies_during_a_run_leaves_no_result(self):
        server = self.serve(lambda request: request.answer() if request.number < 4 else request.server.stop())
        self.assertIn("went away", self.http(server, *PLAIN, status=1).stderr)
        self.assertEqual(self.results(), [])

    def test_unreachable_server_is_named_without_its_password(self):
        server = self.serve()
        server.stop()
        done = self.collect(*self.words(server.url.replace("//", "//me:hunter2@")), status=1)
        self.assertIn(f"can't reach {server.url}", done.stderr)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_server_that_lists_no_model_needs_the_flag(self):
        server = self.serve()
        server.models = []
        self.assertIn("--model", self.http(server, status=1).stderr)
        self.http(server, "--model", 'a "b"')
        self.assertEqual(server.requests[-1].body["model"], 'a "b"')

    def test_key_prompts_and_replies_are_never_written(self):
        def respond(request):
            echo = {"error": f"who is {request.headers['Authorization'][7:]}? {json.dumps(request.body)[-60:]}"}
            return request.whole(403, echo) if request.number == 5 else request.answer()

        server = self.serve(respond)
        done = self.http(server, "--isl", 17, env={"OPENAI_API_KEY": "opensesame\n"})
        self.assertEqual({request.headers["Authorization"] for request in server.requests}, {"Bearer opensesame"})
        written = done.stderr.encode() + b"".join(path.read_bytes() for path in self.dir.rglob("*") if path.is_file())
        self.assertIn(b"who is [redacted]", written)
        for private in ("opensesame", "REPLY", *(" ".join(prompt_of(r.body)) for r in server.requests)):
            self.assertNotIn(private.encode(), written)

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
    def test_https_needs_a_trusted_certificate(self):
        server = self.serve_https()
        for env in ({}, {"CURL_CA_BUNDLE": "missing.pem"}):
            self.assertIn("CURL_CA_BUNDLE", self.http(server, status=1, env=env).stderr)
        self.http(server, env={"CURL_CA_BUNDLE": str(self.dir / "cert.pem")})
        self.expect(self.record("c1-s1"), completed=4)

    def test_bad_flags_are_refused_before_any_request(self):
        server = self.serve()
        for flags, said in [(["--concurrencies", "1,x"], '"x"'), (["--concurrencies", "2,2"], "2 twice"),
                            (["--rates", 0], "--rates"), (["--rates", 1, "--concurrencies", 1], "not both"),
                            (["--isl", 1.5], "whole number"), (["--config", "../up"], "folder"),
                            (["--profile", "runs"], "runs"), (["--extra-body", "[]"], "JSON object"),
                            (["--url", "file:///"], "no URL"), (["--out", ""], "--out"),
                            (["--set", "gpus=many"], "gpus")]:
            with self.subTest(flags):
                self.assertIn(said, self.http(server, *flags, status=2).stderr)
        self.assertIn("needs --url", self.collect("http", status=2).stderr)
        self.assertEqual(server.requests, [])


class Resuming(Http):
    def test_signal_keeps_finished_runs_and_the_same_command_does_the_rest(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number):
                release = threading.Event()
                server = self.serve(lambda request: (request.number > 5 and release.wait(60), request.answer()))
                words = self.words(server.url, *PLAIN, "--concurrencies", "1,2", "--config", number.name)
                process = self.start(*words)
                self.wait_until(lambda: len(server.requests) == 7)
                process.send_signal(number)
                self.assertEqual(process.wait(30), 130)
                self.assertEqual(self.column(f"SELECT x FROM runs WHERE config = '{number.name}'"), [1])
                release.set()
                self.collect(*words)
                self.assertEqual(len(server.requests), 7 + 1 + 4)
                self.assertEqual(self.count(f"runs WHERE config = '{number.name}'"), 2)

    def test_finished_sweep_is_imported_without_its_server(self):
        server = self.serve()
        self.http(server, "--no-import")
        server.stop()
        self.assertIn("1 of 1 run already finished", self.http(server).stderr)
        self.assertEqual(self.count("runs"), 1)

    def test_other_settings_are_refused_by_name_unless_forced(self):
        server = self.serve()
        self.http(server)
        sent = len(server.requests)
        self.assertIn("isl was 41 and is now 51", self.http(server, "--isl", 51, status=1).stderr)
        server.models = ["other"]
        self.assertIn('model was "first" and is now "other"', self.http(server, status=1).stderr)
        self.assertEqual(len(server.requests), sent)
        self.http(server, "--isl", 51, "--force")
        self.expect(self.record("c1-s1"), random_input_len=51, model_id="other")

    def test_another_server_or_a_newer_engine_is_not_taken_for_finished(self):
        server, other = self.serve(), self.serve()
        server.pages = {"/v1/models": {"data": [{"id": "first", "owned_by": "vllm"}]},
                        "/version": {"version": "0.11.0"}}
        self.http(server)
        self.assertIn("its url has changed", self.http(other, status=1).stderr)
        self.assertIn("already finished", self.collect(*self.words(f"localhost:{server.server_port}/v1")).stderr)
        server.pages["/version"]["version"] = "0.12.0"
        self.assertIn('"0.11.0" and is now "0.12.0"', self.http(server, status=1).stderr)
        self.assertNotIn(f":{server.server_port}", str(self.record("c1-s1")))

    def test_foreign_or_broken_file_is_not_taken_for_a_finished_run(self):
        for content in ('{"output_throughput": 5}', '{"tool": "bench'):
            path = self.write("results/runs/default/load/default/c1-s1.jsonl", content)
            self.assertIn("--force", self.http(self.serve(), status=1).stderr)
            self.assertEqual(path.read_text(), content)
