"""What the real Ollama prints and replies, on a tiny model."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import unittest
import urllib.request

from harness import ROOT, Case

OLLAMA = shutil.which("ollama", path=os.environ.get("BENCHDB_OLLAMA_BIN"))


@unittest.skipUnless(OLLAMA, "Ollama is not installed; set BENCHDB_OLLAMA_BIN")
class RealOllama(Case):
    def ollama(self, *args):
        return subprocess.run([OLLAMA, *args], env=self.env, cwd=self.dir, stdin=subprocess.DEVNULL, timeout=120,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def start(self):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            host = f"127.0.0.1:{free.getsockname()[1]}"
        self.env = {"HOME": str(self.dir), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "PATH": os.environ["PATH"]}
        (self.dir / "r").mkdir()
        with open(self.dir / "r/serve.out", "w") as log:
            server = subprocess.Popen([OLLAMA, "serve"], env=self.env, stdout=log, stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        subprocess.run([sys.executable, ROOT / "tests/tools/tiny_model.py", self.dir / "tiny.gguf"], check=True)
        self.write("Modelfile", "FROM ./tiny.gguf\nPARAMETER num_predict 16\nPARAMETER num_thread 1\n"
                                "PARAMETER temperature 0\n")
        deadline = time.monotonic() + 120
        while self.ollama("create", "tiny", "-f", "Modelfile").returncode:
            self.assertLess(time.monotonic(), deadline, "Ollama didn't start")
            time.sleep(0.2)
        return f"http://{host}"

    def test_printed_and_streamed_figures_are_read_and_its_log_adds_nothing(self):
        url = self.start()
        printed = self.write("r/run.txt", self.ollama("run", "tiny", "--verbose", "hello").stdout)
        body = json.dumps({"model": "tiny", "prompt": "hello again"}).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{url}/api/generate", body, timeout=120) as reply:
            last = json.loads(self.write("r/stream.jsonl", reply.read()).read_bytes().splitlines()[-1])
        self.benchdb("import", "r")
        rate = float(printed.read_bytes().rsplit(b"eval rate:", 1)[1].split()[0])
        saved, shown = self.rows("SELECT * FROM runs ORDER BY model IS NULL")
        self.expect(shown, tool="ollama", concurrency=1)
        self.expect(saved, model="tiny", total_output_tokens=last["eval_count"])
        for run, tpot_ms in ((shown, 1000 / rate), (saved, last["eval_duration"] / 1e6 / last["eval_count"])):
            self.expect(self.row(f"SELECT * FROM requests WHERE run_id = {run['run_id']}"), rel=1e-3, tpot_ms=tpot_ms)
