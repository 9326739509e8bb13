"""The `constellation` strength: the probability that an argument stands and is accepted among those that stand.

`exact` evaluates the `diagrams` that `compiling` makes of the `formulas`, and `sampled` estimates the same from worlds
that are drawn at random.
"""
