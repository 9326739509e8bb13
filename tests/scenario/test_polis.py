"""Pol.is exports: what is dropped, what the votes mean, and whether the voters would recognise the result."""

import json

import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import DATA, needs_data, slow

pytestmark = pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")
USUAL, REVERSED = "agree=+1;disagree=-1;pass=0;format=polis-export/1", "disagree=+1;agree=-1;pass=0"


def export(folder, votes, comments="0,0,3,0,Trees\n1,0,0,3,Close it\n", columns="", first_line=""):
    """`votes` holds (statement, voter, vote), each at the same moment."""
    (folder / "comments.csv").write_text(f"comment-id,author-id,agrees,disagrees,{columns}comment-body\n{comments}")
    rows = "".join(f"5,{statement},{voter},{vote}\n" for statement, voter, vote in votes)
    (folder / "votes.csv").write_text(f"{first_line}timestamp,comment-id,voter-id,vote\n{rows}")
    return folder


def unanimous(agree):
    return [(statement, voter, sign * agree) for statement, sign in ((0, 1), (1, -1)) for voter in range(3)]


def run_of(folder, **options):
    credalsim.import_scenario(folder, folder / "scenario.yaml", overwrite=True, **options)
    return credalsim.evaluate(folder / "scenario.yaml")


def means(folder, **options):
    return run_of(folder, **options).arguments["mean"].tolist()


@pytest.mark.parametrize("many", [False, True], ids=["written into the scenario", "named by the scenario"])
def test_what_was_never_put_to_the_crowd_is_dropped_and_listed(tmp_path, many):
    others = range(4, 74) if many else ()
    comments = "0,0,3,0,false,Trees\n1,0,0,3,,Close it\n2,2,1,0,FALSE,Never shown\n3,0,2,0,TRUE,I rent\n"
    comments += "".join(f"{number},0,1,0,false,More\n" for number in others)
    votes = [*unanimous(1), (2, 2, 1), (3, 0, 1), (3, 1, 1), *((number, 1, 1) for number in others)]
    export(tmp_path, votes, comments, "is-meta,")
    for run in (credalsim.evaluate(tmp_path), run_of(tmp_path)):
        assert run.framework.arguments == ("0", "1", *map(str, others))
        assert [note for note in run.notes if note.startswith("Left out")] == [
            "Left out: 1 statement marked is-meta, as about the voters: 3.",
            "Left out: 1 statement with no vote but the author's: 2.",
        ]
    assert "1" not in run_of(tmp_path, ignore=["1"]).framework.index


def test_of_two_votes_at_one_moment_the_later_row_counts(tmp_path):
    run = run_of(export(tmp_path, [(0, 0, -1), *unanimous(1), (1, 2, 0)]))
    assert run.opinions().to_dict("list") == {"0": [0.85] * 3, "1": [0.15, 0.15, 0.5]}
    assert "Assumed: of two opinions with one timestamp, the later row counts." in run.notes


@pytest.mark.parametrize(
    "options", [{}, {"values": {"agree": 0.9, "disagree": 0.1}}, {"values": {1: 0.9, -1: 0.1}}, {"missing": "mean"}]
)
def test_votes_against_the_tallies_are_refused_whatever_the_options(tmp_path, options):
    with pytest.raises(credalsim.InputError, match=r"as if -1 meant agree.*1=0.15,-1=0.85"):
        run_of(export(tmp_path, unanimous(-1)), **options)


def test_the_cure_works_and_also_turns_round_an_export_whose_tallies_are_reversed_too(tmp_path):
    cure = {"1": "0.15", "-1": "0.85"}
    assert means(export(tmp_path, unanimous(-1)), values=cure) == approx([0.85, 0.15])
    run = run_of(export(tmp_path, unanimous(1)), values=cure)
    assert run.arguments["mean"].tolist() == approx([0.15, 0.85])
    assert "Assumed: a vote of -1 means agree, and 1 disagree, as `values` says." in run.notes


def declare(folder, place, convention, agree):
    export(folder, unanimous(agree), first_line=f"# vote-convention: {convention}\n" if place == "votes.csv" else "")
    if place == "summary.csv":
        (folder / place).write_text(f"topic,Our vote-convention: none\rvote-convention,{convention}\r")
    elif place == "format.json":
        (folder / place).write_text(json.dumps({"format": "polis-export/1", "vote-convention": convention}))
    return folder


