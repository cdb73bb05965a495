"""Publish the tools to the local Tool Shed, install them in Galaxy, and test that copy."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import requests
import yaml
from bioblend.toolshed import ToolShedInstance
from client import EMAIL, PASSWORD, ROOT, URL, administrator
from planemo.galaxy.api import user_api_key

SHED, STATE, ADMIN_KEY = os.environ["SHED_URL"], Path(os.environ["STATE"]), os.environ["ADMIN_KEY"]
REPOSITORY = yaml.safe_load((ROOT / "galaxy/.shed.yml").read_text())
NAME, OWNER = REPOSITORY["name"], REPOSITORY["owner"]


def run(*command: object, **options: object) -> None:
    subprocess.run([str(part) for part in command], check=True, cwd=STATE, **options)


def publish() -> str:
    """Upload the repository as its owner would, and return the revision."""
    records = [("users", {"username": OWNER, "email": EMAIL, "password": PASSWORD})]
    records += [("categories", {"name": c, "description": c}) for c in REPOSITORY["categories"]]
    for kind, record in records:
        reply = requests.post(f"{SHED}/api/{kind}", json=record, headers={"x-api-key": ADMIN_KEY})
        reply.raise_for_status()
    key = requests.get(f"{SHED}/api/authenticate/baseauth", auth=(EMAIL, PASSWORD)).json()
    target = ["--shed_target", SHED, "--shed_key", key["api_key"]]
    run("planemo", "shed_create", *target, ROOT / "galaxy")
    return ToolShedInstance(SHED).repositories.get_ordered_installable_revisions(NAME, OWNER)[-1]


def install(revision: str) -> list[str]:
    """Install the repository with its conda environment, and return the tools' IDs."""
    galaxy = administrator()
    galaxy.toolshed.install_repository_revision(
        SHED,
        NAME,
        OWNER,
        revision,
        install_resolver_dependencies=True,
        new_tool_panel_section_label=NAME,
    )
    tools = [tool["id"] for tool in galaxy.tools.get_tools() if f"/{NAME}/" in tool["id"]]
    assert len(tools) == len(list(ROOT.glob("galaxy/hdselect_*.xml"))), f"Installed: {tools}"
    return tools


def make_read_only(folder: Path) -> dict[Path, int]:
    """Return each file's time of change too, because permissions do not stop root."""
    run("chmod", "-R", "a-w", folder)
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_tools(tools: list[str]) -> None:
    """planemo cannot test a tool by its Tool Shed ID, so Galaxy's own runner does."""
    # Tests look at command lines, which Galaxy shows only to an administrator's account.
    results, key = STATE / "installed_tests.json", user_api_key(administrator())
    runner = ["galaxy-tool-test", "-u", URL, "-a", ADMIN_KEY, "-k", key, "--parallel-tests", 2]
    for tool in tools:
        run(*runner, "-t", tool, "-j", results)
        states = [test["data"]["status"] for test in json.loads(results.read_text())["tests"]]
        assert set(states) == {"success"}, f"{tool}: {states}"
        print(f"{tool}: {len(states)} passed", flush=True)


def write_workflow(name: str) -> None:
    """Leave the workflow's Tool Shed form, with its tests, where test.sh looks for it."""
    source, copy = ROOT / "workflows" / name, STATE / "workflows" / name
    shutil.copytree(source, copy)
    script = ROOT / "galaxy/shed_workflow.py"
    with open(copy / f"{name}.ga", "w") as file:
        run(sys.executable, script, source / f"{name}.ga", SHED, OWNER, stdout=file)


if __name__ == "__main__":
    installed = install(publish())
    [launcher] = STATE.glob("data/shed_tools/**/launch.sh")
    before = make_read_only(launcher.parent)
    test_tools(installed)
    assert make_read_only(launcher.parent) == before, "A job wrote into the installation."
    assert list(STATE.glob("home/.hdselect-cache/numba/**/*.nbc")), "No compiled code was kept."
    write_workflow("external-validation")
