"""The explorer's main path, a download and the clipboard in headless Firefox."""

import csv
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from browser import PageCase, webdriver
from harness import EXAMPLES

FIREFOX = shutil.which("firefox-esr")
DRIVER = shutil.which(os.environ.get("BENCHDB_GECKODRIVER", "geckodriver"))


@unittest.skipUnless(webdriver and FIREFOX and DRIVER, "needs firefox-esr, geckodriver and python3-selenium")
class Firefox(PageCase):
    @classmethod
    def setUpClass(cls):
        home = tempfile.TemporaryDirectory()
        cls.addClassCleanup(home.cleanup)
        cls.saved = Path(home.name)
        options = webdriver.FirefoxOptions()
        options.binary_location = FIREFOX
        options.add_argument("--headless")
        for name, value in {"browser.download.folderList": 2, "browser.download.dir": home.name,
                            "browser.download.alwaysOpenPanel": False,
                            "dom.events.testing.asyncClipboard": True}.items():
            options.set_preference(name, value)
        service = webdriver.firefox.service.Service(DRIVER, log_path=str(cls.saved / "driver.log"),
                                                    env={**os.environ, "HOME": home.name})
        cls.driver = webdriver.Firefox(service=service, options=options)
        cls.addClassCleanup(cls.driver.quit)

    def test_reader_searches_draws_ranks_saves_and_copies(self):
        self.make_page(EXAMPLES / "runs")
        self.driver.get((self.dir / "page.html").as_uri())
        self.find("#search").send_keys("l4")
        self.assertEqual(len(self.table("#points")), 10)
        self.click("#tabs [data-key=chart]")
        self.assertEqual(sorted(self.texts("#legend li")), ["l4 default", "l4 eagle3"])
        self.click("#points th[scope=row] button")
        self.assertIn("1 at once", self.text("#details-title"))
        self.click("#details [data-key=close]")
        self.wait(lambda: "point=" not in self.driver.current_url)
        self.click("#tabs [data-key=ranking]")
        self.click("#copy-link")
        self.wait(lambda: self.js("return navigator.clipboard.readText()") == self.driver.current_url)
        self.click("#ranking [data-key=save]")
        path = self.saved / "ranking.csv"
        self.wait(lambda: path.exists() and path.stat().st_size and not list(self.saved.glob("*.part")))
        self.assertEqual([(row["series_id"], row["rank"]) for row in csv.DictReader(path.read_text().splitlines())],
                         [(row["series_id"], row["rank"]) for row in self.csv("best", "--runs", "hardware = 'l4'")])
