"""Nothing is lost when memory, the disk or the process fails, or when others use the warehouse too.

Every write and read of a small import is failed in turn. So is a sample of the allocations.
BENCHDB_EVERY_FAULT=1 takes minutes, and fails every one but SQLite's, which makes 250,000 to prepare the views.
"""

import contextlib
import itertools
import os
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import BENCHDB, ENVIRONMENT, EXAMPLES, ROOT, SANITIZED, SQLITE3, TOOLS, Case
from synthetic import gpu_sidecar, lines, sglang, vllm

HALF_RUNS = "SELECT count(*) FROM runs WHERE completed != (SELECT count(*) FROM requests WHERE run_id = runs.run_id)"


def contents(path):
    """What the warehouse holds, after the checks that must pass whatever happened to it."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return []
        assert db.execute(HALF_RUNS).fetchone() == (0,) and not db.execute("PRAGMA foreign_key_check").fetchall()
        return db.execute("SELECT run_key, config, superseded, kv_pool_tokens, (SELECT count(*) FROM gpu_samples"
                          " WHERE run_id = runs.run_id) FROM runs ORDER BY 1").fetchall()


def everything(path):
    """All rows of the tables that every format has for its users."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [sorted(db.execute(f"SELECT * FROM {table}"), key=repr)
                for table in "runs requests gap_blobs gpu_samples evidence sources prices my_notes".split()]


