"""The Galaxy forms, workflows and conda recipe agree with the package.

galaxy/test.sh runs the tools themselves, in a real Galaxy.
"""

import json
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from hdselect import __version__, defaults
from hdselect.cli import COMMANDS, main
from hdselect.methods import METHODS

ROOT = Path(__file__).parent.parent
MACROS = {
    macro.get("name"): macro
    for path in ROOT.glob("galaxy/macros*.xml")
    for macro in ElementTree.parse(path).getroot()
}
WORKFLOWS = ["crc-biomarkers", "external-validation"]
# Galaxy sets these itself, or has no use for them.
NOT_ON_FORMS = {"--output", "--quiet", "--jobs", "--no-report", "--cluster"}
# Click holds None for these, so as to tell whether they were given.
LATE_DEFAULTS = {
    "--dimensionality": defaults.DIMENSIONALITY,
    "--retrain": defaults.RETRAIN,
    "--threshold": defaults.THRESHOLD,
}


def parameters(element):
    """The param elements below an element, with macros expanded."""
    for child in element:
        if child.tag == "param":
            yield child
        elif child.tag == "expand":
            macro = MACROS[child.get("macro")]
            tokens = {name.removeprefix("token_"): value for name, value in macro.items()}
            text = ElementTree.tostring(macro, encoding="unicode")
            for name in ("argument", "value"):
                text = text.replace(f"@{name.upper()}@", child.get(name, tokens.get(name, "")))
            yield from parameters(ElementTree.fromstring(text))
        yield from parameters(child)


def form(command):
    inputs = ElementTree.parse(ROOT / f"galaxy/hdselect_{command}.xml").find("inputs")
    return {param.get("argument"): param for param in parameters(inputs) if param.get("argument")}


def options(command):
    found = main.get_command(click.Context(main), command).params
    return {
        next(flag for flag in option.opts if flag.startswith("--")): option.to_info_dict()
        for option in found
        if isinstance(option, click.Option)
    }


def comparable(value):
    """Numbers as numbers, and None for every way of saying that nothing is set."""
    if value is False or value in (None, "", "auto", "false", (), []):
        return None
    try:
        return float(value)
    except ValueError:
        return value


def form_default(param):
    chosen = [option.get("value") for option in param.findall("option[@selected='true']")]
    return comparable(",".join(chosen) or param.get("value") or param.get("checked"))


@pytest.mark.parametrize("command", COMMANDS)
def test_forms_offer_every_option(command):
    # One is a choice of how to hold samples out, and a model names its own features.
    implied = {"--leave-one-group-out"} | ({"--features"} if command == "predict" else set())
    assert set(form(command)) == set(options(command)) - NOT_ON_FORMS - implied


@pytest.mark.parametrize("command", COMMANDS)
def test_forms_have_the_python_defaults(command):
    shown = {flag: form_default(param) for flag, param in form(command).items()}
    shown.pop("--test-size", None)  # used only once random splits are chosen
    known = options(command)
    assert shown == {
        flag: comparable(LATE_DEFAULTS.get(flag, known[flag]["default"])) for flag in shown
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_unsanitised_text_reaches_the_command_only_through_the_quoting_function(command):
    template = ElementTree.parse(ROOT / f"galaxy/hdselect_{command}.xml").findtext("command")
    template = re.sub(r"@\w+@", lambda token: MACROS[token[0]].text, template)
    shell = [line for line in template.splitlines() if not re.match(r"\s*(#|\$option\()", line)]
    for flag, param in form(command).items():
        if param.get("type") == "text":
            name = flag[2:].replace("-", "_")
            assert not re.search(rf"\$\{{?(\w+\.)*{name}\b", "\n".join(shell)), flag


def test_versions_are_the_package_version():
    assert MACROS["@TOOL_VERSION@"].text == __version__
    assert f"\n  version: {__version__}\n" in (ROOT / "conda/recipe.yaml").read_text()


@pytest.mark.parametrize("name", WORKFLOWS)
def test_workflows_use_the_current_tools(name):
    steps = json.loads((ROOT / f"workflows/{name}/{name}.ga").read_text())["steps"].values()
    used = {step["tool_version"] for step in steps if "hdselect" in (step["tool_id"] or "")}
    assert used == {f"{__version__}+galaxy{MACROS['@VERSION_SUFFIX@'].text}"}


def test_tools_and_recipe_require_every_library():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["biom"], *extras["xlsx"], extras["xgboost"][0]]
    on_conda = {"matplotlib": "matplotlib-base", "xgboost-cpu": "py-xgboost"}
    needed = {}
    for line in lines:
        name, lowest = re.match(r"([\w-]+)>=([\d.]+)", line).groups()
        needed[on_conda.get(name, name)] = lowest
    needed["python"] = project["requires-python"].removeprefix(">=")

    run = (ROOT / "conda/recipe.yaml").read_text().partition("  run:")[2]
    assert dict(re.findall(r"- ([\w-]+) >=([\d.]+)", run)) == needed
    pinned = {item.text: item.get("version") for item in MACROS["runtime"].iter("requirement")}
    assert set(pinned) == set(needed)
    for name, lowest in needed.items():
        assert [*map(int, pinned[name].split("."))] >= [*map(int, lowest.split("."))], name


def test_the_stored_runs_are_still_readable(run, simulated, tmp_path):
    """Galaxy's tests use them. If this fails, run test-data/make_formats.py."""
    run("predict", simulated / "model.npz", simulated / "new_cohort.tsv", "-o", tmp_path / "new")
    run("summarize", *simulated.glob("*_summary.json"), "-o", tmp_path / "runs")


@pytest.mark.parametrize("method", METHODS)
def test_a_methods_own_options_appear_only_with_it(method):
    inputs = ElementTree.parse(ROOT / "galaxy/hdselect_select.xml").find("inputs")
    shown = [*parameters(MACROS["method"].find(f".//when[@value='{method}']"))]
    if method == "published":
        shown += inputs.find("expand[@macro='method']")
    own = {f"--{name}" for name in METHODS[method].OWN_OPTIONS} - NOT_ON_FORMS
    assert {param.get("argument") for param in shown} == own
