"""The explorer's ranking, which its script works out, is that of `benchdb best` under any SLO, prices and demand."""

import json
import math
import random
import re
import shutil
import subprocess
import unittest
from urllib.parse import urlencode

from browser import BrowserCase
from harness import EXAMPLES, ROOT, Case
from synthetic import alike, lines, quantile, sglang, vllm

PAGE_STAND_IN = """const location = {hash: process.argv[2]};
const document = {getElementById: () => ({textContent: require("fs").readFileSync("data.json", "utf8")})};"""
PAGE_SLO = {"ttft": 1000, "tpot": 100, "e2e": "", "share": 90}
QUESTIONS = [
    {},
    {"ttft": 150, "tpot": 30},
    {"ttft": 300, "tpot": 45, "share": 99, "demand": 120},
    {"ttft": "", "tpot": "", "e2e": 420.5, "share": 50},
    {"ttft": 500, "e2e": 900, "share": 99.9, "by": "cost", "demand": 7.5, "price.h100": 2.5, "price.l4": 0.8},
    {"ttft": 90, "tpot": 60, "share": 75, "by": "cost", "price.h100": 9, "price.l4": 0, "price.l40s": 1.1},
    {"ttft": 5, "tpot": 1},
]


def random_run(rng, speed, load, style):
    """Every kind of evidence that a verdict can rest on."""
    ttft, gap = 0.05 * load ** 0.6, 0.012 * load ** 0.4
    requests = [(rng.lognormvariate(math.log(ttft), 0.4), [gap * rng.uniform(0.7, 1.3)] * 5, 6, "")
                for _ in range(rng.choice([12, 60, 310]))]
    requests += [(0, [], 0, "refused")] * rng.choice([0, 0, 0, 1, 9])
    duration = len(requests) / (speed * load ** 0.7 * rng.gauss(1, 0.03))
    record = vllm(requests, duration, details=style == "requests", max_concurrency=load)
    if style == "rate":
        record.update(max_concurrency=None, request_rate=speed * load)
    elif style == "percentiles":
        record.update({f"p{p}_ttft_ms": 1000 * quantile([r[0] for r in requests], p / 100) for p in (90, 95)})
    elif style == "bare":
        record = {key: value for key, value in record.items() if not key.startswith(("std_", "p99_"))}
    elif style == "stand-ins":
        record = {key: value for key, value in record.items() if "_tpot_" not in key and not key.startswith("std_")}
    elif style == "light" and load > 4:
        record.update(median_ttft_ms=2 * record["p99_ttft_ms"])
    return record


class RankingCase(Case):
    def ask(self, question):
        """Makes the question the warehouse's own, and returns the flags for the rest."""
        slo = {key: "NULL" if value == "" else value for key, value in {**PAGE_SLO, **question}.items()}
        self.shell(f"UPDATE slo SET ttft_ms = {slo['ttft']}, tpot_ms = {slo['tpot']}, e2e_ms = {slo['e2e']}, "
                   f"attainment = {slo['share']}e-2; DELETE FROM prices;" + "".join(
                       f"INSERT INTO prices VALUES ('{key[6:].upper()}', {price});"
                       for key, price in question.items() if key.startswith("price.")))
        return ["--by", question.get("by", "throughput"),
                *(["--demand-rps", question["demand"]] if "demand" in question else [])]

    def assert_equals_best(self, rows, *flags):
        """Returns the rows."""
        wanted = {row["series_id"]: row for row in self.csv("best", *flags)}
        self.assertEqual(sorted(row["series_id"] for row in rows), sorted(wanted))
        for row in rows:
            for name, value in row.items():
                want = wanted[row["series_id"]][name]
                if value != want and not (name == "setup" and not want):
                    self.assertTrue(value and want and math.isclose(float(value), float(want), rel_tol=1e-6),
                                    f"{name} is {value!r}, and in best {want!r}: {row}")
        return rows


