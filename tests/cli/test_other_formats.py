"""transformers, batch-bench, llama.cpp, guidellm, LLMPerf and the offline benches: each by formula."""

import json
import re

from harness import EXAMPLES, ROOT, Case, found
from synthetic import batch_row, guidellm, lines, llama_bench, llmperf, transformers_hashed, transformers_scenario


class OtherFormats(Case):
    def run_of(self, record, name="model/r.json"):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write(name, record))
        return self.row("SELECT * FROM runs")

    def test_first_generation_tpot_leaves_prefill_out(self):
        scenario = transformers_scenario("sdpa", [2.0, 2.5, 4.5], [0.5, 0.5])
        run = self.run_of({"model_name": "m", "benchmark_scenarios": [scenario]})
        self.expect(run, tool="transformers", config="sdpa", hardware="a10g", commit_id="abc1234", mean_e2e_ms=3000,
                    mean_tpot_ms=25, median_tpot_ms=20, p99_tpot_ms=None, precision="float16")
        self.assertEqual(json.loads(run["extra"])["samples"]["latency_seconds"], [2.0, 2.5, 4.5])
        self.assertEqual(self.column("SELECT ttft_ms FROM requests"), [500, 500, None])
        self.expect(self.row("SELECT * FROM overview"), runs=1, avg_latency_seconds=3, avg_time_to_first_token=0.5)
        self.expect(self.csv("export", "scenarios")[0], model_name="m", scenario_name="sdpa", latency_seconds_mean=3,
                    gpu_gpu_utilization_mean=80.5, cpu_count=8, sdpa_backend="", latency_seconds_unit="seconds")

    def test_null_parts_and_older_names_do_not_lose_the_file(self):
        scenario = transformers_scenario("eager", [2.0], [0.5])
        scenario["measurements"] = {name.replace("_seconds", ""): m for name, m in scenario["measurements"].items()}
        scenario["gpu_metrics"] = scenario["metadata"]["hardware_info"] = None
        self.expect(self.run_of({"benchmark_scenarios": [scenario]}), mean_e2e_ms=2000, mean_ttft_ms=500, hardware=None)

    def test_second_generation_in_both_forms(self):
        early = {"e2e_latency": [1.0, 2.0], "token_generation_times": [[0.2, 0.5, 1.0], [0.4, 1.0, 2.0]],
                 "decoded_outputs": ["private"]}
        later = {"e2e_latency": [1.0, 2.0], "time_to_first_token": [0.2, 0.4], "inter_token_latency": [0.4, 0.8]}
        for record, model in ((transformers_hashed(early), "model"),
                              (transformers_hashed(later, model_id="a/b"), "a/b")):
            self.expect(self.run_of(record), model=model, mean_ttft_ms=300, mean_tpot_ms=600, output_throughput=4.5,
                        batch_size=2, isl=64, measured_at="2026-03-01T12:00:00Z")
            self.expect(self.json("export", "scenarios")[0], latency_seconds_max=2, tokens_per_second_mean=4.5)
        self.expect(self.run_of(transformers_hashed({"e2e_latency": []}, success=False)), completed=0, mean_e2e_ms=None)

    def test_failed_batch_is_an_error_and_never_the_fastest(self):
        self.write("r/a_batch.json", [batch_row(1, 0, "no memory"), batch_row(2, 100), batch_row(8, 160)])
        self.write("r/b_batch.json", [batch_row(1, 0, "no memory")])
        self.benchdb("import", "r")
        failed, two, eight = self.rows("SELECT * FROM batch_scaling WHERE config = 'a_batch' ORDER BY batch_size")
        self.expect(failed, error="no memory", per_utt_ms=None, speedup=None)
        self.expect(two, speedup=1, variant="backend=cuda clip_s=10")
        self.expect(eight, per_utt_ms=20, utterances_per_s=50, realtime_factor=500, speedup=2.5)
        self.assertEqual(self.count("runs WHERE error NOT NULL"), 2)

    def test_llama_bench_prompt_generation_and_both(self):
        self.expect(self.run_of(llama_bench(500, 0, 0.25)), total_throughput=2000, output_throughput=None,
                    mean_ttft_ms=250,
                    hardware="rtx4090", concurrency=None, batch_size=None, variant=None)
        self.expect(self.run_of(llama_bench(0, 100, 2, n_depth=4096, flash_attn=1)), output_throughput=50,
                    median_tpot_ms=20, mean_ttft_ms=None, variant="depth=4096 flash_attn=1")
        self.expect(self.run_of(llama_bench(300, 100, 2)), total_throughput=200, output_throughput=50,
                    mean_tpot_ms=None)

    def test_killed_llama_bench_keeps_its_whole_rows(self):
        text = "ggml: found 1 device\n[\n" + json.dumps(llama_bench(8, 0, 1), indent=2) + ",\nload: a log line\n{\n"
        self.benchdb("import", self.write("r.json", text), status=1)
        self.assertEqual(self.count("runs"), 1)

    def test_example_tree_has_a_file_for_each_importer(self):
        self.benchdb("import", EXAMPLES, ROOT / "fixtures/formats")
        names = {name for path in found(ROOT, "importers/**/*.c")
                 for name in re.findall(r'\.name = "(.+)"', path.read_text())}
        self.assertEqual(set(self.column("SELECT format FROM sources")), names - {"by-products", "benchdb-output"})

    def test_llama_batched_bench(self):
        row = {"pp": 100, "tg": 50, "pl": 4, "t_pp": 1.0, "t_tg": 4.0, "t": 5.0, "speed_tg": 50.0, "speed": 120.0}
        self.expect(self.run_of(lines(row)), x=4, mean_ttft_ms=1000, output_throughput=40, total_throughput=120)
        self.expect(self.row("SELECT * FROM intvty"), median_intvty=12.5)

    def test_guidellm_in_both_layouts(self):
        for version, strategy, load in ((1, {"type_": "synchronous"}, dict(concurrency=1)),
                                        (1, {"type_": "poisson", "rate": 3},
                                         dict(request_rate=3, variant="arrivals=poisson")),
                                        (2, {"type_": "concurrent", "streams": 8}, dict(concurrency=8))):
            self.expect(self.run_of(guidellm(strategy, version)), tool="guidellm", model="example/model-8b", isl=50,
                        osl=11,
                        mean_tpot_ms=20, median_e2e_ms=300, completed=4, failed=0, total_throughput=122, **load)
            self.expect(self.row("SELECT * FROM goodput"), goodput_rps=2)
            self.assertNotIn(b"private", self.db.read_bytes())
        self.run_of(guidellm({"type_": "throughput"}, listed=1))
        self.expect(self.row("SELECT * FROM goodput"), goodput_rps=None)

    def test_guidellm_settings_as_objects(self):
        report = guidellm({"type_": "concurrent", "streams": 8}, 2)
        del report["args"]
        report["config"] = {"spec": {
            "backend": {"model": "example/other", "api_key": "private"},
            "data": [{"kind": "synthetic_text", "prompt_tokens_stdev": 5, "prompt_tokens": 50, "output_tokens": 11,
                      "output_tokens_stdev": None, "turns": 3}]}}
        self.expect(self.run_of(report), model="example/other", isl=50, osl=11, variant="isl_stddev=5 turns=3")
        self.assertNotIn(b"private", self.db.read_bytes())

    def test_llmperf_gets_tpot_only_from_its_responses(self):
        summary, responses = llmperf()
        self.expect(self.run_of(summary), mean_tpot_ms=None, median_ttft_ms=1000, failed=1, duration_s=4, concurrency=2)
        self.benchdb("import", self.write("elsewhere/responses.json", responses))
        self.expect(self.row("SELECT * FROM runs"), mean_tpot_ms=50, config="r")
        self.expect(self.row("SELECT * FROM goodput"), good_requests=1, attainment=1 / 3)

    def test_offline_benches(self):
        cases = [
            ({"elapsed_time": 2, "num_requests": 4, "tokens_per_second": 500},
             dict(total_throughput=500, output_throughput=None, request_throughput=2)),
            ({"avg_latency": 2.0, "latencies": [1.0, 3.0], "percentiles": {"50": 2.0}},
             dict(mean_e2e_ms=2000, std_e2e_ms=1000, x_name=None)),
            ({"batch_size": 4, "input_len": 8, "output_len": 11, "prefill_latency": 0.5, "total_latency": 2.5,
              "median_decode_latency": 0.19},
             dict(mean_ttft_ms=500, mean_tpot_ms=200, median_itl_ms=190, output_throughput=17.6)),
            ({"batch_size": 4, "output_len": 11, "last_ttft": 0.5, "latency": 2.5, "output_throughput": 22,
              "acc_length": -1},
             dict(output_throughput=17.6, accept_length=None)),
            ({"backend": "engine", "successful_requests": 9, "total_latency": 3, "output_throughput": 70},
             dict(completed=9, output_throughput=70, tool="sglang")),
        ]
        for record, wanted in cases:
            self.expect(self.run_of(record), kind="offline", **wanted)
