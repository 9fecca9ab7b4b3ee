"""report and sql: formats, filters, and the table for people."""

import csv
import io
import os
import subprocess
import unicodedata

from harness import BENCHDB, ENVIRONMENT, EXAMPLES, Case
from synthetic import lines, vllm


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


class Formats(Case):
    def test_machine_formats_agree_at_full_precision(self):
        self.benchdb("import", self.write("r.json", vllm(output_throughput=0.1 + 0.2)))
        tsv, = csv.DictReader(io.StringIO(self.benchdb("report", "--format=tsv").stdout), delimiter="\t")
        self.assertEqual(self.csv("report"), [tsv])
        self.assertEqual((tsv["output_throughput"], tsv["gpus"]), ("0.30000000000000004", ""))
        self.assertEqual(self.json("report")[0]["output_throughput"], 0.1 + 0.2)

    def test_text_stays_text(self):
        text = '=cmd|"a",\n<b>\x1b[31m'
        self.benchdb("import", self.write("r.json", vllm(model_id=text)), "--profile", "o'brien")
        self.assertEqual(self.csv("report", "--profile", "o'brien")[0]["model"], "'" + text)
        self.assertEqual(self.json("report", "--model", text)[0]["model"], text)
        self.assertNotIn("\x1b", self.benchdb("report").stdout)
        self.assertIn('=cmd\\|"a", &lt;b&gt;', self.benchdb("report", "--format", "markdown").stdout)
        self.assertEqual(len(self.benchdb("report", "--format", "tsv").stdout.splitlines()), 2)

    def test_long_results_come_whole(self):
        self.benchdb("import", EXAMPLES)
        count = self.count("requests")
        self.assertGreater(count, 1000)
        self.assertEqual((len(self.json("report", "requests")), len(self.csv("report", "requests"))), (count, count))
        self.assertEqual(self.json("report", "--where", "0"), [])

    def test_table_fits_the_window_for_every_view(self):
        self.benchdb("import", EXAMPLES, "--set", "note=模型 with a long, long remark")
        self.rows("INSERT INTO benchdb_measures VALUES (1, 'accuracy', 0.9)")
        for view in self.views() + ["sources", "runs"]:
            for columns in (60, 80, 160):
                table = self.benchdb("report", view, env={"COLUMNS": str(columns)}).stdout
                self.assertLessEqual(max(map(width, table.splitlines())), columns, view)

    def test_table_rounds_shows_units_and_lifts_constants(self):
        self.write("r.jsonl", lines(*(vllm(max_concurrency=c, output_throughput=1234.5678 * c) for c in (1, 2))))
        self.benchdb("import", "r.jsonl")
        table = self.benchdb("report").stdout
        self.assertRegex(table, r"c=2 +1 +2,469 +100 ")
        self.assertEqual(table.count("example/model-8b"), 1)
        self.assertIn("tok/s", table)
        self.assertNotIn("goodput", table)

    def test_columns_and_sort(self):
        self.benchdb("import", EXAMPLES)
        rows = self.json("report", "--profile", "h100", "--columns", "x,n", "--sort", "-output_throughput")
        self.assertEqual(rows, [{"x": x, "n": 3} for x in (64, 32, 16, 4, 1)])

    def test_filters_choose_runs_before_they_are_pooled(self):
        self.write("r.jsonl", lines(*(vllm(duration=day, date=f"2026030{day}-120000") for day in (1, 2, 3))))
        self.benchdb("import", "r.jsonl")
        for flags, n in ((("--since", "2026-03-02"), 2), (("--until", "2026-03-02"), 2), (("--config", "r"), 3),
                         (("--until", "2026-03-02T11:00"), 1), (("--where", "duration_s > 2"), 1),
                         (("--where", "n = 3 -- all"), 3)):
            self.assertEqual([row["n"] for row in self.json("report", *flags)], [n], flags)
        self.assertEqual(len(self.json("report", "runs", "--since", "2026-03-03")), 1)

    def test_users_own_view_is_listed_and_printed(self):
        self.benchdb("import", EXAMPLES)
        self.rows("CREATE VIEW mine AS SELECT profile, x FROM points")
        self.assertLessEqual({"mine", "points", "checks"}, {row["view"] for row in self.json("report", "--list")})
        self.assertEqual(len(self.json("report", "mine", "--profile", "h100")), 5)

    def test_sql_has_its_functions_and_cannot_write(self):
        self.benchdb("import", EXAMPLES)
        query = "SELECT median(value) m, percentile(value, 25) p, stddev(value) s FROM json_each('[1, null, 3, 5, 7]')"
        self.expect(self.json("sql", query)[0], m=4, p=2.5, s=5 ** 0.5)
        before = self.db.read_bytes()
        for statement in ("DELETE FROM runs", "SELECT 1; DELETE FROM runs", "VACUUM INTO 'x'", "ATTACH 'x' AS x",
                          "PRAGMA user_version = 9", "SELECT median('a')", "SELECT * FROM gaps", ""):
            self.benchdb("sql", statement, status=1)
        self.benchdb("report", "--where", "1); DELETE FROM runs; SELECT (1", status=1)
        self.assertEqual((self.db.read_bytes(), os.listdir(self.dir)), (before, ["benchdb.sqlite"]))

    def test_failed_report_leaves_the_old_file(self):
        self.benchdb("import", EXAMPLES)
        self.benchdb("report", "-o", "out.csv")
        before = (self.dir / "out.csv").read_text()
        self.assertTrue(before.startswith("model,"))
        self.benchdb("sql", "SELECT iif(run_id < 50, seq, json('x')) FROM requests", "-o", "out.csv", status=1)
        self.benchdb("report", "-o", self.db, status=2)
        self.benchdb("report", "-o", "/dev/full", status=1)
        self.assertEqual((self.dir / "out.csv").read_text(), before)
        self.assertEqual(sorted(os.listdir(self.dir)), ["benchdb.sqlite", "out.csv"])

    def test_closed_pipe_ends_it_quietly(self):
        self.benchdb("import", EXAMPLES)
        with subprocess.Popen([BENCHDB, "report", "quantiles", "--format", "csv"], cwd=self.dir, env=ENVIRONMENT,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertIn(b"value_ms", process.stdout.readline())
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")

    def test_report_works_from_a_read_only_folder(self):
        self.benchdb("import", EXAMPLES)
        program = self.write("benchdb", BENCHDB.read_bytes())
        program.chmod(0o555)
        self.db.chmod(0o444)
        self.dir.parent.chmod(0o711)
        self.dir.chmod(0o555)
        self.addCleanup(self.dir.chmod, 0o755)
        nobody = {"user": 65534} if os.geteuid() == 0 else {}
        done = self.benchdb("report", "goodput", "--slo-ttft-ms", 50, "--format", "csv", executable=program, **nobody)
        self.assertEqual(len(done.stdout.splitlines()), 1 + self.count("runs"))

    def test_warehouse_is_named_by_flag_or_variable_and_never_made_by_a_reader(self):
        self.assertIn("benchdb import", self.benchdb("report", status=1).stderr)
        self.assertEqual(os.listdir(self.dir), [])
        self.benchdb("--db", "a.db", "import", EXAMPLES, env={"BENCHDB_DB": "b.db"})
        self.benchdb("report", env={"BENCHDB_DB": "a.db"})
        self.assertEqual(os.listdir(self.dir), ["a.db"])

    def test_flag_that_cannot_reach_a_users_view_is_refused(self):
        self.benchdb("import", EXAMPLES)
        self.rows("CREATE VIEW mine AS SELECT profile, x, goodput_rps FROM points")
        self.assertEqual(len(self.csv("report", "mine", "--profile", "h100", "--where", "x > 1")), 4)
        for flags in (["--since", "2030-01-01"], ["--config", "eagle3"], ["--where", "seed = 1"], ["--slo-ttft-ms", 5]):
            self.assertIn("mine", self.benchdb("report", "mine", *flags, status=1).stderr)

    def test_warnings_come_before_notes(self):
        self.benchdb("import", EXAMPLES)
        severities = [row["severity"] for row in self.csv("report", "checks")]
        self.assertEqual(severities, sorted(severities, reverse=True))
        self.assertEqual(set(severities), {"warning", "note"})

    def test_misspellings_get_a_suggestion(self):
        self.benchdb("import", EXAMPLES)
        for args, status, wanted in (
                (["reprot"], 2, "report"), (["export", "sumary"], 2, "summary"),
                (["report", "--profle=a"], 2, "--profile"),
                (["report", "--format", "cvs"], 2, "csv"), (["report", "godput"], 1, "goodput"),
                (["report", "--columns", "x,confg"], 1, "config"), (["report", "--sort", "gpu"], 1, "gpus"),
                (["report", "--where", "concurency > 1"], 1, "concurrency"),
                (["sql", "SELECT * FROM point"], 1, "points")):
            self.assertIn(f"did you mean {wanted}?", self.benchdb(*args, status=status).stderr)
        self.assertIn("h100, h200, l4", self.benchdb("report", "--profile", "h10", status=1).stderr)

    def test_chosen_columns_keep_their_rounding_and_their_order(self):
        self.benchdb("import", self.write("r.json", vllm(median_ttft_ms=1234.5678, output_throughput=12.3456)))
        table = self.benchdb("report", "--columns", "median_ttft_ms,output_throughput_max,point_id").stdout
        self.assertEqual(table.splitlines()[-1].split(), ["1,235", "12.3", "1"])
        self.assertIn("tok/s", table)
