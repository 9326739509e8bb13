# Browsers are slow to drive, so their tests run only when asked for: `pytest tests/browser`.
collect_ignore = ["browser"]
