(* The rule of signs, for the arithmetic operations, and the closure of the integers. *)
From Coq Require Import Lia.
From Rampcert Require Export Algebra.

Lemma fact_then (c : Prop) x y : c -> (If c then x else y) = x.
Proof. unfold choice. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.
Lemma fact_else (c : Prop) x y : c \/ (If c then x else y) = y.
Proof. unfold choice. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.
Lemma if_not (c : Prop) x y : ~ c -> (If c then x else y) = y.
Proof. destruct (fact_else c x y); tauto. Qed.

(* The sign of z, where it is that of a product of x and y. *)
Notation as_product x y z := ((x > 0 -> y > 0 -> z > 0) /\ (x > 0 -> y < 0 -> z < 0) /\ (x < 0 -> y > 0 -> z < 0)
  /\ (x < 0 -> y < 0 -> z > 0) /\ (x = 0 \/ y = 0 -> z = 0)) (only parsing).

Lemma sign_product x y : as_product x y (x * y). Proof. repeat split; nra. Qed.
Lemma sign_quotient x y : as_product x y (x / y).
Proof. pose proof (sign_product x (/ y)). pose proof (sign_inverse y). unfold Rdiv. lra. Qed.
Lemma sign_pi : PI > 0. Proof. exact PI_RGT_0. Qed.
Lemma power_positive x y : x > 0 -> power x y = exp (y * ln x). Proof. apply fact_then. Qed.
Lemma sign_power x y : x > 0 -> power x y > 0. Proof. intros. rewrite power_positive by trivial. apply exp_pos. Qed.

Lemma sign_whole_power x n :
  (x > 0 -> x^n > 0) /\ (x = 0 -> x^n = match n with O => 1 | _ => 0 end) /\ (x < 0 -> if Nat.even n then x^n > 0 else x^n < 0).
Proof.
  repeat split.
  - apply pow_lt.
  - intros ->. destruct n; simpl; lra.
  - intros N. induction n as [|n IH]; [simpl; lra|].
    rewrite Nat.even_succ, <- Nat.negb_even. simpl. destruct (Nat.even n); simpl; nra.
Qed.
Ltac sign_of_power x n :=
  generalize (sign_whole_power x n); cbn [Nat.even]; let y := fresh in set (y := x^n) in *; clearbody y; lra.

Lemma floor_near x : x - 1 < floor x <= x. Proof. unfold floor. destruct (base_Int_part x). lra. Qed.
Lemma whole_gap a b : IZR a <= IZR b \/ IZR a >= IZR b + 1.
Proof. destruct (Z_le_gt_dec a b). left. now apply IZR_le. right. rewrite <- plus_IZR. apply IZR_ge. lia. Qed.
Lemma whole_number k : integer (IZR k).
Proof. pose proof (floor_near (IZR k)). unfold integer, floor in *. pose proof (whole_gap k (Int_part (IZR k))). lra. Qed.
Lemma whole_is x : integer x -> exists k, x = IZR k. Proof. intros <-. eexists. reflexivity. Qed.

Lemma whole_sum x y : integer x -> integer y -> integer (x + y).
Proof. intros [a ->]%whole_is [b ->]%whole_is. rewrite <- plus_IZR. apply whole_number. Qed.
Lemma whole_product x y : integer x -> integer y -> integer (x * y).
Proof. intros [a ->]%whole_is [b ->]%whole_is. rewrite <- mult_IZR. apply whole_number. Qed.
Lemma whole_opposite x : integer x -> integer (- x).
Proof. intros [a ->]%whole_is. rewrite <- opp_IZR. apply whole_number. Qed.
Lemma whole_difference x y : integer x -> integer y -> integer (x - y).
Proof. intros. now apply whole_sum, whole_opposite. Qed.
Lemma whole_power x n : integer x -> integer (x^n).
Proof. intros. induction n. apply whole_number. now apply whole_product. Qed.
Lemma whole_abs x : integer x -> integer (Rabs x).
Proof. unfold Rabs. destruct Rcase_abs; auto using whole_opposite. Qed.
Lemma whole_min x y : integer x -> integer y -> integer (Rmin x y). Proof. unfold Rmin. now destruct Rle_dec. Qed.
Lemma whole_max x y : integer x -> integer y -> integer (Rmax x y). Proof. unfold Rmax. now destruct Rle_dec. Qed.
Lemma whole_floor x : integer (floor x). Proof. apply whole_number. Qed.
Lemma whole_ceil x : integer (ceil x). Proof. apply whole_opposite, whole_floor. Qed.

(* Powers with a whole exponent. *)
Lemma power_integer x k : power x (IZR k) = powerRZ x k.
Proof.
  destruct (Rlt_dec 0 x).
  - rewrite power_positive, powerRZ_Rpower; trivial.
  - unfold power. rewrite if_not, fact_then by (apply whole_number || lra). f_equal. apply eq_IZR, whole_number.
Qed.
Lemma power_whole x y n : y = IZR (Z.of_nat n) -> power x y = x^n.
Proof. intros ->. now rewrite power_integer, pow_powerRZ. Qed.
Lemma power_negative x y n : y = - IZR (Z.of_nat n) -> power x y = (/ x)^n.
Proof. intros ->. now rewrite <- opp_IZR, power_integer, powerRZ_neg', <- pow_powerRZ, pow_inv. Qed.

(* Rewrites each `power x 2` in the goal as x^2, and so for any literal whole exponent. *)
Ltac literal_powers := repeat match goal with |- context [power ?x (IZR ?k)] =>
  lazymatch k with Z.neg _ => fail | _ => let n := eval compute in (Z.to_nat k) in rewrite (power_whole x (IZR k) n eq_refl) end end.
