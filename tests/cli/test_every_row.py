"""Home-made files: what arithmetic proves, one user at a time, and what becomes of each row."""

import os

from reading import FORMATS, Reading, block, saved
from synthetic import lines


class Arithmetic(Reading):
    def test_latency_that_is_the_inverse_of_the_speed_is_that_of_a_token(self):
        for tokens, speed, e2e, tpot in ((64, 20, None, 50), (64, 1280, 50, None), (1, 20, 50, None)):
            rows = "".join(f"{i},{tokens},50,{speed}\n" for i in (1, 2, 3))
            self.expect(self.run_of("a.csv", "request_id,completion_tokens,latency_ms,tokens_per_sec\n" + rows),
                        mean_e2e_ms=e2e, mean_tpot_ms=tpot)
        self.expect(self.run_of("a.csv", "users,latency_ms_mean,latency_ms_p99,tokens_per_sec_mean\n1,50,70,20.4\n"),
                    mean_e2e_ms=None, mean_tpot_ms=50, p99_tpot_ms=70, output_throughput=None)

    def test_page_that_gives_ollamas_formula_has_one_users_decode_speed(self):
        table = "| Model | t/s |\n|---|---|\n| [heron:7b](https://example.com/a) | **40.0** |\n"
        self.expect(self.run_of("a.md", "Metric: `eval_count / eval_duration`\n\n" + table),
                    model="heron:7b", concurrency=1, mean_tpot_ms=25, output_throughput=None)
        for text in ("", "Metric: prompt_eval_count / prompt_eval_duration\n\n"):
            self.assertIn("open", self.benchdb("import", self.write("b.md", text + table), status=1).stderr)

    def test_littles_law_gives_the_unit_and_the_rest_follow(self):
        for unit in (1, 1000):
            run = self.run_of("a.csv", "users,rps,ttft_p50,ttft_p99,e2e_p50,output_tok_s\n"
                                       f"8,2.1,{90 / unit},{150 / unit},{3500 / unit},420\n")
            self.expect(run, median_ttft_ms=90, p99_ttft_ms=150, median_e2e_ms=3500)

    def test_phases_that_add_up_give_their_units(self):
        self.expect(self.run_of("a.json", {"ttft": 0.5, "gen_time": 10, "gen_tps": 25, "total": 10.5,
                                           "output_tokens": 250}), mean_ttft_ms=500, mean_tpot_ms=40, mean_e2e_ms=10500)

    def test_summary_that_is_the_mean_of_its_requests_has_their_meaning(self):
        tries = [{"latency_s": seconds, "new_tokens": 100, "tok_s": 100 / seconds} for seconds in (2, 4)]
        self.expect(self.run_of("a.json", {"runs": tries, "mean_tok_s": 37.5, "avg_latency": 3}), concurrency=1,
                    output_throughput=37.5, mean_e2e_ms=3000, completed=2)

    def test_unit_that_could_be_either_stays_open(self):
        self.expect(self.run_of("a.csv", "users,ttft,e2e_s\n1,2,30\n"), mean_ttft_ms=None)
        self.assertRegex(self.said, "open.*: ttft;.*--suggest")

    def test_batch_proves_a_total_and_so_its_output(self):
        run = self.run_of("a.csv", "Chip count,SKU,Input Output Length,Batch Size,Latency,Throughput\n"
                                   "2,H100,50,8,4,200\n")
        self.expect(run, gpus=2, hardware="h100", isl=50, osl=50, mean_e2e_ms=4000, total_throughput=200,
                    output_throughput=100)

    def test_aggregate_speed_is_the_output_unless_it_is_shown_to_be_the_total(self):
        head = "conc,rps,avg_input_tokens,avg_output_tokens,agg_tok_s\n"
        self.expect(self.run_of("a.csv", head + "4,2.1,100,50,315\n"), total_throughput=315, output_throughput=105)
        self.expect(self.run_of("a.csv", "conc,agg_tok_s\n4,105\n"), output_throughput=105)

    def test_place_of_a_column_changes_nothing(self):
        columns = {"users": (8, 8), "ttft_min": (1, 2), "ttft_minutes": (0.01, 0.02), "ttft_s": (0.7, 1.3),
                   "gamma": (2, 4), "output_tok_s": (400.5, 380.5)}
        for names in (list(columns), list(columns)[::-1]):
            text = "".join(",".join(map(str, row)) + "\n" for row in (names, *zip(*map(columns.get, names))))
            self.assertEqual([(run["mean_ttft_ms"], run["variant"]) for run in self.runs_of("a.csv", text)],
                             [(700, "gamma=2"), (1300, "gamma=4")])

    def test_share_that_may_be_a_percentage_stays_open(self):
        self.runs_of("a.csv", "users,output_tok_s,error_rate\n1,50,0.4\n2,90,1.5\n")
        self.assertRegex(self.said, "open.*: error_rate")

    def test_one_odd_rate_leaves_the_others_offered(self):
        runs = self.runs_of("a.csv", "qps,ttft_ms\n2,50\n4,60\n4.37,70\n")
        self.assertEqual([run["request_rate"] for run in runs], [2, 4, 4.37])


