"""The box checker: it replays a recorded tree of cuts and tests in ball arithmetic, and searches for nothing.

check.py replays a tree, and steps.py has its steps. They hold inequalities as the forms of forms.py, and take lower
bounds on those from cells.py and taylor.py.
"""
