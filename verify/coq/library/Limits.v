(* The rule tends: a limit, from a bound on the distance to it. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Signs Elementary.

Definition grows (g : R -> R) := forall bound, exists start, forall y, y > start -> g y > bound.
Lemma grows_variable : grows (fun y => y). Proof. intros b. now exists b. Qed.
Lemma grows_log g : grows g -> grows (fun y => ln (g y)).
Proof. intros G b. destruct (G (exp b)) as [s S]. exists s. intros y Y%S. rewrite <- (ln_exp b). apply ln_increasing, Y. apply exp_pos. Qed.
Lemma grows_sqrt g : grows g -> grows (fun y => sqrt (g y)).
Proof.
  intros G b. destruct (G (b * b)) as [s S]. exists s. intros y Y%S.
  generalize (sqrt_pos (g y)), (fact_sqrt (g y) ltac:(nra)). nra.
Qed.
Lemma grows_power a : a > 0 -> grows (fun y => power y a).
Proof.
  intros A b. destruct (grows_log _ grows_variable (b / a)) as [s S]. exists (Rmax 0 s). intros y [P L%S]%Rmax_Rlt.
  rewrite power_positive by trivial. apply Rlt_div_l in L; trivial. generalize (fact_exp (a * ln y)). lra.
Qed.
Lemma grows_whole_power n : IZR (Z.of_nat n) > 0 -> grows (fun y => y^n).
Proof. intros N b. destruct (grows_power _ N b) as [s S]. exists s. intros y Y%S. now rewrite (power_whole _ _ n) in Y. Qed.

Section Tends.
Variables (f g : R -> R) (c l start : R).
Context (G : grows g).
Notation near_it y := (- (c / g y) <= f y - l /\ f y - l <= c / g y).

Lemma tends_there : (forall y, y >= start -> near_it y) -> is_lim f p_infty l.
Proof.
  intros N. apply is_lim_spec. intros [e E]. destruct (G (Rmax 0 (c / e))) as [s S]. exists (Rmax start s).
  intros y [Y [P L]%S%Rmax_Rlt]%Rmax_Rlt. apply Rlt_div_l in L; trivial. assert (c / g y < e) by (apply Rlt_div_l; lra).
  apply Rabs_lt_between. generalize (N y). simpl. lra.
Qed.
Lemma tends : (forall y, y >= start -> near_it y) -> converges f /\ limit f = l.
Proof. intros T%tends_there. split. now exists l. unfold limit. now rewrite (is_lim_unique _ _ _ T). Qed.
Lemma tends_at_most b : (forall y, y >= start -> near_it y /\ f y <= b) -> converges f /\ limit f = l /\ l <= b.
Proof.
  intros N. apply and_assoc. split. apply tends, N.
  apply (is_lim_le_loc f (fun _ => b) p_infty l b). 2: apply tends_there, N. 2: apply is_lim_const.
  exists start. intros. apply N. lra.
Qed.
End Tends.

(* A statement opens with the limits that exist. Each is a hypothesis, and the rest is proved. *)
Ltac with_limits rest := repeat (split; [cbv beta zeta; lazymatch goal with |- converges _ => assumption end |]); exact rest.
