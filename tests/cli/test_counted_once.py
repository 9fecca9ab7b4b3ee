"""One run that is saved, printed and tabulated."""

import itertools

from reading import Reading, block, saved
from synthetic import lines, llama_bench, llmperf

RUN = (8, 411.2718, 101.5342, 19.3149)
LATENCIES = "concurrency,ttft_p50_ms,tpot_p50_ms\n8,101.5,19.3\n"
SPEEDS = "concurrency,output_tok_s,wall_s\n8,411.3,2.48\n"
STATE = "SELECT tool, model, config, variant, x, output_throughput, median_ttft_ms, run_key FROM current_runs"


class CountedOnce(Reading):
    def test_rows_that_differ_in_their_last_digit_are_two_runs(self):
        for name, speed in (("a", "411.5"), ("b", "411.6"), ("c", "411.53")):
            self.write(f"r/{name}.csv", f"users,output_tok_s,ttft_p99_ms,tpot_p99_ms\n8,{speed},100.5,20.5\n")
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT output_throughput FROM current_runs ORDER BY 1"), [411.53, 411.6])

    def test_fullest_record_wins_in_any_order(self):
        files = {"raw/a.json": saved(*RUN), "logs/b.log": block(*RUN), "h100/c.csv": LATENCIES, "d/d.csv": SPEEDS}
        for name, content in files.items():
            self.write(name, content)
        for names, tool in ((list(files), "vllm"), (list(files)[1:], "vllm")):
            self.start_again()
            self.benchdb("import", names[0])
            alone = self.rows(STATE + " WHERE hardware IS NULL")
            self.assertEqual(alone[0]["tool"], tool)
            for order in itertools.permutations(names):
                self.start_again()
                self.benchdb("import", *order)
                self.assertEqual(self.rows(STATE + " WHERE hardware IS NULL"), alone, order)
                self.assertEqual(self.count("current_runs"), 1)
            self.benchdb("import", "--force", *names)
            self.assertEqual(self.rows(STATE), alone)

    def test_log_names_the_run_that_a_page_quotes(self):
        self.write("r/README.md", block(*RUN))
        self.write("r/h100/eager.log", block(*RUN))
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), hardware="h100", config="eager")

    def test_other_load_other_figure_or_one_figure_is_another_run(self):
        for table in (LATENCIES.replace("8,", "16,"), LATENCIES.replace("19.3", "19.4"),
                      "concurrency,ttft_p50_ms\n8,101.53\n",
                      "model,concurrency,ttft_p50_ms,tpot_p50_ms\nother,8,102,19\n"):
            self.start_again()
            self.benchdb("import", self.write("a.json", saved(*RUN)), self.write("b.csv", table))
            self.assertEqual(self.count("runs"), 2, table)

    def test_table_may_give_the_model_a_name_of_its_own(self):
        table = "model,concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms\nmine,8,411.3,101.5,19.3\n"
        self.benchdb("import", self.write("a.json", saved(*RUN)), self.write("b.csv", table))
        self.expect(self.row("SELECT * FROM runs"), model="example/model-8b")

    def test_rows_of_one_table_with_equal_figures_stay_apart(self):
        self.assertEqual(len(self.runs_of("a.csv", "mode,concurrency,ttft_ms,tpot_ms\na,1,20,10\nb,1,20,10\n")), 2)

    def test_two_saved_runs_never_become_one_through_a_table(self):
        self.benchdb("import", self.write("t.csv", LATENCIES), self.write("a.json", saved(*RUN)),
                     self.write("b.json", saved(8, 420.0, 101.51, 19.32)))
        self.assertEqual(self.column("SELECT tool FROM current_runs"), ["vllm", "vllm"])

    def test_summary_and_its_requests_are_one_run_with_both(self):
        self.write("s/summary.csv", "concurrency,completed,output_tok_s,ttft_p50_s,ttft_p99_s\n"
                                    "2,4,88.5,0.300,0.400\n4,8,150.5,0.500,0.700\n")
        self.write("q/first.csv", "request_id,ttft_s\n1,0.1004\n2,0.2004\n3,0.3004\n4,0.4004\n")
        for order in (("s", "q"), ("q", "s")):
            self.start_again()
            self.benchdb("import", *order)
            self.expect(self.row("SELECT * FROM series"), points=2, runs=2)
            self.expect(self.row("SELECT * FROM runs WHERE x = 2"), output_throughput=88.5, median_ttft_ms=250.4)
            self.assertEqual(self.count("requests"), 4)

    def test_llama_bench_as_jsonl_table_and_home_made_summary(self):
        test = llama_bench(0, 100, 1.93, stddev_ts=0.254)
        self.write("r/a.csv", f"model,n_prompt,n_gen,avg_ts\nm,0,100,{test['avg_ts']:.4f}\n")
        self.write("r/b.jsonl", lines(test))
        self.write("r/c.md", "| model | size | test | t/s |\n|---|---|---|---|\n"
                             f"| {test.get('model_type', 'm')} | 1 GiB | tg100 | {test['avg_ts']:.2f} ± 0.25 |\n")
        self.benchdb("import", "r")
        self.assertEqual(self.count("runs"), 1)
        self.assertGreater(self.count("requests"), 0)

    def test_labels_by_hand_and_removal_outlast_the_join(self):
        self.benchdb("import", self.write("t.csv", LATENCIES))
        self.benchdb("label", "gpus=4", "--runs", "1")
        self.benchdb("import", self.write("a.json", saved(*RUN)))
        self.expect(self.row("SELECT * FROM runs"), tool="vllm", gpus=4)
        self.benchdb("remove", "--yes", "--runs", "1")
        self.benchdb("import", "t.csv", "a.json")
        self.assertEqual(self.count("runs"), 0)

    def test_merge_joins_them_too(self):
        self.benchdb("import", "--db", "log.sqlite", self.write("b.log", block(*RUN)))
        self.benchdb("import", "--db", "raw.sqlite", self.write("a.json", saved(*RUN)))
        for order in itertools.permutations(("log.sqlite", "raw.sqlite")):
            self.start_again()
            self.benchdb("import", self.write("t.csv", LATENCIES))
            self.benchdb("merge", *order)
            self.expect(self.row("SELECT * FROM runs"), output_throughput=RUN[1], model="example/model-8b")

    def test_table_that_restates_a_folder_joins_its_rows_of_few_digits_too(self):
        self.write("r/c1.json", saved(1, 98.1234, 21.3456, 9.8765))
        self.write("r/c8.json", saved(8, 1411.2718, 101.5342, 19.3149))
        self.write("r/t.csv", "concurrency,output_tok_s,ttft_p50_ms\n1,98,21\n8,1411,102\n")
        self.write("r/other.csv", "concurrency,output_tok_s,ttft_p50_ms\n1,98,21\n8,1200,120\n")
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT output_throughput FROM runs ORDER BY 1"), [98, 98.1234, 1200, 1411.2718])

    def test_failed_run_that_is_saved_and_printed_under_one_name_counts_once(self):
        printed = block(8, 6375, 0, 0).replace(" 20 ", " 0 ").replace(" 1020 ", " 0 ").replace("6375.00", "0.00")
        for folder in ("a", "b"):
            self.write(f"r/{folder}/run.json", {**saved(8, 6375 + len(folder) + ord(folder), 0, 0), "completed": 0,
                                                "total_output_tokens": 0, "output_throughput": 0})
            self.write(f"r/{folder}/run.txt", printed)
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT completed FROM runs"), [0, 0])

    def test_table_of_means_stays_no_run_when_a_repeat_is_removed(self):
        for number, more in enumerate((0, 3.3, 9.9), 1):
            self.write(f"r/m_rep{number}.json", saved(8, 411.2718 + more, 101.5342 + more, 19.3149 + more))
        self.write("r/means.csv", "concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms\n8,415.67,105.93,23.71\n")
        self.assertIn("3 runs added", self.benchdb("import", "r").stderr)
        self.benchdb("remove", "--yes", "--runs", "output_throughput > 420")
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT tool FROM runs"), ["vllm", "vllm"])

    def test_mean_over_all_requests_of_a_file_is_no_run(self):
        times = {"chat": (17 / 31, 19 / 37, 23 / 47), "code": (53 / 43, 71 / 59)}
        self.write("r/requests.csv", "request_id,mode,output_tokens,latency_s\n" + "".join(
            f"{kind}{i},{kind},64,{time}\n" for kind in times for i, time in enumerate(times[kind])))
        mean = sum(times["chat"] + times["code"]) / 5
        for latency, runs in ((mean, 2), (mean + 0.001, 3)):
            self.write("r/overall.json", {"model": "heron-7b", "avg_latency_s": latency, "avg_output_tokens": 64})
            self.start_again()
            self.benchdb("import", "r")
            self.assertEqual(self.count("current_runs"), runs)

    def test_repeats_whose_summaries_agree_by_chance_are_told_apart_by_their_requests(self):
        for name, ttft in (("rep1", 0.251), ("rep2", 0.262)):
            self.write(f"r/{name}.json", {"users": 2, "summary": {"wall_s": 9.83, "agg_tps": 16.28}, "results": [
                {"id": i, "ok": True, "ttft_s": ttft + i / 100, "latency_s": 9.1 + ttft} for i in (0, 1)]})
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT n FROM points"), [2])

    def test_requests_of_a_lesser_record_return_when_it_leads(self):
        rows = "".join(f"{0.1 + i / 97:.5f},{2 + i / 7:.5f}\n" for i in range(5))
        self.write("r/requests.csv", f"ttft_s,e2e_s\n{rows}")
        self.benchdb("import", "r")
        before = self.rows("SELECT * FROM requests")
        summary = {"model_id": "m", "completed": 5, "duration": 9.0, "mean_ttft_ms": 120.619, "mean_e2el_ms": 2285.714}
        self.write("r/a.json", summary)
        self.benchdb("import", "r")
        self.assertEqual((self.column("SELECT tool FROM runs"), self.count("requests")), (["vllm"], 0))
        self.write("r/a.json", {**summary, "duration": 10.5, "mean_ttft_ms": 300.5})
        self.benchdb("import", "r")
        self.assertEqual((self.rows("SELECT * FROM requests"), self.count("benchdb_spare")), (before, 0))

    def test_results_that_were_saved_again_with_a_remark_count_once_and_under_one_name(self):
        for load in range(1, 7):
            record = saved(load, 411.271828182845 * load)
            self.write(f"r/first/c{load}.json", record)
            self.write(f"r/second/c{load}.json", {**record, "checked": True})
        self.write("r/third/c1.json", {**saved(1, 411.271828182845), "model_id": "other/model-3b"})
        self.benchdb("import", "r")
        self.assertEqual(self.rows("SELECT config, runs FROM series ORDER BY 1"),
                         [{"config": "first", "runs": 6}, {"config": "third", "runs": 1}])

    def test_nothing_that_benchdb_wrote_is_imported(self):
        self.benchdb("import", self.write("l4/load/default/c8-s1.json", saved(*RUN)), "--profile", "l4")
        (self.dir / "out").mkdir()
        for i, command in enumerate((("report",), ("report", "runs"), ("report", "frontier"), ("best",),
                                     ("pivot", "median_ttft_ms", "--rows", "x"))):
            for suffix in ("csv", "json", "md", "tsv"):
                self.benchdb(*command, "-o", f"out/{i}.{suffix}")
        self.benchdb("export", "summary", "--profile", "l4", "-o", "out/summary.json")
        self.start_again()
        self.assertIn("written by benchdb itself", self.benchdb("import", "out", status=1).stderr)
        for path in (self.dir / "out").iterdir():
            with self.subTest(path.name):
                self.benchdb("import", path, status=1)
        self.assertEqual(self.count("runs"), 0)

    def test_means_of_one_users_speeds_under_other_names_add_no_run(self):
        tries = {"heron-7b": [(594.125, 92.301), (822.946, 91.916), (801.337, 90.458)],
                 "heron-3b": [(1594.125, 192.377), (1822.946, 191.912), (1801.337, 190.414)]}
        self.write("r/tries.csv", "model_id,pp_tps,tg_tps,run_idx\n" + "".join(
            f"{model},{pp},{tg},{i + 1}\n" for model, rows in tries.items() for i, (pp, tg) in enumerate(rows)))
        means = [{"modelId": model, "ppTpsMean": sum(row[0] for row in rows) / 3,
                  "tgTpsMean": sum(row[1] for row in rows) / 3} for model, rows in tries.items()]
        self.write("r/site/data.json", [*means, {"modelId": "heron-1b", "ppTpsMean": 3100.25, "tgTpsMean": 250.0}])
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT model FROM current_runs ORDER BY 1"), ["heron-1b", "heron-3b", "heron-7b"])
        self.assertEqual(self.count("requests"), 6)

    def test_mean_of_repeats_that_have_only_one_users_speeds_is_no_run(self):
        for name, pp, tg in (("run1", 594.12, 92.31), ("run2", 822.94, 91.91)):
            self.write(f"r/a/{name}.csv", f"model,pp_tps,tg_tps\nheron-7b,{pp},{tg}\n")
        self.write("r/means.csv", "model,avg_pp_tps,avg_tg_tps\nheron-7b,708.53,92.11\n")
        self.benchdb("import", "r")
        self.assertEqual(self.count("current_runs"), 2)

    def test_run_keeps_its_id_and_key_when_another_importer_takes_its_file(self):
        summary = llmperf()[0]
        self.write("r/a.json", {str(load): {
            **summary, "num_concurrent_requests": load, "results_ttft_s_mean": 0.1234567 * load,
            "results_mean_output_throughput_token_per_s": 30.43364 * load} for load in (1, 2)})
        mapping = self.write("r/benchdb.yaml", """formats:
  - files: a.json
    each: "*"
    columns:
      concurrency: num_concurrent_requests
      output_throughput: results_mean_output_throughput_token_per_s
      mean_ttft_ms: {from: results_ttft_s_mean, unit: s}
""")
        keys = []
        for tool in ("custom", "llmperf"):
            self.benchdb("import", "r")
            self.assertEqual(self.column("SELECT tool FROM runs"), [tool] * 2)
            keys.append(self.rows("SELECT run_id, run_key, x, superseded FROM runs"))
            (self.dir / mapping).unlink(missing_ok=True)
        self.assertEqual(*keys)
