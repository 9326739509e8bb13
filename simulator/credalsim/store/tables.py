"""The columns of a run's tables."""

import pyarrow as pa

INT, FLOAT, TEXT = pa.int64(), pa.float64(), pa.string()

_INTERVALS = {
    "argument": TEXT,
    **dict.fromkeys(("lower", "upper", "mean", "strength_lower", "strength_upper", "strength_mean"), FLOAT),
}
_STANDING = {
    **dict.fromkeys(("prec", "loca", "comb"), FLOAT),
    **{"rank": INT, "mean_rank": INT, "status": TEXT, "spread": FLOAT, "clusters": INT, "polarisation": FLOAT},
}
_SETS = {
    **{"semantics": TEXT, "extension": TEXT, "size": INT},
    **dict.fromkeys(("lower", "upper", "log_lower", "log_upper"), FLOAT),
}
_WITNESSES = {"lower_witness": TEXT, "upper_witness": TEXT}
_ALL_WITNESSES = {**_WITNESSES, "strength_lower_witness": TEXT, "strength_upper_witness": TEXT}

_COLUMNS = {
    "arguments": _INTERVALS | _STANDING | _ALL_WITNESSES,
    "extensions": _SETS | {"rank": INT} | _WITNESSES,
    "group_arguments": {"group": TEXT} | _INTERVALS | _ALL_WITNESSES,
    "group_extensions": {"group": TEXT} | _SETS | _WITNESSES,
    "explanations": dict.fromkeys(("kind", "argument", "other", "reason", "ahead"), TEXT),
    "summary": {
        **dict.fromkeys(("agents", "arguments", "violations", "irrational_agents", "repairs"), INT),
        **dict.fromkeys(("belief_removed", "max_change", "mean_width", "mean_strength_width"), FLOAT),
        **dict.fromkeys(("spread", "clusters", "polarisation", "rank_stability", "brier", "coverage"), FLOAT),
    },
    "events": {"kind": TEXT, "description": TEXT},
    # A list, in the order of the arguments table, because an argument may be called `step` or `agent`.
    "opinions": {"agent": TEXT, "opinion": pa.list_(FLOAT)},
    # In these two, the step is the first at which the row holds.
    "members": {"extension": TEXT, "members": pa.list_(TEXT)},
    "frameworks": {"framework": TEXT, "elicited": pa.list_(TEXT)},
}

SCHEMAS = {name: pa.schema({"step": INT, **columns}) for name, columns in _COLUMNS.items()}
