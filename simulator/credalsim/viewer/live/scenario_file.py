"""The scenario that repeats a live run, as something to download."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import Any

import pandas as pd

from credalsim.results.folder import with_tables_apart
from credalsim.scenario.presets import without_implied
from credalsim.scenario.scenario import Scenario
from credalsim.viewer.reproduction import as_file

MOST_OPINIONS_TYPED = 20_000


def scenario_file(scenario: Scenario, step: int) -> tuple[str, bytes]:
    """The name and the content of a file that stops at that step: YAML, or with any large tables a ZIP archive."""
    keys = without_implied(scenario.to_dict(), scenario.implied)
    keys["stop"] = {**keys["stop"], "at": step}
    keys["agents"] = {name: _typed_in(group) for name, group in keys["agents"].items()}
    keys["events"] = list(map(_typed_in, keys["events"]))
    keys, tables = with_tables_apart(keys)
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", scenario.name).strip("-")[:60] or "scenario"
    name, text = f"{stem}-step-{step}", as_file(keys).encode()
    if not tables:
        return f"{name}.yaml", text
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(f"{name}/{name}.yaml", text)
        for path, table in tables.items():
            archive.writestr(f"{name}/{path}", table.to_parquet())
    return f"{name}.zip", content.getvalue()


def _typed_in(group: Mapping[str, Any]) -> Mapping[str, Any]:
    table = group.get("opinions")
    if not isinstance(table, pd.DataFrame) or table.size > MOST_OPINIONS_TYPED:
        return group
    return {**group, "opinions": table.astype(object).where(table.notna(), None).to_dict("index")}
