"""report --format html, read as markup. BENCHDB_UPDATE=1 rewrites docs/frontier.svg."""

import datetime
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from harness import EXAMPLES, ROOT, Case
from synthetic import alike, batch_row, gpu_sidecar, lines, sglang, vllm

FRONTIER = "Throughput per GPU against interactivity"


class Reader(HTMLParser):
    """Builds a tree, and fails on a tag that is closed out of turn."""

    def __init__(self):
        super().__init__()
        self.tree = ElementTree.TreeBuilder()
        self.open = []

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        self.open.append(tag)
        if tag == "meta":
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


def cells(element):
    return [[words(cell) for cell in row] for row in element.iter("tr") if row.find("td") is not None]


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
        reader = Reader()
        reader.feed(self.source(*flags, folder=folder))
        self.assertEqual(reader.open, [])
        return reader.tree.close()


class Answers(PageCase):
    def ranking(self, page):
        return [row[:2] for row in cells(section(page, "best"))]

    def test_answers_come_before_charts_and_tables(self):
        self.point("a", 1)
        self.assertEqual([part.get("id") for part in self.page().iter("section")],
                         ["best", "capacity", "warnings", "charts", "tables"])

    def test_best_is_the_ranking_of_the_command_with_its_sentence(self):
        for config, gpus, scale in (("big", 4, 3), ("small", 1, 1)):
            self.point(config, 1, 50, 100 * scale, gpus=gpus)
            self.point(config, 8, 20, 500 * scale, gpus=gpus)
        for flags, wanted in (((), ["500", "375"]), (("--slo-tpot-ms", 30), ["100", "75"])):
            page = self.page(*flags)
            self.assertEqual(self.ranking(page), [["small", wanted[0]], ["big", wanted[1]]])
            told = self.benchdb("best", "--format", "csv", *flags).stderr
            self.assertIn(" ".join(told.split())[:100], words(page))

    def test_figure_at_a_speed_lies_between_two_loads_or_is_a_lower_bound(self):
        self.point("fast", 1, 100, 200)
        self.point("fast", 8, 80, 900)
        self.point("middle", 1, 50, 100)
        self.point("middle", 8, 10, 500)
        self.point("slow", 1, 5, 5000)
        rows = cells(section(self.page("--at-intvty", 20), "best"))
        self.assertEqual({row[0]: row[5] for row in rows}, {"fast": "≥ 900", "middle": "400", "slow": ""})

    def test_overloaded_run_is_not_crowned(self):
        self.point("calm", 1, throughput=100)
        self.point("swamped", 64, throughput=900, ttft=105)
        self.assertEqual(self.ranking(self.page())[0], ["calm", "100"])

    def test_models_and_workloads_are_ranked_apart(self):
        self.point("a", 1, model="one")
        self.point("b", 1, model="two")
        self.point("c", 1, model="two", input_tokens=900)
        best = section(self.page(), "best")
        self.assertEqual([len(cells(table)) for table in best.iter("table")], [1, 1, 1])
        self.assertNotIn("serves the most", words(best))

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
        self.assertEqual([row[0] for row in self.ranking(self.page())], ["same v1", "same v2"])

    def test_capacity_follows_the_slo_flags(self):
        self.point("a", 1, throughput=60, ttft=0.1)
        self.point("a", 2, throughput=120, ttft=0.5)
        self.assertEqual(cells(section(self.page(), "capacity"))[0][1:],
                         ["c=2", "20.0", "100.0", "", "", "", "borderline", "run 2 again with more requests"])
        self.assertEqual(cells(section(self.page("--slo-ttft-ms", 300), "capacity"))[0][1:],
                         ["c=1", "10.0", "100.0", "c=2", "0.0", "ttft", "borderline", "run 1 again with more requests"])

    def test_warning_names_its_file_and_clean_run_has_none(self):
        self.point("a", 1, throughput=30)
        self.assertIn("No check raised a warning", words(self.page()))
        self.write("runs/lab/load/a/c1-s2.jsonl", sglang(alike() + [(0, [], 0, "refused")]))
        (row,) = [row for row in cells(section(self.page(), "warnings")) if row[0] == "failed_requests"]
        self.assertIn("1 of 11 requests failed", row[1])
        self.assertIn("a/c1-s2.jsonl", row[2])

    def test_filters_reach_every_part(self):
        source = self.source("--profile", "h100", folder=EXAMPLES / "runs")
        self.assertIn("15 runs of 1 set-up", source)
        self.assertNotIn("eagle3", source)
        self.assertNotIn("thermal_throttle", source)

    def test_empty_selection_says_so(self):
        self.point("a", 1)
        self.assertIn("No runs are selected", words(self.page("--where", "0")))


