"""The sandbox's folder, and the command that starts it.

The folder holds Pyodide, numpy, and the code that every student copy carries. The barrier is
Deno's permissions: a student's Python can call JavaScript, and so can do whatever Deno may.
"""

import hashlib
import io
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from classroom import ROOT
from uhatbook.site import runtime as site
from uhatbook.site.archive import archive
from uhatlib import UhatError

_HERE = Path(__file__).parent
_DOWNLOADS = Path(sys.prefix, "share", f"pyodide-{site.PYODIDE}-numpy-{site.NUMPY}")
# Unless told otherwise, Deno asks for permissions, and imports modules from a few public hosts.
_RUN = [
    "run",
    "--no-prompt",
    "--no-config",
    "--no-lock",
    "--no-remote",
    "--no-npm",
    "--deny-import",
]


class Unavailable(UhatError):
    """No student's code can be run, so grading stops."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the sandbox cannot be started, so grading stops: {cause}")


def command() -> list[str]:
    return [_deno(), *_RUN, _allow("read", folder()), str(folder() / "start.mjs")]


def environment(home: Path) -> dict[str, str]:
    """Deno keeps web storage on disk without asking, so it is given nowhere to keep it."""
    nowhere = dict.fromkeys(("DENO_DIR", "TMPDIR"), os.devnull)
    return nowhere | {"HOME": str(home), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


@cache
def folder() -> Path:
    """Made once for each state of the library. Most of its modules are compiled in advance."""
    packed = io.BytesIO(archive("classroom.questions"))
    with zipfile.ZipFile(packed, "a") as library:
        for name in ("classroom/answers.py", "classroom/sandbox/inside.py"):
            library.writestr(zipfile.ZipInfo(name), (ROOT / name).read_bytes())
    files = {"book.zip": packed.getvalue(), "start.mjs": (_HERE / "start.mjs").read_bytes()}
    digest = hashlib.sha256(b"".join([_DOWNLOADS.name.encode(), *files.values()]))
    made = ROOT / "_build" / "sandbox" / digest.hexdigest()[:16]
    if not made.is_dir():
        _download()
        with _drafting(made) as draft:
            shutil.copytree(_DOWNLOADS, draft, dirs_exist_ok=True)
            for name, contents in files.items():
                (draft / name).write_bytes(contents)
            rights = [_allow("read", draft), _allow("write", draft)]
            compiler = [_deno(), *_RUN, *rights, str(site.HERE / "precompile.mjs"), str(draft)]
            _call("Deno could not run Pyodide", compiler, draft.parent, environment(draft.parent))
    return made.resolve()


def _download() -> None:
    """Deno is a client of npm's registry, so neither npm nor Node is needed."""
    if _DOWNLOADS.is_dir():
        return
    with _drafting(_DOWNLOADS) as draft:
        work = draft.parent
        (work / "package.json").write_text("{}")
        settings = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "NO_COLOR": "1"}
        fetch = [_deno(), "install", f"npm:pyodide@{site.PYODIDE}"]
        _call(
            "Deno could not fetch Pyodide",
            fetch,
            work,
            settings | {"DENO_DIR": str(work / "cache")},
        )
        for name in site.PYODIDE_FILES:
            shutil.copy(work / "node_modules" / "pyodide" / name, draft)
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        _call("pip could not fetch numpy for Pyodide", [*pip, *site.WHEEL], draft, dict(os.environ))


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """A folder that becomes the target once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as name:
        draft = Path(name, "files").resolve()
        draft.mkdir()
        yield draft
        try:
            draft.rename(target)
        except OSError:
            if not target.is_dir():  # or else another run was quicker
                raise


def _allow(right: str, path: Path) -> str:
    return f"--allow-{right}={str(path).replace(',', ',,')}"  # one comma would part two paths


def _deno() -> str:
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError) as error:
        raise Unavailable("Deno is missing; install classroom/requirements.txt") from error


def _call(failure: str, words: Sequence[str], cwd: Path, env: dict[str, str]) -> None:
    try:
        subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True, check=True)
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"{failure}.\n{error.stderr.strip()[-1000:]}") from error
    except OSError as error:
        raise Unavailable(f"{failure}: {error}") from error
