"""Mathematics is typeset, and the rest of a student's text stays text."""

import pytest
from bs4 import BeautifulSoup

from classroom import typeset


def parsed(text):
    return BeautifulSoup(typeset.html(text), "html.parser")


def test_an_unfinished_formula_is_shown_as_typed():
    assert parsed(r"$\frac{1$").code.text == r"\frac{1"


@pytest.mark.parametrize(
    "form", ["${}$", "$${}$$", r"\({}\)", r"\[{}\]", "\\begin{{align}}\n{}\n\\end{{align}}"]
)
def test_each_way_to_write_a_formula(form):
    page = parsed(form.format(r"2^n < \alpha"))
    assert page.math.msup.text == "2n"
    assert "<\N{GREEK SMALL LETTER ALPHA}" in page.math.text


@pytest.mark.parametrize(
    "text",
    [
        "<script>word</script>",
        "[word](https://example.org) ![word](a.png) <https://example.org>",
        r"$\text{<img src=word>}$",
        r"$\text{&#x3C;img src=word&#x3E;}$",
        r"$\href{https://example.org}{word}$ $\style{position:fixed}{word}$",
        r"$\frac{<b>word$ $word^$",
        r"$\def\a{\a\a}\a word$",
    ],
)
def test_a_student_adds_no_markup(text):
    page = parsed(text)
    assert "word" in page.text
    for tag in page.find_all():
        assert tag.name in ("p", "span", "code") or tag.name.startswith("m")
        assert not {"href", "src", "style"} & set(tag.attrs)


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"w \not\models f", "w\N{NOT TRUE}f"),
        (r"a \not= b \not{<} c", "a\N{NOT EQUAL TO}b\N{NOT LESS-THAN}c"),
        (r"\mathbf F", "\N{MATHEMATICAL BOLD CAPITAL F}"),
        (r"\text{if $j$ works}", "if j works"),
        (r"a \not", r"a \not"),
        (r"\cancel{x}", r"\cancel{x}"),
        ("n % 2 = 1", "n % 2 = 1"),
    ],
)
def test_a_formula_loses_none_of_its_meaning(tex, shown):
    assert " ".join(parsed(f"${tex}$").text.split()) == shown
