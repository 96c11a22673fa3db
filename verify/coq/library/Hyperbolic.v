(* The fixed facts of the hyperbolic functions. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Groundwork Signs.

Lemma closed_sinh x : True -> sinh x = (exp x - exp (- x)) / 2. Proof. reflexivity. Qed.
Lemma closed_cosh x : True -> cosh x = (exp x + exp (- x)) / 2. Proof. reflexivity. Qed.
Lemma closed_tanh x : True -> tanh x = sinh x / cosh x. Proof. reflexivity. Qed.

Local Lemma sinh_odd x : sinh (- x) = - sinh x. Proof. unfold sinh. rewrite Ropp_involutive. lra. Qed.
Local Lemma cosh_even x : cosh (- x) = cosh x. Proof. unfold cosh. rewrite Ropp_involutive. lra. Qed.

Lemma pair_sinh x y : x < y -> sinh x < sinh y. Proof. apply sinh_lt. Qed.
Lemma sign_sinh x : as_its_argument sinh x. Proof. apply increasing_sign. apply pair_sinh. apply sinh_0. Qed.
Lemma sign_cosh x : cosh x > 0. Proof. generalize (exp_pos x), (exp_pos (- x)). unfold cosh. lra. Qed.

Local Lemma cosh_increasing x y : 0 <= x < y -> cosh x < cosh y.
Proof. intros. apply (rises cosh sinh). lra. intros; auto_derive; trivial; ring. intros. apply sign_sinh. lra. Qed.
Lemma pair_cosh x y : (Rabs x < Rabs y -> cosh x < cosh y) /\ (x = - y -> cosh x = cosh y).
Proof.
  assert (E : forall x, cosh x = cosh (Rabs x)) by (intros; unfold Rabs; destruct Rcase_abs; now rewrite ?cosh_even).
  split. 2: intros ->; apply cosh_even.
  intros. rewrite (E x), (E y). apply cosh_increasing. auto using Rabs_pos.
Qed.

(* An odd function that is positive to the right of 0 has the sign of its argument. *)
Local Lemma odd_sign (g : R -> R) : (forall x, g (- x) = - g x) -> (forall x, 0 < x -> g 0 < g x) ->
  forall x, (x > 0 <-> g x > 0) /\ (x < 0 <-> g x < 0).
Proof.
  intros O P x. generalize (O 0), (P x), (P (- x)). rewrite Ropp_0, O. destruct (Req_dec x 0) as [-> | N]; lra.
Qed.

Lemma fact_sinh x : 2 * sinh x = exp x - exp (- x) /\ exp x * exp (- x) = 1 /\ (x > 0 <-> sinh x > x) /\ (x < 0 <-> sinh x < x).
Proof.
  split. unfold sinh; lra. split. apply exp_opposite.
  enough ((x > 0 <-> sinh x - x > 0) /\ (x < 0 <-> sinh x - x < 0)) by lra.
  apply (odd_sign (fun x => sinh x - x)); intros y. rewrite sinh_odd; lra.
  intros. apply (rises (fun x => sinh x - x) (fun x => cosh x - 1)); trivial; intros t T.
  - auto_derive; trivial; ring.
  - generalize (cosh_increasing 0 t), cosh_0. lra.
Qed.
Lemma fact_cosh x : 2 * cosh x = exp x + exp (- x) /\ exp x * exp (- x) = 1 /\ cosh x >= 1 + x^2 / 2.
Proof.
  split. unfold cosh; lra. split. apply exp_opposite.
  replace x with (x / 2 + x / 2) by field. generalize (x / 2). intros y.
  assert (y * y <= sinh y * sinh y) as S.
  { assert (y = 0 \/ 0 < y < sinh y \/ sinh y < y < 0) as [-> | [L | L]] by (generalize (fact_sinh y); lra); nra. }
  generalize (exp_opposite y). unfold sinh, cosh in *. rewrite Ropp_plus_distr, !exp_plus. lra.
Qed.

(* tanh *)
Local Lemma tanh_slope x : is_derive tanh x (1 - (tanh x)^2).
Proof. pose proof (sign_cosh x). unfold tanh. auto_derive; [| field]; lra. Qed.
Local Lemma tanh_product x : tanh x * cosh x = sinh x. Proof. pose proof (sign_cosh x). unfold tanh. field. lra. Qed.
Local Lemma tanh_within x : - 1 < tanh x < 1.
Proof.
  assert (- cosh x < sinh x < cosh x) by (generalize (exp_pos x), (exp_pos (- x)); unfold sinh, cosh; lra).
  generalize (tanh_product x). nra.
Qed.
Lemma pair_tanh x y : x < y -> tanh x < tanh y.
Proof. intros L. apply (rises tanh _ x y L (fun t _ => tanh_slope t)). intros t _. generalize (tanh_within t). nra. Qed.
Lemma sign_tanh x : as_its_argument tanh x.
Proof. apply increasing_sign. apply pair_tanh. unfold tanh. rewrite sinh_0. lra. Qed.
Lemma fact_tanh x : - 1 < tanh x < 1 /\ tanh x * cosh x = sinh x /\ (x > 0 <-> tanh x < x) /\ (x < 0 <-> tanh x > x).
Proof.
  refine (conj (tanh_within x) (conj (tanh_product x) _)).
  enough ((x > 0 <-> x - tanh x > 0) /\ (x < 0 <-> x - tanh x < 0)) by lra.
  apply (odd_sign (fun x => x - tanh x)); intros y. unfold tanh; rewrite sinh_odd, cosh_even; lra.
  intros. apply (rises (fun x => x - tanh x) (fun x => (tanh x)^2)); trivial; intros t T.
  - pose proof (sign_cosh t). unfold tanh. auto_derive; [| field]; lra.
  - apply pow_lt, sign_tanh, T.
Qed.

(* atanh *)
Lemma closed_atanh x : - 1 < x < 1 -> atanh x = (ln (1 + x) - ln (1 - x)) / 2. Proof. apply fact_then. Qed.
Lemma pair_atanh x y : - 1 < x /\ x < y /\ y < 1 -> atanh x < atanh y.
Proof.
  intros. rewrite !closed_atanh by lra. generalize (ln_increasing (1 + x) (1 + y)), (ln_increasing (1 - y) (1 - x)). lra.
Qed.
Lemma fact_atanh x : - 1 < x < 1 -> tanh (atanh x) = x.
Proof.
  intros X. pose proof (exp_pos (atanh x)). pose proof (exp_pos (- atanh x)).
  assert (exp (atanh x) * exp (ln (1 - x)) = exp (- atanh x) * exp (ln (1 + x))) as E.
  { rewrite <- !exp_plus, closed_atanh by trivial. f_equal. lra. }
  rewrite !exp_ln in E by lra. apply Rmult_eq_reg_r with (cosh (atanh x)). 2: apply Rgt_not_eq, sign_cosh.
  rewrite tanh_product. unfold sinh, cosh. lra.
Qed.
Lemma sign_atanh x : (x >= 0 -> atanh x >= 0) /\ (x <= 0 -> atanh x <= 0).
Proof.
  assert (atanh 0 = 0) by (rewrite closed_atanh, Rplus_0_r, Rminus_0_r; lra).
  assert (- 1 < x < 1 \/ atanh x = 0) by apply fact_else.
  generalize (pair_atanh 0 x), (pair_atanh x 0). destruct (Req_dec x 0) as [-> | N]; lra.
Qed.
