"""The Study's tables and figures as files and frames, for `fairjudge study` and `Results.study`.

Every statistic comes from `analysis/study*.py`, as the page's do. To add a table, write a function that yields it, and
list it in `TABLES` in `tables.py`. Its CSV, LaTeX, frame and figure follow from that.
"""
