(* The steps on a box, other than its leaves. *)
From Rampcert Require Import Signs Slopes Calculus.

Lemma either_side x a (goal : Prop) : (x <= a -> goal) -> (a <= x -> goal) -> goal.
Proof. destruct (Rle_or_lt x a); auto using Rlt_le. Qed.
Lemma either_order x y (goal : Prop) : (x <= y -> goal) -> (x >= y -> goal) -> goal.
Proof. intros. apply (either_side x y); auto using Rle_ge. Qed.
Lemma either_way (c goal : Prop) : (c -> goal) -> (~ c -> goal) -> goal. Proof. destruct (classic c); auto. Qed.

Lemma rise_between (g s : R -> R) (c : R -> Prop) a b : a <= b -> (forall t, a <= t -> t <= b -> is_continuous g t) ->
  (forall t, a < t -> t < b -> has_slope g t (s t) /\ c (s t)) -> g a = g b \/ exists r, c r /\ g b - g a = r * (b - a).
Proof.
  intros [L | ->] C D; auto. right. apply (mean_value_inside g s a b); try lra.
  - intros. apply C; lra.
  - intros. apply D; lra.
  - intros t _ T E. exists (s t). split; trivial. apply D; lra.
Qed.
Lemma rises_between (g s : R -> R) a b : a <= b -> (forall t, a <= t -> t <= b -> is_continuous g t) ->
  (forall t, a < t -> t < b -> has_slope g t (s t) /\ s t >= 0) -> g a <= g b.
Proof. intros L C D. destruct (rise_between g s (fun r => r >= 0) a b L C D) as [? | (r & ? & ?)]; nra. Qed.
Lemma falls_between (g s : R -> R) a b : a <= b -> (forall t, a <= t -> t <= b -> is_continuous g t) ->
  (forall t, a < t -> t < b -> has_slope g t (s t) /\ s t <= 0) -> g a >= g b.
Proof. intros L C D. destruct (rise_between g s (fun r => r <= 0) a b L C D) as [? | (r & ? & ?)]; nra. Qed.

(* One operation on normal forms is the normal form of the result. A hypothesis says that something is a square. *)
Ltac same_form :=
  repeat match goal with H : _ = ?r * ?r |- _ => try rewrite H; clear H end;
  first [lra | unfold Rdiv; repeat rewrite ?Rinv_mult, ?Rinv_inv, ?Rinv_opp, <- ?pow_inv; lra].
