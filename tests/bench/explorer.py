#!/usr/bin/python3
"""Times the page's explorer in headless Chromium, on 10,000 synthetic points: tests/bench/explorer.py build/benchdb

A time runs from the event to the first frame that shows its result. The exit status is 1 if a goal is missed.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

import browser  # noqa: E402
import synthetic  # noqa: E402

GOAL_MS, ROUNDS = 200, 9
HARDWARE = ["h100", "h200", "b200", "l40s", "mi300x"]
TIME = """
const [selector, value, done] = arguments, field = document.querySelector(selector), start = performance.now();
if (field.type === "checkbox") {
  field.click();
} else {
  field.value = value;
  field.dispatchEvent(new Event("input", {bubbles: true}));
}
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""


def write_results(root):
    """A thousand curves of ten loads, with three repeats each: ten models on two workloads."""
    rng = random.Random(1)
    record = synthetic.vllm(synthetic.alike(300), 60.0)
    for curve in range(1000):
        speed = rng.uniform(0.5, 2)
        runs = [{**record, "model_id": f"model{curve % 10}", "max_concurrency": 2 ** step,
                 "total_input_tokens": 300 * (128, 2048)[curve // 10 % 2],
                 **{key: value * rng.gauss(1, 0.02) * (1.3 ** step / speed if key.endswith("_ms") else
                                                       1.6 ** step * speed)
                    for key, value in record.items() if key.endswith(("_ms", "throughput"))}}
                for step in range(10) for _ in range(3)]
        folder = root / f"results/{HARDWARE[curve // 20 % 5]}x2"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"setup{curve}x.jsonl").write_text("".join(json.dumps(run) + "\n" for run in runs))


def time_steps(driver, steps):
    """The median of each step, over rounds that take them in turn."""
    rounds = [[driver.execute_async_script(TIME, selector, value) for _, selector, value in steps]
              for _ in range(ROUNDS)]
    return {name: statistics.median(times) for (name, *_), times in zip(steps, zip(*rounds))}


def main():
    benchdb = Path(sys.argv[1]).resolve()
    box = "[data-label=hardware] [value=h100]"
    filters = [("search, to 1,000 points", "#search", "model3"), ("search, to all", "#search", "model"),
               ("tick a label, to 2,000 points", box, ""), ("untick it, to all", box, "")]
    with tempfile.TemporaryDirectory() as folder, browser.start_chromium() as driver:
        root = Path(folder)
        write_results(root)
        for command in (["import", "results"], ["report", "-o", "page.html"]):
            subprocess.run([benchdb, *command], cwd=root, check=True, capture_output=True)
        print(f"the page: {(root / 'page.html').stat().st_size / 1e6:.1f} MB")
        worst = 0
        for tab in ("table", "chart", "ranking"):
            browser.load(driver, f"{(root / 'page.html').as_uri()}#tab={tab}")
            opened = driver.execute_script("return performance.getEntriesByType('navigation')[0].domInteractive")
            print(f"{tab}: {driver.find_element('id', 'status').text.split('.')[0]}; opens in {opened:.0f} ms")
            driver.find_element("css selector", "[data-label=hardware] summary").click()
            browser.WebDriverWait(driver, 60).until(lambda _: driver.find_elements("css selector", box))
            times = time_steps(driver, filters)
            worst = max(worst, *times.values())
            if tab == "ranking":
                times.update(time_steps(driver, [(f"TTFT limit to {ms} ms (no goal)", "[name=ttft]", ms)
                                                 for ms in ("500", "800")]))
            for name, ms in times.items():
                print(f"  {name}: {ms:.0f} ms")
    print(f"the slowest filter: {worst:.0f} ms, against a goal of {GOAL_MS}")
    return 1 if worst > GOAL_MS else 0


if __name__ == "__main__":
    sys.exit(main())
