"""What the public functions return, as a short repr, as HTML for Jupyter, and as a DataFrame."""
