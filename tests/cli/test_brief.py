"""From a folder to one screen, and the commands that take any figure or follow a length."""

import re
from datetime import date, timedelta

from harness import EXAMPLES, Case
from test_ranking import summary


def llama_table(backend, speeds):
    head = "| model | size | params | backend | ngl | test | t/s |\n| --- | ---: | ---: | --- | --: | ---: | ---: |\n"
    return head + "".join(
        f"| llama 8B Q4_0 | 4.33 GiB | 8.03 B | {backend} | 99 | tg128{depth} | {speed:.2f} ± 0.10 |\n"
        for depth, speed in zip(("", " @ d4096", " @ d8192"), speeds))


class Brief(Case):
    def test_examples_fit_a_screen_and_have_every_part(self):
        for form in ("table", "markdown"):
            text = self.benchdb("brief", EXAMPLES, "--format", form).stdout
            self.assertLessEqual(len(text.splitlines()), 50)
            self.assertRegex(" ".join(text.split()), r"Winners.*h100 default.*What changed.*2026-03-10.*ece59ad.*"
                                                     r"What was varied.*set-ups.*"
                                                     r"What to distrust.*slowed by heat.*What to measure next")

    def test_few_workloads_are_told_in_sentences(self):
        for config, tokens in (("a", 1000), ("b", 800), ("c", 500)):
            self.write(f"runs/lab/load/{config}/c8-s1.jsonl", summary(8, tokens))
        self.assertRegex(" ".join(self.benchdb("brief", "runs").stdout.split()),
                         "^3 runs.* a is the best .* 25% more .* b 80%, c 50%")

    def test_missing_folder_gives_no_answer(self):
        self.benchdb("import", EXAMPLES)
        self.assertEqual(self.benchdb("brief", "nowhere", status=1).stdout, "")

    def test_page_opens_with_it_and_shows_no_folder_above_the_imported_ones(self):
        for folder, tokens in (("secret/one", 1000), ("hidden/two", 800)):
            self.write(f"{folder}/c8.json", summary(8, tokens))
            self.benchdb("import", folder)
        page = self.benchdb("report", "--format", "html").stdout
        self.assertRegex(page, r'id="brief".*Winners.*1,000 output tokens/s')
        self.assertIn("one/c8.json", page)
        self.assertNotRegex(page, "secret/|hidden/")


class AnyFigure(Case):
    def setUp(self):
        super().setUp()
        self.write("r/all.csv", "model,quant,concurrency,output_tok_s,ttft_p99_ms,tpot_p99_ms,accuracy\n"
                   "m,int4,8,900,80,9,0.61\nm,int4,32,3600,150,13,0.62\n"
                   "m,fp8,8,400,90,12,0.83\nm,fp8,32,1600,170,17,0.82\n")
        self.benchdb("import", "r", "--set", "gpus=1", "--set", "hardware=l4")

    def test_measure_ranks_and_can_be_required(self):
        self.expect(self.json("best", "--by", "accuracy")[0], score=0.83, x=8)
        self.assertEqual([row["score"] for row in self.json("best", "--require", "accuracy >= 0.8")], [1600])

    def test_other_precision_is_a_doubt_unless_quality_is_asked_for(self):
        for flags, is_doubt in (((), True), (("--by", "accuracy"), False), (("--require", "accuracy > 0.5"), False)):
            self.assertEqual("differ in precision" in " ".join(self.benchdb("best", *flags).stdout.split()), is_doubt)

    def test_pivot_takes_several_figures_in_the_order_given(self):
        self.benchdb("price", "l4=0.72")
        rows = self.json("pivot", "usd_per_m_output_tokens,accuracy", "--cols", "precision")
        self.assertEqual([(row["figure"], row["x"]) for row in rows],
                         [(figure, x) for figure in ("usd_per_m_output_tokens", "accuracy") for x in (8, 32)])
        self.expect(rows[0], fp8=0.5)
        self.expect(rows[3], fp8=0.82, int4=0.62)

    def test_people_get_a_title_winners_and_geometric_means(self):
        text = self.benchdb("pivot", "output_throughput,p99_ttft_ms", "--cols", "precision", "--title", "Quants").stdout
        self.assertRegex(text, r"(?s)^Quants\n.* 400 +★ 900\n.* 90(.0)? +★ 80(.0)?\n.*geometric mean +800 +★ 1,800\n")
        self.assertNotIn("★", self.benchdb("pivot", "--format", "csv").stdout)

    def test_compare_takes_a_measure(self):
        rows = self.json("compare", "precision=fp8", "precision=int4", "--metrics", "accuracy")
        self.expect(rows[0], metric="accuracy", base=0.83, candidate=0.61)
        self.assertIn("accuracy", self.benchdb("compare", "precision=fp8", "precision=int4", "--metrics", "acuracy",
                                               status=2).stderr)


