(* The functions that statements use, beside those of Coq's library. Each is total: where rampcert gives a formula no
   value, Coq gives it an arbitrary one. The proofs also show that no statement is read at such a point. *)
From Coq Require Export Reals.
From Coquelicot Require Import Rbar Hierarchy Continuity.
From Coquelicot Require Derive RInt.
Global Open Scope R_scope.

Notation "'ℝ'" := R.
Notation Derive := Derive.Derive.
Definition RInt (f : ℝ -> ℝ) (a b : ℝ) : ℝ := RInt.RInt f a b.

Definition choice (c : Prop) (x y : ℝ) := if ClassicalDedekindReals.sig_not_dec c then x else y.
Notation "'If' c 'then' x 'else' y" := (choice c x y) (at level 200).

Definition floor x := IZR (Int_part x).
Definition ceil x := - floor (- x).
Definition integer x := floor x = x.

(* x^y, where y is not a literal 0, 1, 2, ... *)
Definition power x y :=
  If x > 0 then exp (y * ln x) else If integer y then powerRZ x (Int_part y) else 0.

Definition log2 x := ln x / ln 2.
Definition log10 x := ln x / ln 10.
Definition atanh x := If -1 < x < 1 then (ln (1 + x) - ln (1 - x)) / 2 else 0.

(* The standard normal law. *)
Definition phi x := exp (- x^2 / 2) / sqrt (2 * PI).
Definition Phi x := 1 / 2 + RInt phi 0 x.
Definition erf x := 1 - 2 * Phi (- sqrt 2 * x).
Definition erfc x := 2 * Phi (- sqrt 2 * x).

(* f a + f (a + 1) + ... + f b, for integers a and b. It is 0 if b < a. *)
Fixpoint first_terms (f : ℝ -> ℝ) a n := match n with O => 0 | S m => first_terms f a m + f (a + INR m) end.
Definition sum f a b := first_terms f a (Z.to_nat (Int_part (b - a + 1))).

(* Two inverses. `solution P` is the number that satisfies P, where exactly one does. *)
Definition solution (P : ℝ -> Prop) : ℝ := iota P.
Definition Phi_inv x := solution (fun z => Phi z = x).
Definition lambertw x := If x >= - exp (- 1) then solution (fun w => w >= - 1 /\ w * exp w = x) else 0.

(* As the argument grows without bound. *)
Definition converges (f : ℝ -> ℝ) := ex_finite_lim f p_infty.
Definition limit (f : ℝ -> ℝ) : ℝ := Lim f p_infty.
