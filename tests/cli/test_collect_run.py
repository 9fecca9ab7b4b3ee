"""`collect run`: plan files, and the servers, clients and nvidia-smi that they start."""

import signal
from pathlib import Path

from collecting import CLIENT, WRITE_RESULT, Collecting, is_running
from harness import ROOT

HTTP = {"http": {"isl": 32, "osl": 2, "request_count": 2}}
SERVER = {"server": ["server", "{port}"]}
SERVE = f"""
    sys.path.insert(0, {str(Path(__file__).parent)!r})
    import mock_server
    print("max_total_num_tokens=4096", os.getenv("FLAVOUR"), flush=True)
    mock_server.Server(globals().get("respond", mock_server.Request.answer), int(args[0])).serve_forever()
"""
START_WORKER = """
    (scratch / "worker").write_text(str(subprocess.Popen(["sleep", "100"]).pid))
"""


class Plans(Collecting):
    def setUp(self):
        super().setUp()
        self.program("client", WRITE_RESULT)
        self.program("server", SERVE)

    def run_plan(self, *args, **options):
        return self.collect("run", "plan.yaml", *args, **options)

    def assert_all_stopped(self):
        pids = self.calls("server", "pid") + self.calls("client", "pid") + [(self.dir / "worker").read_text()]
        self.assertEqual([pid for pid in pids if is_running(pid)], [])


class Sweeping(Plans):
    def test_every_config_load_and_seed_is_run(self):
        self.program("server", START_WORKER, SERVE)
        self.plan(profile="l4", seeds=[1, 2], configs={"a": {**SERVER, "env": {"FLAVOUR": "mint"}}, "b": SERVER},
                  sweeps={"load": {"concurrency": [1, 2], **HTTP}, "rate": {"rate": 50, "configs": ["b"], **HTTP}})
        self.run_plan()
        self.assertEqual(self.column("SELECT sweep || config || count(*) FROM runs GROUP BY sweep, config"),
                         ["loada4", "loadb4", "rateb2"])
        self.assertIn("mint", (self.dir / "results/runs/l4/load/a/server.log").read_text())
        self.assertEqual(self.column("SELECT DISTINCT kv_pool_tokens FROM runs"), [4096])
        self.assert_all_stopped()
        self.run_plan()
        self.assertEqual(len(self.calls("server")), 3, "a finished plan started a server")

    def test_client_gets_its_blanks_filled_and_no_shell(self):
        url = self.serve().url
        more = ["{url}:{port}", "{profile}/{sweep}/{config}", "$(touch x); *", '{"a": {"b": 1}}', "{{x}}", ""]
        self.plan({"concurrency": 8, "client": CLIENT + more}, {"url": url}, seeds=[7])
        self.run_plan()
        (call,) = self.calls("client")
        self.assertEqual(call[:2] + call[3:], ["8", "7", f"{url}:{url.rpartition(':')[2]}", "default/load/default",
                                               "$(touch x); *", '{"a": {"b": 1}}', "{x}", ""])
        self.assertEqual(self.results(), ["c8-s7.jsonl"])

    def test_shards_share_the_runs_and_each_keeps_its_server_log(self):
        self.plan({"concurrency": [1, 2, 3, 4, 5], "client": CLIENT}, SERVER)
        self.run_plan("--shard", "1/2")
        self.assertEqual(self.column("SELECT x FROM runs ORDER BY x"), [2, 4])
        self.run_plan("--shard", "0/2")
        self.assertEqual([call[0] for call in self.calls("client")], ["2", "4", "1", "3", "5"])
        self.assertEqual(self.results()[5:], ["server-0.log", "server-1.log", "server.log"])
        self.assertEqual(self.count("runs WHERE kv_pool_tokens = 4096"), 5)
        self.assertIn("from 0 to N-1", self.run_plan("--shard", "2/2", status=2).stderr)

    def test_changed_command_is_refused_and_is_never_written(self):
        self.plan({"client": CLIENT + ["--key", "opensesame"]})
        self.run_plan("--no-import")
        self.assertFalse([p for p in (self.dir / "results").rglob("*") if p.is_file() and "sesame" in p.read_text()])
        self.plan()
        self.assertIn("its client has changed", self.run_plan(status=1).stderr)
        self.run_plan("--force")
        self.run_plan()
        self.assertEqual(len(self.calls("client")), 4)

    def test_dry_run_lists_the_work_and_does_none(self):
        self.write("results/runs/default/load/default/c1-s1.jsonl", {"output_throughput": 1})
        self.plan(config=SERVER)
        self.assertEqual(self.run_plan("--dry-run").stdout.splitlines(), [
            "start    server {port}", "finished results/runs/default/load/default/c1-s1.jsonl",
            "measure  results/runs/default/load/default/c8-s1.jsonl", "  with   client 8 1 {out}"])
        self.assertEqual((self.calls("server"), self.calls("client"), self.db.exists()), ([], [], False))

    def test_example_plans_are_valid(self):
        plans = sorted((ROOT / "examples/plans").glob("*.yaml"))
        self.assertEqual(len(plans), 4)
        for plan in plans:
            self.assertIn("measure ", self.collect("run", plan, "--dry-run").stdout)


