"""How long a canton's page takes to open in Chromium: `python -m benchmarks.page RUN`."""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    pages = Path(sys.argv[1]).resolve().glob("cantons/*/priority.html")
    largest = max(pages, key=lambda path: path.stat().st_size)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(largest.as_uri())
        page.wait_for_selector(".tabulator-row")
        page.screenshot()
        seconds = time.perf_counter() - start
        print(f"{page.evaluate('farms.length'):,} farms, drawn after {seconds:.2f} s")
