"""Grades go back to the right student, under the course system's own identifiers."""

from datetime import UTC, datetime

import pytest

from classroom import exports, lateness
from classroom.gradebook import Gradebook
from classroom.results import Result
from classroom.roster import Roster
from classroom.submissions import collect
from classroom.table import Row
from uhatlib import UhatError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1: Languages (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Example, Ada",11,0012,ada,A,4.00,,80
"Example, Ada",12,0011,ada2,B,3.00,1.00,60
=Bo,13,0013,bo,A,,EX,
"Ng, Zoë",14,0014,zng,A,,7.00,
"""
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),\
Online text,Feedback comments
Participant 5,Ada Example,Submitted - 2 hours late,,"100,00",Yes,"Wednesday, 3 March 2027, 7:05 PM"\
,=1+1,- good
Participant 6,Bo Example,Submitted,,"100,00",No,"Wednesday, 3 March 2027, 5:00 PM",,
Participant 7,Cy Example,No submission,,"100,00",Yes,-,,
"""
MOODLE = """\
First name,Last name,ID number,Email address,Assignment: languages (Real),\
Assignment: languages (Feedback),Course total (Real),Last downloaded from this course
Ada,Example,101,ada@example.org,-,,-,1800000000
Alan,Example,102,alan@example.org,-,,-,1800000000
"""
FOLDER = "_assignsubmission_file_/languages.ipynb"
DUE = lateness.deadline("2027-03-03 17:00")


def book(folder, text, column=""):
    (folder / "book.csv").write_text(text, "utf-8")
    return Gradebook(folder / "book.csv", "languages", column)


def handed_in(folder, names, roster=None):
    for name in names:
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).touch()
    return collect(exports.files(folder / "in"), "languages", roster)[0]


def upload(folder, text, points):
    gradebook = book(folder, text)
    found = handed_in(folder, points, gradebook)
    rows = [Row(each, Result({}), {"why": points[each.file.path]}, {}, "") for each in found]
    filled = gradebook.filled(rows, 100)
    return filled.text.removeprefix("\ufeff").splitlines(), "\n".join(filled.notes)


@pytest.mark.parametrize("above", ["", "Spring term\n\n"])
def test_canvas_tells_namesakes_apart_and_takes_only_final_grades(tmp_path, above):
    points = {"exampleada_11": 90, "exampleada_LATE_12": 33, "bo_13": 5, "ngzoe_14": None}
    points["ngzoe_99"] = 100  # a namesake from another course
    files = {f"{name}_500_languages.ipynb": value for name, value in points.items()}
    lines, notes = upload(tmp_path, above + CANVAS, files)
    assert lines == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 1: Languages (8)",
        ",,,,,Manual Posting",
        "Points Possible,,,,,20.00",
        '"Example, Ada",11,0012,ada,A,18',
        '"Example, Ada",12,0011,ada2,B,6.6',
        "'=Bo,13,0013,bo,A,EX",
        '"Ng, Zoë",14,0014,zng,A,7.00',
    ]
    for said in ("from 1.00 to 6.6", "excused", "why needs marking", "not on the roster", "2 of 4"):
        assert said in notes


def test_the_maximum_is_found_after_columns_are_moved(tmp_path):
    text = "ID,Student,Section,Languages (8)\n,Points Possible,,10\n11,Ada,A,\n"
    assert upload(tmp_path, text, {"ada_11_500_languages.ipynb": 90})[0][-1] == "11,Ada,A,9"


def test_moodles_worksheet(tmp_path):
    lines, notes = upload(tmp_path, WORKSHEET, {f"Participant_5{FOLDER}": 7.5, f"Bo_6{FOLDER}": 1})
    expected = WORKSHEET.replace("late,,", 'late,"7,5",').replace("=1+1", "'=1+1")
    assert lines == expected.splitlines()
    assert "locked" in notes


