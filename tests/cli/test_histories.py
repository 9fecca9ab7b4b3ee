"""The warehouse follows from the files and from what the user said, not from the history of imports.

Random histories write, edit, copy, move and merge files that restate one another, and label and remove
their runs. BENCHDB_HISTORIES sets how many are tried.
"""

import itertools
import os
import random
import shutil

from harness import Case
from reading import block, saved
from synthetic import alike, lines, sglang

COLUMNS = ("tool, sweep, config, variant, model, hardware, gpus, precision, framework_version, x, completed,"
           " output_throughput, median_ttft_ms, median_tpot_ms,"
           " (SELECT count(*) FROM requests WHERE run_id = r.run_id) AS requests")


def table(runs, gpus, with_notes):
    head = "num_gpus,concurrency,output_tok_s,ttft_p50_ms,tpot_p50_ms" + ",notes" * with_notes
    rows = [f"{gpus},{load},{speed:.2f},{ttft:.2f},{tpot:.2f}" + ",fine" * with_notes
            for load, speed, ttft, tpot in runs]
    return "".join(f"{row}\n" for row in (head, *rows))


def detailed(run):
    load, speed, ttft, tpot = run
    return sglang(alike(3, ttft / 1000, tpot / 1000), duration=18 / speed, max_concurrency=load)


WRITERS = {".json": lambda runs, *_: saved(*runs[0]), ".csv": table,
           ".log": lambda runs, *_: "".join(block(*run) for run in runs),
           ".jsonl": lambda runs, *_: lines(*map(detailed, runs))}


class History:
    """One folder `r`, and what is done to it and to its warehouse."""

    def __init__(self, case, seed):
        self.case, self.rng, self.numbers = case, random.Random(seed), itertools.count(1)
        self.files = {}  # path: [runs, GPU count, whether it has notes]
        self.pools = {(gpu, is_detailed): [self.new_run(load) for load in (1, 8, 32)]
                      for gpu in ("h100", "l4") for is_detailed in (False, True)}
        self.said = []  # the commands by which the user labelled or removed one run
        self.steps = []

    def new_run(self, load):
        return load, load * self.rng.uniform(30, 90), self.rng.uniform(40, 400), self.rng.uniform(8, 30)

    def pool(self, path):
        return self.pools[path.parts[1], path.suffix == ".jsonl"]

    def new_path(self, gpu, suffix):
        return (self.case.dir / "r" / gpu / self.rng.choice(("", "kept")) / f"b_rep{next(self.numbers)}{suffix}"
                ).relative_to(self.case.dir)

    def save(self, path):
        written = self.case.write(path, WRITERS[path.suffix](*self.files[path]))
        os.utime(written, (1e9, 1e9 + next(self.numbers)))

    def write(self, _):
        path = self.new_path(self.rng.choice(("h100", "l4")), self.rng.choice(sorted(WRITERS)))
        self.files[path] = [self.rng.sample(self.pool(path), 1 if path.suffix == ".json" else 2), 2, False]
        self.save(path)

    def edit(self, path):
        runs = self.files[path][0]
        index = self.rng.randrange(len(runs))
        runs[index] = self.new_run(runs[index][0])
        self.pool(path).append(runs[index])
        self.save(path)

    def correct(self, path):
        self.files[path][1:] = self.rng.choice((2, 4)), self.rng.random() < 0.5
        self.save(path)

    def append(self, path):
        absent = [run for run in self.pool(path) if run not in self.files[path][0]]
        self.files[path][0] += absent[:path.suffix != ".json"]
        self.save(path)

    def copy(self, path):
        target = self.new_path(path.parts[1], path.suffix)
        self.files[target] = [list(self.files[path][0]), *self.files[path][1:]]
        self.save(target)

    def move(self, path):
        target = self.new_path(path.parts[1], path.suffix)
        (self.case.dir / target).parent.mkdir(exist_ok=True)
        (self.case.dir / path).rename(self.case.dir / target)
        self.files[target] = self.files.pop(path)

    def configure(self, path):
        self.case.write(path.parent / "benchdb.yaml", self.rng.choice(("", "precision: fp8\n", "precision: bf16\n")))

    def say(self, path, *command):
        """The file stays from here on: a run that no file holds, and that returns in another form, is a new one."""
        speed = self.rng.choice(self.files[path][0])[1]
        self.said.append((*command, "--runs", f"abs(output_throughput - {speed}) < 0.006"))
        self.case.benchdb(*self.said[-1], status=(0, 1))
        del self.files[path]

    def label(self, path):
        self.say(path, "label", f"framework_version={next(self.numbers)}")

    def remove(self, path):
        self.say(path, "remove", "--yes")

    def merge(self, _):
        """A new file first comes by way of another warehouse."""
        self.write(None)
        self.case.benchdb("import", "r", "--db", "other.db")
        self.case.benchdb("merge", "other.db")
        (self.case.dir / "other.db").unlink()

    def step(self):
        path = self.rng.choice(sorted(self.files)) if self.files else None
        name = self.rng.choice("write write write edit edit correct append copy move move configure label remove merge"
                               .split()) if path else "write"
        self.steps.append(f"{name} {path}")
        getattr(self, name)(path)
        self.case.benchdb("import", "r")


class Histories(Case):
    def state(self):
        """The current runs, in their points and those in their curves."""
        curves = {}
        for row in self.rows(f"SELECT series_id, point_id, {COLUMNS} FROM current_runs AS r"):
            curves.setdefault(row.pop("series_id"), {}).setdefault(row.pop("point_id"), []).append(repr(row))
        return sorted(sorted(sorted(point) for point in curve.values()) for curve in curves.values())

    def test_any_history_ends_after_relabel_as_a_fresh_import_does(self):
        self.maxDiff = None
        for seed in range(int(os.environ.get("BENCHDB_HISTORIES", 12))):
            shutil.rmtree(self.dir / "r", ignore_errors=True)
            self.db.unlink(missing_ok=True)
            history = History(self, seed)
            for _ in range(20):
                history.step()
            self.benchdb("import", "r", "--relabel")
            self.assertEqual(self.rows("PRAGMA foreign_key_check"), [])
            stored = self.state()
            self.db.unlink()
            self.benchdb("import", "r")
            for command in history.said:
                self.benchdb(*command, status=(0, 1))
            self.assertEqual(stored, self.state(), f"seed {seed}: {history.steps}")
            self.assertTrue(stored or history.said)
