"""From bytes to objects, and back: YAML, tables, framework formats and importers."""
