"""The product as users get it: installed outside the checkout, with nothing switched on by hand."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from annotask_jupyter import Workbench
from tests.support.installing import run_installer
from tests.support.main_job import review_a_task, run_an_app, run_the_notebook
from tests.support.notebooks import NB, load, save
from tests.support.projects import refused
from tests.support.server import JupyterServer

CHECKOUT = Path(__file__).parents[1]
UV = sys.executable, "-m", "uv"


def run(*command, **options):
    return run_installer(*command, **options).stdout


def environment_with(folder, *packages):
    run(*UV, "venv", "--python", sys.executable, folder)
    if packages:
        run(*UV, "pip", "install", "--python", folder, *packages)
    return folder


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--out-dir", folder, CHECKOUT)  # through the sdist, as a release is
    return folder


def assert_it_works(environment, root, monkeypatch, app="lab"):
    python, annotask = environment / "bin/python", environment / "bin/annotask"
    imported = run(python, "-c", "import annotask_jupyter as a; print(a.__file__)", cwd=root)
    assert imported.startswith(str(environment))
    monkeypatch.setenv("PATH", f"{environment / 'bin'}:{Path(shutil.which('git')).parent}")
    with JupyterServer(root, app=app, python=python) as server:
        assert server.user.get("../").status_code == 200
        review_a_task(server)
        run_an_app(server, annotask, python)
        if app == "lab":
            assert "annotask-jupyter" in server.user.get(f"{server.url}lab").text
            run_the_notebook(server)


def test_the_wheel_holds_the_built_front_end_once(dist, tmp_path, root, monkeypatch):
    (wheel,) = dist.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    assert {f"annotask_jupyter/static/{name}.js" for name in ("shell", "bridge", "widget")} <= shipped
    assert {"annotask_jupyter/demo/sample/app.py", "annotask_jupyter/demo/tour.ipynb"} <= shipped
    assert len([name for name in shipped if "remoteEntry" in name]) == 1
    assert_it_works(environment_with(tmp_path / "environment", wheel, "jupyterlab"), root, monkeypatch)


@pytest.mark.full
def test_pip_builds_it_from_git(tmp_path, root, monkeypatch):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin/pip", "install", "--no-compile", f"git+{CHECKOUT.as_uri()}", "jupyterlab")
    assert_it_works(environment, root, monkeypatch)


@pytest.mark.full
def test_the_lowest_versions_that_we_declare(dist, tmp_path, root, monkeypatch):
    lowest = ("--resolution", "lowest-direct", "--extra", "demo", "-r", CHECKOUT / "pyproject.toml")
    environment = environment_with(tmp_path / "environment", *lowest)
    run(*UV, "pip", "install", "--python", environment, "--no-deps", *dist.glob("*.whl"))
    assert_it_works(environment, root, monkeypatch)


@pytest.mark.full
def test_the_sdist_on_a_bare_server_and_uninstalling_it(dist, tmp_path, root, monkeypatch):
    environment = environment_with(tmp_path / "environment", *dist.glob("*.tar.gz"))
    assert_it_works(environment, root, monkeypatch, app="server")
    run(*UV, "pip", "uninstall", "--python", environment, "annotask-jupyter")

    assert [file for file in environment.rglob("*") if "annotask" in str(file) and file.is_file()] == []
    listed = subprocess.run([environment / "bin/jupyter-server", "extension", "list"], capture_output=True)
    assert b"jupyter_server_terminals" in listed.stdout + listed.stderr
    assert b"annotask_jupyter" not in listed.stdout + listed.stderr
    nbformat.validate(nbformat.read(root / NB, as_version=4))
    assert b"annotask" not in (root / NB).read_bytes()


@pytest.mark.full
def test_a_kernel_in_another_environment_runs_cells_or_says_what_it_lacks(desk, tmp_path, monkeypatch):
    environment = environment_with(tmp_path / "environment")
    argv = [str(environment / "bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (spec := tmp_path / "kernels/other/kernel.json").parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": argv, "display_name": "Other", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    kernel = {"kernelspec": {"name": "other", "display_name": "Other"}}
    save(desk, "import sys; print(sys.prefix)", metadata=kernel)
    with refused("kernel_failed", "has no ipykernel"):
        desk.user("notebooks.run", path=NB)

    run(*UV, "pip", "install", "--python", environment, "ipykernel")
    desk.user("notebooks.run", path=NB)
    assert load(desk)["cells"][0]["outputs"][0]["text"] == [f"{environment}\n"]


def test_a_kernel_with_another_version_than_the_servers_is_told(site, monkeypatch):
    monkeypatch.setattr("annotask_jupyter.api.workbench.__version__", "0.0.1")
    with pytest.warns(UserWarning, match=r"has annotask-jupyter 0\.0\.1, but Jupyter's server runs \d"):
        Workbench(site.desk.root).close()
