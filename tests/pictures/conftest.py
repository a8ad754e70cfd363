import os
import shutil

import pytest

# These keep the browser from contacting its maker's servers.
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1200,800"
).split()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    driver = shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("this needs chromium and chromedriver on the PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * is_root:  # Its sandbox does not start as root.
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page's text in the browser. The test fails if the page logs an error."""

    def opened(text):
        (tmp_path / "page.html").write_text(text, encoding="utf-8")
        browser.get((tmp_path / "page.html").as_uri())
        return browser

    yield opened
    assert browser.get_log("browser") == []
