"""Files that people's own scripts wrote, read by their names."""

import json

from reading import FORMATS, Reading, saved
from synthetic import lines


class Names(Reading):
    def test_bare_speed_is_proven_by_users_length_and_latency(self):
        for speeds, column in (((50.1, 319.5), "output_throughput"), ((250.5, 1597), "total_throughput"),
                               ((50.1, 40.1), None)):
            runs = self.runs_of("a.csv", "users,input_len,output_len,e2e_p50_s,tokens_per_second\n"
                                         f"1,400,100,2.0,{speeds[0]}\n8,400,100,2.5,{speeds[1]}\n")
            self.expect(runs[1], **{"output_throughput": None, "total_throughput": None,
                                    **({column: speeds[1]} if column else {})})

    def test_total_that_equals_the_output_is_no_total(self):
        runs = self.runs_of("a.csv", "users,output_tokens_per_sec,total_tokens_per_sec\n1,19.5,36.1\n8,80.5,80.5\n")
        self.assertEqual([run["total_throughput"] for run in runs], [36.1, None])

    def test_name_is_taken_apart_in_any_order_and_spelling(self):
        for column, value, names in (
                ("median_ttft_ms", 2, ("Median TTFT (ms)", "ttft_ms_p50", "p50TtftMs", "TTFT 50th percentile [ms]",
                                       "first_token_latency_median_ms", "ttftms_med", "TTFT P50（ms）↓",
                                       "mean_of_p50_ttft_ms")),
                ("p99_ttft_ms", 2000, ("ttft_p99_s", "time_to_first_token_p99_seconds", "99% TTFT (sec)")),
                ("mean_tpot_ms", 2, ("tpot_ms", "avg_time_per_output_token_ms", "TPOT (ms/token)")),
                ("p95_itl_ms", 0.002, ("inter-token latency p95 (µs)", "tbt_p95_us")),
                ("p90_e2e_ms", 2000, ("p90_latency_s", "e2e_p90_s", "E2EL P90 (s)", "total_time_p90_s")),
                ("output_throughput", 2, ("output_tok_s", "Output tokens/s", "out_tps", "generated_tokens_per_second")),
                ("total_throughput", 2, ("total_token_throughput", "Total token throughput (tok/s)")),
                ("request_throughput", 2, ("req/s", "achieved_rps", "throughput_qps", "requests_per_second",
                                           "completed_rate_per_s")),
                ("request_throughput", 2 / 60, ("requests_per_minute",))):
            for name in names:
                with self.subTest(name):
                    self.expect(self.run_of("a.csv", f"concurrency,{name}\n4,2\n"), tool="custom", **{column: value})

    def test_labels_in_camel_case_and_rough_lengths_that_settle_a_speed(self):
        run = self.run_of("a.csv", "modelName,isl_approx,osl_max,users,req_per_sec,tokens_per_sec\n"
                                   "heron-7b,2048,128,10,2.35,301\n")
        self.expect(run, model="heron-7b", isl=2048, osl=128, output_throughput=301)

    def test_what_is_called_a_latency_is_one_before_another_time(self):
        run = self.run_of("a.csv", "users,ttft_s,total_duration_s_mean,wall_latency_s_mean\n1,0.2,0.52,0.54\n")
        self.expect(run, mean_e2e_ms=540)

    def test_clocks_and_a_lone_reply_are_no_settings(self):
        run = self.run_of("a.json", {"users": 4, "output_tok_s": 70.9, "clocks_after": "2528 MHz, 46",
                                     "output_head": "Here is the reply that you asked for"})
        self.expect(run, variant=None)

    def test_open_or_misleading_name_fills_nothing(self):
        for name in ("throughput", "latency", "ttft", "ttft_p50", "tokens_per_second", "ttft_estimate_ms",
                     "ttft_slo_ms", "max_ttft_ms", "ttft_p99.9_ms", "ttft_p50_ms_std", "output_tok_s_per_gpu",
                     "output_tok_s_per_user", "avg_output_tok_s", "p99_output_tok_s", "decode_tok_s", "prefill_tok_s"):
            with self.subTest(name):
                run = self.run_of("a.csv", f"concurrency,p90_itl_ms,{name}\n4,1,77.7\n")
                self.assertEqual([key for key, value in run.items() if value is not None
                                  and key.endswith(("_ms", "_throughput"))], ["p90_itl_ms"])
                self.assertEqual(json.loads(run["extra"])[name], 77.7)

    def test_bare_speed_counts_once_the_totals_prove_it(self):
        first, second = self.runs_of("home-made/summary.csv")
        self.expect(first, framework="vllm", x=2, completed=20, output_throughput=100, median_ttft_ms=61.5,
                    mean_tpot_ms=19.5, mean_e2e_ms=1020)
        self.expect(second, completed=80, failed=2, total_output_tokens=4080, series_id=first["series_id"])
        self.assertIn('median_ttft_ms from "TTFT p50 (s)"',
                      self.benchdb("import", "-v", "--force", FORMATS / "home-made/summary.csv").stderr)
        header = "concurrency,rps,avg_input_tokens,avg_output_tokens,tokens_per_sec\n"
        self.expect(self.run_of("a.csv", header + "4,2,100,50,300\n"), total_throughput=300, output_throughput=100)

    def test_rate_is_offered_where_it_is_round_and_there_is_no_cap(self):
        self.expect(self.run_of("a.csv", "qps,ttft_ms\n2,50\n"), request_rate=2, request_throughput=None)
        self.expect(self.run_of("a.csv", "qps,ttft_ms\n2.37,50\n"), request_rate=None, request_throughput=2.37)

    def test_contradiction_is_a_finding(self):
        self.runs_of("a.csv", "concurrency,ttft_p50_s,e2e_p50_ms,tpot_p50_ms,tpot_p99_ms\n"
                              "1,2,900,1,2\n2,0.1,900,9,2\n4,0.1,900,1,2\n")
        self.assertEqual(self.column("SELECT x FROM checks WHERE code = 'contradiction' ORDER BY x"), [1, 2])


