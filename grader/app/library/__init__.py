"""Writing, checking and uploading problems for the online judge. Nothing here knows of HTTP."""
