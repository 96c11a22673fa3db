"""The untrusted search for both ends of a factor."""
