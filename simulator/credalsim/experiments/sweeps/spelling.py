"""Whether 0.10 is the number 0.1 or an id of its own, which only the key that it is given for can say."""

import warnings
from typing import Any

from credalsim.errors import CredalsimWarning, InputError
from credalsim.experiments.sweeps.identity import canonical, digest, respelled
from credalsim.experiments.sweeps.template import Point, Template
from credalsim.io.files import Files


def settled(value: Any, path: str, others: Point, template: Template, files: Files) -> Any:
    """Give a value its usual spelling, if the scenario comes out the same that way.

    Parameters
    ----------
    value, path
        One override.
    others
        Those that go with it at some point.
    template, files
        The scenario.

    Returns
    -------
    Any
        The value, respelled or as it was.
    """
    usual = respelled(value)
    if canonical(usual) == canonical(value):
        return value
    try:
        with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
            typed, read = (template.at({**others, path: own}, 0, files).to_dict() for own in (value, usual))
        return usual if digest(canonical(typed, False)) == digest(canonical(read, False)) else value
    except InputError:
        return value
