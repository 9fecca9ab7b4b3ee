"""What tools print, wherever it was saved."""

import gzip
import json

from reading import FORMATS, Reading, block, saved


class Formulas(Reading):
    def test_vllm_block_takes_its_labels_from_the_argument_line_and_stores_no_secret(self):
        self.expect(self.run_of("printed/vllm.log"), tool="vllm", model="example/model-8b", isl=100, osl=51,
                    request_rate=0.333, concurrency=4, completed=20, failed=1, request_throughput=20 / 60,
                    output_throughput=17, total_throughput=50.33, p99_ttft_ms=130.1, median_tpot_ms=20.05,
                    mean_e2e_ms=1106.1, variant="endpoint=chat prefix_length=16")
        self.assertEqual(self.rows("SELECT name, value FROM settings"), [{"name": "max_num_seqs", "value": 64}])
        self.assertNotIn(b"synthetic-", self.db.read_bytes())

    def test_sglang_block_has_no_cap_in_its_measured_concurrency(self):
        self.expect(self.run_of("printed/sglang.md"), tool="sglang", concurrency=None, request_rate=None,
                    total_output_tokens=1020, total_throughput=1510, accept_length=2.5, mean_e2e_ms=1750.2,
                    p95_itl_ms=31.2)

    def test_tpot_of_minus_zero_is_a_reply_in_one_piece(self):
        text = block(2, 90, tpot=-0.001).replace("Median TTFT", "Request throughput (req/s): 1.76\nMedian TTFT")
        self.expect(self.run_of("a.log", text), median_tpot_ms=None)
        self.assertIn("one_piece", self.column("SELECT code FROM checks"))

    def test_llama_tables(self):
        prompt, generation, both, batched = self.runs_of("printed/llama.log")
        self.expect(prompt, isl=500, osl=0, total_throughput=2000, output_throughput=None, mean_ttft_ms=250,
                    hardware="l4", gpus=1, commit_id="abc1234", framework_version="4321", model="example 8B Q4_0")
        self.expect(generation, output_throughput=50, mean_tpot_ms=20, mean_ttft_ms=None)
        self.assertRegex(generation["variant"], r"depth=4096 flash_attn=1 .*overrides=blk\\\.\(1\|2\)")
        self.expect(both, output_throughput=50, mean_e2e_ms=2000, mean_tpot_ms=None)
        self.expect(batched, tool="llama-batched-bench", batch_size=4, mean_ttft_ms=1000, mean_tpot_ms=80,
                    output_throughput=40, total_throughput=120, commit_id=None, variant="flash_attn=1 n_ubatch=256")

    def test_llama_table_without_its_device_lines_has_no_hardware(self):
        text = (FORMATS / "printed/llama.log").read_text().split("\n", 2)[2]
        self.expect(self.runs_of("a.txt", text)[0], hardware=None, gpus=None)

    def test_benchy_pair_of_rows_is_one_run_without_a_throughput(self):
        self.expect(self.run_of("printed/benchy.md"), tool="llama-benchy", isl=100, osl=50, concurrency=2,
                    mean_ttft_ms=200.4, std_ttft_ms=5.4, mean_tpot_ms=25, output_throughput=None,
                    variant="depth=4096", tool_version="0.4.0", measured_at="2026-03-01T12:00:00")

    def test_trtllm_report(self):
        self.expect(self.run_of("printed/trtllm.txt"), model="example/model-8b", precision="bfloat16", gpus=4,
                    duration_s=5, output_throughput=204, total_throughput=604, total_output_tokens=1020,
                    mean_e2e_ms=975.5, median_e2e_ms=970, mean_ttft_ms=75.5, median_tpot_ms=18, isl=100, osl=None,
                    concurrency=None, request_rate=None)

    def test_trtllm_total_alone_counts_only_output(self):
        text = (FORMATS / "printed/trtllm.txt").read_text()
        text = text.replace("Total Output Throughput", "Other").replace("604.0000", "204.0000")
        self.expect(self.run_of("a.txt", text), output_throughput=204, total_throughput=604)

    def test_gpt_manager_pairs(self):
        self.expect(self.run_of("printed/gpt-manager.log"), completed=20, failed=1, duration_s=4,
                    output_throughput=255, median_e2e_ms=800.6, mean_tpot_ms=15.6, mean_itl_ms=None)

    def test_aiperf_table_with_wrapped_labels_and_a_cut_cell(self):
        self.expect(self.run_of("printed/aiperf.log"), tool="aiperf", model="example", concurrency=8,
                    mean_ttft_ms=90.7, mean_e2e_ms=1090.7, p99_e2e_ms=None, median_tpot_ms=19.7, mean_itl_ms=None,
                    output_throughput=340, total_input_tokens=2000, duration_s=3)

    def test_evalscope_box_mixes_its_units(self):
        self.expect(self.run_of("printed/evalscope.log"), concurrency=3, request_rate=None, completed=20, failed=2,
                    mean_e2e_ms=1180, mean_ttft_ms=180.8, median_e2e_ms=1150, p99_ttft_ms=250.8,
                    total_output_tokens=1020)

    def test_evalscope_early_grid_has_no_tpot_and_without_streaming_no_ttft(self):
        rows = {"Time taken for tests (s)": 10, "Throughput(average tokens/s)": 100, "Average QPS": 2,
                "Average latency (s)": 1.5, "Average time to first token (s)": 1.5,
                "Average time per output token (s)": 0.01}
        text = "Benchmarking summary:\n" + "".join(f"| {key} | {value} |\n" for key, value in rows.items())
        self.expect(self.run_of("a.log", text), mean_e2e_ms=1500, mean_ttft_ms=None, mean_tpot_ms=None)
        self.assertIn("not streamed", self.value("SELECT detail FROM checks WHERE code = 'doubtful_figure'"))