class OneUser(Reading):
    TABLE = "model,context_tokens,pp_tps,Gen tok/s,ttft_s,peak_memory_gb\nm,1000,500,40,2.1,4.5\nm,8000,400,25,20,6\n"

    def test_both_phases_show_one_user_and_the_length_of_the_prompt(self):
        self.expect(self.runs_of("a.csv", self.TABLE)[1], concurrency=1, isl=8000, mean_tpot_ms=40,
                    output_throughput=None)
        self.assertEqual(self.column("SELECT name || '=' || value FROM measures WHERE run_id = 2 ORDER BY 1"),
                         ["peak_memory_gb=6.0", "prefill_tok_s=400.0"])

    def test_load_in_the_path_forbids_one_user(self):
        text = "run,output_tokens,latency_s\n1,100,2\n2,100,3\n"
        self.expect(self.run_of("a.csv", text), concurrency=1, completed=2, output_throughput=40)
        self.assertEqual({(run["concurrency"], run["output_throughput"]) for run in self.runs_of("conc8.csv", text)},
                         {(8, None)})

    def test_starts_show_whether_requests_overlapped(self):
        for step, load, speed in ((2, 1, 50), (1, None, 80)):
            text = "request_id,start_s,e2e_s,output_tokens\n" + "".join(f"{i},{i * step},2,100\n" for i in range(4))
            self.expect(self.run_of("a.csv", text), concurrency=load, output_throughput=speed)

    def test_requests_that_fill_the_duration_ran_one_at_a_time(self):
        for count, load in ((10, 1), (40, None)):
            self.expect(self.run_of("a.json", {"completed": count, "duration_s": 20.1, "mean_ttft_ms": 9,
                                               "mean_e2e_ms": 2000}), concurrency=load)

    def test_far_apart_prompts_are_not_pooled(self):
        text = "run,prompt_tokens,ttft_ms,decode_tps\n" + "".join(
            f"{i},{length + i},{length / 2},50\n" for length in (521, 2057, 8201) for i in (1, 2))
        self.assertEqual([run["mean_ttft_ms"] for run in self.runs_of("a.csv", text)], [260.5, 1028.5, 4100.5])

    def test_copied_names_of_ollama_are_in_nanoseconds(self):
        self.expect(self.run_of("a.csv", "gpu,eval_count,eval_duration,prompt_eval_duration\n"
                                         "L4,100,2000000000,300000000\n"), mean_tpot_ms=20, mean_ttft_ms=300)


