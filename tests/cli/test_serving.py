"""SGLang and vLLM serving records, and their per-request arrays."""

import json

from harness import Case
from synthetic import alike, lines, sglang, vllm


class Serving(Case):
    def run_of(self, record, name="result.json"):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write(name, record))
        return self.row("SELECT * FROM runs")

    def test_vllm_record_keeps_its_own_numbers(self):
        run = self.run_of(vllm(median_ttft_ms=123.25, num_prompts=12, request_rate=2.5, **{"p99.9_ttft_ms": 7}))
        self.expect(run, tool="vllm", kind="serving", model="example/model-8b", framework=None, completed=10, failed=2,
                    median_ttft_ms=123.25, mean_e2e_ms=200, p90_ttft_ms=None, total_throughput=530, request_rate=2.5,
                    measured_at="2026-03-01T12:00:00", x_name="request_rate", x=2.5, gpus=None)
        self.assertEqual(self.value("SELECT value FROM metrics WHERE name = 'p99.9_ttft_ms'"), 7)

    def test_unlimited_rate_is_null_in_both_spellings(self):
        for record in (sglang(max_concurrency=None), vllm(max_concurrency=None)):
            self.expect(self.run_of(record), request_rate=None, x=None, x_name="request_rate")

    def test_sglang_concurrency_is_the_cap_and_not_the_measured_one(self):
        self.expect(self.run_of(sglang(max_concurrency=None, concurrency=7.9)), concurrency=None)

    def test_old_sglang_record_has_no_tpot_and_gets_its_throughputs(self):
        keys = ("backend dataset_name duration completed total_input_tokens total_output_tokens output_throughput "
                "total_output_tokens_retokenized median_ttft_ms median_itl_ms").split()
        self.expect(self.run_of({key: sglang()[key] for key in keys}), median_tpot_ms=None, failed=None,
                    request_throughput=5, total_throughput=530)

    def test_random_lengths_mean_nothing_for_another_dataset(self):
        self.expect(self.run_of(sglang(dataset_name="sharegpt", random_range_ratio=0.5)), isl=None, variant=None)

    def test_gpus_follow_from_the_servers_parallel_sizes(self):
        for info, gpus in (({"tp_size": 2, "pp_size": 2, "dp_size": 2}, 8),
                           ({"tp_size": 8, "dp_size": 8, "enable_dp_attention": True}, 8),
                           ({"tp_size": 8, "disaggregation_mode": "decode"}, None),
                           ({"prefill": [{"tp_size": 2}] * 2, "decode": [{"tp_size": 8}]}, 12)):
            self.expect(self.run_of(sglang(server_info=info)), gpus=gpus)
        self.expect(self.row("SELECT * FROM runs"), prefill_gpus=4, prefill_workers=2, decode_tp=8)

    def test_name_that_has_more_workers_than_the_record_has_gpus_gets_a_warning(self):
        info = {"prefill": [{"tp_size": 1}], "decode": [{"tp_size": 2}]}
        for name, warned in (("1p1d", 0), ("1p2d", 0), ("1p4d", 1)):
            self.db.unlink(missing_ok=True)
            self.benchdb("import", self.write(f"{name}/pd_{name}.jsonl", sglang(server_info=info)))
            self.assertEqual(self.value("SELECT gpus FROM runs"), 3)
            self.assertEqual(self.value("SELECT count(*) FROM checks WHERE code = 'name_mismatch'"), warned)

    def test_metadata_fills_columns_and_the_rest_is_the_variant(self):
        run = self.run_of(vllm(input_len="1000", gpu="4xNVIDIA_L40S", kernel="fa3", run_id="17", concurrency="1"))
        self.expect(run, isl=1000, hardware="l40s", gpus=4, variant="kernel=fa3")
        self.assertEqual(json.loads(run["extra"])["gpu_name"], "4xNVIDIA_L40S")

    def test_tpot_divides_by_tokens_not_chunks(self):
        self.run_of(sglang([(0.25, [0.5, 0.25], 7, "")]))
        self.expect(self.row("SELECT * FROM requests"), ttft_ms=250, tpot_ms=125, itl_mean_ms=375, e2e_ms=1000,
                    chunks=3)

    def test_failed_and_empty_requests_have_no_latency(self):
        trace = 'Traceback (most recent call last):\n  File "x.py", line 1\nOSError: reset\n'
        self.run_of(sglang([(0.1, [0.1], 2, ""), (0.3, [0.1], 0, trace), (0.0, [], 0, "")]))
        self.assertEqual([tuple(row.values()) for row in self.rows("SELECT status, error, ttft_ms FROM requests")],
                         [("ok", None, 100), ("failed", "OSError: reset", None), ("empty", None, None)])

    def test_failure_with_an_empty_error_is_found_from_the_count(self):
        self.run_of(vllm([(0.1, [0.1], 2, ""), (0.0, [], 0, "")], details=True, completed=1))
        self.assertEqual(self.column("SELECT status FROM requests"), ["ok", "failed"])

    def test_run_without_a_success_has_no_latency(self):
        self.expect(self.run_of(vllm([(0.0, [], 0, "refused")] * 3)), completed=0, failed=3, median_ttft_ms=None)

    def test_statistic_left_out_is_computed_only_from_complete_data(self):
        requests = [(ttft, [0.01], 2, "") for ttft in (0.1, 0.2, 0.3, 0.4, 0.5)]
        self.expect(self.run_of(sglang(requests)), p90_ttft_ms=460)
        self.expect(self.run_of(sglang(requests, completed=50)), p90_ttft_ms=None)

    def test_ttft_repeated_as_the_first_gap_by_old_vllm_is_dropped(self):
        record = vllm([(0.5, [0.5, 0.1, 0.1], 3, "")], details=True, input_throughput=50.0)
        del record["total_token_throughput"]
        self.run_of(record)
        self.expect(self.row("SELECT * FROM requests"), tpot_ms=100, e2e_ms=700)

    def test_each_array_is_optional(self):
        for key in ("itls", "errors", "input_lens", "output_lens", "ttfts"):
            self.run_of({name: value for name, value in sglang().items() if name != key})
            self.assertEqual(self.count("requests"), 0 if key == "ttfts" else 10)
            judged = key in ("errors", "input_lens")
            self.expect(self.row("SELECT * FROM goodput"), good_requests=10 if judged else None)

    def test_every_gap_is_kept_to_the_microsecond(self):
        self.run_of(sglang([(0.1, [0.0123456, 5000.0], 3, ""), (0.1, [], 1, ""), (0.1, [0.0], 2, "")]))
        self.assertEqual([tuple(row.values()) for row in self.json("sql", "SELECT g.* FROM runs, gaps(run_id) AS g")],
                         [(1, 1, 12.346), (1, 2, 5e6), (3, 1, 0)])

    def test_each_line_of_a_file_is_a_run(self):
        self.benchdb("import", self.write("all.jsonl", lines(*(sglang(max_concurrency=c) for c in (1, 2, 4)))))
        self.assertEqual(self.column("SELECT record || ':' || x FROM runs"), ["1:1.0", "2:2.0", "3:4.0"])

    def test_sweep_summaries_restate_their_runs(self):
        runs = [vllm(alike(ttft=0.1 + i / 8), run_number=i, max_num_seqs=64) for i in range(2)]
        for i, run in enumerate(runs):
            self.write(f"s/SERVE--max_num_seqs=64/run={i}.json", json.dumps(run, indent=4))
        self.write("s/SERVE--max_num_seqs=64/summary.json", runs)
        self.write("s/summary.csv",
                   "\n".join(",".join(map(str, row)) for row in [runs[0], *(r.values() for r in runs)]))
        self.write("s/x.pytorch.json", [{"metric": {"name": "ttft", "benchmark_values": [1.0]}}])
        self.benchdb("import", "s")
        self.assertEqual(self.count("runs"), 2)
        self.expect(self.row("SELECT * FROM points"), n=2, variant="max_num_seqs=64", config="SERVE--max_num_seqs=64")

    def test_no_secret_or_text_is_stored(self):
        errors = ("401 Authorization: Bearer HUSH1", "bad api_key='HUSH2' at https://u:HUSH3@host/", "key sk-HUSH4",
                  '{"detail": "too long", "input": "HUSH5"}')
        record = sglang([*alike(), *((0.0, [], 0, error) for error in errors)], hf_token="HUSH6", command="HUSH7")
        record["server_info"].update(api_key="HUSH8", internal_states=[{"admin_api_key": "HUSH9"}])
        record["generated_texts"][0] = "HUSH10"
        self.write("out-l4/environment.json", {"gpu": "NVIDIA L4", "env": {"A": "HUSH11"}, "api_key": "HUSH12"})
        self.write("runs/l4/load/a/server.log", "ServerArgs(api_key='HUSH13', tp_size=1)\n")
        self.expect(self.run_of(record, "runs/l4/load/a/c1-s1.jsonl"), failed=4, hardware="l4")
        self.assertNotIn(b"HUSH", self.db.read_bytes())

    def test_kv_pool_comes_from_each_engines_log(self):
        for log, tokens in (("#tokens: 100, K size\n#tokens: 900\nmax_total_num_tokens=900, x\n", 900),
                            ("[TP0] KV Cache is allocated. dtype: bf16, #tokens: 70\n[TP1] #tokens: 70\n", 70),
                            ("INFO GPU KV cache size: 2,560,976 tokens, Maximum concurrency\n", 2560976),
                            ("# GPU blocks: 100, # CPU blocks: 9\n", 1600), ("nothing\n", None)):
            self.write("r/server.log", log)
            self.expect(self.run_of(vllm(), "r/result.json"), kv_pool_tokens=tokens)

    def test_server_log_gives_gpus_only_if_its_starts_agree(self):
        start = "Initializing an engine with tensor_parallel_size={}, data_parallel_size=2\n"
        for sizes, gpus in (((2, 2), 4), ((2, 4), None)):
            self.write("r/server.log", "".join(start.format(size) for size in sizes))
            self.expect(self.run_of(vllm(), "r/result.json"), gpus=gpus)
