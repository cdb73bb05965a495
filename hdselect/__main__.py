"""The `hdselect` program."""

import gc

from hdselect.cli import main


def run() -> None:
    # The libraries make many long-lived objects. Searching those for cycles, while importing and
    # again at exit, took a quarter of a small run.
    gc.set_threshold(200_000)
    try:
        main(prog_name="hdselect")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
