"""A folder comes out as the curves that its owner would draw."""

import random
import shutil
import subprocess

import synthetic
from harness import ROOT, SQLITE3, Case

LOADS = (10, 25, 50, 100)
IDS = ("38769a", "f1ba91", "c0714b", "4ee852")


class CurveCase(Case):
    made = 0

    def result(self, name, load=None, count=10, **keys):
        """A vLLM summary that differs from every other."""
        self.made += 1
        return self.write(name, synthetic.vllm(synthetic.alike(count), duration=2 + self.made / 1000,
                                               **{"max_concurrency": load, **keys}))

    def sweep(self, name, **keys):
        for load, run_id in zip(LOADS, IDS):
            self.result(name.format(c=load, id=run_id, job=481221 + load), load, **keys)

    def offline(self, name, count):
        self.write(name, {"elapsed_time": 10 + count, "num_requests": count, "total_num_tokens": count * 100,
                          "requests_per_second": count / (10 + count), "tokens_per_second": 9.5 + count})

    def curves(self):
        return self.column("SELECT points FROM series ORDER BY 1")


class Siblings(CurveCase):
    def test_ids_that_differ_with_the_load_are_dropped(self):
        for name in ("a/m_c{c}_{id}.json", "b/bench-{job}-conc{c}.json", "c/{job}/c{c}.json",
                     "d/c{c}-00{id}-77b0-4c0d-9a3e-5d01b0c8e4f2.json"):
            self.sweep(name)
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [4, 4, 4, 4])

    def test_r1_of_a_models_name_is_no_rate(self):
        for rate in (1, 2):
            self.result(f"r/DeepSeek-R1-{rate}qps.json", request_rate=rate, max_concurrency=None)
        self.benchdb("import", "r")
        self.assertEqual(self.curves(), [2])

    def test_id_that_alone_tells_two_runs_apart_stays(self):
        self.result("r/bench_a1b2c3d.json", 8)
        self.result("r/bench_9e8f7a6.json", 8)
        self.sweep("s/51621c35bc/c{c}.json")
        self.sweep("s/ceec19abb0/c{c}.json")
        self.benchdb("import", ".")
        self.assertEqual((self.curves(), self.value("SELECT max(n) FROM points")), ([1, 1, 4, 4], 1))

    def test_a_later_sibling_takes_a_join_back(self):
        self.sweep("r/m_c{c}_{id}.json")
        self.benchdb("import", "r")
        self.result("r/m_c10_9e8f7a.json", 10)
        self.benchdb("import", "r")
        self.assertEqual((self.curves(), self.value("SELECT max(n) FROM points")), ([1, 1, 3], 1))

    def test_bare_number_is_the_load_only_if_it_is_so_in_every_sibling(self):
        for rate in (0.5, 2, 4):
            self.result(f"a/sweep-{rate}.json", request_rate=rate)
        for name, load in (("4", 4), ("8", 8), ("16", 8)):
            self.result(f"b/experts-{name}.json", load)
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [1, 1, 1, 3])

    def test_folder_that_equals_one_of_its_loads_by_chance(self):
        for gpus in (4, 8):
            for load in (4, 8, 16):
                self.result(f"a/{gpus}/c{load}.json", load)
        for load in (4, 8):
            self.result(f"b/{load}/c{load}.json", load)
            self.result(f"c/{load}/result.json", load)
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [2, 2, 3, 3])

    def test_setting_that_equals_the_load_is_dropped_only_if_it_always_does(self):
        grid = [{"max_num_seqs": most, "concurrency": load, "output_tok_s": 100.5 + most * load + most}
                for most in (8, 32) for load in (8, 32, 64)]
        tied = [{"max_num_seqs": load, "concurrency": load, "output_tok_s": 7.5 * load} for load in (2, 4)]
        self.write("grid/all.json", grid)
        self.write("tied/all.json", tied)
        for name, rows in (("grid-files", grid), ("tied-files", tied)):
            for i, row in enumerate(rows):
                self.write(f"{name}/r_2026030{i + 1}.json", {**row, "output_tok_s": 3 * row["output_tok_s"]})
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [2, 2, 3, 3, 3, 3])

    def test_tag_that_restates_the_load(self):
        for mode in ("agg", "pd"):
            for load in (8, 32):
                self.write(f"r/{mode}_c{load}.jsonl",
                           synthetic.sglang(duration=len(mode) + load, max_concurrency=load, tag=f"{mode}_n10_c{load}"))
        self.benchdb("import", "r")
        self.assertEqual(self.curves(), [2, 2])

    def test_request_count_is_the_load_of_runs_that_have_no_other(self):
        for count in (4, 16, 64):
            self.offline(f"offline/ip2048_op128_np{count}.json", count)
            self.result(f"burst/n{count}.json", count=count)
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [3, 3])
        self.assertEqual(self.rows("SELECT DISTINCT x_name, x FROM runs ORDER BY x"),
                         [{"x_name": "requests", "x": count} for count in (4, 16, 64)])

    def test_unlike_measured_lengths_are_never_repeats(self):
        for day, tokens in enumerate((130, 2150, 2190), 1):
            self.result(f"r/bench_2026030{day}-120000.json", 8, input_tokens=tokens)
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT n FROM points ORDER BY n"), [1, 2])
        self.assertEqual(self.value("SELECT count(DISTINCT workload) FROM series"), 2)

    def test_any_order_and_splitting_of_imports_gives_the_same_curves(self):
        self.benchdb("import", ".", status=1)  # so that files which are named later belong to this folder
        empty = self.db.read_bytes()
        for name in ("a/m_c{c}_{id}.json", "a/n_{job}_c{c}.json", "b/{job}/c{c}.json", "c/sweep-{c}.json"):
            self.sweep(name)
        self.result("a/m_c10_9e8f7a.json", 10)
        self.result("c/sweep-7.json", 8)
        for count in (4, 16, 64):
            self.result(f"d/n{count}.json", count=count)
        for day, tokens in enumerate((100, 140, 190, 2150, 2190), 1):
            self.result(f"e/bench_2026030{day}-120000.json", 8, input_tokens=tokens)
        files = sorted(path.relative_to(self.dir) for path in self.dir.glob("*/**/*.json"))
        labels = ("SELECT path, r.sweep, r.config, r.variant, r.x_name, r.x, setup, workload, points, runs"
                  " FROM runs AS r"
                  " JOIN sources USING (source_id) JOIN series USING (series_id) ORDER BY path")
        self.benchdb("import", ".")
        wanted = self.rows(labels)
        for seed in range(8):
            rng = random.Random(seed)
            rest = rng.sample(files, len(files))
            for name in ("benchdb.sqlite", "other.sqlite"):
                (self.dir / name).write_bytes(empty)
            while rest:
                size = rng.randint(1, 8)
                merged = rng.random() < 0.3
                where = ["--db", "other.sqlite"] if merged else []
                self.benchdb("import", *rest[:size], *where)
                if merged:
                    self.benchdb("merge", "other.sqlite")
                rest = rest[size:]
            self.assertEqual(self.rows(labels), wanted, f"seed {seed}")