class Failures(Reading):
    def sweep(self, name, healthy, broken):
        return ("users,output_tok_s,ttft_p99_ms,tpot_p99_ms," + name +
                f"\n8,411.5,100.5,20.5,{healthy}\n32,1290.5,200.5,30.5,{broken}\n")

    def test_share_of_failures_is_a_finding_and_no_capacity(self):
        for name, healthy, broken in (("error_rate", 0, 0.4), ("error_rate_pct", 0, 40), ("Failure rate", "0%", "40 %"),
                                      ("success_rate", 100, 60), ("success_rate", 1, 0.6), ("Success (%)", 100, 60),
                                      ("failed_ratio", 0.0, 0.4), ("rate_of_failed_requests", 0, 0.4),
                                      ("avg_error_rate", 0, 0.4)):
            with self.subTest(name):
                self.runs_of("a.csv", self.sweep(name, healthy, broken))
                self.assertEqual(self.column("SELECT detail FROM checks WHERE code = 'failed_requests'"),
                                 ["40% of requests failed"])
                self.expect(self.row("SELECT * FROM capacity"), x=8, failing_x=32, failing_limit="errors")
                self.assertEqual(self.json("best")[0]["x"], 8)

    def test_share_of_failures_counts_beside_a_mapping(self):
        self.write("r/benchdb.yaml", "formats:\n  - files: a.csv\n    columns: {output_throughput: output_tok_s}\n")
        self.write("r/a.csv", self.sweep("error_rate", 0, 0.4))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT x FROM checks WHERE code = 'failed_requests'"), [32])

    def test_small_percentage_and_other_rates_fail_no_load(self):
        for name in ("error_rate_pct", "word_error_rate", "cache_hit_rate"):
            self.runs_of("a.csv", self.sweep(name, 0, 0.4))
            self.expect(self.row("SELECT * FROM capacity"), x=32)

    def test_share_of_failures_trips_the_gate(self):
        self.write("r/base.csv", self.sweep("error_rate", 0, 0))
        self.write("r/new.csv", self.sweep("error_rate", 0, 0.4).replace(".5", ".6"))
        self.benchdb("import", "r")
        said = self.benchdb("compare", "config=base", "config=new", "--fail-over", 5, status=3).stderr
        self.assertIn("from 0.0% to 40.0%", said)

    def test_replies_under_a_mere_limit_get_a_note(self):
        for name, code in (("max_tokens", "capped_lengths"), ("output_len", "short_lengths")):
            self.runs_of("a.csv", f"users,{name},completed,avg_output_tokens,output_tok_s\n4,256,500,60.5,411.5\n")
            self.assertEqual(self.column("SELECT code FROM checks"), [code])


