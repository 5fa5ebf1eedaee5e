"""What customers praise and complain about, as a web page or a workbook."""
