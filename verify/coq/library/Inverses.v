(* The fixed facts of the normal quantile and of Lambert's W. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Groundwork Signs Gauss.

Local Lemma solution_is (P : R -> Prop) x : P x -> (forall y, P y -> ~ x < y /\ ~ y < x) -> solution P = x.
Proof. intros X U. apply (iota_unique (V := R_CompleteNormedModule)); trivial. intros y Y%U. simpl in *. lra. Qed.

(* A function with a derivative takes every value between two of its values. If it rises, its inverse has a derivative. *)
Section Inverse.
  Variables (f f' : R -> R) (a b : R).
  Hypotheses (D : forall u, is_derive f u (f' u)) (L : a < b).

  Local Lemma smooth u : derivable_pt f u. Proof. exists (f' u). apply is_derive_Reals, D. Qed.
  Local Lemma reaches x : f a <= x <= f b -> exists u, a <= u <= b /\ f u = x.
  Proof.
    intros X. destruct (Ranalysis5.f_interv_is_interv f a b x L X) as [u U]; eauto using derivable_continuous_pt, smooth.
  Qed.

  Local Lemma inverse_derive (g : R -> R) z : a < z < b -> (forall u, a < u < b -> 0 < f' u) ->
    (forall u, a <= u <= b -> g (f u) = u) -> is_derive g (f z) (1 / f' z).
  Proof.
    intros Z P G.
    assert (I : forall u v, a <= u -> u < v -> v <= b -> f u < f v).
    { intros. apply (rises f f'); auto. intros. apply P. lra. }
    assert (X : f a < f z < f b) by (split; apply I; lra).
    assert (Back : forall x, f a <= x <= f b -> f (g x) = x /\ a <= g x <= b) by (intros x (u & U & <-)%reaches; now rewrite G).
    assert (Between : g (f a) <= g (f z) <= g (f b)) by (rewrite !G; lra).
    assert (E : f' z = derive_pt f (g (f z)) (smooth _)) by (rewrite G by lra; symmetry; apply derive_pt_eq_0, is_derive_Reals, D).
    rewrite E. apply is_derive_Reals.
    apply (Ranalysis5.derivable_pt_lim_recip_interv f g (f a) (f b) (f z) (fun u _ => smooth u)); trivial; try lra.
    - apply (Ranalysis5.continuity_pt_recip_interv f g a b); auto using derivable_continuous_pt, smooth; intros; now apply Back.
    - intros. now apply Back.
    - rewrite <- E. now apply Rgt_not_eq, P.
  Qed.
End Inverse.

(* Phi_inv *)
Lemma Phi_inv_Phi z : Phi_inv (Phi z) = z.
Proof. apply solution_is; trivial. intros y. generalize (Phi_increasing y z), (Phi_increasing z y). lra. Qed.
Local Lemma Phi_small x : 0 < x < 1 -> exists z, z < 0 /\ Phi z <= x.
Proof.
  intros X. exists (- (2 / x)). assert (2 / x * x = 2) by (field; lra). set (u := 2 / x) in *.
  assert (2 < u) by nra. generalize (Phi_tail (- u)), (sign_Phi (- u)). intros T S. split. lra.
  assert (Phi (- u) * u * u <= 2) by lra. assert (Phi (- u) * u <= 2) by nra. nra.
Qed.
Lemma fact_Phi_inv x : 0 < x < 1 -> Phi (Phi_inv x) = x.
Proof.
  intros X. destruct (Phi_small x X) as [a A], (Phi_small (1 - x)) as [b B]. lra.
  destruct (reaches Phi phi a (- b) Phi_derive) with (x := x) as (z & _ & <-). lra.
  - generalize (Phi_symmetric b). lra.
  - now rewrite Phi_inv_Phi.
Qed.
Lemma pair_Phi_inv x y : (0 < x /\ x < y /\ y < 1 -> Phi_inv x < Phi_inv y) /\ (0 < x < 1 /\ x + y = 1 -> Phi_inv x = - Phi_inv y).
Proof.
  generalize (fact_Phi_inv x), (fact_Phi_inv y). intros X Y. split; intros H.
  - destruct (Rtotal_order (Phi_inv x) (Phi_inv y)) as [L | [E%(f_equal Phi) | L%Phi_increasing]]; lra.
  - rewrite <- (Phi_inv_Phi (- _)). f_equal. generalize (Phi_symmetric (Phi_inv y)). lra.
Qed.
Lemma Phi_inv_between a x b : Phi a < x < Phi b -> a < Phi_inv x < b.
Proof.
  intros. pose proof (sign_Phi a). pose proof (sign_Phi b).
  rewrite <- (Phi_inv_Phi a), <- (Phi_inv_Phi b). split; apply pair_Phi_inv; lra.
Qed.
Lemma Phi_inv_derive x : 0 < x < 1 -> is_derive Phi_inv x (1 / phi (Phi_inv x)).
Proof.
  intros E%fact_Phi_inv. set (z := Phi_inv x) in *. rewrite <- E.
  apply (inverse_derive Phi phi (z - 1) (z + 1) Phi_derive); try lra; intros. apply sign_phi. apply Phi_inv_Phi.
Qed.

(* lambertw *)
Local Lemma product_derive w : is_derive (fun w => w * exp w) w ((1 + w) * exp w). Proof. auto_derive; trivial; ring. Qed.
Local Lemma product_increasing u w : - 1 <= u < w -> u * exp u < w * exp w.
Proof.
  intros [U L]. apply (rises _ _ u w L (fun t _ => product_derive t)). intros t T. generalize (exp_pos t). nra.
Qed.
Lemma lambertw_product w : w >= - 1 -> w * exp w >= - exp (- 1) /\ lambertw (w * exp w) = w.
Proof.
  intros W. assert (w * exp w >= - exp (- 1)) by (generalize (product_increasing (- 1) w); destruct W as [| ->]; lra).
  split; trivial. unfold lambertw. rewrite fact_then by trivial. apply solution_is. now split.
  intros u. generalize (product_increasing u w), (product_increasing w u). lra.
Qed.
Lemma fact_lambertw_inverse x : x > - 1 -> x * exp x >= - exp (- 1) /\ lambertw (x * exp x) = x.
Proof. intros. apply lambertw_product. lra. Qed.
Lemma fact_lambertw x : (x >= - exp (- 1) -> lambertw x * exp (lambertw x) = x /\ lambertw x >= - 1)
  /\ (x > - exp (- 1) -> lambertw x > - 1).
Proof.
  enough (x >= - exp (- 1) -> lambertw x * exp (lambertw x) = x /\ lambertw x >= - 1) as W.
  { split; trivial. intros X. destruct W as [E [G | G]]; [| | rewrite G in E]; lra. }
  intros X. pose proof (Rle_abs x). pose proof (Rabs_pos x).
  destruct (reaches _ _ (- 1) (Rabs x) product_derive) with (x := x) as (w & W & E). lra.
  - generalize (exp_ineq1_le (Rabs x)). nra.
  - rewrite <- E, (proj2 (lambertw_product w (Rle_ge _ _ (proj1 W)))). lra.
Qed.
Lemma pair_lambertw x y : - exp (- 1) <= x < y -> lambertw x < lambertw y.
Proof.
  generalize (proj1 (fact_lambertw x)), (proj1 (fact_lambertw y)), (product_increasing (lambertw y) (lambertw x)).
  destruct (Req_dec (lambertw x) (lambertw y)) as [-> | N]; lra.
Qed.
Lemma lambertw_between a x b : a >= - 1 -> b >= - 1 -> a * exp a < x < b * exp b -> a < lambertw x < b.
Proof.
  intros A%lambertw_product B%lambertw_product. generalize (pair_lambertw (a * exp a) x), (pair_lambertw x (b * exp b)). lra.
Qed.
Lemma sign_lambertw x : (x > 0 -> lambertw x > 0) /\ (x <= 0 -> lambertw x <= 0) /\ (x = 0 -> lambertw x = 0).
Proof.
  pose proof (exp_pos (- 1)). assert (x >= - exp (- 1) \/ lambertw x = 0) as [X | Z] by apply fact_else.
  - apply fact_lambertw in X as [E _]. pose proof (exp_pos (lambertw x)). repeat split; nra.
  - generalize (proj1 (fact_lambertw x)). rewrite Z. lra.
Qed.
Lemma lambertw_derive x : x > - exp (- 1) -> is_derive lambertw x (exp (- lambertw x) / (1 + lambertw x)).
Proof.
  intros X. assert (lambertw x * exp (lambertw x) = x /\ lambertw x > - 1) as [E W] by (generalize (fact_lambertw x); lra).
  set (w := lambertw x) in *. rewrite <- E.
  replace (exp (- w) / (1 + w)) with (1 / ((1 + w) * exp w)) by (rewrite exp_Ropp; field; generalize (exp_pos w); lra).
  apply (inverse_derive _ _ (- 1) (w + 1) product_derive); try lra; intros u U.
  - generalize (exp_pos u). nra.
  - apply lambertw_product. lra.
Qed.

(* The chain rules, in the form of Slopes.v. *)
Lemma slope_Phi_inv (f : R -> R) t a : is_derive f t a -> 0 < f t < 1 ->
  is_derive (fun u => Phi_inv (f u)) t (1 / phi (Phi_inv (f t)) * a).
Proof. intros F D%Phi_inv_derive. rewrite Rmult_comm. exact (is_derive_comp Phi_inv f t _ a D F). Qed.
Lemma slope_lambertw (f : R -> R) t a : is_derive f t a -> f t > - exp (- 1) ->
  is_derive (fun u => lambertw (f u)) t (exp (- lambertw (f t)) / (1 + lambertw (f t)) * a).
Proof. intros F D%lambertw_derive. rewrite Rmult_comm. exact (is_derive_comp lambertw f t _ a D F). Qed.