@unittest.skipUnless(shutil.which("node"), "needs node, from nodejs")
class UnderNode(RankingCase):
    def make_page(self, folder, *flags):
        self.benchdb("import", folder)
        page = self.benchdb("report", "--format", "html", *flags).stdout
        self.write("data.json", re.search(r'(?s)id="data">(.*?)</script>', page)[1])
        subprocess.run(["esbuild", ROOT / "tests/cli/explorer_ranking.js", "--bundle", "--log-level=warning",
                        "--outfile=ranking.js", f"--banner:js={PAGE_STAND_IN}"], cwd=self.dir, check=True)

    def ranked(self, fragment):
        """The rows, with each value as in a CSV."""
        done = subprocess.run(["node", "ranking.js", fragment], cwd=self.dir, check=True, stdout=subprocess.PIPE)
        return [{name: "" if value is None else str(value) for name, value in row.items()}
                for row in json.loads(done.stdout)]

    def assert_follows(self, questions):
        rows = []
        for question in questions:
            with self.subTest(question):
                rows += self.assert_equals_best(self.ranked("#" + urlencode(question)), *self.ask(question))
        return rows

    def test_examples_rank_as_in_best(self):
        self.make_page(EXAMPLES)
        self.assertGreater(len(self.assert_follows(QUESTIONS)), 100)

    def test_random_results_of_every_kind_rank_as_in_best(self):
        rng = random.Random(7)
        for index in range(45):
            style = ["requests", "summary", "percentiles", "bare", "rate", "stand-ins", "light"][index % 7]
            hardware = ["h100", "l4", "l40s", "a40"][index % 4]
            folder = f"results/set{index}x"
            self.write(f"{folder}/benchdb.yaml", f"hardware: {hardware}\n" + "gpus: 2\n" * (index % 8 > 0))
            speed = rng.choice([4, 4.05, 4.3, 7])
            self.write(f"{folder}/runs.jsonl", lines(*(
                {**random_run(rng, speed, load, style), "model_id": f"model{index % 3}"}
                for load in (1, 4, 16, 64) for _ in range(rng.randint(1, 3)))))
        self.make_page("results")
        rows = self.assert_follows(QUESTIONS)
        seen = {name: {row[name] for row in rows} for name in ("verdict", "failing_limit", "basis", "tied")}
        self.assertEqual(seen["verdict"], {"meets", "borderline", "likely", "unsure", "fails"})
        self.assertGreater(sum(bool(row["estimated_score"]) for row in rows), 20)
        self.assertLessEqual({"ttft", "tpot", "errors"}, seen["failing_limit"])
        self.assertEqual((seen["basis"], seen["tied"]), ({"requests", "summary"}, {"", "0", "1"}))

    def test_shares_of_failures_rank_as_in_best(self):
        self.write("r/a.csv", "mode,users,output_tok_s,ttft_p99_ms,tpot_p99_ms,error_rate\n" + "".join(
            f"{mode},{load},{load * speed},100.5,20.5,{share * (load > 8)}\n"
            for mode, speed, share in (("a", 50.5, 0.4), ("b", 40.5, 0.02), ("c", 60.5, 1)) for load in (8, 32)))
        self.make_page("r")
        self.assertEqual([row["x"] for row in self.assert_follows([{}])], ["32", "8", "8"])
        self.assert_follows(QUESTIONS[2:3])

    def test_filters_choose_who_takes_part(self):
        self.make_page(EXAMPLES / "runs")
        rows = self.ranked("#f.hardware=l4&f.concurrency=1&f.concurrency=4")
        self.assertEqual(len(self.assert_equals_best(rows, "--runs", "hardware = 'l4' AND concurrency <= 4")), 2)

    def test_page_starts_from_the_question_that_made_it(self):
        self.benchdb("import", EXAMPLES / "runs")
        self.benchdb("price", "h100=19.5", "l4=0.8")
        flags = "--by", "cost", "--demand-rps", 50, "--slo-tpot-ms", 60
        self.make_page(EXAMPLES / "runs", *flags)
        self.assertEqual(self.assert_equals_best(self.ranked(""), *flags)[0]["setup"], "l4 eagle3")

    def test_request_just_under_a_limit_is_good_and_one_at_it_is_not(self):
        self.write("r/under/c1.jsonl", sglang(alike(40, ttft=0.2499999999)))
        self.write("r/at/c1.jsonl", sglang(alike(40, ttft=0.25)))
        self.make_page("r")
        rows = self.assert_follows([{"ttft": 250}])
        self.assertEqual([(row["setup"], row["verdict"]) for row in rows], [("under", "meets"), ("at", "fails")])

    def write_two_sided(self, name, count, duration):
        """6% of the requests are slow to start and another 6% slow to go on, so no summary shows that 12% miss."""
        slow = count * 6 // 100
        self.write(name, sglang(alike(count - 2 * slow, tokens=2) + alike(slow, ttft=0.7, tokens=2)
                                + alike(slow, gap=0.07, tokens=2), duration))

    def test_over_200000_requests_rank_as_in_best(self):
        self.write_two_sided("r/big/c1.jsonl", 210_000, 1000)
        self.write("r/small/c1.jsonl", sglang(alike(400, tokens=2), 10))
        self.make_page("r")
        self.assertEqual([row["setup"] for row in self.assert_follows([{}, {"ttft": 500, "tpot": 50}])],
                         ["big", "small", "small", "big"])

    def test_no_winner_is_named_where_it_takes_requests_that_the_page_lacks(self):
        self.write_two_sided("r/big/c1.jsonl", 500_100, 1000)
        self.write("r/small/c1.jsonl", sglang(alike(400, tokens=2), 10))
        self.make_page("r")
        self.assertEqual([row["basis"] for row in self.assert_follows([{"share": 99}])], ["requests"] * 2)
        self.assertEqual([row["rank"] for row in self.ranked("#ttft=500&tpot=50")], ["", ""])
        self.assertEqual([(row["setup"], row["rank"]) for row in self.ranked("#ttft=900")],
                         [("big", "1"), ("small", "2")])


