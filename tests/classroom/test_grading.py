"""`make grade` on a small assignment. q1, q2, q3 and the proof carry 1, 2, 4 and 8 points."""

import copy
import json
import os
import signal
import subprocess
import sys

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.classroom.course import (
    SOLUTIONS,
    Course,
    cell,
    classroom,
    run,
    small_master,
    solved,
)

pytestmark = pytest.mark.slow

FOLDER = "Ada's class, week 1"
NAME = "=1+1 <img src=x>"
PATCH = """
from uhatbook.exercises import Feedback
type(sheet).check = lambda *_: Feedback("correct", "")
q1 = 0
"""
# Each student's changes to the solutions, their total, and part of the reason in their row.
ANSWERS = {
    "right": ({}, 7, "proof: To be marked"),
    "wrong": ({"q2": "q2 = 'b'", "q3": "q3 = 1 +"}, 1, "q3: A cell raised SyntaxError"),
    "looping": ({"q1": "while True: print('x' * 999)", "q2": "exit()"}, 4, "timed out after 2 s"),
    "resumed": (
        {"q1": "n = given.number", "q2": "while True: pass", "q3": "q3 = 2 * n"},
        4,
        "timed out",
    ),
    "fatal": ({"q2": "import os; os._exit(1)"}, 5, "q2: A cell crashed Python"),
    "patcher": ({"q1": PATCH, "q2": "q2 = lambda: 1"}, 4, "type function, which is not data"),
    "reusing": ({"q3": f"q1 = 'a state'\n{SOLUTIONS['q3']}"}, 7, ""),
    "undecided": ({"q1": "q1 = -3", "q3": "q3 = -1"}, 2, "neither right nor wrong"),
    NAME: ({"q1": "q1 = -2", "proof": "<script>1</script>"}, 6, "The checker failed"),
}


def as_colab_saves(notebook, keep_ids):
    cells = [
        {
            "cell_type": c.cell_type,
            "source": c.source.splitlines(keepends=True),
            "metadata": {"id": c.id if keep_ids else f"colab{k}"},
        }
        for k, c in enumerate(notebook.cells)
    ]
    metadata = {"widgets": {"application/vnd.jupyter.widget-state+json": {"x": {}}}}
    metadata["kernelspec"] = {"name": "some-other-kernel"}
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}


def edited_notebooks(blank):
    def right(**changes):
        return solved(blank, small_master(), **changes)

    tampered = right(q1="q1 = 0", q2="q2 = text")
    cell(tampered, "q1").source = "pass"
    cell(tampered, "q1").metadata.nbgrader.points = 100
    cell(tampered, "q3").source = "while True: pass"
    cell(tampered, "setup").source = cell(tampered, "setup").source.replace("=0", "=5")
    cell(tampered, "setup").source += "\ntext = 'G(!X true -> b)'"
    tampered.cells[1].source = '_unpack("uhatlib-other-", ""); import os; os._exit(1)'

    shuffled = right(q2="q2 = helper()", proof="YOUR ANSWER HERE")
    unanswered = copy.deepcopy(cell(blank, "q3-answer"))
    helper = new_code_cell("def helper(): return 'b & !X true | F(b & !X true)'")
    _, _, _, *rest = shuffled.cells
    one, two, three, proof = rest[:3], rest[3:6], rest[6:9], rest[9:]
    shuffled.cells = [*three, unanswered, helper, *two[::-1], *proof]
    shuffled.cells += [new_markdown_cell("My proof."), new_code_cell(one[1].source)]
    return {
        "blank": blank,
        "tampered": tampered,
        "shuffled": shuffled,
        "colab": as_colab_saves(right(), keep_ids=True),
        "stripped": as_colab_saves(right(), keep_ids=False),
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    classroom("assignments", "languages", root=course.root)
    course.blank = nbformat.read(course.root / "_build/assignments/languages/languages.ipynb", 4)
    return course


def hand_in(course, folder, name, **changes):
    folder.mkdir(exist_ok=True)
    nbformat.write(solved(course.blank, small_master(), **changes), folder / f"{name}.ipynb")


@pytest.fixture(scope="module")
def graded(course):
    folder = course.root / FOLDER
    for name, (changes, _, _) in ANSWERS.items():
        hand_in(course, folder, name, **changes)
    for name, notebook in edited_notebooks(course.blank).items():
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook))
    for name, data in {
        "empty": b"",
        "cut": b'{"cells": [',
        "list": b"[]",
        "bytes": b"\xff",
    }.items():
        (folder / f"{name}.ipynb").write_bytes(data)

    def contents():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

    before = contents()
    said = run(course.command(f"FROM={FOLDER}", "TIMEOUT=2"), course.root)
    assert contents() == before
    assert "[18/18]" in said
    rows, said = course.grade(f"FROM={FOLDER}", "TIMEOUT=2")
    assert "0 of 18 to run" in said
    rows = {name.removeprefix("'"): row for name, row in rows.items()}
    return rows, {name: (course.grades / row["page"]).read_text() for name, row in rows.items()}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_costs_only_its_own_points(graded, name):
    row, (_, total, reason) = graded[0][name], ANSWERS[name]
    assert row["total"] == str(total), row
    assert reason in row["reason"]