class Stopping(Plans):
    def test_failing_client_stops_the_plan_with_its_last_words(self):
        self.program("server", START_WORKER, SERVE)
        self.program("client", WRITE_RESULT, 'if args[0] == "8": print("noise\\n" * 9999); sys.exit("no tokenizer")')
        self.plan({"concurrency": [1, 8, 9], "client": CLIENT}, SERVER)
        messages = self.run_plan(status=1).stderr
        self.assertRegex(messages, r"\| no tokenizer\n(.|\n)*c8-s1: client exited with status 1")
        self.assertLess(messages.count("noise"), 20)
        self.assertEqual((self.results(), self.count("runs")), (["c1-s1.jsonl", "server.log"], 1))
        self.assert_all_stopped()

    def test_client_without_a_whole_result_has_failed(self):
        self.plan()
        for content in (None, "", '{"completed": 4, "ttfts": [1', '{"completed": 0}'):
            with self.subTest(content):
                self.program("client", "" if content is None else f"open(args[2], 'w').write({content!r})")
                self.assertIn("c1-s1: the client ", self.run_plan(status=1).stderr)
                self.assertEqual(self.results(), [])

    def test_signal_stops_the_server_its_workers_and_the_client(self):
        self.program("server", START_WORKER, SERVE)
        self.program("client", WRITE_RESULT, 'if args[0] == "8": time.sleep(100)')
        self.plan(config=SERVER)
        process = self.start("run", "plan.yaml")
        self.wait_until(lambda: len(self.calls("client")) == 2)
        process.terminate()
        self.assertEqual(process.wait(30), 130)
        self.assertEqual((self.results(), self.count("runs")), (["c1-s1.jsonl", "server.log"], 1))
        self.assert_all_stopped()

    def test_second_signal_kills_a_server_that_will_not_stop(self):
        self.program("server", 'signal.signal(signal.SIGTERM, lambda *_: (scratch / "asked").touch())', START_WORKER,
                     "time.sleep(100)")
        self.plan(config=SERVER)
        process = self.start("run", "plan.yaml")
        self.wait_until((self.dir / "worker").exists)
        process.send_signal(signal.SIGINT)
        self.wait_until((self.dir / "asked").exists)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(15), 130)
        self.assertFalse(is_running(self.calls("server", "pid")[0]))

    def test_server_does_not_outlive_a_killed_benchdb(self):
        self.program("client", "time.sleep(100)")
        self.plan(config=SERVER)
        process = self.start("run", "plan.yaml")
        self.wait_until(lambda: self.calls("client"))
        process.kill()
        self.wait_until(lambda: not any(map(is_running, self.calls("server", "pid") + self.calls("client", "pid"))))

    def test_server_that_exits_shows_the_end_of_its_log(self):
        self.program("server", 'sys.exit("CUDA out of memory")')
        self.plan(config=SERVER)
        self.assertRegex(self.run_plan(status=1).stderr, r"CUDA out of memory\n.*exited with status 1.*server.log")

    def test_run_whose_server_died_is_not_kept(self):
        self.program("client", WRITE_RESULT, """
            os.kill(json.loads((scratch / "server.calls").read_text())["pid"], signal.SIGKILL)
            time.sleep(0.5)""")
        self.plan(config=SERVER)
        self.assertIn("the server was ended by signal 9", self.run_plan(status=1).stderr)
        self.assertEqual(self.results(), ["server.log"])

    def test_server_may_take_its_port_from_a_variable(self):
        self.program("server", "args = [os.environ['ADDRESS'].removeprefix('{own}:')]", SERVE)
        self.plan(HTTP, {"server": ["server"], "env": {"ADDRESS": "{own}:{port}"}})
        self.run_plan()
        self.assertEqual(self.count("runs"), 2)

    def test_server_that_is_never_healthy_is_given_up(self):
        self.program("server", "time.sleep(100)")
        self.plan(config={**SERVER, "start_timeout": 0.5})
        self.assertIn("wasn't healthy", self.run_plan(status=1).stderr)
        self.assertFalse(any(map(is_running, self.calls("server", "pid"))))

    def test_server_without_the_health_path_is_not_waited_for(self):
        self.plan(config={**SERVER, "health": "/ready"})
        self.assertIn("has no /ready", self.run_plan(status=1).stderr)

    def test_other_server_on_the_port_is_not_measured(self):
        other = self.serve()
        self.plan(HTTP, {**SERVER, "url": other.url})
        self.assertIn("already answers", self.run_plan(status=1).stderr)
        self.assertEqual((other.requests, self.calls("server")), ([], []))


