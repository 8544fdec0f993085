import pytest

from keyaudit import estimate
from keyaudit.learn import COURSE

BAR_WIDTHS = "[...document.querySelectorAll('.bars rect + rect')].map(r => r.getBBox().width)"


def open_meter(browser, address):
    browser.open(f"{address}/meter")
    browser.until("document.activeElement.id == 'typed'")


def test_four_bars_and_the_parts_move_as_one_types(browser, address):
    open_meter(browser, address)
    browser.press(*"hello")
    browser.until_shown("23.5 bits")
    before = browser.value(BAR_WIDTHS)
    browser.press(*"Zebra1987")
    browser.until_shown(f"{estimate('helloZebra1987').charset_bits:.1f} bits")
    after = browser.value(BAR_WIDTHS)
    assert [new > old for old, new in zip(before, after, strict=True)] == [True] * 4
    assert "1987" in browser.value("document.querySelector('table').innerText")
    browser.press("Tab", " ")
    browser.until("!document.querySelector('.result').innerText.includes('1987')")
    assert browser.value("typed.type") == "password"


def test_typed_markup_stays_text_and_nothing_is_kept(browser, address):
    markup = "<img src=x onerror=document.title=1>"
    open_meter(browser, address)
    browser.press(*markup)
    browser.until_shown(f"{8 * len(markup)}.0 bits")
    pieces = "[...document.querySelectorAll('td:first-child')].map(cell => cell.innerText).join('')"
    assert browser.value(pieces).startswith("<img")
    assert browser.value("document.images.length") == 0
    kept = "[localStorage.length, sessionStorage.length, document.cookie, location.search]"
    assert browser.value(kept) == [0, 0, "", ""]


def test_a_slider_redraws_the_curve(browser, address):
    line = "document.querySelector('.plot .pen-0').getAttribute('d')"
    browser.open(f"{address}/curve")
    browser.until_shown("min-entropy")
    before = browser.value(line)
    browser.value("document.getElementById('bits').focus()")
    browser.press("Tab", "Home", "Tab", "Home")
    browser.until(f"{BAR_WIDTHS}[0] == {BAR_WIDTHS}[3]")  # A perfect key's entropies agree.
    assert browser.value(line) != before


def test_a_lesson_works_by_keyboard_alone(browser, address):
    browser.open(f"{address}/lessons/tokens")
    assert "as even as" not in browser.value("document.body.innerText")
    browser.press(*["Tab"] * 5, "Enter")
    browser.until_shown("NOT QUITE")
    browser.press("Tab", "Enter", "d")
    browser.until_shown("RIGHT")
    browser.press("Tab", "Enter", "Tab", "Enter")
    browser.until("document.querySelector('.result').innerText.startsWith('PREDICTED')")
    browser.press("Tab", "Enter")
    browser.until("location.pathname == '/lessons/passphrases'")


@pytest.mark.parametrize(("width", "least_font"), [(360, 16), (1280, 20)])
def test_every_lesson_fits_the_screen(browser, address, width, least_font):
    for topic in COURSE:
        browser.open(f"{address}/lessons/{topic.name}", width)
        browser.value("document.querySelectorAll('[hidden]').forEach(e => e.hidden = false)")
        assert browser.value("document.documentElement.scrollWidth") <= width
        assert browser.value("parseFloat(getComputedStyle(document.body).fontSize)") >= least_font
