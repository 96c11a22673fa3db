"""The paper's own functions: their records, their enclosures and their quadrature."""
