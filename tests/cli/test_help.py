"""--help, the man page and the completions, which all come from one table."""

import os
import pty
import re
import shutil
import subprocess

from harness import BENCHDB, ENVIRONMENT, EXAMPLES, Case


class Help(Case):
    def commands(self):
        listing = self.benchdb("--help").stdout.partition("Commands:")[2].partition("Example:")[0]
        return re.findall(r"^  (\w+(?: \w+)?)  ", listing, re.MULTILINE)

    def test_every_command_has_help_with_an_example_that_the_man_page_repeats(self):
        man = self.benchdb("help", "--format", "man").stdout.replace("\\-", "-").replace("\\&", "")
        self.assertGreater(len(self.commands()), 14)
        for name in self.commands():
            text = self.benchdb(*name.split(), "--help").stdout
            self.assertIn(f"benchdb {name}", text.partition("Example:")[2])
            self.assertEqual(self.benchdb("help", *name.split()).stdout, text)
            for flag in re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE):
                self.assertIn(flag, man)

    def test_version_and_wrong_usage(self):
        self.assertRegex(self.benchdb("--version").stdout, r"^benchdb \d+\.\d+\.\d+\n$")
        for args in ([], ["export"], ["import"], ["report", "a", "b"], ["report", "--profile"],
                     ["import", "x", "--force=1"],
                     ["import", "x", "--jobs", "0"], ["report", "--since", "soon"], ["report", "--at-intvty", "9"]):
            self.assertEqual(self.benchdb(*args, status=2).stdout, "")

    def test_completions_offer_commands_forms_flags_and_choices(self):
        cases = {"''": "import", "collect ''": "http", "--db x report --slo": "--slo-ttft-ms",
                 "report --format ''": "html",
                 "report ''": "frontier", "export summary -": "--out", "import --recipe ''": None, "import a ''": None}
        for shell in filter(shutil.which, ("bash", "zsh")):
            script = self.benchdb("help", "--format", shell).stdout
            subprocess.run([shell, "-n"], input=script, text=True, check=True)
            function = script[:script.index("\n}\n") + 3]
            for words, wanted in cases.items():
                offered = subprocess.run([shell], input=f"{function}_benchdb_candidates {words}", text=True, check=True,
                                         capture_output=True).stdout.split()
                self.assertTrue(wanted in offered if wanted else not offered, f"{shell}: {words}: {offered}")

    def test_progress_bar_shows_only_on_a_terminal(self):
        screen, terminal = pty.openpty()
        subprocess.run([BENCHDB, "import", EXAMPLES], cwd=self.dir, env={**ENVIRONMENT, "TERM": "xterm"},
                       stderr=terminal,
                       check=True)
        self.assertRegex(os.read(screen, 65536).decode(), r"\r\[[# ]+\] \d+/\d+ files")
        os.close(screen)
        os.close(terminal)
        self.assertNotIn("\r", self.benchdb("import", EXAMPLES, "--force").stderr)
