"""One submission, from its bytes to a finding on each question."""

import hashlib
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from html import escape

from classroom import release
from classroom.judge import Judge, Verdict
from classroom.kernel import Kernel, Outcome
from classroom.master import Master
from classroom.questions import Sheet
from classroom.reading import Reader, Step, Work
from classroom.results import Finding, Result
from classroom.watch import Limits
from uhatlib import UhatError

_TIMEOUTS_A_SECTION = 3  # after this long, a question's added cells are passed over
_LONGEST_WORK = 200_000  # characters kept

_MISSING_PACKAGE = re.compile(r"raised (ModuleNotFound|Import)Error")
# Pyodide is slower than Colab, has 32-bit sizes and a small stack, and lacks threads and files.
_LIMITATION = re.compile(
    r"timed out|used more than|crashed|raised (Overflow|Memory|Recursion|OS|FileNotFound|Runtime)"
)
_NUMPY = re.compile(r"\b(np|numpy)\b")

# An answer as JSON: for a function its value at each size, and otherwise one value, with no size.
_Answer = tuple[tuple[int | None, str], ...]
# Each value that a question's variable took, after the question that it was set under.
_Values = list[tuple[str | None, _Answer]]
_Faults = dict[str | None, list[str]]


class Grader:
    def __init__(self, master: Master, limits: Limits) -> None:
        self._master, self._limits = master, limits
        self._sheet = Sheet(master.name, master.seed)
        self._reader = Reader(master, release.without_solutions(master))
        self._checked = [question.name for question in master.questions if not question.written]

    def grade(self, data: bytes, judge: Judge) -> Result:
        try:
            work = self._reader.read(data)
        except UhatError as error:
            return Result.failure(self._master, str(error))
        answers, faults = self._run(work.steps, hashlib.sha256(data).digest())
        findings = {}
        for question in self._master.questions:
            name = question.name
            text = "\n\n".join(work.texts.get(name, []))[:_LONGEST_WORK]
            if question.written:
                findings[name] = _written(name, text, work)
            else:
                finding = _checked(name, text, answers[name], faults[name], judge, work)
                findings[name] = _allowing_for_sandbox(name, finding, faults, work)
        return Result(findings, list(dict.fromkeys(work.flags)))

    def _run(self, steps: list[Step], salt: bytes) -> tuple[dict[str, _Values], _Faults]:
        """The answers, and what went wrong with each question."""
        answers: dict[str, _Values] = defaultdict(list)
        faults: _Faults = defaultdict(list)
        spent: dict[str | None, float] = defaultdict(float)
        if not any(step.is_students for step in steps):
            return answers, faults
        sizes = {name: self._sheet.sizes(name, salt) for name in self._checked}
        with Kernel(self._reader.setup, self._limits) as kernel:
            for code, section, is_students, is_answer in steps:
                named = [name for name in self._checked if re.search(rf"\b{name}\b", code)]
                # With no heading or id left, a cell is under the first question that it names.
                section = section or next(iter(named), None)
                if section and sizes.get(section) and section not in named:
                    named.append(section)  # a helper changes the function without naming it
                if not is_answer and spent[section] > _TIMEOUTS_A_SECTION * self._limits.seconds:
                    continue
                outcome = kernel.run(code)
                for name in named if outcome.finished and is_students else ():
                    answer, fetching = _fetch(kernel, name, sizes[name])
                    if answer:
                        answers[name].append((section, answer))
                    faults[name] += filter(None, [fetching.fault])
                    spent[section] += fetching.seconds
                spent[section] += outcome.seconds
                for affected in {section, *named} if is_students and outcome.fault else ():
                    faults[affected].append(outcome.fault)
        return answers, faults


def _fetch(kernel: Kernel, name: str, sizes: tuple[int, ...]) -> tuple[_Answer, Outcome]:
    """The whole answer or none of it, and what went wrong."""
    values: list[tuple[int | None, str]] = []
    seconds = 0.0
    for n in sizes or (None,):
        text, outcome = kernel.answer(name, n)
        seconds += outcome.seconds
        if text is None:
            fault = outcome.fault or ("returned nothing" if values else "")
            fault = f"{fault} for n = {n}" if fault and sizes else fault
            return (), Outcome(fault, outcome.finished, seconds)
        values.append((n, text))
    return tuple(values), Outcome(seconds=seconds)


