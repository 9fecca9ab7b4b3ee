"""The manual's sh, sql and python blocks run, its links lead somewhere, and its generated pages are current.

Each page starts in a folder that holds only the example results/.
$BENCHDB_PYTHON names a Python with pandas and Polars.
"""

import os
import re
import shutil
import subprocess
import sys

from harness import BENCHDB, ENVIRONMENT, EXAMPLES, ROOT, SQLITE3, Case, found

PAGES = [ROOT / "README.md", *found(ROOT, "docs/*.md"), ROOT / "CONTRIBUTING.md"]
PYTHON = os.environ.get("BENCHDB_PYTHON", sys.executable)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


class Docs(Case):
    def start(self):
        self.setUp()
        shutil.copytree(EXAMPLES, self.dir / "results")
        (self.dir / ".bin").mkdir()
        (self.dir / ".bin/benchdb").symlink_to(BENCHDB)
        (self.dir / ".bin/sqlite3").symlink_to(shutil.which(SQLITE3))

    def run_block(self, program, code):
        done = subprocess.run([*program, "-c", code], cwd=self.dir, capture_output=True, text=True, input="",
                              env={**ENVIRONMENT, "PATH": f"{self.dir}/.bin:{os.environ['PATH']}"}, timeout=300)
        self.assertEqual(done.returncode, 0, f"{code}\n{done.stderr}")
        return done.stdout

    def test_commands_succeed(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.start()
                for code in blocks(page, "sh"):
                    self.run_block(["sh", "-e"], code)

    def test_each_query_finds_rows_in_the_stock_shell(self):
        self.start()
        self.benchdb("import", "results")
        queries = blocks(ROOT / "docs/queries.md", "sql")
        self.assertGreaterEqual(len(queries), 10)
        for query in queries:
            self.assertTrue(self.rows(query), query)

    def test_python_recipes_print_the_data(self):
        if subprocess.run([PYTHON, "-c", "import pandas, polars"], capture_output=True).returncode:
            self.skipTest("needs a Python with pandas and Polars, in $BENCHDB_PYTHON")
        self.start()
        self.benchdb("import", "results")
        recipes = blocks(ROOT / "docs/recipes.md", "python")
        self.assertEqual(len(recipes), 2)
        for code in recipes:
            self.assertIn("eagle3", self.run_block([PYTHON], code))

    def test_readme_shows_the_report_as_it_prints(self):
        self.start()
        self.benchdb("import", "results")
        self.assertIn(self.benchdb("report", "--profile", "l4", "--sweep", "load", env={"COLUMNS": "100"}).stdout,
                      (ROOT / "README.md").read_text())

    def test_links_lead_to_files(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_generated_pages_are_current(self):
        done = subprocess.run([sys.executable, ROOT / "scripts/update-docs", "--check", BENCHDB], capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
