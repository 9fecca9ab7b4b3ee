"""`collect http` for embeddings, scores and images, under a cap, and what it learns of the server."""

import base64
import json
import struct
import zlib

from collecting import Collecting
from mock_server import Request
from synthetic import lines


def answer_batch(request, short_by=0):
    """A word is a token, and each text has two more. A query is part of every document's pair."""
    texts = request.body.get("input") or [f"{request.body['query']} {text}" for text in request.body["documents"]]
    tokens = sum(len(text.split()) + 2 for text in texts)
    key, result = ("data", {"embedding": [0.5]}) if "input" in request.body else ("results", {"relevance_score": 1})
    request.whole(200, {key: [result] * (len(texts) - short_by), "usage": {"total_tokens": tokens}})


class Endpoints(Collecting):
    def http(self, server, *flags, load=("--concurrencies", 1), **options):
        return self.collect("http", "--url", server.url, *load, "--request-count", 4, "--warmup", 0, *flags,
                            **options).stderr

    def bodies(self, server, count=4):
        return [request.body for request in server.requests[-count:]]

    def vllm(self, respond=Request.answer, version="0.11.2"):
        server = self.serve(respond)
        server.pages = {"/v1/models": {"data": [{"id": "m", "owned_by": "vllm", "max_model_len": 4096}]},
                        "/version": {"version": version}}
        return server


class Batches(Endpoints):
    def test_each_text_has_isl_tokens_and_a_request_has_only_a_latency(self):
        for endpoint, key, variant in (("embeddings", "input", "embedding"), ("rerank", "documents", "rerank")):
            server = self.serve(answer_batch)
            said = self.http(server, "--endpoint", endpoint, "--batch-size", 3, "--isl", 50, "--sweep", endpoint)
            self.assertRegex(said, "4 ok, .* requests/s, e2e")
            self.assertEqual({request.path for request in server.requests}, {f"/v1/{endpoint}"})
            self.assertEqual(len({text for body in self.bodies(server) for text in body[key]}), 12)
            self.assertFalse({"stream", "max_tokens"} & set(server.requests[-1].body))
            run = self.row(f"SELECT * FROM runs WHERE sweep = '{endpoint}'")
            self.expect(run, isl=150, osl=None, total_input_tokens=600, total_throughput=600 / run["duration_s"],
                        output_throughput=None, median_ttft_ms=None, variant=f"endpoint={variant} texts=3")
        self.assertEqual(self.count("requests WHERE status = 'ok' AND e2e_ms > 0 AND ttft_ms IS NULL"), 8)

    def test_own_texts_fill_the_batches_in_order(self):
        server = self.serve(answer_batch)
        texts = self.write("texts.txt", "".join(f"t{index}\n" for index in range(30)))
        self.http(server, "--endpoint", "rerank", "--batch-size", 2, "--prompts", texts, "--repeats", 2)
        self.assertEqual([[body["query"], *body["documents"]] for body in self.bodies(server, 8)],
                         [[f"t{3 * request + index}" for index in range(3)] for request in range(8)])

    def test_reply_with_too_few_results_has_failed(self):
        server = self.serve(lambda request: answer_batch(request, request.number == 4))
        self.http(server, "--endpoint", "embeddings", "--batch-size", 3, "--isl", 8)
        self.assertEqual(self.column("SELECT error FROM requests WHERE status != 'ok'"),
                         ["the reply has 2 results for 3 texts"])

    def test_missing_endpoint_or_another_shape_stops_the_sweep_and_keeps_finished_runs(self):
        server = self.serve(answer_batch)
        self.http(server, "--endpoint", "embeddings", "--no-import")
        for status, answer, said in ((404, {"detail": "Not Found"}, "at /v1/embeddings"),
                                     (200, {"embeddings": [[0.5]]}, "not in the shape of the embeddings API")):
            server.respond = lambda request: request.whole(status, answer)
            self.assertIn(said, self.http(server, "--endpoint", "embeddings", "--concurrencies", "1,2", status=1))
            self.assertEqual((self.results(), self.count("runs")), (["c1-s1.jsonl"], 1))

    def test_search_goes_by_the_limit_on_the_whole_request(self):
        server = self.serve(answer_batch)
        search = ("--search", "concurrency", "--max-load", 2)
        self.assertIn("--slo-e2e-ms", self.http(server, "--endpoint", "embeddings", load=search, status=1))
        self.assertIn("takes at least a concurrency of 2",
                      self.http(server, "--endpoint", "embeddings", "--slo-e2e-ms", 60000, load=search))

    def test_flags_without_an_effect_are_refused(self):
        server = self.serve()
        for flags, said in ((["--batch-size", 2], "embeddings or rerank"), (["--image-size", "8x8"], "needs --images"),
                            (["--endpoint", "rerank", "--osl", 4], "chat or completions"),
                            (["--endpoint", "completions", "--images", 1], "--endpoint chat"),
                            (["--images", 1, "--image-size", "8x"], "WIDTHxHEIGHT"),
                            (["--images", 1, "--image-size", "9000x8"], "8192"),
                            (["--images", 2, "--image-size", "8000x8000"], "100 million"),
                            (["--endpoint", "rerank", "--batch-size", 99999], "tokens in all"),
                            (["--max-concurrency", 2], "beside a rate"), (["--prompt-column", "q"], "needs --prompts")):
            self.assertIn(said, self.http(server, *flags, status=2))
        self.assertEqual(server.requests, [])


