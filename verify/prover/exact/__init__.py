"""The untrusted search for exact certificates."""
