import json
import random
import re
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest

from tests.random_models import (
    random_dfa,
    random_expression,
    random_formula,
    random_program,
    random_uhat,
)
from tests.rnn.random_rnns import random_rnn
from uhatlib import UhatError, brasp, gallery, load, ltl, save, translate, uhat, verify
from uhatlib.dfa import DFA

SAVED = sorted((Path(__file__).parent / "saved").glob("*.json"))  # hybrids are in a folder there
MAKERS = [random_formula, random_program, random_uhat, random_dfa, random_expression, random_rnn]


def reloaded(model, folder):
    save(model, folder / "model.json")
    return load(str(folder / "model.json"))


@pytest.mark.parametrize("make", MAKERS)
def test_round_trip(make, tmp_path):
    for seed in range(30):
        model = make(random.Random(seed), ["a", "b"])
        assert reloaded(model, tmp_path) == model


def test_names_huge_numbers_and_shared_formulas_survive(tmp_path):
    named = translate.to_uhat(ltl.parse("é S '#'", ["é", "#"]))
    huge = uhat.UHAT({"a": [Fraction(-(7**9000), 11**5000), 2**53 + 1]}, [], [1, Fraction(1, 3)])
    shared = reduce(lambda f, _: f | ltl.X(f), range(3000), ltl.parse("a", "ab"))
    for model in (named, huge, shared):
        assert reloaded(model, tmp_path) == model


def test_renaming_vectors_keeps_the_language(tmp_path):
    program = gallery.dyck(2).model
    renamed = brasp.parse(str(program).replace("struck_", "x?").replace("balanced", "Q_ok"), "lr")
    assert verify.counterexample(reloaded(renamed, tmp_path), program) is None


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_files_of_every_released_format_open(path):
    assert verify.counterexample(load(path), gallery.ab_plus().model) is None


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_damaged_file_is_refused_or_is_a_working_model(path, tmp_path):
    rng, refused = random.Random(0), 0
    junk = [None, -1, 0, 10**30, 1.5, True, "", "x", "1/0", "atom", "U", [], [[]], ["a", "i"], {}]
    for _ in range(250):
        fields = json.loads(path.read_text())
        container, key = rng.choice(list(places(fields)))
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = rng.choice(junk)
        (tmp_path / "damaged.json").write_text(json.dumps(fields))
        try:
            model = load(tmp_path / "damaged.json")
        except UhatError:
            refused += 1
        else:
            assert model.accepts(model.alphabet) == model.trace(model.alphabet).accepted
    assert refused > 100


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": "uhatlib", "vers', "cut short"),
        (b"\x80\x04pickle", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1]", "not a saved model"),
        (b'{"format": "uhatlib", "version": 99}', "newer uhatlib"),
        (b'{"format": "uhatlib", "version": 1, "kind": "ltl"}', '"alphabet" is missing'),
    ],
    ids=range(6),
)
def test_files_that_hold_no_model(content, cause, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UhatError, match=cause):
        load(tmp_path / "bad.json")


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_field_that_the_format_lacks_is_refused_at_any_depth(path, tmp_path):
    fields = json.loads(path.read_text())
    for part in {id(part): part for part, _ in places(fields) if isinstance(part, dict)}.values():
        part["start_at"] = 1
        (tmp_path / "edited.json").write_text(json.dumps(fields))
        cause = "a vector must be" if part is fields.get("outputs") else "no field 'start_at'"
        with pytest.raises(UhatError, match=cause):
            load(tmp_path / "edited.json")
        del part["start_at"]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_whole_numbers_may_have_a_point(path, tmp_path):
    edited = re.sub(r"(?<=[\[ ])-?\d+(?=[\],}])", r"\g<0>.0", path.read_text())
    (tmp_path / "edited.json").write_text(edited)
    assert f'"version": {path.name[1]}.0' in edited
    assert load(tmp_path / "edited.json") == load(path)


@pytest.mark.parametrize("flags", ["[false, false, false, true]", "[0, 0, 0, 1]", "[true]"])
def test_flags_are_not_taken_for_accepting_states(flags, tmp_path):
    edited = SAVED[0].with_name("v1_dfa.json").read_text().replace("[3]", flags)
    (tmp_path / "edited.json").write_text(edited)
    with pytest.raises(UhatError, match="accepting"):
        load(tmp_path / "edited.json")


def test_states_may_be_truth_values(tmp_path):
    parity = DFA("a", {False: {"a": True}, True: {"a": False}}, False, [True])
    assert reloaded(parity, tmp_path) == parity


def test_paths_that_do_not_work(tmp_path):
    model = gallery.ab_plus().model
    with pytest.raises(UhatError, match="cannot read"):
        load(tmp_path / "missing.json")
    with pytest.raises(UhatError, match="cannot write"):
        save(model, tmp_path / "missing" / "model.json")
    with pytest.raises(UhatError, match="expected a model"):
        save(tmp_path / "model.json", model)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    old, path = gallery.ab_plus().model, tmp_path / "model.json"
    save(old, path)

    def fill_the_disk(self, text, encoding):
        self.write_bytes(text[:20].encode(encoding))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(UhatError, match="No space"):
        save(gallery.parity().model, path)
    assert load(path) == old
    assert list(tmp_path.iterdir()) == [path]
