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
