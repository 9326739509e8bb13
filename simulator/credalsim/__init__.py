"""Simulate deliberation under uncertainty, with credal sets on argumentation frameworks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from credalsim.errors import (
    CredalsimError,
    CredalsimWarning,
    InputError,
    IrrationalOpinionError,
    QuestionError,
    RuleError,
    StoreError,
    SweepError,
    TimeLimitError,
    TooManyExtensionsError,
)
from credalsim.version import __version__

if TYPE_CHECKING:
    from credalsim.core.explanation.records import Explanation
    from credalsim.core.framework import Framework
    from credalsim.fitting.comparison import fit
    from credalsim.model.agents import Deliberator
    from credalsim.model.axioms import check_axioms, search_axioms
    from credalsim.model.evaluation import evaluate
    from credalsim.model.model import DeliberationModel
    from credalsim.model.runner import run
    from credalsim.plots.agents import plot_agents
    from credalsim.plots.bands import plot_extensions, plot_opinions, plot_strengths
    from credalsim.plots.bounds import plot_bounds
    from credalsim.plots.comparison import plot_comparison
    from credalsim.plots.graph import plot_graph
    from credalsim.plots.intervals import plot_intervals
    from credalsim.plots.plane import plot_plane
    from credalsim.plots.ranks import plot_ranks
    from credalsim.plots.sweeps import plot_heatmap, plot_replicates, plot_response, plot_sensitivity
    from credalsim.reports.document import write_report
    from credalsim.reports.export import export
    from credalsim.scenario.frameworks import read_framework
    from credalsim.scenario.frameworks.writing import write_framework
    from credalsim.scenario.importing.writing import import_scenario
    from credalsim.scenario.json_schema import scenario_schema
    from credalsim.scenario.scenario import Scenario
    from credalsim.store.run import Run, open_run
    from credalsim.store.sources import load_scenario
    from credalsim.sweeps.estimate import estimate_sweep
    from credalsim.sweeps.outcomes import outcomes
    from credalsim.sweeps.results import Sweep, open_sweep
    from credalsim.sweeps.runner import sweep

# Imported on first use, because Mesa, pandas and matplotlib each take up to a second.
_HOMES = {
    "DeliberationModel": "model.model",
    "Deliberator": "model.agents",
    "Explanation": "core.explanation.records",
    "Framework": "core.framework",
    "Run": "store.run",
    "Scenario": "scenario.scenario",
    "Sweep": "sweeps.results",
    "estimate_sweep": "sweeps.estimate",
    "fit": "fitting.comparison",
    "open_sweep": "sweeps.results",
    "outcomes": "sweeps.outcomes",
    "sweep": "sweeps.runner",
    "check_axioms": "model.axioms",
    "evaluate": "model.evaluation",
    "load_scenario": "store.sources",
    "open_run": "store.run",
    "plot_bounds": "plots.bounds",
    "export": "reports.export",
    "plot_agents": "plots.agents",
    "plot_comparison": "plots.comparison",
    "plot_extensions": "plots.bands",
    "plot_graph": "plots.graph",
    "plot_heatmap": "plots.sweeps",
    "plot_intervals": "plots.intervals",
    "plot_opinions": "plots.bands",
    "plot_plane": "plots.plane",
    "plot_ranks": "plots.ranks",
    "plot_replicates": "plots.sweeps",
    "plot_response": "plots.sweeps",
    "plot_sensitivity": "plots.sweeps",
    "plot_strengths": "plots.bands",
    "write_report": "reports.document",
    "read_framework": "scenario.frameworks",
    "write_framework": "scenario.frameworks.writing",
    "import_scenario": "scenario.importing.writing",
    "scenario_schema": "scenario.json_schema",
    "run": "model.runner",
    "search_axioms": "model.axioms",
}

__all__ = [
    "CredalsimError",
    "CredalsimWarning",
    "DeliberationModel",
    "Deliberator",
    "Explanation",
    "Framework",
    "InputError",
    "IrrationalOpinionError",
    "QuestionError",
    "RuleError",
    "Run",
    "Scenario",
    "StoreError",
    "Sweep",
    "SweepError",
    "TimeLimitError",
    "TooManyExtensionsError",
    "__version__",
    "check_axioms",
    "estimate_sweep",
    "evaluate",
    "export",
    "fit",
    "import_scenario",
    "load_scenario",
    "open_run",
    "open_sweep",
    "outcomes",
    "plot_agents",
    "plot_bounds",
    "plot_comparison",
    "plot_extensions",
    "plot_graph",
    "plot_heatmap",
    "plot_intervals",
    "plot_opinions",
    "plot_plane",
    "plot_ranks",
    "plot_replicates",
    "plot_response",
    "plot_sensitivity",
    "plot_strengths",
    "read_framework",
    "run",
    "scenario_schema",
    "search_axioms",
    "sweep",
    "write_framework",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'credalsim' has no attribute {name!r}")
    return getattr(import_module(f"credalsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
