"""`rampcert sharp`: the largest factor by which the smaller side of an inequality could grow."""
