"""A warehouse of each released format opens in this version, with the same report and the same keys.

The files in fixtures/format1/ and format2/ are never edited: they stand for what users already have.
"""

import csv
import re
import shutil
import subprocess

from harness import ROOT, SQLITE3, Case
from reading import block

KEYS = "SELECT run_id, run_key, superseded FROM runs ORDER BY 1"


class Released(Case):
    def restore(self, number):
        """The warehouse, with its files below the working folder."""
        self.fixture = ROOT / f"fixtures/format{number}"
        dump = (self.fixture / "warehouse.sql").read_text().replace("'/data/", f"'{self.dir}/")
        subprocess.run([SQLITE3, self.db], input=dump, text=True, check=True)
        for folder in self.fixture.iterdir():
            if folder.is_dir():
                shutil.copytree(folder, self.dir / folder.name)

    def check_report(self, but=()):
        with (self.fixture / "report.csv").open(newline="") as file:
            wanted = {row["point_id"]: row for row in csv.DictReader(file)}
        got = self.json("report")
        self.assertEqual(sorted(str(row["point_id"]) for row in got), sorted(wanted))
        for row in got:
            self.expect(row, **{key: None if not text else text if isinstance(row[key], str) else float(text)
                                for key, text in wanted[str(row["point_id"])].items() if key not in but})


class Format1(Released):
    def setUp(self):
        super().setUp()
        self.restore(1)

    def test_report_is_the_same_and_gaps_still_unpack(self):
        self.check_report()
        self.assertEqual(self.json("sql", "SELECT DISTINCT gap_ms FROM runs, gaps(run_id)"), [{"gap_ms": 20}])

    def test_its_files_are_still_known_here_and_elsewhere_and_the_users_objects_survive(self):
        for folder in ("runs", self.fixture / "runs"):
            self.assertIn("0 runs added, 3 already known", self.benchdb("import", folder).stderr)
            self.check_report()
        self.assertEqual((self.count("my_notes"), self.count("my_points")), (1, 2))

    def test_outdated_view_is_bypassed_by_a_reader_and_renewed_by_a_writer(self):
        self.rows("DROP VIEW intvty; CREATE VIEW intvty AS SELECT 1 AS stale")
        self.check_report()
        self.benchdb("import", "runs")
        self.assertEqual(set(self.column("SELECT round(median_intvty) FROM intvty")), {50})


class Format2(Released):
    STATE = ("SELECT tool, x, gpus, precision, framework_version, variant, output_throughput, median_ttft_ms,"
             " (SELECT count(*) FROM requests WHERE run_id = r.run_id) AS requests,"
             " (SELECT count(*) FROM gpu_samples WHERE run_id = r.run_id) AS samples FROM runs AS r ORDER BY run_id")

    def setUp(self):
        super().setUp()
        self.restore(2)
        self.keys, self.state = self.rows(KEYS), self.rows(self.STATE)

    def check_runs(self):
        self.assertEqual((self.rows(KEYS), self.rows(self.STATE)), (self.keys, self.state))
        self.assertEqual(self.rows("PRAGMA foreign_key_check"), [])

    def test_opening_changes_no_run_and_no_evidence(self):
        queries = [f"SELECT * FROM {table} ORDER BY 1, 2, 3" for table in ("runs", "evidence")]
        before = list(map(self.rows, queries))
        self.check_report(but=("setup", "workload"))
        self.assertEqual((self.value("PRAGMA user_version"), list(map(self.rows, queries))), (3, before))

    def test_shell_lists_only_the_users_names_and_those_of_benchdb(self):
        self.benchdb("report")
        tables = set(self.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'benchdb_*'"))
        self.assertEqual(tables, {"runs", "sources", "requests", "request_totals", "gap_blobs", "gpu_logs",
                                  "gpu_samples", "environments", "slo", "prices", "sqlite_sequence", "my_notes"})

    def test_importing_its_files_again_keeps_runs_labels_and_the_removal(self):
        said = self.benchdb("import", "results").stderr
        self.assertRegex(said, r"0 runs added, .* 1 removed earlier")
        self.check_runs()

    def test_runs_outlive_any_one_of_their_files(self):
        start = self.db.read_bytes()
        for path in sorted(self.dir.glob("results/h100/*.[jlc]*")):
            with self.subTest(path.name):
                self.db.write_bytes(start)
                path.rename(self.dir / "away")
                self.benchdb("import", "results")
                (self.dir / "away").rename(path)
                self.check_runs()

    def test_merging_it_gives_the_same_runs(self):
        self.db.rename(self.dir / "old.db")
        self.benchdb("merge", "old.db")
        self.assertCountEqual(self.rows(self.STATE), self.state)

    def test_its_removed_run_stays_away_in_another_form(self):
        (self.dir / "results/h100/dropped.json").unlink()
        self.write("logs/dropped.log", block(64, 1200.7182, 800.1234, 50.4321))
        self.benchdb("import", "results", "logs")
        self.check_runs()

    def test_broken_view_of_the_users_does_not_stop_the_upgrade(self):
        self.rows("CREATE VIEW broken AS SELECT * FROM my_notes; DROP TABLE my_notes")
        self.check_report(but=("setup", "workload"))

    def test_plain_import_cleans_secrets_that_it_stored(self):
        self.shell("""UPDATE requests SET error = 'Authorization: Token planted1';
                      UPDATE runs SET extra = '{"MY_TOKEN":"planted2"}' WHERE NOT superseded;
                      INSERT INTO evidence SELECT run_id, 'NGC_TOKEN', 50, 'planted3' FROM current_runs""")
        self.benchdb("import", "results")
        self.assertEqual(re.findall(rb"planted\d", self.db.read_bytes()), [])
        self.check_runs()
