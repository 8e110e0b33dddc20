"""A whole class: in parallel, and keeping each result as it comes, so that a run can resume."""

import hashlib
import queue
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from classroom import ROOT, exports, report
from classroom.exports import File
from classroom.judge import Judge
from classroom.marks import Marks
from classroom.master import Master
from classroom.results import Finding, Result
from classroom.roster import Roster
from classroom.submissions import Submission, collect
from classroom.watch import STOP, Limits, Stopped
from uhatlib import UhatError

_DOCUMENT = re.compile(r"\.(docx?|heic|html?|jpe?g|md|odt|pages|png|rtf|tex|txt|webp)$", re.I)


def grade(
    master: Master,
    source: Path,
    folder: Path,
    limits: Limits,
    jobs: int,
    roster: Roster | None = None,
    due: datetime | None = None,
) -> None:
    submissions, nobodys = collect(exports.files(source), master.name, roster)
    if not submissions:
        raise UhatError(f"{source} holds no submissions")
    marks = folder / f"{master.name}-marks.csv"
    Marks(marks, master, submissions)  # a slip in it is better found now than after the wait
    strays = [file for file in nobodys if not file.is_junk]
    for file in strays:
        report.say(f"Ignored, as it is no notebook and no student's: {file.path}")

    results, waiting = {}, {}
    basis = _basis(master, limits)
    for submission in submissions:
        try:
            digest = hashlib.sha256(basis + submission.read())
        except UhatError as error:
            results[submission] = Result.failure(master, str(error))
            continue
        kept = folder / ".results" / master.name / f"{digest.hexdigest()}.json"
        if result := Result.load(kept):
            results[submission] = result
        else:
            waiting[submission] = kept
    report.say(f"{master.name}, seed {master.seed}: {len(waiting)} of {len(submissions)} to run.")
    if waiting:
        results |= _run(master, waiting, limits, min(jobs, len(waiting)))
    results = {each: _with_files(master, each, results[each], strays) for each in submissions}
    report.write(master, results, Marks(marks, master, submissions), folder, nobodys, roster, due)


def _with_files(
    master: Master, submission: Submission, result: Result, strays: list[File]
) -> Result:
    """Any file beside the notebook may be the proof, so a person has to look."""
    findings, flags = dict(result.findings), list(result.flags)
    beside = [file for file in submission.beside if not file.fault]
    digests = sorted({hashlib.sha256(file.contents()).hexdigest() for file in beside})
    flags += [
        f"{f.parts[-1]}: {f.fault}" for f in submission.beside if f.fault and not result.fault
    ]
    for name in (question.name for question in master.questions if question.written):
        found = findings[name]
        if beside:
            work = "\n".join([found.work, *(f"[Also handed in: {f.path}]" for f in beside)]).strip()
            enclosed = " ".join([found.enclosed, *digests])
            findings[name] = Finding("written", "To be marked.", "", work, found.digest, enclosed)
        elif not found.needs_mark and any(_DOCUMENT.search(file.path) for file in strays):
            flags.append(f"{name} may be in a file that bears no student's name")
    return replace(result, findings=findings, flags=flags)


def _basis(master: Master, limits: Limits) -> bytes:
    """A digest of all that a result depends on, apart from the submission."""
    digest = hashlib.sha256(repr((master.seed, limits)).encode() + master.path.read_bytes())
    code = ("uhatlib/**/*.py", "book/uhatbook/exercises/*.py", "classroom/**/*.py")
    for pattern in (
        *code,
        "uhatlib/**/*.json",
        "classroom/**/*.mjs",
        "book/uhatbook/site/runtime.py",
    ):
        for path in sorted(ROOT.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.digest()


def _as_completed(futures: Iterable[Future[Result]]) -> Iterator[Future[Result]]:
    """A signal that reaches another thread is handled only once this one wakes: so wake often."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.1, FIRST_COMPLETED)
        yield from done


def _run(
    master: Master, waiting: dict[Submission, Path], limits: Limits, jobs: int
) -> dict[Submission, Result]:
    """Threads suffice: each only waits for a kernel, and then for a judge."""
    from classroom.grading import Grader  # nbgrader takes seconds to load
    from classroom.sandbox import runtime

    report.say(f"Running students' code in a sandbox, {jobs} at a time.")
    runtime.folder()
    judges = [Judge(master.name, master.seed, limits) for _ in range(jobs)]
    idle: queue.SimpleQueue[Judge] = queue.SimpleQueue()
    for judge in judges:
        idle.put(judge)

    def run(submission: Submission) -> Result:
        judge = idle.get()
        try:
            result = grader.grade(submission.read(), judge)
        except (Stopped, runtime.Unavailable):
            raise
        except Exception as error:  # not kept, so that the next run tries again
            file = hashlib.sha256(submission.file.contents()).hexdigest()
            return Result.failure(master, f"the grader failed: {error!r:.300}", "undecided", file)
        finally:
            idle.put(judge)
        result.save(waiting[submission])
        return result

    results = {}
    with ThreadPoolExecutor(jobs) as pool:
        grader = Grader(master, limits)
        try:
            futures = {pool.submit(run, submission): submission for submission in waiting}
            for count, future in enumerate(_as_completed(futures), start=1):
                result = results[futures[future]] = future.result()
                right = sum(finding.status == "correct" for finding in result.findings.values())
                news = result.fault or f"{right} correct"
                report.say(f"[{count}/{len(waiting)}] {futures[future].label}: {news}")
        finally:
            STOP.set()
            pool.shutdown(cancel_futures=True)
            STOP.clear()
            for judge in judges:
                judge.close()
    return results
