"""A gradebook from Canvas or Moodle: the class list, and the copy with grades that goes back."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from classroom.lateness import Arrival, written_time
from classroom.roster import Person, Roster, heading, words
from classroom.table import BOM, Row, as_csv
from uhatlib import UhatError

_CANVAS_ITEM = re.compile(r"(.*) \(\d+\)")
_MOODLE_ITEM = re.compile(r"(.*) \((Real|Percentage|Letter|Feedback)\)")
_CANVAS_PEOPLE = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid"}
_CANVAS_PEOPLE |= {"integrationid", "rootaccount", "section"}
_MOODLE_TIMES = [
    f"%A, {day}, {clock}" for day in ("%d %B %Y", "%B %d, %Y") for clock in ("%I:%M %p", "%H:%M")
]
# The system reads these back, so no apostrophe may be put before them.
_READ_BACK = {"id", "sisuserid", "sisloginid", "idnumber", "emailaddress", "feedbackcomments"}
_FORMULA = re.compile(r"[=@]|[+-](?![\d.,]*$)")


class Upload(NamedTuple):
    text: str
    notes: list[str]  # for the instructor to read before uploading


class Gradebook(Roster):
    """Canvas's export, Moodle's grading worksheet, or Moodle's export of grades."""

    def __init__(self, path: Path, assignment: str, column: str = "") -> None:
        super().__init__(path)
        self._path, self._columns = path, [heading(cell) for cell in self.header]
        self._most: dict[Person, str] = {}  # what the course system gives for full marks
        columns = set(self._columns)
        if {"identifier", "grade", "maximumgrade"} <= columns:
            self._read_worksheet()
        elif {"id", "section"} <= columns:
            self._read_canvas(assignment, column)
        elif any(map(_MOODLE_ITEM.fullmatch, self.header)):
            self._read_moodle(assignment, column)
        else:
            raise UhatError(
                f"{path} is no gradebook as Canvas or Moodle exports it in English. It needs the "
                "columns ID and Section; or Identifier, Grade and Maximum grade; or one that "
                "ends in (Real)"
            )
        for most in set(self._most.values()):
            if not re.fullmatch(r"\d+([.,]\d{1,2})?", most) or not _number(most):
                raise UhatError(f"{path}: the most points must be a number above 0, not {most!r}")

    def _read_canvas(self, assignment: str, column: str) -> None:
        items = {k: m[1] for k, m in enumerate(map(_CANVAS_ITEM.fullmatch, self.header)) if m}
        self._grade = self._choose(items, assignment, column)
        people = [k for k, name in enumerate(self._columns) if name in _CANVAS_PEOPLE]
        self._kept = [*people, self._grade]
        self._number_accounts("Canvas", "id")
        for line in self.lines:
            if "Points Possible" in line:
                self._most = dict.fromkeys(self.people, line[self._grade])

    def _read_worksheet(self) -> None:
        self._grade, self._kept = self._columns.index("grade"), list(range(len(self.header)))
        self._number_accounts("Moodle", "identifier")
        for person in self.people:
            self._most[person] = self._cell(person, "maximumgrade")
            time = written_time(self._cell(person, "lastmodifiedsubmission"), _MOODLE_TIMES)
            self.arrivals[person] = Arrival(time, "late" in words(self._cell(person, "status")))

    def _read_moodle(self, assignment: str, column: str) -> None:
        found = {k: m for k, m in enumerate(map(_MOODLE_ITEM.fullmatch, self.header)) if m}
        items = {k: match[1] for k, match in found.items() if match[2] == "Real"}
        self._grade = self._choose(items, assignment, column)
        self._kept = [k for k in range(len(self.header)) if k not in found or k == self._grade]

    def _choose(self, items: dict[int, str], assignment: str, column: str) -> int:
        wanted = heading(column or assignment)
        exact = [k for k in items if wanted in (heading(items[k]), heading(self.header[k]))]
        run = f" {' '.join(words(column or assignment))} "
        fitting = exact or [k for k in items if run in f" {' '.join(words(self.header[k]))} "]
        if len(fitting) == 1:
            return fitting[0]
        titles = "; ".join(self.header[k] for k in fitting or items)
        advice = f"Give one of these as COLUMN=: {titles}"
        count = f"{len(fitting)} columns" if fitting else "no column"
        raise UhatError(
            f"{self._path} has {count} whose title holds {column or assignment!r}. "
            + (advice if items else "Create the assignment in the course system, and export again")
        )

    def _number_accounts(self, system: str, column: str) -> None:
        """The system puts these same numbers in the names of the files that it hands out."""
        accounts = self.accounts[system] = {}
        for person in self.people:
            cell = self._cell(person, column)
            number = re.fullmatch(r"\D*(\d+)", cell)
            if not number or accounts.setdefault(number[1], person) != person:
                raise UhatError(
                    f"{self._path}: {person.name} needs a number of their own under "
                    f"{self.header[self._columns.index(column)]}, not {cell!r}. Export it again"
                )

    def _cell(self, person: Person, column: str) -> str:
        return dict(zip(self._columns, self.lines[person.line], strict=False)).get(column, "")

    def filled(self, rows: Iterable[Row], out_of: float) -> Upload:
        """A grade is written only when it is final. Any other cell stays as it was exported."""
        lines, notes, written = [list(line) for line in self.lines], [], 0
        owned: dict[Person | None, list[Row]] = defaultdict(list)
        for row in rows:
            owned[row.submission.person].append(row)
        for person, theirs in owned.items():
            for row in theirs:
                label = row.submission.label
                if (obstacle := self._obstacle(row, len(theirs))) or not person:
                    notes.append(f"No grade is written for {label}: {obstacle}.")
                    continue
                most, old = self._most.get(person), lines[person.line][self._grade]
                points = row.total * _number(most) / out_of if most else row.total
                grade = f"{points:.2f}".rstrip("0").rstrip(".")
                if re.search(r"\d", old) and _number(old) != float(grade):
                    notes.append(f"The grade of {label} changes from {old} to {grade}.")
                if doubts := "; ".join(filter(None, [row.submission.doubt, *row.result.flags])):
                    notes.append(f"Check the grade of {label}: {doubts}.")
                has_commas = "," in (most or old)
                lines[person.line][self._grade] = grade.replace(".", ",") if has_commas else grade
                written += 1
        for scale in sorted(set(map(_number, self._most.values())) - {out_of}):
            notes.append(f"Grades are scaled from {out_of:g} points to the gradebook's {scale:g}.")
        if not self._most:
            notes.append(f"The gradebook gives no maximum, so grades are out of {out_of:g}.")
        notes.append(f"Written under {self.header[self._grade]}: {written} of {len(self.people)}.")
        cells = ([self._inert(line, k) for k in self._kept] for line in [self.header, *lines])
        return Upload(BOM + as_csv(cells, self.delimiter), notes)

    def _obstacle(self, row: Row, submissions: int) -> str:
        person = row.submission.person
        if not person or "number alone" in row.submission.doubt:
            return row.submission.doubt
        if submissions > 1:
            return f"{submissions} accounts have handed in work under this name"
        if row.unmarked:
            return f"{', '.join(row.unmarked)} needs marking"
        if self.lines[person.line][self._grade].upper() == "EX":
            return "the student is excused"
        if self._cell(person, "gradecanbechanged") == "No":
            return "Moodle has locked the grade"
        return ""

    def _inert(self, line: list[str], k: int) -> str:
        is_formula = self._columns[k] not in _READ_BACK and _FORMULA.match(line[k])
        return f"'{line[k]}" if is_formula else line[k]


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return float("nan")
