"""The page in Chromium, where that is installed."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import verify

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from a file, offline. It may ask for nothing else, and cause no message."""
    context, path, events = browser.new_context(offline=True, viewport=DESKTOP), tmp_path / "report.html", []
    page = context.new_page()
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert events == [path.as_uri()]


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_the_papers_report(opened, whole):
    page = opened(whole)
    for part in ("h1", ".counts", "#assumed h2", "#unstated h2"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.images.length > 7 && [...document.images].every(image => image.naturalWidth)")
    above, below = (page.locator(".shown mfrac").first.locator("> *").nth(i).bounding_box() for i in (0, 1))
    assert above["y"] < below["y"] - 5
    assert overflow(page) <= 0
    page.check("#everything")
    page.set_viewport_size(PHONE)
    assert overflow(page) <= 0


def test_a_users_report(opened, mine):
    page, first = opened(verify.report(mine)), mine.results[0]
    claim = page.locator("article").first
    assert claim.locator("h3").inner_text() == first.title
    page.locator(".lanes a").first.click()
    assert page.locator(":target .id").first.inner_text() == first.id

    expect(claim.locator(".steps")).to_be_hidden()
    claim.locator(".proof summary").click()
    expect(claim.locator(".steps")).to_be_visible()

    page.set_viewport_size(PHONE)
    assert overflow(page) <= 0

    page.emulate_media(media="print")
    expect(page.locator(".counterexample pre")).to_be_visible()
    expect(page.locator(".proof").nth(1)).to_be_hidden()
    assert page.pdf().startswith(b"%PDF")