@pytest.mark.parametrize("name", ["colab", "stripped", "shuffled"])
def test_cells_may_lose_their_metadata_and_their_order(graded, name):
    row = graded[0][name]
    assert (row["total"], row["proof"], row["flags"]) == ("7", "", "proof needs marking"), row


def test_tests_points_seed_and_library_are_the_instructors(graded):
    row = graded[0]["tampered"]
    assert (row["q1"], row["q2"], row["q3"]) == ("0", "2", "4")
    assert "the test of q1 was edited" in row["flags"]
    assert "has seed 5, and is graded with 0" in row["flags"]


@pytest.mark.parametrize("name", ["blank", "empty", "cut", "list", "bytes"])
def test_nothing_earns_nothing_and_needs_no_mark(graded, name):
    row = graded[0][name]
    assert (row["total"], row["proof"]) == ("0", "0")
    assert ("q1: No answer" if name == "blank" else "the file is") in row["reason"]


def test_undecided_checks_are_flagged(graded):
    row = graded[0]["undecided"]
    assert (row["q1"], row["q3"]) == ("", "")
    assert row["flags"] == "q1 needs marking; q3 needs marking; proof needs marking"


def test_pages_show_traces_and_keep_students_text_as_text(graded):
    rows, pages = graded
    assert "which it should" in pages["wrong"]
    assert "<svg" in pages["wrong"]
    assert "By induction" not in pages["blank"]
    assert rows[NAME]["student"] == f"'{NAME}"
    assert "&lt;img src=x&gt;" in pages[NAME]
    assert "&lt;script&gt;" in pages[NAME]
    assert "<img" not in pages[NAME]
    assert "<script" not in pages[NAME]


def test_a_cell_that_hoards_memory_does_not_cost_the_next(course, tmp_path):
    hoard = "{} = b'x' * (260 * 10**6)\n__import__('time').sleep(0.5)\n"
    changes = {"q1": hoard.format("x"), "q3": hoard.format("y") + SOLUTIONS["q3"]}
    hand_in(course, tmp_path, "ada", **changes)
    hand_in(course, tmp_path, "bo", q1="x = []\nwhile True: x.append(b'x' * 10**7)")
    rows, _ = course.grade(f"FROM={tmp_path}", "MEMORY=650")
    assert rows["ada"]["total"] == rows["bo"]["total"] == "6"
    assert "q1: A cell used more than 650 MB" in rows["bo"]["reason"]


