"""The explorer, used in Chromium as a reader would use it."""

import struct
from urllib.parse import quote

from browser import BrowserCase
from harness import EXAMPLES
from synthetic import alike, gpu_sidecar, lines, sglang

TAB, ENTER, ESCAPE, END, HOME, RIGHT = "\ue004", "\ue007", "\ue00c", "\ue010", "\ue011", "\ue014"
OUTPUT = "outputtokens/s"


class ExplorerCase(BrowserCase):
    def run_of(self, config, load, throughput, seed=1, requests=None, model="m", **keys):
        requests = requests or alike()
        record = sglang(requests, sum(r[2] for r in requests) / throughput, max_concurrency=load,
                        server_info={"model_path": model, "tp_size": 1, **keys})
        return self.write(f"runs/lab/load/{config}/c{load}-s{seed}.jsonl", record)

    def two_setups(self):
        for config, load, throughput in (("old", 1, 100), ("old", 8, 400), ("new", 1, 150), ("new", 8, 300),
                                         ("new", 32, 2000)):
            self.run_of(config, load, throughput)
        self.make_page("runs")

    def listed(self):
        return [(row["set-up"], row["load"]) for row in self.table("#points")]

    def fragment(self):
        return self.js("return location.hash")


class Table(ExplorerCase):
    def test_opens_on_every_point_with_the_figures_of_the_view(self):
        self.make_page(EXAMPLES)
        self.open()
        wanted = {row["point_id"]: row for row in self.csv("report")}
        self.assertIn(f"{len(wanted)} points", self.text("#status"))
        first = self.listed()
        self.click("#points [data-key=Next]")
        self.assertEqual(len(first + self.listed()), len(wanted))
        saved = self.save_csv("#save-rows", "points.csv")
        self.assertEqual(len(saved), len(wanted))
        for row in saved:
            for name in ("output_throughput", "p99_ttft_ms", "median_intvty", "goodput_rps", "gpus"):
                want = wanted[row["point_id"]][name]
                self.expect(row, rel=1e-6, **{name: want and float(want)})

    def test_search_takes_words_alternatives_and_exclusions(self):
        self.make_page(EXAMPLES / "runs")
        self.open()
        for search, setups in (("L4 default", {"l4 default"}), ("eagle3, h100", {"l4 eagle3", "h100 default"}),
                               ("default -l4", {"h100 default"}), ("heat", {"l4 default"}), ("nowhere", set())):
            self.find("#search").clear()
            self.find("#search").send_keys(search)
            self.assertEqual({setup for setup, _ in self.listed()}, setups, search)
        self.assertIn("No point matches", self.text("#status"))

    def test_search_starts_at_a_word_and_takes_quotes_and_shortened_names(self):
        for config, model in (("b200", "/models/big-llama"), ("gb200", "/models/big-llama"), ("8xb200", "other")):
            self.run_of(config, 1, 100, model=model)
        self.make_page("runs")
        for search, count in (("b200", 2), ('"gb200"', 1), ("/mod…g-llama", 2), ('-"1 at once"', 0), ("(", 0)):
            self.open(f"#q={quote(search)}")
            self.assertEqual(len(self.listed()), count, search)

    def test_values_of_a_label_add_up_and_labels_narrow_each_other(self):
        self.make_page(EXAMPLES / "runs")
        self.open()
        for label, values, count in (("load", ("4 at once", "16 at once"), 6), ("hardware", ("l4",), 4)):
            self.click(f"[data-label={label}] summary")
            self.wait(lambda: self.texts(f"[data-label={label}] label"))
            for value in values:
                self.click(f"[data-label={label}] [value='{value}']")
            self.assertEqual(len(self.listed()), count)
            self.press(ESCAPE)
        self.click("#chips button")
        self.assertEqual(len(self.listed()), 6)
        self.click("#reset")
        self.assertEqual(len(self.listed()), 15)

    def test_heading_sorts_from_high_to_low_and_then_the_other_way(self):
        self.two_setups()
        self.open()
        for wanted in (["2,000", "400", "300", "150", "100"], ["100", "150", "300", "400", "2,000"]):
            self.click("[data-key='sort output_throughput']")
            self.assertEqual([next(text for name, text in row.items() if name.startswith("output\xa0"))
                              for row in self.table("#points")], wanted)

    def test_loads_sort_by_their_number(self):
        self.two_setups()
        self.open("#sort=load&q=new")
        self.assertEqual(self.texts("#points td:nth-child(2)"), ["1 at once", "8 at once", "32 at once"])

    def test_ratio_is_to_the_baseline_at_the_same_model_and_load(self):
        self.run_of("new", 1, 999, seed=2, model="other")
        self.two_setups()
        self.open("#q=new")
        self.assertEqual(self.texts("#base option"), ["none", "new", "old"])
        self.open("#q=new&base=old")
        self.assertEqual([row[OUTPUT] for row in self.table("#points")], ["150×1.50", "300×0.75", "2,000", "999"])
        self.assertEqual([row["output_throughput/old"] for row in self.save_csv("#save-rows", "points.csv")],
                         ["1.5", "0.75", "", ""])

    def test_owners_own_figure_is_a_column_with_the_median_of_the_repeats(self):
        self.make_page(self.write("a.csv", "users,repeat,output_tok_s,peak_memory_gb\n"
                                           "1,1,50.5,10\n1,2,51.5,13\n8,1,200.5,20\n"))
        self.open("#show=peak_memory_gb")
        self.assertEqual([row["peak_memory_gb"] for row in self.table("#points")], ["11.5", "20"])

    def test_verdict_and_goodput_follow_the_slo(self):
        self.run_of("a", 1, 60, requests=alike(30, ttft=0.1) + alike(10, ttft=0.5))
        self.make_page("runs")
        for fragment, goodput, verdict in (("", "10", "meets"), ("#ttft=300", "7.50", "fails: slow first token")):
            self.open(fragment)
            self.expect(self.table("#points")[0], **{"goodputrequests/s": goodput, "SLO": verdict})

    def test_no_code_or_column_name_is_shown(self):
        self.make_page(EXAMPLES)
        point = self.value("SELECT point_id FROM points WHERE warnings = 'thermal_throttle'")
        codes = [*self.column("SELECT DISTINCT code FROM checks"), "intvty", "_ms", "_tput", "_rps", "c="]
        self.open_point(point)
        for fragment in ("#tab=table&q=l4", "#tab=chart", "#tab=ranking", "#tab=history", self.fragment()):
            self.open(fragment)
            shown = self.js("document.querySelectorAll('details').forEach(d => d.open = true);"
                            "return document.body.innerText")
            self.assertEqual([code for code in codes if code in shown], [], fragment)


