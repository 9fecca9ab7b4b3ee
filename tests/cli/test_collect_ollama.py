"""`collect run` against a real Ollama, from $BENCHDB_OLLAMA_BIN or the PATH."""

import socket
import subprocess
import unittest

from collecting import OLLAMA, Collecting

MODELFILE = 'FROM ./tiny.gguf\nTEMPLATE """{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}assistant:"""\n'


@unittest.skipUnless(OLLAMA, "needs ollama, in $BENCHDB_OLLAMA_BIN or on the PATH")
class Ollama(Collecting):
    def setUp(self):
        """Makes the model `tiny`, with a context of 512 tokens."""
        super().setUp()
        self.tiny_model()
        self.write("Modelfile", MODELFILE + "PARAMETER num_thread 1\n")
        self.variables = {"HOME": str(self.dir), "OLLAMA_MODELS": str(self.dir / "models"), "OLLAMA_NO_CLOUD": "1",
                          "OLLAMA_CONTEXT_LENGTH": "512"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            env = {**self.variables, "OLLAMA_HOST": f"127.0.0.1:{free.getsockname()[1]}"}
        quietly = {"cwd": self.dir, "env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([OLLAMA, "serve"], **quietly) as server:
            try:
                self.wait_until(lambda: not subprocess.run([OLLAMA, "create", "tiny"], **quietly).returncode)
            finally:
                server.terminate()

    def run_sweeps(self, status=0, **sweeps):
        config = {"server": [OLLAMA, "serve"], "env": {**self.variables, "OLLAMA_HOST": "127.0.0.1:{port}"},
                  "start_timeout": 100}
        self.plan(config=config, sweeps={name: {"concurrency": 2, "http": {"request_count": 4, **http}}
                                         for name, http in sweeps.items()})
        return self.collect("run", "plan.yaml", status=status).stderr

    def test_it_names_itself_and_its_model_has_one_name(self):
        chat = {"isl": 100, "osl": 8}
        self.run_sweeps(listed=chat, typed={"model": "tiny", **chat}, vectors={"endpoint": "embeddings", "isl": 100})
        self.assertEqual(self.column("SELECT model || ' ' || framework || ' ' || completed FROM runs "
                                     "WHERE framework_version GLOB '[0-9]*.[0-9]*'"), ["tiny ollama 4"] * 3)
        self.assertEqual(self.count("requests WHERE abs(input_tokens - 100) <= 2"), 12)

    def test_prompts_that_it_would_cut_are_refused_and_those_that_it_did_are_counted(self):
        self.assertRegex(self.run_sweeps(1, long={"isl": 600, "osl": 8}), "608 tokens.*holds 512")
        prompts = self.write("p.txt", "".join(f"{letter}{'x' * 900}\n" for letter in "abcd"))  # each is one word
        self.assertIn("4 prompts were cut", self.run_sweeps(own={"prompts": str(prompts), "osl": 2}))
