"""The local Galaxy that servers.sh started, as its checks use it."""

import json
import os
import time
from pathlib import Path

from bioblend.galaxy import GalaxyInstance

ROOT = Path(__file__).resolve().parents[2]
WORKFLOWS = sorted(ROOT.glob("workflows/*/*.ga"))
URL = os.environ["GALAXY_URL"]
EMAIL, PASSWORD = "user@example.org", "hdselect"


def administrator() -> GalaxyInstance:
    return GalaxyInstance(URL, key=os.environ["ADMIN_KEY"])


def user() -> GalaxyInstance:
    """An ordinary account, made on first use."""
    users = administrator().users
    accounts = users.get_users(f_email=EMAIL) or [users.create_local_user("user", EMAIL, PASSWORD)]
    return GalaxyInstance(URL, key=users.get_or_create_user_apikey(accounts[0]["id"]))


def import_workflows(galaxy: GalaxyInstance) -> dict[str, str]:
    """Give the account each workflow that it lacks, and return their IDs by folder name."""
    ids = {}
    for path in WORKFLOWS:
        workflow = json.loads(path.read_text())
        known = galaxy.workflows.get_workflows(name=workflow["name"])
        ids[path.stem] = (known or [galaxy.workflows.import_workflow_dict(workflow)])[0]["id"]
    return ids


def upload(galaxy: GalaxyInstance, history: str, path: Path) -> dict[str, str]:
    [dataset] = galaxy.tools.upload_file(str(path), history)["outputs"]
    galaxy.datasets.wait_for_dataset(dataset["id"], maxwait=600, interval=1)
    return {"src": "hda", "id": dataset["id"]}


def wait_for_invocation(galaxy: GalaxyInstance, invocation: str, seconds: int = 3600) -> dict:
    """Return the invocation once all its jobs have ended well."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        shown = galaxy.invocations.show_invocation(invocation)
        jobs = galaxy.jobs.get_jobs(invocation_id=invocation)
        for job in jobs:
            if job["state"] == "error":
                stderr = galaxy.jobs.show_job(job["id"], full_details=True)["stderr"]
                raise SystemExit(f"{job['tool_id']} failed: {stderr}")
        if shown["state"] in ("failed", "cancelled"):
            raise SystemExit(f"The workflow stopped: {shown['messages']}")
        if shown["state"] in ("scheduled", "completed") and {j["state"] for j in jobs} == {"ok"}:
            return shown
        time.sleep(3)
    raise SystemExit(f"The workflow did not end within {seconds} s.")


if __name__ == "__main__":
    import_workflows(user())
    print(f"Open {URL} and log in as {EMAIL} with the password {PASSWORD}.")
