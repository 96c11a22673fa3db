"""`rampcert table`: rows, formulas and their correctly rounded cells; appendices; their check and their output."""
