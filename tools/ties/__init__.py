"""Ties: the comments, as in `36<!--mse.min()-->`, that bind the prose to a page's values.

`text` finds the ties and numbers of a passage, and `notebook` has the page's kernel evaluate the
ties. `tools.checks.numbers` compares the two. docs/authoring.md has the rules.
"""
