"""Surveys as their platforms export them, and as SPSS and Stata save them."""

import csv
import datetime
import io
import json
import random
import re
from math import nan

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import credalsim
from cases import DATA, needs_data, problems_of
from credalsim.io import sheets

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")]

FIVE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
SEVEN = [*FIVE[:2], "Somewhat disagree", FIVE[2], "Somewhat agree", *FIVE[3:]]
TEXTS = {"Q1": "The tram will pay for itself", "Q2": "Buses are enough"}
SHARES = {"Q1": [0.8, 0.35, 0.55], "Q2": [0.2, 0.6, 0.45]}
ADDRESSES = re.compile(r"example\.org|192\.0\.2|2001:db8", re.IGNORECASE)


def save(path, rows):
    if isinstance(rows, str):
        rows = list(csv.reader(io.StringIO(rows)))
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-16" if path.suffix == ".tsv" else "utf-8-sig", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


def imported(path, **options):
    """The run of the scenario that was written, and what the import said."""
    said = str(credalsim.import_scenario(path, path.with_name("out.yaml"), overwrite=True, **options))
    return credalsim.evaluate(path.with_name("out.yaml")), said


def refusal(path, **options):
    with pytest.raises(credalsim.InputError) as caught:
        imported(path, **options)
    assert len(caught.value.problems) == 1
    return str(caught.value)


def assert_opinions(run, expected, names=None):
    found = run.opinions(0)
    assert list(found.columns) == list(expected)
    np.testing.assert_allclose(found.to_numpy().T, list(expected.values()), atol=1e-12)
    assert names is None or list(found.index) == names


@pytest.fixture(params=[".csv", ".tsv", ".xlsx"])
def path(request, tmp_path):
    return tmp_path / f"survey{request.param}"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "survey.csv"


def qualtrics(header_rows):
    day = datetime.datetime(2026, 1, 5, 10)
    columns = [
        ("StartDate", "Start Date", day, day, day, day),
        ("Status", "Response Type", "Survey Preview", *["IP Address"] * 3),
        ("IPAddress", "IP Address", "", "192.0.2.1", "192.0.2.2", "2001:db8::3"),
        ("Progress", "Progress", 100, 100, 100, 90),
        ("Duration (in seconds)", "Duration (in seconds)", 5, 41, 73, 58),
        ("Finished", "Finished", 1, 1, 1, 0),
        ("ResponseId", "Response ID", "R_0", "R_a", "R_b", "R_c"),
        ("RecipientEmail", "Recipient Email", "", "a@example.org", "b@example.org", "c@example.org"),
        ("LocationLatitude", "Location Latitude", "", 51.5, 48.1, 0.5),
        ("Q_RecaptchaScore", "Q_RecaptchaScore", 1, 0.9, 0.8, 1),
        ("Q0", "Do you consent?\nWrite to lab@example.org", *["Agree"] * 4),
        ("Q1", TEXTS["Q1"], 1, 80, 35, 55),
        ("Q2", TEXTS["Q2"], 1, 20, 60, 45),
        ("Q3_Page Submit", "Timing - Page Submit", 1.5, 12.25, 30.5, 9.75),
        ("Q4", "What is your age?", 20, 31, 64, 45),
        ("Q5", "Name", "", "", "", ""),
        ("Q6", "Rating", "", "Mail me: b@example.org", "", ""),
    ]
    titles, questions, *rows = map(list, zip(*columns, strict=True))
    ids = [json.dumps({"ImportId": title}, separators=",:") for title in titles]
    return [*[titles, questions, ids][:header_rows], *rows]


@pytest.mark.parametrize("header_rows", [2, 3])
def test_qualtrics(path, header_rows):
    run, said = imported(save(path, qualtrics(header_rows)), scale=100)
    assert_opinions(run, SHARES, ["R_a", "R_b", "R_c"])
    assert dict(run.framework.texts) == TEXTS
    assert "Read: the arguments Q1 (“The tram will pay for itself”), Q2 (“Buses are enough”)." in said
    assert "Left out: 1 response that Qualtrics marks as preview, test or spam." in run.notes


