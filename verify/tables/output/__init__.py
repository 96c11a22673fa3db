"""Tables as LaTeX, Markdown, CSV, JSON or a plot."""
