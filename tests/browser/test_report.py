import re

import pandas as pd
import pytest

import credalsim
from cases import (
    AWKWARD,
    DATA,
    HOSTILE,
    SMALL_SCENARIO,
    awkward_runs,
    hostile_scenario,
    needs_data,
    one_group,
    random_case,
)
from pages import READ_RANKING, ranking_of

# Choose each argument and compare it with each other one, as a reader would.
COMPARE_ALL = """async () => {
    const found = [];
    for (const row of document.querySelectorAll("table.ranking [data-argument]")) {
        await row.click();
        const list = document.getElementById("other");
        for (const option of [...list.options]) {
            list.value = option.value;
            await list.dispatchEvent(new Event("change"));
            const lines = [...document.querySelectorAll("#compared tr")];
            const cells = lines.map((line) => [...line.cells].map((cell) => cell.textContent));
            const reason = document.getElementById("reason").textContent;
            found.push([row.dataset.argument, option.textContent, reason, cells]);
        }
    }
    return found;
}"""


@pytest.fixture
def report(visit, tmp_path):
    def report(saved, names=False, **options):
        return visit(credalsim.write_report(saved, tmp_path / "report.html", names=names).as_uri(), **options)

    return report


@pytest.fixture(scope="module")
def jury():
    return credalsim.run("jury")


def listed_in(page, where):
    return page.locator(f"{where} [data-argument]").evaluate_all("all => all.map(one => one.dataset.argument)")


def test_the_slider_replays_the_tables(report, jury):
    with report(jury) as page:
        assert "“The defendant did it” (0 for, 12 against; at the start 12" in page.inner_text("#answer-rejected")
        assert page.inner_text("#answer-rejected").startswith("2 of 4 arguments (1 at the start)")
        for step in (0, 20, 27, 60):
            page.fill("#slider", str(step))
            table = jury.ranking(step).set_index("argument")
            assert page.evaluate(READ_RANKING) == ranking_of(jury, step)
            assert sorted(listed_in(page, "#graph")) == sorted(table.index)
            for verdict in ("accepted", "rejected", "open"):
                assert sorted(listed_in(page, f"#{verdict}")) == sorted(table.index[table["verdict"] == verdict])
            for row in jury.table("extensions", [step]).itertuples():
                bounds = page.inner_text(f"[data-set={row.extension}] .bounds")
                assert bounds == f"Probability {row.lower:.5g} to {row.upper:.5g}"
            assert page.inner_text("#status") == ("alibi is added" if step == 20 else "")


def test_the_mean_leaves_a_narrow_range_in_view(report):
    with report(credalsim.evaluate(one_group({"a": [0.3, 0.3]}))) as page:
        span, mean = (page.locator(f".interval .{part}").bounding_box() for part in ("span", "mean"))
        assert span["x"] < mean["x"] < mean["x"] + mean["width"] < span["x"] + span["width"]


def test_disputes_show_their_sides_and_shares(report):
    run = credalsim.run({**SMALL_SCENARIO, "arguments": {"a": "Build it", "b": "Wait", "c": ""}, "seed": 1})
    with report(run) as page:
        page.click("#start")
        sides = run.table("positions", [0])
        assert len(sides) > 1
        for row in sides.itertuples():
            assert page.inner_text(f"[data-side={row.extension}] .share") == f"{row.share:.0%}"
            assert set(listed_in(page, f"[data-side={row.extension}]")) == run.members[row.extension]
        assert "Build it" in page.inner_text("#disputes")


def test_large_extensions_show_the_texts_that_set_them_apart(report):
    arguments = {f"a{number}": "" for number in range(10)} | {"x": "Build it", "y": "Wait"}
    keys = {"arguments": arguments, "attacks": [["x", "y"], ["y", "x"]], "agents": {"all": {"count": 3}}}
    with report(credalsim.evaluate({**keys, "semantics": "preferred"})) as page:
        assert sorted(page.locator("#sets .remark .quote").all_inner_texts()) == ["“Build it”", "“Wait”"]


