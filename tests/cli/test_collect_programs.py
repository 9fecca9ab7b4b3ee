"""`collect aiperf` and `collect batch`, with stand-ins for the programs that they drive."""

import json

from collecting import Collecting

WRITE_SUMMARY = """
    level = int(args[args.index("--concurrency") + 1])
    json.dump({"request_throughput": {"unit": "requests/sec", "avg": 2.0 * level},
               "request_latency": {"unit": "ms", "avg": 500.0},
               "request_count": {"unit": "requests", "avg": 10},
               "time_to_first_token": {"unit": "ms", "avg": 50.0, "p50": 49.0},
               "output_token_throughput": {"unit": "tokens/sec", "avg": 100.0}, "aiperf_version": "0.4.0",
               "input_config": {"endpoint": {"model_names": [args[2]]}, "loadgen": {"concurrency": level}}},
              open("profile_export_aiperf.json", "w"))
"""
WRITE_REPORT = """
    json.dump([{"n_batch": size, "wall_mean_ms": 0 if error else 80.5, "per_utt_ms": 0 if error else 80.5 / size,
                "audio_s": 11, "n_iters": 3, "elapsed_s": 0.25, "backend": "CUDA0", "error": error}
               for size, error in ((1, None), (64, "out of memory"))], open(args[args.index("--out") + 1], "w"))
"""


class Aiperf(Collecting):
    def setUp(self):
        super().setUp()
        self.program("aiperf", WRITE_SUMMARY)

    def aiperf(self, *args, **options):
        return self.collect("aiperf", "--url", "localhost:1", "--model", "org/a model", "--out", "out", *args,
                            **options)

    def levels(self):
        return [(int(call[call.index("--concurrency") + 1]), int(call[call.index("--request-count") + 1]))
                for call in self.calls("aiperf")]

    def test_command_line_is_the_dynamo_scripts_even_for_a_relative_folder(self):
        self.aiperf("--isl", 200, "--osl", 50, "--stddev", 5, "--concurrencies", 4, "--profile", "h100", "--", "--x", 1)
        folder = str(self.dir / "out/c4")
        self.assertEqual(self.calls("aiperf"), [[
            "profile", "-m", "org/a model", "--endpoint-type", "chat", "--streaming", "-u", "localhost:1",
            "--synthetic-input-tokens-mean", "200", "--synthetic-input-tokens-stddev", "5", "--concurrency", "4",
            "--request-count", "12", "--output-tokens-mean", "50", "--extra-inputs", "max_tokens:50",
            "--extra-inputs", "min_tokens:50", "--extra-inputs", "ignore_eos:true", "--tokenizer", "org/a model",
            "--artifact-dir", folder, "--x", "1"]])
        self.assertEqual(self.calls("aiperf", "cwd"), [folder])
        self.expect(self.row("SELECT * FROM runs"), tool="aiperf", concurrency=4, profile="h100")

    def test_bad_variables_warn_and_give_the_defaults(self):
        done = self.aiperf("--no-import", env={"CONCURRENCIES": "4,x", "REQUEST_COUNT": "-1"})
        self.assertRegex(done.stderr, "Invalid CONCURRENCIES.*\n.*Invalid REQUEST_COUNT")
        self.assertEqual(self.levels(), [(1, 10), (2, 10), (5, 15), (10, 30), (50, 150), (100, 300), (250, 750)])

    def test_variables_are_sorted_and_flags_overrule_them(self):
        variables = {"CONCURRENCIES": "8, 2", "REQUEST_COUNT": "4"}
        self.assertIn("request_count (4) < concurrency (8)", self.aiperf("--no-import", env=variables).stderr)
        self.aiperf("--no-import", "--concurrencies", 3, "--request-count", 0, env=variables)
        self.assertEqual(self.levels(), [(2, 4), (8, 4), (3, 10)])

    def test_failure_stops_the_sweep_and_only_this_attempts_levels_are_imported(self):
        self.aiperf("--concurrencies", "1,2,3", "--no-import")
        self.program("aiperf", 'if os.getcwd().endswith("c2"): sys.exit("no tokenizer")', WRITE_SUMMARY)
        self.assertRegex(self.aiperf("--concurrencies", "1,2,3", status=1).stderr, "no tokenizer\n.*status 1")
        self.assertEqual(self.column("SELECT concurrency FROM runs"), [1])

    def test_earlier_summary_is_not_taken_for_a_new_one(self):
        self.aiperf("--concurrencies", 1, "--no-import")
        self.program("aiperf", "")
        self.assertIn("wrote no result", self.aiperf("--concurrencies", 1, status=1).stderr)
        self.assertFalse(self.db.exists())

    def test_missing_aiperf_says_what_to_do(self):
        self.assertRegex(self.aiperf(env={"PATH": str(self.dir)}, status=1).stderr, "pip install aiperf.*collect http")


class Batch(Collecting):
    def setUp(self):
        super().setUp()
        self.program("transcribe-batch-bench", WRITE_REPORT)
        self.write("models/parakeet-0.6b.gguf", "")
        self.write("jfk.wav", "")

    def batch(self, *args, **options):
        return self.collect("batch", "-m", "models/parakeet-0.6b.gguf", "jfk.wav", *args, **options)

    def test_flags_are_passed_on_and_a_failed_size_is_noted(self):
        done = self.batch("--backend", "cuda", "--batch-sizes", "1, 64", "--iters", 5, "--threads", 2)
        self.assertEqual(self.calls("transcribe-batch-bench"), [[
            "-m", "models/parakeet-0.6b.gguf", "jfk.wav", "--backend", "cuda", "--batch-sizes", "1,64", "--iters", "5",
            "--threads", "2", "--out", "results/parakeet-0.6b_jfk_t2_batch_cuda.json"]])
        self.assertIn("1 of 2 batch sizes failed", done.stderr)
        self.assertEqual(self.column("SELECT mean_e2e_ms FROM runs ORDER BY batch_size"), [80.5, None])

    def test_model_survives_a_later_plain_import(self):
        self.batch("--no-import")
        (report,) = (self.dir / "results").iterdir()
        self.assertEqual([row["wall_mean_ms"] for row in json.loads(report.read_text())], [80.5, 0])
        self.benchdb("import", "results")
        self.assertEqual(self.column("SELECT model FROM runs"), ["parakeet-0.6b"] * 2)

    def test_report_that_is_stale_empty_or_cut_is_a_failure(self):
        self.batch("--no-import")
        for source, said in [("", "didn't write"), ("open(args[-1], 'w').write('[]')", "no rows"),
                             ("open(args[-1], 'w').write('[{\"n_batch\": 1}, {\"n_ba')", ".json:1: ")]:
            with self.subTest(said):
                self.program("transcribe-batch-bench", source)
                self.assertIn(said, self.batch(status=1).stderr)
        self.assertFalse(self.db.exists())

    def test_values_that_the_program_would_silently_change_are_refused(self):
        for flags in (["--backend", "cude"], ["--batch-sizes", "1,x"], ["--iters", 0]):
            self.assertIn(flags[0], self.batch(*flags, status=2).stderr)
        self.assertIn("can't read other.gguf", self.batch("-m", "other.gguf", status=1).stderr)
        self.assertIn("--program", self.batch("--program", "./absent", status=1).stderr)
        self.assertEqual(self.calls("transcribe-batch-bench"), [])