class Charts(PageCase):
    def test_examples_give_every_chart_with_units_and_files(self):
        page = self.page(folder=EXAMPLES)
        self.assertLessEqual(
            {FRONTIER, "Output throughput", "Goodput", "Median time to first token", "Median time per output token",
             "Distribution of time to first token", "Distribution of time per output token", "GPU clock",
             "GPU temperature", "Batch scaling: speedup"}, {chart.get("aria-label") for chart in page.iter("svg")})
        for chart in page.iter("svg"):
            self.assertEqual([bool(re.search(r"\(.+\)", label)) for label in texts(chart, "axis")], [True, True])
            self.assertTrue(marks(chart))
            for mark in marks(chart):
                self.assertTrue((EXAMPLES.parent / words(mark).splitlines()[-1]).is_file(), words(mark))

    def test_chart_without_data_is_left_out_with_a_note(self):
        self.point("a", 1, details=False)
        page = self.page()
        for chart in page.iter("svg"):
            self.assertNotRegex(chart.get("aria-label"), "Goodput|Distribution|GPU clock|Batch")
        self.assertIn("No distributions for 1 of 1", words(page))

    def test_mark_is_the_median_and_bar_is_the_range(self):
        for seed, throughput in enumerate((100, 120, 200)):
            self.point("a", 4, throughput=throughput, seed=seed)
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
        self.assertEqual([words(mark).splitlines()[1] for mark in marks(chart) if mark.get("fill-opacity")],
                         ["c=2, 1 run"])

    def test_distribution_has_the_slo_drawn_in(self):
        self.write("a.jsonl", sglang([(ttft, [0.02], 2, "") for ttft in (0.1, 0.2, 0.6)]))
        (chart,) = charts(self.page("--slo-ttft-ms", 450), "Distribution of time to first token")
        self.assertEqual(round(value_at(chart, "x", numbers(chart.find(".//path[@class='rule']"))[0])), 450)
        self.assertIn("p50 of 3 requests\nTTFT (ms): 200\n", words(chart))

    def test_rates_and_concurrencies_share_no_axis_and_unlimited_comes_last(self):
        self.write("a.jsonl", lines(sglang(max_concurrency=8), sglang(max_concurrency=None),
                                    sglang(max_concurrency=None, request_rate=2.0)))
        found = {texts(chart, "axis")[0].split(" (")[0]: chart for chart in charts(self.page(), "Output throughput")}
        self.assertEqual({name: len(marks(chart)) for name, chart in found.items()},
                         {"concurrency": 1, "request rate": 2})
        self.assertEqual(texts(found["request rate"], "x")[-1], "unlimited")
        limited, unlimited = marks(found["request rate"])
        self.assertIn("unlimited", words(unlimited))
        self.assertLess(numbers(limited)[0], numbers(unlimited)[0])

    def test_failed_batch_is_a_gap_and_no_zero(self):
        self.write("a.json", [batch_row(1, 100), batch_row(2, 0, "out of memory"), batch_row(4, 200)])
        page = self.page()
        (chart,) = charts(page, "Batch scaling: speedup")
        self.assertEqual([round(value_at(chart, "y", numbers(mark)[1]), 1) for mark in marks(chart)], [1, 2])
        self.assertNotIn("L", chart.find(".//g[@class='line']/path").get("d"))
        self.assertIn("No mark for 1 load", words(page))

    def test_forty_setups_are_small_multiples_with_distinct_styles_and_shared_axes(self):
        for index in range(40):
            self.point(f"set{index}", 1, 40 + index, 100 + 30 * index)
        panels = charts(self.page(), FRONTIER)
        self.assertEqual(len(panels), 5)
        for panel in panels:
            self.assertEqual(len({group.get("color") for group in panel.findall(".//g[@class='line']/..")}), 8)
            self.assertEqual(len({mark.get("d").partition("m")[2] for mark in marks(panel)}), 8)
            self.assertEqual(texts(panel, "y"), texts(panels[0], "y"))

    def test_extreme_numbers_stay_on_the_chart(self):
        self.write("a.jsonl", lines(*(sglang(details=False, max_concurrency=load, output_throughput=v, median_ttft_ms=v)
                                      for load, v in ((1, 1e-300), (2, 8e15), (10**9, 0)))))
        (chart,) = charts(self.page(), "Median time to first token")
        self.assertEqual([0 < numbers(mark)[1] < 320 for mark in marks(chart)], [True, True])

    def test_readme_chart_is_what_the_examples_give(self):
        drawn = re.search(r"<svg.*?</svg>\n", self.source(folder=EXAMPLES / "runs"), re.S).group()
        path = ROOT / "docs/frontier.svg"
        if os.environ.get("BENCHDB_UPDATE") == "1":
            path.write_bytes(drawn.encode())
        self.assertEqual(ElementTree.fromstring(drawn).get("aria-label"), FRONTIER)
        self.assertEqual(path.read_bytes().decode(), drawn, "BENCHDB_UPDATE=1 rewrites it")


