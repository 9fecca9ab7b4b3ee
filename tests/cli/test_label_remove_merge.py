"""label, benchdb.yaml, remove and merge."""

import os
import pty
import shutil

from harness import EXAMPLES, Case, found
from synthetic import agg_row, gpu_sidecar, lines, sglang, vllm


class Label(Case):
    def setUp(self):
        super().setUp()
        self.write("r/a.json", vllm())
        self.write("r/b.json", vllm(duration=4))
        self.benchdb("import", "r")

    def test_label_keeps_points_in_step_and_unset_undoes_it(self):
        self.assertIn("1 run changed", self.benchdb("label", "config=a", "--config", "b").stderr)
        self.expect(self.row("SELECT * FROM points"), n=2)
        self.assertIn("1 run changed, of 2 selected", self.benchdb("label", "--unset", "config").stderr)
        self.assertEqual(self.column("SELECT config FROM points ORDER BY 1"), ["a", "b"])

    def test_parallel_size_from_the_user_gives_the_gpu_count(self):
        self.benchdb("label", "tp=4", "--where", "duration_s = 4")
        self.expect(self.row("SELECT * FROM per_gpu WHERE config = 'b'"), gpus=4, gpus_from="label")

    def test_wrong_key_or_value_and_dry_run_change_nothing(self):
        before = self.db.read_bytes()
        for setting, words in (("gpus=many", "a number"), ("gpus=0", "1 or more"), ("gpus=1.5", "whole"),
                               ("gpu=8", "gpus?"), ("variant.gpus=8", "is a column"),
                               ("completed=1", "not a label"), ("a b=1", "no key"), ("gpus", "KEY=VALUE"),
                               ("api_key=x", "not stored"), ("model=", "no value"),
                               ("dp_attention=2", "true or false")):
            self.assertIn(words, self.benchdb("label", "tp=2", setting, status=2).stderr)
            self.assertIn(words, self.benchdb("import", "r", "--set", setting, status=2).stderr)
        self.assertIn("2 runs would change", self.benchdb("label", "gpus=2", "--dry-run").stderr)
        self.benchdb("label", "gpus=2", "--config", "none", status=1)
        self.write("r/benchdb.yaml", "profile: lab\ngpus: some\n")
        self.assertIn("benchdb.yaml:2: gpus must be a number", self.benchdb("import", "r", status=1).stderr)
        self.assertEqual(self.db.read_bytes(), before)


class Remove(Case):
    def setUp(self):
        super().setUp()
        for name, duration in (("a", 2), ("b", 3)):
            self.write(f"r/{name}.json", sglang(duration=duration))
            self.write(f"r/{name}.gpu.csv", gpu_sidecar((60 + duration, 50, 900, 0)))
        self.benchdb("import", "r")

    def counts(self):
        return [self.count(table) for table in ("runs", "requests", "gap_blobs", "gpu_samples", "gpu_logs")]

    def test_removed_run_and_its_log_stay_away_until_forced(self):
        shutil.copy(self.db, self.dir / "other.db")
        self.assertIn("1 run removed", self.benchdb("remove", "--config", "a", "--yes").stderr)
        shutil.copytree(self.dir / "r", self.dir / "copy")
        self.write("r/a.gpu.csv", gpu_sidecar((62, 50, 900, 0), (63, 50, 900, 0)))
        self.benchdb("import", "r", "copy")
        self.benchdb("merge", "other.db")
        self.assertEqual(self.counts(), [1, 10, 1, 1, 1])
        self.assertEqual(self.rows("PRAGMA foreign_key_check"), [])
        self.benchdb("import", "r", "--force")
        self.assertEqual(self.counts(), [2, 20, 2, 3, 2])

    def test_it_needs_a_filter_and_a_yes(self):
        before = self.counts()
        self.benchdb("remove", "--yes", status=2)
        self.assertIn("--yes", self.benchdb("remove", "--config", "a", status=1).stderr)
        self.assertIn("1 run would be removed", self.benchdb("remove", "--config", "a", "--dry-run").stderr)
        for answer, status in ((b"n\n", 1), (b"y\n", 0)):
            self.assertEqual(self.counts(), before)
            keyboard, terminal = pty.openpty()
            os.write(keyboard, answer)
            self.benchdb("remove", "--config", "a", stdin=terminal, input=None, status=status)
            os.close(keyboard)
            os.close(terminal)
        self.assertEqual(self.count("runs"), 1)


class Merge(Case):
    def everything(self, db):
        views = {view: sorted(str({k: v for k, v in row.items() if not k.endswith("_id")})
                              for row in self.json("report", view, "--db", db))
                 for view in ("runs", "points", "checks", "gpu_health", "quantiles", "environments")}
        return views, self.json("sql", "SELECT count(*), total(gap_ms) FROM runs, gaps(run_id)", "--db", db)

    def test_merged_warehouses_equal_one_import(self):
        parts = {"all.db": ["*"], "a.db": ["runs/l4", "out-l4", "llmperf/*responses.json"],
                 "c.db": ["llmperf/*summary.json"],
                 "b.db": [path.name for path in EXAMPLES.iterdir() if path.name != "llmperf"]}
        for db, patterns in parts.items():
            shutil.rmtree(self.dir / "results", ignore_errors=True)
            for path in (path for pattern in patterns for path in found(EXAMPLES, pattern)):
                copy = self.dir / "results" / path.relative_to(EXAMPLES)
                copy.parent.mkdir(parents=True, exist_ok=True)
                (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
            self.benchdb("import", "results", "--db", db)
        self.assertIn("31 runs would be added", self.benchdb("merge", "a.db", "--dry-run").stderr)
        self.assertFalse(self.db.exists())
        self.benchdb("merge", "a.db", "b.db", "c.db")
        self.assertIn("0 runs added", self.benchdb("merge", "b.db", "all.db").stderr)
        merged, whole = self.everything(self.db), self.everything("all.db")
        self.assertEqual(merged[0], whole[0])
        self.expect(merged[1][0], **whole[1][0])

    def test_processed_row_joins_its_raw_result_from_another_host(self):
        self.benchdb("import", self.write("agg.json", agg_row(vllm())))
        self.benchdb("import", self.write("raw.json", vllm()), "--db", "other.db")
        self.benchdb("merge", "other.db")
        self.expect(self.row("SELECT * FROM runs"), tool="vllm", config="raw", gpus=4, completed=10)

    def test_this_warehouses_labels_stay(self):
        self.benchdb("import", self.write("r.json", vllm()), "--profile", "ours")
        self.benchdb("import", "r.json", "--db", "other.db")
        self.benchdb("label", "profile=theirs", "gpus=2", "--db", "other.db")
        self.benchdb("merge", "other.db")
        self.expect(self.row("SELECT * FROM runs"), profile="ours", gpus=2)

    def test_same_path_on_another_host_supersedes_nothing(self):
        self.benchdb("import", self.write("r.json", lines(vllm())), "--db", "other.db")
        self.benchdb("merge", "other.db")
        self.benchdb("import", self.write("r.json", lines(vllm(duration=5))))
        self.expect(self.row("SELECT * FROM points"), n=2)

    def test_wrong_name_changes_nothing(self):
        self.benchdb("import", self.write("r.json", vllm()), "--db", "other.db")
        self.benchdb("merge", "other.db", "r.json", status=1)
        self.assertFalse(self.db.exists())
        self.benchdb("merge", "other.db", "--db", "other.db", status=1)