class Fragment(ExplorerCase):
    def test_view_comes_back_from_its_address(self):
        self.two_setups()
        self.open()
        self.click("#tabs [data-key=chart]")
        self.choose("#base", "old")
        self.find("#search").send_keys("new")
        for select, value in (("#x", "concurrency"), ("#y", "output_throughput"), ("#colour", "load")):
            self.choose(select, value)
        self.click("#logx")
        self.click("#ratio")
        read = "return [document.querySelector('.explorer').innerText, document.querySelector('#chart').toDataURL()]"
        self.js("document.querySelector('#chart').focus()")
        self.press(RIGHT)
        before = self.js(read)
        self.assertIn("requests at once 1, output, as a ratio to old 1.50", before[0])
        self.open(self.fragment())
        self.js("document.querySelector('#chart').focus()")
        self.press(RIGHT)
        self.assertTrue(self.js(read) == before)

    def test_back_undoes_a_step_and_a_link_to_a_section_keeps_the_view(self):
        self.two_setups()
        self.open("#q=old")
        self.click("#points th[scope=row] button")
        self.driver.back()
        self.wait(lambda: not self.find("#details").is_displayed())
        self.click("nav [href='#terms']")
        self.assertEqual((self.fragment(), len(self.listed())), ("#q=old", 2))
        self.assertLess(self.js("return document.querySelector('#terms').getBoundingClientRect().top"), 900)

    def test_link_to_a_point_outlasts_a_rebuilt_warehouse_or_says_that_it_is_gone(self):
        self.two_setups()
        self.open("#q=old")
        self.click("#points th[scope=row] button")
        link, title = self.fragment(), self.text("#details-title")
        self.db.unlink()
        self.run_of("added", 1, 70)
        self.make_page("runs")
        self.open(link)
        self.assertEqual((self.text("#details-title"), self.find("#no-point").is_displayed()), (title, False))
        self.db.unlink()
        (self.dir / "runs/lab/load/old/c1-s1.jsonl").unlink()
        self.make_page("runs")
        self.open(link)
        self.assertEqual((self.text("#details-title"), self.find("#no-point").is_displayed()), ("", True))

    def test_finding_names_its_workload_and_opens_its_point(self):
        self.run_of("a", 4, 110, requests=alike() + [(0, [], 0, "refused")], model="llama")
        self.two_setups()
        self.open()
        self.assertIn("on llama · ", self.texts("#findings li")[0])
        self.click("#findings li a")
        self.assertIn("4 at once llama", self.text("#details-title"))

    def test_nonsense_in_the_address_is_passed_over(self):
        self.two_setups()
        for tab in ("table", "chart", "ranking", "constructor"):
            self.open(f"#tab={tab}&x=__proto__&colour=%&sort=-toString&page=-1e999&point=NaN&base=valueOf&ttft=-4"
                      "&share=1e3&demand=Infinity&f.nothing=1&show=no&metric=0&ratio=1")
            self.assertIn("5 points, on 2 curves. SLO: 90% of requests succeed with TTFT under 1000 ms",
                          self.text("#status"))

    def test_summary_leads_to_its_workload_and_its_points(self):
        self.run_of("third", 1, 999, model="other")
        self.two_setups()
        self.open()
        self.click("[data-workload-of]")
        self.assertEqual((self.texts("#legend li"), len(self.listed())), (["new", "old"], 5))
        self.click(f"svg [data-point='{self.value('SELECT point_id FROM points WHERE x = 32')}']")
        self.assertIn("new, 32 at once", self.text("#details-title"))


