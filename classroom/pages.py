"""A feedback page for each student, and one page of all that waits for a mark."""

import re
from html import escape

from classroom import scans, typeset
from classroom.master import Master, Question, role
from classroom.table import Row

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }}
body {{ max-width: 48em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.6em; }}
h2 {{ font-size: 1.15em; margin-top: 1.5em; padding-top: 0.8em; border-top: 1px solid #8886; }}
pre {{ white-space: pre-wrap; padding: 0.7em; background: #8882; }}
math {{ font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }}
math[display=block] {{ margin: 0.6em 0; padding: 0.2em; overflow: auto hidden; }}
mtd[columnalign=left] {{ text-align: left; }}
mtd[columnalign=right] {{ text-align: -webkit-right; }}
body:has(.proofs) {{ max-width: 84em; }}
.proofs {{ display: grid; gap: 0 2em; align-items: start; }}
.proofs > * {{ min-width: 0; }}
aside {{ padding: 0 1em 1em; background: #8881; }}
article {{ border-bottom: 1px solid #8886; padding-bottom: 1em; }}
.work {{ padding-left: 1em; border-left: 3px solid #8886; overflow-x: auto; }}
th, td {{ padding: 0.2em 0.4em; text-align: left; overflow-wrap: normal; }}
figure {{ margin: 1em 0; }}
img {{ max-width: 100%; background: white; }}
iframe {{ width: 100%; height: 80vh; border: 0; }}
@media screen and (min-width: 60em) {{
  .proofs {{ grid-template-columns: 2fr 3fr; }}
  aside {{ position: sticky; top: 0; max-height: 95vh; overflow: auto; }}
}}
</style>
<h1>{title}</h1>
{body}
</html>
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_WITH_SCANS = f"{_POLICY}; img-src 'self' file:; frame-src 'self' file:"
_LONGEST_TEXT = 200_000  # bytes shown of a text file


def file_name(label: str, taken: set[str]) -> str:
    """A name that every file system takes, and that differs from the others in more than case."""
    stem = re.sub(r"[^\w .()-]", "_", label).strip(" .")
    stem = stem.encode()[:150].decode(errors="ignore") or "_"
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} {number}"
    taken.add(name.casefold())
    return f"{name}.html"


def feedback(master: Master, row: Row) -> str:
    waiting = sum(q.points for q in master.questions if q.name in row.unmarked)
    body = f"<p><b>{row.total:g} of {master.points:g} points.</b>"
    body += f" Up to {waiting:g} more wait to be marked." if waiting else ""
    body += f" Graded from {escape(row.submission.file.parts[-1])}, with seed {master.seed}.</p>"
    for note in filter(None, [row.result.fault, *row.result.flags]):
        body += f"<p>{escape(note[0].upper() + note[1:])}.</p>"
    for question in master.questions:
        points = row.points[question.name]
        earned = "not marked yet, out" if points is None else f"{points:g}"
        body += f"\n<h2>{_title(question)}: {earned} of {question.points:g}</h2>"
        body += _answer(row, question)
    title = escape(f"{row.submission.label}: {master.name}")
    return _PAGE.format(title=title, body=body, policy=_POLICY)


def marking(master: Master, rows: list[Row]) -> dict[str, str | bytes]:
    """The page, question by question as one marks, and the scans that it shows, by file name."""
    files: dict[str, str | bytes] = {}
    body = ""
    for question in master.questions:
        answers = ""
        for row in (row for row in rows if question.name in row.unmarked):
            key, late = row.marks[question.name].key or "none", row.late and f" ({row.late})"
            answers += f"\n<article><h3>{escape(row.submission.label + late)}</h3>"
            answers += f"<p>From {escape(row.submission.file.path)}. Key: {escape(key)}</p>"
            answers += _answer(row, question)
            work = row.result.findings[question.name].work
            for scan in scans.of(row.submission, work) if question.written else ():
                path = f"{master.name}-scans/{scan.file_name}"
                files |= {path: scan.data} if scan.kind else {}
                answers += _figure(scan, path)
            answers += "</article>"
        if answers:
            body += f"\n<h2>{_title(question)}, out of {question.points:g}</h2>"
            body += f'<div class="proofs">{_rubric(master, question)}<div>{answers}</div></div>'
    body = body or "<p>Nothing waits for a mark.</p>"
    page = _PAGE.format(title=f"To mark: {master.name}", body=body, policy=_WITH_SCANS)
    return files | {f"{master.name}-to-mark.html": page}


def _rubric(master: Master, question: Question) -> str:
    """The question's statement, which holds its rubric, and the master's proof."""
    statement: list[str] = []
    for cell in master.notebook.cells:
        if role(cell).get("grade_id") == question.name:
            break
        if role(cell).get("grade") or (cell.cell_type == "markdown" and cell.source[:1] == "#"):
            statement = []
        if cell.cell_type == "markdown" and not role(cell).get("solution"):
            statement.append(cell.source)
    html = typeset.html("\n\n".join(statement), is_trusted=True)
    if question.written:
        model = typeset.html(re.sub(r"### (BEGIN|END) .*", "", cell.source), is_trusted=True)
        html += f"<details><summary>A model proof</summary>{model}</details>"
    return f'<aside tabindex="0"><h3>The question and its rubric</h3>{html}</aside>'


def _figure(scan: scans.Scan, path: str) -> str:
    caption, shown = escape(scan.title), ""
    if scan.kind == "pdf":
        shown = f'<iframe src="{path}" title="{caption}" loading="lazy"></iframe>'
    elif scan.kind:
        shown = f'<img src="{path}" alt="{caption}">'
    elif scan.title.lower().endswith((".md", ".tex", ".txt")) and len(scan.data) < _LONGEST_TEXT:
        shown = f'<div class="work">{typeset.html(scan.data.decode(errors="replace"))}</div>'
    else:
        caption += ": this page cannot show it, so open it among the submissions"
    caption = f'<a href="{path}">{caption}</a>' if scan.kind else caption
    return f"<figure><figcaption>{caption}</figcaption>{shown}</figure>"


def _title(question: Question) -> str:
    return escape(question.name)


def _answer(row: Row, question: Question) -> str:
    finding = row.result.findings[question.name]
    html = f"<pre>{escape(typeset.without_data(finding.work))}</pre>" if finding.work else ""
    if html and question.written:
        typed = f"<details><summary>As typed</summary>{html}</details>"
        html = f'<div class="work">{typeset.html(finding.work)}</div>{typed}'
    if finding.status != "written":
        html += (
            finding.html.replace("<b>Not yet.</b>", "<b>Wrong.</b>")
            or f"<p>{escape(finding.message)}</p>"
        )
    mark = row.marks[question.name]
    if mark.points is not None or mark.comment:
        lead = "From" if mark.points is None else "Marked by"
        html += f"<p><b>{lead} the instructor.</b></p>{typeset.html(mark.comment)}"
    return html