class Rows(Reading):
    def test_timeout_is_a_failure_and_a_warm_up_is_counted(self):
        text = lines(*({"trial": {"index": i, "is_warmup": not i}, "timed_out": i == 3, "wall_latency_s": seconds,
                        "output_tokens": 50} for i, seconds in enumerate((9, 1, 1.5, 300))))
        self.expect(self.run_of("a.jsonl", text), completed=2, failed=1, mean_e2e_ms=1250)
        self.assertIn("(read 3 of 4 rows) has 1 of warm-up", self.said)

    def test_run_goes_once_its_unchanged_file_is_seen_to_be_a_warm_up(self):
        """The file keeps its size and time, as it does when only the reader has changed."""
        path = self.write("r/a.jsonl", lines({"request_id": 1, "is_warmup": 0, "ttft_ms": 9, "output_tokens": 50}))
        self.benchdb("import", "r")
        self.assertEqual(self.count("current_runs"), 1)
        stamp = path.stat()
        path.write_text(path.read_text().replace('up": 0', 'up": 1'))
        os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        self.assertIn("a warm-up", self.benchdb("import", "r", "--force", status=(0, 1)).stderr)
        self.assertEqual((self.count("current_runs"), self.count("runs")), (0, 1))

    def test_timeout_is_a_flag_unless_it_is_a_limit(self):
        for name, first, last, done in (("timeout", 0, 1, 1), ("is_timeout", False, True, 1), ("timeout", 1, 1, 2)):
            text = f"request_id,ttft_ms,{name}\n1,5,{first}\n2,6,{last}\n"
            self.expect(self.run_of("a.csv", text), completed=done)

    def test_unknown_status_is_a_failure_only_beside_a_known_success(self):
        for first, second, failed in (("OK.", "throttled", 1), ("cold", "warm", 0), ("cold", "timeout", 1)):
            self.expect(self.run_of("a.csv", f"request_id,status,ttft_ms\n1,{first},5\n2,{second},6\n"), failed=failed)

    def test_categories_sent_side_by_side_are_one_run(self):
        for name, users, runs in (("category", 4, 1), ("category", 1, 2), ("variant", 4, 2)):
            text = f"request_id,concurrency,{name},ttft_ms\n"
            text += "".join(f"{i},{users},{('chat', 'code')[i % 2]},{i}.5\n" for i in range(8))
            self.assertEqual(len(self.runs_of("a.csv", text)), runs)

    def test_request_number_is_an_id_only_if_it_counts_up(self):
        for numbers, runs in (((2, 1, 3), 1), ((10, 20, 40), 3)):
            text = "Request Number,ttft_ms\n" + "".join(f"{number},{number}.5\n" for number in numbers)
            self.assertEqual(len(self.runs_of("a.csv", text)), runs)

    def test_failed_run_without_figures_is_stored(self):
        runs = self.runs_of("a.csv", "users,status,output_tok_s\n1,ok,20\n2,OOM,\n4,skipped,\n")
        self.assertEqual([run["error"] for run in runs], [None, "OOM"])
        self.assertIn("(read 2 of 3 rows) has 1 with no figure", self.said)

    def test_requests_join_the_summary_that_has_their_labels(self):
        record = {"summary": [{"users": users, "output_tok_s": 40.5 * users} for users in (2, 4)],
                  "details": [{"request_id": i, "users": users, "ttft_ms": users * i}
                              for users in (2, 4) for i in (1, 2, 3)]}
        self.expect(self.runs_of("a.json", record)[1], output_throughput=162, completed=3, mean_ttft_ms=8)
        self.assertEqual(self.count("runs"), 2)

    def test_a_row_for_each_user_is_a_request_and_their_wall_time_no_latency(self):
        for day, users in ((26, 1), (27, 1), (26, 2)):
            rows = [{"id": i, "prompt_short": f"task {i}", "ttft_s": 0.5 * (i + 1),
                     "elapsed_s": 2.0 * (i + 1) + day / 100,
                     "output_head": f"Here is the reply that you asked for on day {day}"} for i in range(users)]
            wall = rows[-1]["elapsed_s"]
            self.write(f"r/alpha.N{users}.202604{day}-104500.json", {
                "params": {"n_clients": users, "max_tokens": 80}, "results": rows,
                "summary": {"wall_s": wall, "agg_tps": round(80 * users / wall, 2)}})
        self.benchdb("import", "r")
        self.assertEqual(self.rows("SELECT setup, runs FROM series"), [{"setup": "alpha", "runs": 3}])
        self.expect(self.rows("SELECT * FROM runs WHERE x = 2")[0], completed=2, mean_ttft_ms=750, mean_e2e_ms=3260)

    def test_requests_join_the_row_that_their_heading_names(self):
        page = ("| Model | OK/Total | Gen tok/s (mean) | Prompt tok/s (mean) |\n|-|--|--|--|\n"
                "| a:1b | 2/2 | 75 | 900 |\n| b:8b | 1/2 | 20 | 300 |\n\n### a:1b\n\n"
                "| Run | OK | Gen tok/s | Prompt tok/s |\n|-|--|--|--|\n| 1 | Y | 50 | 800 |\n| 2 | Y | 100 | 1000 |\n")
        first, second = self.runs_of("a.md", page)
        self.expect(first, mean_tpot_ms=15, completed=2)
        self.expect(second, mean_tpot_ms=50, failed=1)

    def test_record_without_a_curve_is_a_run_beside_those_with_one(self):
        text = lines({"model": "a", "concurrency": 1, "curve": [{"conc": c, "out_tps": 9.5 * c} for c in (1, 4)]},
                     {"model": "b", "concurrency": 2, "out_tps": 33})
        self.assertEqual(sorted((run["model"], run["x"]) for run in self.runs_of("a.jsonl", text)),
                         [("a", 1), ("a", 4), ("b", 2)])

    def test_mock_gets_a_warning_and_a_synthetic_data_set_does_not(self):
        for more, warned in (({"backend": "mock"}, 1), ({"meta": {"synthetic": True}}, 1), ({"status": "projected"}, 1),
                             ({"dataset": "synthetic", "synthetic": False}, 0)):
            self.runs_of("a.json", {**more, "points": [{"users": 4, "ttft_p50_ms": 10}]})
            self.assertEqual(self.count("checks WHERE severity = 'warning'"), warned, more)

    def test_results_with_a_gpus_readings_are_no_gpu_log(self):
        self.runs_of("a.csv", "timestamp,gpu_name,ttft_ms,power.draw\n2026-01-05T10:00:00,NVIDIA L4,40.5,62 W\n")
        self.assertEqual((self.count("runs"), self.count("gpu_samples")), (1, 0))

    def test_gpu_log_may_have_its_units_in_its_names(self):
        self.write("r/a.json", saved(1, 90))
        self.write("r/a.gpu.csv", "timestamp,gpu_use_percent,gfx_activity,vram_used_bytes\n"
                                  f"1767340800,97,8700000,{3 << 20}\n")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM gpu_samples"), utilization_pct=97, memory_mib=3)