def _judged(judge: Judge, name: str, answer: _Answer) -> Verdict:
    """A function is wrong if it is wrong at any size, even after an undecided one."""
    undecided = None
    for n, text in answer:
        verdict = judge.check(name, text, n)
        if n is None:
            return verdict
        if verdict.status == "undecided":
            undecided = undecided or verdict
        elif verdict.status != "correct":
            return verdict
    sizes = ", ".join(map(str, sorted(n or 0 for n, _ in answer)))
    return undecided or Verdict("correct", f"It is right for n = {sizes}.")


def _checked(
    name: str, text: str, values: _Values, faults: list[str], judge: Judge, work: Work
) -> Finding:
    """The best of the last values under each question.

    So reusing a name in question 5 does not undo question 1, and a right answer counts wherever
    it stands.
    """
    check = cache(partial(_judged, judge, name))
    last = dict(values)
    finals = [last[name]] if name in last else []
    finals += [value for _, value in reversed(values) if value in last.values()]
    fault = " ".join(f"A cell {fault}." for fault in list(dict.fromkeys(faults))[:3])
    finding = Finding("failed" if fault else "blank", fault or "No answer.", work=text)
    if finals:
        answer = next((value for value in finals if check(value).status == "correct"), None)
        answer = answer or min(finals, key=lambda value: check(value).status != "undecided")
        status, message, html = check(answer)
        # A function's sizes change whenever the file does, so its mark is tied to its code.
        identity = answer[0][1] if answer[0][0] is None else f"{answer[0][1]}\n{text}"
        finding = Finding(status, message, html, text, _digest(identity))
        if status == "correct":
            return finding
        if fault:
            html = html and f"<p>{escape(fault)}</p>{html}"
            finding = replace(finding, message=f"{fault} {message}", html=html)

    sets_it = re.compile(rf"^\W*({name}\s*=(?!=)|def {name}\b)", re.MULTILINE)
    doubts = {
        "was right, and was then changed": any(check(v).status == "correct" for _, v in values),
        "passed its check in the notebook as saved": name in work.passed,
        "is set in a cell that is not run": any(map(sets_it.search, work.not_run)),
        "has a cell that failed": fault,
        "may depend on cells that were moved": work.is_reordered and values,
    }
    work.flags += [f"{name} {doubt}" for doubt, holds in doubts.items() if holds]
    return finding


def _allowing_for_sandbox(name: str, finding: Finding, faults: _Faults, work: Work) -> Finding:
    """Leave an answer to the instructor if it may be right in Colab.

    A saved "Correct" is easily forged, so it never earns points.
    """
    passed = name in work.passed
    if finding.status in ("correct", "undecided") or (finding.status == "blank" and not passed):
        return finding
    # Any cell may hold an import or a helper, whose failure shows here as a missing name.
    is_inherited = passed or any("raised NameError" in fault for fault in faults[name])
    suspects = [f for found in faults.values() for f in found] if is_inherited else faults[name]
    uses_numpy = any(step.is_students and _NUMPY.search(step.code) for step in work.steps)
    if any(map(_MISSING_PACKAGE.match, suspects)):
        cause = "lacks a package that the notebook imports"
    elif passed and any(map(_LIMITATION.match, suspects)):
        cause = "has limits that Colab has not"
    elif uses_numpy and (passed or (name not in work.checked and _NUMPY.search(finding.work))):
        cause = "has a numpy whose default integer has 32 bits"
    else:
        return finding
    work.flags.append(f"{name} may fail only because the sandbox {cause}")
    note = f"The sandbox {cause}, so this is neither right nor wrong."
    return replace(
        finding,
        status="undecided",
        message=f"{note} {finding.message}",
        html=finding.html and f"<p>{note}</p>{finding.html}",
        digest=finding.digest or _digest(finding.work),
    )


def _written(name: str, text: str, work: Work) -> Finding:
    pictures, more = work.pictures.get(name, []), work.retyped.get(name, [])
    if not (text or pictures or more):
        more = work.prose  # the proof may stand under another question
        pictures = [picture for found in work.pictures.values() for picture in found if more]
    if text or pictures or more:
        cut_off = "\n\n".join(work.texts.get(name, []))[len(text) :]
        enclosed = "\n".join([*more, *sorted(pictures), cut_off]).strip()
        notes = ["[There is a picture, or more text: open the notebook.]"] * bool(
            pictures or cut_off
        )
        shown = "\n\n".join([text, "\n\n".join(more)[:_LONGEST_WORK], *notes]).strip()
        digests = _digest(text), enclosed and _digest(enclosed)
        return Finding("written", "To be marked.", "", shown, *digests)
    if any(step.is_students for step in work.steps) and name not in work.texts:
        work.flags.append(f"the cells of {name} were not found")
    return Finding("blank", "No answer.")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
