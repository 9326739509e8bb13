"""Running a scenario to its end."""

import gc
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path

import mesa

from credalsim.errors import StoreError
from credalsim.model.model import DeliberationModel
from credalsim.store.folder import FolderArchive, check_destination
from credalsim.store.run import Run
from credalsim.store.sources import Source, load_scenario

LARGE = 1_000_000


def run(
    scenario: Source,
    out: str | PathLike[str] | None = None,
    *,
    overwrite: bool = False,
    on_step: Callable[[int], object] | None = None,
) -> Run:
    """Simulate a scenario. With `out`, steps stream to that folder, and a large run is not held in memory.

    `on_step` is called with each step's number once it is logged. Whatever stops the run, the steps done so
    far are saved and marked as incomplete.
    """
    spec = load_scenario(scenario)
    folder = None if out is None else Path(out).expanduser()
    if folder is not None:
        check_destination(folder, overwrite)
    model = DeliberationModel(spec, datacollector=None)
    recorder = model.recorder
    if folder is not None:
        recorder.archive = FolderArchive.create(folder, model.spec, recorder.archive.manifest, overwrite)
    try:
        if folder is not None:
            recorder.flush()
        while model.running:
            model.step()
            if on_step is not None:
                on_step(model.step_count)
        recorder.close()
    except BaseException as error:
        with suppress(StoreError):
            recorder.close(
                stopped_by="interrupted" if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
            )
        if folder is not None and recorder.archive.manifest.last_step >= 0:
            error.add_note(
                f"Steps 0 to {recorder.archive.manifest.last_step} are saved in {folder}, marked as incomplete."
            )
        raise
    finally:
        forget(model)
    archive, is_large = recorder.archive, model.state.opinions.size > LARGE
    if is_large:
        # The model and its agents refer to each other, so its arrays would otherwise stay while the run is read.
        del model, recorder
        gc.collect()
    return Run(archive, folder)


def forget(model: DeliberationModel) -> None:
    """Mesa 3.3 keeps every model that has made an agent in a table, and with it all the model's arrays."""
    getattr(mesa.Agent, "_ids", {}).pop(model, None)
