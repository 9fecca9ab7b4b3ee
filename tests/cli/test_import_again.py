"""One run is never counted twice, and importing never destroys."""

import gzip
import json
import os
import random
import shutil

from harness import EXAMPLES, Case, found
from synthetic import gpu_sidecar, lines, sglang, vllm


class ImportAgain(Case):
    def dump(self):
        return self.shell(".dump")

    def test_second_import_changes_nothing(self):
        self.benchdb("import", EXAMPLES)
        self.rows("UPDATE sources SET imported_at = '2000-01-01T00:00:00Z'")  # so that any reading shows
        before = self.dump()
        self.assertIn("0 runs added", self.benchdb("import", EXAMPLES).stderr)
        self.assertEqual(self.dump(), before)

    def test_forced_import_gives_the_same_report(self):
        self.benchdb("import", EXAMPLES)
        before = self.csv("report"), self.count("requests"), self.count("gpu_samples")
        self.benchdb("import", EXAMPLES, "--force")
        self.assertEqual((self.csv("report"), self.count("requests"), self.count("gpu_samples")), before)

    def test_order_of_imports_does_not_change_the_report(self):
        def report():
            return [{k: v for k, v in row.items() if not k.endswith("_id")} for row in self.csv("report")]

        self.benchdb("import", EXAMPLES, "--jobs", 1)
        wanted = report()
        files = [path for suffix in ("json", "jsonl", "csv", "txt") for path in found(EXAMPLES, f"**/*.{suffix}")]
        for seed in range(3):
            self.db.unlink()
            random.Random(seed).shuffle(files)
            for start in range(0, len(files), 16):
                self.benchdb("import", *files[start:start + 16], "--jobs", 4)
            self.assertEqual(report(), wanted)

    def test_copy_in_another_form_is_the_same_run(self):
        record = sglang()
        self.write("a/r.json", record)
        self.write("b/r.json.gz", gzip.compress(json.dumps(record, indent=1, sort_keys=True).encode()))
        self.write("c/r.json", {**record, "duration": "2.0", "ttfts": [str(t) for t in record["ttfts"]]})
        self.assertIn("same as a/r.json", self.benchdb("import", "a", "b", "c", "--verbose").stderr)
        self.expect(self.row("SELECT * FROM runs"), sweep="a")

    def test_equal_records_under_other_layout_labels_are_other_runs(self):
        for name in ("a/c1-s1", "a/c1-s2", "b/c1-s1"):
            self.write(f"runs/l4/load/{name}.jsonl", sglang())
        shutil.copytree(self.dir / "runs", self.dir / "backup/runs")
        self.benchdb("import", ".")
        self.assertEqual(self.count("runs"), 3)

    def test_appended_line_adds_one_run(self):
        self.benchdb("import", self.write("r.jsonl", lines(sglang())))
        said = self.benchdb("import", self.write("r.jsonl", lines(sglang(), sglang(duration=3)))).stderr
        self.assertIn("1 run added, 1 already known", said)

    def test_unchanged_file_is_not_read_but_gets_the_users_labels(self):
        path = self.write("r.json", vllm())
        self.benchdb("import", path)
        stat = path.stat()
        path.write_bytes(b"x" * stat.st_size)
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
        self.benchdb("import", path, "--set", "gpus=2")
        self.expect(self.row("SELECT * FROM runs"), gpus=2)
        self.benchdb("import", path, "--force", status=1)

    def test_newer_importer_reads_the_file_again(self):
        self.benchdb("import", self.write("r.json", vllm()))
        self.rows("UPDATE runs SET p90_ttft_ms = 1, completed = 5; UPDATE benchdb_files SET version = 0")
        self.benchdb("import", "r.json")
        self.expect(self.row("SELECT * FROM runs"), p90_ttft_ms=None, completed=10)

    def test_overwritten_run_is_superseded_until_it_comes_back(self):
        for duration, flags in ((2, [0]), (3, [1, 0]), (2, [0, 1])):
            self.benchdb("import", self.write("r.json", vllm(duration=duration)))
            self.assertEqual(self.column("SELECT superseded FROM runs ORDER BY run_id"), flags)
            self.expect(self.row("SELECT * FROM points"), n=1, request_throughput=10 / duration)

    def test_deleted_renamed_or_broken_file_supersedes_nothing(self):
        for name in "abc":
            self.write(f"r/{name}.json", vllm(duration=ord(name)))
        self.benchdb("import", "r")
        (self.dir / "r/a.json").unlink()
        (self.dir / "r/b.json").rename(self.dir / "r/old.json")
        self.write("r/b.json", vllm())
        self.write("r/c.json", '{"duration": ')
        self.benchdb("import", "r", status=1)
        self.assertEqual((self.count("runs"), self.count("runs WHERE superseded")), (4, 0))
        self.assertEqual(self.count("runs JOIN sources USING (source_id) WHERE path LIKE '%old.json'"), 1)

    def test_moved_file_keeps_its_labels_until_relabel_and_is_followed(self):
        self.write("r/old/a.json", vllm())
        self.benchdb("import", "r")
        (self.dir / "r/old").rename(self.dir / "r/new")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs JOIN sources USING (source_id)"), sweep="r/old",
                    path=str(self.dir / "r/new/a.json"))
        self.write("r/new/a.json", vllm(duration=3))
        self.benchdb("import", "r", "--relabel")
        self.expect(self.row("SELECT * FROM current_runs"), sweep="r/new", duration_s=3)

    def test_edit_supersedes_also_after_a_move_in_two_steps(self):
        path = self.write("r/a.json", vllm())
        shutil.copy(path, path.with_name("b.json"))
        self.benchdb("import", "r")
        path.unlink()
        self.write("r/b.json", vllm(duration=3))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT duration_s FROM current_runs"), [3])

    def test_labels_come_from_the_imported_folder_down_wherever_the_command_is_typed(self):
        path = self.write("home/quote-4xh100/trials/base/a.json", vllm())
        for folder, named in ((self.dir, path.parents[1]), (path.parent, ".."), (path.parents[2], "trials")):
            self.db.unlink(missing_ok=True)
            self.benchdb("import", named, "--db", self.db, cwd=folder)
            self.expect(self.row("SELECT * FROM runs"), sweep="trials/base", hardware=None, gpus=None)

    def test_file_named_later_belongs_to_the_folder_imported_before(self):
        self.write("r/base/a_rep1.json", vllm())
        self.benchdb("import", "r")
        self.benchdb("import", self.write("r/base/a_rep2.json", vllm(duration=3)))
        self.expect(self.row("SELECT * FROM points"), n=2)

    def test_folders_of_one_name_that_were_imported_apart_are_told_apart_from_above(self):
        for duration, machine in enumerate(("h100", "l4"), 2):
            self.benchdb("import", self.write(f"secret/{machine}/today/a.json", vllm(duration=duration)).parent)
        self.assertEqual(self.column("SELECT hardware FROM points ORDER BY 1"), ["h100", "l4"])
        self.assertNotIn("secret", self.benchdb("report", "--format", "csv").stdout)

    def test_label_follows_the_label_file_but_what_was_set_stays(self):
        self.write("r/t.csv", "concurrency,output_tok_s,ttft_p50_ms\n8,610.14,45.09\n")
        self.write("r/benchdb.yaml", "gpus: 8\nprecision: fp8\n")
        self.benchdb("import", "r", "--set", "hardware=h100")
        key = self.value("SELECT run_key FROM runs")
        self.write("r/benchdb.yaml", "precision: fp8\n")
        self.write("r/t.csv", "concurrency,output_tok_s,ttft_p50_ms,notes\n8,610.14,45.09,fine\n")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), run_id=1, run_key=key, gpus=None, precision="fp8", hardware="h100")

    def test_what_was_set_for_a_whole_file_outlasts_a_mapping_that_changes_its_figures(self):
        self.write("r/t.csv", "users,speed,wait\n8,610.14,45.09\n")
        for unit, flags in (("ms", ["--set", "gpus=2"]), ("s", [])):
            self.write("r/benchdb.yaml", "formats:\n  - files: '*.csv'\n    columns: {concurrency: users,"
                       f" output_throughput: speed, mean_ttft_ms: {{from: wait, unit: {unit}}}}}\n")
            self.benchdb("import", "r", *flags)
        self.expect(self.row("SELECT * FROM current_runs"), mean_ttft_ms=45090, gpus=2)

    def test_late_sidecars_are_attached_also_when_named_alone(self):
        self.benchdb("import", self.write("r/a.json", sglang()))
        self.benchdb("import", self.write("r/server.log", "max_total_num_tokens=500\n"))
        self.benchdb("import", self.write("r/a.gpu.csv", gpu_sidecar((70, 60, 1500, 0))))
        self.expect(self.row("SELECT * FROM points"), kv_pool_tokens=500, max_temp_c=70)

    def test_naming_a_result_brings_in_its_sidecars_but_no_other_result(self):
        for name, duration in (("a", 2), ("b", 3)):
            self.write(f"r/{name}.json", sglang(duration=duration))
            self.write(f"r/{name}.gpu.csv", gpu_sidecar((70 + duration, 60, 1500, 0)))
        self.write("r/a.jsonl", sglang(duration=4))
        self.benchdb("import", "r/a.json")
        self.expect(self.row("SELECT * FROM gpu_health"), max_temp_c=72)
        self.assertEqual(self.count("runs"), 1)

    def test_dry_run_says_what_would_happen_and_writes_nothing(self):
        self.write("r/a.json", vllm())
        self.assertIn("r/a.json: serving: 1 run added", self.benchdb("import", "r", "--dry-run").stderr)
        self.assertFalse(self.db.exists())
        self.benchdb("import", "r")
        before = self.db.read_bytes()
        self.write("r/b.json", vllm(duration=3))
        self.assertIn("1 run would be added, 1 already known", self.benchdb("import", "r", "--dry-run").stderr)
        self.assertEqual(self.db.read_bytes(), before)
