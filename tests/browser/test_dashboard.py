import pytest

import credalsim
from cases import HOSTILE, hostile_scenario, posix_only
from pages import READ_RANKING, ranking_of

pytestmark = posix_only


@pytest.fixture(scope="module")
def jury():
    return credalsim.run("jury", seed=7)


@pytest.fixture
def go_to(expect):
    def go_to(page, step):
        page.fill("#slider", str(step))
        expect(page.locator("#step")).to_have_text(str(step))

    return go_to


def test_step_play_to_the_end_and_scrub_back(visit, live_jury, expect, jury, go_to):
    assert live_jury.startswith("http://127.0.0.1:")
    with visit(live_jury) as page:
        page.click("#next")
        expect(page.locator("#step")).to_have_text("1")
        assert page.evaluate(READ_RANKING) == ranking_of(jury, 1)
        colours = page.locator("[data-line]").evaluate_all("lines => lines.map(line => line.outerHTML.split(' d=')[0])")

        page.select_option("#speed", label="100 a second")
        page.click("#play")
        expect(page.locator("#status")).to_have_text("The run ends here.")
        expect(page.locator("#play")).to_have_text("Play")
        page.click("#next", force=True)
        assert page.inner_text("#step") == "60"
        assert page.locator("#events .happening").all_inner_texts() == jury.events["description"].tolist()
        assert page.locator("#events .quote").first.inner_text() == "“The defendant was elsewhere”"
        later = page.locator("[data-line]").evaluate_all("lines => lines.map(line => line.outerHTML.split(' d=')[0])")
        assert all("--series" in line for line in colours)
        assert later[:-1] == colours
        for step in (60, 35, 0):
            go_to(page, step)
            assert page.evaluate(READ_RANKING) == ranking_of(jury, step)


def test_changes_fork_the_run_and_the_saved_scenario_repeats_it(visit, live_jury, expect, jury, go_to, tmp_path):
    with visit(live_jury) as page, visit(live_jury) as other_tab:
        go_to(page, 30)
        go_to(page, 10)
        page.get_by_label("reflection evidence").fill("3")
        expect(page.locator("#your-changes")).to_contain_text("rule.1.evidence = 3")
        assert "moves a target's odds" in page.inner_text("#controls")
        assert "evidence 2" in page.inner_text("#in-effect")
        go_to(page, 21)
        assert "evidence 3" in page.inner_text("#in-effect")

        page.fill("#persuaded", "juror-2")
        page.click("#persuade")
        expect(page.locator("#status")).to_contain_text("did you mean")
        page.fill("#persuaded", "jurors-2")
        page.select_option("#target", label="dark: It was too dark to see")
        page.click("#persuade")
        expect(page.locator("#status")).to_have_text("persuasion on dark moves jurors-2 to 0.9")
        page.select_option("#withdrawn", label="alibi: The defendant was elsewhere")
        page.click("#withdraw")
        expect(page.locator("#status")).to_have_text("alibi is withdrawn")
        go_to(page, 40)
        go_to(page, 38)

        expect(page.locator("#fork-outcome")).to_contain_text("1 argument is in only one of the two runs.")
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        again = credalsim.run(path)
        assert (again.last_step, again.seed) == (38, 7)
        was, now = (run.ranking(38).set_index("argument")["mean"]["guilty"] for run in (jury, again))
        beside = page.locator("#forked tr", has=page.locator("[data-argument=guilty]")).locator("td").all_inner_texts()
        assert was != now
        assert [f"{was:.4f}" in beside[0], f"{now:.4f}" in beside[1]] == [True, True]
        for step in (38, 22, 5):
            go_to(page, step)
            assert page.evaluate(READ_RANKING) == ranking_of(again, step)

        go_to(other_tab, 38)
        assert other_tab.evaluate(READ_RANKING) == ranking_of(jury, 38)
        for left in (2, 1, 0):
            page.click("#undo")
            expect(page.locator("#your-changes li")).to_have_count(left)
        go_to(page, 45)
        assert page.evaluate(READ_RANKING) == ranking_of(jury, 45)


def test_reset_with_a_late_argument_chosen_and_a_step_on_its_way(visit, live_jury, expect, jury, go_to):
    with visit(live_jury) as page:
        go_to(page, 25)
        page.click("table.ranking [data-argument=alibi]")
        why = jury.why("alibi", than=page.inner_text("#compared th:last-child"), step=25)
        expect(page.locator("#explanation p")).to_have_text(why.sentences)

        held = []
        page.route("**/api/frames", lambda route: held.append(route))
        with page.expect_request("**/api/frames"):
            page.click("#play")
        page.click("#reset")
        with page.expect_response("**/api/frames"):
            held[0].continue_()
        # Requests are made in turn, so once this one is answered the page has dealt with the late step.
        page.click("#draw")
        expect(page.locator(".map .box")).to_have_count(4)
        assert [page.inner_text(f"#{name}") for name in ("step", "play", "status")] == ["0", "Play", ""]
        assert "not in the debate" in page.inner_text("#standing")


def test_text_stays_text_on_a_phone(visit, serve, expect):
    with serve(hostile_scenario()) as url, visit(url, width=390) as page:
        page.click("#withdraw")
        expect(page.locator("#status")).to_have_text(f"{HOSTILE[0]} is withdrawn")
        page.locator("table.ranking [data-argument]").first.click()
        expect(page.locator("#explanation")).to_contain_text("At step 1")
        assert page.locator("#page :is(img, i, u, script)").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