class Places(Reading):
    SWEEP = block(2, 90) + "progress\r100%\n" + block(8, 300, 150)

    def test_sweep_is_one_curve_wherever_it_was_saved(self):
        lines = self.SWEEP.split("\n")
        notebook = {"cells": [{"cell_type": "code", "source": [block(64, 1)],
                               "outputs": [{"text": self.SWEEP.splitlines(True)}]}]}
        for name, content in {
                "far.log.gz": gzip.compress(b"INFO a line of a server's log\n" * 40000 + self.SWEEP.encode()),
                "slurm-1.out": "".join(f"[12:{i}:07] 0: \x1b[1m{line}\x1b[0m\r\n" for i, line in enumerate(lines)),
                "compose.log": "".join(f"bench-1  | {line}\n" for line in lines),
                "comment.md": "".join(f"# {line}\n" for line in lines),
                "windows.txt": self.SWEEP.encode("utf-16"),
                "redirected.json": self.SWEEP,
                "captured.json": {"stdout": self.SWEEP},
                "a.ipynb": json.dumps(notebook, indent=1)}.items():
            with self.subTest(name):
                runs = self.runs_of(name, content)
                self.assertEqual([(run["x"], run["output_throughput"]) for run in runs], [(2, 90), (8, 300)])
                self.assertEqual(self.count("series"), 1)

    def test_each_pipe_adds_to_the_curve(self):
        for text in (block(2, 90), block(8, 300), block(8, 300)):
            self.benchdb("import", "-", input=text)
        self.expect(self.row("SELECT * FROM series"), points=2, runs=2)
        self.benchdb("import", "-", input="nothing\n", status=1)
        self.assertEqual(self.count("current_runs"), 2)

    def test_no_cut_gives_a_figure_that_the_whole_lacks(self):
        figures = "output_throughput, duration_s, median_ttft_ms, mean_ttft_ms, mean_e2e_ms, mean_tpot_ms"
        for name in ("gpt-manager.log", "benchy.md", "evalscope.log", "sglang.md"):
            self.runs_of(f"printed/{name}")
            whole = self.row(f"SELECT {figures} FROM runs")
            text = (FORMATS / "printed" / name).read_text()
            for end in (end for end in range(len(text)) if text[end].isdigit()):
                self.write(f"{name}-cuts/{end}-{name}", text[:end])
            self.start_again()
            self.benchdb("import", f"{name}-cuts")
            for run in self.rows(f"SELECT {figures} FROM runs"):
                self.assertEqual({key: value for key, value in run.items() if value not in (None, whole[key])}, {})

    def test_pasted_block_without_a_last_line_end_is_whole(self):
        self.expect(self.run_of("a.txt", block(2, 90).rstrip("=\n ")), median_tpot_ms=20)

    def test_warm_up_and_other_benchmarks_are_skipped_with_the_reason(self):
        self.write("r/no_warmup.log", block(2, 90))
        self.write("r/warmup.log", block(2, 10))
        self.write("r/video.log", block(2, 20).replace("Successful", "Task: text-to-video\nSuccessful"))
        said = self.benchdb("import", "r").stderr
        self.assertEqual(self.column("SELECT output_throughput FROM runs"), [90])
        self.assertRegex(said, r"(?s)video.log: SGLang's benchmark of images.*warmup.log: .*named as a warm-up")


