"""Runs the built benchdb in a scratch folder, and reads its warehouse through the stock sqlite3 shell.

$BENCHDB names the program and $SQLITE3 the shell.
"""

import csv
import io
import json
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCHDB = Path(os.environ.get("BENCHDB", ROOT / "build/benchdb")).resolve()
TOOLS = Path(os.environ.get("BENCHDB_TOOLS", BENCHDB.parent / "tests"))
SQLITE3 = os.environ.get("SQLITE3", "sqlite3")
SANITIZED = bool(os.environ.get("BENCHDB_SANITIZE"))
EXAMPLES = ROOT / "fixtures/results"

# A sanitizer's own exit status is 1, which tests of bad input would take for benchdb's.
ENVIRONMENT = {**{k: v for k, v in os.environ.items() if k not in ("BENCHDB_DB", "COLUMNS")},
               "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def found(folder, pattern):
    """The paths that match, of which there must be some: a loop over none would pass with nothing checked."""
    paths = sorted(folder.glob(pattern))
    assert paths, f"nothing matches {folder}/{pattern}"
    return paths


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name).resolve() / "tmpfolder"  # a random name may read as a label, such as c7
        self.dir.mkdir()
        self.db = self.dir / "benchdb.sqlite"

    def write(self, name, content):
        """Bytes and text are written as they are, anything else as one line of JSON."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content) + "\n"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def benchdb(self, *args, status=0, env=None, **options):
        options = {"cwd": self.dir, "timeout": 120, "input": "", **options}
        done = subprocess.run([BENCHDB, *map(str, args)], env={**ENVIRONMENT, **(env or {})},
                              capture_output=True, text=True, errors="replace", **options)
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,), done.stderr)
        return done

    def csv(self, *args):
        return list(csv.DictReader(io.StringIO(self.benchdb(*args, "--format", "csv").stdout)))

    def json(self, *args):
        return json.loads(self.benchdb(*args, "--format", "json").stdout)

    def shell(self, sql, *flags):
        done = subprocess.run([SQLITE3, *flags, self.db, sql], capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def rows(self, sql):
        return json.loads(self.shell(sql, "-json") or "[]")

    def row(self, sql):
        rows = self.rows(sql)
        self.assertEqual(len(rows), 1, sql)
        return rows[0]

    def column(self, sql):
        return [next(iter(row.values())) for row in self.rows(sql)]

    def value(self, sql):
        return next(iter(self.row(sql).values()))

    def count(self, source):
        return self.value(f"SELECT count(*) FROM {source}")

    def expect(self, row, rel=1e-9, **wanted):
        for name, want in wanted.items():
            got = row[name]
            if isinstance(want, (int, float)) and got not in (None, ""):
                self.assertTrue(math.isclose(float(got), want, rel_tol=rel, abs_tol=1e-12),
                                f"{name} is {got}, wanted {want}")
            else:
                self.assertEqual(got, want, name)

    def views(self):
        """The views that benchdb keeps in the warehouse for its users."""
        names = self.column("SELECT name FROM benchdb_views WHERE name NOT GLOB 'benchdb_*'")
        self.assertIn("points", names)
        return names
