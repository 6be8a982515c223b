"""A solved run as something to hand in: a document, a spreadsheet or a Python script."""
