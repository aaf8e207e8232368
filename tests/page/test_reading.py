"""What a reader sees first, where links lead, and that the reader's place is kept."""

from browser import PageTest
from made_up import HOSTILE, nightly, report, result
from made_up_cards import many_cards, two_cards
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

PHONE, DESKTOP = 390, 1320


def failing_nights():
    """`a` is slower from c12 on, with a new driver each night, and `b` fails from c20 on."""
    reports = nightly([{"a": 100 + 10 * (i >= 12), "b": 10, "c": 500} for i in range(30)])
    for night, made in enumerate(reports):
        made["device"]["driver"] = f"Mesa git-{night}"
        if night >= 20:
            cause = {"message": f"zeros {HOSTILE}", "command": f"onegpu-bench gemm --seed {night}"}
            made["results"][1] = result("b", status="failed", suite="nightly", **cause)
    return reports


class Reading(PageTest):
    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def box(self, selector):
        return self.script(
            "return arguments[0].getBoundingClientRect().toJSON()", self.find(selector)
        )

    def assert_in_sight(self, selector):
        """Its first line is in the window, and nothing lies over it."""
        code = "const [box] = arguments[0].getClientRects();"
        code += "return arguments[0].contains(document.elementFromPoint(box.x + 9, box.y + 9))"
        self.assertTrue(self.script(code, self.find(selector)), self.box(selector))

    def scroll_to(self, selector, top):
        self.script("scrollBy(0, arguments[0])", self.box(selector)["top"] - top)

    def follow(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def test_the_first_sentence_says_whether_all_are_correct(self):
        good, exact = result("a"), {"mode": "deterministic"}
        for reports, sentence in (
            ([report(good), report(good)], "All results are correct: 2 passed."),
            ([report(good, result("b", status="unsupported"))], "All .* and 1 did not run."),
            ([report(good, complete=False)], "All results so far .* a run is incomplete."),
            ([report(good), report(result("a", status="unverified"))], "Not all .* unchecked."),
            ([report(result("a", status="planned"))], "No case ran"),
            ([report(good), report(result("a", status="error"))], "Not all .*: 1 case failed."),
            ([report(result("a", digest=d, **exact)) for d in "12"], "Not all .* bits differ"),
            (two_cards(), "Not all results are correct: 1 case failed, and the bits differ"),
        ):
            self.open("report", reports, width=PHONE)
            self.assertRegex(self.texts("main")[0], "^" + sentence)
            self.assertLess(self.box(".verdict")["bottom"], 300)

    def test_red_counts_lead_to_their_cases_whatever_the_filters(self):
        failed, differing = "gemm/m=256/n=256/k=256/fast", "gemm/m=9/n=9/k=9/deterministic"
        for width in PHONE, DESKTOP:
            for link, section, cases in (
                ("#summary tr:nth-child(2) td:nth-child(3) a", "cases", [failed]),
                ("#summary tr:nth-child(2) td:nth-child(8) a", "digests", [differing]),
                (".verdict a", "cases", [failed, differing]),
                ("#accuracy a text", "cases", [failed]),
            ):
                self.open("report", two_cards(), width=width)
                self.choose("type", "f32")
                self.choose("mode", "fast")
                self.find(link).click()
                self.assertEqual(self.column(section, 1), cases)
                self.assert_in_sight(f"#{section} td")
        self.assertEqual(self.texts("#summary td.bad:not(:has(a))"), [])
        self.find(".verdict a").click()
        self.assertEqual(self.texts("#cases td.bad small"), ["≠ other bits"] * 2)

    def test_paging_keeps_the_button_under_the_pointer(self):
        for width in PHONE, DESKTOP:
            self.open("report", many_cards(2, 43), width=width)
            for button in "#cases-next", "#limits-next":
                self.scroll_to(button, 200)
                for _ in range(4):
                    before = self.box(button)
                    self.find(button).click()
                    self.assertAlmostEqual(self.box(button)["top"], before["top"], delta=1)
                    self.assertAlmostEqual(self.box(button)["left"], before["left"], delta=1)
            self.assertIn("41 to 43", self.texts("#cases .pager")[0])

    def test_filtering_keeps_the_section_in_its_place(self):
        self.open("report", many_cards(2, 300))
        self.script("document.getElementById('search').focus()")
        for section in "#cases", "#roofline":
            self.scroll_to(section, 60)
            for keys in "m=16 ", "n=64", "x", Keys.BACKSPACE * 10:
                self.press(keys)
                self.assertAlmostEqual(self.box(section)["top"], 60, delta=1)
        self.scroll_to("#cases tr:nth-child(15)", 100)
        self.press("m=16 n=64")
        self.assert_in_sight("#cases td")

    def test_the_filter_bar_never_covers_the_focused_row(self):
        for width in 720, DESKTOP:
            self.open("report", many_cards(2, 40), width=width)
            self.scroll_to("#cases tr:last-child summary", 200)
            self.script("arguments[0].focus()", self.find("#cases tbody tr:last-child summary"))
            for _ in range(19):
                self.browser.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
                row = self.box("#cases tr:focus-within")
                self.assertGreaterEqual(row["top"], self.box("#filters")["bottom"] - 1)

    def test_a_link_keeps_the_section_and_the_opened_case(self):
        for width in PHONE, DESKTOP:
            self.open("report", many_cards(2, 60), width=width)
            self.browser.find_element(By.XPATH, "//nav/button[.='Accuracy']").click()
            self.follow(self.browser.current_url)
            self.assert_in_sight("#accuracy h2")

            self.scroll_to("#roofline", 20)
            self.wait_until(lambda: "section=roofline" in self.browser.current_url)
            self.scroll_to("#cases", 100)
            self.element("cases-next").click()
            self.find("#cases tbody tr:last-child summary").click()
            opened = self.texts("details[open] summary")
            self.assertEqual(len(opened), 1)
            self.follow(self.browser.current_url)
            self.assertEqual(self.texts("details[open] summary"), opened)
            self.assert_in_sight("details[open] code")
            self.choose("measure", "GB/s")
            self.assertEqual(self.texts("details[open] summary"), opened)

    def assert_search_finds_every_word(self, entries, rows):
        """Each word of each table row or heading must find that row's case."""
        code = """
            const [entries, rows] = arguments;
            for (const details of document.querySelectorAll('details')) details.open = true;
            for (const button of document.querySelectorAll('.command button')) button.remove();
            const shown = [...document.querySelectorAll(entries)].map((node) => node.innerText);
            const ids = shown.map((text) => text.match(/gemm\\/\\S+|total of \\w+/)[0]);
            const words = shown.flatMap((all, i) => all.split(/\\s+/).map((w) => [ids[i], w]));
            return [words.length, words.filter(([id, word]) => {
              view.search = `${id} ${word}`;
              return !eval(rows).some((row) => row.id === id);
            })];"""
        count, not_found = self.script(code, entries, rows)
        self.assertGreater(count, 20)
        self.assertEqual(not_found, [])

    def test_search_finds_all_text_that_the_page_shows(self):
        first, second = two_cards()
        second["results"][0]["timing"]["cache"] = "cold"
        self.open("report", [first, second, first | {"device": {"name": "Third (256 bits)"}}])
        self.assert_search_finds_every_word("#filters ~ section tbody tr", "chosenRows()")
        for words, found in (
            ("failed", 1),
            ("abababab", 1),
            ("256", 1),
            ("third", 7),
            ("2.50 µs", 1),
        ):
            self.element("search").send_keys(Keys.CONTROL, "a", Keys.NULL, words)
            self.assertEqual(len(self.column("cases", 1)), found, words)

        self.open("history", failing_nights(), "--by", "commit", code=1)
        self.assert_search_finds_every_word("#changes tbody tr", "chosenSeries()")
        self.element("search").send_keys("zeros")
        self.assertEqual(self.texts("#times h3"), ["gemm/b/fast"])

    def test_no_match_says_so_in_every_section_and_offers_the_way_back(self):
        for command, reports, code in ("report", two_cards(), 0), ("history", failing_nights(), 1):
            self.open(command, reports, code=code)
            before = self.texts("#filters ~ section")
            self.element("search").send_keys("xyzzy")
            for text in filter(None, self.texts("#filters ~ section")):
                self.assertIn("No case matches.", text)
            self.find(".no-match button").click()
            self.assertEqual(self.texts("#filters ~ section"), before)
            self.assertEqual(self.element("search").get_property("value"), "")

    def test_a_history_names_the_commit_and_a_failure_has_its_cause_and_command(self):
        for width in PHONE, DESKTOP:
            self.open("history", failing_nights(), "--by", "commit", code=1, width=width)
            self.assertIn(
                "It began at c12, driver Mesa git-12; also at c20", self.texts(".finding")[0]
            )
            self.assert_in_sight(".finding")
            self.browser.find_element(By.LINK_TEXT, "1 case with a failure").click()
            self.assert_in_sight("#failures pre")
            self.assertEqual(self.texts("#failures pre"), [f"zeros {HOSTILE}"])
            self.assertEqual(self.texts("#failures code"), ["onegpu-bench gemm --seed 29"])
            self.find("#changes summary").click()
            self.assertEqual(
                self.texts("#changes details[open] code"), ["onegpu-bench gemm --seed 20"]
            )
            self.assertEqual((self.texts("#times .setup"), self.texts("img")), ([], []))

    def test_a_hot_time_and_a_cold_one_have_no_speed_up(self):
        ours = report(result("a", 10), result("b", 10))
        theirs = report(result("a", 90, cache="cold"), result("b", 20), device="Vendor")
        self.open("report", [ours, theirs])
        self.assertEqual(self.column("cases", 4), ["none", "0.500×"])
        self.assertIn("0.500×\nover 1 case", self.texts("#summary td"))
        self.choose("measure", "speed against the reference")
        self.assertEqual(self.texts("#cases td:nth-child(3)"), ["none\ncold", "0.500×"])

    def test_a_models_totals_stand_side_by_side(self):
        slow, fast = (result("a", us, count=2, tags=["<b>", "tokens=4"]) for us in (100, 50))
        self.open("report", [report(slow), report(fast, device="Other")])
        self.assertEqual(self.texts("#totals th")[0], "<b>, tokens=4")
        self.assertEqual(self.column("totals", 2)[:3], ["200 us", "", "20000"])
        self.assertEqual(self.column("totals", 3)[:3], ["100 us", "2.00x", "40000"])

    def test_an_unchecked_result_has_no_vote_on_digests(self):
        ours = report(result("a", mode="deterministic"))
        unchecked = result("a", mode="deterministic", status="unverified", digest="22")
        self.open("report", [ours, ours, *[report(unchecked, device="Vendor")] * 3])
        self.assertEqual(self.texts("#digests td")[1:], ["= 0f0f0f0f"] * 2 + ["unverified"] * 3)
        self.assertEqual(self.texts(".bad"), [])
