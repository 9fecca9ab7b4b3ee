"""What a user does in the sqlite3 shell works, or is refused with a reason."""

import subprocess

import synthetic
from harness import SQLITE3, Case


class Shell(Case):
    def setUp(self):
        super().setUp()
        for load in (1, 2):
            self.write(f"r/c{load}.json", synthetic.vllm(details=True, duration=load, max_concurrency=load))
        self.benchdb("import", "r")

    def test_delete_is_remove_and_force_brings_the_runs_back(self):
        self.shell("DELETE FROM runs")
        self.assertEqual([self.count(name) for name in ("points", "requests", "evidence")], [0, 0, 0])
        self.benchdb("import", "r", "--force")
        self.assertEqual([self.count(name) for name in ("points", "requests")], [2, 20])

    def test_update_of_a_label_is_refused_with_the_way_to_do_it(self):
        done = subprocess.run([SQLITE3, self.db, "UPDATE runs SET gpus = 8"], capture_output=True, text=True)
        self.assertIn("benchdb label", done.stderr)
        self.assertEqual(self.count("runs WHERE gpus = 8"), 0)

    def test_update_of_a_figure_reaches_the_views_and_outlasts_a_label(self):
        self.shell("UPDATE runs SET output_throughput = 7 WHERE x = 1")
        self.assertEqual(self.value("SELECT output_throughput FROM points WHERE x = 1"), 7)
        self.benchdb("label", "gpus=2")
        self.assertEqual(self.value("SELECT output_tput_per_gpu FROM points WHERE x = 1"), 3.5)

    def test_replaced_requests_reach_the_views(self):
        self.shell("CREATE TEMP TABLE slow AS SELECT * FROM requests; UPDATE slow SET ttft_ms = 1e6;"
                   "REPLACE INTO requests SELECT * FROM slow")
        self.assertEqual(self.column("SELECT goodput_rps FROM points"), [0, 0])

    def test_restored_dump_is_a_warehouse(self):
        before, dump = self.csv("report"), self.shell(".dump")
        self.db.unlink()
        subprocess.run([SQLITE3, self.db], input=dump, text=True, check=True)
        self.assertEqual(self.csv("report"), before)
        self.assertIn("0 runs added", self.benchdb("import", "r").stderr)

    def test_stored_figures_equal_those_worked_out_afresh(self):
        self.shell("UPDATE slo SET ttft_ms = 50")
        live = self.rows("SELECT * FROM points ORDER BY point_id")
        self.assertEqual([row["goodput_rps"] for row in live], [0, 0])
        self.benchdb("import", "r")
        self.assertEqual(self.count("benchdb_points"), 2)
        self.assertEqual(self.rows("SELECT * FROM points ORDER BY point_id"), live)
