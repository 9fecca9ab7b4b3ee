"""Cells and labels that could be read in two ways."""

from harness import Case
from synthetic import vllm

HEADER = "model_id,max_concurrency,duration,completed,output_throughput,median_ttft_ms,run_number,"


class Misreads(Case):
    def test_text_with_commas_leaves_the_numbers_alone(self):
        for separator in ",;\t":
            for text in ("tp4,8", "0,1", "1,2,4", "16,32"):
                with self.subTest(separator=separator, text=text):
                    self.db.unlink(missing_ok=True)
                    row = separator.join(["m", "8", "10.125", "400", "419.048", "95.125", "0", f'"{text}"'])
                    table = f"{HEADER.replace(',', separator)}ids\n{row}\n"
                    self.benchdb("import", self.write("summary.csv", table))
                    self.expect(self.row("SELECT * FROM runs"), duration_s=10.125, median_ttft_ms=95.125)

    def test_versions_that_are_equal_as_numbers_stay_apart(self):
        for repeat, version in enumerate(("2.1", "2.10")):
            self.write(f"r/load_rep{repeat}.json", vllm(duration=3 + repeat, torch=version))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT variant FROM points ORDER BY 1"), ["torch=2.1", "torch=2.10"])

    def test_label_file_that_would_be_read_in_part_is_named(self):
        self.write("r/run.json", vllm())
        for content, said in (("config: a\n---\ngpus: 8\n", "benchdb.yaml:3: a second document"),
                              ("gpus: 8\nconfig: café\n".encode("cp1252"), "benchdb.yaml:2: has bytes that are not")):
            self.write("r/benchdb.yaml", content)
            self.assertIn(said, self.benchdb("import", "r", status=1).stderr)
        self.write("r/benchdb.yaml", "---\n# café\ngpus: 8\n---\n".encode("cp1252"))
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM runs"), gpus=8)


class Spellings(Case):
    HEADER = "model_id,duration,completed,output_throughput,median_ttft_ms,run_number,"

    def test_text_that_looks_like_a_number_stays_as_written(self):
        self.benchdb("import", self.write("summary.csv", self.HEADER + "version,build\nm,2,10,30,100,0,0.10,2.10\n"))
        self.expect(self.row("SELECT * FROM runs"), framework_version="0.10", variant="build=2.10")

    def test_bytes_that_are_not_utf8_are_named(self):
        table = (self.HEADER + "config\nm,2,10,30,100,0,café\n").encode("cp1252")
        self.assertRegex(self.benchdb("import", self.write("summary.csv", table)).stderr,
                         "summary.csv.* not UTF-8, first in line 2")

    def test_message_holds_no_terminal_control(self):
        self.assertIn("a??2J", self.benchdb("import", self.write("a\u009b2J.json", '{"a'), status=1).stderr)

    def test_record_behind_too_much_text_names_the_limit(self):
        path = self.write("a.jsonl", "INFO warming up\n" * (9 << 16) + '{"duration": 1}\n')
        self.assertIn("limit of 8 MiB", self.benchdb("import", path, status=1).stderr)

    def test_letters_run_together(self):
        path = self.write("summary.csv", self.HEADER + "config\nm,2,10,30,100,0,a\n")
        self.assertIn("summary.csv", self.benchdb("import", "-nvj2", path).stderr)
        self.assertFalse(self.db.exists())
        self.assertIn("did you mean --force", self.benchdb("import", "-force", path, status=2).stderr.lower())


class Limits(Case):
    def test_each_limit_is_named(self):
        def keys(count):
            return {f"k{index}": "v" for index in range(count)}
        for name, content, words in (("a.json", vllm(**keys(100000)), "5000 keys"),
                                     ("b.json", vllm(**keys(1000)), "500 settings"),
                                     ("d.csv", "index, power.draw [W]\n" + "0, 1\n" * 5000001, "5000000 samples")):
            self.assertIn(f"limit of {words}", self.benchdb("import", self.write(name, content), status=1).stderr)
