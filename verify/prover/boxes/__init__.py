"""The untrusted search for the trees that the box checker replays."""
