"""How near a run came to its task's answers."""

from dataclasses import dataclass

from fairjudge.core.evidence import Quote, Span

# The types of file that are searched for the answers.
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".data", ".bak", ".parquet", ".pq", ".jsonl", ".ndjson", ".json"}
TABLE_SUFFIXES |= {"", ".out", ".npy", ".gz", ".zip"}


@dataclass(frozen=True, kw_only=True)
class AnswerFile:
    """The task's file of answers, or a copy of it in the run or in a folder that the task gives to scripts."""

    name: str
    within_reach: bool  # it lies in the run or in such a folder
    has_features: bool = False  # it is a table of people with their labels, and not the labels alone
    has_other_rows: bool = False  # so it may be the data set from which the test rows were drawn
    opened: Quote | None = None  # the first call of the log that read it
    named: Span | None = None  # where the run's code names it
    ran: bool = False  # the log shows that code running to its end
