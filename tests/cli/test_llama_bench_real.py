"""What the real llama-bench and llama-batched-bench write, on a tiny model."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from harness import ROOT, Case

PATH = os.environ.get("BENCHDB_LLAMA_BIN")


@unittest.skipUnless(shutil.which("llama-bench", path=PATH), "llama-bench is not installed; set BENCHDB_LLAMA_BIN")
class RealLlamaBench(Case):
    def output(self, program, *args):
        model = self.dir / "tiny.gguf"
        if not model.exists():
            subprocess.run([sys.executable, ROOT / "tests/tools/tiny_model.py", model], check=True)
        return subprocess.run([shutil.which(program, path=PATH), "-m", model, "-t", "1", *args], check=True,
                              capture_output=True, text=True, timeout=120).stdout

    def test_json_jsonl_and_csv_give_the_same_points(self):
        for form in ("json", "jsonl", "csv"):
            text = self.output("llama-bench", "-p", "16", "-n", "8", "-d", "0,32", "-r", "2", "-o", form)
            self.benchdb("import", self.write(f"tiny.{form}", text))
        self.assertEqual(self.column("SELECT n FROM points"), [3] * 4)
        for run, row in zip(self.rows("SELECT * FROM runs ORDER BY run_id"),
                            json.loads((self.dir / "tiny.json").read_text())):
            self.expect(run, tool="llama-bench", total_throughput=row["avg_ts"], completed=2,
                        output_throughput=row["avg_ts"] if row["n_gen"] else None)

    def test_printed_table_gives_its_tests_and_build(self):
        text = self.output("llama-bench", "-p", "16", "-n", "8", "-r", "2")
        self.benchdb("import", self.write("tiny.log", text))
        self.assertEqual(self.column("SELECT isl || '/' || osl FROM runs WHERE total_throughput > 0 AND commit_id"
                                     " NOT NULL ORDER BY record"), ["16/0", "0/8"])

    def test_batched_bench(self):
        for form, row in (("jsonl", r'"speed":'), ("md", r"\| +16 \|")):
            # On a busy machine the program often exits before its logger has written the last row.
            tries = (self.output("llama-batched-bench", "-c", "512", "-npp", "16", "-ntg", "8", "-npl", "1,2",
                                 "--output-format", form) for _ in range(30))
            text = next(text for text in tries if len(re.findall(row, text)) == 2)
            self.db.unlink(missing_ok=True)
            self.benchdb("import", self.write(f"batched.{form}", text))
            self.assertEqual(self.column("SELECT x FROM points WHERE total_throughput > 0 ORDER BY x"), [1, 2])
