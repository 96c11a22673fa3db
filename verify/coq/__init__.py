"""The export to Coq. Only the statements need be trusted: a fault anywhere else makes Coq refuse a proof.

The kernel records each fact of a proof with its reason (kernel/inferences.py), and `proofs` turns that record into one
term. `contents` does so for every result of a certificate, `project` lays the results out in files, `folder` writes
them and `running` has Coq check them. The fixed facts are proved once, in library/.

An algebraic step follows its exact certificate (algebra/), and the rule of signs has a small lemma for each operation
(`context`). An identity goes by rewriting (identities/), a mean value step by the chain rule (calculus/), a number by
exact rationals and Interval (numbers/), and a tree of boxes by the same cuts (boxes/).
"""