class Chart(ExplorerCase):
    def test_any_column_can_be_an_axis_or_the_colour(self):
        self.make_page(EXAMPLES)
        self.open("#tab=chart&logx=1&logy=1")
        names = self.js("return [...document.querySelector('#x').options].map(option => option.value)")
        self.assertLessEqual({"hardware", "commit_id", "p99_e2e_ms", "max_temp_c", "gpus"}, set(names))
        labels = self.js("""return arguments[0].map(name => {
            for (const select of document.querySelectorAll('#x, #y, #colour')) {
                select.value = name;
                select.dispatchEvent(new Event('change'));
            }
            return document.querySelector('#chart').getAttribute('aria-label');
        })""", names)
        self.assertEqual(labels, [f"Chart of {title} against {title}" for title in self.texts("#x option")])

    def places(self):
        """The pixels of the marks of one curve."""
        self.js("document.querySelector('#chart').focus()")
        found = []
        for _ in self.listed():
            self.press(RIGHT)
            found.append(self.js("const {left, top} = document.querySelector('.cursor').style;"
                                 "return [parseFloat(left), parseFloat(top)]"))
        return found

    def test_marks_stand_where_a_linear_or_a_logarithmic_scale_puts_them(self):
        self.two_setups()
        for scale, share in (("", 7 / 31), ("&logx=1", 3 / 5)):
            self.open(f"#tab=chart&q=new&x=concurrency{scale}")
            (one, low), (eight, middle), (last, high) = self.places()
            self.assertAlmostEqual((eight - one) / (last - one), share, 3)
            self.assertAlmostEqual((middle - low) / (high - low), 150 / 1850, 3)

    def drawn(self, fragment):
        """What reaches the canvas in its last drawing: the middles of the round marks, the texts, and the strokes
        that join two marks."""
        self.open("#tab=table")
        return self.js("""
            const context = CanvasRenderingContext2D.prototype;
            let marks, texts, steps, pen;
            const place = (x, y) => `${x.toFixed(1)} ${y.toFixed(1)}`;
            for (const [name, note] of Object.entries({
                fillRect: () => [marks, texts, steps] = [new Set(), [], []],
                arc: (x, y, radius) => radius >= 5 && Number.isFinite(x + y) && marks.add(place(x, y)),
                fillText: text => texts.push(text),
            })) {
                const real = context[name];
                context[name] = function (...values) { note(...values); return real.apply(this, values); };
            }
            for (const shape of [context, Path2D.prototype]) for (const name of ["moveTo", "lineTo"]) {
                const real = shape[name];
                shape[name] = function (x, y) {
                    name === "lineTo" && steps && steps.push([pen, place(x, y)]);
                    pen = place(x, y);
                    return real.call(this, x, y);
                };
            }
            location.hash = arguments[0];
            dispatchEvent(new Event("hashchange"));
            return {marks: marks.size, texts,
                joins: steps.filter(([a, b]) => a !== b && marks.has(a) && marks.has(b)).length};""", fragment)

    def test_every_row_is_a_mark_on_each_kind_of_axis(self):
        for curve in range(4):
            for load in (1, 2, 4, 8, 16, 32):
                self.run_of(f"set{curve}x", load, 100 * load + 17 * curve, requests=alike(gap=0.01 + load / 2500))
        self.make_page("runs")
        for across in ("concurrency", "median_intvty", "setup"):
            for scales in ("", "&logx=1", "&logy=1", "&logx=1&logy=1"):
                seen = self.drawn(f"#tab=chart&colour=common_model&y=output_throughput&x={across}{scales}")
                self.assertEqual((seen["marks"], len(self.listed())), (24, 24), across + scales)
                self.assertNotRegex(" ".join(seen["texts"]), r"\.\d{3}")

    def test_lengths_are_joined_for_each_setup(self):
        for config, slowness in (("a", 1), ("b", 1.3)):
            for length in (4000, 500, 16000):
                self.write(f"runs/{config}/in{length}.jsonl",
                           sglang(alike(ttft=slowness * length / 20000), input_tokens=length))
        self.make_page("runs")
        seen = self.drawn("#tab=chart&colour=common_model&x=input_length&y=median_ttft_ms")
        self.assertEqual((seen["marks"], seen["joins"]), (6, 4))

    def test_first_chart_goes_along_what_varies_and_names_the_points_that_it_lacks(self):
        self.make_page(self.write("a.csv", "users,input_len,ttft_mean_ms,tpot_mean_ms\n"
                                  "1,100,50.5,10.1\n1,4000,900.5,12.3\n1,8000,,14.2\n"))
        self.open("#tab=chart")
        self.assertEqual(self.find("#chart").get_attribute("aria-label"),
                         "Chart of TTFT mean (ms) against input tokens")
        self.assertRegex(self.text("#chart-notes"), r"Not drawn.*: 1 point.*, 1 at once \(Unknown model · 8000/")
        self.assertEqual(sorted(row["TPOT meanms"] for row in self.table("#points")), ["10.1", "12.3", "14.2"])

    def test_slo_far_off_does_not_flatten_the_curve(self):
        for load, ttft in ((1, 0.01), (2, 0.05)):
            self.run_of("a", load, 100, requests=alike(ttft=ttft))
        self.make_page("runs")
        self.open("#tab=chart&x=concurrency&y=median_ttft_ms")
        (_, low), (_, high) = self.places()
        self.assertGreater(low - high, 250)

    def test_setup_has_one_colour_in_the_summary_and_under_any_filter(self):
        self.two_setups()
        colours = "return [...document.querySelectorAll(arguments[0])].filter(e => e.textContent.endsWith('old'))" \
                  ".map(e => getComputedStyle(e.querySelector('i')).color)"
        seen = set()
        for fragment in ("#tab=chart", "#tab=chart&q=old"):
            self.open(fragment)
            for selector in ("#best th[scope=row]", "#legend li", "#points th[scope=row]"):
                seen.add(self.js(colours, selector)[0])
        self.assertEqual(len(seen), 1)

    def test_warned_point_has_a_ring(self):
        self.make_page(EXAMPLES / "runs")
        red = """const {width, height} = arguments[0], d = arguments[0].getContext('2d').getImageData(0, 0, width,
            height).data; return d.some((r, i) => i % 4 == 0 && r == 0xc4 && d[i + 1] == 0x16)"""
        for search, wanted in (("default", True), ("default -heat", False)):
            self.open(f"#tab=chart&q={search}")
            self.assertEqual(self.js(red, self.find("#chart")), wanted)

    def test_thousands_of_points_are_all_drawn(self):
        record = sglang(details=False)
        self.make_page(self.write("a.jsonl", lines(*(
            {**record, "max_concurrency": load, "output_throughput": 100 + load % 30}
            for load in range(1, 2101)))))
        self.open("#tab=chart&x=concurrency&y=output_throughput")
        self.js("document.querySelector('#chart').focus()")
        self.press(END)
        corner = self.js("""const {left, top} = document.querySelector('.cursor').style;
            return [...arguments[0].getContext('2d').getImageData(Math.round(parseFloat(left)) - 2,
                Math.round(parseFloat(top)) - 2, 1, 1).data]""", self.find("#chart"))
        self.assertIn("2100 at once", self.text("#reading"))
        self.assertEqual(corner, [153, 199, 224, 255])  # 40% of #0072b2 on white, for a likely point

    def test_chart_is_saved_as_a_picture(self):
        self.two_setups()
        self.open("#tab=chart")
        picture = self.save("#save-chart", "chart.png")
        self.assertEqual((picture[1:4], struct.unpack(">II", picture[16:24])), (b"PNG", (2200, 1400)))
        self.open("#tab=chart&q=nowhere")
        self.assertLess(len(self.save("#save-chart", "chart.png")), len(picture))


