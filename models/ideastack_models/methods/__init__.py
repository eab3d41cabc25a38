"""One module for each method, with one function: `group(corpus, options) -> Grouping`."""
