"""`formats:` in benchdb.yaml, and `import --suggest`."""

from reading import FORMATS, Reading, saved

TABLE = "u,Speed,first (?),kv\n8,411.27,0.10153,fp8\n32,1290.44,0.24087,fp8\n"


class Mappings(Reading):
    def map(self, *entry, files="*.csv"):
        self.write("r/benchdb.yaml", f'formats:\n  - files: "{files}"\n' + "".join(f"    {line}\n" for line in entry))

    def test_correction_changes_the_stored_runs_and_keeps_their_labels(self):
        self.write("r/a.csv", TABLE)
        self.map("columns: {concurrency: u, total_throughput: speed, median_ttft_ms: 'first (?)', cache: kv}")
        self.benchdb("import", "r")
        self.benchdb("label", "gpus=2", "--runs", "1")
        self.map("columns: {concurrency: u, output_throughput: speed, median_ttft_ms: {from: 'first (?)', unit: s}}")
        self.benchdb("import", "r")
        self.assertEqual(self.count("runs"), 2)
        self.expect(self.row("SELECT * FROM runs WHERE x = 8"), output_throughput=411.27, total_throughput=None,
                    median_ttft_ms=101.53, variant=None, gpus=2)

    def test_text_that_does_not_suit_its_label_still_keeps_runs_apart(self):
        self.write("r/a.csv", "u,prompt_size,speed\n8,short,411.27\n8,long,290.44\n")
        self.map("columns: {concurrency: u, isl: prompt_size, output_throughput: speed}")
        self.benchdb("import", "r")
        self.assertEqual(self.count("series"), 2)

    def test_corrected_row_joins_the_run_that_it_restates(self):
        self.write("r/a.csv", TABLE)
        self.write("r/raw.json", saved(8, 411.2718, 101.5342))
        for unit, runs in (("ms", 3), ("s", 2)):
            self.map("columns:", "  concurrency: u", "  output_throughput: Speed",
                     f"  median_ttft_ms: {{from: 'first (?)', unit: {unit}}}")
            self.benchdb("import", "r")
            self.assertEqual(self.count("current_runs"), runs)

    def test_paths_are_found_in_the_element_and_then_around_it(self):
        levels = [{"n": n, "tries": [{"t": {"p99.9": 2 * n}, "v": [0, 60 * n]}]} for n in (1, 2)]
        self.write("r/a.json", {"setup": {"llm": "m"}, "levels": levels})
        self.map("each: levels.tries", "columns: {model: setup.llm, concurrency: n, p99_e2e_ms: t.p99.9,",
                 "  request_throughput: {from: v.1, unit: /min}}", files="*.json")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs WHERE x = 2"), model="m", p99_e2e_ms=4, request_throughput=2)

    def test_requests_are_grouped_by_the_files_own_load(self):
        self.write("r/a.csv", "concurrency,first,all,n\n" + "".join(f"{c},0.{c},{c}000,11\n" for c in (1, 1, 2, 2)))
        self.map("requests: {ttft_ms: {from: first, unit: s}, e2e_ms: all, output_tokens: n}")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs WHERE x = 2"), completed=2, median_ttft_ms=200, median_tpot_ms=180)

    def test_time_without_a_unit_has_that_of_its_name(self):
        self.write("r/a.csv", "u,first_s\n1,0.25\n")
        self.map("columns: {concurrency: u, median_ttft_ms: first_s}")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), median_ttft_ms=250)

    def test_files_alone_reads_a_markdown_table(self):
        self.write("r/notes.md", "| users | TTFT (ms) |\n|--|--|\n| 1 | 20 |\n")
        self.map(files="*.md")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), x=1, mean_ttft_ms=20)

    def test_wrong_mapping_is_named_with_its_line_before_anything_is_written(self):
        self.write("r/a.csv", TABLE)
        self.write("r/raw.json", saved(1, 90))
        for line, message in (("colums: {concurrency: u}", "unknown key colums"),
                              ("columns: {median_ttft: u}", "did you mean median_ttft_ms"),
                              ("columns: {median_ttft_ms: {from: u, unit: furlongs}}", "furlongs"),
                              ("columns: {concurrency: {from: u, unit: s}}", "takes no unit"),
                              ("columns: {output_throughput: Speeed}", 'no "Speeed"; did you mean Speed'),
                              ("columns: {output_throughput: kv}", "needs numbers"),
                              ("columns: {api_key: kv}", "not stored"),
                              ("requests: {latency: u}", "a request has no latency")):
            with self.subTest(line):
                self.map(line)
                self.assertRegex(self.benchdb("import", "r", status=1).stderr, f"benchdb.yaml:3: .*{message}")
                self.assertFalse(self.db.exists())

    def test_mapping_that_matches_nothing_is_named(self):
        self.write("r/raw.json", saved(1, 90))
        self.map("columns: {concurrency: u}", files="runs/*.csv")
        self.assertRegex(self.benchdb("import", "r").stderr, "benchdb.yaml:2: .*matches no file")


