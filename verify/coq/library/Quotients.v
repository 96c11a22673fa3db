(* The steps by which a formula becomes a quotient of polynomials in atoms. *)
From Rampcert Require Import Signs Elementary Gauss Inverses Values.

Definition ratio t n d := t * d = n /\ d <> 0.
Local Ltac by_ratio := unfold ratio; intros; repeat match goal with H : _ /\ _ |- _ => destruct H end; subst.

Lemma ratio_whole t : ratio t t 1. Proof. split; lra. Qed.
Lemma ratio_of_equal t u n d : t = u -> ratio u n d -> ratio t n d. Proof. now intros ->. Qed.
Lemma ratio_sum a n d b m e : ratio a n d -> ratio b m e -> ratio (a + b) (n * e + m * d) (d * e).
Proof. by_ratio. split; [ring | auto with real]. Qed.
Lemma ratio_difference a n d b m e : ratio a n d -> ratio b m e -> ratio (a - b) (n * e - m * d) (d * e).
Proof. by_ratio. split; [ring | auto with real]. Qed.
Lemma ratio_product a n d b m e : ratio a n d -> ratio b m e -> ratio (a * b) (n * m) (d * e).
Proof. by_ratio. split; [ring | auto with real]. Qed.
Lemma ratio_opposite a n d : ratio a n d -> ratio (- a) (- n) d. Proof. by_ratio. split; [ring | trivial]. Qed.
Lemma ratio_inverse a n d : ratio a n d -> a <> 0 -> ratio (/ a) d n.
Proof. by_ratio. split; [now field | auto with real]. Qed.
Lemma ratio_power k a n d : ratio a n d -> ratio (a^k) (n^k) (d^k).
Proof. by_ratio. split; [now rewrite Rpow_mult_distr | now apply pow_nonzero]. Qed.
Lemma ratio_cancel g m e a n d : ratio a n d -> n = m * g /\ d = e * g -> ratio a m e.
Proof. intros [E D] [-> ->]. apply Rmult_neq_0_reg in D. split; [apply Rmult_eq_reg_r with g|]; lra. Qed.
Lemma ratio_equal a b n d : ratio (a - b) n d -> n = 0 -> a = b. Proof. intros [<- D] Z%Rmult_integral. lra. Qed.
Lemma ratio_bottom a n d : ratio a n d -> d <> 0. Proof. now intros []. Qed.
Lemma ratio_positive a n d : ratio a n d -> a > 0 -> n * d > 0.
Proof. intros [<- D] P. assert (d * d > 0) by nra. nra. Qed.

(* exp and log. The whole number k is n. *)
Lemma exp_of_equal x y v : x = y -> exp y = v -> exp x = v. Proof. now intros ->. Qed.
Lemma exp_times k n u : k = IZR (Z.of_nat n) -> exp (k * u) = exp u ^ n.
Proof. intros ->. rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.
Lemma exp_more k n u r v : k = IZR (Z.of_nat n) -> exp r = v -> exp (r + k * u) = v * exp u ^ n.
Proof. intros K <-. now rewrite exp_plus, (exp_times k n). Qed.
Lemma exp_less k n u r v : k = IZR (Z.of_nat n) -> exp r = v -> exp (r - k * u) = v / exp u ^ n.
Proof. intros K <-. unfold Rminus. now rewrite exp_plus, exp_Ropp, (exp_times k n). Qed.
Lemma root_of k n f : k = IZR (Z.of_nat (S n)) -> f > 0 -> exp (ln f / k) ^ S n = f.
Proof.
  intros K P. rewrite <- (exp_times k), <- exp_ln by trivial. f_equal. field.
  rewrite K, <- INR_IZR_INZ. now apply not_0_INR.
Qed.
Lemma log_of_exp x y v : x = v -> exp y = v -> ln x = y. Proof. intros -> <-. apply ln_exp. Qed.
Lemma sqrt_by_exp x : x > 0 -> sqrt x = exp (ln x / 2).
Proof. intros. rewrite <- Rpower_sqrt by trivial. unfold Rpower. f_equal. lra. Qed.
Lemma power_of_nothing x y : x = 0 -> y > 0 -> power x y = 0. Proof. intros ->. apply power_of_zero. Qed.
Lemma lambertw_by_exp x : x >= - exp (- 1) -> lambertw x = x / exp (lambertw x).
Proof. intros [E _]%fact_lambertw. rewrite <- E at 2. field. apply Rgt_not_eq, exp_pos. Qed.

(* Functions with a symmetry or an inverse. *)
Lemma Phi_opposite x y : x = - y -> Phi x = 1 - Phi y. Proof. intros ->. pose proof (Phi_symmetric y). lra. Qed.
Lemma atan_opposite x y : x = - y -> atan x = - atan y. Proof. intros ->. apply atan_opp. Qed.
Lemma asin_opposite x y : x = - y -> asin x = - asin y. Proof. intros ->. apply asin_opp. Qed.
Lemma Phi_inv_is x z : x = Phi z -> Phi_inv x = z. Proof. intros ->. apply Phi_inv_Phi. Qed.
Lemma Phi_is z x : z = Phi_inv x -> 0 < x < 1 -> Phi z = x. Proof. intros ->. apply fact_Phi_inv. Qed.
Lemma asin_is x a : x = sin a -> - PI / 2 <= a <= PI / 2 -> asin x = a. Proof. intros -> A. apply asin_sin. lra. Qed.
Lemma atan_is x a : x * cos a = sin a -> - PI / 2 < a < PI / 2 -> atan x = a.
Proof.
  intros E A. assert (0 < cos a) by (apply cos_gt_0; lra).
  rewrite <- (atan_tan a) by lra. unfold tan. rewrite <- E. f_equal. field. lra.
Qed.

(* The sine and the cosine of an angle. *)
Lemma sin_of_sum x a b : x = a + b -> sin x = sin a * cos b + cos a * sin b. Proof. intros ->. apply sin_plus. Qed.
Lemma cos_of_sum x a b : x = a + b -> cos x = cos a * cos b - sin a * sin b. Proof. intros ->. apply cos_plus. Qed.
Lemma sin_opposite x y : x = - y -> sin x = - sin y. Proof. intros ->. apply sin_neg. Qed.
Lemma cos_opposite x y : x = - y -> cos x = cos y. Proof. intros ->. apply cos_neg. Qed.
Lemma cos_squared x : cos x ^ 2 = 1 - sin x ^ 2. Proof. rewrite <- !Rsqr_pow2. apply cos2. Qed.
Lemma sin_of_atan x : sin (atan x) = x / sqrt (1 + x^2). Proof. rewrite <- Rsqr_pow2. apply sin_atan. Qed.
Lemma cos_of_atan x : cos (atan x) = 1 / sqrt (1 + x^2). Proof. rewrite <- Rsqr_pow2. apply cos_atan. Qed.
Definition sin_of_asin := sin_asin.
Lemma cos_of_asin x : - 1 <= x <= 1 -> cos (asin x) = sqrt (1 - x^2). Proof. rewrite <- Rsqr_pow2. apply cos_asin. Qed.
