(* The rule induction, and what it knows of a sum. *)
From Coq Require Import Lia.
From Rampcert Require Import Signs.

Lemma induction_from (c : R -> Prop) start n : integer start -> integer n -> n > start - 1 ->
  c start -> (forall n, integer n -> n >= start -> c n -> c (n + 1)) -> c n.
Proof.
  intros [a ->]%whole_is [b ->]%whole_is L base step. rewrite <- minus_IZR in L. apply lt_IZR in L.
  apply (Z.le_ind (fun k => c (IZR k))) with a; trivial; try lia. now intros ? ? ->.
  intros k K C. rewrite succ_IZR. apply step; trivial. apply whole_number. apply IZR_ge. lia.
Qed.

Lemma sum_of_integers f a b : sum f (IZR a) (IZR b) = first_terms f (IZR a) (Z.to_nat (b - a + 1)).
Proof. unfold sum. rewrite <- minus_IZR, <- plus_IZR. do 2 f_equal. apply eq_IZR, whole_number. Qed.
Lemma sum_empty f a b : integer a -> integer b -> b < a -> sum f a b = 0.
Proof.
  intros [i ->]%whole_is [j ->]%whole_is L%lt_IZR. rewrite sum_of_integers. now replace (Z.to_nat _) with O by lia.
Qed.
Lemma sum_last f a b : integer a -> integer b -> b >= a -> sum f a b = sum f a (b - 1) + f b.
Proof.
  intros [i ->]%whole_is [j ->]%whole_is L%Rge_le%le_IZR. rewrite <- minus_IZR, 2 sum_of_integers.
  replace (Z.to_nat (j - i + 1)) with (S (Z.to_nat (j - 1 - i + 1))) by lia. simpl.
  rewrite INR_IZR_INZ, <- plus_IZR. do 3 f_equal. lia.
Qed.

(* The kernel says by a number, 1, that each term of a sum has a value. *)
Definition each_term (c : R -> Prop) a b := If forall k, integer k -> a <= k <= b -> c k then 1 else 0.
Lemma each_term_empty c a b : b < a -> each_term c a b = 1. Proof. intros. apply fact_then. intros. lra. Qed.
Lemma each_term_last (c : R -> Prop) a b : integer b -> each_term c a (b - 1) = 1 -> c b -> each_term c a b = 1.
Proof.
  intros [j ->]%whole_is E C. apply fact_then. intros k K L. destruct (whole_is k K) as [i ->].
  destruct (whole_gap j i). now replace (IZR i) with (IZR j) by lra.
  revert E. unfold each_term, choice. destruct ClassicalDedekindReals.sig_not_dec as [N | A]; try lra.
  all: intros _; apply NNPP; intros D; apply A || apply N; intros all; apply D, all; trivial; lra.
Qed.
