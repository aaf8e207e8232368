"""Times a reader's actions on the page of 8 made-up devices with 6,000 cases. It is no test.

From this folder: PYTHONPATH=../scripts /usr/bin/python3 time_actions.py
"""

import statistics

from browser import PageTest
from made_up_cards import many_cards

ACTIONS = {
    "search that keeps all": "{search: 'm'}",
    "search": "{search: 'k=128'}",
    "filter": "{mode: 'fast'}",
    "measure": "{measure: 'speed'}",
    "sort by speed": "{sort: 'relative'}",
    "sort by id": "{sort: 'case'}",
    "turn the page": "{page: 3}",
    "reference": "{reference: 1}",
    "roofline": "{roofline: 1}",
    "sweep": "{sweep: chosenSweeps()[900][0].title}",
}
RESET = "Object.fromEntries(Object.entries(page.parts).map(([part, {usual}]) => [part, usual]))"


def milliseconds(browser, values):
    """From the change until its frame has been drawn."""
    return browser.execute_async_script(
        f"const start = performance.now(); change({values}); requestAnimationFrame("
        "() => setTimeout(() => arguments[0](performance.now() - start)))"
    )


def main():
    PageTest.setUpClass()
    page = PageTest()
    page.setUp()
    try:
        page.open("report", many_cards(8, 6000))
        print(f"{page.script('return performance.now()'):5.0f} ms  loading")
        for name, values in ACTIONS.items():
            times = []
            for _ in range(5):
                times.append(milliseconds(page.browser, values))
                milliseconds(page.browser, RESET)
            print(f"{statistics.median(times):5.0f} ms  {name}")
    finally:
        page.doCleanups()
        PageTest.doClassCleanups()


if __name__ == "__main__":
    main()
