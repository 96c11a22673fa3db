(* The fixed facts of the sine, cosine and tangent, and of two inverses. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Groundwork Functions.
From Coq Require Import Lra.

Local Lemma pythagoras x : (sin x)^2 + (cos x)^2 = 1. Proof. generalize (sin2_cos2 x). unfold Rsqr. lra. Qed.
Local Lemma sin_within x : x > 0 -> - x < sin x < x.
Proof.
  intros P. split. 2: now apply sin_lt_x.
  generalize (SIN_bound x), (sin_gt_0 x), fact_pi. lra.
Qed.

(* sin *)
Lemma sign_sin x : x = 0 -> sin x = 0. Proof. intros ->. apply sin_0. Qed.
Lemma fact_sin x : - 1 <= sin x <= 1 /\ (sin x)^2 + (cos x)^2 = 1 /\ (x = 0 \/ - x < sin x < x \/ x < sin x < - x)
  /\ (0 < x < PI -> sin x > 0) /\ (- PI < x < 0 -> sin x < 0) /\ (x = 0 -> sin x = 0).
Proof.
  refine (conj (SIN_bound x) (conj (pythagoras x) (conj _ (conj _ (conj _ (sign_sin x)))))).
  - generalize (sin_within x), (sin_within (- x)). rewrite sin_neg. lra.
  - intros []. now apply sin_gt_0.
  - intros []. now apply sin_lt_0_var.
Qed.
Lemma pair_sin x y : (- PI / 2 <= x /\ x < y /\ y <= PI / 2 -> sin x < sin y) /\ (x = - y -> sin x = - sin y).
Proof. split. intros; apply sin_increasing_1; lra. intros ->. apply sin_neg. Qed.
Lemma fact_sin_sum x y : sin (x + y) = sin x * cos y + cos x * sin y. Proof. apply sin_plus. Qed.

(* cos *)
Lemma fact_cos x : - 1 <= cos x <= 1 /\ (sin x)^2 + (cos x)^2 = 1 /\ cos x >= 1 - x^2 / 2
  /\ (- PI / 2 < x < PI / 2 -> cos x > 0).
Proof.
  refine (conj (COS_bound x) (conj (pythagoras x) (conj _ _))).
  - replace x with (2 * (x / 2)) by field. generalize (x / 2). intros y. rewrite cos_2a_sin.
    enough (sin y * sin y <= y * y) by lra.
    destruct (fact_sin y) as (_ & _ & [-> | [S | S]] & _); rewrite ?sin_0; nra.
  - intros. apply cos_gt_0; lra.
Qed.
Lemma pair_cos x y : (0 <= x /\ x < y /\ y <= PI -> cos x > cos y) /\ (x = - y -> cos x = cos y).
Proof. split. intros; apply cos_decreasing_1; lra. intros ->. apply cos_neg. Qed.
Lemma fact_cos_sum x y : cos (x + y) = cos x * cos y - sin x * sin y. Proof. apply cos_plus. Qed.

(* tan *)
Lemma closed_tan x : cos x <> 0 -> tan x = sin x / cos x. Proof. reflexivity. Qed.
Lemma sign_tan x : x = 0 -> tan x = 0. Proof. intros ->. apply tan_0. Qed.
Lemma pair_tan x y : - PI / 2 < x /\ x < y /\ y < PI / 2 -> tan x < tan y. Proof. intros. apply tan_increasing; lra. Qed.
Local Lemma tan_above x : 0 < x < PI / 2 -> tan x > x.
Proof.
  intros X. enough (tan 0 - 0 < tan x - x) by (pose proof tan_0; lra).
  apply (rises (fun t => tan t - t) (fun t => (tan t)^2)). lra.
  - intros t T. assert (0 < cos t) by (apply cos_gt_0; lra). unfold tan. auto_derive; [| field]; lra.
  - intros t T. apply pow_lt, tan_gt_0; lra.
Qed.
Lemma fact_tan x : (cos x <> 0 -> tan x * cos x = sin x) /\ (0 < x < PI / 2 -> tan x > x) /\ (- PI / 2 < x < 0 -> tan x < x).
Proof.
  split. intros; unfold tan; now field.
  generalize (tan_above x), (tan_above (- x)). rewrite tan_neg. lra.
Qed.

(* asin. Outside its domain Coq's is -pi/2 or pi/2. *)
Lemma fact_asin x : - 1 <= x <= 1 -> sin (asin x) = x /\ - PI / 2 <= asin x <= PI / 2.
Proof. intros X%sin_asin. generalize (asin_bound x). lra. Qed.
Lemma pair_asin x y : - 1 <= x /\ x < y /\ y <= 1 -> asin x < asin y.
Proof. intros. apply sin_increasing_0; try apply asin_bound. rewrite !sin_asin; lra. Qed.
Lemma sign_asin x : as_its_argument asin x.
Proof.
  assert (P : forall x, x > 0 -> asin x > 0).
  { intros y Y. destruct (Rle_dec y 1). generalize (pair_asin 0 y), asin_0. lra.
    pose proof PI_RGT_0. unfold asin. repeat destruct Rle_dec; lra. }
  repeat split. apply P. generalize (P (- x)). rewrite asin_opp. lra. intros ->. apply asin_0.
Qed.

(* atan *)
Lemma fact_atan x : - PI / 2 < atan x < PI / 2 /\ tan (atan x) = x. Proof. split. apply atan_bound. apply tan_atan. Qed.
Lemma pair_atan x y : (x < y -> atan x < atan y) /\ (x = - y -> atan x = - atan y).
Proof. split. apply atan_increasing. intros ->. apply atan_opp. Qed.
Lemma sign_atan x : as_its_argument atan x. Proof. apply increasing_sign. apply atan_increasing. apply atan_0. Qed.
Lemma fact_atan_reciprocal x : x > 0 -> atan x + atan (1 / x) = PI / 2.
Proof. intros. unfold Rdiv at 1. rewrite Rmult_1_l, atan_inv; lra. Qed.
