"""A deck for each chapter, cut from the chapter's page. `slides.js` splits what is too long."""

import html
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import takewhile
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from uhatbook.site.notebooks import label_of

_PROSE = "p, ul, ol, table, .math, .pst-scrollable-table-container, [class*=highlight-]"
_STATEMENT = ".uhat-box:not(.uhat-predict, .uhat-remark)"
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?![a-z])")
_NEXT_SENTENCE = ' </span><span class="sentence">'
_HOW_TO_TYPE = re.compile(
    r'<span class="sentence">(If you answer in code|You can type).*', re.DOTALL
)
_WIDE = 2.1  # a figure this many times as wide as it is high has its caption below, not beside
_PAGE = """<!DOCTYPE html>
<html lang="en" class="print-pdf">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../_static/fonts.css">
<link rel="stylesheet" href="../_static/reveal.css">
<link rel="stylesheet" href="../_static/slides.css">
<script src="../_static/slides.js"></script>
<script defer src="../_static/reveal.js"></script>
<script defer src="../_static/mathjax/tex-chtml.js"></script>
</head>
<body class="mathjax_ignore" aria-busy="true"><main class="reveal"><div class="slides">
{slides}
</div></main></body>
</html>
"""


def deck_of(page: str) -> str | None:
    """Where a page's deck is in the site. Only a numbered chapter has one."""
    folder, name = posixpath.split(page)
    return f"slides/{name}.html" if folder == "notebooks" and label_of(name).isdigit() else None


def _slide(kind: str, heading: str, body: Iterable[object]) -> str:
    return (
        f'<section class="{kind}"><div class="slide"><h2>{heading}</h2>'
        f'<div class="body">{"".join(map(str, body))}</div></div></section>'
    )


def _in_sentences(block: Tag) -> str:
    """A paragraph with each sentence in a span, which may go to the next slide."""
    if block.name != "p":
        return str(block)
    parts, before = [], "x"
    for part in block.children:
        if isinstance(part, Tag):
            parts.append(str(part))
        else:  # the full stop may be the last character of the formula or the phrase before
            text = _SENTENCE_END.sub(_NEXT_SENTENCE, before + html.escape(str(part)))
            parts.append(text[1:])
        before = "." if part.get_text().endswith(".") else "x"
    return f'<p><span class="sentence">{"".join(parts)}</span></p>'


def _prose(parent: Tag) -> list[str]:
    return [_in_sentences(b) for b in parent.find_all(recursive=False) if b.css.match(_PROSE)]


def _opening(chapter: Tag) -> str:
    """As far as the chapter's aims. What follows them is about using the page."""
    blocks = _prose(chapter)
    ends = (k for k, block in enumerate(blocks, start=1) if "By the end" in block)
    return _slide("opening", "The question", blocks[: next(ends, None)])


def _steps(steps: Tag) -> Iterator[str]:
    widget = steps.find_parent(class_="uhat-widget")
    assert widget
    title = json.loads(str(widget["data-spec"]))["title"]
    heading = html.escape(title[:1].upper() + title[1:])
    figures = steps.select(".uhat-step")
    for k, figure in enumerate(figures, start=1):
        picture, caption = figure.select("svg")[0], figure.select("figcaption")[0]
        width, height = map(float, str(picture["viewbox"]).split()[2:])
        del picture["style"]
        count = f"<small>Step {k} of {len(figures)}</small>" * (len(figures) > 1)
        body = [picture, f"<p>{count}{caption.decode_contents()}</p>"]
        yield _slide("step wide" if width > _WIDE * height else "step", heading, body)


def _statement(box: Tag) -> str:
    box = copy(box)
    name = box.select("strong")[0].extract().decode_contents().removesuffix(".")
    return _slide("statement", name, _prose(box.select_one(":scope > div") or box))


def _is_an_aside(block: Tag) -> bool:
    return block.name == "details" and "proof" not in block.select("summary")[0].text.lower()


def _proof_idea(first: Tag) -> str:
    """It runs on to the folded proof, and keeps the tables that its cells compute."""
    after = (block for block in first.find_next_siblings() if not _is_an_aside(block))
    rest = takewhile(lambda block: block.css.match(f"{_PROSE}, .cell"), after)
    first = copy(first)
    name = first.select("strong")[0].extract().get_text().removesuffix(".")
    body = [_in_sentences(first)]
    for block in rest:
        if not block.css.match(".cell"):
            body.append(_in_sentences(block))
        elif shown := block.select(".cell_output :is(table, pre)"):
            body += map(str, shown)
        else:
            break
    return _slide("proof", name, body)


def _for_the_room(chapter: Tag) -> Tag | None:
    """The first exercise that is not to write a function, or failing that the first of all."""
    exercises = chapter.select(".uhat-exercise")
    on_paper = (e for e in exercises if not re.search(r"\b(def|lambda)\b", _code(e)))
    return next(on_paper, exercises[0] if exercises else None)


def _code(exercise: Tag) -> str:
    return " ".join(cell.get_text() for cell in exercise.select(".cell_input"))


def _question(exercise: Tag) -> Iterator[str]:
    number = exercise.select(".uhat-kicker")[0].get_text().split(" · ")[0].lower()
    task = [_HOW_TO_TYPE.sub("</p>", block) for block in _prose(exercise)]
    yield _slide("room", f"A question for the room ({number})", task)
    yield _slide("answer", f"Solution to {number}", _prose(exercise.select("details")[-1]))


def deck(body: str, page: str) -> str:
    """The deck for a chapter's HTML. Its slides come in the chapter's own order."""
    chapter = BeautifulSoup(body, "html.parser").select("section")[0]
    for unseen in chapter.select(".headerlink, .uhat-time, script, style"):
        unseen.decompose()
    for link in chapter.select("a[href]"):
        if not re.match(r"\w+:", target := str(link["href"])):
            own = f"{posixpath.basename(page)}.html" if target.startswith("#") else ""
            link["href"] = f"../{posixpath.dirname(page)}/{own}{target}"
    title = chapter.select("h1")[0]
    keys = "Arrow keys turn the slides, F fills the screen, and Esc shows them all."
    cover = f'<p><a href="../{page}.html">Read the chapter</a></p><p class="keys">{keys}</p>'
    slides = [
        _slide("cover", title.decode_contents(), [cover]),
        _opening(chapter),
    ]
    exercise = _for_the_room(chapter)
    for part in chapter.select(f".uhat-steps, {_STATEMENT}, p:has(> strong), section"):
        if part.find_parent("details"):
            continue
        if part is exercise:
            slides += _question(part)
        elif part.css.match(".uhat-steps"):
            slides += _steps(part)
        elif part.css.match(_STATEMENT):
            slides.append(_statement(part))
        elif part.name == "p" and part.get_text().startswith(("Proof idea.", "Proof.")):
            slides.append(_proof_idea(part))
        elif part.get("id") == "what-we-now-know":
            slides.append(_slide("summary", "What we now know", _prose(part)))
    return _PAGE.format(title=html.escape(f"{title.get_text()} (slides)"), slides="\n".join(slides))


def write_deck(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if name := deck_of(page):
        file = Path(app.outdir, name)
        file.parent.mkdir(exist_ok=True)
        file.write_text(deck(context["body"], page), "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", write_deck)