class Hints(CurveCase):
    def test_words_of_a_path(self):
        cases = {
            "vllm/runpod_b200/run_1_TP4_DP2_CTX1024_C8_P10":
                dict(hardware="b200", tp=4, dp=2, gpus=8, framework="vllm"),
            "sglang/tm-l40sx2/c8": dict(hardware="l40s", gpus=2, framework="sglang"),
            "8xH100SXM5/ip2048_op128": dict(hardware="h100", gpus=8, isl=2048, osl=128),
            "2MI250/in2048_out128": dict(hardware="mi250", gpus=2, isl=2048, osl=128),
            "h200_x_4/trt-c8": dict(hardware="h200", gpus=4, framework="trtllm"),
            "trt-llm-bench/c8": dict(framework=None),
            "tesla-p100/c8": dict(hardware="p100", gpus=None),
            "m1-max-64gb-24gpu/c8": dict(gpus=None),
            "vllm-bench/c8": dict(hardware=None, framework=None),
        }
        for name in cases:
            self.result(f"{name}.json", 8)
        self.result("m/C100_P100.json", 100, count=100)
        self.benchdb("import", ".")
        for name, wanted in {**cases, "m/C100_P100": dict(hardware=None)}.items():
            self.expect(self.row(f"SELECT * FROM runs JOIN sources USING (source_id) WHERE path LIKE '%/{name}.json'"),
                        **wanted)

    def test_one_device_has_one_name(self):
        names = {"Radeon 8060S Graphics": "radeon-8060s", "Radeon 8060S Graphics (RADV STRIX_HALO)": "radeon-8060s",
                 "NVIDIA RTX PRO 6000 Blackwell Server Edition": "rtxpro6000"}
        self.write("r.jsonl", synthetic.lines(*(synthetic.llama_bench(0, 128, 1 + index, gpu_info=name)
                                                for index, name in enumerate(names))))
        self.benchdb("import", "r.jsonl")
        self.assertEqual(self.column("SELECT hardware FROM runs ORDER BY record"), list(names.values()))

    def test_clients_backend_counts_only_without_better_evidence(self):
        self.result("a/c8.json", 8, backend="vllm")
        self.result("sglang/c8.json", 8, backend="vllm")
        self.benchdb("import", ".")
        self.assertEqual(self.column("SELECT framework FROM runs ORDER BY run_id"), ["vllm", "sglang"])

    def test_record_wins_over_its_name_with_a_finding(self):
        self.result("r/right_conc8.json", 8)
        self.result("r/wrong_conc64.json", 8)
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM checks WHERE code = 'name_mismatch'"), config="wrong_conc64", x=8)

    def test_a_large_iteration_or_a_number_after_a_date_is_part_of_the_name(self):
        for name in ("a/iter_1000", "a/iter_9000", "b/20260301_131072", "b/20260301_262144"):
            self.result(f"{name}.json", 8)
        self.benchdb("import", ".")
        self.assertEqual(self.curves(), [1, 1, 1, 1])


