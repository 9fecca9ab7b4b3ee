"""What the tests of `benchdb collect` share."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

from harness import BENCHDB, ENVIRONMENT, ROOT, TOOLS, Case
from mock_server import Request, Server

# For Collecting.program(): a benchmark client, called as `client X SEED OUT`.
WRITE_RESULT = """
json.dump({"max_concurrency": int(args[0]), "completed": 4, "duration": 2 + int(args[1]), "output_throughput": 50,
           "median_ttft_ms": 20, "median_tpot_ms": 5}, open(args[2], "w"))
"""
CLIENT = ["client", "{x}", "{seed}", "{out}"]

LLAMA_SERVER = shutil.which("llama-server", path=os.environ.get("BENCHDB_LLAMA_BIN"))
LLAMA_MISSING = "needs llama.cpp's llama-server, in $BENCHDB_LLAMA_BIN or on the PATH"
OLLAMA = shutil.which("ollama", path=os.environ.get("BENCHDB_OLLAMA_BIN"))


def state_of(pid):
    """The kernel's letter for it; Z if it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def is_running(pid):
    return state_of(pid) != "Z"


class Collecting(Case):
    """Puts the scratch folder's bin/ first on the PATH, and hides the machine's own GPUs and API key."""

    def setUp(self):
        super().setUp()
        self.env = {"PATH": f"{self.dir / 'bin'}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "",
                    "OPENAI_API_KEY": "", "CONCURRENCIES": "", "REQUEST_COUNT": ""}

    def collect(self, *args, env=None, **options):
        return self.benchdb("collect", *args, env={**self.env, **(env or {})}, **options)

    def start(self, *args, stderr=subprocess.DEVNULL):
        """Like collect(), without waiting."""
        process = subprocess.Popen([BENCHDB, "collect", *map(str, args)], cwd=self.dir,
                                   env={**ENVIRONMENT, **self.env}, stderr=stderr)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.01)

    def serve(self, respond=Request.answer, tls=None):
        server = Server(respond)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(server.stop)
        return server

    def scripted(self, first_ms, gap_ms):
        """tests/tools/scripted_server.c. communicate() ends it, and gives its own record."""
        server = subprocess.Popen([TOOLS / "scripted_server", str(first_ms), str(gap_ms)],
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.addCleanup(server.__exit__, None, None, None)
        server.url = f"127.0.0.1:{int(server.stdout.readline())}"
        return server

    def program(self, name, *sources):
        """A Python program on the PATH. It has `args` and `scratch`, and calls() tells how it was run."""
        header = textwrap.dedent(f"""\
            #!{sys.executable}
            import json, os, pathlib, signal, subprocess, sys, time
            args, scratch = sys.argv[1:], pathlib.Path({str(self.dir)!r})
            with open(scratch / "{name}.calls", "a") as calls:
                calls.write(json.dumps(dict(args=args, pid=os.getpid(), cwd=os.getcwd(), tz=os.getenv("TZ"))) + "\\n")
            """)
        self.write(f"bin/{name}", header + "\n".join(map(textwrap.dedent, sources))).chmod(0o755)

    def calls(self, name, part="args"):
        path = self.dir / f"{name}.calls"
        return [json.loads(line)[part] for line in path.read_text().splitlines()] if path.exists() else []

    def plan(self, sweep=None, config=None, **more):
        """Writes plan.yaml, as JSON, with one sweep and one config unless `more` has others."""
        sweep = {"concurrency": [1, 8], **(sweep or {"client": CLIENT})}
        self.write("plan.yaml", {"sweeps": {"load": sweep}, "configs": {"default": config}, **more})

    def tiny_model(self):
        subprocess.run([sys.executable, ROOT / "tests/tools/tiny_model.py", self.dir / "tiny.gguf"], check=True)

    def llama_config(self, *more):
        """A plan's config for a real server with four slots of 1024 tokens."""
        self.tiny_model()
        flags = "-m tiny.gguf --alias tiny --host 127.0.0.1 --port {port} --offline -t 1 -np 4 -c 4096"
        return {"server": [LLAMA_SERVER, *flags.split(), "--chat-template", "chatml", *more],
                "start_timeout": 100}

    def results(self):
        """The names of all files under results/runs, hidden drafts included, but for the settings."""
        paths = (self.dir / "results/runs").rglob("*")
        return sorted(path.name for path in paths if path.is_file() and path.suffix != ".settings")

    def record(self, stem):
        (path,) = self.dir.rglob(f"{stem}.jsonl")
        (line,) = path.read_text().splitlines()
        return json.loads(line)
