"""What a tool's file shows only in passing: failures, warm-ups, unlike runs, and figures that aren't what they say."""

import json

import yaml

from reading import FORMATS, Reading, block, saved
from synthetic import agg_row, aiperf, mlperf, vllm


def fixture(name):
    return yaml.safe_load((FORMATS / "tools" / name).read_text())


class Faults(Reading):
    def warnings(self):
        return self.column("SELECT code FROM checks WHERE severity = 'warning'")

    def test_aiperfs_printed_errors_are_failures_of_the_next_table_only(self):
        table = (FORMATS / "printed/aiperf.log").read_text()
        errors = ("NVIDIA AIPerf | Error Summary\n┃ Code ┃ Type ┃ Message ┃ Count ┃\n"
                  "│ 503 │ Busy │ a │ 7 │\n│ N/A │ Timeout │ b │ 2 │\n")
        runs = self.runs_of("a.log", errors + table + table.replace("340.00", "350.00"))
        self.assertEqual([run["failed"] for run in runs], [9, 0])

    def test_progress_bar_of_the_main_run_gives_the_failures(self):
        for bar, failed in (("100%|███| 25/25 [01:36<00:00]", 5), ("Shards: 100%|███| 30/30 [00:01]", None)):
            self.expect(self.run_of("a.log", f"Traffic request rate: inf\n{bar}\n" + block(4, 90)), failed=failed)

    def test_successes_over_requests_give_the_failures(self):
        text = block(4, 90).replace("Successful requests:", "Total requests:").replace(" 20  ", " 20/26(76.92%)", 1)
        self.expect(self.run_of("a.log", text), completed=20, failed=6)

    def test_block_takes_the_arguments_of_the_client_that_sent_its_requests(self):
        heads = "".join(f"Namespace(model='m{count}', num_prompts={count})\n" for count in (20, 80))
        runs = self.runs_of("a.log", heads + block(4, 90) + block(8, 200).replace(" 20 ", " 80 "))
        self.assertEqual([(run["model"], run["failed"]) for run in runs], [("m20", 0), ("m80", 0)])

    def test_blocks_side_by_side_get_a_note(self):
        self.runs_of("a.log", "".join(f"{a}   {b}\n" for a, b in zip(*(block(c, 90).splitlines() for c in (1, 2)))))
        self.assertIn("side by side", self.said)

    def test_log_that_starts_with_zeros_is_read(self):
        self.assertEqual(len(self.runs_of("a.log", "\0" * 40 + "\n" + block(4, 90))), 1)

    def test_chunk_with_the_role_is_no_first_token(self):
        record = {**saved(4, 90, ttft=4), "completed": 2, "total_token_throughput": 99, "ttfts": [0.004] * 2,
                  "output_lens": [3] * 2, "itls": [[1.5, 0.02, 0.02]] * 2}
        self.expect(self.run_of("a.json", record), median_ttft_ms=1504, median_tpot_ms=20)
        self.assertIn("doubtful_figure", self.warnings())

    def test_ttft_that_is_the_whole_latency_gets_a_warning(self):
        record = {**saved(4, 90), "median_tpot_ms": None, "mean_ttft_ms": 900, "mean_e2el_ms": 900, "mean_itl_ms": 0}
        self.run_of("a.json", record)
        self.assertIn("one_piece", self.warnings())

    def test_llm_d_counts_every_pod_of_each_role(self):
        report = fixture("llm-d.yaml")
        report["scenario"]["load"]["standardized"] = {"tool": "inference-perf", "rate_qps": 200, "concurrency": 4}
        report["scenario"]["stack"] = [{"standardized": {
            "kind": "inference_engine", "role": role, "replicas": replicas,
            "accelerator": {"count": 2, "parallelism": {"tp": 2, "workers": pods}}}}
            for role, replicas, pods in (("prefill", 3, 1), ("decode", 1, 2))]
        self.expect(self.run_of("a.json", report), gpus=10, prefill_gpus=6, decode_gpus=4, prefill_workers=3,
                    concurrency=4, request_rate=None)

    def test_inference_perf_takes_a_prefix_and_the_servers_count_of_tokens(self):
        stage = fixture("stage_0_lifecycle_metrics.json")
        stage["successes"] |= {"output_len": {"mean": 30}, "output_tokens": {"mean": 51}}
        self.write("r/x_stage_0_lifecycle_metrics.json", stage)
        self.write("r/x_adapter_a_stage_0_lifecycle_metrics.json", {**stage, "failures": {"count": 0}})
        self.write("r/x_config.yaml", "server: {model_name: m}\n")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), model="m", total_output_tokens=1020)

    def test_genai_bench_keeps_the_requests_that_its_statistics_have(self):
        record = fixture("genai-bench.json")
        record["individual_request_metrics"] = [{"e2e_latency": seconds} for seconds in (9, 1, 2, 7)]
        record["aggregated_metrics"] |= {"num_completed_requests": 4, "num_error_requests": 0}
        record["aggregated_metrics"]["stats"]["e2e_latency"] = {"mean": 1.5, "sum": 3}
        self.expect(self.run_of("a.json", record), completed=2)
        self.assertEqual(self.column("SELECT e2e_ms FROM requests"), [1000, 2000])

    def test_embeddings_have_no_output(self):
        record = fixture("genai-bench.json")
        record["aggregated_metrics"] |= {"iteration_type": "batch_size", "batch_size": 8,
                                         "stats": {"num_output_tokens": {"mean": 0}}}
        self.expect(self.run_of("a.json", record), batch_size=8, output_throughput=None)
        summary = {"Test Duration (s)": 10, "Success Requests": 40, "Avg Output Tokens": 0, "Avg TTFT (ms)": 0,
                   "Output Throughput (tok/s)": 0, "Input Throughput (tok/s)": 2000, "Avg Latency (s)": 0.2}
        self.expect(self.run_of("b.json", summary), output_throughput=None, total_throughput=2000)
        self.assertEqual(self.warnings(), [])

    def test_locust_without_content_timed_only_the_headers(self):
        head, *rows = (FORMATS / "tools/load_stats.csv").read_text().splitlines()
        for size, e2e in ((0, None), (600, 1350.5)):
            text = f"{head},Average Content Size\n" + "".join(f"{row},{size}\n" for row in rows)
            self.expect(self.run_of("a_stats.csv", text), mean_e2e_ms=e2e)

    def test_locust_has_no_load_and_no_latency_of_failures(self):
        head = (FORMATS / "tools/load_stats.csv").read_text().splitlines()[0]
        rows = "".join(f"{name},500,490,15,21.5,50,49,15,20,30,900\n" for name in ("POST,/generate", ",Aggregated"))
        self.expect(self.run_of("a_stats.csv", f"{head}\n{rows}"), completed=10, median_e2e_ms=None, x_name=None)
        self.expect(self.run_of("tools/load_stats.csv"), mean_e2e_ms=1350.5, x_name=None)

    def test_trtllm_runs_with_another_load_or_speculation_are_no_repeats(self):
        report = json.loads((FORMATS / "tools/trtllm.json").read_text())
        for trial, more in enumerate(({}, {"decoding_stats": {"mode": "Eagle"}}, {"request_info": {
                **report["request_info"], "avg_num_concurrent_requests": 0.99}})):
            self.write(f"r/trial_{trial}/report.json", {**report, **more})
        self.benchdb("import", "r")
        self.assertEqual(self.count("points"), 3)

    def test_roles_own_hardware_and_sizes_keep_rows_apart(self):
        row = agg_row(vllm(max_concurrency=4), disagg=True, num_prefill_gpu=2, num_decode_gpu=2, decode_hw="h100",
                      prefill_hw="b200-trt", prefill_pp=2, decode_pp=1)
        self.assertEqual(self.run_of("agg.json", row)["variant"], "decode_hw=h100 prefill_pp=2")

    def test_invalid_mlperf_result_gets_a_warning(self):
        self.run_of("a.txt", mlperf().replace("VALID", "INVALID"))
        self.assertIn("doubtful_figure", self.warnings())

    def test_short_times_of_a_printed_batch_come_from_its_speeds(self):
        text = ("| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |\n"
                "| 100 | 10 | 2 | 220 | 0.013 | 16000.00 | 0.031 | 640.00 | 0.044 | 5028.57 |\n")
        self.expect(self.run_of("a.log", text), mean_ttft_ms=12.5, mean_tpot_ms=3.125)

    def test_sglangs_counters_by_priority_add_up_and_its_gauges_do_not(self):
        def sample(tokens):
            gauges = [{"labels": {"priority": name}, "value": 1} for name in ("", "0")]
            counters = [{"labels": {"priority": name}, "value": tokens} for name in "01"]
            return {"sglang:num_running_reqs": gauges, "sglang:generation_tokens": counters}
        self.write("r/profile_export_aiperf.json", aiperf())
        self.write("r/server_metrics_export.jsonl", "".join(
            json.dumps({"endpoint_url": "a", "timestamp_ns": (1772398800 + step) * 10**9, "metrics": sample(8 * step)})
            + "\n" for step in range(2)))
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM server_health"), max_running=1, served_tokens=16)

    def test_benchys_context_phase_has_no_prompt(self):
        record = fixture("benchy.json")
        record["benchmarks"][0] |= {"is_context_prefill_phase": True, "context_size": 8192}
        self.expect(self.run_of("a.json", record), isl=None)

    def test_key_of_plain_hex_is_not_stored_but_a_commit_is(self):
        key, commit = "0123456789abcdef" * 2, "c0ffee" * 6 + "c0de"
        self.write("r/a.json", vllm(azure=key, commit_id=commit))
        self.write("r/b.csv", f"request_id,ttft_ms,error\n1,5,\n2,,denied for {key}\n")
        self.benchdb("import", "r")
        self.assertNotIn(key.encode(), self.db.read_bytes())
        self.assertEqual(self.count(f"runs WHERE commit_id = '{commit}'"), 1)
        self.assertEqual(self.column("SELECT error FROM requests WHERE error NOT NULL"), ["denied for [redacted]"])

    def test_table_past_a_limit_is_refused(self):
        for text, cause in (("users,ttft_ms,note\n1,5," + "x" * (17 << 20) + "\n", "16 MiB"),
                            ("users,ttft_ms" + ",a" * 998 + "\n" + ("1," * 999 + "1\n") * 20001, "20000000 cells")):
            self.assertIn(cause, self.benchdb("import", self.write("a.csv", text), status=1).stderr)