class Shapes(Reading):
    def test_tables_as_people_save_them_give_the_same_runs(self):
        columns = {"users": [2, 8], "output_tok_s": [950, 1388], "ttft_p50_ms": [61, 91]}
        for name, content in {
                "units.csv": "Users,Output throughput,Median TTFT\n,tok/s,s\n2,950,0.061\n8,1388,0.091\n",
                "two-lines.csv": "Users,TTFT (ms),,Output tok/s\n,p99,p50,\n2,99,61,950\n8,99,91,1388\n",
                "sep.csv": "sep=;\nusers;output_tok_s;ttft_p50_ms\n2;950;61\n8;1.388;91\n",
                "grouped.csv": "Details,Values,\nmetric,c=2,c=8\noutput_tok_s,950,1388\nttft_p50_ms,61,91\n",
                "wide.csv": "Output tok/s (c2),Output tok/s (c8),TTFT p50 ms (c2),TTFT p50 ms (c8)\n950,1388,61,91\n",
                "long.csv": "users,metric,value\n2,output_tok_s,950\n2,ttft_p50_ms,61\n8,output_tok_s,1388\n"
                            "8,ttft_p50_ms,91\n",
                "by-metric.csv": "metric,users,stat,value,unit\nttft,2,p50,0.061,s\nttft,8,p50,0.091,s\n"
                                 "output throughput,2,,950,tok/s\noutput throughput,8,,1388,tok/s\n",
                "statistics.csv": "users,metric,value,p50,about\n2,output_tok_s,950,,speed\n2,ttft_ms,70,61,wait\n"
                                  "8,output_tok_s,1388,,speed\n8,ttft_ms,99,91,wait\n",
                "long.jsonl": lines(*({"users": users, "metric": name, "value": columns[name][i],
                                       "timestamp": f"2026-03-01T12:0{i}:0{j}"}
                                      for i, users in enumerate((2, 8)) for j, name in enumerate(list(columns)[1:]))),
                "named.json": [{"users": users, "metrics": [{"name": "output_tok_s", "value": speed, "unit": "tok/s"},
                                                            {"name": "ttft_p50", "value": ttft, "unit": "ms"}]}
                               for users, speed, ttft in zip(*columns.values())],
                "lists.json": columns,
                "columns.json": {key: dict(enumerate(values)) for key, values in columns.items()},
                "split.json": {"columns": list(columns), "data": list(zip(*columns.values()))}}.items():
            with self.subTest(name):
                self.assertEqual([(run["x"], run["output_throughput"], run["median_ttft_ms"], run["variant"])
                                  for run in self.runs_of(name, content)], [(2, 950, 61, None), (8, 1388, 91, None)])

    def test_long_table_keeps_set_ups_apart_and_has_repeats(self):
        rows = [("eager", 5, 2), ("eager", 6, 3), ("graphs", 7, 4)]
        runs = self.runs_of("a.csv", "mode,users,metric,value\n" + "".join(
            f"{mode},1,ttft_ms,{ttft}\n{mode},1,tpot_ms,{tpot}\n{mode},1,accuracy,0.{tpot}\n"
            for mode, ttft, tpot in rows))
        self.assertEqual([(run["variant"], run["mean_ttft_ms"], run["mean_tpot_ms"]) for run in runs],
                         [(f"mode={mode}", ttft, tpot) for mode, ttft, tpot in rows])
        self.assertEqual(self.column("SELECT n FROM points ORDER BY n"), [1, 2])
        self.assertEqual(self.column("SELECT value FROM measures ORDER BY 1"), [0.2, 0.3, 0.4])

    def test_mapping_reads_a_long_table_by_its_metrics_or_by_its_rows(self):
        self.write("r/a.csv", "users,metric,value\n1,ttft,0.5\n2,ttft,0.7\n")
        for name in ("ttft", "value"):
            self.write("r/benchdb.yaml", "formats:\n  - files: a.csv\n    columns:\n"
                                         f"      mean_ttft_ms: {{from: {name}, unit: s}}\n")
            self.start_again()
            self.benchdb("import", "r")
            self.assertEqual(self.column("SELECT mean_ttft_ms FROM runs ORDER BY x"), [500, 700])

    def test_long_table_of_other_things_is_no_result(self):
        self.benchdb("import", self.write("a.csv", "host,metric,value\na,disk,5\na,fans,2\n"), status=1)

    def test_merged_cells_fill_labels_and_no_figure(self):
        runs = self.runs_of("a.csv", "model,gpu,users,ttft_ms,tpot_ms\nA,4xH100,1,5,2\n,,8,6,\nB,L4,1,7,3\n,,8,8,4\n")
        self.assertEqual([(run["model"], run["gpus"], run["mean_tpot_ms"]) for run in runs],
                         [("A", 4, 2), ("A", 4, None), ("B", None, 3), ("B", None, 4)])

    def test_blank_that_means_none_stays(self):
        self.assertEqual([run["precision"] for run in self.runs_of("a.csv", "quant,users,ttft_ms\nfp8,1,5\n,1,6\n")],
                         ["fp8", None])

    def test_titled_sections_are_apart(self):
        for text in ("chat\nusers,ttft_ms\n1,5\n\nrag\nusers,ttft_ms\n1,50\n", "users,ttft_ms\nchat\n1,5\nrag\n1,50\n",
                     "chat\nmetric,c1\nttft_ms,5\ntpot_ms,1\n\nrag\nmetric,c1\nttft_ms,50\ntpot_ms,2\n"):
            self.assertEqual([run["mean_ttft_ms"] for run in self.runs_of("a.csv", text)], [5, 50])
            self.assertEqual(self.count("points"), 2)

    def test_pasted_command_and_prompt_are_not_stored(self):
        self.write("r/a.md", "# curl -u me:synthetic1\n" + block(1, 90) + "# HF_TOKEN=synthetic2 run\n" + block(1, 80))
        self.write("r/b.csv", "case,users,ttft_ms\nSummarise the synthetic3 memo,1,5\nchat_short,1,6\n")
        self.benchdb("import", "r")
        self.assertEqual(self.count("points"), 4)
        self.assertNotIn(b"synthetic", self.db.read_bytes())


