"""One module for each method, with one function: `group(room, options) -> Grouping`."""
