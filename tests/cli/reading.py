"""What the tests of printed, tabulated and home-made results share."""

from harness import ROOT, Case

FORMATS = ROOT / "fixtures/formats"


def block(load, throughput, ttft=100.0, tpot=20.0):
    """vLLM's printed result."""
    lines = {"Successful requests": 20, "Maximum request concurrency": load,
             "Benchmark duration (s)": f"{1020 / throughput:.2f}", "Total generated tokens": 1020,
             "Output token throughput (tok/s)": f"{throughput:.2f}", "Median TTFT (ms)": f"{ttft:.2f}",
             "Median TPOT (ms)": f"{tpot:.2f}"}
    body = "".join(f"{label + ':':<40} {value:<10}\n" for label, value in lines.items())
    return f"{' Serving Benchmark Result ':=^50}\n{body}{'=' * 50}\n"


def saved(load, throughput, ttft=100.0, tpot=20.0):
    """The same run as vLLM saves it."""
    return {"model_id": "example/model-8b", "max_concurrency": load, "completed": 20, "duration": 1020 / throughput,
            "total_output_tokens": 1020, "output_throughput": throughput, "median_ttft_ms": ttft,
            "median_tpot_ms": tpot}


class Reading(Case):
    def start_again(self):
        self.db.unlink(missing_ok=True)

    def runs_of(self, name, content=None):
        """The runs of one file in an empty warehouse. Without content, it is a fixture."""
        self.start_again()
        self.said = self.benchdb("import", FORMATS / name if content is None else self.write(name, content)).stderr
        return self.rows("SELECT * FROM runs ORDER BY record")

    def run_of(self, name, content=None):
        runs = self.runs_of(name, content)
        self.assertEqual(len(runs), 1)
        return runs[0]

    def variants_of(self, name, content):
        return [run["variant"] for run in self.runs_of(name, content)]
