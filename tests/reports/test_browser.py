"""The page in Chromium and in Firefox, where they are installed. They open only the test's own files."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from playwright.sync_api import sync_playwright

import verify

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DESKTOP, PHONE, A4 = (1280, 800), (390, 844), (680, 1000)
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
UNFOLD = "all('details').forEach(one => one.open = true)"
# Whatever is wider than the box that clips it, or than the screen.
CUT_OFF = """all('body *').filter(e => !e.closest('math, svg') && e.clientWidth && e.scrollWidth > e.clientWidth + 2
    && (getComputedStyle(e).overflowX != 'visible' || box(e).left + e.scrollWidth > innerWidth + 1))
    .map(e => e.closest('[id]')?.id + ': ' + e.textContent.slice(0, 60))"""
HELPERS = """const all = s => [...document.querySelectorAll(s)], one = s => all(s)[0];
    const box = e => e.getBoundingClientRect();
    const seen = e => e.checkVisibility() && box(e).top >= 0 && box(e).bottom <= innerHeight;
    const copied = e => (getSelection().selectAllChildren(e), getSelection().toString().trim());"""
pytestmark = pytest.mark.slow


@dataclass(frozen=True)
class Browser:
    """What the tests need of both."""

    visit: object
    resize: object
    run: object
    click: object

    def open(self, path, size=DESKTOP):
        self.resize(*size)
        self.visit("about:blank")
        self.visit(path.as_uri())
        assert self.value("document.fonts.ready.then(() => innerWidth)") == size[0]

    def value(self, expression):
        return self.run(f"{HELPERS} return ({expression});")


@contextmanager
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_CHROMIUM).new_page(offline=True)
        yield page


@contextmanager
def firefox(folder):
    """A window cannot be as narrow as a phone, so the page is shown in a frame."""
    if not FIREFOX:
        pytest.skip("Firefox is not on PATH")
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        bin=FIREFOX, port=0, headless=True, prefs=QUIET_FIREFOX, gecko_log=str(folder / "log"), workspace=str(folder)
    )
    size = []

    def visit(url):
        frame = folder / "frame.html"
        frame.write_text(
            f'<body style="margin:0"><iframe src="{url}" width={size[0]} height={size[1]} style="border:0">'
        )
        driver.switch_to_frame()
        driver.navigate(frame.as_uri())
        driver.switch_to_frame(0)

    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=1100)
        yield Browser(
            visit,
            lambda *new: size.__setitem__(slice(None), new),
            lambda script: driver.execute_script(script, sandbox=None),
            lambda selector: driver.find_element("css selector", selector).click(),
        )
    finally:
        driver.cleanup()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if request.param == "firefox":
        with firefox(tmp_path_factory.mktemp("firefox")) as found:
            yield found
    else:
        with chromium() as page:
            yield Browser(
                page.goto,
                lambda width, height: page.set_viewport_size({"width": width, "height": height}),
                lambda script: page.evaluate(f"() => {{ {script} }}"),
                lambda selector: page.locator(selector).first.click(),
            )


@pytest.fixture(scope="module")
def pages(tmp_path_factory, whole, mine):
    folder = tmp_path_factory.mktemp("pages")
    table = verify.table(["-n", "1/n"], vary={"n": ["5e7", "1e30"]}, digits=2)
    for name, html in {"whole": whole, "mine": verify.report(mine), "table": verify.report(table)}.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return {path.stem: path for path in folder.iterdir()}


def test_it_loads_nothing_and_prints_every_statement_whole(pages):
    with chromium() as page:
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.set_viewport_size(dict(zip(("width", "height"), A4, strict=True)))
        page.emulate_media(media="print")
        page.goto(pages["whole"].as_uri())

        def value(expression):
            return page.evaluate(f"() => {{ {HELPERS} return ({expression}); }}")

        assert value("[...new Set(all('.lemma .shown, .table td').map(e => e.checkVisibility()))]") == [True]
        assert not value("all('.proof').some(e => e.checkVisibility())")
        value(UNFOLD)
        assert value(CUT_OFF) == []
        assert value("box(one('td .e')).width") > 0  # a PDF copies what it shows
        page.goto(pages["mine"].as_uri())
        assert value("one('.counterexample pre').checkVisibility()")
        assert page.pdf(format="A4").startswith(b"%PDF")
    assert events == [pages["whole"].as_uri(), pages["mine"].as_uri()]


def test_the_first_screen_answers_and_each_count_leads_to_its_results(browser, pages):
    browser.open(pages["whole"])
    assert browser.value("all('h1, .counts, #against, #unproved, #checked, #contents').map(seen)") == [True] * 6
    assert browser.value("document.images.length > 7 && [...document.images].every(image => image.naturalWidth)")
    browser.click(".counts a.conditional")
    assert browser.value("all(':target li').map(li => seen(li) && li.textContent.includes('Why: '))") == [True] * 8


def test_a_lemma_shows_its_statement_and_leads_back(browser, pages):
    browser.open(pages["whole"])
    browser.click('[id="r1-theorem-3.1.path-mass"] .proof summary')
    browser.click('[id="r1-theorem-3.1.path-mass"] .proof a')
    assert browser.value("seen(one('.lemma:target .shown')) && seen(one('a[href=\"#contents\"]'))")
    browser.click(':target .users a[href="#r1-theorem-3.1.path-mass"]')
    assert browser.value("one(':target').id") == "r1-theorem-3.1.path-mass"


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
@pytest.mark.parametrize("name", ["whole", "mine", "table"])
def test_nothing_is_cut_off(browser, pages, name, size):
    browser.open(pages[name], size)
    browser.value(UNFOLD)
    assert browser.value(CUT_OFF) == []
    both = "all('.wide + .narrow').filter(e => e.checkVisibility() == e.previousElementSibling.checkVisibility())"
    assert browser.value(f"{both}.length") == 0
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")


def test_a_copied_number_is_that_number(browser, pages):
    browser.open(pages["table"])
    copied = browser.value("all('tbody td > div').map(copied)")
    assert list(map(float, copied)) == [5e7, -5e7, 2e-8, 1e30, -1e30, 1e-30]
    assert browser.value("all('.e').every(e => box(e).width == 0) && box(one('.power')).width > 20")


def test_mathematics_is_set_in_the_pages_own_font(browser, pages):
    browser.open(pages["whole"])
    assert browser.value("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert browser.value("(([above, below]) => box(above).bottom <= box(below).top)(one('.shown mfrac').children)")
    cases = "one('[id=\"r1-theorem-5.1\"] mtable')"
    assert browser.value(f"box({cases}.previousElementSibling).height / box({cases}).height") > 0.8


def test_one_box_unfolds_every_proof(browser, pages, mine):
    browser.open(pages["mine"])
    assert browser.value("one('article h3').textContent") == mine.results[0].title
    shown = "[...new Set(all('.steps').map(steps => steps.checkVisibility()))]"
    assert browser.value(shown) == [False]
    browser.click("#everything")
    assert browser.value(shown) == [True]