def test_moodles_number_is_not_the_students_id(tmp_path):
    assert upload(tmp_path, MOODLE, {f"Ada Example_102{FOLDER}": 9})[0][1:] == [
        "Ada,Example,101,ada@example.org,9,1800000000",
        "Alan,Example,102,alan@example.org,-,1800000000",
    ]


def test_a_match_by_a_number_alone_earns_no_grade(tmp_path):
    assert "0 of 2" in upload(tmp_path, MOODLE, {f"Eve Other_102{FOLDER}": 1})[1]


def test_the_rosters_id_is_shown_and_a_shared_one_is_flagged(tmp_path):
    (tmp_path / "class.csv").write_text("Name,ID\nAda Example,101\nAlan Example,102\nBo,7\nCy,7")
    names = [f"Ada Example_102{FOLDER}", "Alan Example.ipynb", "Bo.ipynb", "Cy.ipynb"]
    found = handed_in(tmp_path, names, Roster(tmp_path / "class.csv"))
    shared = ("7", ("another row has this ID",))
    assert [(each.id, each.flags) for each in found] == [("101", ()), ("102", ()), shared, shared]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CANVAS, "Essay", r"no column .*Quiz \(7\); HW 1"),
        (CANVAS.replace("Quiz", "More languages"), "", "2 columns"),
        (CANVAS.replace(",12,", ",11,"), "", "a number of their own"),
        (CANVAS.replace(",12,", ",1.2E+11,"), "", "a number of their own"),
        (CANVAS.replace("20.00", "0.00"), "", "above 0"),
        ("Name\nAda\n", "", "no gradebook"),
    ],
)
def test_a_gradebook_that_leaves_a_doubt_is_refused(tmp_path, text, column, cause):
    with pytest.raises(UhatError, match=cause):
        book(tmp_path, text, column)


@pytest.mark.parametrize("rest", ["/languages.ipynb", " - languages.ipynb"])
@pytest.mark.parametrize("has_roster", [False, True])
def test_brightspaces_later_attempt_is_graded(tmp_path, rest, has_roster):
    (tmp_path / "class.csv").write_text("Ann Example\n")
    times = ["Mar 3, 2027 1105 PM", "Mar 3, 2027 926 PM", "Mar 3, 2027 1205 AM"]
    names = [f"61001-8800 - Ann Example - {time}{rest}" for time in times]
    (ann,) = handed_in(tmp_path, names, Roster(tmp_path / "class.csv") if has_roster else None)
    assert (ann.label, ann.file.path, ann.late(DUE)) == (
        "Ann Example",
        names[0],
        "late by 6 h 5 min",
    )


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("Week 1_ada_attempt_2027-03-03-17-00-59_languages.ipynb", ""),
        ("Week 1_ada_attempt_2027-03-04-17-01-00_languages.ipynb", "late by 1 d 1 min"),
        ("ada_LATE_11_500_languages.ipynb", "late, says the course system"),
        ("ada_11_500_not_LATE_at_all.ipynb", ""),
    ],
)
def test_late_by_a_files_name(tmp_path, name, note):
    assert handed_in(tmp_path, [name])[0].late(DUE) == note


def test_late_by_the_worksheet_or_the_files_time(tmp_path):
    ada, bo = handed_in(tmp_path, [f"A_5{FOLDER}", f"B_6{FOLDER}"], book(tmp_path, WORKSHEET))
    assert (ada.late(DUE), bo.late(DUE)) == ("late by 2 h 5 min", "")
    assert (ada.late(None), bo.late(None)) == ("late, says the course system", "")
    assert ada.late(lateness.deadline("2027-03-03")) == ""
    assert lateness.note(lateness.Arrival(), (2027, 3, 3, 17, 1, 0), DUE).startswith("perhaps late")


def test_times_are_read_or_refused():
    local = datetime(2027, 3, 3, 1, tzinfo=UTC).astimezone().replace(tzinfo=None)
    assert lateness.iso_time("2027-03-03 01:00:00.000000000 Z") == local
    with pytest.raises(UhatError, match="DUE must be like"):
        lateness.deadline("03/04/2027")
