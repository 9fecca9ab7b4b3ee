"""What `collect http` sends: prompt files, prefixes, conversations and traces."""

import json
import signal
import time

from collecting import Collecting
from mock_server import prompt_of
from synthetic import lines

TEXTS = [f"planted question number {index} asks something" for index in range(40)]


class Workloads(Collecting):
    def send(self, *flags, count=6, server=None, load=("--concurrencies", 1), **options):
        """The bodies of the measured requests."""
        self.server = server or self.serve()
        self.said = self.collect("http", "--url", self.server.url, "--force", *load,
                                 *(("--request-count", count) if count else ()), *flags, **options).stderr
        return [request.body for request in self.server.requests][-(count or 0):]

    def assert_nothing_stored(self):
        for path in [self.db, *(self.dir / "results").rglob("*.*")]:
            self.assertNotIn(b"planted", path.read_bytes(), path)

    def test_every_layout_of_a_prompt_file_is_sent_and_not_stored(self):
        layouts = {"a.txt": "\n".join(TEXTS), "b.jsonl": lines(*({"prompt": text} for text in TEXTS)),
                   "c.jsonl": lines(*({"messages": [{"role": "user", "content": text}]} for text in TEXTS)),
                   "d.json": [{"conversations": [{"from": "human", "value": text}, {"from": "gpt", "value": "So."}]}
                              for text in TEXTS]}
        for name, content in layouts.items():
            with self.subTest(name):
                sent = [body["messages"][0]["content"]
                        for body in self.send("--prompts", self.write(name, content), "--osl", 3, "--warmup", 2)]
                self.assertEqual(len(set(sent) & set(TEXTS)), 6)
                earlier = [" ".join(prompt_of(request.body)) for request in self.server.requests[:-6]]
                self.assertFalse(set(earlier) & set(sent))
                self.assert_nothing_stored()

    def test_prompts_come_as_written_from_any_table_or_field(self):
        texts = ['red; then "blue", or | not', "two\n\nlines"]
        cells = ['"red; then ""blue"", or | not"', '"two\r\n\r\nlines"']
        chats = [[{"role": "user", "content": text}, {"role": "assistant", "content": "So."}] for text in texts]
        for name, content, *flags in (
                ("one.csv", f"Prompt\r\n{cells[0]}\r\n\r\n{cells[1]}\r\n"),
                ("excel.csv", f"\ufefftext;prompt\nno;{cells[0]}\nno;\nno;{cells[1]}"),
                ("named.tsv", f"prompt\tMy Question\nno\t{cells[0]}\nno\t{cells[1]}\n", "My Question"),
                ("named.jsonl", lines(*({"prompt": "no", "q": text} for text in (texts[0], "", texts[1]))), "q"),
                ("deep.json", [{"data": {"chat": chat}} for chat in chats], "data.chat"),
                ("finished.jsonl", lines(*({"messages": chat} for chat in chats))),
                ("alpaca.json", [{"instruction": texts[0], "input": "", "output": "So.", "text": "no"},
                                 {"instruction": "two", "input": "lines", "output": "So."}])):
            with self.subTest(name):
                bodies = self.send("--prompts", self.write(name, content), "--osl", 2,
                                   *(["--prompt-column", *flags] if flags else []), count=2)
                self.assertEqual([body["messages"] for body in bodies], [chat[:1] for chat in chats])

    def test_long_document_in_a_cell_is_one_prompt(self):
        text = "a line\n" * 300000 + "end"
        bodies = self.send("--prompts", self.write("p.csv", f'prompt\n"{text}"\nshort\n'), "--osl", 2, count=2)
        self.assertTrue([body["messages"][0]["content"] for body in bodies] == [text, "short"])

    def test_file_without_a_known_prompt_names_its_fields(self):
        for name, content, flags, said in (("a.csv", "id,question\n1,planted\n", [], "a.csv:1: .*of id, question"),
                                           ("b.jsonl", {"id": 1, "q": "planted"}, ["--prompt-column", "p"], "of id, q"),
                                           ("c.csv", "id,prompt\n1,planted, too\n", [], "c.csv:2: .*needs quotes"),
                                           ("d.csv", b"prompt\ncaf\xe9\n", [], "d.csv:2: .*UTF-8")):
            self.assertEqual(self.send("--prompts", self.write(name, content), *flags, status=1), [])
            self.assertRegex(self.said, said)
            self.assertNotIn("planted", self.said)

    def test_prompts_that_run_out_are_used_again_with_a_finding(self):
        self.send("--prompts", self.write("p.txt", "\n".join(TEXTS[:3])), "--osl", 3)
        self.assertEqual(self.count("checks WHERE code = 'reused_prompts'"), 1)

    def test_bad_file_is_named_with_its_line_before_any_load(self):
        for flag, text in (("--prompts", '{"prompt": "a"}\n{"prompt": 7}\n'),
                           ("--trace", lines({"timestamp": 0, "input_length": 9, "output_length": 2},
                                             {"timestamp": 5, "input_length": -1, "output_length": 2}))):
            self.assertEqual(self.send(flag, self.write("bad.jsonl", text), count=0, load=(), status=(1, 2)), [])
            self.assertIn("bad.jsonl:2:", self.said)

    def test_prefixes_are_shared_within_their_groups(self):
        prompts = [body["prompt"] for body in self.send("--endpoint", "completions", "--isl", 20, "--osl", 2,
                                                        "--prefix-tokens", 30, "--prefix-groups", 2, count=12)]
        self.assertEqual({len(prompt) for prompt in prompts}, {50})
        self.assertEqual(len({tuple(prompt[:30]) for prompt in prompts}), 2)
        self.assertEqual(len({tuple(prompt[30:]) for prompt in prompts}), 12)
        self.assertIn("prefix", self.value("SELECT variant FROM runs"))

    def test_turns_carry_the_real_replies(self):
        first, second, third = (body["messages"] for body in self.send("--turns", 3, "--isl", 40, "--osl", 2, count=3))
        self.assertEqual((second[:1], third[:3]), (first, second))
        self.assertEqual(second[1], {"role": "assistant", "content": "REPLYREPLY"})

    def test_trace_is_replayed_with_its_window_speed_and_blocks(self):
        arrivals = []
        server = self.serve(lambda request: (arrivals.append(time.monotonic()), request.answer()))
        trace = self.write("t.jsonl", lines(*(
            {"timestamp": 4 * index, "input_length": 32, "output_length": 2 + index, "hash_ids": [7, 100 + index]}
            for index in range(6))))
        bodies = self.send("--trace", trace, "--trace-time-unit", "s", "--trace-block-tokens", 16, "--trace-from", 3,
                           "--trace-to", 13, "--speed", 8, "--endpoint", "completions",
                           count=0, load=(), server=server)[-3:]
        self.assertEqual([body["max_tokens"] for body in bodies], [3, 4, 5])
        self.assertEqual([len({tuple(body["prompt"][:length]) for body in bodies}) for length in (16, 32)], [1, 3])
        self.assertEqual([round(start, 2) for start in self.column("SELECT start_s FROM requests")], [0, 0.5, 1])

    def test_trace_request_over_the_context_is_one_failure(self):
        server = self.serve(lambda request: request.whole(400, {"error": {"message": "over the context"}})
                            if len(prompt_of(request.body)) > 500 else request.answer())
        trace = self.write("azure.csv", "TIMESTAMP,ContextTokens,GeneratedTokens\n" + "".join(
            f"2023-11-16 18:15:46.{index}00,{length},2\n" for index, length in enumerate((900, 20, 30))))
        self.send("--trace", trace, "--endpoint", "completions", count=0, load=(), server=server)
        self.expect(self.row("SELECT * FROM runs"), completed=2, failed=1)

    def test_reply_lengths_vary_and_bursts_are_recorded(self):
        bodies = self.send("--osl", 20, "--osl-stddev", 5, "--burstiness", 0.3, count=30, load=("--rates", 200))
        self.assertGreater(len({body["max_tokens"] for body in bodies}), 5)
        self.assertRegex(self.value("SELECT variant FROM runs"), "burstiness=0.3 .*osl_stddev=5")

    def test_header_is_sent_to_every_replica_and_not_stored(self):
        replica = self.serve()
        self.send("--header", "X-Team: planted", "--replica", replica.url, "--osl", 2, count=8,
                  load=("--concurrencies", 2))
        self.assertGreaterEqual(min(len(replica.requests), len(self.server.requests)), 3)
        self.assertEqual({request.headers["X-Team"] for request in replica.requests + self.server.requests},
                         {"planted"})
        self.assert_nothing_stored()

    def test_interrupted_duration_keeps_its_requests_and_is_not_finished(self):
        server = self.serve(lambda request: (time.sleep(0.01), request.answer()))
        flags = ["http", "--url", server.url, "--concurrencies", 1, "--osl", 2, "--duration", 600]
        for _ in "first", "again":
            sent = len(server.requests)
            process = self.start(*flags)
            self.wait_until(lambda: len(server.requests) > sent + 30)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), 130)
            self.assertGreater(self.value("SELECT min(completed) FROM current_runs"), 20)
            self.assertGreater(self.count("checks WHERE code = 'cut_short'"), 0)

    def test_tpot_rests_on_every_timed_token_and_a_held_stream_has_none(self):
        def respond(request, pause):
            request.tokens(0)
            for delta in ({"content": "a"}, {"content": ""}, {"reasoning": " "}, {"content": "\n"}, {"content": "b"}):
                events.append(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n")
                if pause:
                    time.sleep(pause)
                    request.wfile.write(events.pop().encode())
            usage = {"choices": [], "usage": {"prompt_tokens": 512, "completion_tokens": 5}}
            request.wfile.write(f"{''.join(events)}data: {json.dumps(usage)}\n\ndata: [DONE]\n\n".encode())
            events.clear()
        events = []
        self.send("--osl", 5, server=self.serve(lambda request: respond(request, 0.02)))
        self.assertGreater(self.value("SELECT median_tpot_ms FROM current_runs"), 17)
        self.send("--osl", 5, server=self.serve(lambda request: respond(request, 0)))
        self.assertIsNone(self.value("SELECT median_tpot_ms FROM current_runs"))
        self.assertEqual(self.count("checks WHERE code = 'one_piece'"), 1)
