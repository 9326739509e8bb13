from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.patches import Polygon, Rectangle
from matplotlib.text import Text
from pytest import approx

import credalsim
from cases import AWKWARD, HOSTILE, awkward_runs, hostile_scenario, one_group, quick_first, random_case
from credalsim.plots.comparison import KINDS
from credalsim.plots.parts.diagram import BOX, lay_out
from credalsim.plots.parts.run_view import RunView

pytestmark = pytest.mark.filterwarnings("ignore:Glyph", "error::RuntimeWarning", "error:constrained_layout")


@pytest.fixture(scope="module")
def diagnosis():
    return credalsim.run("diagnosis")


@pytest.fixture(scope="module")
def large():
    framework = {"kind": "random", "arguments": 500, "attacks": 300, "supports": 300}
    return credalsim.run(
        {"framework": framework, "agents": {"all": {"count": 30}}, "semantics": "grounded", "steps": 5, "seed": 1}
    )


def words(axes):
    return " ".join(" ".join([axes.get_title(), *(text.get_text() for text in axes.texts)]).split())


def lines(axes):
    return [list(line.get_ydata()) for line in axes.lines]


def assert_legible(axes):
    axes.figure.draw_without_rendering()
    texts = [axes.title, *axes.texts, *(axes.get_yticklabels() if axes.axison and axes.get_ylabel() == "" else [])]
    # An annotation's own extent would take in its leader.
    boxes = {text: Text.get_window_extent(text) for text in texts if text.get_text()}
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].padded(-1).overlaps(boxes[b].padded(-1))] == []
    page = axes.figure.bbox.padded(1)
    assert [text for text, box in boxes.items() if not (page.contains(*box.min) and page.contains(*box.max))] == []


def test_bands_are_the_logged_bounds(diagnosis):
    b, measles = diagnosis.arguments.query("argument == 'B'"), diagnosis.extensions.query("extension == 'measles'")
    assert lines(credalsim.plot_opinions(diagnosis, "B")) == [list(b.lower), list(b.upper)]
    assert lines(credalsim.plot_strengths(diagnosis, "B")) == [
        list(b[f"strength_{c}"]) for c in ("lower", "upper", "mean")
    ]
    assert lines(credalsim.plot_extensions(diagnosis, "measles")) == [list(measles.lower), list(measles.upper)]
    logarithmic = lines(credalsim.plot_extensions(diagnosis, "measles", log=True))
    assert logarithmic == [approx(list(np.log10(measles[end]))) for end in ("lower", "upper")]
    assert lines(credalsim.plot_ranks(diagnosis, "B")) == [list(b["rank"])]


def test_each_group_has_its_band(diagnosis):
    groups = diagnosis.group_arguments.query("argument == 'B'").groupby("group", sort=False)
    expected = [list(rows[end]) for _, rows in groups for end in ("lower", "upper")]
    axes = credalsim.plot_opinions(diagnosis, "B", by_group=True)
    assert lines(axes) == expected
    assert "B: dissenter" in words(axes)
    assert lines(credalsim.plot_bounds(diagnosis, "B", by_group=True).axes[0]) == expected


def test_each_agent_has_a_line(diagnosis):
    expected = np.array([diagnosis.opinions(step)["A"] for step in range(71)]).T.tolist()
    assert lines(credalsim.plot_agents(diagnosis, "A")) == expected


def test_a_crowd_shows_where_most_agents_are():
    run = credalsim.run(one_group({"a": [0.0, 1.0, *[0.425] * 49, *[0.475] * 49]}, rule="fixed", steps=4))
    least, greatest, low, high, mean = (line[-1] for line in lines(credalsim.plot_opinions(run)))
    assert (least, greatest, low, high, mean) == approx((0, 1, 0.42, 0.48, 0.451))
    for axes in (credalsim.plot_bounds(run).axes[0], credalsim.plot_agents(run)):
        opacity = axes.images[0].get_array()[:, -1, 3]
        assert (list(np.flatnonzero(opacity)), list(np.flatnonzero(opacity == 1))) == ([0, 42, 47, 99], [42, 47])


def test_intervals_and_the_plane_by_hand():
    run = credalsim.evaluate(one_group({"wide": [0.2, 0.8], "narrow": [0.6, 0.7]}))
    axes = credalsim.plot_intervals(run)
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1st · narrow", "2nd · wide"]
    assert [end for bar in axes.containers[0] for end in bar.get_bbox().intervalx] == approx([0.6, 0.7, 0.2, 0.8])
    axes = credalsim.plot_plane(run)
    assert axes.collections[-1].get_offsets().ravel().tolist() == approx([0.9, 0.65, 0.4, 0.5])
    numbered = [float(text.get_text()) for text in axes.texts if text.get_text()[0].isdigit()]
    assert len(numbered) > 3
    assert [np.prod(line.get_xydata(), axis=1) for line in axes.lines] == [approx([comb] * 400) for comb in numbered]


