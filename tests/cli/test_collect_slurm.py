"""`collect --slurm` on a real Slurm of two nodes, which these tests start on loopback and stop."""

import contextlib
import ipaddress
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from collecting import CLIENT, LLAMA_MISSING, LLAMA_SERVER, WRITE_RESULT, Collecting, is_running

PROGRAMS = {name: shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
            for name in ("mungekey", "munged", "slurmctld", "slurmd", "sinfo", "sbatch", "srun")}


def why_not():
    if not all(PROGRAMS.values()):
        return "needs Slurm and MUNGE (Debian: slurm-wlm and munge)"
    if os.geteuid():
        return "starting Slurm's daemons needs root"
    with contextlib.suppress(OSError):
        if ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback:
            return None
    return "Slurm listens on the host name's address, which is not a loopback one here"


def configuration(home):
    with contextlib.ExitStack() as held:
        ports = [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)]
    settings = {
        "ClusterName": "benchdb", "SlurmctldHost": "localhost(127.0.0.1)", "SlurmctldPort": ports[0],
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={home}/socket", "StateSaveLocation": home, "SlurmdSpoolDir": home / "%n",
        "SlurmctldPidFile": home / "slurmctld.pid", "SlurmdPidFile": home / "%n.pid", "MailProg": "/bin/true",
        "ProctrackType": "proctrack/linuxproc", "SelectType": "select/cons_tres",
        "SchedulerParameters": "batch_sched_delay=0", "SlurmdParameters": "config_overrides",
        "NodeName": f"n[1-2] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[{ports[1]},{ports[2]}] CPUs=1",
        "PartitionName": "only Nodes=ALL Default=YES"}
    return "".join(f"{key}={value}\n" for key, value in settings.items())


