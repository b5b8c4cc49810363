"""Reads a dashboard as a user does, in Chromium or in the FEATURE_AUDIT_TEST_BROWSER."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pandas as pd
import pytest

PROGRAM = os.environ.get("FEATURE_AUDIT_TEST_BROWSER", "chromium")
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}

only_chromium = pytest.mark.skipif(
    "firefox" in PROGRAM, reason="Playwright cannot do this in a stock Firefox"
)


@contextmanager
def launched():
    if not (program := shutil.which(PROGRAM) or shutil.which(f"{PROGRAM}-browser")):
        pytest.skip(f"{PROGRAM} is not on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        if "firefox" in PROGRAM:
            browser = playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


class Reader:
    """One tab. `complaints` gathers every request, dialog, warning and script error."""

    def __init__(self, browser, **options):
        self.page = browser.new_page(viewport=DESKTOP, **options)
        self.page.set_default_timeout(15_000)
        self.complaints = []
        note = self.complaints.append
        self.page.on(
            "request", lambda sent: sent.url.startswith(("file:", "blob:", "data:")) or note(sent.url)
        )
        self.page.on("console", lambda message: note(message.text))
        self.page.on("pageerror", lambda error: note(str(error)))
        self.page.on("dialog", lambda dialog: (note(dialog.message), dialog.dismiss()))

    def open(self, file, model=None, feature=None, version="default", size=DESKTOP):
        keys = {"model": model, "version": version, "dataset": "default"} if model else {}
        keys |= {"feature": feature} if feature else {}
        return self.follow(file, urlencode(keys), size)

    def follow(self, file, link, size=DESKTOP):
        """Loading is the slow part, so a link into the open page is followed within it."""
        if link and self.page.url.startswith(file.as_uri()) and self.page.viewport_size == size:
            self.page.evaluate("link => { location.hash = link; }", link)
        else:
            self.page.goto("about:blank")
            self.page.set_viewport_size(size)
            self.page.goto(f"{file.as_uri()}#{link}")
        return self.settle()

    def settle(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        self.page.wait_for_selector("main[aria-busy=false]")
        return self

    def link(self):
        """The page itself is asked, since Playwright hears of a new address only later."""
        return self.page.evaluate("location.hash.slice(1)")

    def find(self, selector):
        return self.page.locator(selector).locator("visible=true")

    def click(self, selector):
        self.find(selector).first.click()
        return self.settle()

    def back(self):
        self.page.evaluate("new Promise((done) => { onhashchange = () => done(); history.back(); })")
        return self.settle()

    def text(self, selector="main"):
        return " ".join(" ".join(self.find(selector).all_inner_texts()).split())

    def texts(self, selector):
        return self.find(selector).all_text_contents()

    def charts(self):
        return self.find("figure:has(svg)").evaluate_all("all => all.map((figure) => figure.dataset.chart)")

    def marks(self, chart, kind):
        """What Vega drew: each mark's row, its colour, and its place in the window."""
        marks = self.find(f"[data-chart={chart}]").locator(f".role-mark.mark-{kind} > *")
        return pd.DataFrame(
            marks.evaluate_all("""all => all.map((mark) => {
                const { x, y, width, height } = mark.getBoundingClientRect();
                const paint = getComputedStyle(mark).fill;
                const place = { left: x, right: x + width, x: x + width / 2, y: y + height / 2 };
                return { ...mark.__data__.datum, ...place, paint };
            })""")
        )

    def names(self, chart):
        """A chart's row labels as drawn, with their lines joined."""
        return (
            self.find(f"[data-chart={chart}] .role-mark.mark-text").last.locator("text").all_text_contents()
        )

    def cpu_seconds(self, action):
        """Those of the page's main thread, which other tests on the machine do not inflate."""
        session = self.page.context.new_cdp_session(self.page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        action()
        metrics = session.send("Performance.getMetrics")["metrics"]
        session.detach()
        return next(round(metric["value"], 2) for metric in metrics if metric["name"] == "TaskDuration")

    def download(self, selector):
        with self.page.expect_download() as started:
            self.find(selector).first.click()
        return started.value.path()

    def pasted(self):
        box = self.page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))")
        box.as_element().press("ControlOrMeta+v")
        return box.evaluate("box => (box.remove(), box.value)")
