"""Print a workflow with the tool IDs that hdselect has once it is installed from a Tool Shed."""

import argparse
import json
from pathlib import Path
from urllib.parse import urlsplit


def for_shed(workflow: dict, shed: str, owner: str, revision: str | None = None) -> dict:
    """Galaxy finds an installed tool only by its long ID, which names the shed and the owner."""
    address = urlsplit(shed if "//" in shed else f"//{shed}")
    host = address.netloc + address.path.rstrip("/")
    for step in workflow["steps"].values():
        if (step["tool_id"] or "").startswith("hdselect_"):
            long_id = f"{host}/repos/{owner}/hdselect/{step['tool_id']}/{step['tool_version']}"
            step["tool_id"] = step["content_id"] = long_id
            if revision:
                step["tool_shed_repository"] = {
                    "changeset_revision": revision,
                    "name": "hdselect",
                    "owner": owner,
                    "tool_shed": host,
                }
    return workflow


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workflow", type=Path, help="a .ga file from workflows/")
    parser.add_argument("shed", help="the address of the Tool Shed")
    parser.add_argument("owner", help="the account that owns the hdselect repository there")
    parser.add_argument("--revision", help="lets installers fetch the tools for the workflow")
    options = parser.parse_args()
    original = json.loads(options.workflow.read_text())
    print(json.dumps(for_shed(original, options.shed, options.owner, options.revision), indent=4))
