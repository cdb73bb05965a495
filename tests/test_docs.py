"""The manual's examples on the simulated cohort run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    found = re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL)
    ours = [(kind, code) for kind, code in found if kind == "python" or code.startswith("hdselect")]
    return [(kind, code) for kind, code in ours if "test-data/" in code]


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, run, simulated, tmp_path, monkeypatch):
    (tmp_path / "test-data").symlink_to(simulated)
    monkeypatch.chdir(tmp_path)
    for kind, code in examples(page):
        if kind == "python":
            exec(code, {})
            continue
        for line in code.replace("\\\n", " ").splitlines():
            assert "Results are in" in run(*shlex.split(line)[1:]).output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