class Patterns(CurveCase):
    PATTERN = "{site}/*_{gpus}way_{concurrency}u.json"

    def setUp(self):
        super().setUp()
        for site in ("north", "south"):
            self.sweep(f"r/{site}/x{{c}}y_4way_{{c}}u.json")

    def test_flag_and_label_file_give_the_same(self):
        query = "SELECT variant, gpus, points FROM series ORDER BY 1"
        wanted = [{"variant": f"site={site}", "gpus": 4, "points": 4} for site in ("north", "south")]
        self.benchdb("import", "r")
        self.benchdb("import", "r", "--pattern", self.PATTERN)
        self.assertEqual(self.rows(query), wanted)
        self.db.unlink()
        self.write("r/benchdb.yaml", f'paths:\n  - "{self.PATTERN}"\n')
        self.benchdb("import", "r")
        self.assertEqual(self.rows(query), wanted)

    def test_useless_pattern_is_named(self):
        self.assertIn('"no/{gpus}.json" labels no result',
                      self.benchdb("import", "r", "--pattern", "no/{gpus}.json").stderr)
        said = self.benchdb("import", "r", "--pattern", "{gpus}/*").stderr
        self.assertRegex(said, r'"{gpus}/\*" was not used for 8 files.*north')
        self.assertEqual(self.count("runs WHERE gpus NOT NULL"), 0)

    def test_label_dry_run_shows_the_curves_before_and_after(self):
        self.benchdb("import", "r")
        before = self.db.read_bytes()
        said = self.benchdb("label", "config=all", "sweep=all", "--dry-run").stderr
        self.assertRegex(said, r"(?s)Before: 8 runs on 2 curves.*After: 8 runs on 1 curve.*all: 4 points, 8 runs")
        self.assertEqual(self.db.read_bytes(), before)


class Names(CurveCase):
    def test_setup_leaves_out_the_workload_and_sorts_naturally(self):
        for setup in ("tp16", "tp2"):
            for lengths in ("in100_out6", "in200_out6"):
                self.sweep(f"r/{setup}_{lengths}_c{{c}}.json", input_tokens=int(lengths[2:5]))
        self.benchdb("import", "r")
        self.assertEqual(self.column("SELECT setup || ' ' || workload FROM series ORDER BY 1"),
                         ["tp16 100/6", "tp16 200/6", "tp2 100/6", "tp2 200/6"])
        table = self.benchdb("report").stdout
        self.assertLess(table.index("tp2"), table.index("tp16"))

    def test_one_model_under_its_path_hub_name_and_alias(self):
        for config, model in (("a", "/models/Qwen3-8B"), ("b", "Qwen/Qwen3-8B"), ("c", "served")):
            self.sweep(f"r/{config}/c{{c}}.json", model_id=model)
        self.write("r/benchdb.yaml", "aliases:\n  model: {served: Qwen/Qwen3-8B}\n")
        self.benchdb("import", "r")
        self.assertEqual({row["model"] for row in self.csv("best")}, {"Qwen/Qwen3-8B"})

    def test_curve_whose_kv_pool_differs_stays_one_table(self):
        self.sweep("r/a/c{c}.json")
        self.sweep("r/b/c{c}.json")
        self.benchdb("import", "r")
        for load in LOADS:
            self.benchdb("label", f"kv_pool_tokens={900000 + load}", "--runs", f"x = {load}")
        self.assertNotIn("kv_pool_tokens 9000", self.benchdb("report").stdout)

    def test_paths_and_globs_select_runs(self):
        for name in ("h100/fp8", "h100/fp16", "l4/fp8", "l4/fp*"):
            self.sweep(f"r/{name}/c{{c}}.json")
        self.benchdb("import", "r")
        for flags, curves in ((["--path", "*/h100/*"], 2), (["--config", "f*8"], 2), (["--config", "fp*"], 1)):
            self.assertEqual(len(self.csv("report", "series", *flags)), curves, flags)


class Relabelling(CurveCase):
    def test_moved_files_keep_their_labels_until_relabel_which_keeps_the_users(self):
        self.sweep("r/a/c{c}.json")
        self.benchdb("import", "r")
        self.benchdb("label", "precision=fp8")
        shutil.move(self.dir / "r/a", self.dir / "r/h200-tp2")
        self.benchdb("import", "r")
        self.expect(self.row("SELECT * FROM series"), config="a")
        self.benchdb("import", "r", "--relabel")
        self.expect(self.row("SELECT * FROM series"), config="h200-tp2", hardware="h200", gpus=2, precision="fp8")

    def test_runs_of_format_1_keep_their_labels_when_siblings_arrive(self):
        subprocess.run([SQLITE3, self.db], input=(ROOT / "fixtures/format1/warehouse.sql").read_bytes(), check=True,
                       capture_output=True)
        labels = "SELECT run_id, series_id, sweep, config, variant, x FROM runs WHERE run_id <= {} ORDER BY 1"
        last = self.value("SELECT max(run_id) FROM runs")
        before = self.rows(labels.format(last))
        shutil.copytree(ROOT / "fixtures/results", self.dir / "results")
        self.benchdb("import", "results")
        self.assertEqual(self.rows(labels.format(last)), before)
