import io
import math
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import credalsim
from cases import one_group, slow


def panels(figure):
    return {axes.texts[0].get_text(): axes for axes in figure.axes}


def headings(figure):
    return " ".join(text.get_text() for text in figure.texts)


def test_the_lines_are_the_logged_bounds():
    run = credalsim.run("diagnosis")
    drawn = panels(credalsim.plot_bounds(run))
    a, measles = run.arguments.query("argument == 'A'"), run.extensions.query("extension == 'measles'")
    expected = [list(a[column]) for column in ("strength_lower", "strength_upper", "lower", "upper", "mean")]
    assert [list(line.get_ydata()) for line in drawn["A"].lines] == expected
    assert [list(line.get_ydata()) for line in drawn["measles"].lines] == [list(measles.lower), list(measles.upper)]


@pytest.mark.slow
def test_a_large_run_says_what_is_left_out_and_draws_bounds_that_underflow():
    run = credalsim.run(one_group({f"a{n}": [0.5] for n in range(1100)}, steps=1))
    figure = credalsim.plot_bounds(run)
    assert "1,040 left out" in headings(figure)
    assert "E1" not in panels(figure)
    figure = credalsim.plot_bounds(run, "a0", "E1")
    assert panels(figure)["E1"].lines[0].get_ydata() == pytest.approx([1100 * math.log10(0.5)] * 2)


def test_arguments_and_sets_are_drawn_only_while_they_are_there():
    drawn = panels(credalsim.plot_bounds(credalsim.run("jury")))

    def steps(name):
        line = drawn[name].lines[0]
        return [step for step, value in zip(*line.get_data(), strict=True) if not math.isnan(value)]

    assert (steps("witness"), steps("alibi"), steps("E1")) == (list(range(45)), list(range(20, 61)), list(range(20)))


def test_no_extension_and_bounds_of_zero():
    scenario = one_group({"a": [0, 0.01], "b": [1, 1]}, attacks=[("b", "b")], rule="fixed", steps=1)
    assert "no stable extension" in headings(credalsim.plot_bounds(credalsim.run({**scenario, "semantics": "stable"})))
    figure = credalsim.plot_bounds(credalsim.run(scenario))
    figure.savefig(io.BytesIO())
    assert "0 runs off the axis" in headings(figure)


@pytest.mark.parametrize("count", [slow(3), 20, slow(50)])
def test_long_labels_do_not_collide(count):
    arguments = {f"WWW-{'M' * (n % 25)}-{n}": "A MUCH LONGER TEXT $x_{ " * (n % 3) for n in range(count)}
    run = credalsim.run({"name": "W" * 200, "arguments": arguments, "agents": {"all": {"count": 2}}, "steps": 2})
    figure = credalsim.plot_bounds(run)
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = [*figure.texts, *figure.legends, *(text for axes in figure.axes for text in axes.texts)]
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) <= figure.bbox.x1
