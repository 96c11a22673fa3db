(* Continuity of each operation, the mean value theorem, and the values of derivatives and integrals. *)
From Coquelicot Require Import Coquelicot.
From Coq Require Import FunctionalExtensionality.
From Rampcert Require Import Signs Groundwork Elementary Values Slopes.

Lemma continuity_of_fixed c t : is_continuous (fun _ => c) t. Proof. apply continuous_const. Qed.
Lemma continuity_of_variable t : is_continuous (fun u => u) t. Proof. apply continuous_id. Qed.
Lemma continuity_after f t {g a} : is_continuous f t -> has_slope g (f t) a -> is_continuous (fun u => g (f u)) t.
Proof. intros F G%slope_continuous. now apply (continuous_comp f g). Qed.
Lemma continuity_nearby c f g t : nearby c t -> (forall u, c u -> f u = g u) -> is_continuous g t -> is_continuous f t.
Proof. intros C E. apply continuous_ext_loc, (nearby_weaker c _ _ C). intros. symmetry. auto. Qed.
Lemma continuity_between (f g h : R -> R) t : is_continuous f t -> is_continuous h t -> f t = h t ->
  nearby (fun u => f u <= g u <= h u) t -> is_continuous g t.
Proof.
  intros F H E B. pose proof (locally_singleton _ _ B) as T. cbv beta in T.
  apply (filterlim_le_le f g h (g t) B); [replace (g t) with (f t) by lra | replace (g t) with (h t) by lra]; trivial.
Qed.

Section One_argument.
Variables (f : R -> R) (t : R).
Context (F : is_continuous f t).
Lemma continuity_of_opposite : True -> is_continuous (fun u => - f u) t. Proof. intros. now apply (continuous_opp f). Qed.
Lemma continuity_of_ratio c : is_continuous (fun u => f u / c) t.
Proof. exact (continuity_after f t F (slope_ratio _ _ _ (slope_variable _) c)). Qed.
Lemma continuity_of_whole_power n : is_continuous (fun u => f u ^ n) t.
Proof. exact (continuity_after f t F (slope_whole_power _ _ _ (slope_variable _) n)). Qed.
Lemma continuity_of_sqrt : f t >= 0 -> is_continuous (fun u => sqrt (f u)) t.
Proof. intros. now apply continuous_sqrt_comp. Qed.
Lemma continuity_of_abs : True -> is_continuous (fun u => Rabs (f u)) t. Proof. intros. now apply continuous_Rabs_comp. Qed.
End One_argument.

Section Two_arguments.
Variables (f g : R -> R) (t : R).
Hypotheses (F : is_continuous f t) (G : is_continuous g t).
Lemma continuity_of_sum : True -> is_continuous (fun u => f u + g u) t. Proof. intros. now apply (continuous_plus f g). Qed.
Lemma continuity_of_difference : True -> is_continuous (fun u => f u - g u) t.
Proof. intros. now apply (continuous_minus f g). Qed.
Lemma continuity_of_product : True -> is_continuous (fun u => f u * g u) t.
Proof. intros. now apply (continuous_mult f g). Qed.
Lemma continuity_of_quotient : g t <> 0 -> is_continuous (fun u => f u / g u) t.
Proof. intros. apply (continuous_mult f (fun u => / g u)); trivial. now apply continuous_Rinv_comp. Qed.
End Two_arguments.