class Safety(PageCase):
    def test_users_text_stays_text(self):
        label = "\"'><img src=x></title></svg>&amp;%s"
        self.point("<b>&", 1, model=label, dataset_name=label).with_suffix(".gpu.csv").write_text(
            gpu_sidecar((60, 50, 1500, 0)))
        self.write("runs/lab/load/<b>&/c2-s1.jsonl", sglang(alike() + [(0, [], 0, "<img src=y>\x1b")]))
        page = self.page()
        self.assertEqual({element.tag for element in page.iter()} & {"img", "b", "script"}, set())
        self.assertIn(label, words(section(page, "best")))
        self.assertIn("<b>&/c1-s1.gpu.csv", words(charts(page, "GPU clock")[0]))
        self.assertNotIn("\x1b", words(page))

    def test_page_loads_nothing_and_hides_the_folders_above_the_results(self):
        self.point("a", 1)
        source = self.source()
        self.assertNotRegex(source, r"<script|<link|src=|url\(|@import|href=\"[^#]")
        self.assertNotIn(self.dir.name, source)


class Bounds(PageCase):
    def test_long_gpu_log_is_thinned_but_keeps_its_worst_moment(self):
        start = datetime.datetime(2026, 3, 1)
        self.point("a", 1).with_suffix(".gpu.csv").write_text("".join(
            f"{start + datetime.timedelta(seconds=second):%Y/%m/%d %H:%M:%S}.000, "
            f"{'91, 50.00, 600' if second == 12345 else '60, 50.00, 1980'}, 0x0000000000000000, 97\n"
            for second in range(20000)))
        page = self.page()
        self.assertEqual(len(marks(charts(page, "GPU clock")[0])), 40)
        self.assertIn("SM clock (MHz): 600 at 12000 s, the worst of 500 readings", words(page))
        self.assertIn("temperature (°C): 91 at 12000 s", words(page))

    def test_throttled_log_is_drawn_among_too_many(self):
        for load in range(1, 51):
            self.point("a", load).with_suffix(".gpu.csv").write_text(gpu_sidecar((60, load, 900, 0x20 * (load == 1))))
        page = self.page()
        self.assertIn("Left out: 2 of 50 GPU logs", words(page))
        self.assertIn("a/c1-s1.gpu.csv", words(charts(page, "GPU clock")[0]))

    def test_thousands_of_runs_give_a_bounded_page_that_says_what_it_left_out(self):
        for setup in range(150):
            self.write(f"set{setup}x.jsonl", lines(*(
                sglang(details=False, max_concurrency=load, duration=1 + setup + load / 100,
                       input_tokens=100 + max(setup, 59)) for load in range(1, 31))))
        source = self.source()
        self.assertLess(len(source), 6_000_000)
        for note in ("the last 12 of 60 set-ups", "the last 3900 of 4500 rows", "all but 13 evenly spread loads",
                     "the charts of the"):
            self.assertTrue(f"Left out: {note}" in source, note)
