"""Reading a report's data, and what the page should show of a step, from the run's tables."""

import json
import re

import pandas as pd

import credalsim

# Works in any browser. Each row of the ranking, as its id and its cells by their headings.
READ_RANKING = """[...document.querySelectorAll("table.ranking tbody tr")].map((row) => [
    row.querySelector("[data-argument]").dataset.argument,
    ...["rank", "strength", "holders", "believing", "verdict"].map(
        (name) => row.querySelector(`td.${name}`).textContent.split("→ ").at(-1)),
])"""


def data_of(saved, folder, **options):
    page = credalsim.write_report(saved, folder / "report.html", overwrite=True, **options).read_text("utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])


def ranking_of(run, step):
    """As `READ_RANKING` should find it."""
    table = run.ranking(step)
    is_tied = table["rank"].duplicated(keep=False)
    return [
        [
            row.argument,
            f"{'=' * tied}{row.rank}",
            f"{row.strength_mean:.4f}",
            f"{row.holders:,}",
            f"{row.believing:.0%}",
            row.verdict,
        ]
        for row, tied in zip(table.dropna(subset="rank").astype({"rank": int}).itertuples(), is_tied, strict=False)
    ]


def arguments_of(frames):
    """The frames' figures, in the shape of the `arguments` table."""
    tables = [pd.DataFrame(frame["columns"]).assign(step=frame["step"]) for frame in frames]
    return pd.concat(tables).set_index(["step", "argument"]).sort_index()


def assert_frames_match(frames, run):
    shown, logged = arguments_of(frames), run.arguments.set_index(["step", "argument"]).sort_index()
    exact = ["rank", "holders", "score", "strength_mean", "strength_lower", "prec", "loca", "comb"]
    pd.testing.assert_frame_equal(shown[exact].astype(float), logged[exact].astype(float), check_exact=True)
    rounded = ["lower", "upper", "mean", "strength_upper"]
    pd.testing.assert_frame_equal(shown[rounded].astype(float), logged[rounded], rtol=0, atol=5.01e-5)
    assert shown["verdict"].fillna("").tolist() == logged["verdict"].fillna("").tolist()
