"""From TOML to claims that can be evaluated.

`files` reads a claim file, and a `Paper` holds the text of several. A `Library` has a paper's claims, each with a
self-contained `Statement`, which `problem` compiles. `evidence`, `roots` and `crosschecks` say what is known of it.
"""