def test_choosing_an_argument_shows_what_bears_on_it(report, jury):
    with report(jury, names=True) as page:
        page.fill("#slider", "30")
        page.click("#graph [data-argument=guilty]")
        assert page.inner_text("#chosen").startswith("The defendant did it")
        assert (set(listed_in(page, "#supports")), listed_in(page, "#attacks")) == ({"witness", "motive"}, ["alibi"])
        why = jury.why("guilty", position=1, step=30)
        for removal in (own for own in why.removals if own.target == "guilty"):
            shown = page.locator("#detail li", has=page.locator(f"[data-argument={removal.removed}]")).inner_text()
            bounds = f"{removal.lower:.4f} to {removal.upper:.4f}"
            assert f"{abs(removal.mean_change):.4f}, and its range would be {bounds}" in shown
            assert ("by +" in shown) == (removal.mean_change > 0)
        assert "{} sets its lower bound and {} its upper".format(*why.witnesses["guilty"]) in page.inner_text(
            "#standing"
        )
        order = jury.ranking(30)["argument"].tolist()
        place = order.index("guilty")
        assert set(listed_in(page, "#rivals")) == set(order[max(place - 1, 0) : place + 2])


@pytest.mark.parametrize(("rank_by", "blanks"), [("mean", 0.4), ("mean", 0), ("comb", 0), ("lower", 0.3)])
def test_any_two_arguments_compare_as_explain_says(report, rank_by, blanks):
    case = random_case(5, agents=8, coarse=True, blanks=blanks)
    # An exact half in the fifth decimal, a near tie, a tie, and a high mean with one holder.
    extra = {"half": 0.03125, "near": 0.0312501, "same": 0.03125, "firm": 0.8}
    case.arguments += [*extra, "lone"]
    case.opinions = [
        own | extra | ({"lone": 0.9} if not row or not blanks else {}) for row, own in enumerate(case.opinions)
    ]
    run = credalsim.evaluate(case.scenario(rank_by=rank_by))
    with report(run) as page:
        found = page.evaluate(COMPARE_ALL)
    assert len(found) == len(case.arguments) * (len(case.arguments) - 1)
    for argument, other, reason, cells in found:
        why = run.why(argument, than=other, brief=True)
        words, _, figures = reason.removesuffix(").").partition(" (")
        assert why.sentences[1].startswith(f"- {words} (")
        assert all(re.search(re.escape(figure) + r"\D", why.sentences[1]) for figure in figures.split(", "))
        for name, *pair in (row for row in cells if row[0] in ("PREC", "LOCA")):
            assert (
                f"{name} {' against '.join(pair if why.reasons[0].a == argument else pair[::-1])}" in why.sentences[1]
            )


def test_the_ranking_is_sorted_and_searched_and_comes_back_whole(report, jury, expect):
    with report(jury) as page:
        page.fill("#slider", "30")
        by_opinion = jury.ranking(30).sort_values("mean")["argument"].tolist()
        page.get_by_role("button", name="Mean opinion").click()
        assert listed_in(page, "#ranking") == by_opinion[::-1]
        page.get_by_role("button", name="Mean opinion").click()
        assert listed_in(page, "#ranking") == by_opinion
        page.fill("#search", "WAS défendant")
        page.click("#ranking [data-argument=alibi]")
        page.evaluate("location.href = 'about:blank'")
        page.wait_for_url("about:blank")
        page.go_back()
        expect(page.locator("#chosen")).to_contain_text("elsewhere")
        assert [page.input_value(f"#{name}") for name in ("slider", "search")] == ["30", "WAS défendant"]
        assert page.evaluate(READ_RANKING) == [row for row in ranking_of(jury, 30) if row[0] == "alibi"]


