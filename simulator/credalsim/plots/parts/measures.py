"""What a sweep's measures mean, in plain words."""

import re

OF_A_RUN = {
    "step": "the step at which a run ends",
    "agents": "how many agents are present",
    "arguments": "how many arguments are public",
    "violations": "how many times an agent believes both an argument and one that attacks it, before repair",
    "irrational_agents": "how many agents believe both an argument and one that attacks it, before repair",
    "repairs": "how many opinions are lowered to keep the agents consistent",
    "belief_removed": "how far opinions are lowered in all to keep the agents consistent",
    "max_change": "the largest change of any opinion in one step",
    "mean_width": "the width of the range of opinions on an argument, averaged over the arguments; 0 is full agreement",
    "mean_strength_width": "the width of the range of an argument's strengths, averaged over the arguments",
    "spread": "the standard deviation of the opinions on an argument, averaged over the arguments",
    "clusters": "how many separate camps of opinion there are on an argument, averaged over the arguments",
    "polarisation": "how far the agents form two opposed camps, averaged over all the arguments: 0 if all are on one "
    "side, 1 for equal, certain camps",
    "rank_stability": "how little the ranking changes in one step: 1 if it stays the same",
    "brier": "the mean squared error of the opinions against the truth; lower is better",
    "coverage": "the share of the arguments whose range of opinions holds the truth",
    "accepted": "how many arguments the group accepts",
    "undefended": "how many arguments the group accepts but cannot defend",
    "correct": "the share of the group's verdicts that match the truth",
    "components": "into how many unconnected parts the network falls",
    "tie_distance": "how far apart the opinions of agents who hear each other are",
}
OF_A_SUBJECT = {
    "lower": "the lower bound of the opinions on {}",
    "upper": "the upper bound of the opinions on {}",
    "mean": "the mean opinion on {}",
    "holders": "how many agents have an opinion on {}",
    "believing": "the share of its holders who believe {}",
    "doubting": "the share of its holders who doubt {}",
    "strength_lower": "the lower bound of the strength of {}, which is the opinion once its links are counted",
    "strength_upper": "the upper bound of the strength of {}, which is the opinion once its links are counted",
    "strength_mean": "the mean strength of {}, which is the opinion once its links are counted",
    "spread": "the standard deviation of the opinions on {}",
    "clusters": "how many separate camps of opinion there are on {}",
    "polarisation": "how far the agents form two opposed camps on {}: 0 if all are on one side, 1 for equal, certain "
    "camps",
    "score": "the mean score of {}",
    "rank": "the rank of {}, where 1 is the best",
    "mean_rank": "the rank of {} by mean score, where 1 is the best",
    "accepted": "whether the group accepts {}, so that its mean is the share of the runs that do",
    "rejected": "whether the group rejects {}, so that its mean is the share of the runs that do",
    "defended": "whether the group accepts {} and can defend it",
    "share": "the share of the agents who take one side of a dispute ({})",
    "count": "how many {} extensions there are",
}


def meaning(measure: str) -> str:
    """A phrase that says what a measure is."""
    match = re.fullmatch(r"(?P<column>\w+)\[(?P<subject>.*)\]", measure, re.DOTALL)
    if match is None:
        return OF_A_RUN.get(measure, "an outcome of the sweep's own function")
    column, subject = match["column"], match["subject"]
    if column.startswith("set_"):
        return f"the column {column.removeprefix('set_')} of the extensions table, for the set {subject}"
    return OF_A_SUBJECT.get(column, "an outcome for {}").format(subject)


def sentence_about(measure: str) -> str:
    """For a caption. There is none for a measure such as `mean[a]`, or for a user's own."""
    return f"{measure} is {OF_A_RUN[measure]}." if measure in OF_A_RUN else ""