MONKEY_TITLES = [
    "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First Name,Last Name,Custom Data 1",
    "RespondentID,CollectorID,StartDate,EndDate,IP Address,Email Address,First Name,LastName,Custom Data",
    "respondent_id,collector_id,date_created,date_modified,ip_address,email_address,first_name,last_name,custom_1",
]


def surveymonkey(questions, subtitles, *answers, titles=MONKEY_TITLES[0]):
    rows = [f"11{n},40,2026-01-05 10:00,2026-01-05 10:04,192.0.2.{n},,,,7,{own}" for n, own in enumerate(answers)]
    return "\n".join([f"{titles},{questions}", "," * 9 + subtitles, *rows])


@pytest.mark.parametrize("titles", MONKEY_TITLES)
def test_surveymonkey(path, titles):
    questions = "Contact,,Fares should fall,Do you agree?,,Anything else?"
    subtitles = "Name,Email,Response,Trams pay,Buses do,Open-Ended Response"
    answers = "Al,a@example.org,Agree,Strongly agree,Disagree,", "Bo,,Disagree,,Strongly disagree,No"
    run, said = imported(save(path, surveymonkey(questions, subtitles, *answers, titles=titles)))
    expected = {"Fares should fall": [0.75, 0.25], "Trams pay": [1, nan], "Buses do": [0.25, 0]}
    assert_opinions(run, expected, ["110", "111"])
    assert run.framework.texts["Buses do"] == "Do you agree? - Buses do"
    assert not ADDRESSES.search(said)


@pytest.mark.parametrize("questions", ["Before,,After,", "Before,Unnamed: 10,After,Unnamed: 12"])
def test_surveymonkeys_rows_that_recur_keep_their_questions(file, questions):
    run, _ = imported(save(file, surveymonkey(questions, "tram,bus,tram,cars", "1,2,3,4", "5,5,1,1")), scale=[1, 5])
    assert_opinions(run, {"Before - tram": [0, 1], "bus": [0.25, 1], "After - tram": [0.5, 0], "cars": [0.75, 0]})


def test_surveymonkey_without_its_second_row_loses_no_response(file):
    run, _ = imported(save(file, "Collector ID,Start Date,tram\n,,0.2\n,,0.4\n"))
    assert_opinions(run, {"tram": [0.2, 0.4]})


@pytest.mark.parametrize(
    "columns", [("Tram - Agree,Tram - Disagree", "Agree,", ",Disagree"), ("1,2", "1,", ",2"), ("Agree,Disagree", "1,")]
)
def test_surveymonkeys_column_for_each_answer_is_refused(file, columns):
    assert "column 10: each answer" in refusal(save(file, surveymonkey("Do you agree?,", *columns)))


def test_qualtrics_after_its_titles_were_tidied(file):
    titles, *rows = qualtrics(3)
    run, _ = imported(save(file, [[title.lower().replace(" ", "_") for title in titles], *rows]), scale=100)
    assert_opinions(run, {"q1": SHARES["Q1"], "q2": SHARES["Q2"]}, ["R_a", "R_b", "R_c"])


def test_a_comment_in_the_first_column_is_no_name(file):
    run, _ = imported(save(file, "Comments,Timestamp,A\nFine,1/5/2026 10:00,Agree\n,1/5/2026 10:07,Neutral\n"))
    assert_opinions(run, {"A": [0.75, 0.5]}, ["people-1", "people-2"])


def test_qualtrics_in_another_language(path):
    text = "StartDate,ResponseId,Q1\nStartdatum,Antwort-ID,Die Tram lohnt sich\n2026-01-05 10:00:00,R_a,80\n"
    run, _ = imported(save(path, text), scale=100)
    assert_opinions(run, {"Q1": [0.8]}, ["R_a"])
    assert run.framework.texts["Q1"] == "Die Tram lohnt sich"


