"""What a stranger reads in a figure: labels that differ, ties, colours, numbers and other scripts."""

import random
import warnings
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

import credalsim
from cases import one_group
from credalsim.plots.bounds import overview
from credalsim.plots.parts.wrapping import fitted

pytestmark = pytest.mark.slow

STEM = "Thinking of the last twelve months, and of all that you have read, heard or seen, " * 4 + "do you agree that"
TOPICS = ["measles", "chickenpox", "mumps"]


def said(drawn):
    return " ".join(" ".join(text.get_text() for text in drawn.figure.findobj(Text)).split())


def crowd(arguments, **keys):
    return credalsim.run({"arguments": arguments, "agents": {"all": {"count": 3}}, "steps": 2, "seed": 1, **keys})


@pytest.mark.parametrize("kind", ["bounds", "opinions", "ranks", "intervals", "plane", "graph"])
def test_long_texts_show_where_they_differ(kind):
    run = crowd({f"q{n}": f"{STEM} {topic} is a danger to all?" for n, topic in enumerate(TOPICS)})
    words = said(getattr(credalsim, f"plot_{kind}")(run))
    assert [topic for topic in TOPICS if topic not in words] == []


def test_the_sides_of_a_dispute_show_where_they_differ():
    texts = {"a": f"{STEM} it is measles?", "b": f"{STEM} it is mumps?"}
    title = credalsim.plot_bounds(crowd(texts, attacks=[["a", "b"], ["b", "a"]])).axes[0].texts[2].get_text()
    assert "measles" in title
    assert "mumps" in title


def test_different_texts_never_get_one_label_and_each_fits():
    draw, figure = random.Random(1), Figure(dpi=150)
    for _ in range(25):
        joint, room, lines = draw.choice([" ", "", "-"]), draw.uniform(0.5, 2), draw.randint(1, 3)
        texts = sorted(
            {joint.join(draw.choices(["WWW", "ill", "long"], [9, 1, 1], k=draw.randint(1, 20))) for _ in range(8)}
        )
        labels = fitted(texts, room, 8, lines=lines)
        assert len(set(labels)) == len(texts)
        assert max(label.count("\n") for label in labels) < lines
        assert max(figure.text(0, 0, label, size=8).get_window_extent().width for label in labels) <= 150 * room + 1


def test_large_extensions_are_named_by_what_sets_them_apart():
    run = crowd([*(f"a{n}" for n in range(20)), "x", "y"], attacks=[["x", "y"], ["y", "x"]], semantics="preferred")
    labels = [label for label, members in run.members.items() if len(members) == 21]
    for drawn in (credalsim.plot_extensions(run), credalsim.plot_bounds(run, "x", labels)):
        assert "21 arguments, with x" in said(drawn)
        assert "21 arguments, with y" in said(drawn)


def test_a_crowded_graph_shows_the_links_even_of_the_lowest_ranked():
    opinions = {**{f"a{n}": [0.9] for n in range(30)}, "last": [0.1], "least": [0.2]}
    words = said(credalsim.plot_graph(credalsim.evaluate(one_group(opinions, attacks=[("last", "least")]))))
    assert {"last", "least"} <= set(words.split())
    assert "(30 left out" in words


def test_ties_are_stated():
    opinions = {"top": [0.9], **{f"a{n}": [0.5] for n in range(24)}}
    run = credalsim.evaluate(one_group(opinions))
    assert "1st · top =2nd · a0 =2nd · a1" in " ".join(
        t.get_text() for t in credalsim.plot_intervals(run).get_yticklabels()
    )
    assert "(5 left out, 5 of them tied with one shown)" in said(credalsim.plot_intervals(run))
    assert "24 tie for 2nd" in said(credalsim.plot_ranks(run))
    assert "24 at (1, 0.5)" in said(credalsim.plot_plane(run))
    pair = one_group({"a": [0.5], "b": [0.5]}, attacks=[("a", "b"), ("b", "a")], semantics="preferred")
    assert "It ties with E2." in said(credalsim.plot_graph(credalsim.evaluate(pair)))
    assert "Tied at the end: E1 = E2." in said(credalsim.plot_extensions(credalsim.evaluate(pair)))


