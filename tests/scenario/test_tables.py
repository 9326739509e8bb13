"""The one table reader: workbooks, long and wide forms, scales and blanks, for each kind of table."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import problems_of

pytestmark = pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")

EXPECTED = {"NA": {"A": 0.75, "B": 0.25}, "007": {"A": 1, "B": 0}}
WIDE, LONG = "agent,A,B\nNA,0.75,0.25\n007,1,0\n", "agent,argument,opinion\nNA,A,0.75\n007,B,0\n007,A,1\nNA,B,0.25\n"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=["csv", "tsv", "semicolons", "xlsx"])
def save(request, tmp_path):
    """Saves a clean CSV text in one of the ways that people do, with a title above it and a margin beside it."""

    def as_cell(text):
        try:
            return text if text.startswith("00") else float(text)
        except ValueError:
            return text or None

    def save(text, name="table"):
        rows = [["Round 1"], [], *(["", *row] for row in csv.reader(io.StringIO(text)))]
        if request.param == "xlsx":
            return workbook(
                tmp_path / f"{name}.xlsx",
                Notes=[["Read me"], ["Made by us"]],
                Data=[list(map(as_cell, row)) for row in rows],
            )
        if request.param == "semicolons":
            rows = [[c.replace(".", ",") if isinstance(as_cell(c), float) else c for c in row] for row in rows]
        path = tmp_path / f"{name}.{request.param.replace('semicolons', 'csv')}"
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter={"csv": ",", "tsv": "\t", "semicolons": ";"}[request.param]).writerows(rows)
        return path

    return save


def with_opinions(file, arguments=("A", "B"), **keys):
    return {"arguments": list(arguments), "agents": {"all": {"opinions": {"file": file, **keys}}}}


def opinions(file, **keys):
    return credalsim.evaluate(with_opinions(file, **keys)).opinions().to_dict("index")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (WIDE, {}),
        (LONG, {}),
        ("Value,Note,Statement,Person\n75%,x,a,NA\n0,,b,007\n1,,a,007\n25 %,,b,NA\n", {}),
        ("who,what,p\nNA,A,0.75\n007,B,0\n007,A,1\nNA,B,0.25\n", {"agent": "who", "argument": "what", "value": "P"}),
        ("agent,A,B\nNA,75,25%\n007,100,0\n", {"scale": 100}),
        ("agent,A,B\nNA,4,2\n007,5,1\n", {"scale": [1, 5]}),
        ("agent,A,B\nNA,2,4\n007,1,5\n", {"scale": [5, 1]}),
        ("agent,A,B\nNA,Likely,1.0\n007,SURE,no\n", {"values": {"likely": 0.75, 1: 0.25, "sure": 1, "no": 0}}),
        ("agent,A,B\nNA,0.75,\n007,1,0\n", {"missing": "25%"}),
        ("agent,A,B\nNA,0.75,0.25\ngone,n/a,1\n007,1,0\n", {"missing": "Drop"}),
        ("age,agent,A,B\n31,NA,0.75,0.25\n64,007,1,0\n", {"ignore": "Age"}),
        ("agent,argument,opinion,t\nNA,A,0.75,10\nNA,A,0,9\n007,B,0,1\n007,A,1,1\nNA,B,0.25,1\n", {"latest": "t"}),
        ("agent,argument,opinion,t\nNA,A,0,1\nNA,A,0.75,1\n007,B,0,1\n007,A,1,1\nNA,B,0.25,1\n", {"latest": "t"}),
    ],
)
def test_opinions(save, text, keys):
    assert opinions(save(text), **keys) == EXPECTED


def test_a_blank_takes_the_mean_and_that_is_said(save):
    with pytest.warns(credalsim.CredalsimWarning, match=r"1 of 6 opinions \(16.7%\) are blank"):
        found = opinions(save("agent,A,B\nx,,0\ny,20,1\nz,60,2\n"), missing="mean", scale=100)
    assert found["x"] == approx({"A": 0.4, "B": 0})


@pytest.mark.parametrize(
    ("text", "keys", "parts"),
    [
        (WIDE.replace("0.75", "75"), {}, [":4, agent NA, column A", "state the `scale`"]),
        (WIDE.replace("0.75", ""), {}, [":4, agent NA, column A", "`missing`"]),
        (WIDE.replace("0.75", "high"), {"missing": "mean"}, [":4, agent NA, column A", "found 'high'"]),
        (WIDE.replace("0.75", "6"), {"scale": [1, 5]}, ["6 is outside the scale"]),
        (WIDE.replace("007", "NA"), {}, [":5: the agent 'NA' is repeated", "remove or rename"]),
        (WIDE, {"scale": 100}, ["no number is above 1"]),
        (WIDE, {"values": {1: 1, 0: 0}}, [":4, agent NA, column A", "not among the `values`"]),
        ("agent,A,B,age\nx,0,0,31\n", {}, [":3, column 4: unknown argument 'age'", "`ignore`"]),
        ("agent,A,B\nx,0,\n", {"missing": "mean"}, ["nobody has an opinion on B", "`unrated`"]),
        ("agent,A,B\nx,0,\ny,,1\n", {"missing": "drop"}, ["would leave nobody"]),
        (LONG + "NA,A,0.5\n", {}, [":8, agent NA, argument A", "repeated", "`latest`"]),
        (LONG + "NA,C,0.5\n", {}, [":8, column argument: unknown argument 'C'"]),
        (LONG + "new,A,0.5\n", {}, ["agent new, argument B", "`missing`"]),
        ("agent,argument,opinion\nx,A,1\n", {"missing": 0.5}, ["the opinions on B are missing"]),
        ("agent,argument,opinion,team\nx,A,1,red\nx,B,0,blue\n", {"groups": "team"}, [":5: x is in both red and blue"]),
        ("agent,argument,opinion,score\nx,A,1,1\n", {}, ["opinion, score could each be the value"]),
    ],
)
def test_what_is_ambiguous_names_its_place_and_its_cure(save, text, keys, parts):
    problem = problems_of(with_opinions(save(text), **keys))[0]
    assert [part for part in ["table.", *parts] if part not in problem] == []


def test_workbooks(tmp_path):
    rows = [["id", 1, datetime.date(2024, 1, 1)], [7, 0.5, 1], ["1.10", 0, "50%"]]
    path = workbook(tmp_path / "a.xlsx", About=[["Made by", "us"]], First=rows)
    expected = {"7": {"1": 0.5, "2024-01-01": 1}, "1.10": {"1": 0, "2024-01-01": 0.5}}
    assert opinions(path, arguments=["1", "2024-01-01"]) == expected
    path = workbook(
        tmp_path / "b.xlsx", First=[["id", "A", "B"], ["x", "#DIV/0!", 0]], Second=[["id", "A", "B"], ["y", 1, 0]]
    )
    assert "First, Second could each be meant" in problems_of(with_opinions(path))[0]
    assert "#DIV/0!" in problems_of(with_opinions(path, sheet="First", missing=0.5))[0]
    assert "did you mean 'Second'" in problems_of(with_opinions(path, sheet="Secnd"))[0]
    assert opinions(path, sheet="Second") == {"y": {"A": 1, "B": 0}}
    (tmp_path / "c.xlsx").write_text(WIDE)
    assert "cannot be read as a workbook" in problems_of(with_opinions(tmp_path / "c.xlsx"))[0]


@pytest.mark.parametrize(
    "text",
    [
        "agent,team,A,B\nx,10,1,\ny,,0,0\nz,9,n/a,1\nw,10,1,1\n",
        "agent,argument,opinion,team\nx,A,1,10\ny,A,0,\ny,B,0,\nz,B,1,9\nw,A,1,10\nw,B,1,10\n",
    ],
)
def test_blanks_abstain_and_a_column_gives_the_groups(save, text):
    run = credalsim.evaluate(with_opinions(save(text), missing="abstain", groups="Team"))
    expected = pd.DataFrame({"A": [np.nan, 1, 1, 0], "B": [1, np.nan, 1, 0]}, list("zxwy"))
    pd.testing.assert_frame_equal(run.opinions(), expected, check_names=False)
    holders = run.group_arguments.groupby("group", sort=False).holders.agg(list)
    assert holders.to_dict() == {"group-9": [0, 1], "group-10": [2, 1], "ungrouped": [1, 1]}
    assert run.notes == ["Assumed: 2 of 8 opinions (25.0%) are blank, and count as no opinion."]


def test_a_share_of_blanks_is_of_the_cells_that_the_policy_concerns(save):
    scenario = with_opinions(save("agent,A,B,C\nx,1,,0.9\ny,,,\n"), "ABC", missing=0.3, unrated=0.5)
    notes = credalsim.evaluate({**scenario, "debate": {"private": {"C": "x"}}}).notes
    assert notes[1] == "Assumed: 1 of 2 opinions (50.0%) are blank, and each takes 0.3."


def test_a_frame_takes_the_same_keys():
    frame = pd.DataFrame({"A": [75, 100], "B": [np.nan, 0]}, ["NA", "007"])
    assert opinions(frame, scale=100, missing=0.25) == EXPECTED
    assert "found 'True'" in problems_of(with_opinions(pd.DataFrame({"A": [1, True], "B": [0, 0]}, dtype=object)))[0]


def test_an_agent_may_be_called_file():
    scenario = {"arguments": ["file"], "agents": {"all": {"opinions": {"file": {"file": 0.5}}}}}
    assert credalsim.evaluate(scenario).opinions().to_dict() == {"file": {"file": 0.5}}


@pytest.mark.parametrize(
    ("text", "directed", "expected"),
    [
        ("From,To,Weight\nx,y,3\n", False, [0.75, 0.25, 1]),
        (",x,y,z\nx,0,3,0\ny,3,0,\nz,0,0,0\n", False, [0.75, 0.25, 1]),
        ("agent,z,y,x\nx,,3,\ny,,,\nz,,,\n", False, [0.75, 0.25, 1]),
        (",x,y,z\nx,0,3,0\ny,0,0,0\nz,1,0,0\n", True, [0.5, 0.25, 1]),
    ],
)
def test_ties(save, text, directed, expected):
    agents = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}, "z": {"a": 1}}}}
    scenario = {"arguments": ["a"], "agents": agents, "rule": "degroot", "steps": 1}
    assert (
        list(credalsim.run({**scenario, "network": {"file": save(text), "directed": directed}}).opinions().a)
        == expected
    )
    lopsided = save(",x,y,z\nx,0,1,1\ny,1,0,0\nz,0,0,0\n")
    assert "not symmetric" in problems_of({**scenario, "network": {"file": lopsided}})[0]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("agent,argument,likelihood,otherwise\nx,A,0.9,0.3\ny,a,0.6,0.6\n", {}),
        ("Name,A likelihood,otherwise_A,Note\nx,90,30,sure\ny,60,60,\n", {"scale": 100}),
        ("group,A.likelihood,A.otherwise\nall,0.6,0.6\nx,0.9,0.3\n", {}),
    ],
)
def test_conditionals(save, text, keys):
    agents = {"all": {"opinions": {"x": {"A": 0.5, "B": 0.5}, "y": {"A": 0.2, "B": 0.5}}}}
    scenario = {"arguments": ["A", "B"], "supports": [["B", "A"]], "agents": agents}
    found = credalsim.evaluate({**scenario, "conditionals": {"file": save(text), **keys}}).arguments.iloc[0]
    assert (found.strength_lower, found.strength_upper) == approx((0.2, 0.9 / (0.9 + 0.3)))
    for faulty, cause in [
        ("argument,likelihood\nA,0.9\nA,0.8\n", ":5: the likelihood of A is repeated"),
        ("argument,likelihood,otherwse\nA,0.9,0.1\n", ":3, column 3: 'otherwse' gives no"),
        ("argument,likelihood\nA,90\n", ":4, column likelihood: 90 is outside"),
    ]:
        assert cause in problems_of({**scenario, "conditionals": save(faulty)})[0]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("source,target,relation,weight\nNA,007,Attack,1\nZoë,NA,supports,0.5\n", {}),
        ("Label,To,From,weight\ncon,007,NA,1\n+,NA,Zoë,50%\nno_relation,Zoë,007,0\n", {}),
        (
            "from,to,how,w\n007,NA,rebuts,1\nNA,Zoë,-1,0.5\n",
            {
                "source": "to",
                "target": "from",
                "relation": "how",
                "weight": "w",
                "labels": {"Rebuts": "attack", -1: "support"},
            },
        ),
        (",NA,007,Zoë\nNA,0,attack,\n007,,,\nZoë,0.5,none,\n", {"links": "support"}),
    ],
)
def test_links(save, text, keys):
    framework = credalsim.read_framework(save(text), **keys)
    assert (framework.arguments, framework.attacks) == (("NA", "007", "Zoë"), (("NA", "007", 1),))
    assert framework.supports == (("Zoë", "NA", 0.5),)


def test_names_that_look_alike_are_pointed_out(save):
    with pytest.warns(credalsim.CredalsimWarning, match=r"are different: Tax and TAX, Ban and Ban\."):
        credalsim.read_framework(save("from,to\nTax,Ban\nTAX,Ban.\n"), links="attack")


def test_a_stray_quote_swallows_nothing(tmp_path):
    text = 'source|target|relation\n"He said|b|attack\nc|d|attack\ne|so it is"|support\n'
    (tmp_path / "a.tsv").write_text(text.replace("|", "\t"))
    assert credalsim.read_framework(tmp_path / "a.tsv").arguments == ('"He said', "b", "c", "d", "e", 'so it is"')
    (tmp_path / "a.csv").write_text(text.replace("|", ","))
    with pytest.raises(credalsim.InputError, match=r"a.csv:2: a \" opens a cell"):
        credalsim.read_framework(tmp_path / "a.csv")
    (tmp_path / "b.csv").write_text('source,target\n"Well,\nno, never",b\n')
    assert credalsim.read_framework(tmp_path / "b.csv").arguments == ("Well, no, never", "b")


def test_fit_takes_a_column_for_each_round(save):
    rows = [(f"p{n % 3}", f"i{n // 3}", (n * 37) % 100, (n * 37) % 100 // 2 + 25) for n in range(12)]
    wide = "person,item,Before,After\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    long = pd.DataFrame(rows, columns=["person", "item", "before", "after"]).melt(["person", "item"], var_name="round")
    one, other = (
        credalsim.fit(data, rounds=["before", "after"], scale=100, rules=["degroot"], folds=2)
        for data in (save(wide), long)
    )
    pd.testing.assert_frame_equal(one.table, other.table)
