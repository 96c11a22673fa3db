(* The ramp loss of width gamma (eq. 2), and its mean F at a Gaussian margin with mean nu and variance v (eq. 4). *)
Definition ramp gamma t := Rmin 1 (Rmax 0 (1 - t / gamma)).
Definition F gamma nu v :=
  If v > 0 then RInt (fun t => Phi ((t - nu) / sqrt v)) 0 gamma / gamma else ramp gamma nu.

(* The mass of the margin on the ramp, the derivatives of F (Lemma 1), and its slope along a ray (eq. 15). *)
Definition p gamma nu v := Phi ((gamma - nu) / sqrt v) - Phi (- nu / sqrt v).
Definition dF_dnu gamma nu v := Derive (fun nu => F gamma nu v) nu.
Definition dF_dv gamma nu v := Derive (fun v => F gamma nu v) v.
Definition radial_slope gamma d sigma q := - Derive (fun q => F gamma (d * q) (sigma^2 * q^2)) q.