@unittest.skipIf(why_not(), why_not())
class Slurm(Collecting):
    @classmethod
    def setUpClass(cls):
        home = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, home)
        home.chmod(0o755)  # or munged refuses to put its socket there
        (home / "slurm.conf").write_text(configuration(home))
        cls.cluster = {"SLURM_CONF": str(home / "slurm.conf")}
        subprocess.run([PROGRAMS["mungekey"], "--create", f"--keyfile={home}/key"], check=True)
        cls.daemon(home, (home / "socket").exists, "munged", "--foreground", f"--socket={home}/socket",
                   f"--key-file={home}/key", f"--pid-file={home}/pid", f"--seed-file={home}/seed", "--origin=127.0.0.1")
        cls.daemon(home, lambda: True, "slurmctld", "-D", "-i")
        cls.daemon(home, lambda: True, "slurmd", "-D", "-N", "n1")
        cls.daemon(home, lambda: cls.node_state() == "idle", "slurmd", "-D", "-N", "n2")

    @classmethod
    def daemon(cls, home, is_ready, name, *args):
        with open(home / "log", "a") as log:
            process = subprocess.Popen([PROGRAMS[name], *args], env=cls.cluster, stdout=log, stderr=log)
        cls.addClassCleanup(process.wait)
        cls.addClassCleanup(process.terminate)
        deadline = time.monotonic() + 60
        while not is_ready():
            if time.monotonic() > deadline or process.poll() is not None:
                raise RuntimeError(f"{name} didn't start:\n{(home / 'log').read_text()}")
            time.sleep(0.1)

    @classmethod
    def node_state(cls):
        done = subprocess.run([PROGRAMS["sinfo"], "-ho", "%T"], env=cls.cluster, capture_output=True, text=True)
        return done.stdout.strip()

    def setUp(self):
        super().setUp()
        self.env.update(self.cluster)

    def client_nodes(self):
        """The process id of this test's client on each node."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (folder / "comm").read_text() == "benchdb\n" and (folder / "cwd").resolve() == self.dir:
                    for node in re.findall(r"SLURMD_NODENAME=(\w+)", (folder / "environ").read_text(errors="replace")):
                        found[node] = int(folder.name)
        return found

    @unittest.skipUnless(LLAMA_SERVER, LLAMA_MISSING)
    def test_shards_measure_a_real_server_and_are_imported_once_they_end(self):
        out = "it's $(touch oops) 100%j"
        self.plan({"concurrency": [1, 2], "http": {"isl": 100, "osl": 8}}, self.llama_config(), seeds=[1, 2], out=out,
                  slurm={"shards": 2, "options": ["--time=5"]})
        plan = (self.dir / "plan.yaml").rename(self.dir / "$(touch oops).yaml")
        self.assertIn("as 2 shards", self.collect("run", plan, "--slurm").stderr)
        self.assertEqual([point["x"] for point in self.json("report")], [1, 2])
        self.assertEqual(self.count("runs WHERE completed = 10"), 4)
        self.assertEqual(len(list((self.dir / out / "slurm").iterdir())), 2)
        self.assertFalse((self.dir / "oops").exists())
        self.assertNotIn("submitted", self.collect("run", plan, "--slurm").stderr)

    def test_failed_shard_shows_its_log_and_the_others_are_imported(self):
        self.program("client", 'if args[0] == "8": sys.exit("no tokenizer")', WRITE_RESULT)
        self.plan()
        self.assertRegex(self.collect("run", "plan.yaml", "--slurm", status=1).stderr,
                         r"no tokenizer\n(.|\n)*left 1 of 2 runs unfinished")
        self.assertEqual(self.column("SELECT x FROM runs"), [1])

    def test_signal_cancels_the_job_and_imports_what_it_finished(self):
        self.program("client", 'if args[0] == "8": time.sleep(100)', WRITE_RESULT)
        self.plan(slurm={"shards": 1})
        process = self.start("run", "plan.yaml", "--slurm")
        self.wait_until(lambda: len(self.calls("client")) == 2)
        process.terminate()
        self.assertEqual(process.wait(60), 130)
        self.assertEqual(self.column("SELECT x FROM runs"), [1])
        self.wait_until(lambda: not is_running(self.calls("client", "pid")[1]) and self.node_state() == "idle")

    def test_clients_run_on_a_node_each_and_give_one_run(self):
        nodes = set()

        def respond(request):
            nodes.update(self.client_nodes())
            request.answer()
        server = self.serve(respond)
        self.collect("http", "--url", server.url, "--clients", 2, "--slurm", "--concurrencies", "2,4", "--osl", 400,
                     "--request-count", 8)
        self.assertEqual(self.count("runs WHERE completed = 8 AND total_output_tokens = 3200"), 2)
        self.assertEqual(self.count("requests WHERE chunks = 400"), 16)
        self.assertEqual(nodes, {"n1", "n2"})
        self.wait_until(lambda: self.node_state() == "idle")

    def test_client_that_dies_on_its_node_fails_the_plans_run(self):
        server = self.serve(lambda request: (time.sleep(0.05), request.answer()))
        self.plan({"concurrency": 2, "http": {"clients": 2, "osl": 2, "duration": 600}}, {"url": server.url},
                  slurm={"options": ["--time=5"]})
        process = self.start("run", "plan.yaml", "--slurm")
        self.wait_until(lambda: len(server.requests) > 10)
        os.kill(self.client_nodes()["n2"], signal.SIGKILL)
        self.assertEqual((process.wait(100), self.results()), (1, []))
        self.wait_until(lambda: self.node_state() == "idle")

    def test_refused_submission_is_told_in_sbatchs_words(self):
        self.plan(slurm={"options": ["--partition=absent"]})
        self.assertIn("invalid partition", self.collect("run", "plan.yaml", "--slurm", status=1).stderr)


class Submitting(Collecting):
    def test_shards_that_share_a_server_run_one_at_a_time(self):
        self.program("sbatch", "sys.exit(1)")
        for config in ({"server": ["server", "{port}"]}, {"url": self.serve().url}):
            self.plan({"concurrency": [1, 2, 3], "client": CLIENT}, config)
            self.collect("run", "plan.yaml", "--slurm", status=1)
        self.assertEqual([word for call in self.calls("sbatch") for word in call if word.startswith("--array")],
                         ["--array=0-2", "--array=0-2%1"])
