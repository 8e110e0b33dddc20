"""Markdown with TeX in it, as HTML and MathML that need no script and no network."""

import re
import unicodedata
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The converter also passes on links and styles, which a student must not put in the page.
_ATTRIBUTES = re.compile(
    r"accent(under)?|columnalign|display(style)?|fence|form|largeop|linethickness|mathvariant"
    r"|movablelimits|separator|stretchy"
)
_BRACKETS = re.compile(r"(`+[^`]*`+|\\\\)|\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)
_INLINE_DATA = re.compile(r"data:[\w/+.-]*;base64,[\w+/=]+")
_TEXT_WITH_FORMULAS = re.compile(r"\\text\{[^{}$]*(\$[^{}$]+\$[^{}$]*)+\}")
_BARE_LETTER = re.compile(r"(\\math[a-z]+)\s+(\w)")  # without braces it would lose its font
_STROKE = "\N{BIG SOLIDUS}"  # the converter's \not, which a browser may not draw
_LONGEST_FORMULA = 5_000  # characters


def html(text: str, *, is_trusted: bool = False) -> str:
    """Unless the text is the instructor's, its tags, links and images stay as they were typed."""
    parser = MarkdownIt("commonmark", {"html": is_trusted, "breaks": not is_trusted})
    parser.enable("table")
    if not is_trusted:
        parser.disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda tex: _formula(tex, {"display_mode": True}))
    text = _TEXT_WITH_FORMULAS.sub(_in_pieces, without_data(text))
    tokens = parser.parse(_BRACKETS.sub(_with_dollars, text))
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h4"  # below the page's own headings
    return str(parser.renderer.render(tokens, parser.options, {}))


def without_data(text: str) -> str:
    """Colab pastes a picture into the text itself."""
    return _INLINE_DATA.sub("pasted picture", text)


def _in_pieces(found: re.Match[str]) -> str:
    return re.sub(r"\$([^$]+)\$", r"}\1\\text{", found[0])


def _with_dollars(found: re.Match[str]) -> str:
    return found[1] or (f"${found[2].strip()}$" if found[2] else f"$${found[3]}$$")


def _formula(tex: str, options: dict[str, Any]) -> str:
    typed = f"<code>{escape(tex)}</code>"
    # A macro can be made to expand without end.
    if len(tex) > _LONGEST_FORMULA or re.search(r"\\(def|(re)?new|Declare)", tex):
        return typed
    # The converter would drop what is unfinished, or follows a percent sign.
    if (bare := re.sub(r"\\.", "", tex)).count("{") != bare.count("}") or "%" in bare:
        return typed
    try:
        display = "block" if options["display_mode"] else "inline"
        aligned = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex)
        formula = convert_to_element(_BARE_LETTER.sub(r"\1{\2}", aligned), display=display)
        _strike_through(formula)
        # Chromium draws no enclosure, so what was crossed out would stand.
        return typed if formula.findall(".//menclose") else _markup(formula)
    except Exception:  # the converter's errors have no common base
        return typed


def _strike_through(formula: Element) -> None:
    """Join each stroke to the symbol after it."""
    symbols = (element for element in formula.iter() if element.text)
    for stroke in symbols:
        if unescape(stroke.text or "") == _STROKE:
            symbol, stroke.text = next(symbols), ""
            struck = unescape(symbol.text or "").replace("\N{MODELS}", "\N{TRUE}")
            symbol.text = unicodedata.normalize(
                "NFC", struck + "\N{COMBINING LONG SOLIDUS OVERLAY}"
            )


def _markup(element: Element) -> str:
    """Written out here, because the converter's own output does not escape what \\text holds."""
    tag = element.tag if re.fullmatch(r"m[a-z]+", element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.items()
        if _ATTRIBUTES.fullmatch(name) or (name == "width" and re.fullmatch(r"[\d.]{1,5}em", value))
    )
    inner = escape(unescape(element.text or "")) + "".join(map(_markup, element))
    return f"<{tag}{attributes}>{inner}</{tag}>"