@pytest.mark.parametrize(
    "first", ["StartDate,Progress,Duration (in seconds),Finished", "Sent,Progress,Duration,Status"]
)
def test_bookkeeping_is_neither_a_belief_nor_a_name(path, first):
    rows = ["2026-01-05 10:00:00,100,41,1,R_a,80,20", "2026-01-05,100,73,1,R_b,35,60", "2026-01-06,100,58,1,R_c,55,45"]
    save(path, "\n".join([f"{first},ResponseId,Q1,Q2", *rows]))
    assert_opinions(imported(path, scale=100)[0], SHARES, ["R_a", "R_b", "R_c"])
    by_hand = {"arguments": ["Q1", "Q2"], "agents": {"all": {"opinions": {"file": path, "scale": 100}}}}
    assert_opinions(credalsim.evaluate(by_hand), SHARES, ["R_a", "R_b", "R_c"])


def test_an_argument_may_have_the_title_of_bookkeeping(file):
    run, _ = imported(save(file, "agent,Progress,Weight,Status\nx,0.2,0.5,Agree\ny,1,0,Disagree\n"))
    assert_opinions(run, {"Progress": [0.2, 1], "Weight": [0.5, 0], "Status": [0.75, 0.25]})


@pytest.mark.parametrize("time", ["Timestamp", "Zeitstempel"])
def test_google_forms(path, time):
    rows = [
        [time, "Email Address", "Your view [Tram]", "Your view [Buses]", "How many cars?", "Anything else?"],
        ["1/5/2026 10:00:01", "a@example.org", "Agree", "Strongly disagree", 1, "I agree, mostly"],
        ["1/5/2026 10:00:01", "b@example.org", "Don\N{RIGHT SINGLE QUOTATION MARK}t know", "Agree", 2, "No"],
        ["1/5/2026 10:07:44", "c@example.org", "Strongly Agree", "Neutral", 0, "Agree"],
    ]
    run, said = imported(save(path, rows))
    expected = {"Your view [Tram]": [0.75, nan, 1], "Your view [Buses]": [0, 0.75, 0.5]}
    assert_opinions(run, expected, ["people-1", "people-2", "people-3"])
    assert "columns that hold no opinion: How many cars?, Anything else?" in said
    assert "Strongly disagree: 0.0, Neutral: 0.5, Agree: 0.75" in path.with_name("out.yaml").read_text("utf-8")
    assert_opinions(credalsim.evaluate(path), expected)


@pytest.mark.parametrize("heading", ["{code}", "{text}", "{code}. {text}"])
def test_limesurvey(path, heading):
    columns = [
        ("id", "Response ID", 3, 7),
        ("submitdate", "Date submitted", "2026-01-05 10:00:00", ""),
        ("lastpage", "Last page", 2, 1),
        ("startlanguage", "Start language", "en", "en"),
        ("seed", "Seed", 1846, 4),
        ("ipaddr", "IP address", "192.0.2.1", "192.0.2.2"),
        ("G1[SQ001]", "Your view. Be frank [Tram]", 5, 2),
        ("G1[SQ002]", "Your view. Be frank [Buses]", 1, "N/A"),
        ("interviewtime", "Total time", 4.5, 3),
        ("G1Time", "Question time: G1", 2.5, 1),
    ]
    titles = [heading.format(code=code, text=text) for code, text, *_ in columns]
    run, _ = imported(save(path, [titles, *list(zip(*columns, strict=True))[2:]]), scale=[1, 5])
    tram, buses = (column[heading == "{text}"] for column in columns[6:8])
    assert_opinions(run, {tram: [1, 0.25], buses: [0, nan]}, ["3", "7"])
    assert run.framework.texts[tram] == ("Your view. Be frank [Tram]" if ". " in heading else "")


