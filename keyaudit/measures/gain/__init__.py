"""What each column of a table gives away about another: the work of `keyaudit gain`.

Start at `report`. `dataset` reads the `cells` and types them as `columns`. `ranking` weighs each
against `chance`, with numbers cut into ranges by `binning`. `tree` repeats that in each branch.
"""
