(* What checks an exact certificate: a sum of products is positive, and yet it is 0. *)
From Coq Require Export Lra Classical.
From Rampcert Require Export Functions.

Lemma absurd_sum {s} : s > 0 -> s = 0 -> False. Proof. lra. Qed.
Lemma trichotomy p : - p > 0 \/ p = 0 \/ p > 0. Proof. lra. Qed.

Lemma weight n : (0 <? n)%Z = true -> IZR n > 0. Proof. intros P%Z.ltb_lt. now apply IZR_lt. Qed.
Lemma square r : r * r >= 0. Proof. nra. Qed.
Lemma multiple q {p} : p = 0 -> q * p >= 0. Proof. nra. Qed.

Lemma times_gt_gt {a b} : a > 0 -> b > 0 -> a * b > 0. Proof. nra. Qed.
Lemma times_gt_ge {a b} : a > 0 -> b >= 0 -> a * b >= 0. Proof. nra. Qed.
Lemma times_ge_gt {a b} : a >= 0 -> b > 0 -> a * b >= 0. Proof. nra. Qed.
Lemma times_ge_ge {a b} : a >= 0 -> b >= 0 -> a * b >= 0. Proof. nra. Qed.
Lemma plus_gt_gt {a b} : a > 0 -> b > 0 -> a + b > 0. Proof. lra. Qed.
Lemma plus_gt_ge {a b} : a > 0 -> b >= 0 -> a + b > 0. Proof. lra. Qed.
Lemma plus_ge_gt {a b} : a >= 0 -> b > 0 -> a + b > 0. Proof. lra. Qed.
Lemma plus_ge_ge {a b} : a >= 0 -> b >= 0 -> a + b >= 0. Proof. lra. Qed.

Lemma sign_inverse x : (x > 0 -> / x > 0) /\ (x < 0 -> / x < 0) /\ (x = 0 -> / x = 0).
Proof. repeat split. apply Rinv_0_lt_compat. apply Rinv_lt_0_compat. intros ->. apply Rinv_0. Qed.

(* The sign of an atom or of its reciprocal, or that their product is 1. *)
Ltac from_sign := match goal with x : R |- _ => pose proof (sign_inverse x) | _ => idtac end; first [lra | field; lra].

(* An identity of polynomials in atoms, and in the reciprocals of those that are not 0. *)
Ltac by_field := first [reflexivity | field; repeat split; lra].

(* sqrt x = q, where x is the square of q, a product of powers of nonnegative atoms. *)
Lemma inverse_nonnegative x : 0 <= x -> 0 <= / x. Proof. pose proof (sign_inverse x). lra. Qed.
Ltac root_of_square :=
  match goal with H : ?x = _ |- sqrt ?x = ?q => replace x with (q * q) by (rewrite H; by_field) end;
  apply sqrt_square; repeat first [lra | apply Rmult_le_pos | apply pow_le | apply inverse_nonnegative].

(* Propositional logic. tauto alone takes a time that is exponential in the number of implications. *)
Lemma contrary {A B : Prop} : ~ B -> (A -> B) -> ~ A. Proof. tauto. Qed.
Ltac by_logic := repeat split; apply NNPP; intro; repeat match goal with
  | H : ?A, K : ~ ?A |- _ => exact (K H)
  | H : _ /\ _ |- _ => destruct H
  | H : ~ ~ _ |- _ => apply NNPP in H
  | H : ~ (_ \/ _) |- _ => apply not_or_and in H
  | H : ~ (_ -> _) |- _ => apply imply_to_and in H
  | H : ?A -> _, K : ?A |- _ => specialize (H K)
  | H : _ -> ?B, K : ~ ?B |- _ => apply (contrary K) in H
  end; tauto.
