"""The columns of a run's tables."""

import pyarrow as pa

INT, FLOAT, TEXT = pa.int64(), pa.float64(), pa.string()

SCHEMAS = {
    "arguments": pa.schema(
        {
            "step": INT,
            "argument": TEXT,
            "lower": FLOAT,
            "upper": FLOAT,
            "mean": FLOAT,
            "strength_lower": FLOAT,
            "strength_upper": FLOAT,
            "strength_mean": FLOAT,
            "prec": FLOAT,
            "loca": FLOAT,
            "comb": FLOAT,
            "rank": INT,
            "mean_rank": INT,
            "status": TEXT,
            "lower_witness": TEXT,
            "upper_witness": TEXT,
            "strength_lower_witness": TEXT,
            "strength_upper_witness": TEXT,
        }
    ),
    "extensions": pa.schema(
        {
            "step": INT,
            "semantics": TEXT,
            "extension": TEXT,
            "size": INT,
            "lower": FLOAT,
            "upper": FLOAT,
            "log_lower": FLOAT,
            "log_upper": FLOAT,
            "rank": INT,
            "lower_witness": TEXT,
            "upper_witness": TEXT,
        }
    ),
    "explanations": pa.schema(
        {"step": INT, "kind": TEXT, "argument": TEXT, "other": TEXT, "reason": TEXT, "ahead": TEXT}
    ),
    "summary": pa.schema(
        {
            "step": INT,
            "agents": INT,
            "violations": INT,
            "irrational_agents": INT,
            "repairs": INT,
            "belief_removed": FLOAT,
            "max_change": FLOAT,
            "mean_width": FLOAT,
            "mean_strength_width": FLOAT,
        }
    ),
    # A list, in the order of the arguments table, because an argument may be called `step` or `agent`.
    "opinions": pa.schema({"step": INT, "agent": TEXT, "opinion": pa.list_(FLOAT)}),
    # The step is the one at which the label is first used.
    "members": pa.schema({"step": INT, "extension": TEXT, "members": pa.list_(TEXT)}),
}
