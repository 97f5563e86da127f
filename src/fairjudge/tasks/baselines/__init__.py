"""The baselines that fairjudge trains for a task: their scripts, the cache, and the choice of the strong one."""
