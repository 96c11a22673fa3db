"""The claims in Coq, as a reader compares them with the paper. This is the trusted part of the export."""
