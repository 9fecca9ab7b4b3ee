"""Processed rows, the rollup CSV, job folders, recipes, and the agg commands."""

import itertools
import json

from harness import Case
from synthetic import RECIPE, ROLLUP_HEADER, agg_row, alike, vllm

RAW = vllm(alike(ttft=0.1234567), max_concurrency=4)
ENV = {"RESULT_FILENAME": "out/r", "FRAMEWORK": "dynamo-sglang", "PRECISION": "fp8", "MODEL_PREFIX": "ex",
       "ISL": "100", "OSL": "6", "PREFILL_GPUS": "4", "DECODE_GPUS": "16"}
OVERRIDES = "base:\n" + "".join(f"  {line}\n" for line in RECIPE.splitlines()) + """\
override_wide:
  backend: {sglang_config: {decode: {tensor-parallel-size: 16, dp-size: null}}}
zip_override_n:
  resources: {decode_workers: [1, 4], decode_nodes: [8]}
"""


class Rows(Case):
    def run_of(self, row):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write("agg.json", row))
        return self.row("SELECT * FROM runs")

    def test_aggregated_row_gives_totals_and_milliseconds(self):
        run = self.run_of(agg_row(RAW, ep=4, mtp="on"))
        self.expect(run, tool="inferencex", hardware="b200", gpus=4, total_throughput=530, output_throughput=30,
                    median_tpot_ms=20, variant="spec=mtp", completed=None)
        self.assertEqual(json.loads(run["extra"])["hw"], "b200-trt")

    def test_figures_that_do_not_add_up_give_the_two_roles(self):
        row = agg_row(RAW, 20, framework="dynamo-trtllm", output_tput_per_gpu=30 / 16, input_tput_per_gpu=500 / 4)
        self.expect(self.run_of(row), gpus=20, prefill_gpus=4, decode_gpus=16, tp=None, output_throughput=30)
        self.expect(self.run_of({**row, "tp": 0, "disagg": True, "num_prefill_gpu": 4, "num_decode_gpu": 16,
                                 "decode_tp": 8, "decode_dp_attention": "true", "prefill_ep": 0,
                                 "prefill_dp_attention": "-"}),
                    gpus=20, decode_dp=8, prefill_ep=None, prefill_dp=None)

    def test_dashboard_row_does_not_multiply_tp_by_ep(self):
        row = {"hardware": "h200", "conc": 4, "disagg": False, "prefill_tp": 8, "prefill_ep": 8, "num_prefill_gpu": 64,
               "num_decode_gpu": 64, "date": "2026-03-01", "metrics": agg_row(RAW, 8)}
        self.expect(self.run_of(row), gpus=8, output_throughput=30, measured_at="2026-03-01T00:00:00")

    def test_agentic_rows_recompute_interactivity_and_keep_failures(self):
        labels = {"hw": "cluster:mi355x-amds", "conc": 2, "tp": 8, "scenario_type": "agentic-coding"}
        nested = {"latency": {"tpot": {"p50": 0.05}, "intvty": {"p50": 99}},
                  "throughput": {"total": {"tokens_per_second": 800}, "per_gpu": {"total_tput_tps": 100}}}
        self.expect(self.run_of({**labels, "request_metrics": nested}), hardware="mi355x", gpus=8,
                    dataset="agentic-coding")
        self.expect(self.row("SELECT * FROM intvty"), median_intvty=20)
        self.run_of({**labels, "tput_per_gpu": 100, "p90_tpot": 0.1, "p90_intvty": 98, "isl": ""})
        self.expect(self.row("SELECT * FROM intvty"), p90_intvty=10)
        self.expect(self.run_of({**labels, "num_requests_total": 0, "num_requests_successful": 0}), completed=0)

    def test_raw_result_row_and_rollup_are_one_run_in_any_order(self):
        files = [self.write("raw/m_conc4.json", RAW), self.write("all/agg_m_1k1k.json", [agg_row(RAW)]),
                 self.write("logs/benchmark-rollup.csv",
                            ROLLUP_HEADER + "job,4,0,4,530,30,123.457,20.000,20.000,132.5\n")]
        for order in itertools.permutations(files):
            self.db.unlink(missing_ok=True)
            for path in order:
                self.benchdb("import", path)
            self.expect(self.row("SELECT * FROM runs"), tool="vllm", sweep="raw", config="m", profile="b200", gpus=4,
                        completed=10, isl=1024, median_ttft_ms=RAW["median_ttft_ms"])

    def test_rollup_alone_is_a_run(self):
        rows = ",,,,tok/s,tok/s,ms,ms,ms,\ngb200-pd,24,8,64,2400,800,250.5,20,,100\n"
        self.benchdb("import", self.write("r.csv", ROLLUP_HEADER + rows))
        self.expect(self.row("SELECT * FROM points"), config="gb200-pd", hardware="gb200", output_tput_per_gpu=100,
                    input_tput_per_gpu=100, output_tput_per_cluster_gpu=800 / 24, median_ttft_ms=250.5,
                    median_itl_ms=None)

    def test_aggregated_job_on_part_of_a_node_gets_no_roles_from_its_rollup(self):
        row = "{},8,2,4,530,30,123.457,20.000,20.000,66.25\n"
        self.benchdb("import", self.write("named/r.csv", ROLLUP_HEADER + row.format("h100-agg-tp2")))
        self.expect(self.row("SELECT * FROM runs"), gpus=8, prefill_gpus=None, decode_gpus=None)
        self.db.unlink()
        self.write("77/77.json", {"job_id": "77", "resources": {"agg_workers": 1, "gpus_per_agg": 2}})
        self.write("77/logs/benchmark-rollup.csv", ROLLUP_HEADER + row.format("job"))
        self.write("77/logs/sa-bench_isl_1_osl_1/results_concurrency_4_gpus_8.json", RAW)
        self.write("77/logs/benchmark-rollup.json", {"benchmark_type": "sa-bench", "runs": [{"throughput_toks": 30}]})
        self.assertNotIn("no known format", self.benchdb("import", "77").stderr)
        self.expect(self.row("SELECT * FROM per_gpu"), gpus=2, decode_gpus=None, input_tput_per_gpu=250)

    def test_job_file_outranks_the_name_and_the_recipe_fills_the_rest(self):
        self.write("77/77.json", {"job_id": "77", "backend_type": "sglang", "benchmark": {"isl": 8192},
                                  "resources": {"agg_workers": 1, "gpus_per_agg": 2, "gpu_type": "h100"}})
        self.write("77/config.yaml", OVERRIDES)
        self.write("77/config_small.yaml",
                   "resources: {agg_workers: 1}\nbackend: {sglang_config: {aggregated: {tp: 2}}}\n")
        self.benchdb("import", self.write("77/logs/sa-bench_isl_1_osl_1/results_concurrency_4_gpus_8.json", RAW))
        self.expect(self.row("SELECT * FROM runs"), gpus=2, tp=2, hardware="h100", isl=8192, framework="sglang")


