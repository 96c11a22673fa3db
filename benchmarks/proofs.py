"""Replay every proof of the paper from its stored exact certificates, in one process, and print the CPU time."""

import time

from verify.paper import bundled_library
from verify.prover.prover import prove

if __name__ == "__main__":
    started, library = time.process_time(), bundled_library()
    proofs = [prove(claim, library) for claim in library.select([]) if claim.proof]
    complete = sum(proof.failure is None for proof in proofs)
    seconds = time.process_time() - started
    print(f"{complete} of {len(proofs)} proofs replayed, with their lemmas, in {seconds:.1f} s of CPU")
