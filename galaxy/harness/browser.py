"""Follow the tutorial in Chromium, and save its screenshots to the folder given."""

import re
import shutil
import sys
from pathlib import Path

from client import EMAIL, PASSWORD, ROOT, URL, import_workflows, user, wait_for_invocation
from playwright.sync_api import Page, expect, sync_playwright

PATIENCE = 300_000  # milliseconds
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]


def screenshot(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)  # for tooltips and transitions to fade
    page.screenshot(path=Path(sys.argv[1]) / f"galaxy-{name}.png")


def finished(page: Page, title: str):
    """The history item with this title, once it is green."""
    item = page.locator(".content-item", has_text=title).first
    expect(item).to_have_attribute("data-state", re.compile("ok|error"))
    assert item.get_attribute("data-state") == "ok", f"{title} failed"
    return item


def expect_drawn(images, count: int) -> None:
    expect(images).to_have_count(count)
    for image in images.all():
        expect(image).not_to_have_js_property("naturalWidth", 0)


def log_in(page: Page) -> None:
    page.goto(f"{URL}/login/start")
    page.fill("input[name=login]", EMAIL)
    page.fill("input[name=password]", PASSWORD)
    page.click("button[name=login]")
    page.wait_for_selector("#current-history-panel")


def upload(page: Page, *names: str) -> None:
    page.get_by_text("load your own data").click()
    with page.expect_file_chooser() as chooser:
        page.click("#btn-local:visible")
    chooser.value.set_files([ROOT / "test-data" / name for name in names])
    page.click("#btn-start:visible")
    page.click("#btn-close:visible")
    for name in names:
        finished(page, name)


def select_features(page: Page) -> None:
    page.goto(f"{URL}/?tool_id=hdselect_select")
    expect(page.locator("#center")).to_contain_text("cohort.tsv")
    screenshot(page, "form")
    page.click("#execute")

    finished(page, ": panel").locator(".display-btn").click()
    expect(page.locator("#center table")).to_contain_text("Simulated_marker")
    with page.expect_response(lambda reply: "pdf" in reply.headers.get("content-type", "")):
        finished(page, "report (PDF)").locator(".display-btn").click()
    finished(page, "report (PNG)").locator(".display-btn").click()
    expect_drawn(page.locator("#center img[src*=display]"), 1)
    screenshot(page, "report")


def run_workflow(page: Page, workflow: str) -> str:
    page.goto(f"{URL}/workflows/run?id={workflow}")
    for label, name in [("Profiles", "profiles.tsv"), ("Metadata", "metadata.tsv")]:
        field = page.locator(f'[data-label="{label}"]')
        if name not in field.locator(".multiselect__single").inner_text():
            field.locator(".multiselect").click()
            field.locator(".multiselect__option", has_text=name).click()
    screenshot(page, "workflow")
    page.fill('[data-label="Strata columns"] input', "")
    page.wait_for_timeout(1000)  # the form takes up typed text after a pause
    with page.expect_response(
        lambda reply: reply.url.endswith("/invocations") and reply.request.method == "POST"
    ) as started:
        page.click("#run-workflow")
    return started.value.json()[0]["id"]


def view_workflow_report(page: Page, invocation: str) -> None:
    page.goto(f"{URL}/workflows/invocations/report?id={invocation}")
    expect_drawn(page.locator("#center img[src*=display]"), 5)
    for text in ["Simulated_marker", "all.presence", "Random forest"]:
        expect(page.locator("#center table", has_text=text).first).to_be_visible()
    expect(page.locator("#center")).not_to_contain_text("female.presence")
    expect(page.locator("#center .alert-danger")).to_have_count(0)
    screenshot(page, "workflow-report")


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("This check needs chromium on the PATH.")
    galaxy = user()
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.set_default_timeout(PATIENCE)
        log_in(tab)
        new_history = tab.locator('[data-description="create new history"]')
        new_history.click()
        upload(tab, "profiles.tsv", "metadata.tsv", "cohort.tsv")
        select_features(tab)
        run = run_workflow(tab, import_workflows(galaxy)["crc-biomarkers"])
        wait_for_invocation(galaxy, run)
        view_workflow_report(tab, run)
    print("In Chromium, the form and the workflow ran, and both reports are shown.")
