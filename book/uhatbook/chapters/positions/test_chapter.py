from fractions import Fraction
from itertools import combinations, permutations, product
from pathlib import Path

import nbformat
import pytest

from uhatbook.chapters.positions import figures
from uhatlib import declared, decoder
from uhatlib.widgets.form import Form

NOTEBOOK = Path(__file__).parents[4] / "notebooks" / "19_positions.ipynb"


def words_up_to(length):
    return ["".join(w) for k in range(1, length + 1) for w in product("ab#", repeat=k)]


def is_copy(word):
    left, mark, right = word.partition("#")
    return bool(mark) and left == right


@pytest.mark.parametrize("t", range(-2, 13))
def test_a_head_fetches_the_nearest_visible_position(t):
    model = decoder.Decoder({"a": {}}, positions=True)
    model = model.head("read", query=[2 * t, -1], key=["i", "i2"], fetch={"at": "i"})
    assert model.trace("a" * 10)["at"] == tuple(max(1, min(t, i)) for i in range(1, 11))


def test_the_notebooks_model_accepts_exactly_the_copies():
    names = {}
    for cell in nbformat.read(NOTEBOOK, 4).cells:
        if cell.cell_type == "code" and not cell.metadata.get("tags"):
            exec(cell.source, names)
    model = names["model"]
    assert model.size() == decoder.copy().size()
    assert (model.size().heads, model.size().weights) == (3, 42)
    for word in words_up_to(7):
        assert model.accepts(word) == is_copy(word), word


def test_padded_declarations_are_still_a_fooling_set():
    model, names = declared.transformer(2), ["00", "01", "10", "11"]
    sets = [s for k in range(5) for s in combinations(names, k)]

    def accepts(left, right):
        halves = ("".join(x + "#" for x in left), "".join(x + "?" for x in right))
        return model.accepts("".join(half.rjust(12, "0") for half in halves))

    assert all(accepts(s, s) for s in sets)
    for left, right in permutations(sets, 2):
        assert accepts(left, right) == (set(right) <= set(left))


def test_the_heads_of_chapter_3_score_with_two_coordinates():
    for layer in declared.transformer(3).layers:
        if hasattr(layer, "A"):
            assert not any(layer.A.rows[2:])
            assert not any(layer.A.bias[2:])


def test_the_alibi_window():
    def wins(slope, distance, reward):
        scores = figures.alibi_scores(slope, distance, reward)
        return max(scores, key=lambda d: (scores[d], -d)) == distance

    assert max(d for d in range(1, 99) if wins(Fraction(1, 2), d, 2)) == 4
    assert max(d for d in range(1, 99) if wins(Fraction(1, 8), d, 6)) == 48


def test_the_figure_gives_the_right_verdict():
    for word in words_up_to(5):
        steps = figures.copying.story(Form({"word": word})).steps
        assert ("accepts" in steps[-1].sentence) == is_copy(word)
