(* All that the proofs import, apart from what needs Interval. *)
From Rampcert Require Export Functions Algebra Signs Groundwork Elementary Circular Hyperbolic Gauss Inverses Values.
From Rampcert Require Export Quotients Slopes Calculus Limits Sums Boxes.

(* A statement is compared with its proof by unfolding the paper's definitions, and none of these. *)
Strategy 100 [Rminus Rdiv IZR pow sqrt exp ln Rabs Rmin Rmax PI sin cos tan asin atan sinh cosh tanh
  choice floor ceil power log2 log10 atanh phi Phi erf erfc Phi_inv lambertw RInt limit sum each_term].
