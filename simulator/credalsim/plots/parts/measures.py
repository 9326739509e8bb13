"""What the measures of a sweep mean, in words for a caption."""

MEANINGS = {
    "mean_width": "the width of an argument's interval of opinions, as a mean over the arguments",
    "mean_strength_width": "the width of an argument's interval of strength, as a mean over the arguments",
    "spread": "the standard deviation of the opinions, as a mean over the arguments",
    "clusters": "the number of separate groups of opinion, as a mean over the arguments",
    "polarisation": "0 when all are on one side, and 1 for two equal and certain camps",
    "rank_stability": "the correlation of the ranks with those of the step before",
    "brier": "the mean squared distance of an opinion from the truth",
    "coverage": "the share of the arguments whose interval of opinions holds the truth",
    "accepted": "the number of arguments that the group accepts",
    "undefended": "the number of arguments that the group accepts but cannot defend",
    "correct": "the share of the arguments on which the group's verdict is right",
    "max_change": "the largest change in an opinion since the step before",
    "irrational_agents": "the number of agents who believe both ends of an attack, before repair",
    "repairs": "the number of opinions that repair lowers",
    "belief_removed": "the total by which repair lowers opinions",
}


def meaning(measure: str) -> str:
    """A sentence, or nothing for a measure such as `mean[a]` or a user's own."""
    return f"{measure} is {MEANINGS[measure]}." if measure in MEANINGS else ""