class LostLines(Reading):
    @staticmethod
    def bare(text):
        return "".join(line for line in text.splitlines(True) if "=====" not in line)

    def test_blocks_without_their_banners_are_read_like_whole_ones(self):
        figures = "SELECT tool, x, variant, isl, completed, output_throughput, median_tpot_ms FROM runs ORDER BY x"
        for text in (block(2, 90) + block(8, 300, 150), (FORMATS / "printed/vllm.log").read_text(),
                     (FORMATS / "printed/sglang.md").read_text()):
            self.runs_of("a.log", text)
            whole = self.rows(figures)
            self.runs_of("a.log", self.bare(text))
            self.assertEqual(self.rows(figures), whole)

    def test_block_without_its_banner_is_the_run_that_it_restates(self):
        self.write("r/c8.json", saved(8, 301.234, 101.567))
        self.write("r/README.md", self.bare(block(8, 301.234, 101.567)))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT output_throughput FROM current_runs"), [301.234])

    def test_excerpt_offline_result_and_template_are_no_runs(self):
        head = "Successful requests:   20\nBenchmark duration (s):   9.50\n"
        self.write("r/excerpt.md", "Benchmark duration (s):   9.50\nMean TTFT (ms):   70.10\n")
        self.write("r/offline.log", f"{' Offline Throughput Benchmark Result ':=^50}\n{head}"
                                    "Output token throughput (tok/s):   107.37\n")
        self.write("r/template.md", head + "Mean TTFT (ms):   xxx\n")
        self.write("r/real.log", block(2, 90))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT output_throughput FROM runs"), [90])

    def test_cut_block_takes_no_figure_from_the_excerpt_after_it(self):
        cut = block(2, 90).split("Median TPOT")[0]
        after = "after:\nMedian TTFT (ms):   55.00\nMedian TPOT (ms):   7.00\n"
        self.expect(self.run_of("a.txt", cut + after), median_ttft_ms=100, median_tpot_ms=None)

    def test_stray_count_before_a_block_does_not_cost_it_its_arguments(self):
        text = "Namespace(model='m', num_prompts=20)\nprobe: Successful requests: 1\n" + block(2, 90)
        self.expect(self.run_of("a.log", text), model="m", completed=20)


class SameLoad(Reading):
    def test_blocks_are_repeats_only_if_their_arguments_agree(self):
        def after(arguments, throughput):
            return f"Namespace(num_prompts=20, {arguments})\n" + block(2, throughput)
        self.assertEqual(self.variants_of("a.log", after("seed=1", 90) + after("seed=2", 91)), [None, None])
        self.assertEqual(self.variants_of("a.log", after("top_p=1", 90) + after("top_p=2", 91) + after("top_p=1", 92)),
                         ["block=1", "block=2", "block=1"])
        restarted = "".join(f"INFO args: Namespace(max_num_seqs={n})\n" + after("seed=1", 90 + n) for n in (1, 2))
        self.assertEqual(self.variants_of("a.log", restarted), ["block=1", "block=2"])

    def test_position_follows_the_sweeps(self):
        for loads, blocks in (((1, 2, 1, 2, 4), "11222"), ((1, 1, 2, 2), "1212")):
            text = "".join(block(load, 90 + i) for i, load in enumerate(loads))
            self.assertEqual(self.variants_of("a.log", text), [f"block={n}" for n in blocks])

    def test_outermost_heading_that_tells_them_apart_names_the_curve(self):
        text = "# Results\n" + "".join(
            f"## {engine}\n" + "".join(f"### {load} users\n```\n{block(load, speed + load)}```\n" for load in (1, 2))
            for engine, speed in (('<a name="top"></a>Eager mode', 90), ("CUDA graphs", 120)))
        self.assertEqual(self.variants_of("a.md", text), ["section=Eager-mode"] * 2 + ["section=CUDA-graphs"] * 2)
