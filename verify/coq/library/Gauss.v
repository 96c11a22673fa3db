(* The fixed facts of the standard normal law. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Groundwork Functions.
From Coq Require Import Lra.

Local Lemma root_2PI : 0 < sqrt (2 * PI) /\ sqrt (2 * PI) * sqrt (2 * PI) = 2 * PI.
Proof. pose proof PI_RGT_0. split; [apply sqrt_lt_R0 | apply sqrt_sqrt]; lra. Qed.

(* The density *)
Lemma fact_density x : phi x = exp (- x^2 / 2) / sqrt (2 * PI). Proof. reflexivity. Qed.
Lemma closed_phi x : True -> phi x = exp (- x^2 / 2) / sqrt (2 * PI). Proof. reflexivity. Qed.
Lemma sign_phi x : phi x > 0. Proof. apply Rdiv_lt_0_compat. apply exp_pos. apply root_2PI. Qed.
Lemma phi_even x : phi (- x) = phi x. Proof. unfold phi. do 2 f_equal. field. Qed.
Lemma fact_phi x : phi x < 4/10.
Proof.
  pose proof root_2PI. pose proof fact_pi.
  assert (exp (- x^2 / 2) <= 1) by (rewrite <- exp_0; apply exp_weakly_increasing; nra).
  apply Rlt_div_l; nra.
Qed.
Lemma pair_phi x y : (Rabs x < Rabs y -> phi x > phi y) /\ (x = - y -> phi x = phi y).
Proof.
  split. 2: intros ->; apply phi_even.
  intros L%Rsqr_lt_abs_1. unfold Rsqr in L.
  apply Rmult_lt_compat_r. apply Rinv_0_lt_compat, root_2PI. apply exp_increasing. lra.
Qed.

(* The derivatives. The instances teach them to auto_derive. *)
Lemma phi_derive x : is_derive phi x (- x * phi x).
Proof.
  unfold phi. auto_derive. exact I. pose proof root_2PI.
  replace (- (x * (x * 1)) * / 2) with (- x^2 / 2) by field. field. lra.
Qed.
Lemma phi_continuous x : continuous phi x. Proof. apply (ex_derive_continuous phi). eexists. apply phi_derive. Qed.
Lemma Phi_derive x : is_derive Phi x (phi x).
Proof.
  unfold Phi, RInt. auto_derive. 2: ring. repeat split.
  - apply (ex_RInt_continuous phi). intros. apply phi_continuous.
  - apply filter_forall. intros. apply continuity_pt_filterlim, phi_continuous.
Qed.
Global Instance UnaryDiff_phi : UnaryDiff phi := {| UnaryDiff_f' := fun x => - x * phi x; UnaryDiff_H := phi_derive |}.
Global Instance UnaryDiff_Phi : UnaryDiff Phi := {| UnaryDiff_f' := phi; UnaryDiff_H := Phi_derive |}.

(* The distribution function *)
Lemma Phi_0 : Phi 0 = 1 / 2. Proof. unfold Phi, RInt. rewrite RInt_point. apply Rplus_0_r. Qed.
Lemma Phi_increasing x y : x < y -> Phi x < Phi y.
Proof. intros. apply (rises Phi phi); intros; trivial. apply Phi_derive. apply sign_phi. Qed.
Lemma Phi_symmetric x : Phi (- x) + Phi x = 1.
Proof.
  rewrite (stays (fun x => Phi (- x) + Phi x)).
  - rewrite Ropp_0, Phi_0. lra.
  - intros t. auto_derive. exact I. rewrite phi_even. ring.
Qed.
Lemma pair_Phi x y : (x < y -> Phi x < Phi y) /\ (x = - y -> Phi x + Phi y = 1).
Proof. split. apply Phi_increasing. intros ->. apply Phi_symmetric. Qed.

(* Craig's formula, PI * Phi x * (1 - Phi x) = J x, gives the Gaussian integral and a bound on the tail. *)
Module Craig.
  Definition j x t := exp (- x^2 * (1 + t^2) / 2) / (1 + t^2).
  Definition j' x t := - x * exp (- x^2 * (1 + t^2) / 2).
  Definition J x := RInt.RInt (j x) 0 1.

  Lemma j_derive x t : is_derive (fun u => j u t) x (j' x t).
  Proof.
    unfold j, j'. auto_derive. exact I.
    replace (- (x * (x * 1)) * (1 + t * (t * 1)) * / 2) with (- x^2 * (1 + t^2) / 2) by field. field. nra.
  Qed.
  Lemma j_continuous x t : continuous (j x) t. Proof. apply (ex_derive_continuous (j x)). unfold j. auto_derive. nra. Qed.
  Lemma j_integrable x : ex_RInt (j x) 0 1. Proof. apply (ex_RInt_continuous (j x)). intros. apply j_continuous. Qed.

  Lemma j'_integral x : is_RInt (j' x) 0 1 (- (2 * PI) * phi x * (Phi x - 1 / 2)).
  Proof.
    pose (G t := - (2 * PI) * phi x * Phi (x * t)).
    replace (- (2 * PI) * phi x * (Phi x - 1 / 2)) with (G 1 - G 0)
      by (unfold G; rewrite Rmult_0_r, Rmult_1_r, Phi_0; ring).
    apply (is_RInt_derive G (j' x)); intros t _.
    - unfold G. auto_derive. exact I. unfold j', phi. destruct root_2PI as [P E].
      replace (- x^2 * (1 + t^2) / 2) with (- x^2 / 2 + - (x * t)^2 / 2) by field.
      rewrite exp_plus. rewrite <- E at 1. field. lra.
    - apply (ex_derive_continuous (j' x)). unfold j'. now auto_derive.
  Qed.
  Lemma J_derive x : is_derive J x (- (2 * PI) * phi x * (Phi x - 1 / 2)).
  Proof.
    assert (D : forall u t, j' u t = Derive (fun u => j u t) u) by (symmetry; apply is_derive_unique, j_derive).
    rewrite <- (is_RInt_unique _ _ _ _ (j'_integral x)), (RInt_ext _ _ _ _ (fun t _ => D x t)).
    unfold J. apply (is_derive_RInt_param j 0 1 x).
    - apply filter_forall. intros. eexists. apply j_derive.
    - intros t _. apply (continuity_2d_pt_ext j' _ _ _ D).
      apply continuity_2d_pt_mult. apply continuity_2d_pt_opp, continuity_2d_pt_id1.
      apply continuity_1d_2d_pt_comp. apply derivable_continuous_pt, derivable_pt_exp.
      repeat first [ apply continuity_2d_pt_const | apply continuity_2d_pt_id1 | apply continuity_2d_pt_id2
                   | apply continuity_2d_pt_mult | apply continuity_2d_pt_plus | apply continuity_2d_pt_opp ].
    - apply filter_forall, j_integrable.
  Qed.
  Lemma J_0 : J 0 = PI / 4.
  Proof.
    replace (PI / 4) with (atan 1 - atan 0) by (rewrite atan_1, atan_0; ring).
    apply is_RInt_unique, (is_RInt_derive atan (j 0)); intros t _. 2: apply j_continuous.
    replace (j 0 t) with (/ (1 + t²)). apply is_derive_atan.
    unfold j, Rsqr. replace (- 0^2 * (1 + t^2) / 2) with 0 by field. rewrite exp_0. field. nra.
  Qed.
  Lemma formula x : PI * (Phi x * (1 - Phi x)) = J x.
  Proof.
    apply Rminus_diag_uniq. rewrite (stays (fun x => PI * (Phi x * (1 - Phi x)) - J x)).
    - rewrite Phi_0, J_0. field.
    - intros t. auto_derive. eexists; apply J_derive. erewrite is_derive_unique by apply J_derive. field.
  Qed.

  Lemma J_positive x : 0 < J x.
  Proof.
    unfold J. apply (RInt_gt_0 (j x) 0 1). lra. 2: intros; apply j_continuous.
    intros t _. apply Rdiv_lt_0_compat. apply exp_pos. nra.
  Qed.
  Lemma J_small x : J x <= exp (- x^2 / 2).
  Proof.
    apply Rle_trans with (RInt.RInt (fun _ => exp (- x^2 / 2)) 0 1).
    - unfold J. apply RInt_le. lra. apply j_integrable. apply ex_RInt_const.
      intros t _. apply Rle_div_l. nra.
      assert (exp (- x^2 * (1 + t^2) / 2) <= exp (- x^2 / 2)) by (apply exp_weakly_increasing; nra).
      pose proof (exp_pos (- x^2 / 2)). nra.
    - rewrite RInt_const, Rminus_0_r. right. apply Rmult_1_l.
  Qed.
End Craig.

Lemma sign_Phi x : 0 < Phi x < 1.
Proof.
  generalize (Craig.formula x), (Craig.J_positive x), PI_RGT_0. intros.
  assert (0 < Phi x * (1 - Phi x)) by nra. nra.
Qed.
Lemma fact_Phi x : Phi x < 1 /\ (x < 0 <-> Phi x < 1 / 2) /\ (x > 0 <-> Phi x > 1 / 2).
Proof.
  generalize (sign_Phi x), (Phi_increasing x 0), (Phi_increasing 0 x), Phi_0.
  destruct (Req_dec x 0) as [-> | N]; lra.
Qed.

(* The tail *)
Lemma Phi_tail x : x < 0 -> Phi x * x^2 <= 2.
Proof.
  intros L%fact_Phi. pose proof (sign_Phi x).
  assert (Phi x <= exp (- x^2 / 2)).
  { assert (Phi x / 2 <= Phi x * (1 - Phi x)) by nra. generalize (Craig.formula x), (Craig.J_small x), fact_pi. nra. }
  generalize (exp_opposite (x^2 / 2)), (exp_ineq1_le (x^2 / 2)), (pow2_ge_0 x). rewrite <- Ropp_div. nra.
Qed.
(* x * Phi x + phi x rises, and far to the left it is above 2 / x, which tends to 0. *)
Lemma fact_gaussian_tail x : x * Phi x + phi x > 0.
Proof.
  pose (g x := x * Phi x + phi x).
  assert (G : forall a b, a < b -> g a < g b).
  { intros. apply (rises g Phi); intros; trivial. unfold g. auto_derive. exact I. ring. apply sign_Phi. }
  apply Rle_lt_trans with (g (x - 1)). 2: apply G; lra.
  apply Rnot_lt_le. intros N. pose (y := Rmin (x - 1) (2 / g (x - 1)) - 1).
  assert (y < x - 1 /\ y < 2 / g (x - 1)) as [L%G Y].
  { generalize (Rmin_l (x - 1) (2 / g (x - 1))), (Rmin_r (x - 1) (2 / g (x - 1))). unfold y. lra. }
  clearbody y. set (e := g (x - 1)) in *. unfold g in L.
  assert (2 / e * e = 2) by (field; lra). assert (2 < y * e) by nra. assert (Negative : y < 0) by nra.
  generalize (Phi_tail y Negative), (sign_phi y). nra.
Qed.

(* The error function and its complement *)
Lemma fact_erfc x : erfc x = 2 * Phi (- sqrt 2 * x). Proof. reflexivity. Qed.
Lemma closed_erfc x : True -> erfc x = 2 * Phi (- sqrt 2 * x). Proof. reflexivity. Qed.
Lemma sign_erfc x : erfc x > 0. Proof. generalize (sign_Phi (- sqrt 2 * x)). unfold erfc. lra. Qed.
Lemma pair_erfc x y : x < y -> erfc x > erfc y.
Proof. intros. apply Rmult_lt_compat_l, Phi_increasing. lra. pose proof Rlt_sqrt2_0. nra. Qed.

Lemma fact_erf x : erf x = 1 - 2 * Phi (- sqrt 2 * x). Proof. reflexivity. Qed.
Lemma closed_erf x : True -> erf x = 1 - 2 * Phi (- sqrt 2 * x). Proof. reflexivity. Qed.
Lemma pair_erf x y : x < y -> erf x < erf y. Proof. generalize (pair_erfc x y). unfold erf, erfc. lra. Qed.
Lemma sign_erf x : as_its_argument erf x.
Proof. apply increasing_sign. apply pair_erf. unfold erf. rewrite Rmult_0_r, Phi_0. lra. Qed.
