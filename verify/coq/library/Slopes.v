(* The chain rule, for each operation. A function's lemma has the partial derivatives of its record, under the
   record's condition for it to be smooth. *)
From Coquelicot Require Import Coquelicot.
From Rampcert Require Import Signs Elementary Gauss Hyperbolic.

Definition has_slope (f : R -> R) (t a : R) := is_derive f t a.
Definition is_continuous (f : R -> R) (t : R) := continuous f t.
Definition nearby (c : R -> Prop) (t : R) := locally t c.
Definition steady (c : R -> Prop) (t : R) := nearby (fun u => c u <-> c t) t.

Lemma slope_equal f t a b : has_slope f t a -> a = b -> has_slope f t b. Proof. now intros ? <-. Qed.
Lemma slope_continuous f t a : has_slope f t a -> is_continuous f t.
Proof. intros. apply (ex_derive_continuous f). now exists a. Qed.
Lemma nearby_weaker (c d : R -> Prop) t : nearby c t -> (forall u, c u -> d u) -> nearby d t.
Proof. intros C I. exact (filter_imp c d I C). Qed.
Lemma nearby_both c d t : nearby c t -> nearby d t -> nearby (fun u => c u /\ d u) t. Proof. exact (filter_and c d). Qed.
Lemma slope_nearby c f g t a : nearby c t -> (forall u, c u -> f u = g u) -> has_slope g t a -> has_slope f t a.
Proof. intros C E. apply is_derive_ext_loc, (nearby_weaker c _ _ C). intros. symmetry. auto. Qed.

(* Conditions that keep their truth near a point. *)
Lemma nearby_less f g t : is_continuous f t -> is_continuous g t -> f t < g t -> nearby (fun u => f u < g u) t.
Proof.
  intros F G L. apply (nearby_weaker (fun u => 0 < g u - f u)). 2: intros; lra.
  apply (continuous_minus g f t G F (fun y => 0 < y)), open_gt. change (0 < g t - f t). lra.
Qed.
Lemma nearby_above f t c : is_continuous f t -> f t > c -> nearby (fun u => f u > c) t.
Proof. apply (nearby_less (fun _ => c)), continuous_const. Qed.
Lemma nearby_below f t c : is_continuous f t -> f t < c -> nearby (fun u => f u < c) t.
Proof. intros F. apply (nearby_less f (fun _ => c) t F), continuous_const. Qed.
Lemma nearby_steady c t : steady c t -> c t -> nearby c t.
Proof. intros S C. apply (nearby_weaker _ _ _ S). tauto. Qed.

Definition is_comparison (r : R -> R -> Prop) := forall x y a b, x < y /\ a < b \/ y < x /\ b < a -> r x y <-> r a b.
Lemma steady_comparison r f g t : is_comparison r -> is_continuous f t -> is_continuous g t -> f t <> g t ->
  steady (fun u => r (f u) (g u)) t.
Proof.
  intros C F G [L | L]%Rdichotomy.
  - apply (nearby_weaker _ _ _ (nearby_less f g t F G L)). auto.
  - apply (nearby_weaker _ _ _ (nearby_less g f t G F L)). auto.
Qed.
Notation steady_by r := (fun f g t => steady_comparison r f g t ltac:(red; intros; lra)) (only parsing).
Definition steady_lt := steady_by Rlt. Definition steady_le := steady_by Rle. Definition steady_eq := steady_by (@eq R).
Definition steady_gt := steady_by Rgt. Definition steady_ge := steady_by Rge.
Definition steady_ne := steady_by (fun x y : R => x <> y).
Lemma steady_fixed (c : Prop) t : steady (fun _ => c) t. Proof. unfold steady, nearby. now apply filter_forall. Qed.
Lemma steady_not c t : steady c t -> steady (fun u => ~ c u) t.
Proof. intros C. apply (nearby_weaker _ _ _ C). tauto. Qed.

Section Connectives.
Variables (c d : R -> Prop) (t : R).
Ltac joined := intros C D; destruct (classic (c t)); first
  [apply (nearby_weaker _ _ _ C); tauto | apply (nearby_weaker _ _ _ (nearby_both _ _ _ C (D ltac:(trivial)))); tauto].
Lemma steady_and : steady c t -> (c t -> steady d t) -> steady (fun u => c u /\ d u) t. Proof. joined. Qed.
Lemma steady_or : steady c t -> (~ c t -> steady d t) -> steady (fun u => c u \/ d u) t. Proof. joined. Qed.
Lemma steady_implies : steady c t -> (c t -> steady d t) -> steady (fun u => c u -> d u) t. Proof. joined. Qed.
Lemma steady_iff : steady c t -> (True -> steady d t) -> steady (fun u => c u <-> d u) t. Proof. joined. Qed.
End Connectives.

(* By Coquelicot's differentiator, where the slopes of the arguments are hypotheses. *)
Ltac given_slopes := repeat match goal with H : is_derive ?f ?t ?a |- context [Derive.Derive ?g ?t] =>
  replace (Derive.Derive g t) with a by (symmetry; exact (is_derive_unique f t a H)) end.
Ltac differentiate :=
  unfold has_slope in *; intros; auto_derive; [repeat split; try (eexists; eassumption); try lra | given_slopes].
Ltac chain_rule := differentiate; try field; repeat split; try lra.

Lemma slope_fixed c t : has_slope (fun _ => c) t 0. Proof. chain_rule. Qed.
Lemma slope_variable t : has_slope (fun u => u) t 1. Proof. chain_rule. Qed.

Lemma slope_if c f g t a b : steady c t -> (c t -> has_slope f t a) -> (~ c t -> has_slope g t b) ->
  has_slope (fun u => If c u then f u else g u) t (If c t then a else b).
Proof.
  intros C F G. destruct (classic (c t)); [rewrite fact_then by trivial | rewrite if_not by trivial].
  - apply (slope_nearby _ _ f _ _ C); auto. intros. apply fact_then. tauto.
  - apply (slope_nearby _ _ g _ _ C); auto. intros. apply if_not. tauto.
Qed.

Section Two_arguments.
Variables (f g : R -> R) (t a b : R).
Hypotheses (F : has_slope f t a) (G : has_slope g t b).
Lemma slope_sum : True -> has_slope (fun u => f u + g u) t (1 * a + 1 * b). Proof. chain_rule. Qed.
Lemma slope_difference : True -> has_slope (fun u => f u - g u) t (1 * a + - 1 * b). Proof. chain_rule. Qed.
Lemma slope_product : True -> has_slope (fun u => f u * g u) t (g t * a + f t * b). Proof. chain_rule. Qed.
Lemma slope_quotient : g t <> 0 -> has_slope (fun u => f u / g u) t (1 / g t * a + - (f t / g t) / g t * b).
Proof. chain_rule. Qed.
Lemma slope_power : f t > 0 ->
  has_slope (fun u => power (f u) (g u)) t (g t * power (f t) (g t - 1) * a + power (f t) (g t) * ln (f t) * b).
Proof.
  intros P. eapply slope_nearby. exact (nearby_above f t 0 (slope_continuous _ _ _ F) P).
  { intros u. apply power_positive. }
  rewrite !power_positive, Rmult_minus_distr_r, Rmult_1_l by trivial. unfold Rminus. rewrite exp_plus, exp_Ropp, exp_ln by trivial.
  chain_rule.
Qed.

Lemma slope_off_kink h (p q : R) : f t <> g t ->
  (forall u, f u < g u -> h u = p * f u + q * g u) -> (forall u, g u < f u -> h u = q * f u + p * g u) ->
  has_slope h t (If f t < g t then p * a + q * b else q * a + p * b).
Proof.
  pose proof (slope_continuous _ _ _ F). pose proof (slope_continuous _ _ _ G). intros [L | L]%Rdichotomy Below Above.
  - rewrite fact_then by trivial. eapply slope_nearby. 2: exact Below. now apply nearby_less. chain_rule.
  - rewrite if_not by lra. eapply slope_nearby. 2: exact Above. now apply nearby_less. chain_rule.
Qed.
End Two_arguments.

Ltac in_each_case := intros; unfold choice, Rmin, Rmax, Rabs; repeat destruct ClassicalDedekindReals.sig_not_dec;
  repeat destruct Rle_dec; repeat destruct Rcase_abs; lra.
Lemma slope_min f g t a b : has_slope f t a -> has_slope g t b -> f t <> g t ->
  has_slope (fun u => Rmin (f u) (g u)) t ((If f t <= g t then 1 else 0) * a + (If f t <= g t then 0 else 1) * b).
Proof. intros F G N. eapply slope_equal. apply (slope_off_kink f g t a b F G _ 1 0 N). all: in_each_case. Qed.
Lemma slope_max f g t a b : has_slope f t a -> has_slope g t b -> f t <> g t ->
  has_slope (fun u => Rmax (f u) (g u)) t ((If f t >= g t then 1 else 0) * a + (If f t >= g t then 0 else 1) * b).
Proof. intros F G N. eapply slope_equal. apply (slope_off_kink f g t a b F G _ 0 1 N). all: in_each_case. Qed.

Section One_argument.
Variables (f : R -> R) (t a : R).
Context (F : has_slope f t a).
Let C := slope_continuous f t a F.

Lemma slope_opposite : True -> has_slope (fun u => - f u) t (- 1 * a). Proof. chain_rule. Qed.
Lemma slope_ratio c : has_slope (fun u => f u / c) t (1 / c * a). Proof. differentiate. lra. Qed.
Lemma slope_whole_power n : has_slope (fun u => f u ^ n) t (IZR (Z.of_nat n) * f t ^ pred n * a).
Proof. rewrite <- INR_IZR_INZ. chain_rule. Qed.
Lemma slope_exp : True -> has_slope (fun u => exp (f u)) t (exp (f t) * a). Proof. chain_rule. Qed.
Lemma slope_sqrt : f t > 0 -> has_slope (fun u => sqrt (f u)) t (1 / (2 * sqrt (f t)) * a).
Proof. intros P. pose proof (sqrt_lt_R0 _ P). chain_rule. Qed.
Lemma slope_log : f t > 0 -> has_slope (fun u => ln (f u)) t (1 / f t * a). Proof. chain_rule. Qed.
Lemma slope_log2 : f t > 0 -> has_slope (fun u => log2 (f u)) t (1 / (f t * ln 2) * a).
Proof. pose proof (fact_log 2). unfold log2. chain_rule. Qed.
Lemma slope_log10 : f t > 0 -> has_slope (fun u => log10 (f u)) t (1 / (f t * ln 10) * a).
Proof. pose proof (fact_log 10). unfold log10. chain_rule. Qed.
Lemma slope_abs : f t <> 0 -> has_slope (fun u => Rabs (f u)) t ((If f t >= 0 then 1 else - 1) * a).
Proof.
  intros N. eapply slope_equal. apply (slope_off_kink f _ t a 0 F (slope_fixed 0 t) _ (- 1) 1 N). all: in_each_case.
Qed.
Lemma slope_floor : floor (f t) <> f t -> has_slope (fun u => floor (f u)) t (0 * a).
Proof.
  intros N. pose proof (floor_near (f t)). rewrite Rmult_0_l. eapply slope_nearby. 3: apply (slope_fixed (floor (f t))).
  - apply nearby_both. apply (nearby_above f t (floor (f t)) C). lra. apply (nearby_below f t (floor (f t) + 1) C). lra.
  - intros u. generalize (floor_near (f u)), (pair_floor (f u) (f t)), (pair_floor (f t) (f u)). cbv beta. lra.
Qed.

Lemma slope_sin : True -> has_slope (fun u => sin (f u)) t (cos (f t) * a). Proof. chain_rule. Qed.
Lemma slope_cos : True -> has_slope (fun u => cos (f u)) t (- sin (f t) * a). Proof. chain_rule. Qed.
Lemma slope_tan : cos (f t) <> 0 -> has_slope (fun u => tan (f u)) t ((1 + tan (f t) ^ 2) * a).
Proof. unfold tan. chain_rule. Qed.
Lemma slope_atan : True -> has_slope (fun u => atan (f u)) t (1 / (1 + f t ^ 2) * a). Proof. chain_rule. nra. Qed.
Lemma slope_asin : - 1 < f t < 1 -> has_slope (fun u => asin (f u)) t (1 / sqrt (1 - f t ^ 2) * a).
Proof.
  intros B. rewrite <- Rsqr_pow2, Rmult_comm. apply (is_derive_comp asin f t _ a); trivial.
  exact (proj2 (is_derive_Reals _ _ _) (derive_pt_eq_1 _ _ _ _ (derive_pt_asin _ B))).
Qed.
Lemma slope_sinh : True -> has_slope (fun u => sinh (f u)) t (cosh (f t) * a). Proof. chain_rule. Qed.
Lemma slope_cosh : True -> has_slope (fun u => cosh (f u)) t (sinh (f t) * a). Proof. chain_rule. Qed.
Lemma slope_tanh : True -> has_slope (fun u => tanh (f u)) t (1 / cosh (f t) ^ 2 * a).
Proof.
  pose proof (sign_cosh (f t)).
  replace 1 with (cosh (f t) ^ 2 - sinh (f t) ^ 2) by (generalize (fact_sinh (f t)); unfold sinh, cosh; lra).
  unfold tanh. chain_rule.
Qed.
Lemma slope_atanh : - 1 < f t < 1 -> has_slope (fun u => atanh (f u)) t (1 / (1 - f t ^ 2) * a).
Proof.
  intros [L U]. eapply slope_nearby. exact (nearby_both _ _ _ (nearby_above f t _ C L) (nearby_below f t _ C U)).
  { intros u. apply closed_atanh. }
  chain_rule. nra.
Qed.

Lemma slope_Phi : True -> has_slope (fun u => Phi (f u)) t (phi (f t) * a). Proof. chain_rule. Qed.
Lemma slope_phi : True -> has_slope (fun u => phi (f u)) t (- f t * phi (f t) * a). Proof. chain_rule. Qed.
Lemma error_density x c : c * exp (- x^2) / sqrt PI = c * sqrt 2 * phi (- sqrt 2 * x).
Proof.
  pose proof sign_pi as P. pose proof (sqrt_lt_R0 _ P). pose proof Rlt_sqrt2_0. unfold phi.
  rewrite sqrt_mult by lra. replace (- (- sqrt 2 * x) ^ 2 / 2) with (- x^2). field; lra.
  generalize (fact_sqrt 2). nra.
Qed.
Lemma slope_erf : True -> has_slope (fun u => erf (f u)) t (2 * exp (- f t ^ 2) / sqrt PI * a).
Proof. rewrite error_density. unfold erf. chain_rule. Qed.
Lemma slope_erfc : True -> has_slope (fun u => erfc (f u)) t (- 2 * exp (- f t ^ 2) / sqrt PI * a).
Proof. rewrite error_density. unfold erfc. chain_rule. Qed.
End One_argument.

Lemma slope_ceil f t a : has_slope f t a -> ceil (f t) <> f t -> has_slope (fun u => ceil (f u)) t (0 * a).
Proof.
  unfold ceil. intros F N. eapply slope_equal.
  apply slope_opposite, I. apply slope_floor. apply (slope_opposite f t a F I). all: lra.
Qed.

(* With a fixed exponent the base may be negative. The power is then a fixed multiple of that of its opposite. *)
Lemma power_of_negative x y : x < 0 -> power x y = power (- 1) y * power (- x) y.
Proof.
  intros N. destruct (classic (integer y)) as [[k ->]%whole_is | ?].
  - rewrite !power_integer, <- powerRZ_mult. f_equal. ring.
  - unfold power at 1 2. rewrite !(if_not (integer y)), 2 if_not by (trivial; lra). ring.
Qed.
Lemma alternating_power y : power (- 1) (y - 1) = - power (- 1) y.
Proof.
  destruct (classic (integer y)) as [[k ->]%whole_is | N].
  - rewrite <- minus_IZR, !power_integer. unfold Z.sub. rewrite powerRZ_add by lra. simpl. field.
  - unfold power. rewrite !if_not; trivial; try lra.
    intros W. apply N. replace y with (y - 1 + 1) by ring. apply (whole_sum _ _ W), whole_number.
Qed.
Lemma slope_fixed_power f t a : has_slope f t a -> forall y, f t <> 0 ->
  has_slope (fun u => power (f u) y) t (y * power (f t) (y - 1) * a).
Proof.
  intros F y [N | P]%Rdichotomy.
  - eapply slope_nearby. exact (nearby_below f t 0 (slope_continuous _ _ _ F) N).
    { intros u. apply power_of_negative. }
    eapply slope_equal. apply slope_product, I. apply slope_fixed.
    apply (slope_power _ _ t _ _ (slope_opposite f t a F I) (slope_fixed y t)). lra.
    cbv beta. rewrite (power_of_negative (f t)), alternating_power by trivial. ring.
  - eapply slope_equal. apply (slope_power f _ t a 0 F (slope_fixed y t) P). cbv beta. ring.
Qed.

(* The kernel writes y * x^(y - 1) with the new exponent worked out, which is the hypothesis. *)
Ltac power_rule := match goal with H : _ - 1 = _ |- _ => rewrite ?H end; literal_powers; first [ring | nra].
