"""The helpers that every notebook output is built with."""

from xml.etree import ElementTree

import pytest

from gametree.view import html

MARKUP = """<i class="x">Tom & 'Jerry'</i>"""


@pytest.mark.parametrize("compact", [False, True])
def test_text_stays_text_wherever_it_is_put(compact):
    rows = [[MARKUP, html.Cell(MARKUP, tooltip=MARKUP)]]
    table = html.table([MARKUP, MARKUP], rows, compact=compact)
    page = ElementTree.fromstring(html.panel(MARKUP, table, html.tag("pre", MARKUP), title=MARKUP))
    assert list(page.itertext()) == [MARKUP] * 7
    assert page.find(".//td").get("title") == MARKUP
    assert "mathjax_ignore" in page.get("class")


def test_the_names_are_the_headings_of_their_rows():
    table = html.table(["", "agent", "score"], [["1", "Ada", "50%"]], name_column=1)
    row = ElementTree.fromstring(table).find(".//tbody/tr")
    assert [cell.tag for cell in row] == ["td", "th", "td"]


def test_an_image_holds_its_own_data():
    markup = html.image(b"abc", "image/png", alt=MARKUP)
    image = ElementTree.fromstring(f"{markup}</img>")
    assert (image.get("src"), image.get("alt")) == ("data:image/png;base64,YWJj", MARKUP)