class Reach(ExplorerCase):
    def focused(self):
        return self.js("return document.activeElement.getAttribute('data-key') || document.activeElement.id")

    def test_keyboard_alone_filters_opens_a_point_and_returns_to_it(self):
        self.two_setups()
        self.open("#tab=table")
        self.js("document.querySelector('#search').focus()")
        self.press("old")
        for _ in range(40):
            if self.focused().startswith("point "):
                break
            self.press(TAB)
        self.press(TAB, ENTER)
        self.assertIn("old, 8 at once", self.text("#details-title"))
        self.press(ESCAPE)
        self.wait(lambda: "point=" not in self.fragment())
        self.assertEqual(self.focused(), "point " + str(self.value(
            "SELECT point_id FROM points WHERE config = 'old' AND x = 8")))

    def test_arrow_keys_reach_every_mark_of_the_chart(self):
        self.two_setups()
        self.open("#tab=chart")
        self.js("document.querySelector('#chart').focus()")
        read = []
        for _ in range(5):
            self.press(RIGHT)
            read.append(tuple(self.text("#reading").split(" (")[0].split(", ")))
        self.assertEqual(read, self.listed())
        self.press(ENTER)
        self.assertIn("old, 8 at once", self.text("#details-title"))

    def test_finger_opens_the_mark_beside_it(self):
        self.two_setups()
        self.open("#tab=chart&x=concurrency", width=390)
        self.js("document.querySelector('#chart').focus()")
        self.press(END)
        x, y = self.js("const {x, y} = document.querySelector('.cursor').getBoundingClientRect(); return [x, y]")
        self.press(HOME)
        for kind, touches in (("touchStart", [{"x": x + 20, "y": y + 5}]), ("touchEnd", [])):
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        self.assertIn("old, 8 at once", self.wait(lambda: self.text("#details-title")))


