"""The size of a run's page, and the time that Chromium takes to open it. Needs playwright."""

import argparse
import shutil
import statistics
from pathlib import Path

from playwright.sync_api import sync_playwright

from opconform.reports import html, loading

_OPENINGS = 5
# The second frame begins once the first has been drawn.
_DRAWN = """() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(
    () => done(performance.now()))))"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default="opconform-out")
    folder = parser.parse_args().folder.absolute()
    report, path = loading.load(folder / "report.json"), folder / "report.html"
    path.write_text(html.render(report, folder), encoding="utf-8")
    milliseconds = []
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium)
        for _ in range(_OPENINGS):
            page = browser.new_page()
            page.goto(path.as_uri())
            milliseconds.append(page.evaluate(_DRAWN))
            page.close()
    print(f"{len(report.results):,} results and {len(report.findings):,} findings")
    print(f"{path.stat().st_size / 1e6:.2f} MB, drawn in {statistics.median(milliseconds):.0f} ms")


if __name__ == "__main__":
    main()