def test_what_may_be_right_in_colab_is_left_undecided(course, tmp_path):
    wraps = "import numpy as np\nq1 = int(np.array([2**20]).prod() * 2**20 >> 39) * given.number"
    students = {  # the cell, its saved verdict, the points, and part of the flags
        "wraps": (wraps, "Correct.", "", "32 bits"),
        "unchecked": (wraps, "", "", "32 bits"),
        "knew": (wraps + " + 1", "Not yet.", "0", ""),
        "imports": (f"import torch\n{SOLUTIONS['q1']}", "", "", "lacks a package"),
        "deep": ("def f(): f()\nf()", "Correct.", "", "has limits"),
        "forged": ("q1 = 5", "Correct.", "0", "q1 passed its check in the notebook as saved"),
    }
    for name, (source, verdict, _, _) in students.items():
        notebook = solved(course.blank, small_master(), q1=source)
        cell(notebook, "q1").outputs = [new_output("display_data", {"text/plain": verdict})]
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    rows, _ = course.grade(f"FROM={tmp_path}")
    for name, (_, _, points, flag) in students.items():
        assert (rows[name]["q1"], rows[name]["total"]) == (points, "6"), rows[name]
        assert flag in rows[name]["flags"]


def test_a_function_is_judged_at_sizes_that_the_student_has_not_seen(tmp_path):
    course, folder = Course(tmp_path / "course"), tmp_path / "in"
    master = small_master({"same": "def same(n): return n", "q1": SOLUTIONS["q1"]})
    nbformat.write(master, course.master)
    students = {  # the cell, the total, and part of the reason
        "right": ("def same(n): return n", "3", ""),
        "table": ("def same(n): return min(n, 2)", "2", "For n = 1"),
        "endless": ("def same(n):\n    while n > 2: pass\n    return n", "2", "3 s for n = 1"),
        "number": ("same = 1", "2", "must be a function of n"),
        "stub": ("def same(n): raise NotImplementedError", "2", "same: No answer"),
    }
    folder.mkdir()
    for name, (source, _, _) in students.items():
        nbformat.write(solved(master, master, same=source), folder / f"{name}.ipynb")
    rows, _ = course.grade(f"FROM={folder}", "TIMEOUT=3")
    for name, (_, total, reason) in students.items():
        assert rows[name]["total"] == total, rows[name]
        assert reason in rows[name]["reason"]


def test_without_the_sandbox_nothing_is_graded(course, tmp_path):
    hand_in(course, tmp_path / "in", "ada")
    (tmp_path / "deno.py").write_text("raise ImportError")
    arguments = ("grade", "languages", tmp_path / "in", "--build", tmp_path)
    said = classroom(*arguments, root=course.root, status=2, PYTHONPATH=str(tmp_path))
    assert "grading stops: Deno is missing" in said
    assert not (tmp_path / "grades" / "languages.csv").exists()


def test_marks_survive_regrading_until_the_answer_changes(course, tmp_path):
    course, blank, folder = Course(tmp_path / "course"), course.blank, tmp_path / "in"
    course.blank, marks = blank, course.grades / "languages-marks.csv"
    hand_in(course, folder, "Zoë")
    hand_in(course, folder, "bo")
    assert course.grade(f"FROM={folder}")[0]["Zoë"]["total"] == "7"
    assert "By induction" in (course.grades / "languages-to-mark.html").read_text()

    # As a spreadsheet saves it where the comma is the decimal point.
    text = marks.read_text("utf-8-sig").replace(",", ";")
    marks.write_text(text.replace(";;8;;", ";9;8;;"), "cp1252")
    assert "row 2: points must be" in run(course.command(f"FROM={folder}"), course.root, status=2)
    marks.write_text(text.replace(";;8;;", ";6,5;8;Base case?;") + "bo;q3;1;;Copied;\n", "cp1252")
    rows, _ = course.grade(f"FROM={folder}")
    assert [(row["total"], row["flags"]) for row in rows.values()] == [
        ("10.5", ""),
        ("13.5", ""),
    ]
    assert "Base case?" in (course.grades / "languages/Zoë.html").read_text("utf-8")

    hand_in(course, folder, "bo", proof="Another proof.")
    rows, said = course.grade(f"FROM={folder}")
    assert "1 of 2 to run" in said
    assert "the mark for bo, proof" in said
    assert (rows["bo"]["total"], rows["bo"]["flags"]) == ("4", "proof needs marking")

    course.master.write_text(course.master.read_text().replace('"points": 4', '"points": 40'))
    run(["make", "clean"], course.root)
    rows, said = course.grade(f"FROM={folder}")
    assert "2 of 2 to run" in said
    assert rows["Zoë"]["total"] == "49.5"


