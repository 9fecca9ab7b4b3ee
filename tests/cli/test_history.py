"""Lasting changes through time. As a program, it prints the rates of docs/answers.md: test_history.py SEEDS"""

import datetime
import random
import sys

from harness import Case
from synthetic import lines

NIGHTS, STEP_NIGHT = 40, 25


def night(index, level, load=8):
    date = datetime.date(2026, 1, 1) + datetime.timedelta(index)
    return {"model_id": "m", "duration": 60, "completed": 600, "max_concurrency": load, "commit": f"c{index}",
            "date": f"{date:%Y%m%d}-020000", "output_throughput": 1000 * level(), "median_ttft_ms": 100 / level(),
            "median_tpot_ms": 10 / level()}


class History(Case):
    def changes(self, level, *flags, loads=(8,), nights=NIGHTS):
        """`level` gives the speed on a night."""
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write("n.jsonl", lines(*(
            night(index, lambda: level(index), load) for index in range(nights) for load in loads))))
        return self.json("history", *flags)

    def found(self, seeds):
        """How often a step of 5% in 2% noise is found to within two nights."""
        hits = 0
        for rng in map(random.Random, range(seeds)):
            rows = self.changes(lambda index: rng.gauss(1, 0.02) * (0.95 if index >= STEP_NIGHT else 1))
            hits += any(abs(int(row["commit_id"][1:]) - STEP_NIGHT) <= 2 and row["verdict"] == "worse"
                        for row in rows if row["metric"] == "output_throughput")
        return hits

    def alarms(self, seeds, loads):
        """How often noise alone gives any row."""
        return sum(bool(self.changes(lambda _: rng.gauss(1, 0.02), loads=range(1, loads + 1)))
                   for rng in map(random.Random, range(seeds)))

    def pool_alarms(self, seeds, later=1.0):
        """How often the gate trips when each night lands on a fast or a slow machine."""
        trips = 0
        for rng in map(random.Random, range(seeds)):
            speeds = [rng.choice((1, 0.7)) * (later if index >= STEP_NIGHT else 1) for index in range(NIGHTS)]
            self.changes(lambda index: speeds[index] * rng.gauss(1, 0.01))
            trips += self.benchdb("history", "--fail-over", 10, status=(0, 3)).returncode == 3
        return trips

    def test_two_kinds_of_machine_are_noise_that_hides_no_halving(self):
        self.assertLessEqual(self.pool_alarms(20), 1)
        self.assertEqual(self.pool_alarms(5, later=0.5), 5)

    def test_earlier_bad_nights_hide_no_lasting_change(self):
        self.changes(lambda index: 0.5 if index in (5, 12, 20) or index >= 34 else 1)
        self.benchdb("history", "--fail-over", 10, status=3)

    def gate(self, later, *flags, status):
        self.db.unlink(missing_ok=True)
        self.benchdb("import", self.write("n.csv", "timestamp,concurrency,output_tok_s,mean_ttft_ms\n" + "".join(
            f"2026-03-{day:02}T02:00:00Z,8,{500.5 + day % 3},{200.5 if day < 9 else later}\n" for day in range(1, 13))))
        return self.benchdb("history", "--fail-over", 10, *flags, status=status).stderr

    def test_gate_watches_a_mean_where_there_is_no_median(self):
        self.assertIn("mean_ttft_ms is", self.gate(3000.5, status=3))

    def test_gate_says_what_it_could_not_see_and_fails_if_told_to_watch_that(self):
        self.assertIn("the latest runs lack mean_ttft_ms", self.gate("", status=0))
        self.gate("", "--metrics", "mean_ttft_ms", status=3)
        self.assertIn("no load has p99_ttft_ms", self.gate(200.5, "--metrics", "p99_ttft_ms", status=3))

    def test_small_step_is_found_in_19_of_20(self):
        self.assertGreaterEqual(self.found(20), 19)

    def test_noise_raises_at_most_one_alarm_in_20_however_much_is_watched(self):
        self.assertLessEqual(self.alarms(20, loads=1), 1)
        self.assertLessEqual(self.alarms(20, loads=12), 1)

    def test_row_names_the_commits_and_the_levels(self):
        (row,) = self.changes(lambda index: 0.8 if index >= 10 else 1, "--metrics", "output_throughput")
        self.expect(row, commit_id="c10", previous_commit_id="c9", before=1000, after=800, change_pct=-20,
                    verdict="worse")
        self.benchdb("history", "--metrics", "output_throughput", "--fail-over", 15, status=3)
        self.benchdb("history", "--metrics", "output_throughput", "--fail-over", 25)

    def test_one_bad_night_is_no_change(self):
        for bad in (20, NIGHTS - 1):
            self.assertEqual(self.changes(lambda index: 0.5 if index == bad else 1), [])

    def test_change_that_was_made_good_passes_the_gate(self):
        self.assertTrue(self.changes(lambda index: 0.8 if 10 <= index < 20 else 1))
        self.benchdb("history", "--fail-over", 5)


if __name__ == "__main__":
    case, count = History(), int(sys.argv[1])
    case.setUp()
    print(f"of {count} seeds: {case.found(count)} steps found; false alarms in {case.alarms(count, 1)} with one load, "
          f"and in {case.alarms(count, 12)} with twelve; "
          f"on two kinds of machine the gate trips in {case.pool_alarms(count)}, "
          f"and in {case.pool_alarms(count, 0.5)} after a halving")
    case.doCleanups()
