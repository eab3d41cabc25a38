"""The chance that a person would put two answers together, and the groups that agree best with those chances."""