def test_the_mouse_and_the_keyboard_keep_their_place_during_play(report, expect):
    # The two arguments change places at every step.
    events = [
        {"step": step, "kind": "persuade", "argument": "a", "opinion": 0.9 if step % 2 else 0.1}
        for step in range(1, 201)
    ]
    with report(credalsim.run(one_group({"a": [0.1], "b": [0.5]}, events=events, steps=200))) as page:
        page.click("#play")
        page.locator("table.ranking tbody").scroll_into_view_if_needed()
        page.evaluate("addEventListener('pointerdown', (event) => (window.pressed = event.target.closest('tr')))")
        box = page.locator("table.ranking tbody").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 - 8, delay=170)
        pressed = page.evaluate("pressed.querySelector('[data-argument]').dataset.argument")
        expect(page.locator("#chosen")).to_have_text(pressed)

        page.press("#ranking [data-argument=b]", "Enter")
        expect(page.locator("#chosen")).to_have_text("b")
        page.evaluate("""() => new Promise((done) => {
            let moves = 0;
            const observer = new MutationObserver(() => ++moves > 3 && done());
            observer.observe(document.querySelector("tbody"), {childList: true});
        })""")
        expect(page.locator("#ranking [data-argument=b]")).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator("#detail")).to_have_count(0)
        expect(page.locator("#ranking [data-argument=b]")).to_be_focused()


def test_text_stays_text_in_its_own_direction_and_fits_a_phone(report):
    scenario = hostile_scenario(agents=30)
    long = "x" * 300
    scenario["arguments"] |= {"طعن": "نعم!\nشكرت", "主张": long, "__proto__": "constructor", long: ""}
    scenario["agents"] = {"<i>all": {"count": 30}}
    scenario["events"] = [{"step": 4, "kind": "evidence", "argument": long, "likelihood_ratio": 2}]
    run = credalsim.run(scenario)
    with report(run, width=390, color_scheme="dark") as page:
        assert page.title() == page.inner_text("h1") == run.name
        assert page.evaluate(READ_RANKING) == ranking_of(run, 4)
        for row in page.locator("#ranking [data-argument]").all():
            row.press("Enter")
            argument = row.get_attribute("data-argument")
            assert page.inner_text("#chosen .text") == (run.framework.texts[argument] or argument)
            assert row.evaluate("row => getComputedStyle(row).direction") == ("rtl" if argument == "طعن" else "ltr")
        assert page.locator("#page :is(img, i, u, script)").count() == 0
        assert set(HOSTILE) <= set(listed_in(page, "#ranking"))
        widths = (
            "[document.documentElement, ...document.querySelectorAll('#status, #detail')].map(own => own.scrollWidth)"
        )
        assert max(page.evaluate(widths)) == 390
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 29)"


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_runs(report, name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    with report(run) as page:
        assert len(listed_in(page, "#ranking")) == min(len(run.framework.arguments), 20)
        assert ("incomplete" in page.inner_text("#facts")) == (name == "incomplete")
        for place, step in ((0, run.last_step), (-1, 0)):
            page.locator("#ranking [data-argument]").nth(place).press("Enter")
            if run.last_step:
                page.fill("#slider", str(step))
            shown = page.inner_html("#page").partition('id="provenance"')[0] + page.inner_html("#detail")
            assert not re.search(r"\b(NaN|nan|undefined|null|None|Infinity)\b|\[object", shown)


@needs_data
@pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")
def test_the_brexit_crowd_is_described_by_its_own_votes(report):
    run = credalsim.evaluate(DATA / "polis" / "brexit-consensus")
    with report(run) as page:
        # As comments.csv counts them, give or take the votes that were changed.
        assert re.search(r"“The Northern Ireland.*attention” \(15\d for, \d against\)", page.inner_text("#answers"))
        assert "I voted to Leave." in page.inner_text("#rejected")
        # Pol.is's own two groups part over Labour. The votes are counted from participants-votes.csv.
        votes = pd.read_csv(DATA / "polis" / "brexit-consensus" / "participants-votes.csv")
        counts = votes.loc[votes["group-id"] == 0, "7"].value_counts()
        split = f"“Labour was right to support the article 50 vote” (group-0: {counts[1]} for, {counts[-1]} against;"
        assert split in page.inner_text("#answer-groups")
        assert listed_in(page, "#between-groups")[:2] == ["7", "8"]
        page.locator("#ranking .more").click()
        assert page.evaluate(READ_RANKING) == ranking_of(run, 0)
