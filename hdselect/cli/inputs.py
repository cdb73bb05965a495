"""The argument and options with which every command reads its tables."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hdselect.cli.options import comma_list, stack

# Not resolved, so that /dev/stdin and <(command) stay readable.
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

tables_argument = click.argument("tables", metavar="TABLE...", nargs=-1, required=True, type=FILE)

_OPTIONS: dict[str, dict[str, Any]] = {
    "--metadata": {"type": FILE, "help": "Sheet that describes the samples, joined by sample ID."},
    "--label": {
        "metavar": "COLUMN",
        "help": "Column that holds the class.  [default: the table's last column, if it is text]",
    },
    "--classes": {
        "metavar": "A,B",
        "callback": lambda ctx, option, text: None if text is None else comma_list(text),
        "help": "Keep only the samples of these classes.",
    },
    "--positive": {
        "metavar": "CLASS",
        "help": "The case class of two.  [default: the one not named like a control]",
    },
    "--samples-in": {
        "type": click.Choice(["rows", "columns"]),
        "help": "Where the samples are.  [default: found from the content]",
    },
    "--rank": {
        "metavar": "RANK",
        "help": "Taxonomic rank, such as genus, or a lineage depth.  "
        "[default: species, else the deepest]",
    },
    "--features": {
        "type": FILE,
        "help": "Use only these features: selected.tsv, compact.tsv or one name per line.",
    },
    "--id-column": {
        "metavar": "COLUMN",
        "help": "Column of sample IDs.  [default: the first, or the metadata column that matches]",
    },
    "--separator --fieldsep": {
        "metavar": "CHARACTER",
        "help": "The table's separator; 'tab' and 'space' work.  [default: found from the content]",
    },
    "--encoding": {"metavar": "NAME", "help": "Encoding of text files.  [default: utf-8]"},
    "--strip-suffix": {
        "metavar": "TEXT",
        "help": "Remove this ending, such as _profile, from sample IDs.",
    },
}


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options, and hand them over as one `reading` dict for `read_table`."""
    names = {flags: flags.split()[0][2:].replace("-", "_") for flags in _OPTIONS}

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> Any:
        reading = {name: options.pop(name) for name in names.values()}
        return command(*arguments, reading=reading, **options)

    options = [click.option(*flags.split(), names[flags], **_OPTIONS[flags]) for flags in names]
    return stack(*options)(gathered)
