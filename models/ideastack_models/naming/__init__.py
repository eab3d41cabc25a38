"""Names for groups, in the answers' own words."""
