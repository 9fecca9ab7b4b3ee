"""Labels from paths, the order of evidence, and what makes a series and a point."""

import shutil

from harness import Case
from synthetic import gpu_sidecar, sglang, vllm


class Labels(Case):
    def labels(self, path, **keys):
        self.db.unlink(missing_ok=True)
        shutil.rmtree(self.dir / path.split("/")[0], ignore_errors=True)
        self.write(path, vllm(**keys))
        self.benchdb("import", path.split("/")[0])
        return self.row("SELECT * FROM runs")

    def test_layout_gives_profile_sweep_config_and_seed(self):
        for root in ("runs", "results", "results/runs"):
            self.expect(self.labels(f"{root}/lab/rate/fp8/r0.5-s3.jsonl", max_concurrency=None), profile="lab",
                        sweep="rate", config="fp8", x_name="request_rate", x=0.5, request_rate=0.5, seed=3)

    def test_no_profile_is_named_runs(self):
        self.expect(self.labels("results/runs/l4/load/c1-s1.jsonl"), profile="l4", config="load")

    def test_swept_setting_does_not_split_its_curve(self):
        for ratio in (0.5, 1.0):
            self.write(f"runs/l4/waves/a/w{ratio}-s1.jsonl", sglang(random_range_ratio=ratio))
        self.benchdb("import", "runs")
        self.expect(self.row("SELECT count(DISTINCT series_id) AS series, count(*) AS points FROM points"),
                    series=1, points=2)

    def test_words_that_differ_along_a_curve_are_dropped(self):
        for path in ("a/m_conc8_20260301_120000.json", "a/m-8C-rep2.json", "a/m/concurrency_8/trial_0002/run=1.json",
                     "a/2026-03-01T12-00-00/m.c8.seed3.json", "a/m/m_rate4_r1.json", "a/M/m_4.0qps.json",
                     "a/m/8/1772366400.json", "a/m/round_02.json",
                     "a/m_max_concurrency=8_np10.json"):
            run = self.labels(path, max_concurrency=8, request_rate=4.0)
            self.assertEqual((run["sweep"], run["config"].lower()), ("a", "m"), path)

    def test_words_that_name_the_set_up_are_kept(self):
        for config in ("DeepSeek-R1", "m_c16", "m_tp_8", "Qwen3-0.6B", "m_r16", "m_20269999"):
            self.assertEqual(self.labels(f"a/{config}.json", max_concurrency=8)["config"], config)

    def test_counts_in_a_name(self):
        self.expect(self.labels("isl_1024_osl_128/results_concurrency_1_gpus_32_ctx_8_gen_24.json"),
                    isl=1024, osl=128, gpus=32, prefill_gpus=8, decode_gpus=24, gpus_from="path")
        self.expect(self.labels("m_8k1k_tp4_dp2.json"), isl=8192, osl=1024, gpus=8, gpus_from="path hint")
        self.expect(self.labels("concurrency_1_req_rate_inf_ctx4_gen8.json"), gpus=12)

    def test_workers_and_their_size_give_the_gpus_unless_those_are_stated(self):
        self.labels("r.json")
        self.benchdb("label", "prefill_workers=1", "prefill_tp=2", "decode_workers=3", "decode_tp=2")
        self.expect(self.row("SELECT * FROM runs"), prefill_gpus=2, decode_gpus=6, gpus=8, gpus_from="label")
        self.benchdb("import", "r.json", "--set", "gpus=16")
        self.expect(self.row("SELECT * FROM runs"), decode_gpus=6, gpus=16)

    def test_workers_in_a_name_are_no_gpu_count(self):
        for path in ("ctx1_gen2_dep8/result.json", "1p3d_tp2.json", "tp4_vs_tp8.json"):
            self.expect(self.labels(path), gpus=None, prefill_gpus=None)

    def test_nearest_part_that_names_one_accelerator_is_the_hardware(self):
        for path, hardware in (("h100_vs_mi300x/8xH100SXM5/r.json", "h100"), ("h100_vs_mi300x/r.json", None),
                               ("a100/h200x4.json", "h200"), ("Qwen3-235B-A10B/r.json", None)):
            self.expect(self.labels(path), hardware=hardware, profile=hardware or "default")

    def test_x_is_the_rate_unless_the_user_says_otherwise(self):
        self.expect(self.labels("r.json", request_rate=4.0, max_concurrency=8), x_name="request_rate", x=4)
        self.benchdb("import", "r.json", "--set", "x_name=concurrency")
        self.expect(self.row("SELECT * FROM runs"), x_name="concurrency", x=8)

    def test_a_rate_curve_has_one_cap_and_ends_at_the_unlimited_run(self):
        for name, rate, cap in (("rate2", 2.0, None), ("rateinf", "inf", None), ("rate2_c8", 2.0, 8),
                                ("rate9", 9.0, None)):
            self.write(f"r/m_{name}.json", vllm(request_rate=rate, max_concurrency=cap))
        self.benchdb("import", "r")
        self.assertEqual([row["x"] for row in self.json("report") if row["concurrency"] is None], [2, 9, None])
        self.assertEqual(self.value("SELECT count(DISTINCT series_id) FROM runs"), 2)

    def test_each_kind_of_evidence_outranks_the_one_before(self):
        def hardware(*flags):
            self.benchdb("import", "t4", *flags)
            return self.value("SELECT hardware FROM runs")

        self.write("t4/r.json", vllm())
        self.assertEqual(hardware(), "t4")
        self.write("t4/r.gpu.csv", "name, power.draw [W]\nNVIDIA A10G, 70 W\n")
        self.assertEqual(hardware(), "a10g")
        self.write("t4/environment.json", {"gpu": "NVIDIA H100 80GB HBM3"})
        self.assertEqual(hardware(), "h100")
        self.write("benchdb.yaml", "hardware: h200\n")
        self.assertEqual(hardware(), "h200")
        self.write("t4/benchdb.yaml", "hardware: b200\n")
        self.assertEqual(hardware(), "b200")
        self.assertEqual(hardware("--set", "hardware=b300"), "b300")
        self.assertEqual(hardware("--force"), "b300")
        self.benchdb("label", "hardware=gb300")
        self.assertEqual(hardware("--set", "hardware=l4"), "gb300")

    def test_users_own_keys_go_into_the_variant_sorted(self):
        self.benchdb("import", self.write("r.json", vllm(burstiness=0.5)), "--set", "z=1", "--set", "attn=fa3",
                     "--set", "spec=none")
        self.expect(self.row("SELECT * FROM runs"), variant="attn=fa3 burstiness=0.5 spec=none z=1")

    def test_set_aside_runs_and_their_logs_are_skipped(self):
        self.write("runs/l4/load/a/c1-s1.jsonl", sglang())
        self.write("runs/l4/load/a/c1-s1.throttled-1.jsonl", sglang(duration=9))
        self.write("runs/l4/load/a/c1-s1.throttled-1.gpu.csv", gpu_sidecar((90, 70, 300, 0x20)))
        self.write("runs/l4/load/a/c2-s1.empty.jsonl", sglang(duration=8))
        self.assertIn("3 files skipped", self.benchdb("import", "runs").stderr)
        self.assertEqual((self.count("runs"), self.count("gpu_samples")), (1, 0))
