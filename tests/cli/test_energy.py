"""Energy needs a log that covers the run and its GPUs; and the GPUs have to be counted right."""

import time

from harness import Case
from synthetic import vllm

START = 1772366400


def log(seconds=range(-60, 111), watts=600, gpus=(0, 1), ahead=0):
    """The GPUs idle at 80 W outside the run's 100 s."""
    rows = [f"{time.strftime('%Y/%m/%d %H:%M:%S', time.gmtime(START + second + ahead))}, {gpu}, "
            f"{watts if 0 <= second <= 100 else 80} W\n" for second in seconds for gpu in gpus]
    return "timestamp, index, power.draw [W]\n" + "".join(rows)


class Energy(Case):
    def energy(self, *logs, gpus=2):
        """Joules a token and the finding, for a run at 0.6 tokens/s."""
        self.setUp()
        self.write("r/a.json", vllm(duration=100, benchmark_start_time_unix=START, benchmark_end_time_unix=START + 100))
        for index, text in enumerate(logs):
            self.write(f"r/node{index}.csv", text)
        self.benchdb("import", "r", *(("--set", f"gpus={gpus}") if gpus else ()))
        joules = self.value("SELECT joules_per_output_token FROM cost")
        self.assertEqual(self.json("report", "cost")[0]["joules_per_output_token"] is None, joules is None)
        return joules and round(joules), " ".join(self.column("SELECT detail FROM checks WHERE code = 'power_log'"))

    def test_log_that_covers_the_run_gives_its_energy(self):
        for text in (log(), log(range(-60, 91)), log(range(-60, 111, 10)), log(range(101), ahead=3600)):
            self.assertEqual(self.energy(text), (2000, ""))

    def test_nodes_add_up_and_two_logs_of_one_node_do_not(self):
        self.assertEqual(self.energy(log(), log(watts=300), gpus=4), (3000, ""))
        self.assertEqual(self.energy(log(), log(range(-9, 120))), (2000, ""))

    def test_any_other_log_gives_null_and_says_why(self):
        cases = {"covers 10 s": ([log(range(-60, 11))], 2), "covers 41 s": ([log([*range(20), *range(80, 101)])], 2),
                 "clock": ([log(ahead=7200)], 2), "2 busy GPUs, but the run used 4": ([log()], 4),
                 "reads 65535 W": ([log(watts=65535)], 2), "reads 0 W": ([log(watts=0)], 2),
                 "set gpus": ([log(), log(watts=300)], None)}
        for words, (logs, gpus) in cases.items():
            with self.subTest(words):
                joules, finding = self.energy(*logs, gpus=gpus)
                self.assertIsNone(joules)
                self.assertIn(words, finding)


class GpuCounts(Case):
    def beside(self, name, content):
        self.setUp()
        self.write("r/a.json", vllm())
        self.write(f"r/{name}", content)
        self.benchdb("import", "r")
        return self.row("SELECT * FROM runs")

    def test_arguments_outrank_what_each_engine_says_of_itself(self):
        text = ("non-default args: {'data_parallel_size': 4}\n"
                + "config: tensor_parallel_size=2, data_parallel_size=1\nGPU KV cache size:\u00a0400,000 tokens\n" * 4)
        self.expect(self.beside("server.log", text), gpus=8, dp=4, tp=2, kv_pool_tokens=400000)

    def test_arguments_of_sglang_as_a_dict_or_an_object(self):
        for text in ("server_args={'tp_size': 4, 'dp_size': 2, 'enable_dp_attention': False}",
                     "server_args=ServerArgs(tp_size=4, dp_size=2, enable_dp_attention=False)"):
            self.expect(self.beside("SERVER.LOG", text), gpus=8, tp=4, dp=2)
            self.expect(self.beside("server.log", text.replace("False", "True")), gpus=4)

    def test_spaces_lose_no_label(self):
        self.expect(self.beside("deployment_config.json", {"mode": " aggregated ", "tensor_parallelism": 2}), gpus=2)
        self.expect(self.beside("environment.json", {"gpu": "NVIDIA\u00a0H100\u00a080GB"}), hardware="h100")

    def test_rollup_splits_the_gpus_at_work(self):
        self.benchdb("import", self.write("benchmark-rollup.csv", (
            "Config,Total GPU Count,Decode GPU Count,Total Working GPU Count,Decode Working GPU Count,"
            "Prefill Working GPU Count,Concurrency,Total Token Throughput,Output Token Throughput\n"
            "split,32,16,14,10,4,8,2800,400\n")))
        self.expect(self.row("SELECT * FROM per_gpu"), gpus=14, prefill_gpus=4, output_tput_per_gpu=40)
