(* The fixed facts of the ramp and of F: the closed form of eq. 4, Lemma 1, and eq. 15. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Library Statements.

Lemma closed_ramp gamma t : gamma > 0 -> ramp gamma t = Rmin 1 (Rmax 0 (1 - t / gamma)). Proof. reflexivity. Qed.
Lemma fact_ramp gamma t : gamma > 0 -> ramp gamma t = (If t <= 0 then 1 else If t >= gamma then 0 else 1 - t / gamma).
Proof.
  intros. assert (t / gamma * gamma = t) by (field; lra). unfold ramp, choice. set (u := t / gamma) in *.
  unfold Rmin, Rmax. destruct (Rle_dec 0 (1 - u)), Rle_dec; repeat destruct ClassicalDedekindReals.sig_not_dec; nra.
Qed.

Lemma closed_p gamma nu v : gamma > 0 /\ v > 0 -> p gamma nu v = Phi ((gamma - nu) / sqrt v) - Phi (- nu / sqrt v).
Proof. reflexivity. Qed.

(* Eq. 4. An antiderivative of Phi z is z * Phi z + phi z. *)
Notation F_closed_form gamma nu v := (sqrt v / gamma *
  ((gamma - nu) / sqrt v * Phi ((gamma - nu) / sqrt v) + phi ((gamma - nu) / sqrt v)
   - - nu / sqrt v * Phi (- nu / sqrt v) - phi (- nu / sqrt v))) (only parsing).

Lemma F_spread gamma nu v : gamma > 0 -> v > 0 -> F gamma nu v = F_closed_form gamma nu v.
Proof.
  intros G V. pose proof (sqrt_lt_R0 v V). unfold F, RInt. rewrite fact_then by trivial.
  pose (A t := (t - nu) * Phi ((t - nu) / sqrt v) + sqrt v * phi ((t - nu) / sqrt v)).
  rewrite (is_RInt_unique _ _ _ (A gamma - A 0)).
  - unfold A. rewrite Rminus_0_l. field. lra.
  - apply (is_RInt_derive A); intros t _.
    + unfold A. auto_derive. exact I. unfold Rdiv, Rminus. field. lra.
    + apply (ex_derive_continuous (fun t => Phi ((t - nu) / sqrt v))). now auto_derive.
Qed.
Lemma fact_zero_variance gamma nu : gamma > 0 -> F gamma nu 0 = ramp gamma nu. Proof. intros. apply if_not. lra. Qed.
Lemma closed_F gamma nu v : gamma > 0 /\ v >= 0 -> F gamma nu v = If v > 0 then F_closed_form gamma nu v else ramp gamma nu.
Proof.
  intros [G [V | ->]].
  - rewrite fact_then by trivial. now apply F_spread.
  - rewrite if_not by lra. now apply fact_zero_variance.
Qed.

(* Lemma 1, along any path of the mean and the variance. *)
Lemma F_derive_along gamma (nu v : R -> R) t : ex_derive nu t -> ex_derive v t -> gamma > 0 -> v t > 0 ->
  is_derive (fun t => F gamma (nu t) (v t)) t
    (- p gamma (nu t) (v t) / gamma * Derive nu t
     + (phi ((gamma - nu t) / sqrt (v t)) - phi (- nu t / sqrt (v t))) / (2 * gamma * sqrt (v t)) * Derive v t).
Proof.
  intros Dnu Dv G V. pose proof (sqrt_lt_R0 _ V).
  apply (is_derive_ext_loc (fun t => F_closed_form gamma (nu t) (v t))).
  - apply (filter_imp (fun t => 0 < v t)). intros; now rewrite F_spread.
    now apply (ex_derive_continuous v t Dv (fun w => 0 < w)), open_gt.
  - auto_derive. repeat split; trivial; lra.
    change (fun x => nu x) with nu. change (fun x => v x) with v. unfold p, Rdiv, Rminus. field. lra.
Qed.

Lemma closed_dF_dnu gamma nu v : gamma > 0 /\ v > 0 -> dF_dnu gamma nu v = - p gamma nu v / gamma.
Proof.
  intros [G V]. unfold dF_dnu.
  erewrite is_derive_unique by (apply (F_derive_along gamma (fun nu => nu) (fun _ => v)); trivial; now auto_derive).
  rewrite Derive_id, Derive_const. ring.
Qed.
Lemma closed_dF_dv gamma nu v : gamma > 0 /\ v > 0 ->
  dF_dv gamma nu v = (phi ((gamma - nu) / sqrt v) - phi (- nu / sqrt v)) / (2 * gamma * sqrt v).
Proof.
  intros [G V]. unfold dF_dv.
  erewrite is_derive_unique by (apply (F_derive_along gamma (fun _ => nu) (fun v => v)); trivial; now auto_derive).
  rewrite Derive_id, Derive_const. ring.
Qed.

Lemma F_chain_rule gamma (nu v : R -> R) t a b : is_derive nu t a -> is_derive v t b -> gamma > 0 -> v t > 0 ->
  is_derive (fun t => F gamma (nu t) (v t)) t (dF_dnu gamma (nu t) (v t) * a + dF_dv gamma (nu t) (v t) * b).
Proof.
  intros A B G V. rewrite closed_dF_dnu, closed_dF_dv, <- (is_derive_unique _ _ _ A), <- (is_derive_unique _ _ _ B) by now split.
  apply F_derive_along; trivial; eexists; eassumption.
Qed.
Lemma F_derive_nu gamma nu v : gamma > 0 -> v > 0 -> is_derive (fun nu => F gamma nu v) nu (dF_dnu gamma nu v).
Proof. intros. apply Derive_correct. eexists. apply (F_derive_along gamma (fun nu => nu) (fun _ => v)); trivial; now auto_derive. Qed.
Lemma F_derive_v gamma nu v : gamma > 0 -> v > 0 -> is_derive (fun v => F gamma nu v) v (dF_dv gamma nu v).
Proof. intros. apply Derive_correct. eexists. apply (F_derive_along gamma (fun _ => nu) (fun v => v)); trivial; now auto_derive. Qed.

(* Eq. 15 *)
Lemma closed_radial_slope gamma d sigma q : gamma > 0 /\ sigma > 0 /\ q > 0 ->
  radial_slope gamma d sigma q
  = d * p gamma (d * q) (sigma^2 * q^2) / gamma - 2 * sigma^2 * q * dF_dv gamma (d * q) (sigma^2 * q^2).
Proof.
  intros (G & S & Q). assert (sigma^2 * q^2 > 0) by (apply Rmult_lt_0_compat; nra). unfold radial_slope.
  erewrite is_derive_unique
    by (apply (F_chain_rule gamma (fun q => d * q) (fun q => sigma^2 * q^2) q d (2 * sigma^2 * q)); trivial; auto_derive; trivial; ring).
  rewrite closed_dF_dnu by now split. field. lra.
Qed.

(* As in Library.v: a statement is compared with its proof without unfolding these. *)
Strategy 100 [ramp F p dF_dnu dF_dv radial_slope].
