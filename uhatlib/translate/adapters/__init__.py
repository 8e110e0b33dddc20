"""Between the models and the engine, whose input is a *signal* (`engine/signals.py`).

None of this is in the papers: it is what makes `verify` and `to_dfa` fast.

===============  ===========================================================
..._to_signal    a model as the engine's input, of linear size
signal_to_brasp  decision diagrams as a program; exponential
dfas             a DFA's run; the minimal automaton, doubly exponential
truths           Boolean expressions as signals, for formulas and programs
===============  ===========================================================
"""
