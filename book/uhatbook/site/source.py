"""The library's source and tests as pages, and links to a module, a function or a test in them."""

import ast
import inspect
import pkgutil
import shutil
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import ReferenceRole
from sphinx.util.osutil import relative_uri

import uhatlib
from uhatbook.site.tables import fill_in

ROOT = Path(uhatlib.__file__).parents[1]
PAGE = """<section class="uhat-source"><h1>{title}</h1>
<p><a href="{up}../book/reading.html">Reading the library</a> ·
<a href="{up}index.html">All files</a></p>{body}</section>"""


def _page(path: Path) -> str:
    return path.relative_to(ROOT).with_suffix(".html").as_posix()


@cache
def _tests() -> dict[str, tuple[Path, int]]:
    return {
        node.name: (path, node.lineno)
        for path in sorted([*ROOT.glob("tests/**/test_*.py"), *ROOT.glob("book/**/test_*.py")])
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef)
    }


def address(name: str, page: str = "book/") -> str:
    """Of a test, or of a name such as `ltl.semantics.witness`, from that page."""
    if name in _tests():
        path, line = _tests()[name]
    else:
        found = pkgutil.resolve_name(name if ":" in name else f"uhatlib.{name}")
        found = inspect.unwrap(getattr(found, "fget", getattr(found, "func", found)))
        path, line = Path(inspect.getfile(found)), inspect.getsourcelines(found)[1]
    return relative_uri(page, f"source/{_page(path)}") + (f"#L-{line}" if line else "")


class SourceRole(ReferenceRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        try:
            uri = address(self.target, self.env.docname)
        except (AttributeError, ImportError) as error:
            raise ExtensionError(f"{self.env.docname}: there is no {self.target}") from error
        title = self.title.rpartition(":")[2]  # a chapter's function, without its long path
        return [nodes.reference("", "", nodes.literal("", title), refuri=uri)], []


def link_from_api(domain: str, info: dict[str, str]) -> str | None:
    name = f"{info['module']}.{info['fullname']}".removeprefix("uhatlib.")
    try:
        return address(name, "book/api/")
    except (AttributeError, ImportError, OSError, TypeError, ValueError):
        return None  # a field or a constant, which has no lines of its own


def collect_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    shutil.rmtree(Path(app.outdir, "source"), ignore_errors=True)
    sidebars: dict[int, str] = {}

    def page(name: str, title: str, body: str) -> tuple[str, dict[str, Any], str]:
        body = PAGE.format(title=escape(title), body=body, up="../" * name.count("/"))
        context = {"title": escape(title), "body": body, "uhat_sidebars": sidebars}
        return f"source/{name.removesuffix('.html')}", context, "page.html"

    figures = [*ROOT.glob("book/uhatbook/figures/*.py"), *ROOT.glob("book/**/figures.py")]
    library = sorted(
        [*ROOT.glob("uhatlib/**/*.py"), *figures, *ROOT.glob("book/uhatbook/**/simulator.py")],
        key=lambda path: (path.parent, path.name),
    )
    # Not every test: those of the exercises and assignments give answers away.
    cited = "".join(path.read_text("utf-8") for path in Path(app.srcdir).glob("book/*.md"))
    cited = fill_in(cited, Path(app.srcdir))
    tests = {path for name, (path, _) in _tests().items() if f"{{source}}`{name}`" in cited}
    listing = []
    for path in [*library, *sorted(tests)]:
        text, title = path.read_text("utf-8"), path.relative_to(ROOT).as_posix()
        code = highlight(text, PythonLexer(), HtmlFormatter(linespans="L"))
        yield page(_page(path), title, code)
        job = (ast.get_docstring(ast.parse(text)) or "").partition("\n")[0]
        listing.append(f'<dt><a href="{_page(path)}">{title}</a></dt><dd>{escape(job)}</dd>')
    yield page("index.html", "The source of uhatlib", f"<dl>{''.join(listing)}</dl>")


def dress_page(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: object) -> None:
    """The sidebar is most of a page's cost, and is the same for all source pages of one depth."""
    if (sidebars := context.get("uhat_sidebars")) is None:
        return
    app.add_css_file("source.css", priority=900)
    generate, depth = context["generate_toctree_html"], page.count("/")

    def sidebar(**options: Any) -> str:
        if depth not in sidebars:
            sidebars[depth] = str(generate(**options))
        return sidebars[depth]

    context["generate_toctree_html"] = sidebar


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.linkcode")
    app.connect(
        "config-inited", lambda _, config: setattr(config, "linkcode_resolve", link_from_api)
    )
    app.add_role("source", SourceRole())
    app.connect("html-collect-pages", collect_pages)
    app.connect("html-page-context", dress_page, priority=800)  # after the theme
