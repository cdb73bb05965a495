"""Analyses of a table: nested validation, statistics and the classical comparison."""
