"""Claims about a random sample, and the outside theorems that they cite.

Such a claim becomes two ordinary statements. The first says that the cited inequalities imply the conclusion. The
second, its side conditions, says that the theorems apply and that their failure probabilities add up to at most
`failure`. With both proved it is `conditional`. A point at which either fails refutes nothing, as no sample need behave
like it.
"""
