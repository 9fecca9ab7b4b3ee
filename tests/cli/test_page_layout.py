"""The page as Chromium lays it out: wide and narrow, light and dark, on paper, and without its script."""

import base64
import re
import shutil
import subprocess
import unittest

from browser import BrowserCase
from harness import EXAMPLES
from synthetic import alike, lines, sglang

MEASURE = """
const all = (query, root = document) => [...root.querySelectorAll(query)];
const box = element => element.getBoundingClientRect();
const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
const verdictTop = box(document.querySelector(".brief li")).top + scrollY;
all("details:not(.menu)").forEach(details => details.open = true);
return {
  verdictTop,
  charts: all("svg").filter(chart => box(chart).width > 250 && box(chart).height > 150).length,
  width: document.documentElement.scrollWidth,
  cut: all("svg text, svg .line > *").filter(part => box(part).width && !within(box(part), box(part.closest("svg"))))
    .map(part => part.outerHTML),
  collisions: all("svg").flatMap(chart => all("text", chart).filter((text, i, texts) =>
    texts.slice(0, i).some(other => meet(box(text), box(other)))).map(text => text.textContent)),
  covered: all("svg").flatMap(chart => all("text", chart).filter(text =>
    all("g:not(.line) > path[stroke-width='2']", chart).some(key => {
      const [a, b] = [box(text), box(key)];
      return a.left < b.right && b.left < a.right && a.top < b.top && b.top < a.bottom;
    })).map(text => text.textContent)),
  loaded: performance.getEntriesByType("resource").length,
  paper: getComputedStyle(document.querySelector("svg rect")).fill,
  inks: [...new Set([...all("svg text").map(text => getComputedStyle(text).fill),
    ...all("p, td, td span, button:enabled, small, b").map(text => getComputedStyle(text).color)])],
  lines: [...new Set(all("svg .line").map(line => getComputedStyle(line).stroke))],
  canvas: `${document.querySelector("#chart").getContext("2d").getImageData(0, 0, 1, 1).data.slice(0, 3)}`,
};
"""

# The cells of a table's first row that can be seen whole, once it is scrolled that far.
IN_SIGHT = """
const frame = document.querySelector(arguments[0]), row = frame.querySelector("th[scope=row]").parentElement;
row.scrollIntoView({block: "center"});
frame.scrollLeft = arguments[1];
return [...row.cells].filter(cell => {
  const {left, right, top} = cell.getBoundingClientRect();
  return [left + 2, right - 2].every(x => cell.contains(document.elementFromPoint(x, top + 6)));
}).map(cell => cell.textContent);
"""

# The words under the set-ups' names that lie within a table's frame, likewise.
ECHOES = """
const frame = document.querySelector(arguments[0]), edges = frame.getBoundingClientRect();
frame.scrollLeft = arguments[1];
return [...frame.querySelectorAll("th small")].filter(words => {
  const {left, right, height} = words.getBoundingClientRect();
  return height > 0 && left >= edges.left && right <= edges.right;
}).map(words => getComputedStyle(words, "::before").content).filter(words => words !== "none");
"""


def luminance(colour):
    """As WCAG defines it."""
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    return sum(weight * (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4)
               for weight, share in zip((0.2126, 0.7152, 0.0722), shares))


def contrast(*colours):
    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


