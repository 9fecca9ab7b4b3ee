"""Opens pages in headless Chromium, through Selenium. Nothing but files is loaded."""

import csv
import io
import os
import shutil
import unittest

from harness import Case

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.support.ui import Select, WebDriverWait
except ImportError:
    webdriver = None

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--disable-ipc-flooding-protection", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
PATIENCE = 120  # s; only a failing test waits that long


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(DRIVER), options=options)


def load(driver, address, width=1400, height=900, dark=False, script=True):
    """A narrow window is a phone's, with touch."""
    driver.get("about:blank")
    for command, arguments in (
            ("setDeviceMetricsOverride", {"width": width, "height": height, "deviceScaleFactor": 1,
                                          "mobile": width < 500}),
            ("setTouchEmulationEnabled", {"enabled": width < 500}),
            ("setFocusEmulationEnabled", {"enabled": True}),
            ("setScriptExecutionDisabled", {"value": not script}),
            ("setEmulatedMedia", {"features": [{"name": "prefers-color-scheme",
                                                "value": "dark" if dark else "light"}]})):
        driver.execute_cdp_cmd(f"Emulation.{command}", arguments)
    driver.get(address)


class PageCase(Case):
    """What works in any browser. A subclass starts `driver`."""

    def make_page(self, folder, *flags):
        self.benchdb("import", folder)
        self.benchdb("report", "-o", "page.html", *flags)

    def js(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.js("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def click(self, selector):
        self.js("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def wait(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.05).until(lambda _: condition())

    def table(self, within):
        """A dictionary for each row, by the headings with their units."""
        headings = self.texts(f"{within} thead th")
        return [dict(zip(headings, row)) for row in self.js(
            "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(c => c.textContent))",
            f"{within} tbody tr:not(.band)")]


@unittest.skipUnless(webdriver and CHROMIUM and DRIVER, "needs chromium, chromium-driver and python3-selenium")
class BrowserCase(PageCase):
    """A test fails if the page wrote anything to the console, as an error or a refused request does."""

    @classmethod
    def setUpClass(cls):
        cls.driver = start_chromium()
        cls.addClassCleanup(cls.driver.quit)

    def tearDown(self):
        self.assertEqual(self.driver.get_log("browser"), [])

    def open(self, fragment="", **device):
        load(self.driver, (self.dir / "page.html").as_uri() + fragment, **device)

    def open_point(self, point_id, **device):
        """As a finding's link does."""
        self.open(**device)
        self.js("const link = document.body.appendChild(document.createElement('a')); link.href = '#explorer';"
                "link.dataset.point = arguments[0]; link.click()", point_id)

    def save(self, selector, name):
        """The bytes of the file that a click saves."""
        path = self.dir / "saved" / name
        path.unlink(missing_ok=True)
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow",
                                                                    "downloadPath": str(path.parent)})
        self.click(selector)
        self.wait(lambda: path.exists() and path.stat().st_size and not list(path.parent.glob("*.crdownload")))
        return path.read_bytes()

    def save_csv(self, selector, name):
        return list(csv.DictReader(io.StringIO(self.save(selector, name).decode())))
