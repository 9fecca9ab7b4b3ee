"""The page as benchdb writes it: the summary, read as markup, and the bounds on the explorer's data."""

import datetime
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import EXAMPLES, Case
from synthetic import alike, batch_row, gpu_sidecar, lines, sglang, vllm

FRONTIER = "Throughput per GPU against interactivity"
TAIL = "Time to first token, slowest 1%"


class Reader(HTMLParser):
    """Builds a tree, and fails on a tag that is closed out of turn."""

    def __init__(self):
        super().__init__()
        self.tree = ElementTree.TreeBuilder()
        self.open = []

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        self.open.append(tag)
        if tag in ("meta", "input"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, f"</{tag}> at {self.getpos()}"
        self.tree.end(tag)

    def handle_data(self, data):
        if self.open:
            self.tree.data(data)


def words(element):
    return "".join(element.itertext())


def section(page, name):
    return page.find(f".//section[@id='{name}']")


def cells(element, kind="ranking"):
    """Of the workloads' tables of that kind: "ranking", "more capacity" or "more loads"."""
    return [[words(cell) for cell in row] for part in element.iter() if part.get("class", "").startswith(kind)
            for row in part.iter("tr") if row.find("td") is not None]


def embedded(page, table):
    return json.loads(page.find(".//script[@id='data']").text)[table]


def charts(page, title):
    return page.findall(f".//svg[@aria-label='{title}']")


def marks(chart):
    return [mark for mark in chart.iter() if mark.find("title") is not None]


def texts(chart, kind):
    return [text.text for text in chart.findall(f".//text[@class='{kind}']")]


def numbers(path):
    return [float(number) for number in re.findall(r"-?[\d.]+", path.get("d"))]


def value_at(chart, axis, pixel):
    """What a reader would take from the ticks of a linear axis. A y label sits 4 pixels below its tick."""
    (a, low), *_, (b, high) = [(float(tick.get(axis)) - 4 * (axis == "y"), float(tick.text.replace(",", "")))
                               for tick in chart.findall(f".//text[@class='{axis}']")]
    return low + (high - low) * (pixel - a) / (b - a)


class PageCase(Case):
    def point(self, config, load, speed=50, throughput=100, seed=1, gpus=1, model="m", **keys):
        """A run at `speed` tokens/s per user and `throughput` output tokens/s."""
        record = sglang(alike(gap=1 / speed, ttft=keys.pop("ttft", 0.1)), 60 / throughput, max_concurrency=load,
                        server_info={"model_path": model, "tp_size": gpus}, **keys)
        return self.write(f"runs/lab/load/{config}/c{load}-s{seed}.jsonl", record)

    def source(self, *flags, folder="."):
        self.benchdb("import", folder)
        return self.benchdb("report", "--format", "html", *flags).stdout

    def page(self, *flags, folder="."):
        return self.parse(self.source(*flags, folder=folder))

    def parse(self, source):
        reader = Reader()
        reader.feed(source)
        self.assertEqual(reader.open, [])
        return reader.tree.close()


class Answers(PageCase):
    def ranking(self, page):
        return [[row[0], row[2]] for row in cells(page)]

    def test_summary_comes_before_the_explorer(self):
        self.point("a", 1)
        self.assertEqual([part.get("id") for part in self.page().iter("section")],
                         ["brief", "best", "findings", "explorer", "terms"])

    def test_best_is_the_ranking_of_the_command_with_its_sentence(self):
        for config, gpus, scale in (("big", 4, 3), ("small", 1, 1)):
            self.point(config, 1, 50, 100 * scale, gpus=gpus)
            self.point(config, 8, 20, 500 * scale, gpus=gpus)
        for flags, wanted in (((), ["500", "375"]), (("--slo-tpot-ms", 30), ["100", "75"])):
            page = self.page(*flags)
            self.assertEqual(self.ranking(page), [["1. small", wanted[0]], ["2. big", wanted[1]]])
            told = self.benchdb("best", "--format", "csv", *flags).stderr
            self.assertIn(" ".join(told.split()), words(page))

    def test_heading_says_what_the_page_was_asked(self):
        self.point("a", 1)
        self.benchdb("import", ".", "--set", "hardware=l4")
        self.benchdb("price", "l4=0.8", "secret=5")
        flags = "--by", "cost", "--demand-rps", 40, "--slo-ttft-ms", 250, "--config", "a*"
        page = self.page("--title", "Which GPU?", *flags)
        self.assertEqual([words(page.find(f".//{tag}")) for tag in ("title", "h1")], ["Which GPU?"] * 2)
        self.assertRegex(words(page.find(".//header")),
                         r"(?s)--config a\*.*TTFT under 250 ms.*40 requests/s.*l4 \$0.80")
        self.assertNotIn("secret", words(page))
        # 100 tokens/s in replies of 6 tokens is 16.7 requests/s.
        self.assertEqual(cells(page)[0][2:8], ["100", "100", "$2.22", "3", "3", "$2.40"])
        self.benchdb("report", "--by", "cost", status=2)

    def test_main_chart_shows_what_the_ranking_goes_by(self):
        self.point("a", 1, 50, 1000, gpus=2)
        self.point("a", 8, 20, 4000, gpus=2)
        self.benchdb("import", ".", "--set", "hardware=l4")
        self.benchdb("price", "l4=0.9")
        (chart,) = charts(self.page("--by", "cost"), "Output per dollar against interactivity")
        self.assertEqual([round(value_at(chart, "y", numbers(mark)[1]), 1) for mark in marks(chart)], [8, 2])

    def test_figure_at_a_speed_lies_between_two_loads_or_is_a_lower_bound(self):
        self.point("fast", 1, 100, 200)
        self.point("fast", 8, 80, 900)
        self.point("middle", 1, 50, 100)
        self.point("middle", 8, 10, 500)
        self.point("slow", 1, 5, 5000)
        self.assertEqual({row[0]: row[4] for row in cells(self.page("--at-intvty", 20))},
                         {"1. fast": "≥ 900", "2. middle": "400", "slow": ""})

    def test_headline_has_the_load_and_counts_who_was_not_ranked(self):
        for hardware in ("l4", "h100"):
            self.point(hardware, 8, throughput=120)
        self.benchdb("import", ".")
        self.benchdb("price", "l4=0.8")
        self.assertRegex(words(self.page("--by", "cost").find(".//span[@class='answer']")),
                         "l4.* at concurrency 8, serving 20 requests/s.*; 1 could not be ranked")

    def test_headline_calls_no_lone_setup_the_best_and_names_the_fastest_for_one_user(self):
        self.point("small", 1, throughput=100)
        self.point("big", 1, throughput=160, gpus=2)
        self.point("alone", 1, model="other")
        rivals, alone = map(words, self.page().findall(".//span[@class='answer']"))
        self.assertRegex(rivals, "^Best: small.*; in total, big is the fastest$")
        self.assertRegex(alone, "^The only set-up: alone")

    def test_overloaded_run_is_not_crowned(self):
        self.point("calm", 1, throughput=100)
        self.point("swamped", 64, throughput=900, ttft=105)
        self.assertEqual([row[:6] for row in cells(self.page())], [
            ["1. calm", "1 at once", "100", "100", "", ""],
            ["swamped", "64 at once", "", "", "900", "fails: slow first token"]])

    def test_table_has_figures_where_nobody_meets_the_slo(self):
        for config, load, throughput in (("a", 1, 100), ("a", 8, 700), ("b", 1, 300)):
            self.point(config, load, throughput=throughput, ttft=5, gpus=2)
        page = self.page()
        self.assertIn("output per GPU without the SLO", words(section(page, "best")))
        self.assertEqual([row[:3] for row in cells(page)],
                         [["a", "1 at once", "350" + "8 at once"], ["b", "1 at once", "150"]])

    def test_models_and_workloads_are_ranked_apart(self):
        self.point("a", 1, model="one")
        self.point("b", 1, model="two")
        self.point("c", 1, model="two", input_tokens=900)
        page = self.page()
        self.assertEqual(len(cells(page)), 3)
        self.assertEqual(words(page).count("is the only set-up measured"), 3)

    def test_unknown_model_and_gpu_count_are_said(self):
        for name, duration in (("a", 1), ("b", 2)):
            self.write(f"{name}.json", vllm(alike(300), duration, model_id=None))
        page = self.page()
        self.assertIn("an unknown model", words(page))
        self.assertIn("No GPU counts are known", words(page))
        self.assertEqual(charts(page, FRONTIER), [])

    def test_setups_that_differ_in_a_minor_label_have_different_names(self):
        for version in (1, 2):
            self.write(f"runs/lab/v{version}/same/c1-s1.jsonl", sglang(duration=version))
        self.assertEqual([row[0] for row in self.ranking(self.page())], ["1. v1", "2. v2"])

    def test_capacity_follows_the_slo_flags(self):
        self.point("a", 1, throughput=60, ttft=0.1)
        self.point("a", 2, throughput=120, ttft=0.5)
        self.assertEqual(cells(self.page(), "more capacity")[0][1:],
                         ["2 at once", "20", "100%", "run a higher load", "meets"])
        self.assertEqual(cells(self.page("--slo-ttft-ms", 300), "more capacity")[0][1:7],
                         ["1 at once", "10", "100%", "2 at once", "0%", "slow first token"])

    def test_warning_names_its_file_and_clean_run_has_none(self):
        self.point("a", 1, throughput=30)
        self.assertIn("No check raised a warning", words(self.page()))
        self.write("runs/lab/load/a/c1-s2.jsonl", sglang(alike() + [(0, [], 0, "refused")]))
        self.assertRegex(words(section(self.page(), "findings")),
                         r"(?s)failed requests 1 run.*out of the latencies.*1 of 11 requests failed.*?a/c1-s2.jsonl")

    def test_runs_without_an_slo_have_their_figures_and_one_headline(self):
        self.write("a.json", [batch_row(1, 100), batch_row(4, 200)])
        page = self.page()
        self.assertEqual(len(page.findall(".//span[@class='answer']/span")), 1)
        self.assertEqual([row[1:] for row in cells(page)], [["batch of 4", "20"]])
        self.assertEqual([row[1:] for row in cells(page, "more loads")],
                         [["batch of 1", "100", "100", "1"], ["batch of 4", "200", "50", "2"]])
        self.assertNotIn("SLO", words(page.find(".//header")))

    def test_filters_reach_every_part(self):
        source = self.source("--profile", "h100", folder=EXAMPLES / "runs")
        self.assertIn("15 benchmark runs", source)
        self.assertNotIn("eagle3", source)
        self.assertNotIn("thermal_throttle", source)

    def test_empty_selection_says_so(self):
        self.point("a", 1)
        self.assertIn("No runs are selected", words(self.page("--where", "0")))


class Factors(PageCase):
    def listed(self, page):
        return {row[0].text: (words(row[1]), row[2].text.strip()) for row in section(page, "factors").iter("tr")
                if row.find("td") is not None}

    def test_table_has_each_factor_with_its_values_and_role(self):
        for engine in ("vllm", "sglang"):
            for length in (100, 2000):
                self.write(f"lab/{engine}/{length}.csv", "users,input_len,output_tok_s\n" + "".join(
                    f"{users},{length},{users * len(engine) + 1000 / length}\n" for users in (1, 4, 16)))
        page = self.page(folder=self.dir / "lab")
        rows = self.listed(page)
        self.assertEqual(set(rows), set(self.column("SELECT name FROM factors")))
        self.assertLessEqual({("2 sglang, vllm", "set-up"), ("2 100, 2000", "workload"), ("3 1, 4, 16", "load")},
                             set(rows.values()))
        self.assertIsNotNone(section(page, "brief").find(".//a[@href='#factors']"))

    def test_filter_keeps_the_values_that_it_left_out_off_the_page(self):
        for config in ("open", "shown", "secret"):
            self.point(config, 1, throughput=100 + len(config))
        self.assertIn("secret", words(section(self.page(), "factors")))
        self.assertNotIn("secret", self.source("--config", "*n"))

    def test_table_that_is_cut_short_keeps_every_role(self):
        names = ",".join(f"mode_{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(30))
        self.write("a.csv", f"users,{names},output_tok_s\n" + "".join(
            f"{users},{','.join([word] * 30)},{users * len(word)}.5\n"
            for word in ("red", "blue", "green") for users in (1, 8)))
        page = self.page()
        self.assertEqual([role for _, role in self.listed(page).values()], ["set-up"] * 23 + ["load"])
        self.assertIn("Left out here: 7 of 31", words(page))


class Lengths(PageCase):
    def sweep(self, config, lengths=(500, 4000, 16000), model="m", **keys):
        for length in lengths:
            self.write(f"runs/{model}/{config}/in{length}{keys.get('dataset_name', '')}.jsonl", sglang(
                alike(ttft=length / 10000), 1 + len(config) + length / 1000, input_tokens=length,
                server_info={"model_path": model}, **keys))

    def drawn(self, page):
        """The lines of each chart of TTFT: their set-up, their colour, and how many marks they join."""
        return [[(words(marks(group)[0]).split("\n")[0], group.get("color"), len(numbers(group[0][0])) // 2)
                 for group in chart.findall(".//g[@class='line']/..")]
                for chart in charts(section(page, "lengths"), "Time to first token")]

    def test_setup_is_one_line_in_its_own_colour_and_its_marks_lead_to_its_points(self):
        for model, configs in (("one", ("a", "bb")), ("two", ("bb", "ccc"))):
            for config in configs:
                self.sweep(config, model=model)
        self.sweep("once", (500,), "one")
        page = self.page()
        colours = {words(marks(group)[0]).split("\n")[0]: group.get("color")
                   for group in section(page, "best").findall(".//g[@class='line']/..")}
        self.assertEqual([sorted(lines) for lines in self.drawn(page)],
                         [[(name, colours[name], 3) for name in names] for names in (("a", "bb"), ("bb", "ccc"))])
        line = marks(charts(section(page, "lengths"), "Time to first token")[0])[:3]
        self.assertEqual([mark.get("class") for mark in line], [None, None, "hollow failing"])
        self.assertEqual([int(mark.get("data-point")) for mark in line], self.column(
            "SELECT point_id FROM points WHERE model = 'one' AND setup = 'bb' ORDER BY input_length"))

    def test_no_line_joins_two_datasets(self):
        self.sweep("a", (500, 4000), dataset_name="sonnet")
        self.sweep("a", (1000, 2000, 8000), dataset_name="sharegpt")
        self.assertEqual([[joined for *_, joined in lines] for lines in self.drawn(self.page())], [[3], [2]])

    def test_means_are_drawn_where_a_file_has_nothing_else(self):
        self.write("a.csv", "users,input_len,ttft_mean_ms,tpot_mean_ms\n1,100,50.5,10.1\n1,4000,900.5,12.3\n")
        self.assertEqual([texts(chart, "axis")[1] for chart in section(self.page(), "lengths").iter("svg")],
                         ["mean TPOT (ms)", "mean TTFT (ms)"])


class Charts(PageCase):
    def test_examples_give_the_main_charts_with_units(self):
        page = self.page(folder=EXAMPLES)
        self.assertLessEqual({FRONTIER, "Output throughput", TAIL, "Time per output token", "Batch scaling: speedup"},
                             {chart.get("aria-label") for chart in page.iter("svg")})
        for chart in page.iter("svg"):
            self.assertEqual([bool(re.search(r"\(.+\)", label)) for label in texts(chart, "axis")], [True, True])
            self.assertTrue(marks(chart))

    def test_mark_is_the_median_and_bar_is_the_range(self):
        for seed, throughput in enumerate((100, 120, 200)):
            self.point("a", 4, throughput=throughput, seed=seed)
        self.point("a", 8)
        (chart,) = charts(self.page(), "Output throughput")
        x, y = numbers(marks(chart)[0])[:2]
        bar = numbers(chart.find(".//path[@class='bar']"))
        self.assertAlmostEqual(value_at(chart, "x", x), 4, delta=0.01)
        self.assertEqual([round(value_at(chart, "y", pixel)) for pixel in (bar[1], y, bar[5])], [100, 120, 200])

    def test_frontier_line_passes_by_a_beaten_point(self):
        for load, speed, throughput in ((1, 50, 100), (2, 20, 80), (4, 10, 500)):
            self.point("a", load, speed, throughput)
        (chart,) = charts(self.page(), FRONTIER)
        line = numbers(chart.find(".//g[@class='line']/path"))
        self.assertEqual([round(value_at(chart, "x", x)) for x in line[::2]], [10, 50])
        self.assertEqual(len(marks(chart)), 3)

    def test_marks_show_a_warning_and_a_missed_slo(self):
        self.point("a", 1, throughput=30)
        self.point("a", 2, throughput=60, ttft=5)
        self.write("runs/lab/load/a/c1-s2.jsonl", sglang(alike(40) + [(0, [], 0, "refused")], 8,
                                                         server_info={"model_path": "m", "tp_size": 1}))
        (chart,) = charts(self.page(), TAIL)
        warned, missed = marks(chart)
        (ring,) = chart.findall(".//g[@class='line']//circle")
        self.assertEqual([float(ring.get("cx")), float(ring.get("cy"))], numbers(warned)[:2])
        self.assertEqual([warned.get("class"), missed.get("class")], [None, "hollow failing"])
        self.assertIn("fails the SLO", words(chart))
        self.assertNotIn("not proven", words(chart))
        self.assertIn("warnings: failed requests", words(warned))

    def test_proven_likely_open_and_failing_marks_differ(self):
        self.write("a.csv", "users,output_tok_s,ttft_p50_ms,ttft_p99_ms,tpot_p50_ms,tpot_p99_ms\n"
                   "1,50.5,50,100,10,20\n2,90.5,100,1100,10,20\n4,150.5,900,9000,10,20\n8,200.5,2000,9000,10,20\n")
        (chart,) = charts(self.page(), "Output throughput")
        self.assertEqual([mark.get("class") for mark in marks(chart)], [None, "likely", "hollow", "hollow failing"])
        self.assertRegex(words(chart), "(?s)likely meets the SLO.*not proven either way.*fails the SLO")

    def test_mark_under_another_grows_and_keeps_its_place(self):
        self.point("a", 1, throughput=100)
        self.point("b", 1, throughput=100.1)
        under, over = marks(charts(self.page(), "Output throughput")[0])
        scale, _, _, _, shift, _ = map(float, re.findall(r"-?[\d.]+", under.get("transform")))
        self.assertGreater(scale, 1.5)
        self.assertAlmostEqual(numbers(under)[0] * scale + shift, numbers(over)[0], delta=0.2)
        self.assertIsNone(over.get("transform"))

    def test_setup_keeps_its_colour_whatever_its_rank_and_workload(self):
        for model, winner in (("one", "a"), ("two", "b")):
            for config in "ab":
                self.point(config, 1 + (model == "two"), throughput=100 + 50 * (config == winner), model=model)
        colours = [{words(marks(group)[0])[0]: group.get("color") for group in chart.findall(".//g[@class='line']/..")}
                   for chart in self.page().iter("svg")]
        self.assertEqual((len(colours), len(set(colours[0].values()))), (8, 2))
        self.assertEqual(colours, [colours[0]] * 8)

    def test_slo_is_drawn_with_its_name_beside_it_unless_it_is_far_off(self):
        self.point("a", 1, ttft=0.1)
        self.point("a", 2, ttft=0.3)
        (chart,) = charts(self.page("--slo-ttft-ms", 450), TAIL)
        height = numbers(chart.find(".//path[@class='rule']"))[1]
        self.assertEqual(round(value_at(chart, "y", height)), 450)
        self.assertEqual(texts(chart, "rule"), ["SLO", "450", "ms"])
        self.assertAlmostEqual(float(chart.findall(".//text[@class='rule']")[1].get("y")), height, delta=5)
        (chart,) = charts(self.page("--slo-ttft-ms", 9000), TAIL)
        self.assertEqual((texts(chart, "rule"), texts(chart, "y")[-1]), (["SLO 9000 ms is above this chart"], "300"))

    def test_rates_and_concurrencies_share_no_axis_and_unlimited_comes_last(self):
        self.write("a.jsonl", lines(sglang(max_concurrency=8), sglang(max_concurrency=None),
                                    sglang(max_concurrency=None, request_rate=2.0)))
        found = {texts(chart, "axis")[0]: chart for chart in charts(self.page(), "Output throughput")}
        self.assertEqual({name: len(marks(chart)) for name, chart in found.items()},
                         {"load (requests at once)": 1, "load (requests/s)": 2})
        self.assertEqual(texts(found["load (requests/s)"], "x")[-1], "unlimited")
        limited, unlimited = marks(found["load (requests/s)"])
        self.assertIn("unlimited", words(unlimited))
        self.assertLess(numbers(limited)[0], numbers(unlimited)[0])

    def test_failed_batch_is_a_gap_and_no_zero(self):
        self.write("a.json", [batch_row(1, 100), batch_row(2, 0, "out of memory"), batch_row(4, 200)])
        page = self.page()
        (chart,) = charts(page, "Batch scaling: speedup")
        self.assertEqual([round(value_at(chart, "y", numbers(mark)[1]), 1) for mark in marks(chart)], [1, 2])
        self.assertNotIn("L", chart.find(".//g[@class='line']/path").get("d"))
        self.assertIn("No mark for 1 load", words(page))

    def test_picture_has_forty_setups_as_small_multiples_with_distinct_styles_and_shared_axes(self):
        for index in range(40):
            self.point(f"set{index}", 1, 40 + index, 100 + 30 * index)
        self.assertIn("The charts show the first 8 of 40 set-ups", words(self.page()))
        panels = charts(self.parse(self.benchdb("report", "--format", "svg").stdout), FRONTIER)
        self.assertEqual(len(panels), 5)
        for panel in panels:
            self.assertEqual(len({(group.get("color"), marks(group)[0].get("d").partition("m")[2])
                                  for group in panel.findall(".//g[@class='line']/..")}), 8)
            self.assertEqual(texts(panel, "y"), texts(panels[0], "y"))

    def test_extreme_numbers_stay_on_the_chart(self):
        self.write("a.jsonl", lines(*(sglang(details=False, max_concurrency=load, output_throughput=v, p99_ttft_ms=v)
                                      for load, v in ((1, 1e-300), (2, 8e15), (10**9, 0)))))
        (chart,) = charts(self.page(), TAIL)
        self.assertEqual([0 < numbers(mark)[1] < 320 for mark in marks(chart)], [True, True])


class Safety(PageCase):
    def test_users_text_stays_text(self):
        label = "\"'><img src=x></title></svg>&amp;%s"
        self.point("<b>&", 1, model=label, dataset_name=label).with_suffix(".gpu.csv").write_text(
            gpu_sidecar((60, 50, 1500, 0)))
        self.write("runs/lab/load/<b>&/c2-s1.jsonl", sglang(alike() + [(0, [], 0, "<img src=y>\x1b")]))
        page = self.page()
        self.assertEqual([len(page.findall(f".//{tag}")) for tag in ("img", "script")], [0, 2])
        self.assertIn(label, words(section(page, "best")))
        self.assertIn("<b>&/c2-s1.jsonl", words(section(page, "findings")))
        self.assertIn(label, embedded(page, "points")["columns"]["common_model"]["texts"])
        self.assertNotIn("\x1b", words(page))

    def test_page_loads_nothing_and_hides_the_folders_above_the_results(self):
        self.point("a", 1)
        source = self.source()
        self.assertNotRegex(source, r"<link|src=|url\(|@import|href=\"[^#]")
        self.assertTrue(source.startswith("<!DOCTYPE html>"))
        self.assertRegex(source, "(?s)Chart.js Contributors.*Permission is hereby granted")
        self.assertNotIn(self.dir.name, source)


class Bounds(PageCase):
    def test_long_gpu_log_is_thinned_but_keeps_its_worst_moment(self):
        start = datetime.datetime(2026, 3, 1)
        self.point("a", 1).with_suffix(".gpu.csv").write_text("".join(
            f"{start + datetime.timedelta(seconds=second):%Y/%m/%d %H:%M:%S}.000, "
            f"{'91, 50.00, 600' if second == 12345 else '60, 50.00, 1980'}, 0x0000000000000000, 97\n"
            for second in range(20000)))
        trace = embedded(self.page(), "gpu_traces")["columns"]
        slices = list(zip(trace["elapsed_s"], trace["sm_mhz"], trace["temperature_c"]))
        self.assertEqual(len(slices), 40)
        self.assertEqual([each for each in slices if each[1:] != (1980, 60)], [(12000, 600, 91)])

    def test_throttled_log_is_drawn_among_too_many(self):
        for load in range(1, 203):
            self.point("a", load).with_suffix(".gpu.csv").write_text(gpu_sidecar((60, load, 900, 0x20 * (load == 1))))
        watts = embedded(self.page(), "gpu_traces")["columns"]["power_w"]
        self.assertEqual(sorted(watts), [1, *range(4, 203)])

    def test_too_many_points_give_a_page_of_whole_curves_that_says_what_it_left_out(self):
        record = sglang(details=False)
        for setup in range(140):
            self.write(f"set{setup}x.jsonl", lines(*(
                {**record, "max_concurrency": load, "output_throughput": 1000 - setup + load / 1000,
                 "random_input_len": 100 + max(setup, 59)} for load in range(1, 151))))
        page = self.page()
        self.assertEqual(embedded(page, "points")["count"], 133 * 150)
        for note in ("of the tables: the last 12 of 60 set-ups", "of the charts: all but 40 evenly spread loads",
                     "of the summary: the 21 smallest of 81 workloads",
                     "of the explorer and its ranking: 1050 of 21000 points, on 7 of 140 curves"):
            self.assertTrue(f"Left out {note}" in words(page), note)