@pytest.mark.parametrize(
    ("answers", "options", "expected"),
    [
        (FIVE, {}, [0, 0.25, 0.5, 0.75, 1]),
        (SEVEN, {}, np.arange(7) / 6),
        (
            ["Strongly disagree", "Somewhat disagree", "Neither agree, nor disagree", "AGREE STRONGLY"],
            {},
            [0, 0.25, 0.5, 1],
        ),
        (["Agree", "Tend to disagree", "Not sure / no opinion", "Prefer not to say"], {}, [5 / 6, 2 / 6, nan, nan]),
        (["1 - Strongly agree", "Disagree (4)"], {}, [1, 0.25]),
        (["1 - Strongly disagree", "2", "Strongly agree (7)", "Don't know"], {"scale": [1, 7]}, [0, 1 / 6, 1, nan]),
        (["Strongly disagree", "4", "Strongly agree"], {"scale": [1, 5]}, [0, 0.75, 1]),
        (["Yes", "Don't know", "Pass"], {"values": {"yes": 1, "don't know": 0.5}, "blank": "pass"}, [1, 0.5, nan]),
        (["8", "77", "99.0", "-9", "Pass"], {"scale": 10, "blank": [77, 99, -9, "pass"]}, [0.8, nan, nan, nan, nan]),
        (["Agree", "Not sure", "No answer"], {"values": {"not sure": 0.4}}, [0.75, 0.4, nan]),
        (["80", "99", "99.0"], {"scale": 100, "blank": 99}, [0.8, nan, nan]),
    ],
)
def test_scales_and_blanks(file, answers, options, expected):
    run, _ = imported(save(file, [["A", "B"], *zip(answers, answers, strict=True)]), **options)
    assert_opinions(run, {"A": expected, "B": expected})


def test_a_frame_takes_blank_and_where_and_keeps_its_names():
    frame = pd.DataFrame({"wave": [1, 2, 2], "A": [1, 77, 4]}, ["x", "y", "z"])
    keys = {"file": frame, "scale": 10, "where": {"wave": 2}}
    scenario = {"arguments": ["A"], "agents": {"all": {"opinions": keys}}}
    assert "row 2, agent y, column A: 77 is outside" in problems_of(scenario)[0]
    keys["blank"] = [77]
    assert_opinions(credalsim.evaluate(scenario), {"A": [nan, 0.4]}, ["y", "z"])


@pytest.fixture(params=[".sav", ".zsav", ".dta"])
def labelled(request, tmp_path):
    """Q2 is coded the other way round. 8 is labelled, and the last code is declared missing as well."""
    path, is_stata = tmp_path / f"survey{request.param}", request.param == ".dta"
    gone = "a" if is_stata else 9
    frame = pd.DataFrame(
        {"id": [11, 12, 13], "Q1": [5, 8, 2], "Q2": [1, 4, gone], "town": [2, 1, 2], "age": [31, 4, 5]}
    )
    others = {8: "Don't know", gone: "Line was cut"}
    options = {
        "column_labels": {**TEXTS, "town": "Where you live"},
        "variable_value_labels": {
            "Q1": dict(enumerate(FIVE, 1)) | {8: "Don't know"},
            "Q2": dict(enumerate(FIVE[::-1], 1)) | others,
            "town": {1: "North", 2: "South"},
        },
    }
    if is_stata:
        pyreadstat.write_dta(frame, path, missing_user_values={"Q2": ["a"]}, **options)
    else:
        ranges = {"Q2": [{"lo": 9, "hi": 99}]}
        pyreadstat.write_sav(frame, path, compress=request.param == ".zsav", missing_ranges=ranges, **options)
    return path


def test_labels_and_missing_codes(labelled):
    run, _ = imported(labelled)
    assert_opinions(run, {"Q1": [1, nan, 0.25], "Q2": [1, 0.25, nan]}, ["11", "12", "13"])
    assert dict(run.framework.texts) == TEXTS
    assert_opinions(imported(labelled, scale=[1, 5], ignore="Q2")[0], {"Q1": [1, nan, 0.25]})
    assert_opinions(imported(labelled, columns="Q2", values={1: 0.9, 4: 0.3})[0], {"Q2": [0.9, 0.3, nan]})
    assert_opinions(imported(labelled, columns="Q1", where={"town": "south"})[0], {"Q1": [1, 0.25]})
    assert set(imported(labelled, groups="town")[0].group_arguments.group) == {"North", "South"}