@pytest.mark.parametrize("place", ["summary.csv", "format.json", "votes.csv"])
def test_a_declared_convention_is_obeyed(tmp_path, place):
    assert means(declare(tmp_path, place, USUAL, 1)) == approx([0.85, 0.15])
    assert means(declare(tmp_path, place, REVERSED, -1), values={"agree": 0.9}) == approx([0.9, 0.15])
    assert f"Assumed: a vote of -1 means agree, and 1 disagree, as {place} declares." in run_of(tmp_path).notes
    with pytest.raises(credalsim.InputError, match=f"though {place} declares that -1 means agree"):
        run_of(declare(tmp_path, place, REVERSED, 1))
    assert means(tmp_path, values={1: 0.85, -1: 0.15}) == approx([0.85, 0.15])
    with pytest.raises(credalsim.InputError, match="should read like"):
        run_of(declare(tmp_path, place, "agree=2;disagree=1", 1))


@pytest.mark.parametrize(("comments", "cause"), [("", "no statements"), ("0,0,1,0,Mine\n", "no statement is left")])
def test_an_export_with_nothing_to_rank(tmp_path, comments, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        run_of(export(tmp_path, [(0, 0, 1)], comments))


def test_declarations_must_agree(tmp_path):
    with pytest.raises(credalsim.InputError, match="opposite vote-conventions"):
        run_of(declare(declare(tmp_path, "summary.csv", USUAL, 1), "format.json", REVERSED, 1))


def test_one_vote_does_not_win_and_a_split_is_wide(tmp_path):
    votes = {"one_vote": [0.85], "split": [0.85] * 5 + [0.15] * 5, "popular": [0.85] * 80 + [0.15] * 20}
    pd.DataFrame(map(pd.Series, votes.values()), list(votes)).T.to_csv(tmp_path / "sparse.csv", index_label="agent")
    credalsim.import_scenario(tmp_path / "sparse.csv", tmp_path / "sparse.yaml")
    ranking = credalsim.evaluate(tmp_path / "sparse.yaml").ranking()
    assert ranking.argument.tolist() == ["popular", "one_vote", "split"]
    assert ranking.loc[2, ["lower", "upper"]].tolist() == approx([0.15, 0.85])


@needs_data
@pytest.mark.parametrize(
    "name", [slow("15-per-hour-seattle"), "brexit-consensus", "brexit-consensus/votes.csv", slow("vtaiwan.uberx")]
)
def test_the_voters_would_recognise_the_result(name, tmp_path):
    folder = DATA / "polis" / name.partition("/")[0]
    matrix = pd.read_csv(folder / "participants-votes.csv", dtype={"participant": str}).set_index("participant")
    comments = pd.read_csv(folder / "comments.csv", dtype={"comment-id": str}).set_index("comment-id")
    votes = 0.5 + 0.35 * matrix[comments.index[comments.moderated != -1]]
    votes = votes.loc[:, votes.count() > 1]

    credalsim.import_scenario(DATA / "polis" / name, tmp_path / "scenario.yaml")
    run = credalsim.run(tmp_path / "scenario.yaml")
    assert run.bounding.coalition == 0.5
    pd.testing.assert_frame_equal(run.opinions(0), votes, check_like=True, check_names=False)
    for step in (0, run.last_step):
        table = run.ranking(step).set_index("argument")
        assert table["mean"].to_dict() == approx(votes.mean().to_dict(), abs=1e-12)
        assert table.holders.to_dict() == votes.count().to_dict()
        assert table.holders[table["rank"] <= 10].min() >= 10
    camps = pd.concat([(votes - 0.5).clip(lower=0).mean(), (0.5 - votes).clip(lower=0).mean()], axis=1)
    assert run.summary.polarisation[0] == approx(4 * camps.min(axis=1).mean())
    if not name.endswith(".csv"):
        by_group = run.table("group_arguments", [0]).query("group == 'group-1'").set_index("argument")["mean"]
        assert by_group.to_dict() == approx(votes[matrix["group-id"] == 1].mean().to_dict(), nan_ok=True)
