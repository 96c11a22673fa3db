(* What the files of facts share: the mean value theorem, and the digits of two constants. It needs none of our
   definitions, so it compiles beside them. *)
From Coq Require Import Reals Lra.
From Coquelicot Require Import Coquelicot.
Local Open Scope R_scope.

Lemma rises (g g' : R -> R) a b :
  a < b -> (forall t, a <= t <= b -> is_derive g t (g' t)) -> (forall t, a < t < b -> 0 < g' t) -> g a < g b.
Proof.
  intros L D P. destruct (MVT_cor2 g g' a b L) as [t [E I%P]]. 2: nra.
  intros. now apply is_derive_Reals, D.
Qed.
Lemma stays (g : R -> R) : (forall t, is_derive g t 0) -> forall x, g x = g 0.
Proof.
  intros D x. destruct (MVT_gen g 0 x (fun _ => 0)) as [t [_ E]]; auto. 2: lra.
  intros. apply continuity_pt_filterlim, (ex_derive_continuous g). now exists 0.
Qed.

Notation as_its_argument f x := ((x > 0 -> f x > 0) /\ (x < 0 -> f x < 0) /\ (x = 0 -> f x = 0)) (only parsing).
Lemma increasing_sign (f : R -> R) : (forall x y, x < y -> f x < f y) -> f 0 = 0 -> forall x, as_its_argument f x.
Proof. intros I Z x. generalize (I 0 x), (I x 0). repeat split; try intros ->; lra. Qed.

Lemma exp_weakly_increasing x y : x <= y -> exp x <= exp y.
Proof. intros [L%exp_increasing | ->]; lra. Qed.
Lemma exp_opposite x : exp x * exp (- x) = 1. Proof. now rewrite <- exp_plus, Rplus_opp_r, exp_0. Qed.

(* By pi/4 = 2 atan(1/3) + atan(1/7). *)
Lemma fact_pi : 314159265/100000000 < PI /\ PI < 314159266/100000000.
Proof. generalize (PI_2_3_7_ineq 4). unfold tg_alt, PI_2_3_7_tg, Ratan_seq. simpl. lra. Qed.

(* By the series of atanh, and 10 = (16/15)^23 (25/24)^17 (81/80)^10. *)
Lemma ln_series t : 0 < t < 1/3 ->
  2 * (t + t^3 / 3 + t^5 / 5) < ln ((1 + t) / (1 - t)) < 2 * (t + t^3 / 3 + t^5 / 4).
Proof.
  intros T. rewrite ln_div by lra.
  pose (gap c t := ln (1 + t) - ln (1 - t) - 2 * (t + t^3 / 3 + c * t^5 / 5)).
  assert (Z : forall c, gap c 0 = 0) by (intros; unfold gap; rewrite Rplus_0_r, Rminus_0_r; lra).
  enough (gap 1 0 < gap 1 t /\ - gap (5/4) 0 < - gap (5/4) t) as G by (rewrite !Z in G; unfold gap in G; lra).
  split; [apply (rises (gap 1) (fun t => 2 * t^6 / (1 - t^2)))
         | apply (rises (fun t => - gap (5/4) t) (fun t => t^4 * ((1 - 5 * t^2) / 2) / (1 - t^2)))]; try lra; intros u U.
  1, 3: unfold gap; auto_derive; [lra | field; nra].
  all: apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat; try apply pow_lt |]; nra.
Qed.
Lemma ln_10 : 2302585/1000000 < ln 10 < 2302586/1000000.
Proof.
  pose (ratio t := (1 + t) / (1 - t)).
  replace 10 with (ratio (1/31)^23 * ratio (1/49)^17 * ratio (1/161)^10) by (unfold ratio; field).
  rewrite 2 ln_mult, 3 ln_pow by (repeat first [apply pow_lt | unfold ratio; lra | apply Rmult_lt_0_compat]).
  generalize (ln_series (1/31)), (ln_series (1/49)), (ln_series (1/161)). rewrite !INR_IZR_INZ. unfold ratio. simpl. lra.
Qed.