def test_a_scale_that_the_labels_contradict_is_refused(labelled):
    assert re.search("column Q2: 5 means 'Strongly disagree'.*from 5 to 1", refusal(labelled, scale=[1, 5]))
    assert re.search("column Q1: 5 means 'Strongly agree'.*from 1 to 5", refusal(labelled, scale=[1, 7]))
    labelled.write_bytes(labelled.read_bytes()[:200])
    assert "cannot be read as a" in refusal(labelled)


def test_a_scale_with_labels_only_at_its_ends_must_be_stated(tmp_path):
    labels = {"Q1": {0: "Strongly disagree", 10: "Strongly agree", 77: "Refusal"}}
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(pd.DataFrame({"Q1": [10, 3, 77]}), path, variable_value_labels=labels)
    assert "state the `scale`" in refusal(path)
    assert_opinions(imported(path, scale=10)[0], {"Q1": [1, 0.3, nan]})


def test_a_stata_float_is_the_decimal_that_was_typed(tmp_path):
    pd.DataFrame({"A": np.float32([0.1, 0.7])}).to_stata(tmp_path / "survey.dta", write_index=False)
    assert imported(tmp_path / "survey.dta")[0].opinions(0).A.tolist() == [0.1, 0.7]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("q2", {"Q2": [0.2]}),
        ("Q*", {"Q1": [0.1], "Q2": [0.2]}),
        ("Q2..age", {"Q2": [0.2], "Well, is it?": [0.3], "age": [0.4]}),
        (["Well, is it?", "Q1,Q2"], {"Well, is it?": [0.3], "Q1": [0.1], "Q2": [0.2]}),
        ({"Q1": "Q2", "Q2": "Q1", "Well*": "so"}, {"Q2": [0.1], "Q1": [0.2], "so": [0.3]}),
    ],
)
def test_columns_are_chosen_and_renamed(file, columns, expected):
    run, _ = imported(save(file, 'who,Q1,Q2,"Well, is it?",age\nx,10,20,30,40\n'), scale=100, columns=columns)
    assert_opinions(run, expected, ["x"])
    assert run.framework.texts.get("so", "Well, is it?") == "Well, is it?"


def test_renamed_columns_meet_a_framework(file):
    file.with_name("links.apx").write_text("arg(tram). arg(buses). att(buses, tram).")
    options = {"scale": 100, "columns": {"Q1": "tram", "Q2": "buses"}, "framework": file.with_name("links.apx")}
    run, _ = imported(save(file, qualtrics(3)), **options)
    assert_opinions(run, {"tram": SHARES["Q1"], "buses": SHARES["Q2"]}, ["R_a", "R_b", "R_c"])


@pytest.mark.parametrize(
    "footer",
    [
        "Average,3,2.5",
        "Total:,6,5\nN,2,2\nSD,1,0.5",
        "Source: town survey",
        "\nConfidential",
        "Thank you all,,",
        "-----",
        "Respondents:,2",
        "Mean (all),3,#DIV/0!\n\nExported on 5 January 2026",
    ],
)
@pytest.mark.parametrize("title", ["id", "who", "Timestamp"])
def test_a_footer_is_no_agent(path, title, footer):
    first, second = ("1/5/2026 10:00", "1/5/2026 10:07") if title == "Timestamp" else ("p1", "p2")
    run, _ = imported(save(path, f"{title},A,B\n{first},1,5\n{second},5,\n{footer}\n"), scale=[1, 5])
    assert_opinions(run, {"A": [0, 1], "B": [1, nan]})
    assert any(note.startswith("Left out: a summary or a footer, on line") for note in run.notes)


@pytest.mark.parametrize(
    ("text", "agents"),
    [
        ("Timestamp,A,B\n1/5/2026 10:00,1,5\n1/5/2026 10:07,4,2\n,2.5,3.5\n", 2),
        ("id,A,B\np1,1,5\nSubtotal,1,5\np2,4,2\n", 2),
        ("agent,argument,value\np1,A,1\np1,B,2\nMean,A,1\nMean,B,2\n", 1),
        # These last rows are people's.
        ("Timestamp,A,B\n1/5/2026 10:00,1,5\n,2,3\n", 2),
        ("id,A,B\np1,1,5\n\np2,,\n", 2),
        ("name,A,B\nfirst,1,5\nthe second one,,\nMax,1,1\n", 3),
        ("name,A,B\nfirst,1,5\nthe second one,,\n", 2),
    ],
)
def test_summaries_are_told_from_people(file, text, agents):
    assert len(imported(save(file, text), scale=[1, 5])[0].opinions(0)) == agents