(* For the library's own formulas. It leaves the side conditions that lra does not prove. *)
Ltac continuously := cbv beta; first [assumption | apply continuity_of_fixed | lazymatch goal with
  | |- is_continuous (fun u => _ + _) _ => apply continuity_of_sum; continuously
  | |- is_continuous (fun u => _ - _) _ => apply continuity_of_difference; continuously
  | |- is_continuous (fun u => _ * _) _ => apply continuity_of_product; continuously
  | |- is_continuous (fun u => _ / _) _ => apply continuity_of_quotient; continuously
  | |- is_continuous (fun u => - _) _ => apply continuity_of_opposite; continuously
  | |- is_continuous (fun u => _ ^ _) _ => apply continuity_of_whole_power; continuously
  | |- is_continuous (fun u => sqrt _) _ => apply continuity_of_sqrt; continuously
  | |- is_continuous (fun u => Rabs _) _ => apply continuity_of_abs; continuously
  | |- is_continuous (fun u => ?g (@?f u)) ?t =>
      try (eapply (@continuity_after f t g); [continuously | unfold has_slope; auto_derive; [try lra | reflexivity]])
  | |- _ => try lra end].

Lemma continuity_equal f g t : (forall u, f u = g u) -> is_continuous g t -> is_continuous f t.
Proof. now intros ->%functional_extensionality. Qed.
Lemma continuity_of_min f g t : is_continuous f t -> is_continuous g t -> True -> is_continuous (fun u => Rmin (f u) (g u)) t.
Proof. intros. eapply continuity_equal. intros; now apply closed_min. continuously. Qed.
Lemma continuity_of_max f g t : is_continuous f t -> is_continuous g t -> True -> is_continuous (fun u => Rmax (f u) (g u)) t.
Proof. intros. eapply continuity_equal. intros; now apply closed_max. continuously. Qed.

(* By the formula for half the angle, which holds at the ends too. *)
Lemma asin_by_atan x : - 1 <= x <= 1 -> asin x = 2 * atan (x / (1 + sqrt (1 - x²))).
Proof.
  intros B. rewrite <- cos_asin by trivial. rewrite <- (sin_asin x B) at 2. pose proof (asin_bound x). pose proof sign_pi.
  replace (asin x) with (2 * (asin x / 2)) at 2 3 by field. assert (0 < cos (asin x / 2)) by (apply cos_gt_0; lra).
  rewrite sin_2a, cos_2a_cos. replace (_ / (1 + _)) with (tan (asin x / 2)) by (unfold tan; field; nra).
  rewrite atan_tan; lra.
Qed.
Lemma continuity_of_asin f t : is_continuous f t -> - 1 <= f t <= 1 -> is_continuous (fun u => asin (f u)) t.
Proof.
  intros F B. pose (g u := Rmin 1 (Rmax (- 1) (f u))). assert (G : forall u, - 1 <= g u <= 1).
  { intros. unfold g, Rmin, Rmax. destruct (Rle_dec (- 1)), Rle_dec; lra. }
  apply (continuity_equal _ (fun u => 2 * atan (g u / (1 + sqrt (1 - g u * g u))))).
  - intros u. fold (g u)². rewrite <- (asin_by_atan _ (G u)). unfold g, Rmin, Rmax.
    destruct (Rle_dec (- 1)), Rle_dec; trivial; unfold asin; repeat destruct Rle_dec; lra.
  - assert (is_continuous g t) by (apply continuity_of_min; [| apply continuity_of_max |]; continuously).
    pose proof (G t). pose proof (sqrt_pos (1 - g t * g t)). clearbody g. continuously. nra.
Qed.

(* A power tends to 0 with its base, whatever the sign of that, while the exponent stays positive. *)
Lemma power_of_minus_one y : - 1 <= power (- 1) y <= 1.
Proof.
  apply Rabs_le_between. destruct (classic (integer y)) as [[k ->]%whole_is | ?].
  - rewrite power_integer. destruct k; simpl; rewrite ?Rabs_inv, ?pow_1_abs, ?Rabs_R1; lra.
  - unfold power. rewrite 2 if_not, Rabs_R0; trivial; lra.
Qed.
Lemma power_small x y c e : 0 < c < y -> 0 < e -> Rabs x < 1 -> Rabs x < exp (ln e / c) -> - e < power x y < e.
Proof.
  intros C E. assert (P : forall x, 0 < x -> x < 1 -> x < exp (ln e / c) -> 0 < power x y < e).
  { intros z Z L1%ln_increasing L2%ln_increasing; trivial. rewrite ln_1 in L1. rewrite ln_exp in L2.
    rewrite power_positive, <- (exp_ln e) by trivial. split. apply exp_pos. apply exp_increasing.
    apply Rlt_div_r in L2; nra. }
  intros ?%Rabs_def2 ?%Rabs_def2. destruct (Rtotal_order x 0) as [N | [-> | ?]].
  - rewrite power_of_negative by trivial. pose proof (power_of_minus_one y). assert (0 < power (- x) y < e) by (apply P; lra). nra.
  - rewrite power_of_zero; lra.
  - generalize (P x). lra.
Qed.
Lemma continuity_of_power f g t : is_continuous f t -> is_continuous g t -> f t > 0 \/ f t >= 0 /\ g t > 0 ->
  is_continuous (fun u => power (f u) (g u)) t.
Proof.
  intros F G D. assert (f t > 0 \/ f t = 0 /\ g t > 0) as [P | [Z P]] by lra.
  - eapply continuity_nearby. exact (nearby_above f t 0 F P). intros u. apply power_positive. continuously.
  - apply filterlim_locally. intros e. pose proof (continuity_of_abs f t F I) as A. pose proof (exp_pos (ln e / (g t / 2))).
    eapply nearby_weaker. apply nearby_both; [apply (nearby_above g t (g t / 2) G) | apply nearby_both];
      [| apply (nearby_below _ t 1 A) | apply (nearby_below _ t (exp (ln e / (g t / 2))) A)]; rewrite ?Z, ?Rabs_R0; lra.
    intros u (? & ? & ?). rewrite Z, power_of_zero by trivial. change (Rabs (power (f u) (g u) - 0) < e).
    rewrite Rminus_0_r. apply Rabs_lt_between, (power_small _ _ (g t / 2)); trivial. lra. apply cond_pos.
Qed.
Lemma continuity_of_fixed_power f t : is_continuous f t -> forall y, f t <> 0 \/ y > 0 -> is_continuous (fun u => power (f u) y) t.
Proof.
  intros F y D. destruct (Req_dec (f t) 0) as [Z | N].
  - apply continuity_of_power; continuously.
  - exact (continuity_after f t F (slope_fixed_power _ _ _ (slope_variable _) y N)).
Qed.

(* The rule mean_value. The rest of the proof, which has the new point, reaches the goal. *)
Notation at_a_mean_point g s a b goal :=
  (forall t, a <= t /\ t <= b -> (a < b -> a < t /\ t < b) -> g b - g a = s t * (b - a) -> goal) (only parsing).
Lemma mean_value_inside (g s : R -> R) a b (goal : Prop) : a <= b ->
  (forall t, a <= t /\ t <= b -> is_continuous g t) ->
  (forall t, a <= t /\ t <= b -> (a < b -> a < t /\ t < b) -> has_slope g t (s t)) -> at_a_mean_point g s a b goal -> goal.
Proof.
  intros [L | <-] C D rest. 2: apply (rest a); lra.
  assert (D' : forall t, a < t < b -> derivable_pt_lim g t (s t)) by (intros; apply is_derive_Reals, D; lra).
  destruct (MVT g id a b (fun t T => exist _ (s t) (D' t T)) (fun t _ => derivable_pt_id t) L) as (t & T & E).
  - intros. now apply continuity_pt_filterlim, C.
  - intros. apply derivable_continuous_pt, derivable_pt_id.
  - rewrite derive_pt_id in E. unfold id in E. simpl in E. apply (rest t); lra.
Qed.
Lemma mean_value (g s : R -> R) a b (goal : Prop) : a <= b ->
  (forall t, a <= t /\ t <= b -> has_slope g t (s t)) -> at_a_mean_point g s a b goal -> goal.
Proof. intros L D. apply mean_value_inside; eauto using slope_continuous. Qed.

(* The value of a derivative, and that of an integral. The function as it is stated is f; the kernel has g. *)
Lemma derivative_is f t a : has_slope f t a -> Derive f t = a. Proof. apply is_derive_unique. Qed.
Lemma integral_is (f g primitive s : R -> R) a b : (forall t, f t = g t) -> (forall t, is_continuous g t) ->
  (forall t, has_slope primitive t (s t)) -> (forall t, s t = g t) -> RInt f a b = primitive b - primitive a.
Proof.
  intros ->%functional_extensionality C D ->%functional_extensionality.
  apply is_RInt_unique, (is_RInt_derive primitive g); intros. apply D. apply C.
Qed.

(* A formula as it is stated is the same as the kernel's, if each part is so where it is reached. *)
Lemma same_limit f g : (forall t, f t = g t) -> limit f = limit g. Proof. now intros ->%functional_extensionality. Qed.
Lemma same_converges f g : (forall t, f t = g t) -> converges f <-> converges g.
Proof. now intros ->%functional_extensionality. Qed.
Lemma same_if (c d : Prop) x y z w : (c <-> d) -> (d -> x = y) -> (~ d -> z = w) -> (If c then x else z) = (If d then y else w).
Proof. unfold choice. do 2 destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.
Lemma same_not (a b : Prop) : (a <-> b) -> (~ a <-> ~ b). Proof. tauto. Qed.
Lemma same_and (a b c d : Prop) : (a <-> b) -> (b -> c <-> d) -> (a /\ c <-> b /\ d). Proof. tauto. Qed.
Lemma same_or (a b c d : Prop) : (a <-> b) -> (~ b -> c <-> d) -> (a \/ c <-> b \/ d). Proof. tauto. Qed.
Lemma same_implies (a b c d : Prop) : (a <-> b) -> (b -> c <-> d) -> ((a -> c) <-> (b -> d)). Proof. tauto. Qed.
Lemma same_iff (a b c d : Prop) : (a <-> b) -> (True -> c <-> d) -> ((a <-> c) <-> (b <-> d)). Proof. tauto. Qed.
