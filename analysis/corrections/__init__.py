"""Apply reviewers' corrections: `labels` finds their runs, `evidence` ties them, and `rulings` says which count."""