class Details(ExplorerCase):
    def open_first(self):
        self.make_page("runs")
        self.open()
        self.click("#points th[scope=row] button")
        return dict(zip(self.texts("#details h3"), self.texts("#details section")))

    def test_finding_names_the_faulty_file_and_repeats_have_their_own_figures(self):
        self.run_of("a", 4, 100, seed=1, page_size=16).with_suffix(".gpu.csv").write_text(
            gpu_sidecar((90, 50, 900, 0x20), (91, 50, 900, 0x20)))
        self.run_of("a", 4, 110, seed=2, requests=alike() + [(0, [], 0, "refused")], page_size=16)
        sections = self.open_first()
        findings = {text.split(" (")[0]: text for text in self.texts("#details li")}
        self.assertRegex(findings["Warning: failed requests"], r"In run 2: a/c4-s2.jsonl$")
        self.assertRegex(findings["Warning: a GPU slowed by heat"], r"In run 1: a/c4-s1.gpu.csv$")
        self.assertEqual([(row[OUTPUT], "failed requests" in row["warnings"]) for row in self.table("#details")],
                         [("100", False), ("110", True)])
        self.assertIn("output (tokens/s)105", sections["Figures"])
        self.assertIn("GPU temperature", sections["GPUs"])
        self.assertIn("page_size16", sections["Server settings"])
        self.assertEqual(self.texts("#details code"), ["a/c4-s1.jsonl", "a/c4-s1.gpu.csv", "a/c4-s2.jsonl"])

    def test_path_is_copied(self):
        self.run_of("a", 1, 100)
        self.open_first()
        self.driver.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        self.click("#details li button")
        self.wait(lambda: self.js("return navigator.clipboard.readText()") == "a/c1-s1.jsonl")

    def test_second_p99_comes_with_its_reason(self):
        self.run_of("a", 1, 100, seed=1, requests=alike(ttft=0.1))
        self.assertNotIn("differs", self.open_first()["Distribution"])
        self.run_of("a", 1, 100, seed=2, requests=alike(ttft=0.3))
        self.assertRegex(self.open_first()["Distribution"],
                         "TTFT 300 ms here against 200 ms.*pool the requests of all repeats")

    def test_server_metrics_are_drawn(self):
        self.make_page(EXAMPLES / "aiperf/h200")
        self.open_point(self.value("SELECT point_id FROM server_health"))
        self.assertIn("Requests being worked on", self.texts("#details figcaption"))
        self.assertTrue(self.js("return [...document.querySelectorAll('#details canvas')].every(c => c.width > 300)"))

    def test_log_without_a_run_has_a_tab_of_its_own(self):
        self.make_page(self.write("alone.gpu.csv", gpu_sidecar((60, 50, 1500, 0), (88, 50, 900, 0x20))))
        self.open()
        self.assertEqual(self.texts("#tabs button"), ["GPU logs"])
        self.assertRegex(self.text("#logs"), r"alone.gpu.csv.*hottest \(°C\)88.*slowed by heat50%.*GPU clock")


