(* Exact values of functions, for conditions on fixed numbers. *)
From Coq Require Import Lia.
From Rampcert Require Export Signs Gauss.

Lemma floor_is k x : IZR k <= x -> x < IZR (k + 1) -> floor x = IZR k.
Proof.
  rewrite plus_IZR. pose proof (floor_near x). unfold floor in *.
  pose proof (whole_gap k (Int_part x)). pose proof (whole_gap (Int_part x) k). lra.
Qed.
Lemma sqrt_is x r : 0 <= r -> r * r = x -> sqrt x = r. Proof. intros P <-. now apply sqrt_square. Qed.
Lemma asin_inside x : -1 < x < 1 -> asin x = atan (x / sqrt (1 - x^2)).
Proof. rewrite <- Rsqr_pow2. apply asin_atan. Qed.
Lemma asin_at_end x : x = 1 \/ x = -1 -> asin x = x * PI / 2.
Proof. intros [-> | ->]; [|change (-1) with (- (1)); rewrite asin_opp]; rewrite asin_1; lra. Qed.

(* y is m/n, and r^n = x^m. *)
Lemma power_is x y r m n : x > 0 /\ r > 0 /\ INR (S n) * y = IZR m /\ r^(S n) = powerRZ x m -> power x y = r.
Proof.
  intros (X & P & Y & E). rewrite power_positive, <- (exp_ln r) by trivial. f_equal.
  apply Rmult_eq_reg_l with (INR (S n)); [|now apply not_0_INR].
  rewrite <- (ln_pow r), E, powerRZ_Rpower, ln_Rpower, <- Y by trivial. ring.
Qed.
Lemma power_reciprocal x y n : y = - IZR (Z.of_nat n) -> power x y = 1 / x^n.
Proof. intros E. rewrite (power_negative x y n E), pow_inv. lra. Qed.
Lemma power_of_zero y : y > 0 -> power 0 y = 0.
Proof.
  intros P. unfold power. rewrite if_not by lra. destruct (fact_else (integer y) (powerRZ 0 (Int_part y)) 0) as [W|]; trivial.
  rewrite fact_then by trivial. unfold integer, floor in W. rewrite <- W in P. apply lt_IZR in P.
  destruct (Int_part y); try lia. apply pow_i, Pos2Nat.is_pos.
Qed.
Lemma logarithm_is k b x y : b > 1 /\ x = powerRZ b k /\ IZR k = y -> ln x / ln b = y.
Proof.
  intros (B & -> & <-). rewrite powerRZ_Rpower, ln_Rpower by lra. field.
  pose proof (ln_increasing 1 b). rewrite ln_1 in *. lra.
Qed.
Ltac literal_arithmetic := rewrite ?INR_IZR_INZ; cbv [powerRZ Pos.to_nat Pos.iter_op Nat.add Z.of_nat Pos.of_succ_nat Pos.succ]; lra.

(* The value of a function at 0 or 1. *)
Ltac special_value := first [exact exp_0 | exact ln_1 | exact sin_0 | exact cos_0 | exact atan_0 | rewrite Phi_0; lra].
