"""What a metric is: read the rows, count them, merge the tallies, apply a formula."""