class Gpus(Plans):
    def setUp(self):
        super().setUp()
        self.plan({"concurrency": 1, "client": CLIENT}, {"env": {"CUDA_VISIBLE_DEVICES": "2,3"}}, cool_to_c=65)
        self.program("client", 'while not (scratch / "sampled").exists(): time.sleep(0.01)', WRITE_RESULT)
        self.program("nvidia-smi", """
            celsius = 80 if len(open(scratch / "nvidia-smi.calls").readlines()) == 1 else 61
            print("timestamp, temperature.gpu, power.draw [W], clocks.current.sm [MHz], "
                  "clocks_event_reasons.active, utilization.gpu [%], index, memory.used [MiB], name")
            print(f"2026/01/02 03:04:05.000, {celsius}, 70.00, 2040, 0x0000000000000004, 99, 2, 900, NVIDIA L4",
                  flush=True)
            if "-lms" in args:
                (scratch / "sampled").touch()
                time.sleep(100)""")

    def test_gpus_cool_and_are_then_sampled_in_utc(self):
        self.env["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"  # so that CUDA's numbers are nvidia-smi's
        self.assertIn("cool from 80 to 65 C", self.run_plan().stderr)
        self.assertEqual(["-lms" in call for call in self.calls("nvidia-smi")], [False, False, True])
        self.assertEqual({call[call.index("-i") + 1] for call in self.calls("nvidia-smi")}, {"2,3"})
        self.assertEqual(self.calls("nvidia-smi", "tz")[-1], "UTC")
        self.assertFalse(is_running(self.calls("nvidia-smi", "pid")[-1]))
        self.expect(self.row("SELECT * FROM gpu_samples JOIN runs USING (run_id)"), temperature_c=61, sm_mhz=2040)

    def test_earlier_log_never_lies_beside_a_new_result(self):
        self.run_plan()
        self.assertEqual(self.results(), ["c1-s1.gpu.csv", "c1-s1.jsonl"])
        self.run_plan("--force", "--no-gpu-log")
        self.assertEqual(self.results(), ["c1-s1.jsonl"])

    def test_broken_nvidia_smi_costs_only_the_log(self):
        self.program("nvidia-smi", 'print("NVIDIA-SMI has failed"); sys.exit(9)')
        self.program("client", WRITE_RESULT)
        self.assertIn("cool_to_c has no effect", self.run_plan().stderr)
        self.assertEqual(self.results(), ["c1-s1.jsonl"])


class GpusOfAServerThatIsUp(Collecting):
    """The mock server is this process."""

    def logs(self, computing, busy, follows=False):
        self.env["CUDA_VISIBLE_DEVICES"] = "GPU-1"
        self.program("nvidia-smi", f"""
            if "--query-compute-apps=pid" in args:
                sys.exit(print({computing}))
            percent = 99 * ({busy} and ("-lms" in args or not {follows}))
            print("timestamp, temperature.gpu, power.draw, clocks.sm, clocks_throttle_reasons.active, utilization.gpu")
            print(f"2026/01/02 03:04:05.000, 61, 70.00, 2040, 0x0000000000000000, {{percent}}", flush=True)
            if "-lms" in args:
                (scratch / "sampled").touch()
                time.sleep(100)""")
        sampled = self.dir / "sampled"
        sampled.unlink(missing_ok=True)
        server = self.serve(lambda request: (request.number > 1 and self.wait_until(sampled.exists), request.answer()))
        said = self.collect("http", "--url", server.url, "--endpoint", "completions", "--osl", 2, "--concurrencies", 1,
                            "--force").stderr
        self.assertNotEqual("c1-s1.gpu.csv" in self.results(), "no GPU log" in said)
        return "c1-s1.gpu.csv" in self.results()

    def test_log_is_kept_if_a_worker_of_the_server_computes_on_the_gpu(self):
        self.assertTrue(self.logs(computing="os.getppid()", busy=False))

    def test_log_is_kept_if_the_gpu_follows_the_load(self):
        self.assertTrue(self.logs(computing=1, busy=True, follows=True))

    def test_gpu_that_is_idle_or_does_other_work_is_not_that_of_a_tunnels_far_end(self):
        self.assertFalse(self.logs(computing="", busy=False))
        self.assertFalse(self.logs(computing=1, busy=True))


class Mistakes(Plans):
    GOOD = """\
profile: l4
seeds: [1, 2]
configs:
  default:
    server: [server, "{port}"]
sweeps:
  first:
    concurrency: 1
    client: [client, "{x}", "{seed}", "{out}"]
  second:
    rate:
      - 1
      - 2
    http: {isl: 8}
"""

    def test_mistake_is_named_with_its_line_before_anything_runs(self):
        for right, wrong, line, said in [
                ("profile: l4", "profil: l4", 1, "did you mean profile?"),
                ("l4", "a/b", 1, "folder"),
                ("[1, 2]", "[1, 1]", 2, "1 twice"),
                ("[1, 2]", "[]", 2, "empty list"),
                ('"{port}"', "{port}", 5, "put quotes"),
                ('"{port}"', '"{x}"', 5, "{x} has no value here"),
                ('"{port}"', "8000", 5, "where this server listens"),
                ('[server, "{port}"]', "server 8000", 5, "without a shell"),
                ("[server,", "[no-such-server,", 5, "can't find the program no-such-server"),
                ('server: [server, "{port}"]', "env: {}", 10, "nowhere to send requests"),
                ("concurrency: 1", "configs: default", 7, "one of concurrency: and rate:"),
                ('"{out}"', "out.json", 9, "{out}"),
                ("      - 2", "      - fast", 13, '"fast"'),
                ("{isl: 8}", "{ils: 8}", 14, "did you mean isl?"),
                ("{isl: 8}", "{isl: 0}", 14, "whole number from 1"),
                ("{isl: 8}", "{}\n    configs: [defualt]", 15, "did you mean default?"),
                ("http: {isl: 8}", 'client: [client, "{out}"]', 14, "every load would be the same"),
                ("{isl: 8}", "{isl: 8}}", 14, "not valid YAML")]:
            with self.subTest(wrong):
                self.write("plan.yaml", self.GOOD.replace(right, wrong))
                messages = self.run_plan(status=1).stderr
                self.assertIn(f"plan.yaml:{line}: ", messages)
                self.assertIn(said, messages)
        self.assertEqual(self.calls("server") + self.calls("client"), [])

    def test_empty_or_missing_plan_is_an_error(self):
        self.assertIn("plan.yaml: ", self.run_plan(status=1).stderr)
        self.write("plan.yaml", "")
        self.assertIn("no sweeps", self.run_plan(status=1).stderr)