class OnlySpeeds(Case):
    """A table of one user's speeds has no throughput."""

    def setUp(self):
        super().setUp()
        self.write("r/all.csv", "model,quant,context_tokens,ttft_seconds,generation_tps\n"
                   "m,Q4,1024,0.11,120\nm,Q8,1024,0.13,70\nm,Q4,4096,0.42,100\nm,Q4,8192,0.85,80\n")
        self.benchdb("import", "r")

    def test_pivot_shows_the_figure_that_ranks_them(self):
        self.expect(self.json("pivot", "--cols", "precision")[0], Q4=120, Q8=70)
        figure = self.json("best")[0]["figure"]
        self.expect(self.json("best", "--by", figure)[0], score=120)

    def test_compare_names_the_workload_of_a_point_without_a_match(self):
        self.assertRegex(self.benchdb("compare", "precision=Q4", "precision=Q8").stderr,
                         "4096.* has no match.*\n.*8192.* has no match")


class Lengths(Case):
    def test_depth_is_the_axis_where_no_load_varies(self):
        self.write("r/ROCm.md", llama_table("ROCm", (55, 38, 22)))
        self.write("r/Vulkan.md", llama_table("Vulkan", (50, 40, 30)))
        self.benchdb("import", "r")
        self.assertEqual([list(row.values()) for row in self.json("pivot", "--cols", "config")],
                         [[0, 55, 50], [4096, 38, 40], [8192, 22, 30]])
        self.assertRegex(self.benchdb("report").stdout, r"depth=4096 +1 +38.*\n.*depth=8192 +1 +22")

    def test_measured_lengths_line_up_in_pivot_table_and_charts(self):
        for config, extra in (("a", 0), ("b", 2)):
            for length in (100, 2000, 8000):
                self.write(f"runs/lab/in{length}/{config}/c1-s1.jsonl",
                           summary(1, 50 + extra, length / 10, isl=length + extra))
        self.benchdb("import", "runs")
        self.assertEqual([row["input_length"] for row in self.json("pivot", "median_ttft_ms")], [100, 2000, 8000])
        self.assertEqual(self.column("SELECT DISTINCT output_length FROM series"), [128])
        self.assertIn("input length (tokens)", self.benchdb("report", "--format", "svg").stdout)
        self.assertIn("As the context grows", self.benchdb("report", "--format", "html").stdout)

    def test_chart_holds_fifteen_lines(self):
        for index in range(15):
            for load in (1, 2):
                self.write(f"runs/lab/load/s{index}/c{load}-s1.jsonl", summary(load, 100 * load + index))
        self.benchdb("import", "runs")
        self.assertEqual(self.benchdb("pivot", "--format", "svg").stdout.count("<svg"), 2)

    def test_spreadsheet_and_shell_begin_with_what_matters(self):
        self.benchdb("import", EXAMPLES)
        names = list(self.csv("report")[0])
        self.assertEqual(names[:7], ["model", "setup", "workload", "x_name", "x", "n", "output_throughput"])
        self.assertEqual(sorted(names), sorted(self.rows("SELECT * FROM points LIMIT 1")[0]))
        row = self.row("SELECT * FROM results WHERE path LIKE '%/l4/load/eagle3/c4-s2.jsonl'")
        self.assertEqual(list(row)[:3], ["model", "setup", "workload"])
        self.expect(row, x=4, seed=2, input_length=512)


class Nights(Case):
    def nights(self, keys):
        for night in range(16):
            day = f"{date(2026, 4, 1) + timedelta(night):%Y%m%d}-020000"
            self.write(f"r/bench_{day}.json", summary(8, **{"date": day, "tokens": 1000 + night % 3, **keys(night)}))
        self.benchdb("import", "r")

    def test_history_goes_through_a_changed_setting_and_names_it(self):
        self.nights(lambda night: {"max_num_seqs": "256"} if night < 10 else {"max_num_seqs": "8", "tokens": 800})
        (row,) = self.json("history", "--metrics", "output_throughput")
        self.expect(row, settings="max_num_seqs 256 → 8", after=800)
        picture = self.benchdb("history", "--metrics", "output_throughput", "--format", "svg").stdout
        self.assertEqual(len(set(re.findall(r"2026-04-\d\d: ", picture))), 16)

    def test_settings_that_take_turns_are_no_history(self):
        self.nights(lambda night: {"max_num_seqs": "256"} if night % 2 else {"max_num_seqs": "8", "tokens": 800})
        self.assertEqual(self.json("history"), [])

    def test_failures_are_a_metric_and_trip_the_gate(self):
        self.nights(lambda night: {"failed": 100, "num_prompts": 500} if night >= 10 else {"failed": 0})
        (row,) = self.json("history")
        self.expect(row, metric="success_pct", before=100, after=80, verdict="worse")
        self.benchdb("history", "--fail-over", 10, status=3)
