"""Small changes that undo beginners' usual mistakes. Start from `catalogue.mutations_of`.

A patch's cost says how rare its mistake is: under 0.5 where the text or the output shows the
mistake, about 1 for a usual one, and 3 or more for a long shot.
"""