class History(ExplorerCase):
    def test_changes_are_those_of_the_command(self):
        self.make_page(EXAMPLES)
        self.open("#tab=history")
        self.assertEqual(
            [(row["since"], row["change"], row["commit or version"]) for row in self.table("#history")],
            [(row["measured_at"][:10], f"{row['change_pct']:+.1f}%, worse",
              f"{row['previous_commit_id']} → {row['commit_id']}") for row in self.json("history")])
        self.assertEqual(self.texts("#history figcaption"), ["output (tokens/s)"])
        self.choose("#history select", "p99_ttft_ms")
        self.assertEqual(self.texts("#history figcaption"), ["TTFT p99 (ms)"])

    def test_regression_is_on_the_first_screen_and_leads_to_its_points(self):
        self.make_page(EXAMPLES)
        change = self.json("history")[0]
        self.open(script=False)
        for part in ("#brief", "#changes"):
            self.assertRegex(self.find(part).text, f"(?s){change['measured_at'][:10]}.*worse.*{change['commit_id']}")
        self.open()
        self.assertLess(self.find("#brief [href='#changes']").location["y"], 800)
        self.click("#changes a")
        self.click("#history td button")
        self.assertIn(change["commit_id"], self.text("#details"))

    def test_results_without_a_history_have_no_such_tab(self):
        self.two_setups()
        self.open()
        self.assertEqual(self.texts("#tabs button"), ["Table", "Chart", "Ranking"])


class Safety(ExplorerCase):
    def test_users_text_stays_text_in_the_data_the_fragment_and_the_csv(self):
        label = '=1+1,"</script><!--<script><img src=x>&amp;\u2028#%'
        self.run_of("<b>&", 1, 100, model=label, requests=alike() + [(0, [], 0, "<img src=y>")])
        self.run_of("a", 1, 50, model="__proto__")
        self.make_page("runs", "--title", label)
        for tab in ("chart", "ranking", "table"):
            self.open(f"#tab={tab}&f.common_model={quote(label)}&q={quote('-<img>')}")
            self.assertIn(f"1 of 2 points, on 1 curve. Chosen by search “-<img>”; model {label}", self.text("#status"))
            self.click("[data-tab]:not([hidden]) th[scope=row] button")
            self.assertIn(label, self.text("#details-title"))
            self.assertEqual(self.js("return [document.images.length, document.scripts.length]"), [0, 2])
        self.open()
        self.assertEqual({(row["model"], row["setup"]) for row in self.save_csv("#save-rows", "points.csv")},
                         {(f"'{label}", "<b>&"), ("__proto__", "a")})

    def test_policy_refuses_any_request_and_any_other_script(self):
        self.two_setups()
        self.open()
        self.write("other.js", "window.ran = true")
        self.js("""window.refused = new Set();
            addEventListener('securitypolicyviolation', event => refused.add(event.effectiveDirective));
            fetch('other.js').catch(() => {});
            new Image().src = 'other.png';
            document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}));""")
        self.wait(lambda: self.js("return [...refused].sort()") == ["connect-src", "img-src", "script-src-elem"])
        self.assertIsNone(self.js("return window.ran"))
        self.assertTrue(self.driver.get_log("browser"))
