"""The command group and its one error boundary."""

from importlib import import_module
from typing import Any

import click

from hdselect import __version__
from hdselect.errors import DataError, OptionError

COMMANDS = ["prepare", "select", "train", "predict", "stats", "compare", "summarize"]


class Commands(click.Group):
    """Finds each command in the module of its name, and turns failures into short messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"hdselect.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OptionError as error:
            raise click.UsageError(str(error)) from error
        except click.UsageError as error:
            # Without its context, Click prints the message alone and not the usage above it.
            raise click.UsageError(error.format_message()) from error
        except BrokenPipeError:
            raise
        except (DataError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(
                "Out of memory. Use fewer --jobs, or fewer features (see hdselect prepare)."
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hdselect")
def main() -> None:
    """Find the few features that separate cases from controls, and how well that will hold."""
