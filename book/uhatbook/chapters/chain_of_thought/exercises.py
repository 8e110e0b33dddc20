"""The checkers of this chapter's exercises."""

from itertools import islice, product

from uhatbook.chapters.chain_of_thought.example import configurations, has_accepted
from uhatbook.exercises import kinds
from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import Exercise
from uhatlib import decoder, ltl
from uhatlib.tiling import TuringMachine
from uhatlib.words import Word

EDITED = "1101=OO"
_BITS, _STEPS = 8, 100


def _continues_the_edit(answer: Word) -> str:
    written = decoder.parity().generate(EDITED)
    for k, (given, wanted) in enumerate(zip(answer, written, strict=False)):
        if given != wanted:
            raise Wrong(
                f"Your token {k + 1} is not what it writes after {EDITED}{''.join(written[:k])}. "
                f"There i = {len(EDITED) + k} and e = 5. Which position does it fetch, and what "
                "parity does its own token claim? Give only the new tokens."
            )
    if len(answer) != len(written):
        raise Wrong(
            "That starts well, but the model goes on until it writes Y or N, and then stops."
        )
    return "It builds on the mistake, and so gives the wrong answer."


def _predicts_the_answer(answer: ltl.Formula) -> str:
    return kinds.same_language(answer, ltl.parse("H '0' | H '1'", "01", at="last"))


def _counts_in_threes(rules: dict[tuple[str, str], tuple[str, str, str]]) -> str:
    machine = TuringMachine(rules, start="A", accept="Y")
    for tape in ("".join(bits) for n in range(_BITS + 1) for bits in product("01", repeat=n)):
        rows = list(islice(configurations(machine, tape), _STEPS + 2))
        where = f"the tape {tape}" if tape else "the empty tape"
        if len(rows) > _STEPS + 1:
            raise Wrong(f"On {where} it has not stopped after {_STEPS} steps. Does it loop?")
        if (accepts := has_accepted(machine, rows[-1])) != (tape.count("1") % 3 == 0):
            raise Wrong(
                f"It {'accepts' if accepts else 'rejects'} {where}, where the number of 1s is "
                f"{tape.count('1')}. Its last configuration is {' '.join(rows[-1])}. What should "
                "its state say about the 1s read so far?"
            )
    return f"Checked on every tape of up to {_BITS} bits."


def tokens_written(cells: int, steps: int) -> int:
    """Each step writes a longer row and a bar, and then comes the answer."""
    return sum(cells + step + 1 for step in range(1, steps + 1)) + 1


def _counts_the_tokens(answer: int) -> str:
    wanted = tokens_written(100, 101)
    if answer == wanted - 1:
        raise Wrong("You are one short. Did you count the YES?")
    if answer != wanted:
        raise Wrong(
            f"That is too {'few' if answer < wanted else 'many'}. Try your method on 1101, which "
            f"takes 5 steps and {tokens_written(4, 5)} tokens. Each row is one cell longer than "
            "the last and ends with a bar, and the prompt does not count."
        )
    return "Yes, against 101 tokens for the decoder with two heads."


EXERCISES: dict[str, Exercise] = {
    "edited": kinds.word("EOYN", _continues_the_edit),
    "predict": kinds.formula("01", "last", _predicts_the_answer),
    "threes": kinds.value(dict, "a dict of rules", _counts_in_threes),
    "cost": kinds.integer(_counts_the_tokens),
}
