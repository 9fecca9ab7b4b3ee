"""Every output is well-formed, whatever a name holds."""

import zipfile
from xml.etree import ElementTree

from harness import Case
from synthetic import vllm


class AnyText(Case):
    def test_name_that_xml_forbids_breaks_no_output(self):
        for load in (1, 2):
            self.write(f"r/c{load}.json", vllm(duration=3 / load, max_concurrency=load))
        self.benchdb("import", "r")
        for odd in ("\x1b[31m", "\x01\x7f\x9b", "\ufffe", "\uffff"):
            self.benchdb("label", f"config={odd}crimson", f"model={odd}m")
            for command in ("report", "pivot"):
                self.benchdb(command, "-o", "out.xlsx")
                with zipfile.ZipFile(self.dir / "out.xlsx") as book:
                    parts = [book.read(name) for name in book.namelist() if name.endswith(".xml")]
                self.assertTrue(any(b"crimson" in part for part in parts))
                for part in (*parts, self.benchdb(command, "--format", "svg").stdout):
                    ElementTree.fromstring(part)
                self.assertNotRegex(self.benchdb(command, "--format", "markdown").stdout,
                                    "[\x00-\x08\x0b-\x1f\x7f-\x9f]")
