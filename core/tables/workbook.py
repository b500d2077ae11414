"""Workbooks (.xlsx, .xlsb, .xls, .ods): one sheet, turned into CSV so that one reader serves both."""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from core.tables.limits import (
    MAX_TEXT,
    MAX_WORKBOOK_MEMORY,
    MAX_WORKBOOK_SECONDS,
    MAX_WORKBOOK_UNPACKED,
    MB,
    TableError,
    quoted,
)

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PROBLEMS = {
    "password": "The workbook is protected by a password. Save a copy without one.",
    "damaged": "The file is a damaged workbook, or an archive of another kind. Upload a CSV or .xlsx file.",
    "large": "The sheet is too large to open as a workbook. Delete any stray cells far from the table, "
    "or save the sheet as CSV, which can be much larger.",
}


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    csv: bytes
    has_fractions: bool  # stored as numbers, so written with a point whatever the author's locale


def is_workbook(data: bytes) -> bool:
    """Judged by content: many a file named .xls is really text."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, name: str | None) -> Sheet:
    if _unpacked_size(data) > MAX_WORKBOOK_UNPACKED:
        raise TableError(
            f"The workbook unpacks to over the limit of {MAX_WORKBOOK_UNPACKED // MB} MB. "
            "Save the sheet as CSV, which can be much larger."
        )
    script = [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py"))]
    arguments = [str(MAX_WORKBOOK_MEMORY), str(MAX_TEXT), *([name] if name else [])]
    try:
        output = subprocess.run(
            script + arguments, input=data, capture_output=True, check=True, timeout=MAX_WORKBOOK_SECONDS
        ).stdout
    except subprocess.SubprocessError as error:
        if b"ModuleNotFoundError" in (getattr(error, "stderr", None) or b""):
            raise ImportError("Reading workbooks needs the python-calamine package.") from error
        raise TableError(_PROBLEMS["large"]) from None
    csv, _, last_line = output.rpartition(b"\n")
    report = json.loads(last_line)
    if "problem" in report:
        raise TableError(_PROBLEMS[report["problem"]])
    if report["sheet"] is None:
        raise TableError(f"The workbook has no data in {f'a sheet {quoted(name)}' if name else 'any sheet'}.")
    return Sheet(report["sheet"], tuple(report["sheets"]), csv, report["fractions"])


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(_ZIP):
        return len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise TableError(_PROBLEMS["damaged"]) from None
