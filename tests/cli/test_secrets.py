"""No key, command line or prompt reaches a warehouse. Each planted word starts with "planted"."""

import json
import re

from harness import Case
from synthetic import aiperf, alike, sglang, vllm


def failing(*errors):
    return sglang(alike(2) + [(0.0, [], 0, error) for error in errors])


class Secrets(Case):
    def stored(self, files):
        for name, content in files.items():
            self.write(f"r/{name}", content)
        said = self.benchdb("import", "r").stderr
        self.assertEqual(re.findall(rb"planted\w*", self.db.read_bytes() + said.encode()), [])

    def errors(self, *errors):
        self.stored({"a.jsonl": failing(*errors)})
        return self.column("SELECT error FROM requests WHERE error NOT NULL ORDER BY seq")

    def test_authorization_of_any_scheme(self):
        self.assertEqual(self.errors("401 Authorization: Token planted1", "401, Cookie: a=b; id=planted2",
                                     "sent x-api-key=planted3 in vain", "refused Bearer planted4 today"),
                         ["401 Authorization: [redacted]", "401, Cookie: [redacted]",
                          "sent x-api-key=[redacted] in vain", "refused Bearer [redacted] today"])

    def test_error_keeps_its_message_and_ends_before_what_it_quotes(self):
        request = json.dumps({"messages": [{"content": "planted1"}]})
        self.assertEqual(self.errors(
            json.dumps({"error": {"message": "the queue is full", "request": "planted0"}}),
            json.dumps({"error": {"message": "can't read " + request}}),
            "should be a list [input_value='planted2']", "Bad Request: {'query': 'planted3'}",
            "too long: 'planted4 says hello'", "prompt: planted5", "'max_tokens' is over the model's limit",
            "Cannot connect to host localhost:8000 [Connect call failed ('127.0.0.1', 8000)]"),
            ["the queue is full", "can't read", "should be a list [", "Bad Request:", "too long:", "error",
             "'max_tokens' is over the model's limit",
             "Cannot connect to host localhost:8000 [Connect call failed ('127.0.0.1', 8000)]"])

    def test_metadata_named_as_a_credential_goes_and_a_measure_of_tokens_stays(self):
        self.stored({"a.json": vllm(NGC_TOKEN="planted1", accessToken="planted2", gitlab_pat="planted3",
                                    ms_per_token=3.5, tokenizer_mode="slow")})
        self.expect(self.row("SELECT variant, json_extract(extra, '$.ms_per_token') AS kept FROM runs"),
                    variant="tokenizer_mode=slow", kept=3.5)

    def test_prompt_in_metadata_keeps_runs_apart_by_a_digest_and_a_reply_does_not(self):
        self.stored({f"t/run{i}.json": vllm(duration=2 + i, user_prompt=prompt, generated_text=f"planted{i}",
                                            note="planted is what one says when it rains all day")
                     for i, prompt in enumerate(("planted a", "planted a", "planted b"))})
        self.assertEqual(self.column("SELECT n FROM points ORDER BY n"), [1, 2])

    def test_environment_keeps_the_machine_and_harmless_variables(self):
        self.stored({"a.json": vllm(), "environment.json": {
            "gpu": "NVIDIA L4", "cuda": "13.0", "MY_PROXY": "planted1", "launch": ["serve", "--api-key", "planted2"],
            "how": "serve --key planted3", "docker": {"Env": ["A=planted4"], "vars": ["B_C=planted6"]},
            "env_vars": {"HOME": "/planted5", "CUDA_VISIBLE_DEVICES": "0,1", "VLLM_API_KEY": "planted"}}})
        self.assertEqual(json.loads(self.value("SELECT document FROM environments")),
                         {"gpu": "NVIDIA L4", "cuda": "13.0", "docker": {},
                          "env_vars": {"CUDA_VISIBLE_DEVICES": "0,1"}})

    def test_unknown_setting_of_aiperf_is_kept_as_a_digest(self):
        record = aiperf()
        record["input_config"]["endpoint"].update(extra={"token": "planted1", "user": "planted2"}, api_key="planted3")
        self.stored({"a.json": record})
        self.assertRegex(self.value("SELECT variant FROM runs"), r"^user=#[0-9a-f]{8}$")

    def test_settings_are_numbers_flags_and_known_words(self):
        self.stored({"a.json": vllm(), "server.log": (
            "INFO non-default args: {'api_key': ['planted1'], 'max_num_seqs': 64, 'port': 8000, 'model': '/planted2', "
            "'chat_template': 'planted3, x=1', 'enable_prefix_caching': False, 'kv_cache_dtype': 'fp8', "
            "'hf_token': 12345, 'speculative_config': {'method': 'eagle', 'num_speculative_tokens': 3}}\n")})
        self.assertEqual({row["name"]: row["value"] for row in self.rows("SELECT * FROM settings")},
                         {"max_num_seqs": 64, "enable_prefix_caching": "false", "kv_cache_dtype": "fp8",
                          "speculative_config.method": "eagle", "speculative_config.num_speculative_tokens": 3})
