"""Tables that were made by grouping the rows of another file. All data is synthetic."""

import itertools
import random
from statistics import mean, median

from reading import Reading

FIGURES = "avg_ttft_s,avg_latency_s,avg_decode_tok_s,avg_prompt_tok_s"
PROMPTS = ("code-easy", "code-hard", "plain-text-easy", "plain-text-hard")


def tries(seed=1):
    """By model, prompt and try."""
    rng = random.Random(seed)
    return {key: [rng.uniform(0.2, 0.4), rng.uniform(2, 9), rng.uniform(40, 60), rng.uniform(700, 900)]
            for key in itertools.product(("heron-7b", "heron-3b"), PROMPTS, (1, 2, 3))}


def table(names, rows):
    return f"{names},{FIGURES}\n" + "".join(
        ",".join("" if cell is None else str(cell) for cell in (*key, *row)) + "\n" for key, row in rows.items())


def raw(rows):
    return table("model,prompt_name,run,timed_out", {(*key, row[0] is None): row for key, row in rows.items()})


def grouped(rows, key_of, how=mean, decimals=15):
    groups = {}
    for key, row in rows.items():
        groups.setdefault(key_of(key), []).append(row)
    return {key: [round(how(known), decimals) if (known := [x for x in column if x is not None]) else None
                  for column in zip(*members)] for key, members in groups.items()}


def model(key):
    return key[:1]


class GroupedTables(Reading):
    def runs_by_file(self, *order):
        self.start_again()
        for path in order or ("r",):
            self.benchdb("import", path)
        paths = self.column("SELECT path FROM results")
        return {name: sum(path.endswith(f"/{name}.csv") for path in paths)
                for name in {path.rsplit("/", 1)[1][:-4] for path in paths}}

    def raw_alone(self, rows):
        self.write("r/raw.csv", raw(rows))
        return {"raw": len(rows)}

    def test_mean_or_median_by_fewer_labels_is_no_run_in_any_order(self):
        alone = self.raw_alone(tries())
        for how, decimals in itertools.product((mean, median), (15, 3)):
            self.write("r/models.csv", table("model", grouped(tries(), model, how, decimals)))
            for order in itertools.permutations(("r/raw.csv", "r/models.csv")):
                self.assertEqual(self.runs_by_file(*order), alone, (how, decimals, order))

    def test_mean_over_the_requests_of_several_runs_is_no_run(self):
        rows = dict(list(tries().items())[1:])
        self.write("r/raw.csv", raw(rows).replace("avg_", ""))
        self.write("r/models.csv", table("model", grouped(rows, model)))
        self.assertEqual(self.runs_by_file(), {"raw": 8})
        self.assertEqual(self.count("requests"), 23)

    def test_group_may_be_named_by_words_of_another_label(self):
        alone = self.raw_alone(tries())
        for part in (0, 1):
            self.write(f"r/kinds{part}.csv", table("model,category", grouped(
                tries(), lambda key: (key[0], key[1].rsplit("-", 1)[part]))))
        self.assertEqual(self.runs_by_file(), alone)

    def test_timeouts_in_the_means_and_a_mean_of_those_means_add_no_run(self):
        rows = tries()
        for number in (1, 2, 3):
            rows["heron-7b", "code-hard", number] = [None, 300.0, None, None]
        rows["heron-7b", "code-easy", 2] = [None, 300.0, None, None]
        alone = self.raw_alone(rows)
        prompts = grouped(rows, lambda key: key[:2])
        self.write("r/prompts.csv", table("model,prompt_name", prompts))
        self.write("r/models.csv", table("model", grouped(prompts, model)))
        self.assertEqual(self.runs_by_file(), alone)

    def test_row_of_other_figures_or_of_another_model_stays_a_run(self):
        alone = self.raw_alone(tries())
        means = grouped(tries(), model)
        self.write("r/models.csv", table("model", {
            ("heron-7b",): means["heron-7b", ], ("heron-3b",): grouped(tries(2), model)["heron-3b", ],
            ("heron-1b",): means["heron-3b", ]}))
        self.assertEqual(self.runs_by_file(), {**alone, "models": 2})

    def test_two_tables_never_sum_each_other_up(self):
        """The first row of each is the mean of the other's two."""
        for name, mode, scales in (("a", "fast", (10, 14)), ("b", "slow", (12, 8))):
            rows = [[round(x * scale, 9) for x in (0.0312345, 0.4512345, 5.12345, 81.2345)] for scale in scales]
            self.write(f"r/{name}.csv", table("model,mode", {("heron-7b", ""): rows[0], ("heron-7b", mode): rows[1]}))
        self.assertEqual(self.runs_by_file(), {"a": 2, "b": 2})