class Shapes(Reading):
    def test_batch_proves_its_speed_by_its_tokens_and_latency(self):
        runs = self.runs_of("a.csv", "batch_size,total_latency_ms,output_tokens,throughput_tok_s,ttft_ms\n"
                                     "1,500,49,98,70\n4,1250,340,272,190\n")
        self.assertEqual([run["output_throughput"] for run in runs], [98, 272])

    def test_other_separator_in_a_remark_is_text(self):
        for mark in ";|\t":
            rows = "".join(f"{load},{load}11.5,online{mark} one run\n" for load in (1, 2, 4))
            runs = self.runs_of("a.csv", "users,output_tok_s,notes\n" + rows)
            self.assertEqual([run["output_throughput"] for run in runs], [111.5, 211.5, 411.5])

    def test_tables_of_any_shape_give_the_same_runs(self):
        for name, content in {
                "title.csv": "My sweep,,\n\nusers,output_tok_s,ttft_ms\n2,90.5,61\n8,1300.5,91\nAverage,695.5,76\n",
                "excel.csv": "\ufeffusers;output_tok_s;ttft_ms\r\n2;90,5;61\r\n8;1.300,5;91\r\n",
                "pandas.tsv": "\tusers\toutput_tok_s\tttft_ms\n0\t2\t90.5\t61\n1\t8\t1300.5\t91",
                "units.md": "Text, with commas.\n\n| Users | Output tok/s | TTFT |\n|--|--|--|\n"
                            "| 2 | 90.5 ± 1 | 61 ms |\n| 8 | **1,300.5** | 0.091 s |\n",
                "sideways.csv": "metric,c=2,c=8,speedup\noutput_tok_s,90.5,1300.5,14\nttft_ms,61,91,0.6\n",
                "keyed.json": {"by_concurrency": {"2": {"output_tok_s": 90.5, "ttft_ms": 61},
                                                  "8": {"output_tok_s": 1300.5, "ttft_ms": 91}}},
                "lines.jsonl": lines({"args": {"users": 2}, "stats": {"output_tok_s": 90.5, "ttft_ms": {"avg": 61}}},
                                     {"args": {"users": 8}, "stats": {"output_tok_s": 1300.5, "ttft_ms": {"avg": 91}}})
        }.items():
            with self.subTest(name):
                runs = self.runs_of(name, content)
                self.assertEqual([(run["x"], run["output_throughput"], run["mean_ttft_ms"], run["variant"])
                                  for run in runs], [(2, 90.5, 61, None), (8, 1300.5, 91, None)])

    def test_nested_runs_inherit_labels_and_their_best_is_no_further_run(self):
        runs = self.runs_of("home-made/sweep.json")
        self.assertEqual(len(runs), 2)
        self.expect(runs[1], model="example/model-8b", osl=51, x=8, p99_ttft_ms=183, variant="kv_dtype=fp8")

    def test_arrays_under_the_keys_of_a_map_are_a_curve_each(self):
        record = {"engines": {name: [{"users": load, "ttft_ms": ms * load} for load in (1, 2)]
                              for name, ms in (("a", 10), ("b", 15))}}
        self.assertEqual(self.variants_of("r/a.json", record), ["group=a"] * 2 + ["group=b"] * 2)
        self.write("r/benchdb.yaml", self.benchdb("import", "--suggest", "r/a.json").stdout)
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT points FROM series"), [2, 2])

    def test_text_in_place_of_a_number_is_unknown_with_a_note(self):
        self.expect(self.runs_of("a.csv", "users,ttft_ms,tpot_ms\n1,20,5\n2,OOM,6\n")[1], mean_ttft_ms=None)
        self.assertIn('under "ttft_ms" in line 3', self.said)

    def test_run_whose_status_says_it_failed_has_that_error(self):
        runs = self.runs_of("a.csv", "users,status,output_tok_s\n1,ok,20\n2,OOM,900\n")
        self.assertEqual([(run["error"], run["worked"]) for run in runs], [(None, 1), ("OOM", 0)])

    def test_monitors_time_series_is_no_list_of_runs(self):
        self.write("a.csv", "t_s,ttft_p95_ms\n" + "".join(f"{5 * i},{20 + i}\n" for i in range(6)))
        self.assertIn("a time series", self.benchdb("import", "a.csv", status=1).stderr)

    def test_cut_row_gives_no_figure(self):
        whole = "concurrency,output_tok_s,ttft_ms\n2,90.5,61.5\n"
        self.benchdb("import", self.write("a.csv", whole + "8,13"), status=1)
        self.assertEqual(self.column("SELECT x FROM runs"), [2])
        self.expect(self.runs_of("a.csv", whole + "8,1300.5,9")[1], output_throughput=1300.5, mean_ttft_ms=None)
        self.assertIn("may be cut", self.said)


