"""The endings of the files that Deskhand reads."""

SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp")
PAPER_ENDINGS = (".pdf", ".eml", ".docx", *PICTURE_ENDINGS)
