"""Reading the tables that researchers have into one matrix of samples by features."""

from hdselect.tables.read import read_for_model, read_table
from hdselect.tables.table import Table

__all__ = ["Table", "read_for_model", "read_table"]
