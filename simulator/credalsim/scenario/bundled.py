"""The scenarios and sweeps that ship with credalsim."""

from collections.abc import Mapping
from pathlib import Path

from credalsim.errors import CredalsimError, unknown
from credalsim.io.document import parse_yaml
from credalsim.io.text import read_text

PACKAGE = Path(__file__).resolve().parents[1]


def bundled_scenarios() -> dict[str, Path]:
    """The files of the bundled scenarios, by name."""
    return _bundled("*.yaml")


def bundled_sweeps() -> dict[str, Path]:
    """The files of the bundled sweeps, by name."""
    return _bundled("sweeps/*.yaml")


def descriptions(bundled: Mapping[str, Path]) -> dict[str, str]:
    """Each file's `description`, by name."""
    return {name: parse_yaml(read_text(path), name).data["description"] for name, path in bundled.items()}


def _bundled(pattern: str) -> dict[str, Path]:
    # A wheel carries the folder inside the package; an editable install reads the checkout's.
    folder = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1] / "scenarios"
    return {path.stem: path for path in sorted(folder.glob(pattern))}


def copy_bundled(name: str, destination: Path) -> Path:
    """Copy a scenario or a sweep to a new file, or into a folder."""
    bundled = bundled_scenarios() | bundled_sweeps()
    if name not in bundled:
        raise CredalsimError(unknown("bundled scenario", name, bundled))
    if destination.is_dir() or not destination.suffix:
        destination /= bundled[name].name
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with destination.open("xb") as copy:
            copy.write(bundled[name].read_bytes())
    except OSError as error:
        raise CredalsimError(f"cannot copy to {destination}: {error.strerror}; choose another name") from None
    return destination
