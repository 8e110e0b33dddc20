from itertools import combinations
from xml.etree import ElementTree

import pytest

from uhatlib import BudgetExceeded, UhatError, draw, gallery, ltl, tiling, translate

FORMULA = ltl.parse("a S b", "abc", at="last")
WEIGHTS = translate.to_uhat(ltl.parse("P b", "ab"))


def shapes(picture, tag):
    return ElementTree.fromstring(picture.svg).findall(f".//{{*}}{tag}")


def texts(picture):
    return [shape.text for shape in shapes(picture, "text")]


def test_a_trace_shows_its_values_and_an_arrow_for_each_witness():
    run = FORMULA.trace("bacb")
    picture = draw.trace(run, ["a S b"])
    assert texts(picture)[-6:] == ["a S b", "0", "1", "1", "0", "rejected"]
    assert len(shapes(picture, "path")) == 2
    assert len(shapes(draw.trace(run, focus=2, span=range(1, 4)), "path")) == 1


def test_an_automaton_shows_every_state_and_move():
    automaton = translate.to_dfa(gallery.ab_plus().model)
    assert len(shapes(draw.automaton(automaton), "circle")) == 4 + 1
    assert sorted(texts(draw.automaton(automaton, sink=False))) == ["0", "1", "3", "a", "a", "b"]


@pytest.mark.parametrize("language", [gallery.kth_last(3), gallery.kth_last(4), gallery.stair(3)])
def test_an_automatons_labels_do_not_print_over_each_other(language):
    labels = shapes(draw.automaton(translate.to_dfa(language.model)), "text")
    boxes = [(float(t.get("x")), float(t.get("y")), 4 * len(t.text)) for t in labels]
    for (x0, y0, half0), (x1, y1, half1) in combinations(boxes, 2):
        assert abs(x0 - x1) >= half0 + half1 or abs(y0 - y1) >= 11


def test_scores_leave_masked_cells_blank():
    picture = draw.scores(WEIGHTS, 0, "baab")
    assert [text for text in texts(picture) if text.isdigit()] == list("110100")
    assert picture.alt.endswith("none 1 1 1.")
    assert "B: key 1" in texts(draw.layer(WEIGHTS, 0))


def test_a_tiling_has_its_first_row_at_the_bottom():
    problem = tiling.counter(1)
    picture = draw.tiling(problem, tiling.solve(problem), tokens=True)
    height = {shape.text: float(shape.get("y")) for shape in shapes(picture, "text")}
    assert height["0 t0 #"] > height["1 t10 #"]
    assert "t10 final" in texts(draw.tile_set(problem))


def test_tokens_and_captions_stay_text():
    (atom,) = ltl.atoms(['<b>"&'])
    for picture in (draw.trace(atom.trace(atom.alphabet)), draw.automaton(translate.to_dfa(atom))):
        assert '<b>"&' in texts(picture)
        assert "<b>" not in picture.captioned("<b>")._repr_html_()


def test_a_chart_takes_the_colour_of_the_page():
    plot = draw.axes("n", "size")
    plot.plot([1, 2], [3, 4], label="tree")
    picture = draw.chart(plot, "A rising line.")
    assert shapes(picture, "use")
    assert not any(part in picture.svg for part in ("#000000", "#ffffff", "<style"))


def test_what_is_too_large_to_draw_is_summarised_in_a_notebook():
    run, automaton = FORMULA.trace("a" * 3000), translate.to_dfa(gallery.kth_last(7).model)
    assert run._repr_html_() is automaton._repr_html_() is None
    assert repr(run) == "<trace of 3 rows on 3,000 tokens: rejected>"
    with pytest.raises(BudgetExceeded, match="span"):
        draw.trace(run)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: draw.trace(FORMULA), "expected a trace"),
        (lambda: draw.trace(FORMULA.trace("a"), ["z"]), "no row 'z'"),
        (lambda: draw.trace(FORMULA.trace("a"), span=range(5)), "not a stretch"),
        (lambda: draw.layer(WEIGHTS, 5), "no layers"),
        (lambda: draw.grid([[1, 2]], ["r"], ["c"]), "1 rows of 1 columns"),
        (lambda: draw.heat_map([[1]], ["r"], ["c"], marked=[(1, 0)]), r"\(1, 0\), outside"),
        (lambda: draw.heat_map([[1]], ["r"], ["c"], focus=1), r"\(0, 1\), outside"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(UhatError, match=cause):
        call()
