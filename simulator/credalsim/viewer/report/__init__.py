"""Files made from a run or a sweep for others to read: the HTML report, and CSV tables."""
