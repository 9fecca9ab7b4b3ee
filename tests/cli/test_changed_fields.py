"""A run with any one field changed is no repeat, unless that field is a figure or known to be harmless."""

import json
import math
import re

import yaml

from reading import FORMATS, Reading
from synthetic import agg_row, aiperf, alike, guidellm, llama_bench, llmperf, mlperf, sglang, vllm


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
    ("llmperf.json", lambda step: llmperf()[0] | {"results_ttft_s_mean": 1 + step / 10}, "^/results_"),
    ("stage_0_lifecycle_metrics.json", fixture("stage_0_lifecycle_metrics.json", "1.05"),
     "/count|/latency/|/throughput/"),
    ("guidellm.json", guidellm_report, "/metrics/|/requests/|/request_totals/|_time$|/duration"),
]


def printed(name, start="", end=None):
    text = (FORMATS / "printed" / name).read_text()
    return text[text.index(start):text.index(end) if end else None]


def changed_in_text(text):
    """Copies that each differ in one value, with its line up to there."""
    for line in dict.fromkeys(text.splitlines()):
        for found in re.finditer(r"(?:[:=│|]| {2})[ \t']*([\w./-]+)(?='?\s*(?:[,)│|%]|$))", line):
            value = {"true": "false", "inf": "3", "None": "2"}.get(found[1], "other")
            if re.fullmatch(r"-?[\d.]*\d", found[1]) and found[1].count(".") < 2:
                value = f"{abs(2 * float(found[1])) or 1:.{len(found[1].partition('.')[2])}f}"
            yield line[:found.end(1)], text.replace(line, line[:found.start(1)] + value + line[found.end(1):])


PRINTED_FIGURES = r"(?i)throughput|latency|ttft|tpot|itl|e2e|time (to|per)|duration|(total|successful|peak) "

# What a tool prints, a figure and another value of it, and the further lines that are harmless.
TEXTS = [
    (printed("vllm.log"), "101.10", "103.10",
     r"(port|api_key|num_prompts|seed|sonnet_input_len|request_rate|burstiness|max_concurrency)=[^=]*$"),
    (printed("sglang.md"), "1750.20", "1760.20", "^Concurrency|^Accept length"),
    (printed("trtllm.txt"), "975.5", "985.5", r"^(MIN|MAX|P50|Average Input)"),
    (printed("lmdeploy.log"), "7.500", "7.600", "^Stream output|^Tokens per Tick| mean "),
    (printed("evalscope.log"), "180.80", "182.80", "Metric"),
    (printed("aiperf.log"), " 90.70", " 92.70", r"Request Count|Length.*│.*│"),
    (printed("ais_bench.log"), "168.0", "169.0", "Stage|Requests|│ Concurrency"),
    (printed("vllm-offline.log", end="Namespace(input"), "640.00", "650.00", "hf_token=[^=]*$"),
    (printed("vllm-offline.log", "Namespace(input"), "1.98", "1.99", "num_iters=[^=]*$"),
    (mlperf(), "1070000000", "1080000000", "^Completed|^Result is|^SUT name"),
]


class ChangedFields(Reading):
    def points(self, name, first, second):
        self.start_again()
        for trial, record in enumerate((first, second), 1):
            spell = {"json": json.dumps, "yaml": yaml.safe_dump, "log": str}[name.rpartition(".")[2]]
            self.write(f"{name}.d/run{trial}/{name}", spell(record))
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

    def test_each_changed_setting_in_printed_output_keeps_runs_apart(self):
        for text, figure, another, harmless in TEXTS:
            first = text.replace(figure, another)
            with self.subTest(figure):
                self.assertEqual(self.points("a.log", first, text), [2])
            for line, copy in changed_in_text(text):
                if not re.search(PRINTED_FIGURES, line.partition("Namespace")[0]) and not re.search(harmless, line):
                    with self.subTest(line):
                        self.assertNotEqual(self.points("a.log", first, copy), [2])

    def test_lmdeploy_without_streaming_is_no_repeat(self):
        text = printed("lmdeploy.log")
        self.assertEqual(self.points("a.log", text, re.sub("Time to First.*\n", "", text.replace("7.500", "7.600"))),
                         [1, 1])

    def test_each_changed_argument_of_evalscope_keeps_runs_apart(self):
        given = {"model": "example/model-8b", "dataset": "random", "max_tokens": 64, "prefix_length": 0,
                 "temperature": 0.5, "stream": True, "number": 20, "seed": 1, "read_timeout": 60}
        for path, copy in changed(given):
            with self.subTest(path):
                for trial, arguments in enumerate((given, copy), 1):
                    self.write(f"benchmark_summary.json.d/run{trial}/benchmark_args.json", arguments)
                make = fixture("evalscope/benchmark_summary.json", "85.0")
                self.assertEqual(self.points("benchmark_summary.json", make(0), make(1)),
                                 [2] if re.search("number|seed|timeout", path) else [1, 1])
