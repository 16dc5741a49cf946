"""Each function here turns a `Review` into one section of the page."""
