"""Writes fixtures/tutorial/, the synthetic and untidy folder of docs/tutorial.md: make_tutorial.py FOLDER"""

import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from make_examples import synthetic, write  # noqa: E402

rng = random.Random(3)
MODEL, TOKENS = "example/model-8b", 128

# TTFT and TPOT are each a base and a slope in the concurrency, in seconds.
SETUPS = {"h100/vllm": (0.05, 0.0052, 0.0075, 0.00021), "h100/sglang": (0.045, 0.0047, 0.007, 0.00019),
          "l40s/vllm": (0.09, 0.0085, 0.014, 0.00052)}


def result(setup, users, prompt=1024):
    first, first_slope, pace, pace_slope = (value * rng.uniform(0.99, 1.01) for value in SETUPS[setup])
    weight = users * prompt / 1024
    requests = [((first + first_slope * weight) * rng.uniform(0.7, 1.25),
                 [(pace + pace_slope * weight) * rng.uniform(0.9, 1.1)] * (TOKENS - 1), TOKENS, "") for _ in range(640)]
    duration = sum(r[0] + sum(r[1]) for r in requests) / users
    keys = {"input_tokens": prompt, "max_concurrency": users, "random_input_len": 1024, "random_output_len": TOKENS}
    if setup.endswith("sglang"):
        record = synthetic.sglang(requests, duration, False, server_info={"model_path": MODEL}, random_range_ratio=1,
                                  **keys)
    else:
        record = synthetic.vllm(requests, duration, dataset_name="random", **keys)
    return {key: round(value, 3) if isinstance(value, float) else value for key, value in record.items()}


def main(root):
    for setup in SETUPS:
        for users, day in zip((4, 16, 32, 64), ("mon", "mon-late", "tue", "tue-final")):
            write(root / f"{setup}_{day}_{users}users.json", result(setup, users))
    write(root / "h100/vllm_wed_128users.json", result("h100/vllm", 128))
    write(root / "h100/sglang_wed_128users.json", result("h100/sglang", 128, prompt=200))
    write(root / "old/copy of l40s run.json", (root / "l40s/vllm_mon_4users.json").read_text())
    write(root / "notes.txt", "Ask about the price of the L40S machines.\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