class Screen(BrowserCase):
    def measure(self, width, **device):
        self.open("#tab=chart", width=width, **device)
        seen = self.js(MEASURE)
        self.expect(seen, charts=(self.dir / "page.html").read_text().count("<svg"), loaded=0, cut=[], collisions=[],
                    covered=[])
        self.assertLessEqual(seen["width"], width)
        return seen

    def test_examples_open_with_the_answer_and_are_legible_in_both_schemes(self):
        self.make_page(EXAMPLES)
        for dark in (False, True):
            with self.subTest(dark=dark):
                seen = self.measure(1400, dark=dark)
                self.assertLess(seen["verdictTop"], 450)
                self.assertGreater(seen["charts"], 10)
                self.assertEqual([luminance(seen[part]) < 0.1 for part in ("paper", "canvas")], [dark, dark])
                self.assertGreater(min(contrast(ink, seen["paper"]) for ink in seen["inks"]), 4.5)
                self.assertGreater(min(contrast(line, seen["paper"]) for line in seen["lines"]), 2)

    def test_forty_long_names_fit_a_phone(self):
        for index in range(40):
            self.write(f"runs/lab/load/{'a_long_name_' * (index % 10)}{index}x/c1-s1.jsonl", sglang(duration=1 + index))
        self.make_page("runs")
        self.measure(390)
        self.open_point(self.value("SELECT max(point_id) FROM points"))
        for fragment in ("#tab=ranking", self.js("return location.hash")):
            self.open(fragment, width=390)
            self.assertEqual(self.js("return [document.documentElement.scrollWidth, innerWidth]"), [390, 390])
            self.assertLessEqual(self.js("return document.querySelector('dialog').scrollWidth"), 390)

    def test_setup_and_load_stay_pinned_on_a_phone_with_figures_beside_them(self):
        self.make_page(EXAMPLES / "runs", "--demand-rps", 500)
        for fragment, table in (("", "#best .scroll"), ("#tab=table", "#points .scroll"),
                                ("#tab=ranking", "#ranking .scroll")):
            self.open(fragment, width=390)
            start, scrolled = self.js(IN_SIGHT, table, 0), self.js(IN_SIGHT, table, 110)
            for cells in (start, scrolled):
                self.assertRegex("|".join(cells), r"h100 default\|\d+ at once\|[\d,.]+")
            self.assertNotEqual(start, scrolled)

    def test_warnings_stay_in_sight_on_a_desktop(self):
        self.make_page(EXAMPLES / "runs", "--demand-rps", 500)
        for fragment, table in (("", "#best .scroll"), ("#tab=table", "#points .scroll"),
                                ("#tab=ranking", "#ranking .scroll")):
            self.open(fragment, width=900)
            self.assertIn(self.texts(f"{table} thead .flag")[0], ("remark", "SLO"))
            self.assertTrue(self.js("""const frame = document.querySelector(arguments[0]);
                return [...frame.querySelectorAll('.flag')].every(cell =>
                    cell.getBoundingClientRect().right <= frame.getBoundingClientRect().right + 1)""", table))

    def test_remarks_and_warnings_stand_under_the_name_on_a_phone(self):
        self.write("runs/lab/load/a/c1-s1.jsonl", sglang(alike(40) + [(0, [], 0, "refused")], 4))
        self.write("runs/lab/load/b/c1-s1.jsonl", sglang(alike(40), 4.01))
        self.write("runs/lab/load/c/c1-s1.jsonl", sglang(alike(ttft=5), 60))
        self.make_page("runs", "--demand-rps", 500)
        for fragment, table, wanted, script in (
                ("", "#best .scroll", "tied", False), ("#tab=table", "#points .scroll", "borderline", True),
                ("#tab=ranking", "#ranking .scroll", "tied", True)):
            self.open(fragment, width=390, script=script)
            for scrolled in (0, 1000):
                self.assertRegex("|".join(self.js(ECHOES, table, scrolled)),
                                 f"{wanted}.*failed requests.*fails: slow first token", table)
            self.open(fragment, script=script)
            self.assertEqual(self.js(ECHOES, table, 0), [])

    def test_change_has_its_commit_in_sight_on_a_phone(self):
        self.make_page(EXAMPLES)
        self.open(width=390)
        cell = self.find("#changes td:last-child")
        self.assertIn(self.json("history")[0]["commit_id"], cell.text)
        self.assertLess(cell.rect["x"] + cell.rect["width"], 390)

    def test_wide_names_and_a_limit_at_the_foot_of_a_chart_overprint_nothing(self):
        for name in ("MMM=WWW+MMM", "node=mmmmmmmmm+wwwwwwwww", "Q4", "Q8=NODES=4", "W" * 50):
            self.write(f"{name}.csv", "users,input_len,ttft_mean_ms\n" + "".join(
                f"1,{length},{length + len(name)}.5\n" for length in (1024, 8192, 131072)))
        self.make_page(".")
        self.assertGreater(self.measure(1400)["charts"], 0)

    def test_summary_needs_no_script_and_no_dead_control_shows(self):
        self.make_page(EXAMPLES / "runs")
        self.open(script=False)
        shown = self.find("body").text
        self.assertRegex(shown, "(?s)h100 default is the best set-up.*slowed by heat.*open it in a browser")
        self.assertTrue(self.find("svg").is_displayed())
        self.assertFalse(any(control.is_displayed()
                             for control in self.driver.find_elements("css selector", "button, input, select")))


@unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext, from poppler-utils")
class Paper(BrowserCase):
    def printed(self):
        """The text of the page on A4, with single spaces."""
        pdf = self.driver.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})["data"]
        text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=base64.b64decode(pdf), capture_output=True,
                              check=True).stdout.decode()
        self.pages = text.count("\f")
        return " ".join(text.split())

    def assert_in_order(self, figures, text):
        words = iter(text.split())
        self.assertIsNone(next((figure for figure in figures if figure not in words), None))

    def test_every_figure_of_the_first_workloads_is_printed_with_or_without_the_script(self):
        self.make_page(EXAMPLES, "--demand-rps", 500)
        self.open()
        figures = " ".join(self.texts("#best .workload:not(.line-on-paper) .ranking td.n")).split()
        self.assertGreater(len(figures), 40)
        for script in (True, False):
            self.open(script=script, dark=True)
            text = self.printed()
            self.assert_in_order(figures, text)
            self.assertIn("it takes 300 requests to bound p99", text)

    def test_large_summary_prints_on_ten_pages(self):
        for model in range(70):
            for setup in range(20 if model < 4 else 2):
                self.write(f"runs/set{setup}x/model{model}.jsonl", lines(*(
                    sglang(alike() + [(0, [], 0, "refused")], 1 + setup / load, max_concurrency=load,
                           server_info={"model_path": f"model{model}", "tp_size": 1}) for load in (1, 8))))
        self.make_page("runs")
        self.open()
        self.assertIn("What to distrust", self.printed())
        self.assertLessEqual(self.pages, 10)

    def test_every_row_and_column_of_the_selected_table_is_printed(self):
        self.make_page(EXAMPLES)
        self.open("#tab=chart")
        names = self.js("return [...document.querySelector('#x').options].map(option => option.value)")
        names = [name for name in names if name.endswith(("_ms", "throughput", "_gpu"))]
        self.open("#q=-mlperf&" + "&".join(f"show={name}" for name in names))
        rows = self.table("#points")
        self.click("#points [data-key=Next]")
        rows += self.table("#points")
        self.assertTrue(len(rows) > 50 and len(names) > 25)
        text = self.printed().partition("Chosen by search “-mlperf”")[2]
        for heading in list(rows[0])[2:]:
            self.assert_in_order([row[heading] for row in rows if row[heading]], text)
        self.assertLess(len(self.table("#points")), 50)
        self.assertFalse(self.find(".capacity").get_property("open"))
