"""Takes values out of the files that an office gets: PDFs, scans, mails, letters and workbooks."""
