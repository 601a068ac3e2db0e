"""The HTML report, in Chromium."""

import pytest
from browser import show, start_browser
from made_logs import BUG, GREEN, RED, ROUNDING, SOURCE_OF_RED, mismatch, pytest_log
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

MIXED = pytest_log(
    {
        "test_sin_float16": ROUNDING,
        "test_cos_float16": mismatch(0.9),
        "test_matmul[float32]": BUG,
        "test_load": "OSError: no weights",
    }
)


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def page(nearmiss, browser):
    def open_report(log, *arguments, **display):
        done = nearmiss("-f", "html", "-o", "report.html", *arguments, "-", stdin=log.encode())
        assert done.returncode == 0, done.stderr
        show(browser, nearmiss.folder / "report.html", **display)
        return browser

    return open_report


def one(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def listed(browser, selector="#tests details"):
    entries = browser.find_elements(By.CSS_SELECTOR, selector + " > summary code")
    return [entry.text.split("::")[-1] for entry in entries if entry.is_displayed()]


def test_filters_narrow_the_list_together(page):
    browser = page(MIXED)
    assert len(listed(browser)) == 4
    Select(one(browser, "[name=verdict]")).select_by_visible_text("Likely bug")
    assert sorted(listed(browser)) == ["test_cos_float16", "test_matmul[float32]"]
    Select(one(browser, "[name=dtype]")).select_by_visible_text("f16")
    assert listed(browser) == ["test_cos_float16"]
    assert one(browser, "output").text == "1 of 4 tests"


def test_several_platforms_get_a_matrix_and_a_filter(page, nearmiss):
    (nearmiss.folder / "a.log").write_text(RED)
    (nearmiss.folder / "b.log").write_text(GREEN)
    labels = ["--platform", "mac", "a.log", "--platform", "arm", "b.log", "--platform", "gpu"]
    browser = page(MIXED, *labels)
    assert "1 passed" in one(browser, "table").text
    Select(one(browser, "[name=platform]")).select_by_visible_text("mac")
    assert sorted(listed(browser)) == ["test_matmul[float16]", "test_sin_float16"]


def test_the_search_reads_names_and_messages(page):
    browser = page(MIXED)
    one(browser, "[name=search]").send_keys("NO weights")
    assert listed(browser) == ["test_load"]
    one(browser, "[name=search]").send_keys(" zebra")
    assert listed(browser) == [] and one(browser, "#nothing").is_displayed()


def test_a_point_leads_to_its_test_even_past_a_filter(page):
    browser = page(MIXED)
    one(browser, "[name=search]").send_keys("weights")
    one(browser, ".point.rounding path").click()
    WebDriverWait(browser, 10).until(lambda _: listed(browser, "[open]") == ["test_sin_float16"])
    assert "rtol=5e-3" in one(browser, "[open] .advice").text


def test_a_point_is_reached_from_the_keyboard(page):
    browser = page(MIXED)
    one(browser, "body").send_keys(Keys.TAB)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    WebDriverWait(browser, 10).until(
        lambda _: browser.switch_to.active_element.tag_name == "summary"
    )
    assert listed(browser, "[open]") == ["test_cos_float16"]


def test_without_scripts_every_test_can_be_read(page):
    browser = page(MIXED, scripts=False)
    assert len(listed(browser)) == 4 and not one(browser, "#filters").is_displayed()
    one(browser, ".point.suspect path").click()
    assert listed(browser, "[open]") == ["test_cos_float16"]


MARKUP = "</code></script></title><img/src=x/onerror=document.title=1>\"'&amp;"


def test_markup_in_a_log_stays_text(page, nearmiss):
    (nearmiss.folder / "a.log").write_text(RED)
    log = pytest_log({f"test_sin_float16[{MARKUP}]": ROUNDING, "test_x": f"ValueError: {MARKUP}"})
    browser = page(log, "--platform", "mac", "a.log", "--platform", MARKUP)
    assert f"test_sin_float16[{MARKUP}]" in listed(browser)
    assert browser.find_elements(By.CSS_SELECTOR, "img, [onerror]") == []
    assert len(browser.find_elements(By.TAG_NAME, "script")) == 1
    Select(one(browser, "[name=platform]")).select_by_visible_text(MARKUP)
    assert len(listed(browser)) == 2


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_button_copies_the_patch_as_it_is(page, nearmiss, ending):
    (nearmiss.folder / "tests").mkdir()
    source = SOURCE_OF_RED.replace("\n\n", "\n\t# <b>\n").replace("\n", ending)
    (nearmiss.folder / "tests/test_ops.py").write_bytes(source.encode())
    browser = page(RED, "--root", ".")
    assert "covers 1 of the 2 failures" in one(browser, "main").text
    browser.execute_script("navigator.clipboard.writeText = async (it) => { window.copied = it; }")
    one(browser, "#copy").click()
    patch = nearmiss("fix", "-", stdin=RED.encode()).stdout
    assert browser.execute_script("return window.copied") == patch != ""


@pytest.mark.parametrize(
    "log, title",
    [("", "No test output was found."), (GREEN, "No test failed; 3 passed."), (MIXED, "4 tests")],
)
def test_it_fits_a_phone_and_loads_nothing(page, log, title):
    browser = page(log, width=360, scheme="dark")
    assert one(browser, "h1").text.startswith(title)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert one(browser, "body").value_of_css_property("background-color") == "rgba(18, 22, 28, 1)"


def test_the_last_of_many_tests_can_be_found(page):
    browser = page(pytest_log({f"test_sin_float16[{n}]": ROUNDING for n in range(1000)}))
    one(browser, "[name=search]").send_keys("[999]")
    assert one(browser, "output").text == "1 of 1000 tests"