def test_the_graph_has_the_links_and_the_set_of_its_step():
    run = credalsim.run("jury")
    for step, label in ((0, "E1"), (60, "acquit")):
        axes, framework = credalsim.plot_graph(run, step=step, extension=label), run.framework_at(step)
        boxes = [patch for patch in axes.patches if isinstance(patch, Rectangle) and patch.get_width() == BOX[0]]
        names = {
            box: next(t.get_text() for t in axes.texts if box.get_bbox().contains(*t.get_position())) for box in boxes
        }
        assert set(names.values()) == set(framework.arguments)
        assert {names[box] for box in boxes if to_hex(box.get_facecolor()) != "#ffffff"} == run.members[label]

        def at(point, boxes=boxes, names=names):
            return next(names[box] for box in boxes if box.get_bbox().padded(0.04).contains(*point))

        heads = [patch for patch in axes.patches if isinstance(patch, Polygon)]
        drawn = {
            (at(line.get_xydata()[0]), at(head.get_xy()[0]), line.is_dashed())
            for line, head in zip(axes.lines, heads, strict=False)
        }
        links = ((framework.attacks, False), (framework.supports, True))
        assert drawn == {(source, target, dashed) for own, dashed in links for source, target, _ in own}


def test_no_box_covers_another():
    for seed in range(8):
        case = random_case(seed, most_arguments=12)
        centres = lay_out(RunView(credalsim.evaluate(case.scenario())), case.arguments).centres.values()
        assert all((abs(one - other) > BOX).any() for one, other in combinations(centres, 2))


def test_an_argument_keeps_its_colour(diagnosis):
    colours = {
        to_hex(credalsim.plot_ranks(diagnosis, ["C", "A"]).lines[0].get_color()),
        to_hex(credalsim.plot_strengths(diagnosis, "C").lines[-1].get_color()),
        to_hex(credalsim.plot_intervals(diagnosis, "C").patches[0].get_facecolor()),
        to_hex(credalsim.plot_plane(diagnosis, "C").collections[-1].get_facecolor()[0]),
        to_hex(credalsim.plot_bounds(diagnosis).axes[2].patches[-1].get_facecolor()),
    }
    assert len(colours) == 1
    assert len(set(RunView(diagnosis).colours.values())) == 8


@pytest.mark.parametrize("kind", quick_first(KINDS, 3))
def test_many_arguments_are_cut_down_and_stay_legible(large, kind):
    axes = KINDS[kind][0](large)
    assert_legible(axes)
    assert "log scale" in axes.get_ylabel() if kind == "extensions" else "left out)" in words(axes)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_every_figure_of_an_awkward_run_is_legible(name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    for draw, _ in KINDS.values():
        axes = draw(run)
        assert_legible(axes)
        assert ("incomplete" in words(axes)) == (name == "incomplete")
    credalsim.plot_bounds(run, by_group=True).draw_without_rendering()


@pytest.mark.slow
def test_text_stays_text_on_the_users_own_axes():
    run, before = credalsim.run(hostile_scenario()), dict(mpl.rcParams)
    figure, grid = pyplot.subplots(2, 4, figsize=(24, 10), dpi=30)
    for (draw, _), axes in zip(KINDS.values(), grid.flat, strict=True):
        assert (
            draw(run, None if draw in (credalsim.plot_extensions, credalsim.plot_agents) else HOSTILE, ax=axes) is axes
        )
    figure.draw_without_rendering()
    shown = [text for text in figure.findobj(Text) if "$" in text.get_text()]
    assert len(shown) > 8
    assert not any(text.get_parse_math() for text in shown)
    assert "_hidden" in words(grid[0, 0])
    assert credalsim.plot_bounds(run, by_group=True).legends[0].get_texts()[0].get_text() == "_first $x_{"
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_two_runs_share_their_scales(diagnosis, kind):
    other = credalsim.run(credalsim.load_scenario("diagnosis", {"rationality": "report", "steps": 20}))
    left, right = credalsim.plot_comparison(diagnosis, other, kind)
    assert (left.get_xlim(), left.get_ylim()) == (approx(right.get_xlim()), approx(right.get_ylim()))
    assert "rationality = strongest" in words(left)
    assert "rationality = report" in words(right)


def test_titles_tell_two_runs_apart_by_a_setting_with_a_comma():
    scenario = {"agents": {"all": {"count": 2}}, "steps": 1, "seed": 1}
    runs = [credalsim.run({**scenario, "arguments": {"a": text}}) for text in ("Yes, now", "Yes, later")]
    titles = [axes.get_title() for axes in credalsim.plot_comparison(*runs)]
    assert titles == ["Opinions (arguments.a = Yes, now)", "Opinions (arguments.a = Yes, later)"]


@pytest.mark.parametrize(
    ("draw", "options", "message"),
    [
        ("opinions", {"arguments": "guilt"}, "did you mean 'guilty'"),
        ("opinions", {"arguments": []}, "at least one"),
        ("intervals", {"arguments": "witness"}, "not in the framework at step 60"),
        ("plane", {"step": 5, "since": 5}, "must be earlier"),
        ("graph", {"step": 61}, "no step 61"),
        ("graph", {"extension": "E1"}, "at step 60: unknown extension"),
        ("agents", {"argument": ["dark", "alibi"]}, "one argument at a time"),
        ("response", {}, "draws a sweep"),
    ],
)
def test_bad_questions(draw, options, message):
    with pytest.raises(credalsim.QuestionError, match=message):
        getattr(credalsim, f"plot_{draw}")(credalsim.run("jury"), **options)