def test_the_mean_leaves_a_narrow_bar_in_view():
    axes = credalsim.plot_intervals(credalsim.evaluate(one_group({"a": [0.3, 0.3]})))
    axes.figure.canvas.draw()
    pixels, bar = np.asarray(axes.figure.canvas.buffer_rgba())[::-1], axes.containers[0][0]
    x, y = axes.transData.transform(bar.get_center()).astype(int)
    assert pixels[y, x] / 255 == pytest.approx(bar.get_edgecolor(), abs=0.01)


def test_an_added_argument_changes_no_colour():
    def colours(run):
        return [line.get_color() for line in credalsim.plot_ranks(run, ["guilty", "motive"]).lines]

    assert colours(crowd(["guilty", "motive"])) == colours(crowd(["guilty", "motive", "alibi"]))
    early = credalsim.run(credalsim.load_scenario("jury", {"stop.at": 5}))
    assert colours(early) == colours(credalsim.run("jury"))


def test_a_line_that_ends_early_says_so():
    assert "witness (to step 44)" in said(credalsim.plot_ranks(credalsim.run("jury")))


def test_the_shorter_of_two_runs_has_no_leader_that_looks_like_data():
    short = credalsim.plot_comparison(crowd(["a"]), crowd(["a"], steps=20), "ranks")[0]
    assert short.texts[0].arrow_patch.get_linestyle() != "solid"


def test_a_sweeps_figures_name_their_measure_and_round_their_points(tmp_path):
    scenario = one_group({"a": [0, 1]}, rule={"kind": "degroot"}, steps=1)
    vary = {"rule.rate": {"low": 0, "high": 1, "count": 4}, "cluster_gap": [0.10011, 0.10024]}
    sweep = credalsim.sweep({"scenario": scenario, "vary": vary, "keep": "trajectories"}, tmp_path, workers=1)
    heat = credalsim.plot_heatmap(sweep, "spread", "rule.rate")
    assert heat.figure.axes[1].get_ylabel() == "spread at the last step"
    assert [label.get_text() for label in heat.get_yticklabels()] == ["0.1001", "0.1002"]
    for drawn in (
        heat,
        credalsim.plot_response(sweep, "spread", "cluster_gap"),
        credalsim.plot_replicates(sweep, "spread"),
    ):
        assert "spread is the standard deviation" in said(drawn)
        assert "0.333" in said(drawn)
        assert "0.3333" not in said(drawn)


@pytest.mark.parametrize(("font", "text"), [("Noto Sans CJK JP", "主张は正しい"), ("Noto Sans Tamil", "தமிழ்")])
def test_an_installed_font_fills_in_other_scripts(font, text):
    if font not in fontManager.get_font_names():
        pytest.skip(f"{font} is not installed")
    run = crowd({text: text * 20}, name=text)
    with warnings.catch_warnings(action="error"):
        for draw in (credalsim.plot_bounds, credalsim.plot_intervals, credalsim.plot_graph, credalsim.plot_ranks):
            draw(run).figure.draw_without_rendering()


def test_a_control_character_does_not_spoil_an_svg():
    file = BytesIO()
    credalsim.plot_intervals(crowd({"a": "bell\x07 and\nline"})).figure.savefig(file, format="svg")
    ElementTree.fromstring(file.getvalue())
    assert b"bell and line" in file.getvalue()


def test_the_overview_that_run_saves_is_that_of_plot_bounds():
    events = [{"step": 1, "kind": "persuade", "argument": "a", "opinion": 1}]
    keys = {"attacks": [["a", "b"], ["b", "a"]], "agents": {"all": {"count": 30}}, "events": events}
    run, light, full = crowd({"a": "Yes", "b": "No"}, **keys), BytesIO(), BytesIO()
    overview(run, is_light=True).savefig(light, format="rgba")
    credalsim.plot_bounds(run).savefig(full, format="rgba")
    assert light.getvalue() == full.getvalue()