def test_average_may_be_an_answer(file):
    run, _ = imported(save(file, "A,B\nGood,Good\nAverage,Good\nAverage,\n"), values={"Good": 1, "Average": 0.5})
    assert_opinions(run, {"A": [1, 0.5, 0.5], "B": [1, 1, nan]})


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (qualtrics(3), {}),
        (qualtrics(3), {"agent": "RecipientEmail"}),
        (qualtrics(3), {"agent": "IPAddress"}),
        ("who,A\na@example.org,1\nb@example.org,\n", {}),
        ("name,A\nfirst,1\nsecond <b@example.org>,\nthird,2\n", {"missing": "drop"}),
        ("id,A\n192.0.2.1,1\n2001:db8::3,2\nQuestions? Write to lab@example.org\n", {}),
        ("agent,argument,value\na@example.org,A,1\nA@example.org,B,2\nb@example.org,A,3\n", {}),
        ("id,Ask lab@example.org. Is it so?,Write to lab@example.org\nx,1,ok\n", {}),
        ("ResponseId,Q1\nResponse ID,Is 192.0.2.1 down? (lab@example.org)\nR_a,1\n", {}),
    ],
)
def test_no_address_reaches_a_scenario_or_a_run(file, rows, options):
    run, said = imported(save(file, rows), scale=100, **options)
    run.save(file.with_name("run"))
    kept = [said, file.with_name("out.yaml").read_text("utf-8")]
    for saved in filter(lambda path: path.is_file(), file.with_name("run").rglob("*")):
        kept.append(pd.read_parquet(saved).to_csv() if saved.suffix == ".parquet" else saved.read_text("latin-1"))
    assert len(kept) > 5
    assert not ADDRESSES.search("".join(kept))


def test_one_address_is_one_person_in_every_table(file):
    save(file, "email,A\na@example.org,0\nb@example.org,1\n")
    rates = save(file.with_name("rates.csv"), "email,rate\nb@example.org,0\nA@example.org,1\n")
    scenario = {"arguments": ["A"], "agents": {"all": {"opinions": file}}, "steps": 1}
    run = credalsim.run({**scenario, "rule": {"kind": "degroot", "rate": {"file": rates}}})
    assert run.opinions().A.to_dict() == {"person-1": 0.5, "person-2": 1}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,mail,A\nx,a@example.org,1\n", {"groups": "mail"}, "cannot name a group"),
        ("id,mail,A\nx,a@example.org,1\n", {"where": {"mail": "a@example.org"}}, "choose by another column"),
        ("id,mail,A\nx,a@example.org,1\n", {"columns": "mail"}, "found '(address)'"),
        ("a@example.org,1,0\nb@example.org,0,1\n", {}, "add a header"),
        ("agent,argument,value\nx,a@example.org,1\n", {}, "cannot hold an e-mail address"),
    ],
)
def test_an_address_is_refused_where_it_would_be_kept(file, text, options, cause):
    message = refusal(save(file, text), **options)
    assert cause in message
    assert not ADDRESSES.search(message)


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = openpyxl.Workbook()
    for name, state, share in (("Old", "hidden", 0.1), ("Data", "visible", 0.2), ("Lists", "veryHidden", 0.3)):
        sheet = book.create_sheet(name)
        sheet.append(["id", "A"])
        sheet.append(["x", share])
        sheet.sheet_state = state
    book.save(tmp_path / "survey.xlsx")
    assert_opinions(imported(tmp_path / "survey.xlsx")[0], {"A": [0.2]})
    assert_opinions(imported(tmp_path / "survey.xlsx", sheet="Old")[0], {"A": [0.1]})


