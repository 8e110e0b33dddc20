"""What a run leaves for the instructor: the files, and the lines that say what is left to do."""

import os
from datetime import datetime
from pathlib import Path

from classroom import outputs, pages, table
from classroom.exports import File
from classroom.gradebook import Gradebook
from classroom.marks import Marks
from classroom.master import Master
from classroom.results import Result
from classroom.roster import Roster
from classroom.submissions import Submission


def write(
    master: Master,
    results: dict[Submission, Result],
    marks: Marks,
    folder: Path,
    nobodys: list[File],
    roster: Roster | None,
    due: datetime | None,
) -> None:
    rows: list[table.Row] = []
    taken: set[str] = set()
    for submission, result in results.items():
        page = f"{master.name}/{pages.file_name(submission.label, taken)}"
        row = table.Row(submission, result, {}, {}, page, submission.late(due))
        for question in master.questions:
            finding = result.findings[question.name]
            mark = row.marks[question.name] = marks.find(submission, question, finding)
            if mark.points is not None or mark.is_disputed or finding.needs_mark:
                row.points[question.name] = mark.points
            else:
                row.points[question.name] = question.points if finding.status == "correct" else 0
        rows.append(row)

    grades, to_mark = folder / f"{master.name}.csv", folder / f"{master.name}-to-mark.html"
    present = {submission.person for submission in results}
    missing = [person for person in roster.people if person not in present] if roster else []
    texts = pages.marking(master, rows)
    texts |= {row.page: pages.feedback(master, row) for row in rows}
    texts[grades.name] = table.grades(master, rows, missing)
    texts[f"{master.name}-files.csv"] = table.files(rows, nobodys)
    upload = folder / f"{master.name}-upload.csv"
    notes: list[str] = []
    if isinstance(roster, Gradebook):
        texts[upload.name], notes = roster.filled(rows, master.points)
        notes.append(f"To upload: {os.path.relpath(upload)}")
    for path in outputs.replace(folder, master.name, texts):
        say(f"Set aside, as you may have edited it: {os.path.relpath(path)}")
    marks.save()

    for person in missing:
        say(f"Missing: {person.name}")
    for mark_of in marks.unused():
        say(f"Not used, as no such answer was handed in: the mark for {mark_of}")
    for mark_of in marks.retired():
        say(f"Not used, as {master.name} has no such question: the mark for {mark_of}")
    for row in rows:
        if row.late:
            say(f"{row.submission.label} is {row.late}")
        for flag in (flag for mark in row.marks.values() for flag in mark.flags):
            say(f"{row.submission.label}: {flag}")
    if strays := sum(any("has seed" in flag for flag in row.result.flags) for row in rows):
        say(f"Made with another seed than {master.seed}: {strays} of {len(rows)}. Is SEED= right?")
    say(f"Grades: {os.path.relpath(grades)}")
    say(f"Feedback: {os.path.relpath(folder / master.name)}/")
    for note in notes:
        say(note)
    if unmarked := sum(len(row.unmarked) for row in rows):
        say(
            f"To mark: {unmarked}. Read {os.path.relpath(to_mark)}, "
            f"put points in {os.path.relpath(marks.path)}, and run this again."
        )


def say(line: str) -> None:
    print(table.printable(line), flush=True)
