"""The HTML report in headless Chromium. ONEGPU_SCREENSHOTS names a folder to keep pictures in."""

import os
import random
import shutil
from pathlib import Path

from harness import ToolTest
from made_up import HOSTILE, report, result
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

PEAKS = {"copy_gbps": 900, "f32_gflops": 20e3, "f16_matrix_gflops": 150e3}
OFFLINE = ("background-networking", "component-update", "sync", "quic", "gpu")


def square(size, us, **more):
    return result(f"m={size}/n={size}/k={size}", us, flops=2 * size**3, bytes=12 * size**2, **more)


def two_cards():
    exact = {"mode": "deterministic"}
    first = [square(64, 10), square(128, 20), square(256, 40), square(512, 80) | {"name": HOSTILE}]
    second = [square(64, 5), square(128, 2.5), square(256, 0, status="failed", message=HOSTILE)]
    first += [square(8, 1, **exact), square(9, 1, **exact), square(10, 1, **exact)]
    second += [square(8, 0.25, **exact), square(9, 0.25, digest="ab" * 8, **exact)]
    second += [square(10, 0.25, digest="cd" * 8, inputs="22", **exact)]
    return (
        report(*first, device="First", peaks=PEAKS, tags={HOSTILE: HOSTILE}),
        report(*second, device=HOSTILE),
    )


def many_cards(cards, cases):
    draw = random.Random(1)

    def case(card, index):
        m, n, k = 16 << index % 10, 64 * (1 + index // 10 % 25), 128 * (1 + index // 250)
        flops, moved = 2 * m * n * k, 4 * (m * k + k * n + m * n)
        made = result(
            f"m={m}/n={n}/k={k}",
            (3 + flops / 1.6e7 + moved / 8e5) * (1 + card) * draw.uniform(1, 1.3),
            status=draw.choices(("passed", "failed", "unsupported"), (97, 1, 2))[0],
            mode="deterministic" if index // 250 % 2 else "fast",
            digest=f"{index * 7919 + (draw.random() < 0.002):016x}",
            flops=flops,
            bytes=moved,
        )
        if made["status"] == "passed":
            made["verification"]["max_error_over_bound"] = 10 ** draw.uniform(-3, -1)
        return made

    return [
        report(
            *(case(card, index) for index in range(cases) if draw.random() > 0.02),
            device=f"Made-up Graphics Card {card + 1}000",
            peaks=PEAKS,
        )
        for card in range(cards)
    ]


class Page(ToolTest):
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

    def open(self, reports, *options, scheme="light"):
        files = [self.write(f"{i}.json", made) for i, made in enumerate(reports)]
        self.bench("report", *files, "--html", "page.html", *options)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get((self.folder / "page.html").as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertNotRegex(self.texts("body")[0], "NaN|undefined|Infinity|null|false")
        self.assertEqual(self.script("return performance.getEntriesByType('resource')"), [])
        self.assertTrue(self.script("return document.documentElement.scrollWidth <= innerWidth"))
        if folder := os.environ.get("ONEGPU_SCREENSHOTS"):
            self.browser.set_window_size(
                1320, self.script("return document.body.scrollHeight") + 160
            )
            self.browser.save_screenshot(str(Path(folder) / f"{self._testMethodName}.png"))
            self.browser.set_window_size(1320, 1000)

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

    def test_summary_follows_the_reference(self):
        self.open(two_cards())
        counts = [self.column("summary", number) for number in (2, 3, 5, 6)]
        self.assertEqual(counts, [["7", "5"], ["0", "1"], ["0", "1"], ["1.00×", "4.00×"]])
        Select(self.element("choose-reference")).select_by_index(1)
        self.assertEqual(self.column("summary", 6), ["0.250×", "1.00×"])

    def test_a_case_that_a_device_lacks_is_missing_and_sorts_last(self):
        self.open(two_cards())
        self.choose("mode", "fast")
        self.choose("measure", "time in µs")
        self.element("sort-1").click()
        self.assertEqual(self.column("cases", 3), ["5.00 µs", "2.50 µs", "✗ failed", "missing"])
        self.element("sort-1").click()
        self.assertEqual(self.column("cases", 3), ["2.50 µs", "5.00 µs", "✗ failed", "missing"])
        self.assertEqual(len(self.texts("#throughput .chart .mark")), 6)
        self.assertIn("missing on (2)", self.texts("#throughput text"))

    def test_filters_narrow_every_section(self):
        self.open(two_cards())
        self.element("search").send_keys("FAST m=128")
        self.assertEqual(self.texts("#count"), ["1 of 7 cases"])
        self.assertEqual(self.column("cases", 2), ["210"])
        self.assertEqual(len(self.texts("#roofline .mark")), 1)
        self.choose("outcome", "failed somewhere")
        self.assertEqual(self.texts("#cases td, .chart .mark"), [])

    def test_charts_and_digests(self):
        self.open(two_cards())
        self.assertEqual(self.texts("#choose-sweep option")[0], "m = n = k in gemm/fast")
        self.assertEqual(len(self.texts("#scaling .chart .mark")), 6)
        self.assertIn("f16 matrix: 150,000", self.texts("#roofline text"))
        self.assertIn("3 cases, 1 ✗ over the bound", self.texts("#accuracy text"))
        self.assertEqual(self.column("digests", 3), ["≠ abababab", "= 0f0f0f0f", "? cdcdcdcd"])

    def test_users_text_stays_text(self):
        self.open(two_cards())
        self.assertEqual(self.browser.title, "onegpu-bench: devices compared")
        self.assertEqual(self.texts("img"), [])
        self.assertIn(HOSTILE, self.column("cases", 1))
        self.assertIn(f"{HOSTILE}={HOSTILE}", self.texts("#summary small")[0])

    def test_one_device_with_five_cases(self):
        self.open(many_cards(1, 5))
        self.assertEqual(len(self.column("cases", 1)), 5)

    def test_a_dry_run_has_nothing_to_draw(self):
        self.open([report(result("a", status="planned"))])
        self.assertEqual((self.column("cases", 2), self.texts(".chart")), (["planned"], []))

    def test_eight_devices_with_5000_cases_in_the_dark(self):
        self.open(many_cards(8, 5000), scheme="dark")
        ground = self.script("return getComputedStyle(document.body).backgroundColor")
        self.assertEqual(ground, "rgb(15, 18, 22)")
        first_page = self.column("cases", 1)
        self.element("cases-next").click()
        self.assertIn("21 to 40 of 5000", self.texts("#cases .bar")[0])
        self.assertFalse(set(first_page) & set(self.column("cases", 1)))
        looks = "return [...document.querySelectorAll('#summary .mark')]"
        looks += ".map((mark) => mark.getAttribute('d') + mark.classList)"
        self.assertEqual(len(set(self.script(looks))), 8)
