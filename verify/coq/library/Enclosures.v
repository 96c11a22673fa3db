(* Numbers and boxes, by the Interval library. *)
From Coquelicot Require Import Coquelicot.
From Interval Require Export Tactic.
From Rampcert Require Export Library.

(* `integral` needs to know that the reals are a complete space. *)
Canonical Hierarchy.R_CompleteNormedModule.

(* Monotone functions, for ranges on which Interval has no bound of its own. *)
Lemma monotone_Phi x y : x <= y -> Phi x <= Phi y.
Proof. intros [L | ->]; [left; now apply Phi_increasing | lra]. Qed.
Lemma monotone_log x y : 0 < x <= y -> ln x <= ln y.
Proof. intros [P [L | ->]]; [left; now apply ln_increasing | lra]. Qed.
Lemma monotone_inverse x y : 0 < y <= x \/ y <= x < 0 -> / x <= / y.
Proof.
  intros [H | H]; [apply Rinv_le_contravar; lra|].
  apply Ropp_le_cancel. rewrite <- !Rinv_opp. apply Rinv_le_contravar; lra.
Qed.

(* Phi at a number: by an integral from 0; in the lower tail, by one from further down; or by Mills's bound alone. *)
Notation density t := (exp (- t^2 / 2) / sqrt (2 * PI)) (only parsing).
Notation mass a b := (RInt.RInt (fun t : R => density t) a b) (only parsing).

Lemma Phi_central x l u : l - 1 / 2 <= mass 0 x <= u - 1 / 2 -> l <= Phi x <= u.
Proof. unfold Phi, RInt, phi. lra. Qed.
Lemma Phi_far x u : x <= -1 -> density x <= u -> 0 <= Phi x <= u.
Proof. fold (phi x). pose proof (fact_gaussian_tail x). pose proof (sign_Phi x). nra. Qed.
Lemma Phi_near_1 x l u : 1 <= x /\ 1 <= u -> l <= 1 - density x -> l <= Phi x <= u.
Proof.
  fold (phi x). rewrite <- phi_even. pose proof (Phi_far (- x) (phi (- x))). pose proof (Phi_symmetric x). unfold phi in *. lra.
Qed.
Lemma Phi_in_tail a x l u : a <= -1 -> l <= mass a x <= u - density a -> l <= Phi x <= u.
Proof.
  intros A. pose proof (Phi_far a _ A (Rle_refl _)).
  replace (mass a x) with (Phi x - Phi a); [lra|].
  symmetry. apply is_RInt_unique, (is_RInt_derive Phi phi); intros; [apply Phi_derive | apply phi_continuous].
Qed.

(* Phi on a range, by a polynomial P whose slope is near the density. *)
Lemma Phi_near (P : R -> R) m r d x l u :
  (forall t, - r <= t <= r -> exists a, has_slope P t a /\ - d <= density (m + t) - a <= d) ->
  m - r <= x <= m + r /\ l + d * r <= Phi m - P 0 <= u - d * r -> l <= Phi x - P (x - m) <= u.
Proof.
  intros N [X M]. enough (- (d * r) <= Phi x - P (x - m) - (Phi m - P 0) <= d * r) by lra. apply Rabs_le_between. clear M.
  replace (Phi x) with (Phi (m + (x - m))) by (f_equal; ring). replace (Phi m) with (Phi (m + 0)) by (f_equal; ring).
  apply Rle_trans with (d * Rabs (x - m - 0)).
  - apply (bounded_variation (fun t => Phi (m + t) - P t) (fun t => phi (m + t) - Derive P t)). intros t T.
    destruct (N t) as (a & D & B); [revert T; split_Rabs; lra|]. rewrite (derivative_is P t a D). split.
    + apply (is_derive_minus (fun t => Phi (m + t)) P); [|apply D]. auto_derive; trivial; ring.
    + apply Rabs_le, B.
  - apply Rmult_le_compat_l; [destruct (N 0) as (a & _ & B) | apply Rabs_le]; lra.
Qed.
Lemma slope_horner c (P : R -> R) t a : has_slope P t a -> has_slope (fun u => c + u * P u) t (P t + t * a).
Proof.
  intros D. eapply slope_equal. apply slope_sum, I. apply slope_fixed. apply slope_product, I. apply slope_variable. exact D. lra.
Qed.
Ltac polynomial_slope := lazymatch goal with
  | |- has_slope (fun u => ?c + u * @?P u) ?t _ => refine (slope_horner c P t _ _); polynomial_slope
  | |- has_slope (fun _ => ?c) ?t _ => exact (slope_fixed c t) end.
