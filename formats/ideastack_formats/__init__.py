"""What goes in and out: items, options, results, jobs, edits and tables."""
