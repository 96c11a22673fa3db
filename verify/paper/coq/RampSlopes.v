(* The chain rule and continuity for the paper's functions, in all of their arguments. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Library Statements Ramp.

Local Notation z0 nu v := (- nu / sqrt v) (only parsing).
Local Notation z1 gamma nu v := ((gamma - nu) / sqrt v) (only parsing).
Ltac closed_forms :=
  rewrite ?closed_radial_slope, ?closed_dF_dnu, ?closed_dF_dv, ?F_spread by (repeat split; assumption); unfold p.

Section Margin.
Variables (gamma nu v : R -> R) (t : R).
Let inside u := gamma u > 0 /\ v u > 0.
Local Notation along f := (fun u => f (gamma u) (nu u) (v u)).
Local Notation here f := (f (gamma t) (nu t) (v t)).
Local Notation low := (z0 (nu t) (v t)).
Local Notation high := (z1 (gamma t) (nu t) (v t)).

Lemma stays_inside : is_continuous gamma t -> is_continuous v t -> inside t -> nearby inside t.
Proof. intros ? ? []. apply nearby_both; now apply nearby_above. Qed.

Section Continuity.
Hypotheses (G : is_continuous gamma t) (N : is_continuous nu t) (V : is_continuous v t).
Ltac by_closed_form := intros I; pose proof (sqrt_lt_R0 _ (proj2 I)); eapply continuity_nearby;
  [exact (stays_inside G V I) | intros u []; closed_forms; reflexivity | destruct I; continuously; nra].
Lemma continuity_of_p : inside t -> is_continuous (along p) t. Proof. by_closed_form. Qed.
Lemma continuity_of_dF_dnu : inside t -> is_continuous (along dF_dnu) t. Proof. by_closed_form. Qed.
Lemma continuity_of_dF_dv : inside t -> is_continuous (along dF_dv) t. Proof. by_closed_form. Qed.
Lemma continuity_inside : inside t -> is_continuous (along F) t. Proof. by_closed_form. Qed.
End Continuity.

Section Slopes.
Variables (a b c : R).
Hypotheses (G : has_slope gamma t a) (N : has_slope nu t b) (V : has_slope v t c).
(* With s for the root of the variance, both sides are rational in s. *)
Ltac by_closed_form := intros I; pose proof (sqrt_lt_R0 _ (proj2 I)); eapply slope_nearby;
  [exact (stays_inside (slope_continuous _ _ _ G) (slope_continuous _ _ _ V) I) | intros u []; closed_forms; reflexivity |];
  destruct I; closed_forms; differentiate; try nra;
  pose proof (fact_sqrt (v t) ltac:(lra)) as E; set (s := sqrt (v t)) in *; rewrite <- ?E; unfold Rdiv, Rminus; field; lra.

Lemma slope_F : inside t ->
  has_slope (along F) t ((Phi high - here F) / gamma t * a + here dF_dnu * b + here dF_dv * c).
Proof. by_closed_form. Qed.
Lemma slope_p : inside t -> has_slope (along p) t
  (phi high / sqrt (v t) * a + (phi low - phi high) / sqrt (v t) * b + (low * phi low - high * phi high) / (2 * v t) * c).
Proof. by_closed_form. Qed.
Lemma slope_dF_dnu : inside t -> has_slope (along dF_dnu) t
  ((here p / gamma t ^ 2 - phi high / (gamma t * sqrt (v t))) * a + 2 * here dF_dv * b
   + (high * phi high - low * phi low) / (2 * gamma t * v t) * c).
Proof. by_closed_form. Qed.
Lemma slope_dF_dv : inside t -> has_slope (along dF_dv) t
  ((- here dF_dv / gamma t - high * phi high / (2 * gamma t * v t)) * a
   + (high * phi high - low * phi low) / (2 * gamma t * v t) * b
   + ((high^2 - 1) * phi high - (low^2 - 1) * phi low) / (4 * gamma t * v t * sqrt (v t)) * c).
Proof. by_closed_form. Qed.
End Slopes.
End Margin.

Lemma continuity_of_ramp gamma x t : is_continuous gamma t -> is_continuous x t -> gamma t > 0 ->
  is_continuous (fun u => ramp (gamma u) (x u)) t.
Proof. intros. apply continuity_of_min; [| apply continuity_of_max |]; continuously. Qed.
Lemma slope_ramp gamma x t a b : has_slope gamma t a -> has_slope x t b -> gamma t > 0 /\ x t <> 0 /\ x t <> gamma t ->
  has_slope (fun u => ramp (gamma u) (x u)) t
    ((If 0 < x t < gamma t then x t / gamma t ^ 2 else 0) * a + (If 0 < x t < gamma t then - 1 / gamma t else 0) * b).
Proof.
  intros G X (P & ? & ?). pose proof (slope_continuous _ _ _ G) as CG. pose proof (slope_continuous _ _ _ X).
  eapply slope_nearby. exact (nearby_above gamma t 0 CG P). intros u. apply fact_ramp.
  eapply slope_equal. apply slope_if; intros. 2: apply slope_fixed. 2: apply slope_if; intros. 3: apply slope_fixed.
  - apply steady_le; continuously.
  - apply steady_ge; continuously.
  - instantiate (1 := x t / gamma t ^ 2 * a - 1 / gamma t * b). chain_rule.
  - in_each_case.
Qed.

(* F is continuous at v = 0 too, as it is within a multiple of sqrt v of the ramp. *)
Lemma tail_near_hinge z : 0 <= z * Phi z + phi z - Rmax 0 z <= 1.
Proof.
  generalize (fact_gaussian_tail z), (fact_gaussian_tail (- z)), (fact_phi z), (sign_Phi z).
  replace (Phi (- z)) with (1 - Phi z) by (generalize (Phi_symmetric z); lra). rewrite phi_even.
  unfold Rmax. destruct Rle_dec; nra.
Qed.
Lemma F_near_ramp gamma nu v : gamma > 0 ->
  ramp gamma nu - sqrt v / gamma <= F gamma nu v <= ramp gamma nu + sqrt v / gamma.
Proof.
  intros G. destruct (Rlt_dec 0 v) as [V | ?].
  2: { unfold F. rewrite if_not, sqrt_neg_0; lra. }
  pose proof (sqrt_lt_R0 _ V). assert (S : 0 < sqrt v / gamma) by now apply Rdiv_lt_0_compat.
  rewrite F_spread by trivial. generalize (tail_near_hinge (z0 nu v)), (tail_near_hinge (z1 gamma nu v)).
  replace (ramp gamma nu) with (sqrt v / gamma * (Rmax 0 (z1 gamma nu v) - Rmax 0 (z0 nu v))). nra.
  rewrite Rmult_minus_distr_l, <- 2 RmaxRmult, Rmult_0_r by lra.
  replace (_ * z1 gamma nu v) with (1 - nu / gamma) by (field; lra). replace (_ * z0 nu v) with (- (nu / gamma)) by (field; lra).
  unfold ramp, Rmax. do 2 destruct (Rle_dec 0); in_each_case.
Qed.
Lemma continuity_of_F gamma nu v t : is_continuous gamma t -> is_continuous nu t -> is_continuous v t ->
  gamma t > 0 /\ v t >= 0 -> is_continuous (fun u => F (gamma u) (nu u) (v u)) t.
Proof.
  intros G N V [P [? | Z]]. now apply continuity_inside. pose proof (continuity_of_ramp gamma nu t G N P).
  eapply continuity_between. 4: apply (nearby_weaker _ _ _ (nearby_above gamma t 0 G P)); intros u; apply F_near_ramp.
  all: continuously. rewrite Z, sqrt_0. lra.
Qed.

(* Eq. 15, without a square root. *)
Lemma at_radius gamma d sigma q : sigma > 0 -> q > 0 -> sigma^2 * q^2 > 0 /\ sqrt (sigma^2 * q^2) = sigma * q /\
  (gamma - d * q) / (sigma * q) = (gamma / q - d) / sigma /\ - (d * q) / (sigma * q) = - d / sigma.
Proof.
  intros. rewrite <- Rpow_mult_distr. repeat split; try (field; lra). apply pow_lt. nra. apply sqrt_pow2. nra.
Qed.
Ltac along_the_ray gamma d sigma q :=
  destruct (at_radius gamma d sigma q) as (? & root & high & low); trivial; closed_forms; rewrite root, high, low.
Lemma radial_slope_plain gamma d sigma q : gamma > 0 /\ sigma > 0 /\ q > 0 -> radial_slope gamma d sigma q =
  (d * (Phi ((gamma / q - d) / sigma) - Phi (- d / sigma)) - sigma * (phi ((gamma / q - d) / sigma) - phi (- d / sigma))) / gamma.
Proof. intros (? & ? & ?). along_the_ray gamma d sigma q. field. lra. Qed.

Section Ray.
Variables (gamma d sigma q : R -> R) (t : R).
Let inside u := gamma u > 0 /\ sigma u > 0 /\ q u > 0.
Local Notation along := (fun u => radial_slope (gamma u) (d u) (sigma u) (q u)).
Local Notation high := ((gamma t / q t - d t) / sigma t).
Local Notation there f := (f (gamma t) (d t * q t) (sigma t ^ 2 * q t ^ 2)).

Lemma stays_on_the_ray : is_continuous gamma t -> is_continuous sigma t -> is_continuous q t -> inside t -> nearby inside t.
Proof. intros ? ? ? (? & ? & ?). repeat apply nearby_both; now apply nearby_above. Qed.
Lemma continuity_of_radial_slope :
  is_continuous gamma t -> is_continuous d t -> is_continuous sigma t -> is_continuous q t -> inside t -> is_continuous along t.
Proof.
  intros G D S Q I. eapply continuity_nearby. exact (stays_on_the_ray G S Q I). intros u. apply radial_slope_plain.
  destruct I as (? & ? & ?). continuously.
Qed.
Lemma slope_radial_slope a b c e :
  has_slope gamma t a -> has_slope d t b -> has_slope sigma t c -> has_slope q t e -> inside t -> has_slope along t
  ((phi high / (sigma t * q t ^ 2) - along t / gamma t) * a + (there p / gamma t - phi high / (sigma t * q t)) * b
   + (- 2 * sigma t * q t * there dF_dv - (gamma t / q t - d t) * phi high / (sigma t ^ 2 * q t)) * c
   + - gamma t * phi high / (sigma t * q t ^ 3) * e).
Proof.
  intros G D S Q I. eapply slope_nearby. apply stays_on_the_ray; eauto using slope_continuous. intros u. apply radial_slope_plain.
  destruct I as (? & ? & ?). cbv beta. along_the_ray (gamma t) (d t) (sigma t) (q t).
  differentiate. unfold Rdiv, Rminus. field. lra.
Qed.
End Ray.
