(* The fixed facts of roots, powers, exponentials, logarithms, and the functions with kinks or jumps. *)
From Rampcert Require Import Groundwork Signs.

Lemma fact_reciprocal (x y : R) : y <> 0 -> 1 / y * y = 1. Proof. intros. now field. Qed.

(* exp and log *)
Lemma sign_exp x : exp x > 0. Proof. apply exp_pos. Qed.
Lemma fact_exp x : exp x >= 1 + x /\ (x <= 0 -> exp x <= 1).
Proof. split. apply Rle_ge, exp_ineq1_le. rewrite <- exp_0. apply exp_weakly_increasing. Qed.
Lemma pair_exp x y : x < y -> exp x < exp y. Proof. apply exp_increasing. Qed.
Lemma fact_exp_sum x y : exp (x + y) = exp x * exp y. Proof. apply exp_plus. Qed.
Lemma fact_exp_log x : x > 0 -> exp (ln x) = x. Proof. apply exp_ln. Qed.

Lemma pair_log x y : 0 < x < y -> ln x < ln y. Proof. intros []. now apply ln_increasing. Qed.
Lemma fact_log x : (x > 0 -> ln x <= x - 1) /\ (x > 1 -> ln x > 0) /\ (x = 1 -> ln x = 0).
Proof.
  repeat split.
  - generalize (exp_ln x), (exp_ineq1_le (ln x)). lra.
  - generalize (pair_log 1 x), ln_1. lra.
  - intros ->. apply ln_1.
Qed.
Lemma fact_log_product x y : x > 0 -> y > 0 -> ln (x * y) = ln x + ln y. Proof. apply ln_mult. Qed.

(* Logarithms to other bases *)
Lemma log_base_increasing b x y : b > 1 -> 0 < x < y -> ln x / ln b < ln y / ln b.
Proof. intros B%fact_log L%pair_log. apply Rmult_lt_compat_r; auto using Rinv_0_lt_compat. Qed.

Lemma closed_log2 x : x > 0 -> log2 x = ln x / ln 2. Proof. reflexivity. Qed.
Lemma pair_log2 x y : 0 < x < y -> log2 x < log2 y. Proof. apply log_base_increasing. lra. Qed.
Lemma fact_log2 x : (x >= 1 -> log2 x >= 0) /\ (x >= 2 -> log2 x >= 1).
Proof.
  assert (log2 1 = 0 /\ log2 2 = 1) by (pose proof ln_lt_2; unfold log2; rewrite ln_1; split; field; lra).
  generalize (pair_log2 1 x), (pair_log2 2 x). split; intros [L | ->]; lra.
Qed.

Lemma closed_log10 x : x > 0 -> log10 x = ln x / ln 10. Proof. reflexivity. Qed.
Lemma pair_log10 x y : 0 < x < y -> log10 x < log10 y. Proof. apply log_base_increasing. lra. Qed.
Lemma fact_log10 x : (x > 0 -> log10 x * ln 10 = ln x) /\ 2302585/1000000 < ln 10 < 2302586/1000000.
Proof. pose proof ln_10. split; trivial. intros _. unfold log10. field. lra. Qed.

(* Powers *)
Lemma fact_power x y : x > 0 -> power x y > 0. Proof. apply sign_power. Qed.
Lemma fact_power_sum b x y : b > 0 -> power b (x + y) = power b x * power b y.
Proof. intros. rewrite !power_positive by trivial. apply Rpower_plus. Qed.
Lemma fact_power_increasing b x y : b >= 1 -> x <= y -> power b x <= power b y.
Proof. intros. rewrite !power_positive by lra. apply Rle_Rpower; lra. Qed.
Lemma fact_power_log2 x : x > 0 -> power 2 (log2 x) = x.
Proof. intros. rewrite power_positive by lra. apply Rpower_Rlog; lra. Qed.

(* sqrt *)
Lemma sign_sqrt x : (x > 0 -> sqrt x > 0) /\ (x <= 0 -> sqrt x = 0). Proof. split. apply sqrt_lt_R0. apply sqrt_neg_0. Qed.
Lemma fact_sqrt x : x >= 0 -> (sqrt x)^2 = x. Proof. intros. apply pow2_sqrt. lra. Qed.
Lemma pair_sqrt x y : 0 <= x < y -> sqrt x < sqrt y. Proof. apply sqrt_lt_1_alt. Qed.
Lemma closed_sqrt x : x >= 0 -> sqrt x = power x (5/10).
Proof.
  intros [P | ->].
  - rewrite power_positive, <- Rpower_sqrt by trivial. unfold Rpower. f_equal. lra.
  - unfold power. rewrite sqrt_0, !if_not; try lra.
    intros [k K]%whole_is. generalize (whole_gap k 0). lra.
Qed.

(* abs, min and max *)
Local Ltac by_cases := unfold Rabs, Rmin, Rmax; repeat destruct Rcase_abs; repeat destruct Rle_dec; lra.

Lemma sign_abs x : (x <> 0 -> Rabs x > 0) /\ (x = 0 -> Rabs x = 0). Proof. by_cases. Qed.
Lemma fact_abs x : Rabs x = (If x >= 0 then x else - x).
Proof. generalize (fact_then (x >= 0) x (- x)), (fact_else (x >= 0) x (- x)). by_cases. Qed.

Lemma fact_min x y : Rmin x y <= x /\ Rmin x y <= y /\ (Rmin x y = x \/ Rmin x y = y). Proof. by_cases. Qed.
Definition sign_min := fact_min.
Lemma closed_min x y : True -> Rmin x y = (x + y - Rabs (x - y)) / 2. Proof. by_cases. Qed.

Lemma fact_max x y : Rmax x y >= x /\ Rmax x y >= y /\ (Rmax x y = x \/ Rmax x y = y). Proof. by_cases. Qed.
Definition sign_max := fact_max.
Lemma closed_max x y : True -> Rmax x y = (x + y + Rabs (x - y)) / 2. Proof. by_cases. Qed.

(* floor and ceil *)
Lemma fact_floor x : x - 1 < floor x <= x. Proof. apply floor_near. Qed.
Lemma pair_floor x y : floor x <= floor y \/ floor x >= floor y + 1. Proof. apply whole_gap. Qed.

Lemma closed_ceil x : True -> ceil x = - floor (- x). Proof. reflexivity. Qed.
Lemma fact_ceil x : x <= ceil x < x + 1. Proof. generalize (floor_near (- x)). unfold ceil. lra. Qed.
Lemma pair_ceil x y : ceil x <= ceil y \/ ceil x >= ceil y + 1.
Proof. generalize (pair_floor (- y) (- x)). unfold ceil. lra. Qed.
Lemma fact_ceil_zero x : - 1 < x <= 0 -> ceil x = 0.
Proof. generalize (fact_ceil x). destruct (whole_is _ (whole_ceil x)) as [k ->]. generalize (whole_gap k 0), (whole_gap 0 k). lra. Qed.

Lemma fact_whole x : floor (floor x) = floor x /\ floor (ceil x) = ceil x. Proof. split. apply whole_floor. apply whole_ceil. Qed.
Lemma fact_whole_sum x y : floor x = x -> floor y = y -> floor (x + y) = x + y. Proof. apply whole_sum. Qed.
