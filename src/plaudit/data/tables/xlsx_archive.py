"""Validate the zip archive of a workbook, since openpyxl has no limits on memory or time."""

import os
import re
import zipfile
from typing import IO

from plaudit.data.limits import check_unpacked_size
from plaudit.data.xml_elements import stream_elements
from plaudit.errors import PlauditError

MAX_UNPACKED_SIZE = 8 * 2**30
MAX_ROWS = 2**20

_MIN_PART_LIMIT = 2 * 2**20
_STREAMED_PART = re.compile(r".*(worksheets/[^/]*|sharedStrings)\.xml", re.IGNORECASE)
_LOADED_PART = re.compile(r"(?!.*pivotCache).*\.(xml|rels)")
_REPEATED_TAGS = ("{*}row", "{*}si", "{*}hyperlink", "{*}mergeCell", "{*}conditionalFormatting")


def scan_archive(file: IO[bytes], name: str) -> bool:
    """Reject an oversized or malformed workbook, and return whether a formula lacks its value."""
    packed_size = file.seek(0, os.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        if not any(part.filename.endswith("workbook.xml") for part in parts):
            raise PlauditError(
                f"{name} is a zip archive, and no Excel workbook. Save it as .xlsx, or unpack it."
            )
        # Excel uses no other method, and zipfile would decompress those without a bound.
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
            raise zipfile.BadZipFile("it is not compressed as Excel does it")
        size = sum(part.file_size for part in parts)
        if size > MAX_UNPACKED_SIZE:
            raise PlauditError(
                f"{name} unpacks to more than {MAX_UNPACKED_SIZE >> 30} GB. Save it as CSV."
            )
        check_unpacked_size(name, size, packed_size)
        has_uncalculated_formula = False
        for part in parts:
            with archive.open(part) as source:
                if _STREAMED_PART.fullmatch(part.filename):
                    has_uncalculated_formula |= _scan_part(source, name)
                elif _LOADED_PART.fullmatch(part.filename):
                    part_size = min(part.compress_size, packed_size)
                    part_name = f"{name}, in {part.filename},"
                    check_unpacked_size(part_name, part.file_size, part_size, _MIN_PART_LIMIT)
                    # The CRC check rejects a part that is larger than its header declares.
                    source.read(part.file_size)
    return has_uncalculated_formula


def _scan_part(source: IO[bytes], name: str) -> bool:
    """Check the elements of a sheet or string table. Return whether a formula lacks its value."""
    row_number, has_uncalculated_formula = 0, False
    for element in stream_elements(source, name, *_REPEATED_TAGS):
        # Controls and drawings have anchors with an element of the same name.
        if element.tag.endswith("main}row"):
            previous_number, row_number = row_number, int(float(element.get("r", row_number + 1)))
            # openpyxl would silently skip a row that is out of order.
            if not previous_number < row_number <= MAX_ROWS:
                raise ValueError(f"row {row_number} follows row {previous_number}")
            for formula in element.iter("{*}f"):
                cell = formula.getparent()
                # A formula that evaluates to an empty string has the type "str".
                has_uncalculated_formula |= not cell.findtext("{*}v") and cell.get("t") != "str"
    return has_uncalculated_formula
