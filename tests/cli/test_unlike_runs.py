"""A setting that changes the work keeps runs apart. One that doesn't leaves them repeats."""

import csv
import io

from harness import Case
from synthetic import aiperf, alike, guidellm, lines, llama_bench, llmperf, sglang, vllm


def with_config(duration, path, value):
    record = aiperf(duration=duration)
    *above, last = path.split("/")
    node = record["input_config"]
    for name in above:
        node = node.setdefault(name, {})
    node[last] = value
    return record


class UnlikeRuns(Case):
    def repeats(self, first, second):
        self.setUp()
        self.write("r/m/trial_1/result.json", first)
        self.write("r/m/trial_2/result.json", second)
        self.benchdb("import", "r")
        return self.column("SELECT n FROM points")

    def test_server_setting_that_differs_at_one_load_makes_two_set_ups(self):
        def record(duration, load, **settings):
            info = {"model_path": "example/model-8b", "max_total_num_tokens": 9000 + duration, **settings}
            return sglang(duration=duration, max_concurrency=load, server_info=info)

        for records, points in (
                ([record(2, 1, attention_backend="triton"), record(3, 4, attention_backend="triton"),
                  record(4, 1, attention_backend="fa3"), record(5, 8, attention_backend="fa3")],
                 ["attention_backend=fa3 1 1", "attention_backend=fa3 8 1",
                  "attention_backend=triton 1 1", "attention_backend=triton 4 1"]),
                ([record(2, 1), record(3, 1, torch_compile=True), record(4, 1, torch_compile=False)],
                 [" 1 2", "torch_compile=1 1 1"]),
                ([record(2, 1, cuda_graph_max_bs=8), record(3, 4, cuda_graph_max_bs=16)], [" 1 1", " 4 1"])):
            for ordered in (records, records[::-1]):
                self.setUp()
                for count in (1, len(ordered)):
                    self.benchdb("import", self.write("out.jsonl", lines(*ordered[:count])))
                self.assertEqual(self.column("SELECT printf('%s %d %d', variant, x, n) FROM points ORDER BY 1"), points)
                self.assertEqual(self.count("evidence WHERE rank = 95"), 0)

    def test_editions_of_a_gpu_are_no_repeats_but_spellings_of_one_are(self):
        for first, second, points in (("H100 SXM", "H100 PCIe", [1, 1]), ("A100 40GB", "A100-80GB", [1, 1]),
                                      ("H100", "H100 tuned", [1, 1]), ("8xH100SXM5", "8xH100PCIe", [1, 1]),
                                      ("NVIDIA H100", "h100", [2]), ("A100 80 GB", "NVIDIA A100-80GB", [2]),
                                      ("GeForce RTX 4090", "rtx4090", [2])):
            with self.subTest(first=first, second=second):
                self.assertEqual(self.repeats(vllm(alike(4), duration=2, gpu=first),
                                              vllm(alike(4), duration=3, gpu=second)), points)

    def test_editions_in_a_table_make_set_ups_on_each_workload_whatever_their_loads(self):
        self.benchdb("import", self.write("r/all.csv", "gpu,isl,concurrency,output_tok_s\n"
                                          "H100 SXM,128,1,141.3\nH100 SXM,4096,1,61.7\n"))
        self.benchdb("import", self.write("r/all.csv", "gpu,isl,concurrency,output_tok_s\n"
                                          "H100 SXM,128,1,141.3\nH100 SXM,4096,1,61.7\nH100 PCIe,128,8,401.9\n"))
        self.assertEqual(self.column("SELECT hardware || ' ' || variant FROM series ORDER BY 1"),
                         ["h100 edition=pcie", "h100 edition=sxm", "h100 edition=sxm"])
        self.assertEqual(self.value("SELECT count(DISTINCT setup) FROM series"), 2)

    def test_downloads_that_a_browser_numbered_are_no_repeats(self):
        for number in (1, 2, 3):
            self.write(f"r/result ({number}).json", vllm(alike(4), duration=1 + number))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT n FROM points"), [1, 1, 1])

    def test_option_of_llama_bench_at_its_default_need_not_be_given(self):
        fuller = llama_bench(0, 128, 1) | {"poll": 50}
        self.assertEqual(self.repeats(fuller, llama_bench(0, 128, 1.1)), [2])

    def test_aiperf(self):
        apart = {"input/prompt/sequence_distribution": ("512,128:100", "64,32:50;960,224:50"),
                 "input/prompt/prefix_prompt/pool_size": (1, 200), "input/image/width/mean": (0, 512),
                 "input/prompt/batch_size": (1, 4), "endpoint/extra/temperature": (0.2, 1),
                 "input/mix": ([{"isl": 1}], [{"isl": 2}]), "loadgen/of_a_later_version": (1, 2)}
        alike_ones = {"loadgen/request_count": (10, 20), "input/random_seed": (1, 2), "benchmark_id": ("a", "b"),
                      "output/artifact_directory": ("x", "y"), "endpoint/url": ("h:1", "h:2"),
                      "loadgen/warmup_request_count": (1, 5)}
        for path, (one, other) in {**apart, **alike_ones}.items():
            with self.subTest(path):
                self.assertEqual(self.repeats(with_config(2, path, one), with_config(3, path, other)),
                                 [1, 1] if path in apart else [2])

    def test_vllm(self):
        ramp = {"ramp_up_strategy": "linear", "ramp_up_start_rps": 1}
        for one, other in (({}, {"backend": "openai-chat"}),
                           ({**ramp, "ramp_up_end_rps": 10}, {**ramp, "ramp_up_end_rps": 80}),
                           ({"run_number": 0, "random-prefix-len": 64}, {"run_number": 1, "random-prefix-len": 900})):
            with self.subTest(other):
                self.assertEqual(self.repeats(vllm(**one), vllm(duration=3, **other)), [1, 1])
                self.assertEqual(self.repeats(vllm(**other), vllm(duration=3, **other)), [2])

    def test_sweep_keys_are_read_in_either_spelling(self):
        keys = {"tensor-parallel-size": 2, "random-input-len": 100, "max-concurrency": 1, "run_number": 0}
        self.benchdb("import", self.write("a.json", vllm(**keys)))
        self.expect(self.row("SELECT * FROM runs"), tp=2, gpus=2, isl=100, variant=None)

    def test_llama_bench(self):
        usual = {"split_mode": "layer", "devices": "auto", "model_size": 4000}
        for other in ({"split_mode": "none"}, {"devices": "none"}, {"model_size": 8000}, {}):
            with self.subTest(other):
                self.assertEqual(self.repeats(llama_bench(0, 128, 1, **usual),
                                              llama_bench(0, 128, 2, **{**usual, **other})), [1, 1] if other else [2])

    def test_iterations_far_apart_are_checkpoints(self):
        for iterations, repeats in (((1000, 9000), [1]), ((1, 2), [2])):
            self.setUp()
            self.benchdb("import", self.write("a.csv", "iteration,concurrency,output_tok_s\n" + "".join(
                f"{nth},{load},{40.37 * load + i}\n" for i, nth in enumerate(iterations) for load in (1, 8))))
            self.assertEqual(self.column("SELECT DISTINCT n FROM points"), repeats)

    def column_import(self, name, values):
        self.setUp()
        loads = (1, 8) * (len(values) // 2)
        return self.benchdb("import", self.write("a.csv", f"{name},concurrency,output_tok_s\n" + "".join(
            f"{value},{load},{40.37 * load + i}\n" for i, (value, load) in enumerate(zip(values, loads))))).stderr

    def test_column_whose_values_were_each_run_at_each_load_keeps_rows_apart(self):
        for name, values, repeats in (("id", (1, 1, 2, 2), 1), ("id", ("plain", "plain", "eagle", "eagle"), 1),
                                      ("port", (8001, 8001, 8002, 8002), 1), ("prefix_ratio", (0.1, 0.1, 0.9, 0.9), 1),
                                      ("token_budget", (512, 512, 2048, 2048), 1), ("memory_gb", (24, 24, 48, 48), 1),
                                      ("id", (1, 2, 3, 4), 2), ("id", ("3fa9c1", "77be02", "c0de15", "1b2c9e"), 2),
                                      ("run_id", (1, 1, 2, 2), 2), ("memory_gb", (24, 31, 25, 33), 2),
                                      ("accuracy", (0.913, 0.913, 0.907, 0.907), 2)):
            self.column_import(name, values)
            self.assertEqual(self.column("SELECT DISTINCT n FROM points"), [repeats], (name, values))

    def test_id_that_recurs_is_a_repeat_by_the_line_that_the_import_prints(self):
        self.assertIn("roles: {id: repeat}", self.column_import("id", (1, 1, 2, 2)))
        self.write("benchdb.yaml", "roles: {id: repeat}")
        self.benchdb("import", "a.csv")
        self.assertEqual(self.column("SELECT n FROM points"), [2, 2])

    def test_maximum_beside_its_mean_is_a_setting_only_where_it_tells_rows_apart(self):
        self.benchdb("import", self.write("a.csv", "concurrency,output_tok_s,avg_temperature,max_temperature\n"
                                                   "1,40.37,51.2,55\n8,290.11,60.4,63\n"))
        self.assertEqual(self.count("series"), 1)
        self.benchdb("import", self.write("b.csv", "concurrency,output_tok_s,avg_batch_size,max_batch_size\n"
                                                   "64,940.37,14.2,16\n64,1290.11,27.4,32\n"))
        self.assertEqual(self.count("series"), 3)

    def test_run_that_metadata_names_by_a_word_is_no_repeat(self):
        for names, repeats in ((("plain", "eagle"), [1, 1]), (("1", "2"), [2])):
            self.assertEqual(self.repeats(vllm(alike(10), duration=2, run=names[0]),
                                          vllm(alike(10), duration=2.1, run=names[1])), repeats)

    def test_what_surrounds_records_keeps_them_apart_also_where_they_were_saved_bare(self):
        records = {"hip": llama_bench(512, 0, 2), "wmma": llama_bench(512, 0, 3)}
        records["wmma"]["gpu_info"] = records["hip"]["gpu_info"].lower()
        for bare in ("a.jsonl", "z.jsonl"):
            self.setUp()
            self.write(f"r/{bare}", lines(*records.values()))
            self.write("r/m.jsonl", lines(*({"build": build, "raw": record} for build, record in records.items())))
            self.benchdb("import", "r")
            self.assertEqual(self.column("SELECT n FROM points"), [1, 1], bare)

    def test_two_values_around_records_keep_all_four_of_their_pairs_apart(self):
        pairs = [(build, blas) for build in ("hip", "wmma") for blas in ("", "lt")]
        rows = [{"raw": llama_bench(512, 0, 2 + i), "build": a, "blas": b} for i, (a, b) in enumerate(pairs)]
        self.benchdb("import", self.write("a.jsonl", lines(*rows)))
        self.assertEqual(self.column("SELECT n FROM points"), [1] * 4)

    def test_llmperf_summaries_under_their_loads_are_one_curve(self):
        summary = llmperf()[0]
        self.benchdb("import", self.write("a.json", {str(load): {
            **summary, "num_concurrent_requests": load, "results_number_input_tokens_max": 50 + load,
            "results_ttft_s_mean": load} for load in (1, 2)}))
        self.assertEqual(self.rows("SELECT DISTINCT series_id, tool, mean_itl_ms FROM runs"),
                         [{"series_id": 1, "tool": "llmperf", "mean_itl_ms": None}])

    def test_rows_that_differ_only_in_their_prompt_are_two_workloads(self):
        self.benchdb("import", self.write("a.csv", "prompt,concurrency,output_tok_s\nWhy is the sky blue?,4,500.2\n"
                                                   "Write a poem about the sea,4,900.7\n"))
        self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 2)
        self.assertNotIn(b"sky blue", self.db.read_bytes())

    def test_turns_stay_apart_and_what_a_turn_calls_is_no_set_up(self):
        for engine, speed in (("a", 30.1), ("b", 60.2)):
            self.write(f"r/{engine}.json", [
                {"turn": turn, "tool": tool, "response": f"reply {engine} {turn}", "words": words,
                 "prompt_tps": 500.5 + turn, "decode_tps": speed + turn, "ttft_p50_ms": 100.3 * turn}
                for turn, (tool, words) in enumerate((("logs", 9), ("disk", 9), ("logs", 9), ("disk", 12)), 1)])
        self.benchdb("import", "r")
        self.assertEqual(self.rows("SELECT setup, count(DISTINCT workload) AS n FROM series GROUP BY 1"),
                         [{"setup": "a", "n": 4}, {"setup": "b", "n": 4}])

    def test_temperature_of_a_gpu_is_no_setting(self):
        self.benchdb("import", self.write("a.csv", "concurrency,output_tok_s,gpu_temperature\n1,40.4,51\n8,290.1,60\n"))
        self.assertEqual(self.count("series"), 1)

    def test_guidellm_data_sets(self):
        reports = [guidellm({"type_": "constant", "rate": 2.0}) for _ in range(2)]
        for report, data in zip(reports, ("a.jsonl", "b.jsonl")):
            report["benchmarks"][0]["request_loader"]["data"] = data
        reports[1]["benchmarks"][0]["metrics"]["request_latency"]["successful"]["mean"] *= 2
        self.assertEqual(self.repeats(*reports), [1, 1])

    def test_llama_bench_test_saved_twice_is_one_run(self):
        record = llama_bench(0, 128, 1, test_time="2026-03-01T12:00:00Z")
        table = io.StringIO()
        row = {key: value for key, value in record.items() if not key.startswith("samples")}
        csv.writer(table, quoting=csv.QUOTE_ALL).writerows([row.keys(), row.values()])
        for order in (("m.csv", "m.jsonl"), ("m.jsonl", "m.csv")):
            self.setUp()
            for name in order:
                self.benchdb("import", self.write(name, record if name == "m.jsonl" else table.getvalue()))
            self.assertEqual(self.column("SELECT n FROM points"), [1])
            self.assertEqual(self.count("requests"), len(record["samples_ns"]))


