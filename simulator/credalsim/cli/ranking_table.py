"""The ranking of a run's arguments, as one table on the terminal or, where that would not fit, as two."""

from collections.abc import Iterator, Mapping

import pandas as pd

from credalsim.cli.terminal import console, say, show_columns
from credalsim.credal.explanation.wording import CRITERION_NAMES, MEAN_SCORE, SCORES, STATUS, interval
from credalsim.results.remarks import agents_at_end, has_attacks
from credalsim.results.run import Run
from credalsim.words import cut

WIDTH_FOR_FOUR_DECIMALS = 92
LONGEST_ID, LONGEST_TEXT = 24, 240
# With two tables, these go in the first, beside the texts.
IN_FIRST_TABLE = ("Rank", "Id", "Score", "Mean", "Holders", "Believing", "Text")

Columns = dict[str, list[str]]


def show_ranking(run: Run, rows: int, when: str) -> None:
    """Print the last step's best arguments. `when` is for the title, such as " at step 50"."""
    columns, total = _columns(run, run.ranking(top=rows)), len(run.framework.arguments)
    title = f"Arguments{when}, ranked by the {CRITERION_NAMES[run.resolved['rank_by']]} of their strength"
    bounds = f", with {run.bounding.label}" if run.bounding.label else ""
    if _width(columns) <= console().width:
        show_columns(title + bounds, columns, total)
    else:
        show_columns(title, {name: cells for name, cells in columns.items() if name in IN_FIRST_TABLE}, total)
        rest = {name: cells for name, cells in columns.items() if name == "Id" or name not in IN_FIRST_TABLE}
        show_columns(f"Their intervals{bounds}", rest, len(columns["Id"]))
    for line in _legend(run, columns):
        say(line, "dim")


def _columns(run: Run, table: pd.DataFrame) -> Columns:
    """Without those that would say the same in every row, or repeat another."""
    decimals = 4 if console().width >= WIDTH_FOR_FOUR_DECIMALS else 3
    agents, framework = agents_at_end(run), run.framework

    def numbers(column: str, style: str = f".{decimals}f") -> list[str]:
        return ["-" if pd.isna(value) else format(value, style) for value in table[column]]

    def bounds(prefix: str) -> list[str]:
        ends = table[[f"{prefix}lower", f"{prefix}upper"]].to_numpy()
        return [interval(lower, upper, decimals) for lower, upper in ends]

    texts = [cut(framework.texts[argument], LONGEST_TEXT) for argument in table["argument"]]
    above = list(map("/".join, zip(numbers("dominates", "d"), numbers("unanimously_above", "d"), strict=True)))
    candidates = {
        "Rank": (numbers("rank", ".0f"), True),
        "Id": (list(table["argument"]), True),
        "Opinions": (bounds(""), True),
        "Strength": (bounds("strength_"), bounds("strength_") != bounds("")),
        "Score": (numbers("score"), not table["score"].equals(table["strength_mean"])),
        "Mean": (numbers("strength_mean"), True),
        "By mean": (numbers("mean_rank", ".0f"), run.resolved["rank_by"] != "mean"),
        "Holders": (numbers("holders", ",d"), bool((table["holders"] < agents).any())),
        "Believing": (_believing(run, table), bool(table["believing"].notna().any())),
        **{name.upper(): (numbers(name), True) for name in ("prec", "loca", "comb")},
        "Above": (above, True),
        "Status": (list(table["status"]), has_attacks(run)),
        "Text": (texts, any(texts)),
    }
    return {name: cells for name, (cells, is_shown) in candidates.items() if is_shown}


def _believing(run: Run, table: pd.DataFrame) -> list[str]:
    """With the share at the start, since a simulated consensus could otherwise be taken for the agents' own."""

    def shown(share: float) -> str:
        return "-" if pd.isna(share) else f"{share:.0%}"

    if not run.last_step:
        return list(map(shown, table["believing"]))
    at_start = table["argument"].map(run.table("arguments", [0]).set_index("argument")["believing"])
    return [f"{shown(then)} -> {shown(now)}" for then, now in zip(at_start, table["believing"], strict=True)]


def _width(columns: Mapping[str, list[str]]) -> int:
    """Where a text may take two lines, and a long id several."""
    widths = {name: max(map(len, [name, *cells])) for name, cells in columns.items()}
    widths["Id"] = min(widths["Id"], LONGEST_ID)
    return sum(widths.values()) - widths.get("Text", 0) // 2 + len(widths)


def _legend(run: Run, columns: Columns) -> Iterator[str]:
    when = ", at step 0 -> now" if run.last_step else ""
    yield f"Mean is the holders' mean strength, and Believing the share of them whose opinion is above 0.5{when}."
    if "Score" in columns:
        yield MEAN_SCORE
    yield SCORES
    yield "Above is how many arguments it dominates / how many every holder of both finds weaker."
    if "Status" in columns:
        yield STATUS
    if run.bounding.sentence:
        yield run.bounding.sentence
