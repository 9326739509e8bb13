from pathlib import Path

import pytest
from pytest import approx

import credalsim
from cases import AWKWARD, HOSTILE, SMALL_SCENARIO, awkward_runs, hostile_scenario


@pytest.fixture
def report(visit, tmp_path):
    return lambda saved: visit(credalsim.write_report(saved, tmp_path / "report.html").as_uri())


def rows(page, table):
    return [row.split("\t") for row in page.locator(f"#{table} tbody tr").all_inner_texts()]


def test_the_slider_replays_the_ranking_the_graph_and_the_intervals(report):
    run = credalsim.run("jury")
    with report(run) as page:
        for step in (0, 20, 60):
            page.locator("#slider").fill(str(step))
            ranking, texts = run.ranking(step), run.framework_at(step).texts
            assert page.inner_text("#step") == str(step)
            assert [[row[0], row[1].strip(), row[3]] for row in rows(page, "ranking")] == [
                [
                    str(row.rank),
                    f"{row.argument}: {texts[row.argument]}",
                    f"[{row.strength_lower:.4f}, {row.strength_upper:.4f}]",
                ]
                for row in ranking.itertuples()
            ]
            assert {text.partition(":")[0] for text in page.locator("#graph .textpoint").all_text_contents()} == set(
                texts
            )
            bars = page.evaluate("byId('intervals').data.slice(0, -2).map((bar) => bar.x.slice(0, 2))")
            assert bars[::2] == [approx([row.lower, row.upper], abs=1e-4) for row in ranking.itertuples()]
            assert ("alibi" in page.inner_text("#event")) == (step == 20)


def test_choosing_an_argument_shows_its_text_history_and_explanations(report, expect):
    run = credalsim.run("diagnosis")
    with report(run) as page:
        page.get_by_role("button", name="B: The patient has chickenpox").click()
        assert page.inner_text("#text") == "The patient has chickenpox"
        assert page.evaluate("byId('history').data.at(-1).y") == approx(
            list(run.arguments.query("argument == 'B'")["mean"]), abs=1e-4
        )
        asked = [run.why("B", than=other, brief=True).sentences[1] for other in ("D", "C")]
        assert page.locator("#neighbours li").all_inner_texts() == [f"{line[2:].partition(' (')[0]}." for line in asked]

        page.select_option("#argument", label="A: The patient has measles")
        step = run.explanations.query("kind == 'T' and argument == 'A'")["step"].max()
        (reason,) = run.why("A", since=step - 1, step=step, brief=True).reasons
        assert (
            page.locator("#changes li").first.inner_text()
            == f"Step {step}: A is {reason.predicate.replace('_', ' ')} than G."
        )

        box = page.locator("#graph .textpoint text", has_text="C: ")
        box.scroll_into_view_if_needed()
        box.hover(force=True)
        expect(page.locator("#graph .hovertext")).to_contain_text("favours chickenpox")
        box.click(force=True)
        expect(page.locator("#text")).to_have_text("A finding that favours chickenpox")

        page.locator("#slider").fill("68")
        page.click("#play")
        expect(page.locator("#step")).to_have_text("70")
        expect(page.locator("#play")).to_have_text("Play")


def test_text_stays_text(report):
    run = credalsim.run(hostile_scenario(agents=30))
    with report(run) as page:
        assert page.title() == page.inner_text("h1") == run.name
        for number in range(len(HOSTILE)):
            page.select_option("#argument", index=number)
            assert page.inner_text("#text") in run.framework.texts.values()
        assert any(text.endswith("<b>&amp;</b>") for text in page.locator("#intervals .ytick").all_text_contents())
        assert page.locator("img, b, i, u").count() == 0


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_runs(report, name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    with report(run) as page:
        assert len(rows(page, "ranking")) == len(run.framework.arguments)
        page.evaluate("frame = 0; show()")
        assert not {"NaN", "nan", "undefined", "null"} & set(page.inner_text("#replay").replace(".", " ").split())
        assert ("incomplete" in page.inner_text("#findings")) == (name == "incomplete")


@pytest.mark.parametrize(
    ("design", "titles"),
    [
        ("grid", ["By rule.rate", "By name", "By rule.rate and name", "Over time"]),
        (
            {"kind": "morris", "trajectories": 4},
            ["Sensitivity", "By rule.rate", "By name", "By rule.rate and name", "Over time"],
        ),
    ],
)
def test_a_sweep(report, design, titles, tmp_path):
    vary = {"rule.rate": [0.1, 0.2, 0.4], "name": [HOSTILE[0], HOSTILE[4]]}
    keys = {
        "scenario": SMALL_SCENARIO,
        "vary": vary,
        "design": design,
        "replicates": 2,
        "keep": "trajectories",
        "seed": 1,
    }
    sweep = credalsim.sweep(keys, tmp_path / "sweep", workers=1)
    with report(sweep) as page:
        page.select_option("#measure", label="spread")
        assert page.locator("#charts h2").all_inner_texts() == titles
        assert [float(row[1]) for row in rows(page, "means")] == approx(
            list(sweep.results.groupby("point")["spread"].mean()), rel=1e-4
        )
        assert HOSTILE[4] in page.locator(".xtick").all_text_contents()


def test_a_sweep_of_the_first_format(report):
    sweep = credalsim.open_sweep(Path(__file__).parents[1] / "sweeps" / "format-1")
    with report(sweep) as page:
        assert len(rows(page, "means")) == len(sweep.points)