class Faults(Case):
    def prepare(self, with_warehouse):
        self.write("r/a.jsonl", lines(sglang()))
        if with_warehouse:
            self.benchdb("import", "r")
        self.start = self.db.read_bytes() if with_warehouse else b""
        self.before = {row[0] for row in contents(self.db)}
        self.write("r/a.jsonl", lines(sglang(), sglang(duration=3)))
        self.write("r/a.gpu.csv", gpu_sidecar((60, 50, 900, 0)))
        self.write("r/server.log", "max_total_num_tokens=500\n")
        self.benchdb("import", "r")
        self.after = contents(self.db)

    def strike(self, kind, n):
        """False once the import makes fewer than n such calls."""
        db = self.write(f"{n}.db", self.start)
        done = self.benchdb("import", "r", "--jobs", 1, "--db", db, status=(0, 1, -9),
                            env={"LD_PRELOAD": str(TOOLS / "libfaults.so"), "FAULT_KIND": kind, "FAULT_AT": str(n)})
        where = f"{kind} {n}: {done.stderr}"
        self.assertEqual(done.returncode == -9, kind == "kill" and "FAULT" in done.stderr, where)
        self.assertEqual(done.returncode == 1, "benchdb: " in done.stderr, where)
        journal = db.with_name(db.name + "-journal")
        if not done.returncode or journal.exists() or db.read_bytes() != self.start or n == 1:
            self.assertLessEqual(self.before, {row[0] for row in contents(db)}, where)
            if done.returncode:
                self.benchdb("import", "r", "--db", db)
            self.assertEqual(contents(db), self.after, where)
        db.unlink()
        journal.unlink(missing_ok=True)
        return "FAULT" in done.stderr

    def strike_upgrade(self, kind, n):
        db = self.write(f"{n}.db", self.start)
        done = self.benchdb("report", "--db", db, status=(0, 1, -9),
                            env={"LD_PRELOAD": str(TOOLS / "libfaults.so"), "FAULT_KIND": kind, "FAULT_AT": str(n)})
        self.assertEqual(everything(db), self.before, f"{kind} {n}")
        self.assertEqual(self.benchdb("report", "--format", "csv", "--db", db).stdout, self.report, f"{kind} {n}")
        db.unlink()
        return "FAULT" in done.stderr

    def strike_threads(self, kind, n):
        """Where several connections work at once, the answer is right or there is none."""
        db = self.dir / f"{n}.db"
        fault = {"LD_PRELOAD": str(TOOLS / "libfaults.so"), "FAULT_KIND": kind, "FAULT_AT": str(n)}
        imported = self.benchdb("import", "r", "--jobs", 2, "--db", db, status=(0, 1), env=fault)
        if imported.returncode:
            self.benchdb("import", "r", "--db", db)
        ranked = self.benchdb("best", "--format", "csv", "--db", db, status=(0, 1), env=fault)
        self.assertEqual(ranked.stdout, "" if ranked.returncode else self.report, f"{kind} {n}")
        db.unlink()
        return "FAULT" in imported.stderr + ranked.stderr

    def strike_each(self, kind, step=1, strike=None):
        numbers, struck = itertools.count(1, step), 0
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while True:
                results = list(pool.map(lambda n: (strike or self.strike)(kind, n), itertools.islice(numbers, 32)))
                struck += sum(results)
                if not all(results):
                    break
        self.assertGreater(struck, 10)
        print(f"{kind}: {struck} faults")

    if not SANITIZED:
        def test_every_failed_write_read_or_kill_leaves_whole_runs(self):
            for with_warehouse in (False, True):
                self.db.unlink(missing_ok=True)
                for name in ("a.gpu.csv", "server.log"):
                    (self.dir / "r" / name).unlink(missing_ok=True)
                self.prepare(with_warehouse)
                for kind in ("write", "kill", "read") if with_warehouse else ("write", "kill"):
                    self.strike_each(kind)

        def test_upgrade_that_is_killed_or_cannot_write_loses_nothing(self):
            for number in (1, 2):
                self.db.unlink(missing_ok=True)
                dump = (ROOT / f"fixtures/format{number}/warehouse.sql").read_bytes()
                subprocess.run([SQLITE3, self.db], input=b"PRAGMA page_size = 32768;" + dump, check=True)
                self.start, self.before = self.db.read_bytes(), everything(self.db)
                self.report = self.benchdb("report", "--format", "csv").stdout
                for kind in ("write", "kill"):
                    self.strike_each(kind, 2 if os.environ.get("BENCHDB_EVERY_FAULT") else 19, self.strike_upgrade)

        def test_failed_allocation_leaves_whole_runs(self):
            self.prepare(True)
            every = os.environ.get("BENCHDB_EVERY_FAULT")
            self.strike_each("alloc", 1 if every else 41)
            self.strike_each("sqlite_alloc", 101 if every else 1009)

        def test_failed_allocation_on_any_thread_gives_no_other_answer(self):
            for curve in range(7):
                self.write(f"r/set{curve}.jsonl", lines(*(
                    vllm(duration=2 + (600 * curve + i) / 997, max_concurrency=i % 20 + 1) for i in range(600))))
            self.benchdb("import", "r")
            self.report = self.benchdb("best", "--format", "csv").stdout
            step = 4001 if os.environ.get("BENCHDB_EVERY_FAULT") else 16007
            self.strike_each("sqlite_alloc", step, self.strike_threads)

    def test_full_disk_is_named_and_leaves_one_file(self):
        self.benchdb("import", self.write("a.json", sglang()))
        limit = self.db.stat().st_size + 20_000
        done = self.benchdb("import", EXAMPLES, status=1,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertIn("benchdb.sqlite", done.stderr)
        self.assertEqual((len(list(self.dir.glob("benchdb.sqlite*"))), len(contents(self.db))), (1, 1))

    def test_imports_at_once_all_succeed_and_a_reader_never_sees_half_a_run(self):
        self.benchdb("import", self.write("first.json", sglang()))
        processes = [subprocess.Popen([BENCHDB, "import", EXAMPLES / "runs", "--jobs", "4"], cwd=self.dir,
                                      env=ENVIRONMENT,
                                      stderr=subprocess.DEVNULL) for _ in range(4)]
        while any(process.poll() is None for process in processes):
            self.assertEqual(self.shell(HALF_RUNS, "-cmd", ".timeout 60000"), "0\n")
        self.assertEqual(([process.returncode for process in processes], self.count("runs")), ([0] * 4, 46))

    def test_other_files_and_newer_warehouses_are_refused_untouched(self):
        self.benchdb("import", self.write("r.json", vllm()))
        self.rows("PRAGMA user_version = 99")
        with contextlib.closing(sqlite3.connect(self.dir / "photos.db")) as other:
            other.executescript("CREATE TABLE photos (name); PRAGMA user_version = 1")
        for name, words in (("benchdb.sqlite", "newer"), ("photos.db", "not a benchdb"), ("r.json", "not a benchdb")):
            before = (self.dir / name).read_bytes()
            for command in (["import", "r.json"], ["report"]):
                self.assertIn(words, self.benchdb(*command, "--db", name, status=1).stderr)
            self.assertEqual((self.dir / name).read_bytes(), before)
        self.benchdb("import", "r.json", "--db", self.write("empty.db", ""))
