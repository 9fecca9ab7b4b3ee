"""The files of trtllm-bench, gptManagerBenchmark, inference-perf, llm-d, genai-bench, evalscope, llama-benchy and
Locust, and known records inside a user's JSON."""

import json

from reading import FORMATS, Reading, saved
from synthetic import lines, llama_bench


class Tools(Reading):
    def test_trtllm(self):
        self.expect(self.run_of("tools/trtllm.json"), precision="FP8", gpus=2, duration_s=2.5, total_input_tokens=2000,
                    output_throughput=408, mean_e2e_ms=487.5, p99_ttft_ms=60, isl=100, osl=None, batch_size=None,
                    request_rate=None, variant="in_flight=4 kv_cache_percent=90 max_batch_size=64")

    def test_gpt_manager(self):
        self.expect(self.run_of("tools/gpt-manager.csv"), duration_s=1.6, request_throughput=12.5,
                    output_throughput=637.5, total_throughput=None, p99_ttft_ms=90, mean_tpot_ms=13)

    def test_inference_perf_stage(self):
        self.expect(self.run_of("tools/stage_0_lifecycle_metrics.json"), request_rate=2.5, completed=20, failed=1,
                    duration_s=10, total_output_tokens=1020, p99_ttft_ms=200, mean_tpot_ms=20, median_itl_ms=19)

    def test_inference_perf_stages_are_one_curve_without_their_summary_or_a_halved_tpot(self):
        stage = json.loads((FORMATS / "tools/stage_0_lifecycle_metrics.json").read_text())
        self.write("r/stage_0_lifecycle_metrics.json", stage)
        stage["successes"]["latency"]["time_per_output_token"]["mean"] = 0.01
        self.write("r/stage_1_lifecycle_metrics.json", {**stage, "load_summary": {"requested_rate": 2.6}})
        self.write("r/summary_lifecycle_metrics.json", {**stage, "load_summary": {}})
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT mean_tpot_ms FROM runs ORDER BY x"), [20, None])
        self.assertEqual((self.count("series"), self.count("checks WHERE code = 'doubtful_figure'")), (1, 1))

    def test_llm_d_reads_each_unit_and_keeps_the_harnesss_meanings(self):
        self.expect(self.run_of("tools/llm-d.yaml"), model="example/model-8b", hardware="h100", gpus=8, request_rate=3,
                    concurrency=None, isl=100, completed=20, failed=None, request_throughput=2.9, mean_ttft_ms=110,
                    mean_tpot_ms=21, mean_itl_ms=None)
        self.assertNotIn(b"hf_synthetic", self.db.read_bytes())

    def test_genai_bench(self):
        self.expect(self.run_of("tools/genai-bench.json"), isl=100, osl=51, concurrency=2, failed=1,
                    request_throughput=0.5, output_throughput=25.5, median_ttft_ms=150, mean_tpot_ms=25)
        self.assertEqual(self.column("SELECT status FROM requests ORDER BY seq"), ["ok", "failed"])

    def test_evalscope_folder_is_one_run(self):
        self.expect(self.run_of("tools/evalscope"), model="example/model-8b", concurrency=2, request_rate=None,
                    mean_ttft_ms=200, median_ttft_ms=190, p99_e2e_ms=1400, mean_tpot_ms=20)
        self.assertNotIn(b"sk-synthetic", self.db.read_bytes())

    def test_benchy_json_and_csv(self):
        self.expect(self.run_of("tools/benchy.json"), median_ttft_ms=210, mean_tpot_ms=22.5, output_throughput=None)
        table = ("model,test_name,t_s_mean,t_s_req_mean,e2e_ttft_mean,e2e_ttft_std\n"
                 "m,pp100 (c2),900,500,210.5,10\nm,tg50 (c2),85,40,,\n")
        self.expect(self.run_of("a.csv", table), isl=100, osl=50, mean_ttft_ms=210.5, std_ttft_ms=10, mean_tpot_ms=25)

    def test_locust_counts_only_successes_and_no_other_events(self):
        wanted = {"completed": 20, "failed": 5, "request_throughput": 2, "mean_e2e_ms": 1350.5, "p99_e2e_ms": 1700}
        self.expect(self.run_of("tools/load_stats.csv"), **wanted)
        header, requests, _ = (FORMATS / "tools/load_stats.csv").read_text().splitlines()
        events = "METRIC,ttft,20,0,90,90,2,0,90,90,90,90\n,Aggregated,45,5,700,790,4.5,0.5,700,1500,1600,1700\n"
        self.expect(self.run_of("a_stats.csv", f"{header}\n{requests}\n{events}"), **wanted)
        events += "METRIC,total_latency,20,0,2000,2000.5,2,0,2000,2000,2000,2000\n"
        self.expect(self.run_of("a_stats.csv", f"{header}\n{requests}\n{events}"), mean_e2e_ms=2000.5)
        typed = ("TOTAL,/generate,20,0,2000,2000.5,2,0,2000,2000,2000,2000\n"
                 "TTFT,/generate,20,0,90,91.5,2,0,90,95,97,99\n"
                 ",Aggregated,40,0,700,1046,4,0,700,2000,2000,2000\n")
        self.expect(self.run_of("a_stats.csv", f"{header}\n{typed}"), completed=20, request_throughput=2,
                    mean_e2e_ms=2000.5, mean_ttft_ms=91.5, p99_ttft_ms=99)
        health = "GET,/health,9,0,1,1,1,0,1,1,1,1\n"
        self.runs_of("a_stats.csv", (FORMATS / "tools/load_stats.csv").read_text() + health)
        self.assertIn("health checks", self.value("SELECT detail FROM checks WHERE code = 'doubtful_figure'"))


class Wrapped(Reading):
    def test_wrapper_gives_labels_and_extras_but_no_secret(self):
        wrapper = {"gpu": "H100", "api_key": "sk-synthetic", "setup": {"tp": 2},
                   "tests": [{"cooled": True, "out": {"result": saved(load, 90 * load)}} for load in (1, 2)]}
        for run in self.runs_of("a.json", wrapper):
            self.expect(run, tool="vllm", hardware="h100", tp=2, variant=None)
            self.assertTrue(json.loads(run["extra"])["cooled"])
        self.assertNotIn(b"sk-synthetic", self.db.read_bytes())

    def test_records_that_only_their_wrappers_tell_apart_are_no_repeats(self):
        self.assertEqual(self.variants_of("a.json", {"eager": saved(1, 90), "graphs": saved(1, 120)}),
                         ["section=eager", "section=graphs"])
        self.assertEqual(self.variants_of("a.jsonl", lines(*({"trial": i, "r": saved(1, 90 + i)} for i in (1, 2)))),
                         [None, None])

    def test_wrapped_record_is_the_same_run_as_the_bare_one(self):
        self.write("r/raw.json", [llama_bench(0, 100, 2)])
        self.write("r/mine.json", {"tg_tok_s": 50, "batch_size": 2048, "raw": [llama_bench(0, 100, 2)]})
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), tool="llama-bench", batch_size=None)