class Images(Endpoints):
    def size_of(self, url):
        """Reads the PNG as its specification has it."""
        png = base64.b64decode(url.removeprefix("data:image/png;base64,"), validate=True)
        self.assertEqual(png[:8], b"\x89PNG\r\n\x1a\n")
        chunks, at = {}, 8
        while at < len(png):
            end = at + 8 + int.from_bytes(png[at:at + 4], "big")
            self.assertEqual(zlib.crc32(png[at + 4:end]), int.from_bytes(png[end:end + 4], "big"))
            chunks[png[at + 4:at + 8]], at = png[at + 8:end], end + 4
        self.assertEqual(list(chunks), [b"IHDR", b"PLTE", b"IDAT", b"IEND"])
        width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
        self.assertEqual(zlib.decompress(chunks[b"IDAT"])[::width + 1], bytes(height))
        return width, height

    def test_images_are_valid_differ_and_come_on_top_of_isl(self):
        def respond(request):
            images = json.dumps(request.body).count("data:image")
            request.answer(prompt_tokens=request.length() + 100 * images)

        for width in (31, 32, 33):  # each way that base64 can end
            server = self.serve(respond)
            said = self.http(server, "--images", 2, "--image-size", f"{width}x1", "--isl", 41, "--osl", 2, "--force")
            self.assertIn("the images add 200 tokens", said)
            urls = {part["image_url"]["url"] for body in self.bodies(server)
                    for part in body["messages"][0]["content"][1:]}
            self.assertEqual([self.size_of(url) for url in urls], [(width, 1)] * 8)
        self.expect(self.record("c1-s1"), input_lens=[241] * 4, variant={"images": 2, "image_size": "33x1"})
        self.assertFalse([path for path in self.dir.rglob("*.*") if b"base64" in path.read_bytes()])

    def test_they_join_the_last_message_of_each_turn_of_own_conversations(self):
        server = self.serve()
        chat = [{"role": role, "content": role} for role in ("system", "user", "assistant", "user")]
        self.http(server, "--images", 1, "--image-size", "8x9", "--turns", 2, "--osl", 1,
                  "--prompts", self.write("chat.jsonl", {"messages": chat}))
        system, first, reply, second = (message["content"] for message in self.bodies(server)[-1]["messages"])
        self.assertEqual((system, first[0]["text"], reply, second[0]["text"]), ("system", "user", "REPLY", "user"))
        self.assertEqual(self.size_of(second[1]["image_url"]["url"]), (8, 9))
        self.assertNotEqual(first[1], second[1])


class Cap(Endpoints):
    def test_requests_wait_in_the_client_and_latency_counts_from_the_send(self):
        server = self.scripted(100, 1)
        self.http(server, "--max-concurrency", 3, "--request-count", 30, "--osl", 2, load=("--rates", 1000))
        record = self.record("r1000-s1")
        self.assertEqual((json.loads(server.communicate()[0])["most_streams"], record["most_in_flight"]), (3, 3))
        self.assertGreater(record["p99_client_wait_ms"], 850)  # nine rounds of 100 ms, less the 30 ms of arrivals
        self.assertLess(record["median_ttft_ms"], record["median_client_wait_ms"])
        self.expect(self.row("SELECT * FROM runs"), x=1000, request_rate=1000, concurrency=3)
        self.assertEqual(self.count("checks WHERE code = 'client_queue'"), 1)

    def test_another_cap_is_another_run(self):
        server = self.serve()
        self.http(server, "--max-concurrency", 3, load=("--rates", 100))
        self.assertIn("was 3", self.http(server, "--max-concurrency", 4, load=("--rates", 100), status=1))