class InTheBrowser(RankingCase, BrowserCase):
    def test_typing_an_slo_a_price_and_a_demand_moves_the_ranking(self):
        self.make_page(EXAMPLES / "runs")
        self.open()
        self.click("#tabs [data-key=ranking]")
        question = {"ttft": 400, "demand": 120, "price.h100": 19.5, "price.l4": 0.8}
        for key, value in question.items():
            self.find(f"[name='{key}']").clear()
            self.find(f"[name='{key}']").send_keys(str(value))
        self.assertIn("1. h100 default", self.texts("#ranking th[scope=row]"))
        self.choose("[name=by]", "cost")
        self.assertIn("1. l4 eagle3", self.texts("#ranking th[scope=row]"))
        rows = self.save_csv("#ranking [data-key=save]", "ranking.csv")
        winner = self.assert_equals_best(rows, *self.ask({**question, "by": "cost"}))[0]
        self.assertEqual(self.table("#ranking")[0]["costan hour"], f"${0.8 * int(winner['replicas']):.2f}")

    def test_figures_are_shown_where_nobody_meets_the_slo(self):
        self.make_page(self.write("a.csv", "users,output_tok_s,ttft_p50_ms\n1,50.5,300\n8,210,900\n"))
        self.open("#tab=ranking&ttft=100")
        self.assertEqual([row["without the SLO"] for row in self.table("#ranking")], ["210output tokens/s"])

    def test_sentence_tells_a_tie_and_the_fastest_for_one_user(self):
        for config, gpus, duration in (("a", 1, 1), ("b", 1, 1.01), ("big", 2, 0.7)):
            self.write(f"runs/lab/load/{config}/c1-s1.jsonl",
                       sglang(alike(), duration, server_info={"model_path": "m", "tp_size": gpus}))
        self.make_page("runs")
        self.open("#tab=ranking")
        self.assertRegex(self.text("#ranking .band p"), "^a is one of the best.*In total, big is the fastest")

    def test_setups_without_a_price_are_named(self):
        self.make_page(EXAMPLES / "runs")
        self.open("#tab=ranking&by=cost&price.l4=1")
        self.assertRegex(self.text("#ranking .band p"),
                         r"cheapest of those that can be ranked .*Not ranked, with no price: h100 default\.")

    def test_share_out_of_range_gives_a_message_and_no_ranking(self):
        self.make_page(EXAMPLES / "runs")
        self.open("#tab=ranking")
        for typed, is_ranked in (("150", False), ("1e", False), ("95", True)):
            self.find("[name=share]").clear()
            self.find("[name=share]").send_keys(typed)
            self.assertEqual(bool(self.table("#ranking")), is_ranked, typed)
            self.assertEqual("takes a number from 0 to 100" not in self.text("#status"), is_ranked, typed)
