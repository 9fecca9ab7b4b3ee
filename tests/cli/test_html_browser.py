"""report --format html, as headless Chromium lays it out."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest

from harness import EXAMPLES, Case
from synthetic import sglang

CHROMIUM = shutil.which("chromium")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", *(["--no-sandbox"] if os.geteuid() == 0 else [])]

# The page allows no script, so it is measured from outside, in a frame that keeps its policy.
PROBE = """<!DOCTYPE html><meta charset="utf-8"><pre id="found"></pre><script>
function measure(frame) {
  const page = frame.contentDocument, all = (query, root = page) => [...root.querySelectorAll(query)];
  const box = element => element.getBoundingClientRect(), style = e => frame.contentWindow.getComputedStyle(e);
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  const verdictTop = box(page.querySelector(".verdict")).top;
  all("details").forEach(details => details.open = true);
  document.getElementById("found").textContent = JSON.stringify({
    verdictTop,
    charts: all("svg").filter(chart => box(chart).width > 250 && box(chart).height > 150).length,
    sideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    cut: all("svg text, svg .line > *").filter(part => box(part).width && !within(box(part), box(part.closest("svg"))))
      .map(part => part.outerHTML),
    collisions: all("svg").flatMap(chart => all("text", chart).filter((text, i, texts) =>
      texts.slice(0, i).some(other => meet(box(text), box(other)))).map(text => text.textContent)),
    loaded: frame.contentWindow.performance.getEntriesByType("resource").length + all("img, script").length,
    paper: style(page.querySelector("svg rect")).fill,
    inks: [...new Set(all("svg text").map(text => style(text).fill))],
    lines: [...new Set(all("svg .line").map(line => style(line).stroke))],
    text: page.body.innerText.slice(0, 2000),
  });
}
</script><iframe width="WIDTH" height="800" onload="measure(this)" srcdoc="PAGE"></iframe>"""


def luminance(colour):
    """As WCAG defines it."""
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    return sum(weight * (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4)
               for weight, share in zip((0.2126, 0.7152, 0.0722), shares))


def contrast(*colours):
    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


@unittest.skipUnless(CHROMIUM, "chromium is not on the PATH, so the page was not opened in a browser")
class Rendering(Case):
    def render(self, folder, width=1400, dark=False):
        self.benchdb("import", folder)
        page = self.benchdb("report", "--format", "html").stdout
        probe = self.write("probe.html", PROBE.replace("WIDTH", str(width)).replace("PAGE", html.escape(page)))
        done = subprocess.run(
            [CHROMIUM, *FLAGS, f"--user-data-dir={tempfile.mkdtemp(dir=self.dir)}",
             f"--blink-settings=preferredColorScheme={0 if dark else 1}", "--dump-dom", probe.as_uri()],
            capture_output=True, encoding="utf-8", errors="replace", timeout=180)
        found = re.search(r'<pre id="found">(.+?)</pre>', done.stdout, re.S)
        self.assertTrue(found, done.stderr)
        seen = json.loads(html.unescape(found.group(1)))
        self.expect(seen, charts=page.count("<svg"), sideways=False, loaded=0, cut=[], collisions=[])
        return seen

    def test_examples_open_with_the_answer_and_are_legible_in_both_schemes(self):
        for dark in (False, True):
            with self.subTest(dark=dark):
                seen = self.render(EXAMPLES, dark=dark)
                self.assertLess(seen["verdictTop"], 400)
                self.assertGreater(seen["charts"], 10)
                self.assertEqual(luminance(seen["paper"]) < 0.1, dark)
                self.assertGreater(min(contrast(ink, seen["paper"]) for ink in seen["inks"]), 4.5)
                self.assertGreater(min(contrast(line, seen["paper"]) for line in seen["lines"]), 2)

    def test_forty_long_names_fit_a_phone_and_markup_shows_as_text(self):
        model = "<img src=x></svg>"
        for index in range(40):
            self.write(f"runs/lab/load/{'a_long_name_' * (index % 10)}{index}x/c1-s1.jsonl",
                       sglang(duration=1 + index, server_info={"model_path": model, "tp_size": 1}))
        self.assertIn(model, self.render("runs", width=400)["text"])
