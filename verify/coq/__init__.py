"""The export to Coq. Only the statements need be trusted: a fault anywhere else makes Coq refuse a proof."""
