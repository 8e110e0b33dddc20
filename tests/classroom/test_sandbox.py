"""What a student's code can reach, tried on files and a loopback server that are made here."""

import json
import socket
import time

import pytest

from classroom.kernel import Kernel
from classroom.sandbox import runtime
from classroom.watch import Limits

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def kernel():
    with Kernel("from pyodide.code import run_js", Limits()) as kernel:
        yield kernel


def javascript(kernel, expression):
    """What it comes to, or what it throws, as text."""
    script = f"""globalThis.said = "";
    (async () => {expression})().then(v => said = `gave ${{v}}`, e => said = `threw ${{e}}`); 0"""
    assert not kernel.run(f"run_js({script!r})").fault
    for _ in range(300):
        kernel.run("said = run_js('said')")
        if said := kernel.answer("said")[0]:
            return json.loads(said)
        time.sleep(0.1)
    raise AssertionError("it never settled")


def test_only_the_runtime_can_be_read_and_nothing_can_be_written(kernel, tmp_path):
    marks, module, new = tmp_path / "marks.csv", tmp_path / "master.mjs", tmp_path / "new"
    marks.write_text("ada,7")
    module.write_text("export default 7")
    own = runtime.folder() / "start.mjs"
    assert "loadPyodide" in javascript(kernel, f"Deno.readTextFileSync('{own}')")
    assert "FileNotFoundError" in kernel.run(f"open('{marks}', 'w').write('x')").fault
    for expression, right in {
        f"Deno.readTextFileSync('{marks}')": "read",
        f"[...Deno.readDirSync('{tmp_path}')]": "read",
        f"(await import('node:fs')).readFileSync('{marks}')": "read",
        f"import('{module.as_uri()}')": "read",
        f"Deno.writeTextFileSync('{marks}', '')": "write",
        f"Deno.writeTextFileSync('{runtime.folder() / 'new'}', '')": "write",
        f"new Deno.Command('/usr/bin/touch', {{args: ['{new}']}}).outputSync()": "run",
        "Deno.env.get('HOME')": "env",
    }.items():
        assert f"Requires {right} access" in javascript(kernel, expression)
    assert marks.read_text() == "ada,7"
    assert not new.exists()


def test_a_server_cannot_be_reached(kernel):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        for expression in (
            f"fetch('http://127.0.0.1:{port}')",
            f"Deno.connect({{hostname: '127.0.0.1', port: {port}}})",
            f"new WebSocket('ws://127.0.0.1:{port}')",
            f"import('http://127.0.0.1:{port}/module.js')",
        ):
            assert javascript(kernel, expression).startswith("threw")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_one_submission_leaves_nothing_for_another(kernel):
    assert not kernel.run("open('note', 'w').write('x')").fault
    with Kernel("from pyodide.code import run_js", Limits()) as other:
        assert "FileNotFoundError" in other.run("open('note')").fault


@pytest.mark.parametrize(
    "expression",
    [
        "localStorage.setItem('a', 'x')",
        "(await caches.open('a')).put('http://127.0.0.1/', new Response('x'))",
    ],
)
def test_web_storage_cannot_fill_the_disk(kernel, expression):
    assert javascript(kernel, expression).startswith("threw")


def test_the_runtime_holds_no_master_and_no_test(kernel):
    kernel.run("import pathlib; held = ' '.join(map(str, pathlib.Path('/book').rglob('*')))")
    held = kernel.answer("held")[0]
    assert "classroom/questions/sheet.py" in held
    assert ".ipynb" not in held
    assert "/test_" not in held


def test_a_reply_that_is_no_reply_costs_only_its_cell(kernel):
    kernel.run("kept = 'yes'")
    assert kernel.run("run_js('console.log(7)')").fault == "crashed Python"
    assert kernel.answer("kept")[0] == '"yes"'


def test_magics_are_passed_over(kernel):
    assert not kernel.run("%%time\n!pip install x\n%time a = 'timed'\ndisplay(a)").fault
    assert kernel.answer("a")[0] == '"timed"'