class Settings(Reading):
    def test_gpus_are_those_of_the_run_and_not_of_its_machine(self):
        figures = {"concurrency": 4, "output_tok_s": 411.5}
        for more, gpus in (({"environment": {"gpu_count": 8}, "tp": 2}, 2), ({"environment": {"gpu_count": 8}}, None),
                           ({"hardware": {"gpu_count": 8}, "tp": 2}, 2), ({"hardware": {"gpu_count": 8}}, 8),
                           ({"env": {"num_gpus": 1}}, 1), ({"gpus": 8, "tp": 2}, 8), ({"tp": 2, "pp_size": 2}, 4),
                           ({"tp": 2, "replicas": 3}, None), ({"tp": 8, "dp": 8}, None),
                           ({"tp": 2, "decode_tp_size": 4}, None)):
            with self.subTest(more):
                self.expect(self.run_of("a.json", {**more, **figures}), gpus=gpus)

    def test_wrapper_lends_its_gpu_count_but_not_its_machines(self):
        self.expect(self.run_of("a.json", {"env": {"gpu_count": 8}, "result": saved(4, 90)}), gpus=None)
        self.expect(self.run_of("a.json", {"gpu_count": 8, "result": saved(4, 90)}), gpus=8)

    def test_list_of_servers_names_no_model_and_the_chosen_one_the_framework(self):
        servers = {"vllm": {"model": "one"}, "ollama": {"model": "other"}}
        record = {"server": "Ollama", "concurrency": 4, "config": {"servers": servers}, "output_tok_s": 411.5}
        self.expect(self.run_of("a.json", record), model=None, framework="ollama")

    def test_settings_that_differ_keep_runs_apart_and_outcomes_do_not(self):
        rows = [(k, load) for k in (16, 64) for load in (1, 2)]
        for header, row in (("k,concurrency,ttft_ms,gpu_util,slo_met", "{k},{load},{i}.5,{i},{met}"),
                            ("concurrency,ttft_ms,preempted,k", "{load},{i}.5,{i},{k}")):
            text = header + "\n" + "".join(row.format(k=k, load=load, i=i + 1, met=load == 1) + "\n"
                                           for i, (k, load) in enumerate(rows))
            self.assertEqual(self.variants_of("a.csv", text), [f"k={k}" for k, _ in rows])

    def test_name_that_restates_the_load_or_the_repeat_splits_nothing(self):
        text = "scenario,concurrency,ttft_p50_ms\n" + "".join(
            f"fp8_c{load}_run{run},{load},{load}.{run}\n" for load in (2, 8) for run in (1, 2))
        self.assertEqual(set(self.variants_of("a.csv", text)), {"scenario=fp8"})
        self.assertEqual(self.column("SELECT n FROM points"), [2, 2])

    def test_secrets_and_prompts_are_not_stored(self):
        self.runs_of("a.json", {"api_key": "synthetic-1", "command": "run synthetic-2", "prompt": "synthetic-3",
                                "config": {"token": "synthetic-4", "system_prompt": "synthetic-5"},
                                "response": "synthetic-6", "ttft_ms": 5})
        table = "input,ask,output,ttft_ms\nsynthetic-7,synthetic-8?,synthetic-9,6\n"
        self.benchdb("import", self.write("a.csv", table))
        self.assertEqual(self.count("runs"), 2)
        self.assertNotIn(b"synthetic-", self.db.read_bytes())


