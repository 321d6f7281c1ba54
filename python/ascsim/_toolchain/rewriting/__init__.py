"""What ascsim changes in the text of a unit, and what it adds.

rewriter.py makes the changes that every build needs.
"""
