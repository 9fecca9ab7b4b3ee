"""MLPerf LoadGen's printed summary."""

from harness import Case
from synthetic import mlperf


class Mlperf(Case):
    def test_server_scenario_gives_its_rate_and_latencies_in_ms(self):
        self.write("results/box/model-8b/Server/performance/run_1/mlperf_log_summary.txt", mlperf())
        self.benchdb("import", "results")
        self.expect(self.row("SELECT * FROM runs"), tool="mlperf", model="model-8b", request_rate=4.1,
                    request_throughput=4, output_throughput=200, mean_ttft_ms=90, median_ttft_ms=80, p99_ttft_ms=None,
                    median_tpot_ms=20, mean_e2e_ms=1070, p99_e2e_ms=1500, variant="scenario=Server")

    def test_no_break_spaces_from_a_web_page_are_spaces(self):
        self.benchdb("import", self.write("a.txt", mlperf().replace(": ", ":\u00a0")))
        self.expect(self.row("SELECT * FROM runs"), request_rate=4.1, median_tpot_ms=20)

    def test_each_summary_of_a_log_is_a_run_and_only_server_has_a_rate(self):
        self.benchdb("import", self.write("job.out", "starting\n" + mlperf() + mlperf("Offline")))
        self.assertEqual(self.column("SELECT request_rate FROM runs ORDER BY record"), [4.1, None])

    def test_summary_without_tokens_is_skipped_and_a_cut_one_is_refused(self):
        self.assertIn("without token figures", self.benchdb("import", self.write("a.txt", mlperf(tokens=False)),
                                                            status=1).stderr)
        cut = mlperf()[:mlperf().index("4.1") + 1]
        self.assertIn("cut short", self.benchdb("import", self.write("b.txt", cut), status=1).stderr)
        self.assertEqual(self.count("runs"), 0)