def many(header, row):
    return "\n".join([header, *(row.format(n=n) for n in range(60))]) + "\n"


@pytest.mark.parametrize(
    ("text", "keys", "parts"),
    [
        (many("id,A,B", "p{n},3,77"), {"scale": 10}, [":2, agent p0, column B: 77 is outside", "`blank`", "60 cells"]),
        (many("id,A,B", "p{n},w{n},1"), {}, [":2, agent p0, column A", "`values`", "and 52 more"]),
        (many("id,A,B", "p{n},1,"), {}, [":2, agent p0, column B", "`missing`", "60 are missing"]),
        (many("id,wave,A,B", "p,{n},1,1"), {"ignore": "wave"}, [":3: the agent 'p'", "`where`", "differ in wave"]),
        (many("id,A,B", ",1,1"), {}, [":2: expected a name", "60 rows"]),
        (many("id,A,B", "p{n},0,5,1"), {}, [":2: the row has more cells", "and 49 more"]),
        (many("id,item,value", "p,A,1") + "p,B,1", {}, [":3, agent p, argument A", "59 rows repeat"]),
        (many("id,item,value", "p,C{n},1"), {}, [":2, column item: unknown argument 'C0'", "'C8' and more"]),
        (many("id,item,value", "p{n},C,1"), {}, [":2, column item: unknown argument 'C'"]),
        ("id,A,B,c,d,e,f,g\np,1,1,1,1,1,1,1\n", {}, [":1, column 4: unknown argument 'c'", "for d, e, f, g"]),
        ("id,A,B\np,1,1\n", {"columns": ["A", "Bb"]}, [":1: unknown column 'Bb'; did you mean 'B'?"]),
        ("id,A,B,wave\np,1,1,pre\n", {"where": {"wave": "post"}}, ["column wave: unknown value 'post'", "pre"]),
    ],
)
def test_one_cause_gives_one_message(file, text, keys, parts):
    file.write_text(text)
    (problem,) = problems_of({"arguments": ["A", "B"], "agents": {"all": {"opinions": {"file": file, **keys}}}})
    assert [part for part in ["survey.csv", *parts] if part not in problem] == []


def test_reading_in_bulk_gives_what_reading_row_by_row_does(file, monkeypatch):
    def read(many_lines):
        monkeypatch.setattr(sheets, "MANY_LINES", many_lines)
        try:
            table = sheets.read_table(file)
        except credalsim.InputError as error:
            return str(error), False
        columns = [table.read(at, str) for at in range(len(table.header))]
        return (table.header, list(table.lines), columns), any(kind.kind != "O" for kind in table.cells.dtypes)

    rng, in_bulk = random.Random(1), 0
    plain, odd = (
        ["a", "0.5", "", " ", " b", "NA", "é", '"c,d"', '"e""f"'],
        ['"', ' "g,h"', '"i\nj"', 'k"', '"l"m', "\r", ","],
    )
    for _ in range(150):
        rows = [rng.choices(plain, k=3) if rng.random() < 0.9 else [] for _ in range(rng.randrange(5))]
        if rows and rows[-1] and rng.random() < 0.4:
            rng.choice([row for row in rows if row])[rng.randrange(3)] = rng.choice(odd)
        header = rng.choice(["id,A,B", "Title\n\nid,A,", '"i\nd",A,B'])
        text = "\n".join([header, *map(",".join, rows)]) + rng.choice(["", "\n", "\n\n"])
        file.write_bytes(text.replace(",", rng.choice(",;\t")).replace("\n", rng.choice(["\n", "\r\n"])).encode())
        found, is_bulk = read(0)
        assert found == read(10**9)[0], text
        in_bulk += is_bulk
    assert in_bulk > 50


