"""A run with any one field changed is no repeat, unless that field is a figure or known to be harmless."""

import json
import math
import re

import yaml

from reading import FORMATS, Reading
from synthetic import agg_row, aiperf, alike, guidellm, llama_bench, sglang, vllm


def changed(value, path=""):
    """Copies that each differ in one field, with that field's path."""
    if isinstance(value, dict):
        for key in value:
            yield from ((where, value | {key: copy}) for where, copy in changed(value[key], f"{path}/{key}"))
    elif isinstance(value, list):
        yield from ((where, [*value[:i], copy, *value[i + 1:]])
                    for i, item in enumerate(value) for where, copy in changed(item, f"{path}/{i}"))
    elif isinstance(value, bool):
        yield path, not value
    elif isinstance(value, (int, float)):
        yield path, 3.0 if value == math.inf else 2 * value or 1
    elif isinstance(value, str):
        yield path, {"false": "true", "inf": 3.0}.get(value, "other")


def fixture(name, *figures):
    """Makes the fixture with those figures a little higher for each step."""
    def make(step):
        text = (FORMATS / "tools" / name).read_text()
        for figure in figures:
            assert figure in text, figure
            text = text.replace(figure, str(float(figure) + step))
        return json.loads(text) if name.endswith("json") else yaml.safe_load(text)
    return make


def served(maker, **keys):
    return lambda step: maker(alike(ttft=0.1 + step / 100), duration=2 + step / 10, **keys)


def guidellm_report(step):
    report = guidellm({"type_": "constant", "rate": 2.0})
    report["benchmarks"][0]["metrics"]["request_latency"]["successful"]["mean"] += step / 100
    return report


SERVING_FIGURES = "_ms$|throughput|/total_|/duration|/completed|/date|/num_prompts"

# A file's name, what makes its record, and the fields that are figures, or that don't change the work.
RECORDS = [
    ("trtllm.json", fixture("trtllm.json", "408.0"), "^/(?!engine/|world_info/)|issue_rate"),
    ("llm-d.yaml", fixture("llm-d.yaml", "147.9"), "^/(?!scenario/)|HF_TOKEN|stack/1/"),
    ("benchy.json", fixture("benchy.json", "85.0"), "throughput|ttft|/timestamp|^/version|/latency_mode"),
    ("genai-bench.json", fixture("genai-bench.json", "25.5"), "^/(?!aggregated_metrics/(scenario|num_concurrency))"),
    ("vllm.json", served(vllm, request_rate=4.0), SERVING_FIGURES),
    ("sglang.json", served(sglang, details=False), SERVING_FIGURES),
    ("agg_a.json", lambda step: agg_row(served(vllm)(step)), "tput|ttft|tpot|itl|e2el|intvty"),
    ("aiperf.json", served(aiperf), "^/(?!input_config/)|/phases/0/|/(kind|exclude_from_results|requests)$"),
    ("llama.json", lambda step: llama_bench(0, 128, 1 + step / 10), "/avg_|/stddev_|/samples_|/test_time"),
    ("guidellm.json", guidellm_report, "/metrics/|/requests/|/request_totals/|_time$|/duration"),
]


class ChangedFields(Reading):
    def points(self, name, first, second):
        self.start_again()
        for trial, record in enumerate((first, second), 1):
            self.write(f"{name}.d/run{trial}/{name}", (json.dumps if name.endswith("json") else yaml.safe_dump)(record))
        self.benchdb("import", f"{name}.d")
        return self.column("SELECT n FROM points")

    def test_each_changed_setting_keeps_runs_apart(self):
        for name, make, harmless in RECORDS:
            with self.subTest(name):
                self.assertEqual(self.points(name, make(1), make(0)), [2])
            for path, copy in changed(make(0)):
                if not re.search(harmless, path):
                    with self.subTest(name + path):
                        self.assertEqual(self.points(name, make(1), copy), [1, 1])