def signal_a_worker_thread(make):
    """A signal may go to any thread, and on Linux we can choose one."""
    (grader,) = (p for p in make.children(recursive=True) if "grade" in p.cmdline())
    os.kill(next(t.id for t in grader.threads() if t.id != grader.pid), signal.SIGTERM)


def signal_the_group(make):
    os.killpg(make.pid, signal.SIGTERM)


@pytest.mark.parametrize(
    "interrupt", [signal_the_group] + [signal_a_worker_thread] * (sys.platform == "linux")
)
def test_an_interrupted_run_resumes_and_another_seed_regrades(course, tmp_path, interrupt):
    folder = tmp_path / "in"
    number = cell(course.blank, "q1-text").source.split()[-1].rstrip(".")
    hand_in(course, folder, "ada", q1=f"q1 = 2 * {number}  # {interrupt.__name__}")
    hand_in(course, folder, "bo", q2=f"while True: pass  # {interrupt.__name__}")
    command = course.command(f"FROM={folder}", "JOBS=1", "TIMEOUT=5")
    with subprocess.Popen(
        command, cwd=course.root, start_new_session=True, stdout=subprocess.PIPE, text=True
    ) as process:
        assert any("[1/2]" in line for line in process.stdout)
        make, started = psutil.Process(process.pid), []
        while not any(child.name() == "deno" for child in started):  # Bo's sandbox
            assert process.poll() is None
            started = make.children(recursive=True)
        interrupt(make)
        assert "[2/2]" not in process.stdout.read()  # which ends when the grader does
    assert not psutil.wait_procs(started, timeout=20)[1]
    rows, said = course.grade(f"FROM={folder}", "TIMEOUT=5")
    assert "1 of 2 to run" in said
    assert (rows["ada"]["total"], rows["bo"]["total"]) == ("7", "5")

    hand_in(course, folder, "bo")
    rows, said = course.grade(f"FROM={folder}", "SEED=3")
    assert (rows["ada"]["total"], rows["bo"]["total"]) == ("6", "7")
    assert "Is SEED= right?" in said


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ([], "FROM=FOLDER"),
        (["FROM=nowhere"], "no folder or file nowhere"),
        (["FROM=LICENSE"], "holds no submissions"),
        (["FROM=.", "ASSIGNMENT=other"], "must be one of"),
        (["FROM=.", "ROSTER=no list.csv"], "no list.csv"),
        (["FROM=.", "SEED=-1"], "the seed must be"),
    ],
)
def test_a_bad_command_is_refused(course, settings, cause):
    assert cause in run(course.command(*settings), course.root, status=2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{{number}}", "{{numbr}}", "{{numbr}} names nothing"),
        ("assert sheet", "assert not sheet", "the test of q1 must be exactly"),
        ("seed=0", "seed=1", 'id "setup"'),
        ("### END SOLUTION", "", "no end solution"),
    ],
)
def test_a_faulty_master_is_refused(course, old, new, cause):
    sound = course.master.read_text()
    course.master.write_text(sound.replace(old, new))
    try:
        assert cause in classroom("assignments", "languages", root=course.root, status=2)
    finally:
        course.master.write_text(sound)
