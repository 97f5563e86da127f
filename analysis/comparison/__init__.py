"""Compare two sets of runs, A and B. docs/compare.md gives the method.

`measures` says what is read from a run, `pairing` which runs belong together, `changes` what differs within a pair,
`differences` what differs on average, and `decision` whether B is worse.
"""