class Suggest(Reading):
    def test_suggestion_as_it_is_gives_the_figures_that_the_names_give(self):
        state = "SELECT x, model, completed, output_throughput, median_ttft_ms, median_tpot_ms FROM runs ORDER BY x"
        for name in ("sweep.json", "requests.csv"):
            self.runs_of(f"{name}-r/{name}", (FORMATS / "home-made" / name).read_text())
            by_names = self.rows(state)
            self.start_again()
            self.write(f"{name}-r/benchdb.yaml", self.benchdb("import", "--suggest", f"{name}-r/{name}").stdout)
            self.assertFalse(self.db.exists())
            self.benchdb("import", f"{name}-r")
            self.assertEqual(self.rows(state), by_names)

    def test_suggestion_keeps_the_curve_and_the_figures_that_follow_from_others(self):
        self.write("r/a.csv", "run_id,users,requests,errors,avg_input_tokens,avg_output_tokens,decode_tok_s_per_user\n"
                              "a_20260301_1200,1,20,2,100.5,50.5,40\n"
                              "a_20260301_1210,8,20,0,100.5,50.5,25\n")
        self.write("r/benchdb.yaml", self.benchdb("import", "--suggest", "r/a.csv").stdout)
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs WHERE x = 1"), completed=18, failed=2, total_input_tokens=1809,
                    total_output_tokens=909, mean_tpot_ms=25)
        self.assertEqual(self.count("series"), 1)

    def test_setting_with_a_reserved_name_gets_a_key_that_works(self):
        self.write("r/a.csv", "run_id,config,users,output_tok_s\nfp8,x,8,411.5\nawq,y,8,388.5\n")
        self.write("r/benchdb.yaml", self.benchdb("import", "--suggest", "r/a.csv").stdout)
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT variant FROM runs ORDER BY record"),
                         ["config_name=x run_id_name=fp8", "config_name=y run_id_name=awq"])

    def test_open_names_are_comments_with_a_sample_and_no_secret(self):
        text = self.benchdb("import", "--suggest", self.write("a.csv", "users,ttft_p50,api_key\n8,0.25,sk-1\n")).stdout
        self.assertIn("      concurrency: users\n", text)
        self.assertIn("# median_ttft_ms: {from: ttft_p50, unit: ms or s}  # such as 0.25\n", text)
        self.assertNotIn("sk-1", text)

    def test_names_that_say_nothing_still_get_their_array(self):
        text = self.benchdb("import", "--suggest", self.write("a.json", {"a": {"b": [{"u": 1}, {"u": 2}]}})).stdout
        self.assertRegex(text, r"each: a\.b\n(?s:.*)# COLUMN: u  # such as 1")
        self.benchdb("import", "--suggest", self.write("b.txt", "words\n"), status=1)
