"""A warehouse of each released format opens in this version, with the same report and the same keys.

The files in fixtures/format1/ are never edited: they stand for what users already have.
"""

import csv
import subprocess

from harness import ROOT, SQLITE3, Case

FORMAT1 = ROOT / "fixtures/format1"


class Format1(Case):
    def setUp(self):
        super().setUp()
        subprocess.run([SQLITE3, self.db], input=(FORMAT1 / "warehouse.sql").read_bytes(), check=True)

    def check_report(self):
        with (FORMAT1 / "report.csv").open(newline="") as file:
            wanted = list(csv.DictReader(file))
        got = self.json("report")
        self.assertEqual(len(got), len(wanted))
        for row, want in zip(got, wanted):
            self.assertEqual(list(row)[:len(want)], list(want))
            self.expect(row, **{key: None if not text else text if isinstance(row[key], str) else float(text)
                                for key, text in want.items()})

    def test_report_is_the_same_and_gaps_still_unpack(self):
        self.check_report()
        self.assertEqual(self.json("sql", "SELECT DISTINCT gap_ms FROM runs, gaps(run_id)"), [{"gap_ms": 20}])

    def test_its_files_are_still_known_and_the_users_objects_survive(self):
        self.assertIn("0 runs added, 3 already known", self.benchdb("import", FORMAT1 / "runs").stderr)
        self.check_report()
        self.assertEqual((self.count("my_notes"), self.count("my_points")), (1, 2))

    def test_outdated_view_is_bypassed_by_a_reader_and_renewed_by_a_writer(self):
        self.rows("DROP VIEW intvty; CREATE VIEW intvty AS SELECT 1 AS stale")
        self.check_report()
        self.benchdb("import", FORMAT1 / "runs")
        self.assertEqual(set(self.column("SELECT round(median_intvty) FROM intvty")), {50})
