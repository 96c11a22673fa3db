"""The search for proofs of inequalities. It cuts a goal into lemmas, each with a short script of its own.

A `Goal` is a conclusion on a `Region`. A method turns one into `Draft`s: scripts that use other goals, each with a
sentence for the reader. `search.py` proves those goals in turn, lets the kernel judge the script, and keeps it as a
lemma. `methods.py` lists the methods in their order. Samples choose what to try, and decide nothing.

The *gap* of an inequality is its greater side minus its lesser.
"""
