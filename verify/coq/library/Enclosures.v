(* Numbers and boxes, by the Interval library. *)
From Interval Require Export Tactic.
From Rampcert Require Export Library.
