"""Files as people save them, broken files, impossible values, and the limits."""

import gzip
import json
import os
import resource
import subprocess

from harness import SANITIZED, Case
from synthetic import RECIPE, lines, sglang, vllm

TEXT = json.dumps(sglang(), ensure_ascii=False).replace("model-8b", "模型😀") + "\n"


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def cap_memory():
    if not SANITIZED:  # a sanitizer reserves terabytes of address space
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))


class Input(Case):
    def test_every_way_of_saving_a_record_gives_the_same_run(self):
        record, data = json.loads(TEXT), TEXT.encode()
        forms = {
            "plain.json": TEXT, "bom.json": TEXT.encode("utf-8-sig"), "utf16.json": TEXT.encode("utf-16"),
            "big-endian.json": f"\ufeff{TEXT}".encode("utf-16-be"), "crlf.jsonl": f"\r\n{TEXT.strip()}\r\n\r\n",
            "pretty.json": json.dumps(record, indent="\t", sort_keys=True), "array.json": f"[{TEXT}]",
            "nan.json": json.dumps({**record, "accept_length": float("nan")}),
            "strings.json": json.dumps(json.loads(TEXT, parse_float=str, parse_int=str)),
            "a.json.gz": gzip.compress(data[:99]) + gzip.compress(data[99:]), "b.json.zst": zstd(TEXT.encode("utf-16")),
            "redirected.log": "[2026-03-01 12:00] INFO start\n{'args': 1}\n" + TEXT + "[INFO] done\n",
            "prefixed.out": "0: " + TEXT, "no suffix, 'quoted' \"and\" ü": TEXT, "misnamed.csv": gzip.compress(data),
        }
        keys = set()
        for index, (name, content) in enumerate(forms.items()):
            with self.subTest(name):
                self.db.unlink(missing_ok=True)
                self.write(f"{index}/{name}", content)
                self.benchdb("import", index, env={"LC_ALL": "de_DE.UTF-8"})
                self.expect(self.row("SELECT * FROM points"), model="example/模型😀", goodput_rps=5, median_tpot_ms=20)
                keys.add(self.value("SELECT run_key FROM runs"))
        self.assertEqual(len(keys), 1)

    def test_recipe_saved_on_windows(self):
        self.write("r.yaml", RECIPE.replace("\n", "\r\n").encode("utf-16"))
        self.benchdb("import", self.write("r.json", vllm()), "--recipe", "r.yaml")
        self.expect(self.row("SELECT * FROM runs"), gpus=20)

    def test_records_that_straddle_the_read_window(self):
        big = sglang([(0.1, [0.012345678901234567] * 999, 1000, "")] * 20)
        text = lines(*({**big, "duration": 1 + i} for i in range(30))).encode()
        self.benchdb("import", self.write("r.jsonl", text), self.write("r.jsonl.gz", gzip.compress(text, 1)))
        self.assertEqual((self.count("runs"), self.count("requests")), (30, 600))

    def test_broken_file_is_named_with_its_line_and_whole_records_are_kept(self):
        other = json.dumps(sglang(duration=3))
        cases = [(TEXT + other[:other.index("itls") + 20], '2: the record ends inside "itls"'),
                 (TEXT + other[:20] + "\n" + other, "2: the record ends before"),
                 (f"[{TEXT},", "2: the array has no end"),
                 (TEXT + '{"a": 1,\n "b" 2}\n', "3: not valid JSON"), (TEXT + other[40:] + "\n", "2: not valid JSON"),
                 (TEXT + "\0" * 99, "2: not valid JSON"),
                 (gzip.compress(TEXT.encode())[:-4], "2: the compressed data ends"),
                 (TEXT + json.dumps(sglang(errors=[""])), '2: "ttfts" has 10 entries, but "errors" has 1')]
        self.write("r/good.json", vllm())
        for content, message in cases:
            with self.subTest(message):
                self.db.unlink(missing_ok=True)
                self.write("r/bad.jsonl", content)
                for _ in range(2):
                    self.assertIn(f"r/bad.jsonl:{message}", self.benchdb("import", "r", status=1).stderr)
                self.assertEqual(self.count("runs"), 2)

    def test_impossible_values_are_named_and_not_stored(self):
        cases = {"duration": -1, "completed": 2.5, "median_ttft_ms": "fast", "output_throughput": [1],
                 "max_concurrency": True,
                 "total_output_tokens": 10 ** 30, "ttfts": [-0.1] * 10, "itls": [[0.1, -3]] * 10,
                 "output_lens": ["x"] * 10}
        texts = [(key, json.dumps(sglang(**{key: value}) if key != "duration" else {**sglang(), key: value}))
                 for key, value in cases.items()]
        for key, text in [*texts, ("duration", TEXT.replace('"duration": 2.0', '"duration": 1e999'))]:
            with self.subTest(key):
                self.assertIn(f'r.json:1: "{key}"', self.benchdb("import", self.write("r.json", text), status=1).stderr)
                self.assertEqual(self.count("runs"), 0)

    def test_ambiguous_date_is_named_and_not_guessed(self):
        self.assertIn("01/03/2026", self.benchdb("import", self.write("r.json", vllm(date="01/03/2026 12:00"))).stderr)
        self.expect(self.row("SELECT * FROM runs"), measured_at=None)

    def test_other_files_are_skipped_in_a_folder_and_rejected_by_name(self):
        self.write("r/todo.json", {"todo": []})
        self.write("r/README.md", TEXT)
        said = self.benchdb("import", "r", status=1).stderr
        self.assertIn("r/todo.json", said)
        self.assertIn("2 files skipped, 0 rejected", said)
        self.assertIn("r/todo.json:1: not a benchmark result", self.benchdb("import", "r/todo.json", status=1).stderr)
        self.assertIn("still being written", self.benchdb("import", self.write("new.json", ""), status=1).stderr)
        self.assertIn("nowhere: No such file", self.benchdb("import", "nowhere", status=1).stderr)

    def test_pipes_loops_hidden_and_huge_files_cost_nothing(self):
        self.write("r/a/run.json", TEXT)
        self.write("r/.hidden.json", "{")
        self.write("outside.json", vllm())
        os.mkfifo(self.dir / "r/pipe.json")
        for name, target in (("loop", "."), ("up", ".."), ("0-latest", "a"), ("gone", "nowhere")):
            os.symlink(target, self.dir / "r" / name)
        os.truncate(self.write("r/weights.safetensors", ""), 20 << 30)
        self.benchdb("import", "r", preexec_fn=cap_memory)
        self.expect(self.row("SELECT * FROM runs"), sweep="r/a")
        self.benchdb("import", "r/pipe.json", status=1)

    def test_limits_are_named(self):
        deep = '{"a": ' + "[" * 256 + "]" * 256 + "}"
        self.assertIn("256 levels", self.benchdb("import", self.write("deep.json", deep), status=1).stderr)
        self.write("big.json", {**vllm(), "generated_texts": ["x" * (3 << 20)]})
        self.assertIn("--max-record-mib", self.benchdb("import", "big.json", "--max-record-mib", 2, status=1).stderr)
        self.benchdb("import", "big.json", "--max-record-mib", 4)

    def test_bombs_are_refused_under_a_memory_cap(self):
        for key, filler in ((b'"a": [', b"0,"), (b'"itls": [[', b"0,"), (b'"a": "', b"xx")):
            self.write(f"r/{len(key)}{filler[0]}.json.zst", zstd(b"{" + key) + zstd(filler * (16 << 20)) * 200)
        said = self.benchdb("import", "r", "--max-record-mib", 128 if SANITIZED else 1024, status=1,
                            preexec_fn=cap_memory)
        self.assertEqual(said.stderr.count("more than the limit"), 3)
        laughs = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 40))
        for text, words in ((laughs, "aliases"), ("[" * 9999, "256 levels"), ("extends: r.yaml", "circle")):
            done = self.benchdb("import", "r", "--recipe", self.write("r.yaml", text), status=1, preexec_fn=cap_memory)
            self.assertIn(words, done.stderr)
