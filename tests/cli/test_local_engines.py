"""What Ollama, llama.cpp and mlx_lm report about one request, and what offline benchmarks print."""

import json

from reading import FORMATS, Reading, block
from synthetic import lines


class OneUser(Reading):
    def test_prompt_speed_and_memory_are_measures(self):
        for name, wanted in (("ollama.log", {"prefill_tok_s": 125}), ("llama-reply.json", {"prefill_tok_s": 800}),
                             ("mlx.log", {"prefill_tok_s": 400, "peak_memory_gb": 4.5})):
            self.run_of(f"local/{name}")
            self.assertEqual({row["name"]: row["value"] for row in self.rows("SELECT * FROM measures")}, wanted)

    def test_ollama_leaves_the_loading_out_of_a_request(self):
        self.expect(self.run_of("local/ollama.log"), tool="ollama", model="example:8b", concurrency=1, mean_ttft_ms=400,
                    mean_tpot_ms=20, mean_e2e_ms=2500, output_throughput=40, total_throughput=60)
        self.assertNotIn(b"synthetic", self.db.read_bytes())

    def test_ollama_blocks_are_repeats_only_under_one_command(self):
        first = (FORMATS / "local/ollama.log").read_text()
        for second, points in ((first, 1), (first.replace("8b", "1b"), 2), (first.replace("prompt\"", "story\""), 2)):
            self.assertEqual(len(self.runs_of("a.log", first + second.replace("400ms", "410ms"))), 2)
            self.assertEqual(self.count("points"), points)

    def test_replies_make_a_run_for_each_model_and_length(self):
        short, small, long = self.runs_of("local/ollama.jsonl")
        self.expect(short, completed=2, mean_ttft_ms=150, mean_tpot_ms=18.75, output_throughput=50)
        self.expect(small, model="example:1b", mean_tpot_ms=5)
        self.expect(long, total_input_tokens=4000, output_throughput=12.5)
        self.assertNotIn(b"synthetic", self.db.read_bytes())

    def test_replies_to_many_clients_give_no_throughput(self):
        run = self.runs_of("conc8.jsonl", (FORMATS / "local/ollama.jsonl").read_text())[0]
        self.expect(run, concurrency=8, output_throughput=None)

    def test_wrapped_reply_takes_the_labels_around_it(self):
        reply = json.loads((FORMATS / "local/llama-reply.json").read_text())
        runs = self.runs_of("a.jsonl", lines(*({"gpu": gpu, "reply": {**reply, "timings": {
            **reply["timings"], "predicted_ms": ms}}} for gpu, ms in (("L4", 4000), ("H100", 1000)))))
        self.assertEqual([(run["hardware"], run["mean_tpot_ms"]) for run in runs], [("l4", 20), ("h100", 5)])

    def test_cached_prompt_counts_as_input(self):
        self.expect(self.run_of("local/llama-reply.json"), model="example-8b.gguf", total_input_tokens=500,
                    mean_tpot_ms=17.5, output_throughput=50)

    def test_llama_cpp_timings_in_each_printed_form(self):
        text = (FORMATS / "local/llama-cli.log").read_text()
        for prefix in ("llama_perf_context_print", "llama_print_timings", "common_perf_print"):
            self.expect(self.run_of("a.log", text.replace("llama_perf_context_print", prefix)), model="example-8b.gguf",
                        mean_ttft_ms=250, mean_tpot_ms=25, total_output_tokens=200, output_throughput=200 / 5.225)
        self.expect(self.run_of("a.log", "[ Prompt: 900.0 t/s | Generation: 62.5 t/s ]\n"), mean_tpot_ms=16,
                    output_throughput=None)

    def test_timings_in_a_servers_log_or_beside_a_benchmark_are_no_run(self):
        text = (FORMATS / "local/llama-cli.log").read_text()
        self.write("r/nohup.out", "main: server is listening on 127.0.0.1:8080\n" + text)
        self.write("r/bench.log", text + block(4, 90))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT tool FROM runs"), ["vllm"])

    def test_mlx_prompt_speed_gives_ttft(self):
        self.expect(self.run_of("local/mlx.log"), model="example/model-8b-4bit", mean_ttft_ms=250, mean_tpot_ms=12.5,
                    output_throughput=75)

    def test_trials_of_mlx_benchmark_are_repeats(self):
        self.runs_of("a.log", "Timing with prompt_tokens=512, generation_tokens=100, batch_size=1.\n" + "".join(
            f"Trial {i}:  prompt_tps=1024.000, generation_tps={i}0.000, peak_memory=4.100\n" for i in (4, 5, 8)))
        self.expect(self.row("SELECT * FROM points"), n=3, mean_ttft_ms=500, mean_tpot_ms=20)


class Benchmarks(Reading):
    def test_vllm_throughput_and_latency_take_their_arguments(self):
        throughput, latency = self.runs_of("printed/vllm-offline.log")
        self.expect(throughput, kind="offline", tp=2, isl=512, completed=100, total_throughput=3200,
                    output_throughput=640)
        self.expect(latency, x=8, mean_e2e_ms=2000, p99_e2e_ms=2200, output_throughput=8 * 128 / 2)
        self.assertNotIn(b"synthetic", self.db.read_bytes())

    def test_name_of_a_latency_file_gives_its_batch(self):
        self.expect(self.run_of("m_bs4_in100_out50.json", {"avg_latency": 0.5, "latencies": [0.5]}), x=4,
                    output_throughput=400, total_throughput=1200)

    def test_sizes_of_sglangs_batch_follow_from_its_speeds(self):
        self.expect(self.run_of("printed/sglang-batch.log"), batch_size=4, isl=512, osl=16, mean_ttft_ms=200,
                    mean_tpot_ms=20, output_throughput=128, total_throughput=4224)
        self.assertIn("read 1 of 2 rows", self.said)

    def test_lmdeploy_has_its_times_in_seconds(self):
        self.expect(self.run_of("printed/lmdeploy.log"), concurrency=16, completed=100, failed=2, output_throughput=400,
                    median_ttft_ms=200, p99_tpot_ms=50, p90_e2e_ms=None, total_throughput=1000)

    def test_ais_bench_printed_and_saved_is_one_run(self):
        for name in ("printed/ais_bench.log", "tools/ais_bench/set.json"):
            self.expect(self.run_of(name), concurrency=4, duration_s=20.0005, failed=2, output_throughput=199.995,
                        median_ttft_ms=151.2, mean_tpot_ms=18)
        self.benchdb("import", FORMATS / "printed/ais_bench.log")
        self.assertEqual(self.count("current_runs"), 1)
