"""Tracebacks as Python really prints them, and stacks at their lines in the project."""

import subprocess
import sys
from textwrap import indent
from types import SimpleNamespace

import pytest

from annotask_jupyter.apps import tracebacks
from annotask_jupyter.codebase.stacks import Placer, StackCall
from annotask_jupyter.core.callers import USER, Call
from annotask_jupyter.workflows import app_errors

CHAINED = """\
def load():
    try:
        {}["town"]
    except KeyError as error:
        raise ValueError("no town\\nsecond line") from error
load()
"""


def output_of(tmp_path, source):
    (tmp_path / "café app.py").write_text(source, encoding="utf-8")
    done = subprocess.run([sys.executable, "-S", "café app.py"], cwd=tmp_path, capture_output=True, text=True)
    return done.stderr


def placed(desk, source, line, code=None, folder=".", **more):
    call = Placer(desk.project, folder).place(StackCall(source=source, line=line, code=code, **more))
    return call.file and (call.file, call.line, call.precision)


@pytest.mark.parametrize(
    "dress", [str, lambda log: indent(log, "[api] "), lambda log: log.replace("\n", "\r\n")]
)
def test_a_chain_is_one_traceback_under_any_label(desk, dress):
    log = f"Internal Server Error: /towns\n{output_of(desk.root, CHAINED)}"
    first, second = tracebacks.find(dress(log * 2))
    assert first == second
    assert (first.exception, first.causes, first.request) == (
        "ValueError: no town",
        ["KeyError: 'town'"],
        "/towns",
    )
    assert [(call.line, call.function) for call in first.calls] == [(5, "load"), (6, "<module>"), (3, "load")]
    innermost = first.calls[0]
    assert placed(desk, innermost.path, 5, innermost.code) == ("café app.py", 5, "exact")


def test_a_group_is_named_after_the_exception_in_it(tmp_path):
    source = (
        "try:\n    1 / 0\nexcept Exception as error:\n    kept = error\nraise ExceptionGroup('g', [kept])\n"
    )
    (found,) = tracebacks.find(output_of(tmp_path, source))
    assert (found.exception, found.calls[0].line) == ("ZeroDivisionError: division by zero", 2)


def test_a_syntax_error_counts_and_a_printed_stack_or_half_a_traceback_does_not(tmp_path):
    log = output_of(tmp_path, "x = 1\ny = (\n")
    assert [(one.exception[:11], one.calls[0].line) for one in tracebacks.find(log)] == [("SyntaxError", 2)]
    assert tracebacks.find(log[:-5]) == []
    stack = output_of(tmp_path, "import traceback\ntraceback.print_stack()\n")
    assert tracebacks.find(f"{stack}INFO:     Started server\nWARNING: slow\n") == []


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_an_address_is_found_by_its_name_and_proved_by_its_code(desk, save):
    desk.write("shop/public/app.js", save("start();\nbasket.total();\n"))
    desk.write("admin/assets/app.js", "other();\nthings();\n")
    assert placed(desk, "/assets/app.js", 1, "start();") == ("shop/public/app.js", 1, "exact")
    assert placed(desk, "/files/app.js", 9, "basket.total();") == ("shop/public/app.js", 2, "exact")
    assert placed(desk, "/assets/app.js", 2) == ("admin/assets/app.js", 2, "approximate")
    assert not placed(desk, "/files/app.js", 2)
    assert not placed(desk, "/node_modules/kit/app.js", 1, "start();")
    assert not placed(desk, "https://cdn.example.invalid/assets/app.js", 2)


def test_of_two_apps_with_the_same_file_it_is_the_running_ones(desk):
    for folder in ("admin", "shop"):
        desk.write(f"{folder}/src/main.js", "start();\n")
    assert placed(desk, "/src/main.js", 1, "start();", "shop")[0] == "shop/src/main.js"


def test_a_pages_own_script_is_found_in_its_template(desk):
    desk.write("templates/a.html", "<script>\nconst n = {{ n }};\ndrawTheChart(n);\n</script>\n")
    near = ["", "", "<script>", "drawTheChart(n);", "</script>", ""]
    assert placed(desk, "/", 80, "drawTheChart(n);", inline=True) == ("templates/a.html", 3, "exact")
    found = placed(desk, "/", 79, "const n = 7;", inline=True, near=near)
    assert found == ("templates/a.html", 2, "approximate")


def test_files_outside_the_project_and_secrets_are_never_named(desk):
    desk.write(".env", "KEY=1\n")
    assert not placed(desk, str(desk.root / ".env"), 1, "KEY=1")
    assert not placed(desk, subprocess.__file__, 1)


def test_a_secret_of_the_environment_is_taken_out_of_a_traceback(desk, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "battery-staple")
    log = output_of(desk.root, "import os\nint(os.environ['SHOP_API_KEY'])\n")
    app = SimpleNamespace(
        log=SimpleNamespace(since=lambda after: (log, len(log), False)),
        home=SimpleNamespace(place=desk.project),
        describe=lambda: SimpleNamespace(cwd=".", command="python"),
    )
    monkeypatch.setattr(app_errors, "apps_of", lambda call: {"shop": app})
    listing = app_errors.list_tracebacks
    (found,) = listing.run(Call(desk.project, USER), listing.parse({"app_id": "shop"})).tracebacks
    assert found.message == "ValueError: invalid literal for int() with base 10: 'REDACTED'"
