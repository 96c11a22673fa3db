"""The search for proofs of inequalities. It cuts a goal into lemmas, each with a short script of its own."""
