"""Run the CRC workflow on the folder given, and hold its tables to the command line's."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from client import ROOT, import_workflows, upload, user, wait_for_invocation

RESULTS = Path(os.environ["STATE"]) / "command-line"


def hdselect(command: str, name: str, *arguments: object) -> Path:
    output = RESULTS / command / name
    line = [
        ROOT / ".venv/bin/python",
        "-m",
        "hdselect",
        command,
        *arguments,
        "--quiet",
        "-o",
        output,
    ]
    subprocess.run([str(part) for part in line], check=True, cwd=ROOT)
    return output


def command_line(profiles: Path, metadata: Path) -> dict[tuple[str, ...], Path]:
    """The same analysis typed by hand, keyed by workflow output and collection element."""
    prepared = hdselect(
        *("prepare", "cohort", profiles, "--metadata", metadata, "--label", "study_condition"),
        *("--classes", "CRC,control", "--in-every", "study_name", "--min-total", 1),
        *("--min-prevalence", 5, "--stratify", "gender", "--stratify", "age_category"),
        "--presence",
    )

    def analyse(command: str, table: str, *options: object, name: str | None = None) -> Path:
        inputs = [prepared / f"{table}.tsv", "--metadata", prepared / "samples.tsv"]
        return hdselect(command, name or table, *inputs, "--name", name or table, *options)

    files, runs = {}, []
    tables = sorted(path.stem for path in prepared.glob("*.*.tsv"))
    assert len(tables) == 10, tables
    for table in tables:
        run = analyse("select", table, "--method", "published")
        stats = analyse("stats", table, "--features", run / "compact.tsv", "--no-tie-correction")
        files["Tables", table] = prepared / f"{table}.tsv"
        files["Published panels", table] = run / "selected.tsv"
        files["Published compact panels", table] = run / "compact.tsv"
        files["Published statistics", table] = stats / "stats.tsv"
        runs.append(run)
    default = analyse("select", "all.abundance", name="all.abundance (adaptive)")
    stats = analyse("stats", "all.abundance", "--features", default / "selected.tsv", name="panel")
    comparison = analyse("compare", "all.presence", "--repeats", 1)
    return files | {
        ("Panel",): default / "selected.tsv",
        ("Panel statistics",): stats / "stats.tsv",
        ("Comparison",): comparison / "comparison.tsv",
        ("Panel overlap",): comparison / "overlap.tsv",
        ("Summary",): hdselect("summarize", "all", *runs, default) / "summary.tsv",
    }


def workflow(profiles: Path, metadata: Path) -> dict[tuple[str, ...], str]:
    """The text of each table that the workflow gives with its defaults."""
    galaxy = user()
    history = galaxy.histories.create_history("CRC")["id"]
    inputs = {"Profiles": profiles, "Metadata": metadata}
    started = galaxy.workflows.invoke_workflow(
        import_workflows(galaxy)["crc-biomarkers"],
        {label: upload(galaxy, history, path) for label, path in inputs.items()},
        history_id=history,
        inputs_by="name",
    )
    invocation = wait_for_invocation(galaxy, started["id"])
    datasets = {(label,): output["id"] for label, output in invocation["outputs"].items()}
    for label, output in invocation["output_collections"].items():
        for element in galaxy.dataset_collections.show_dataset_collection(output["id"])["elements"]:
            datasets[label, element["element_identifier"]] = element["object"]["id"]
    return {
        key: galaxy.datasets.download_dataset(dataset).decode()
        for key, dataset in datasets.items()
        if galaxy.datasets.show_dataset(dataset)["extension"] == "tsv"
    }


def without_times(text: str) -> list[tuple[str, ...]]:
    columns = zip(*csv.reader(text.splitlines(), delimiter="\t"), strict=True)
    return [column for column in columns if "seconds" not in column[0]]


if __name__ == "__main__":
    cohort = [Path(sys.argv[1]) / f"{name}.tsv.gz" for name in ("profiles", "metadata")]
    found, expected = workflow(*cohort), command_line(*cohort)
    print(found["Summary",])
    differing = [
        key
        for key, path in expected.items()
        if without_times(found[key]) != without_times(path.read_text())
    ]
    for key in differing:
        print(f"{': '.join(key)} differs from {expected[key]}")
    print(f"{len(expected) - len(differing)} passed, {len(differing)} failed")
    sys.exit(bool(differing))