class Requests(Reading):
    def test_warm_up_is_left_out_and_a_failure_has_no_latency(self):
        self.expect(self.run_of("home-made/requests.csv"), concurrency=2, completed=3, failed=1, median_ttft_ms=200,
                    median_e2e_ms=1700, median_tpot_ms=30, output_throughput=None)
        self.assertEqual(self.value("SELECT error FROM requests WHERE status = 'failed'"), "HTTP 503")

    def test_each_load_and_mode_is_a_run_even_where_they_take_turns(self):
        text = lines(*({"mode": mode, "users": load, "ttft_ms": 10 * load + i, "completion_tokens": 40 + i}
                       for i in range(5) for load in (1, 2) for mode in ("a", "b")))
        runs = self.runs_of("a.jsonl", text)
        self.assertEqual([(run["x"], run["variant"], run["completed"], run["median_ttft_ms"]) for run in runs],
                         [(1, "mode=a", 5, 12), (1, "mode=b", 5, 12), (2, "mode=a", 5, 22), (2, "mode=b", 5, 22)])

    def test_summary_keeps_the_requests_inside_it(self):
        record = {"concurrency": 2, "summary": {"output_tok_s": 90, "ttft_p50_ms": 20},
                  "requests": [{"request_id": i, "ttft_ms": 10 * i} for i in (1, 2, 3)]}
        self.expect(self.run_of("a.json", record), output_throughput=90, completed=3, mean_ttft_ms=20)

    def test_number_that_takes_turns_in_one_stream_is_a_setting(self):
        text = "k,worker,ttft_ms\n" + "".join(f"{1 + i % 2},{i % 3},1{i}\n" for i in range(12))
        self.assertEqual(self.variants_of("a.csv", text), ["k=1", "k=2"])

    def test_lengths_that_take_turns_under_load_are_one_run(self):
        text = "request_id,concurrency,max_tokens,ttft_ms\n" + "".join(f"{i},4,{64 << i % 2},1{i}\n" for i in range(8))
        self.expect(self.run_of("a.csv", text), completed=8, osl=None)

    def test_reading_of_the_clock_is_no_latency(self):
        text = "request_id,start_s,first_token_s,e2e_s\n" + "".join(f"{i},{i},{i}.2,1.5\n" for i in range(4))
        self.expect(self.run_of("a.csv", text), median_ttft_ms=None, median_e2e_ms=1500)

    def test_few_rows_at_a_high_load_are_repeats_of_a_run(self):
        text = "concurrency,ttft_ms\n" + "".join(f"64,{100 + i}\n" for i in range(3))
        self.assertEqual((len(self.runs_of("a.csv", text)), self.count("requests")), (3, 0))


class Skipped(Reading):
    def test_each_kind_has_its_true_reason_and_none_fails_the_import(self):
        self.write("r/a.json", saved(1, 90))
        self.write("r/tsconfig.json", '{\n  // a comment\n  "strict": true,\n}\n')
        self.write("r/rouge_summary.json", {"schema_version": 1, "metrics": {"rouge": 0.3}})
        self.write("r/resnet.csv", "batch,latency_ms\n1,3.5\n")
        self.write("r/notes.md", "| users | TTFT (ms) |\n|--|--|\n| 1 | 20 |\n")
        self.write("r/big.json", "version https://git-lfs.github.com/spec/v1\n")
        for name in "xy":
            self.write(f"r/{name}.csv", "users,throughput\n1,20\n")
        for _ in range(2):
            said = self.benchdb("import", "r").stderr
            for reason in ("tsconfig.json: not valid JSON", "no known format: .*rouge_summary.json", "git lfs pull",
                           "notes.md: a Markdown table .*name its file", "x.csv and 1 more: .*--suggest",
                           "resnet.csv: .*none that is known to be of inference"):
                self.assertRegex(said, reason)
            self.assertNotIn("aiperf", said)
        self.assertEqual(self.count("runs"), 1)

    def test_broken_file_that_looks_like_a_result_is_still_refused(self):
        self.write("r/a.json", '{"ttft_ms": 1,, }')
        self.assertIn("a.json:1", self.benchdb("import", "r", status=1).stderr)