@pytest.mark.parametrize("is_long", [False, True])
def test_a_large_table(file, is_long):
    answers = np.random.default_rng(1).choice([1, 2, 3, 4, 5, 99], (2100, 2))
    frame = pd.DataFrame(answers, columns=["A", "B"]).assign(agent=[f"p{n}" for n in range(2100)])
    (frame.melt("agent", var_name="item") if is_long else frame).to_csv(file, index=False)
    expected = np.where(answers == 99, nan, (answers - 1) / 4)
    assert_opinions(imported(file, scale=[1, 5], blank=99)[0], dict(zip("AB", expected.T, strict=True)))
    assert f"survey.csv:{np.argmax(answers[:, 0] == 99) + 2}, " in refusal(file, scale=[1, 5], ignore="B")


@needs_data
def test_an_assembly_before_it_met(tmp_path):
    source = DATA / "assemblies" / "human_data.csv"
    options = {"where": {"survey": "uppsala_speaks", "stage_id": 1}, "columns": "C1..C42", "groups": "case"}
    found = credalsim.import_scenario(source, tmp_path / "out.yaml", scale=[1, 7], **options).scenario
    rows = pd.read_csv(source).query("survey == 'uppsala_speaks' and stage_id == 1").set_index("pnum")
    opinions = credalsim.evaluate(found).opinions(0).rename(int)
    np.testing.assert_allclose(opinions.loc[rows.index], (rows.loc[:, "C1":"C42"] - 1) / 6)
    assert {group.name: len(group.agent_ids) for group in found.population.groups} == dict(rows.case.value_counts())


def test_a_saved_run_keeps_the_names_that_it_has(file, monkeypatch):
    save(file, "agent,A\na@example.org,0\nb@example.org,1\n")
    rule = {"kind": "degroot", "rate": {"a@example.org": 1, "b@example.org": 0}}
    with monkeypatch.context() as earlier:
        earlier.setattr("credalsim.io.addresses.Pseudonyms.of", lambda self, names: names)
        run = credalsim.run({"arguments": ["A"], "agents": {"all": {"opinions": file}}, "rule": rule, "steps": 1})
        run.save(file.with_name("run"))
    assert credalsim.run(file.with_name("run")).opinions().A.to_dict() == {"a@example.org": 0.5, "b@example.org": 1}


def test_ties_conditionals_and_parameters_follow_a_survey_s_people(file):
    save(
        file, "email,A,B,rate\na@example.org,0,0.5,1\nb@example.org,1,0.5,0\nc@example.org,0.2,0.5,1\nMean,0.4,0.5,1\n"
    )
    ties = save(file.with_name("ties.csv"), "source,target\nB@example.org,a@example.org\n")
    held = "agent,argument,likelihood,otherwise\n" + "".join(f"{p}@example.org,B,0.9,0.3\n" for p in "cba")
    scenario = {"arguments": ["A", "B"], "agents": {"all": {"opinions": file}}, "network": {"file": ties}, "steps": 1}
    scenario |= {"conditionals": {"file": save(file.with_name("held.csv"), held)}, "supports": [["A", "B"]]}
    run = credalsim.run({**scenario, "rule": {"kind": "degroot", "rate": {"file": file}}})
    assert run.opinions().A.to_dict() == {"person-1": 0.5, "person-2": 1, "person-3": 0.2}


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".sav", ".parquet"])
def test_a_sweep_keeps_no_copy_of_a_table_with_addresses(tmp_path, ending):
    writers = {".csv": pd.DataFrame.to_csv, ".xlsx": pd.DataFrame.to_excel, ".parquet": pd.DataFrame.to_parquet}
    agents = {}
    for name, place in (("open", "North"), ("private", "192.0.2.1")):
        frame, path = pd.DataFrame({"id": [name], "place": [place], "A": [0.5]}), tmp_path / f"{name}{ending}"
        writers[ending](frame, path, index=False) if ending in writers else pyreadstat.write_sav(frame, path)
        agents[name] = {"opinions": {"file": str(path), "ignore": "place"}}
    credalsim.sweep({"scenario": {"arguments": ["A"], "agents": agents, "steps": 1}}, tmp_path / "sweep", workers=1)
    assert [path.name.partition("-")[2] for path in (tmp_path / "sweep" / "inputs").iterdir()] == [f"open{ending}"]