class Mappings(Reading):
    def test_mapped_accuracy_is_a_measure_and_splits_no_curve(self):
        self.write("r/a.csv", "u,speed,acc,f\n1,50,0.71,0.5\n2,90,0.72,0.6\n")
        self.write("r/benchdb.yaml", "formats:\n  - files: a.csv\n    measures: {f1: f}\n"
                                     "    columns: {concurrency: u, output_throughput: speed, accuracy: acc}\n")
        self.benchdb("import", "r")
        self.assertEqual(self.count("series"), 1)
        self.assertEqual(self.column("SELECT value FROM measures ORDER BY 1"), [0.5, 0.6, 0.71, 0.72])

    def test_suggestion_reads_as_the_bare_import_does(self):
        state = ("SELECT x, isl, osl, completed, failed, output_throughput, total_throughput, mean_ttft_ms,"
                 " mean_tpot_ms, mean_e2e_ms, (SELECT sum(value) FROM measures m WHERE m.run_id = r.run_id)"
                 " FROM runs r ORDER BY record")
        for i, text in enumerate((OneUser.TABLE, (FORMATS / "home-made/summary.csv").read_text(),
                                  "Input Output Length,Batch Size,Latency,Throughput\n50,8,4,200\n",
                                  "run,ok,eval_count,eval_s,prompt_eval_s\n1,true,90,3,0.5\n2,false,0,0,0\n",
                                  "users,OK/Total,error_pct,out_tps\n4,9/10,10,50\n")):
            with self.subTest(text):
                self.runs_of(f"r{i}/a.csv", text)
                bare = self.rows(state)
                self.start_again()
                self.write(f"r{i}/benchdb.yaml", self.benchdb("import", "--suggest", f"r{i}/a.csv").stdout)
                self.benchdb("import", f"r{i}")
                self.assertEqual(self.rows(state), bare)
