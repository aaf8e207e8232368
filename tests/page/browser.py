"""The pages in headless Chromium. ONEGPU_SCREENSHOTS names a folder to keep pictures in."""

import os
import shutil
from pathlib import Path

from harness import ToolTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

OFFLINE = ("background-networking", "component-update", "sync", "quic", "gpu")


class PageTest(ToolTest):
    """After each test, the page must have no error, no request and no sideways scroll."""

    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["--headless", "--no-first-run", "--window-size=1320,1000"]
        flags += [f"--disable-{feature}" for feature in OFFLINE]
        for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        cls.addClassCleanup(cls.browser.quit)

    def open(self, command, reports, *options, code=0, scheme="light", width=1320):
        files = [self.write(f"{i}.json", made) for i, made in enumerate(reports)]
        self.bench(command, *files, "--html", "page.html", *options, code=code)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.resize(width, 900)
        self.browser.get((self.folder / "page.html").as_uri())

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def tearDown(self):
        if folder := os.environ.get("ONEGPU_SCREENSHOTS"):
            self.resize(*self.script("return [innerWidth, document.body.scrollHeight]"))
            self.browser.save_screenshot(str(Path(folder) / f"{self._testMethodName}.png"))
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertNotRegex(self.texts("body")[0], "NaN|undefined|Infinity|null|false")
        self.assertEqual(self.script("return performance.getEntriesByType('resource')"), [])
        self.assertTrue(self.script("return document.documentElement.scrollWidth <= innerWidth"))

    def script(self, *arguments):
        return self.browser.execute_script(*arguments)

    def texts(self, selector):
        code = "return [...document.querySelectorAll(arguments[0])]"
        code += ".map((node) => (node.innerText ?? node.textContent).trim())"
        return self.script(code, selector)

    def column(self, section, number):
        cells = self.texts(f"#{section} td:nth-child({number})")
        return [text.split("\n")[0] for text in cells]

    def element(self, name):
        return self.browser.find_element(By.ID, name)

    def choose(self, part, text):
        Select(self.element(f"choose-{part}")).select_by_visible_text(text)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait_until(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(lambda _: condition())

    def tooltips(self, section):
        """What each of a chart's marks shows to a pointer."""
        code = "for (const mark of document.querySelectorAll(arguments[0]))"
        self.script(code + " mark.dispatchEvent(new Event('pointerenter'))", f"#{section} .mark")
        return self.texts(f"#{section} .mark title")
