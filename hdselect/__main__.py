from hdselect.cli import main

main(prog_name="hdselect")
