"""The manual's sh, sql and python blocks run, its links lead somewhere, and its generated pages are current.

Each page starts in a folder that holds only the example results/ and the tutorial's bench/.
$BENCHDB_PYTHON names a Python with pandas and Polars.
"""

import os
import re
import shutil
import subprocess
import sys

from harness import BENCHDB, ENVIRONMENT, EXAMPLES, ROOT, SQLITE3, Case, found
from synthetic import alike, vllm

PAGES = [ROOT / "README.md", *found(ROOT, "docs/*.md"), ROOT / "CONTRIBUTING.md"]
PYTHON = os.environ.get("BENCHDB_PYTHON", sys.executable)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


class Docs(Case):
    def start(self):
        self.setUp()
        shutil.copytree(EXAMPLES, self.dir / "results")
        shutil.copytree(ROOT / "fixtures/tutorial", self.dir / "bench")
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

    def test_tutorial_and_readme_show_what_the_commands_print(self):
        self.start()
        tutorial = (ROOT / "docs/tutorial.md").read_text()
        steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", tutorial, re.MULTILINE | re.DOTALL)
        self.assertEqual(sum(bool(shown) for _, shown in steps), tutorial.count("```text"))
        (opening,) = blocks(ROOT / "README.md", "console")
        for code, shown in [*steps, opening.removeprefix("$ ").split("\n", 1)]:
            printed = " ".join(self.run_block(["sh", "-e"], f"exec 2>&1\n{code}").split())
            for line in shown.splitlines():
                self.assertIn(" ".join(line.split()), printed)
        self.assertIn("<b>l40s vllm</b> $0.23", (self.dir / "report.html").read_text())

    def test_readme_commands_need_none_of_the_examples_labels(self):
        self.start()
        shutil.rmtree(self.dir / "results")
        self.write("results/anything.json", vllm(alike(300)))
        for code in blocks(ROOT / "README.md", "sh"):
            self.assertIn("anything is the only set-up measured", " ".join(self.run_block(["sh", "-e"], code).split()))

    def test_page_explains_the_words_of_the_glossary(self):
        for word in ("run", "point", "curve", "set-up", "workload", "case", "factor", "profile", "goodput",
                     "interactivity"):
            self.assertIn(f"| **{word}** |", (ROOT / "docs/glossary.md").read_text())
            self.assertIn(f"<dt>{word.capitalize()}</dt>", (ROOT / "web/terms.html").read_text())

    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings])

    def test_generated_pages_are_current(self):
        done = subprocess.run([sys.executable, ROOT / "scripts/update-docs", "--check", BENCHDB], capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
