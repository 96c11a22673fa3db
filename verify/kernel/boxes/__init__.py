"""The box checker: it replays a recorded tree of cuts and tests in ball arithmetic."""
