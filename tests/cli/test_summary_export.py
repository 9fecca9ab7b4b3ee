"""export summary, against values worked out by hand."""

import json

from harness import Case
from synthetic import gpu_sidecar, sglang


class Summary(Case):
    def setUp(self):
        super().setUp()
        folder = "runs/l4/load/fp8"
        self.write(f"{folder}/c4-s1.jsonl", sglang([(0.1, [0.02], 2, ""), (0.3, [0.2], 5, "")], 3, max_concurrency=4))
        self.write(f"{folder}/c4-s2.jsonl", sglang([(0.2, [0.04], 5, ""), (0.0, [], 0, "x")], 1, max_concurrency=4))
        self.write(f"{folder}/c4-s1.gpu.csv", gpu_sidecar((60, 50, 900, 0x8), (71, 50, 1000, 0), (65, 50, 2000, 0)))
        self.write(f"{folder}/server.log", "#tokens: 4096")
        self.write("out-l4/environment.json", {"gpu": "NVIDIA L4", "models": ["a"]})
        self.write("runs/t4/load/fp8/c1-s1.jsonl", sglang(details=False))
        self.benchdb("import", "runs")

    def test_document_has_the_scripts_shape_and_rounding(self):
        summary = self.json("export", "summary", "--profile", "l4")
        self.assertEqual(list(summary), ["profile", "slo", "environment", "load", "quantiles"])
        self.expect(summary, slo={"ttft_ms": 1000, "tpot_ms": 100}, environment={"gpu": "NVIDIA L4", "models": ["a"]},
                    quantiles=[round(i / 50, 2) for i in range(51)])
        self.assertEqual(summary["load"]["fp8"]["kv_pool_tokens"], 4096)
        point, = summary["load"]["fp8"]["points"]
        self.expect(point, x=4, completed=[2, 1], output_throughput={"median": 3.67, "min": 2.33, "max": 5, "n": 2},
                    goodput_rps={"median": 0.67, "min": 0.33, "max": 1, "n": 2},
                    ttft_quantiles_ms=[100] * 25 + [200] * 25 + [300], tpot_quantiles_ms=[20] * 25 + [40] * 25 + [200])
        self.expect(point["gpu"], max_temp_c=71, thermal_share=0.333)

    def test_each_profile_gets_a_file_and_missing_data_is_null(self):
        self.assertIn("l4, t4", self.benchdb("export", "summary", status=2).stderr)
        self.benchdb("export", "summary", "--out", "summary")
        self.assertTrue((self.dir / "summary/l4.json").exists())
        point, = json.loads((self.dir / "summary/t4.json").read_text())["load"]["fp8"]["points"]
        self.expect(point, goodput_rps=None, ttft_quantiles_ms=[])
