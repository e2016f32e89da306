"""The views that only read. Each reads a page of records at most, however many there are."""
