"""The columns of a run's standard tables. A run may hold others, which need no entry here."""

from typing import get_type_hints

import pyarrow as pa

from credalsim.credal.explanation.records import Bottleneck, Reason, Removal

INT, FLOAT, TEXT, FLAG = pa.int64(), pa.float64(), pa.string(), pa.bool_()


def _records(record: type) -> pa.DataType:
    types = {str: TEXT, str | None: TEXT, float: FLOAT, list[str]: pa.list_(TEXT)}
    return pa.list_(pa.struct({name: types[hint] for name, hint in get_type_hints(record).items()}))


_OPINIONS = {"argument": TEXT, "lower": FLOAT, "upper": FLOAT, "mean": FLOAT}
_INTERVALS = _OPINIONS | {"strength_lower": FLOAT, "strength_upper": FLOAT, "strength_mean": FLOAT}
_RANKING = {"prec": FLOAT, "loca": FLOAT, "comb": FLOAT, "rank": INT, "mean_rank": INT, "status": TEXT}
_MEASURES = {"spread": FLOAT, "clusters": INT, "polarisation": FLOAT}
_SET_BOUNDS = {"lower": FLOAT, "upper": FLOAT, "log_lower": FLOAT, "log_upper": FLOAT}
_SETS = {"semantics": TEXT, "extension": TEXT, "size": INT} | _SET_BOUNDS
_WITNESSES = {"lower_witness": TEXT, "upper_witness": TEXT}
_ALL_WITNESSES = {**_WITNESSES, "strength_lower_witness": TEXT, "strength_upper_witness": TEXT}
_HOLDERS = {"holders": INT, "believing": FLOAT, "doubting": FLOAT, "unconverged": INT}
_VERDICTS = {"score": FLOAT, "verdict": TEXT, "defended": FLAG}
_SET_HOLDERS = {"holders": INT, "mean": FLOAT, "log_mean": FLOAT}
_SHARES = {"share": FLOAT, "voters": INT, "rank": INT}
_POSITIONS = {"semantics": TEXT, "dispute": TEXT} | _SETS | _SET_HOLDERS | _SHARES | _WITNESSES

_COLUMNS = {
    "arguments": _INTERVALS | _RANKING | _MEASURES | _ALL_WITNESSES | {"repairs": INT} | _HOLDERS | _VERDICTS,
    "extensions": _SETS | {"rank": INT} | _WITNESSES | {"partial": FLAG} | _SET_HOLDERS,
    "group_arguments": {"group": TEXT} | _INTERVALS | _ALL_WITNESSES | _HOLDERS,
    "group_extensions": {"group": TEXT} | _SETS | _WITNESSES | {"partial": FLAG} | _SET_HOLDERS,
    "positions": _POSITIONS,
    "group_positions": {"group": TEXT} | _POSITIONS,
    "explanations": dict.fromkeys(("kind", "argument", "other", "reason", "ahead"), TEXT),
    "summary": {
        **dict.fromkeys(("agents", "arguments", "violations", "irrational_agents", "repairs"), INT),
        **dict.fromkeys(("belief_removed", "max_change", "mean_width", "mean_strength_width"), FLOAT),
        **dict.fromkeys(("spread", "clusters", "polarisation", "rank_stability", "brier", "coverage"), FLOAT),
        **{"accepted": INT, "undefended": INT, "correct": FLOAT, "components": INT, "tie_distance": FLOAT},
    },
    "events": {"kind": TEXT, "description": TEXT},
    "answers": {
        **{"question": TEXT, "kind": TEXT, "text": TEXT, "absent": pa.list_(TEXT)},
        **{"reasons": _records(Reason), "removals": _records(Removal), "bottlenecks": _records(Bottleneck)},
    },
    # A list, in the order of the arguments table, because an argument may be called `step` or `agent`.
    "opinions": {"agent": TEXT, "opinion": pa.list_(FLOAT)},
    "densities": {"argument": TEXT, "agents": pa.list_(pa.int32())},
    # In the rest, the step is the first at which the row holds.
    "members": {"extension": TEXT, "members": pa.list_(TEXT)},
    # Agents are ids. Each of `ties` is a source's id times 2**32 plus a target's, and is cut if its weight is NaN.
    "network_changes": {
        **{"kind": TEXT, "joined_or_left": pa.list_(INT), "tables": pa.list_(INT)},
        **{"ties": pa.list_(INT), "weights": pa.list_(FLOAT), "checksum": INT},
    },
    "frameworks": {"framework": TEXT, "elicited": pa.list_(TEXT)},
    "acceptance": {"semantics": TEXT, "argument": TEXT, "credulous": FLAG, "sceptical": FLAG, "status": TEXT},
    "likelihoods": {"argument": TEXT, "likelihood": pa.list_(FLOAT), "otherwise": pa.list_(FLOAT)},
}

SCHEMAS = {name: pa.schema({"step": INT, **columns}) for name, columns in _COLUMNS.items()}
GROUP_TABLES = ("group_arguments", "group_extensions", "group_positions")
# Those that a sweep can keep of each run.
SWEEP_TABLES = ("summary", "arguments", "extensions", "positions")
