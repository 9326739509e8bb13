"""MkDocs hooks that let the same Markdown serve a Git host and the site."""

import re
from pathlib import Path

from mkdocs.structure.files import File


def on_files(files, config):
    """Make the README the home page."""
    readme = Path(config.config_file_path).with_name("README.md").read_text("utf-8")
    files.append(File.generated(config, "index.md", content=re.sub(r'(\]\(|src=")docs/', r"\1", readme)))
    return files


def on_page_markdown(markdown, **_):
    """Point links at that home page, and drop the word that marks a sweep's YAML for the tests."""
    return markdown.replace("../README.md", "index.md").replace("```yaml sweep\n", "```yaml\n")
