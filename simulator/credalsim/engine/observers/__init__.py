"""Observers, which read the state after each step and fill one table each. To add one, list it here."""

from credalsim.engine.observers import (
    arguments,
    events,
    explanations,
    extensions,
    network,
    opinions,
    positions,
    questions,
    segments,
    summary,
)
from credalsim.engine.observers.base import Observer

OBSERVERS: list[type[Observer]] = [
    arguments.ArgumentObserver,
    arguments.GroupArgumentObserver,
    extensions.ExtensionObserver,
    extensions.GroupExtensionObserver,
    positions.PositionObserver,
    positions.GroupPositionObserver,
    explanations.ExplanationObserver,
    summary.SummaryObserver,
    events.EventObserver,
    questions.QuestionObserver,
    opinions.OpinionObserver,
    opinions.DensityObserver,
    network.NetworkObserver,
    segments.MemberObserver,
    segments.FrameworkObserver,
    segments.AcceptanceObserver,
    segments.LikelihoodObserver,
]