class Recipes(Case):
    def topology(self, recipe, selector=""):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write("r.json", RAW), "--recipe", f"{self.write('r.yaml', recipe)}{selector}")
        return self.row("SELECT * FROM runs")

    def test_every_spelling_of_a_key(self):
        self.expect(self.topology(RECIPE), gpus=20, prefill_tp=4, decode_tp=8, decode_ep=8, decode_dp=8,
                    decode_workers=2,
                    hardware="gb200", precision="fp8", isl=1024, gpus_from="recipe", model="example/model-8b")

    def test_engines_and_dialects(self):
        cases = [
            ("resources: {agg_workers: 1}\nbackend: {type: vllm, vllm_config: {aggregated: "
             "{tensor-parallel-size: 2, data-parallel-size: 4, enable-expert-parallel: true}}}", dict(gpus=8, ep=8)),
            ("resources: {agg_workers: 1}\nbackend: {type: trtllm, trtllm_config: {aggregated: "
             "{tensor_parallel_size: 4, moe_expert_parallel_size: 4, enable_attention_dp: true}}}", dict(gpus=4, dp=4)),
            ("schema: 2\nengine: sglang\nroles:\n  prefill: {nodes: 1, workers: 2, args: &a {tp-size: 2}}\n"
             "  decode: {nodes: colocate, workers: 3, args: {<<: *a, ep-size: 2}}",
             dict(gpus=10, decode_tp=2, decode_ep=2)),
            ("resources: {prefill_nodes: 1, prefill_workers: 2, decode_nodes: 0, decode_workers: 1, decode_workers: 2}",
             dict(decode_gpus=4)),
            ("extends: base.yaml\nresources: {decode_workers: 4}", dict(decode_workers=4, prefill_tp=4)),
        ]
        self.write("base.yaml", RECIPE)
        for recipe, wanted in cases:
            with self.subTest(recipe):
                self.expect(self.topology(recipe), **wanted)

    def test_variants_are_chosen_or_listed(self):
        self.expect(self.topology(OVERRIDES, ":override_wide"), decode_tp=16, decode_dp=None, decode_ep=8)
        self.expect(self.topology(OVERRIDES, ":zip_override_n[1]"), decode_workers=4, decode_gpus=32)
        said = self.benchdb("import", "r.json", "--recipe", "r.yaml", status=1).stderr
        self.assertIn("override_wide zip_override_n[0] zip_override_n[1]", said)
        swept = 'resources: {agg_workers: 1, gpus_per_agg: "{tp}"}\nsweep: {tp: [2, 4], conc: [1, 2]}\n'
        self.expect(self.topology(swept, ":tp=4"), gpus=4)
        self.assertIn("tp=2,conc=1", self.benchdb("import", "r.json", "--recipe", "r.yaml", status=1).stderr)


class Agg(Case):
    def agg(self, raw=RAW, status=0, **env):
        self.write("out/r.json", raw)
        self.said = self.benchdb("agg", env={**ENV, **env}, status=status).stderr
        return None if status else json.loads((self.dir / "out/agg_r.json").read_text())

    def test_row_has_the_scripts_keys_and_needs_no_warehouse(self):
        row = self.agg(RECIPE_FILE=str(self.write("r.yaml", RECIPE)))
        self.expect(row, hw="gb200", conc=4, isl=100, tput_per_gpu=26.5, output_tput_per_gpu=30 / 16,
                    input_tput_per_gpu=125,
                    prefill_tp=4, prefill_ep=0, prefill_dp_attention="-", decode_dp_attention=8, median_e2el=0.2234567,
                    median_intvty=50, std_intvty=None)
        self.assertFalse(self.db.exists())

    def test_no_decode_gpus_divides_by_all_and_a_failed_run_is_named(self):
        self.expect(self.agg(DECODE_GPUS="0"), output_tput_per_gpu=7.5, prefill_dp_attention=0)
        self.agg(vllm([(0.0, [], 0, "x")]), status=1)
        self.assertIn("out/r.json: the run failed", self.said)
        self.agg(status=1, ISL="1k")

    def test_export_gives_the_same_row_back(self):
        row = self.agg({**RAW, "p99.9_tpot_ms": 25.0}, RECIPE_FILE=str(self.write("r.yaml", RECIPE)))
        del row["std_intvty"]
        for source in ("out", "out/agg_r.json"):
            self.db.unlink(missing_ok=True)
            self.benchdb("import", source)
            exported, = self.json("export", "agg")
            self.assertEqual(exported.keys(), row.keys())
            self.expect(exported, **row)
