"""One module per command: files in, an analysis, files out, and the lines to print."""
