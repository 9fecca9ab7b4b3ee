"""aiperf and genai-perf."""

import gzip
import json

from harness import Case
from synthetic import aiperf, aiperf_csv, aiperf_metrics, aiperf_requests, alike, lines

REQUESTS = [(0.1, [0.04, 0.06], 6, ""), (0.3, [0.1, 0.1], 6, ""), (0.0, [], 0, "<html><title>503 Busy</title>")]


class Aiperf(Case):
    def run_of(self, **files):
        self.db.unlink(missing_ok=True)
        for name, content in files.items():
            self.write(name, content)
        self.benchdb("import", *{name.split("/")[0] for name in files})
        return self.row("SELECT * FROM runs")

    def test_inter_token_latency_is_tpot_and_duration_follows_the_throughput(self):
        self.expect(self.run_of(**{"a.json": aiperf(REQUESTS)}), tool="aiperf", tool_version="0.12.0", mean_tpot_ms=30,
                    mean_itl_ms=75, mean_e2e_ms=350, completed=2, failed=1, duration_s=2, concurrency=4, isl=100,
                    total_throughput=106, measured_at="2026-03-01T21:00:00.500", gpus=None)

    def test_every_layout_gives_its_settings(self):
        metrics = aiperf_metrics(alike())
        old = {"endpoint": {"model_names": ["m"], "streaming": True}, "loadgen": {"concurrency": 8},
               "input": {"prompt": {"input_tokens": {"mean": 100}}}}
        nested = {"ttft" if tag == "time_to_first_token" else tag: value for tag, value in metrics.items()}
        layouts = [("aiperf", {"records": nested, "input_config": old, "was_cancelled": False}),
                   ("aiperf", {**metrics, "goodput": None, "input_config": old, "was_cancelled": False}),
                   ("genai-perf", {**metrics, "input_config": {"model": ["m"], "concurrency": 8, "streaming": True,
                                                               "synthetic_input_tokens_mean": 100,
                                                               "output_tokens_mean": -1}}),
                   ("genai-perf", {**metrics, "input_config": {
                       "model_names": ["m"], "endpoint": {"streaming": True},
                       "input": {"synthetic_tokens": {"mean": 100}},
                       "perf_analyzer": {"stimulus": {"concurrency": 8}}}})]
        for tool, record in layouts:
            self.expect(self.run_of(**{"a.json": record}), tool=tool, model="m", concurrency=8, isl=100, osl=None,
                        median_ttft_ms=100, variant=None)

    def test_requests_skip_warm_up_and_keep_nanosecond_starts(self):
        self.write("profile_export.jsonl", aiperf_requests(alike(2), "warmup") + aiperf_requests(REQUESTS))
        self.run_of(**{"profile_export_aiperf.json": aiperf(REQUESTS)})
        rows = self.rows("SELECT * FROM requests")
        self.assertEqual([row["status"] for row in rows], ["ok", "ok", "failed"])
        self.expect(rows[1], rel=1e-12, start_s=0.1, tpot_ms=40, itl_mean_ms=100, chunks=3)
        self.expect(rows[2], error="503 Busy", input_tokens=100)

    def test_large_request_file_keeps_its_order_and_key_on_several_threads(self):
        """The compressed file is too small to be cut into slices. The warm-up is longer than a slice."""
        requests = [(0.1 + i / 1e5, [0.04, 0.06], 6, "down" * (i % 997 == 5)) for i in range(9000)]
        text = aiperf_requests(alike(1000), "warmup") + aiperf_requests(requests)
        stored = []
        for name, content, jobs in (("a.jsonl.gz", gzip.compress(text.encode()), 1), ("a.jsonl", text, 1),
                                    ("a.jsonl", text, 8)):
            self.db.unlink(missing_ok=True)
            self.benchdb("import", self.write(name, content), "--jobs", jobs)
            stored.append(self.shell("SELECT run_key FROM runs; SELECT * FROM requests; "
                                     "SELECT hex(packed) FROM gap_blobs", "-quote"))
        self.assertEqual(stored, [stored[0]] * 3)
        self.expect(self.row("SELECT * FROM runs"), completed=8990, failed=10)
        self.expect(self.row("SELECT * FROM requests WHERE seq = 9000"), start_s=899.9, ttft_ms=189.99)

    def test_fault_in_a_large_request_file_gets_its_line_on_several_threads(self):
        rows = aiperf_requests(alike(9000)).splitlines(keepends=True)
        for broken in (2, 6000):
            self.write("a.jsonl", "".join(rows[:broken - 1] + ['{"metadata": nonsense}\n'] + rows[broken:]))
            self.assertIn(f"a.jsonl:{broken}:", self.benchdb("import", "a.jsonl", "--jobs", 8, status=1).stderr)
            self.assertEqual(self.count("runs"), 0)

    def test_the_files_of_a_run_make_one_run_under_any_names_and_order(self):
        contents = [aiperf(REQUESTS), aiperf_requests(REQUESTS), aiperf_csv(REQUESTS)]
        for folder, names in enumerate((("foo.json", "foo.jsonl", "foo.csv"), ("s.json", "r.jsonl", "t.csv"))):
            for order in ((0, 1, 2), (2, 1, 0), (1, 0, 2)):
                self.db.unlink(missing_ok=True)
                for i in order:
                    self.benchdb("import", self.write(f"{folder}{order}/{names[i]}", contents[i]))
                self.expect(self.row("SELECT * FROM runs"), concurrency=4, duration_s=2, superseded=0)
                self.expect(self.row("SELECT * FROM goodput"), good_requests=2)

    def test_csv_alone_takes_its_load_from_the_folder(self):
        self.expect(self.run_of(**{"sweep/c16/profile_export_aiperf.csv": aiperf_csv(REQUESTS)}), tool="aiperf",
                    config="sweep", concurrency=16, mean_tpot_ms=30, completed=2, failed=1)

    def test_genai_perf_csv_in_nanoseconds_and_with_grouped_digits(self):
        table = ('Metric,avg,p99,p50\nTime To First Token (ns),5000000,7000000,4000000\n'
                 'Request Latency (ms),"2,016.96",3,2\n\nMetric,Value\nRequest Throughput (per sec),10.5\n')
        self.expect(self.run_of(**{"g.csv": table}), tool="genai-perf", mean_ttft_ms=5, mean_e2e_ms=2016.96,
                    completed=None)

    def test_analyze_csv_has_a_run_for_each_row_of_its_first_table(self):
        table = ("Config Name,Concurrency,p99 Inter Token Latency (ms),p99 Request Latency (ms)\n"
                 "m_run_config_0,8,30,900\n"
                 "\nConfig Name,GPU,p99 GPU Power Usage (W)\nm_run_config_0,gpu0,80\n")
        self.expect(self.run_of(**{"g.csv": table}), model="m", concurrency=8, p99_tpot_ms=30)

    def test_run_in_which_every_request_failed_stays_visible(self):
        run = self.run_of(**{"c8/profile_export.jsonl": aiperf_requests([(0.0, [], 0, "down")] * 3)})
        self.expect(run, completed=0, failed=3, concurrency=8, median_ttft_ms=None)

    def test_cut_request_file_gives_no_goodput_until_it_is_whole(self):
        whole = aiperf_requests(alike())
        self.write("r/a.json", aiperf())
        self.write("r/a.jsonl", whole[:len(whole) // 2 + 9])
        self.assertIn("a.jsonl:6", self.benchdb("import", "r", status=1).stderr)
        self.expect(self.row("SELECT * FROM goodput"), goodput_rps=None)
        self.write("r/a.jsonl", whole)
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM goodput"), goodput_rps=5)

    def test_phases_aggregates_and_trials_are_counted_once(self):
        for trial in (1, 2):
            self.write(f"s/profile_runs/trial_000{trial}/concurrency_4/profile_export_aiperf.json",
                       aiperf(duration=trial))
        self.write("s/phases/warmup/profile_export_aiperf.json", aiperf(duration=7))
        self.write("s/aggregate/concurrency_4/a_aggregate.json",
                   {"schema_version": "1.0", "aiperf_version": "0.12.0", "metrics": {"x": {"mean": 1}}})
        self.assertNotIn("no known format", self.benchdb("import", "s").stderr)
        self.expect(self.row("SELECT * FROM points"), n=2, config="s")

    def test_telemetry_and_deployment_config(self):
        self.write("d/c4/profile_export_aiperf.json", aiperf())
        self.write("d/c4/gpu_telemetry_export.jsonl", lines(*(
            {"timestamp_ns": 1772366400_000000000, "gpu_index": 0, "gpu_uuid": host, "gpu_model_name": "NVIDIA H200",
             "telemetry_data": {power: 300, "gpu_memory_used": 1.048576}}
            for host, power in (("a", "gpu_power_usage"), ("b", "nvidia_power_usage")))))
        self.write("d/deployment_config.json", {"mode": "disaggregated", "prefill_tensor_parallelism": 2,
                                                "prefill_data_parallelism": 2, "decode_tensor_parallelism": 8})
        self.benchdb("import", "d/c4/profile_export_aiperf.json")
        self.expect(self.row("SELECT * FROM runs"), hardware="h200", gpus=12, prefill_gpus=4, gpus_from="sidecar")
        self.expect(self.row("SELECT * FROM gpu_health"), gpus_at_work=2, mean_power_w=300)
        self.expect(self.rows("SELECT * FROM gpu_samples")[0], memory_mib=1000, sampled_at="2026-03-01T12:00:00Z")

    def test_no_key_or_header_is_stored(self):
        record = aiperf(run_info={"cli_command": "aiperf --api-key HUSH"})
        record["input_config"]["endpoint"].update(api_key="HUSH", headers={"X-Team": "HUSH"}, extra={"t": "HUSH"})
        self.assertEqual(json.loads(self.run_of(**{"a.json": record})["extra"])["schema_version"], "1.4")
        self.assertNotIn(b"HUSH", self.db.read_bytes())
