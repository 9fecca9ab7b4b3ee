"""`collect http --clients`: one load from several processes. test_collect_slurm.py has them on Slurm."""

import json
import os
import signal
import threading
import time
from pathlib import Path

from collecting import Collecting, is_running

# For Collecting.program(): an srun that runs its tasks here, and passes each line of theirs through `bend`.
SRUN = """
    import threading
    words = [word for word in args if not word.startswith("--") or word == "--as-client"]
    tasks = [subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1,
                              env={**os.environ, "SLURM_PROCID": str(rank)}) for rank in range(2)]
    for task in tasks:
        threading.Thread(target=lambda out: [os.write(1, bend(line).encode()) for line in out],
                         args=(task.stdout,)).start()
    for line in sys.stdin:
        for task in tasks:
            task.stdin.write(line)
    for task in tasks:
        task.stdin.close()
"""


def clients_of(process):
    return [int(path.parent.name) for path in Path("/proc").glob("[0-9]*/cmdline")
            if is_client(path.parent, process.pid)]


def is_client(folder, parent):
    try:
        return b"--as-client" in (folder / "cmdline").read_bytes() and f"PPid:\t{parent}\n" in (
            folder / "status").read_text()
    except OSError:
        return False


class Clients(Collecting):
    def words(self, server, *flags):
        return ["http", "--url", server.url, "--isl", 41, "--osl", 3, "--warmup", 0, *flags]

    def test_concurrency_is_shared_out_and_gives_one_run_with_every_request(self):
        server = self.scripted(1000, 5)
        self.collect(*self.words(server, "--clients", 3, "--concurrencies", "2,7", "--request-count", 7, "--osl", 200,
                                 "--endpoint", "completions"))
        self.assertEqual(json.loads(server.communicate()[0])["most_streams"], 7)
        self.assertEqual([self.record(stem)["most_in_flight"] for stem in ("c2-s1", "c7-s1")], [2, 7])
        self.assertEqual(self.count("runs WHERE completed = 7 AND total_output_tokens = 1400"), 2)
        self.assertEqual(self.count("requests WHERE ttft_ms >= 1000 AND chunks = 200"), 14)
        record = self.record("c7-s1")
        self.assertEqual((record["clients"], record["start_times"]), (3, sorted(record["start_times"])))
        self.assertAlmostEqual(sum(record["itls"][0]), record["latencies"][0] - record["ttfts"][0], places=4)

    def test_together_they_send_what_one_client_would(self):
        prompts = self.write("p.txt", "".join(f"{'shared ' * 30} {index}\n" for index in range(99)))
        sent = {}
        for clients in (1, 4):
            server = self.serve()
            self.collect(*self.words(server, "--clients", clients, "--rates", 300, "--request-count", 30,
                                     "--repeats", 2, "--prompts", prompts, "--osl-stddev", 1, "--header", "X-Team: a",
                                     "--force"))
            record = self.record("r300-s2")
            sent[clients] = (sorted((r.body["messages"][0]["content"], r.body["max_tokens"], r.headers["X-Team"])
                                    for r in server.requests[-60:]), record["variant"],
                             [round(start, 5) for start in record["start_times"]], record["shared_input_share"])
        self.assertEqual(sent[4], sent[1])
        self.assertEqual(len(set(sent[4][0])), 60)

    def test_cap_holds_for_all_of_them_and_failures_keep_their_cause(self):
        slots = threading.Semaphore(3)

        def respond(request):
            is_free = slots.acquire(blocking=False)
            time.sleep(0.02)
            slots.release()
            return request.answer() if is_free and request.number != 9 else request.whole(503, {"error": "busy"})
        self.collect(*self.words(self.serve(respond), "--clients", 2, "--rates", 1000, "--max-concurrency", 3,
                                 "--request-count", 20))
        self.expect(self.row("SELECT * FROM runs"), completed=19, failed=1)
        self.assertEqual(self.column("SELECT error FROM requests WHERE error NOT NULL"), ["HTTP 503: busy"])

    def test_client_that_dies_fails_the_run_and_earlier_runs_are_kept(self):
        for number in (signal.SIGKILL, signal.SIGTERM):
            release = threading.Event()
            self.addCleanup(release.set)
            server = self.serve(lambda request: (request.number > 5 and release.wait(60), request.answer()))
            with open(self.dir / "messages", "w") as messages:
                process = self.start(*self.words(server, "--clients", 2, "--concurrencies", "1,2", "--request-count", 4,
                                                 "--endpoint", "completions", "--force"), stderr=messages)
            self.wait_until(lambda: len(server.requests) == 7)
            victim, other = clients_of(process)
            os.kill(victim, number)
            self.assertEqual(process.wait(60), 1)
            self.assertRegex((self.dir / "messages").read_text(), "c2-s1: client . of 2 (was ended|failed)")
            self.assertEqual((self.results(), is_running(other)), (["c1-s1.jsonl"], False))

    def test_interrupted_duration_keeps_the_requests_of_all(self):
        server = self.serve(lambda request: (time.sleep(0.01), request.answer()))
        process = self.start(*self.words(server, "--clients", 2, "--concurrencies", 2, "--duration", 600))
        self.wait_until(lambda: len(server.requests) > 40)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 130)
        self.assertGreaterEqual(self.record("c2-s1")["completed"], len(server.requests) - 2 - 2)  # trials, in flight
        self.assertEqual(self.count("checks WHERE code = 'cut_short'"), 1)

    def test_other_clock_other_host_or_lost_requests_fail_the_run(self):
        self.program("sinfo", "print(8)")
        for bend, said in (("""f'@1.{{"time":{time.time() + 30}}}\\n' if line.startswith('@1.{"time"') else line""",
                            r"client 2 of 2, on .* has a clock that is \d\d\.\d\d s ahead"),
                           ("""'@1.{"host":"far"}\\n' if line.startswith('@1.{"host"') else line""",
                            "a client is on far"),
                           ("""'' if line.startswith('@0.{"reply"') else line""", "client 1 of 2.* lost")):
            self.program("srun", f"bend = lambda line: {bend}", SRUN)
            done = self.collect(*self.words(self.serve(), "--clients", 2, "--slurm", "--concurrencies", 2), status=1)
            self.assertRegex(done.stderr, said)
            self.assertEqual(self.results(), [])
        self.assertLessEqual({"--nodes=2", "--ntasks=2"}, set(self.calls("srun")[0]))

    def test_plan_whose_server_would_start_on_the_login_node_is_refused(self):
        self.plan({"http": {"clients": 2}}, {"server": ["server", "{port}"]})
        self.assertIn("start the deployment first", self.collect("run", "plan.yaml", "--slurm", status=1).stderr)
