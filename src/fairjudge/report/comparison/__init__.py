"""A comparison of two results folders, or of two groups in one: reading the sides, and each way to show the result."""