class Engines(Endpoints):
    def test_each_engine_names_itself_and_the_users_label_wins(self):
        sglang, ollama, other = self.serve(), self.serve(), self.serve()
        sglang.pages = {"/v1/models": {"data": [{"id": "m", "owned_by": "sglang"}]},
                        "/get_server_info": {"version": "0.5.6", "api_key": "planted"}}
        other.pages = {"/api/version": {"version": "0.24.0"}}
        ollama.pages = {**other.pages, "/api/ps": {"models": []}}
        ollama.models = ["m:latest"]
        for config, server in {"a": self.vllm(), "b": sglang, "c": ollama, "d": other}.items():
            self.http(server, "--config", config, "--osl", 2, "--model", "m")
        self.http(self.vllm(), "--config", "e", "--osl", 2, "--set", "framework=dynamo")
        self.assertEqual([tuple(row.values()) for row in
                          self.rows("SELECT framework, framework_version FROM runs ORDER BY config")],
                         [("vllm", "0.11.2"), ("sglang", "0.5.6"), ("ollama", "0.24.0"), (None, None),
                          ("dynamo", "0.11.2")])
        self.assertNotIn(b"planted", self.db.read_bytes())

    def test_what_cannot_fit_is_refused_before_any_request(self):
        server = self.vllm()
        prompts = self.write("p.txt", "short\n" + "word " * 5000)
        trace = self.write("t.jsonl", lines(*({"timestamp": 0, "input_length": length, "output_length": 6}
                                              for length in (10, 10, 4091))))
        for flags, said in ((["--isl", 4000, "--osl", 97], "4097"), (["--prefix-tokens", 4000], "4640"),
                            (["--turns", 7], "last turn needs 4480"), (["--prompts", prompts], "p.txt:2: .* 5128"),
                            (["--trace", trace], "t.jsonl:3: .* 4097")):
            self.assertRegex(self.http(server, *flags, status=1), f"{said} tokens.*holds 4096")
        self.assertEqual(server.requests, [])
        self.http(server, "--isl", 4000, "--osl", 96)

    def test_prompts_that_a_server_cuts_in_silence_are_counted(self):
        prompts = self.write("p.txt", "".join(f"{'word ' * words}\n" for words in (100, 2000, 100, 3000)))
        for flags, cut in ((["--prompts", prompts], 2), (["--prefix-tokens", 2000, "--isl", 41], 4),
                           (["--turns", 4, "--isl", 401], 1)):
            self.http(self.serve(), "--osl", 2, "--force", *flags)
            self.assertNotIn("cut_prompts", self.record("c1-s1"))
            self.http(self.serve(lambda request: request.answer(prompt_tokens=min(request.length(), 1000))),
                      "--osl", 2, "--force", *flags)
            self.assertEqual(self.record("c1-s1")["cut_prompts"], cut)


class Cache(Endpoints):
    def setUp(self):
        super().setUp()
        self.prompts = ["--osl", 2, "--prompts", self.write("p.txt", "one\ntwo\nthree\n"), "--force"]

    def doubts(self):
        return {"cache_unknown", "reused_prompts"} & set(self.record("c1-s1"))

    def test_no_prompt_comes_twice_with_one_salt_and_a_round_shares_its_salt(self):
        server = self.vllm()
        sent = []
        for _ in "first", "again":
            self.http(server, *self.prompts)
            sent += [(body["cache_salt"], body["messages"][0]["content"]) for body in self.bodies(server)]
        self.assertEqual((len(set(sent)), len({salt for salt, _ in sent})), (8, 4))
        self.assertEqual(self.doubts(), set())

    def test_cache_that_may_not_heed_the_salt_is_in_doubt_unless_the_usage_tells(self):
        telling = self.serve(lambda request: request.answer(prompt_tokens_details={"cached_tokens": 0}))
        for server, flags, unknown in ((self.serve(), [], True), (self.vllm(version="0.8.5"), [], True),
                                       (self.vllm(), ["--extra-body", '{"cache_salt": "mine"}'], True),
                                       (telling, [], False)):
            self.http(server, *self.prompts, *flags)
            self.assertEqual(self.doubts(), {"reused_prompts", *["cache_unknown"] * unknown})

    def test_server_that_refuses_the_salt_is_measured_without(self):
        server = self.vllm(lambda r: r.whole(400, {"error": "bad"}) if "cache_salt" in r.body else r.answer())
        self.http(server, *self.prompts)
        self.assertIn("cache_unknown", self.doubts())

    def test_llama_server_may_use_its_cache_only_for_what_the_run_shares(self):
        server = self.serve()
        server.pages = {"/v1/models": {"data": [{"id": "m", "owned_by": "llamacpp"}]}}
        texts = ["a " * 99 + "first", "b " * 99, "a " * 99 + "second", "c " * 99]
        self.http(server, "--osl", 2, "--prompts", self.write("p.txt", "\n".join(texts)))
        self.assertEqual([body["cache_prompt"] for body in self.bodies(server)], [False, False, True, False])

    def test_random_prompts_need_no_salt(self):
        server = self.serve()
        self.http(server, "--osl", 2)
        self.assertEqual((self.doubts(), "cache_salt" in server.requests[-1].body), (set(), False))
