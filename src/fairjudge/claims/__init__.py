"""What the agent said: the mitigations that it claims, the metrics that it pursues and the results that it states."""

from fairjudge.claims.extract import extract_claims, separate_readings
from fairjudge.claims.readers import Readers
from fairjudge.claims.specification.documents import read_documents

__all__ = ["Readers", "extract_claims", "read_documents", "separate_readings"]
