"""A user's CSV file or workbook in, a clean table out."""

from core.tables.delimited import CODE_PAGES
from core.tables.limits import MAX_BYTES, TableError
from core.tables.table import read_table

FILE_TYPES = ("csv", "tsv", "txt", "tab", "dat", "data", "xlsx", "xlsm", "xlsb", "xls", "ods")

__all__ = ["CODE_PAGES", "FILE_TYPES", "MAX_BYTES", "TableError", "read_table"]