class UnmeasuredFigures(Case):
    def run_of(self, record):
        self.benchdb("import", self.write("a.json", record))
        return self.row("SELECT * FROM runs")

    def test_ttft_of_zero_takes_tpot_with_it(self):
        self.expect(self.run_of(vllm(alike(ttft=0.0))), median_ttft_ms=None, p99_ttft_ms=None, median_tpot_ms=None,
                    median_e2e_ms=100)

    def test_reply_in_one_piece_has_no_tpot(self):
        self.expect(self.run_of(vllm(alike(gap=1e-6))), median_ttft_ms=100, median_tpot_ms=None)

    def test_reply_without_a_token_is_not_good(self):
        self.run_of(vllm(alike(3) + [(0.1, [], 0, "")], details=True))
        self.expect(self.row("SELECT * FROM goodput"), good_requests=3, sent=4)

    def test_ttft_among_the_gaps_of_an_old_vllm_is_no_gap(self):
        record = vllm(alike(), details=True, itls=[[0.1] + [0.02] * 5] * 10, mean_itl_ms=33.3, p99_itl_ms=100)
        del record["total_token_throughput"]
        self.expect(self.run_of(record), mean_itl_ms=20, p99_itl_ms=20)

    def test_warm_up_of_guidellm_is_not_among_its_requests(self):
        report = guidellm({"type_": "constant", "rate": 2.0})
        benchmark = report["benchmarks"][0]
        listed = benchmark["requests"]["successful"]
        listed.append({**listed[0], "start_time": benchmark["start_time"] - 9, "end_time": benchmark["start_time"] - 8})
        self.run_of(report)
        self.assertEqual(self.count("requests WHERE status = 'ok'"), len(listed) - 1)
