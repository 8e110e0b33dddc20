"""Deciding what a signal accepts. The engine knows nothing of formulas, programs or weights.

=============  =================================================================================
signals        the input: integers at each position, made by arithmetic and attention
scores         how its attention ranks positions
solving        the entry points, which choose among the routes below
turns          time slicing between routes, when it is not clear which is best
-------------  ---------------------------------------------------------------------------------
brute_force    *For a short witness:* runs the first words, many at once
stepping       *For a deep, narrow search:* one state at a time, on the signal as it stands
cases          *For many tokens or outputs:* a small question for each
-------------  ---------------------------------------------------------------------------------
network        *For signals that look left:* heads and decision `diagrams` in place of arithmetic
merging        merges the values of a head that nothing later tells apart
matching       finds the heads that two models share, which can prove them equal
machine        a deterministic machine, whose `registers` hold each head's best candidate so far
abstraction    an over-approximation of that machine, which proves most states dead
pruning        a search of the other states, by memoised `moves`
-------------  ---------------------------------------------------------------------------------
evaluating     *For any signal:* each of its nodes in turn, as one of the `bimachines`
parts          products of the automata of a signal's parts
-------------  ---------------------------------------------------------------------------------
automata       products and minimisation, on `exploring`, `loops` and `arrays`
=============  =================================================================================
"""
