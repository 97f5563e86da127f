"""What the agent said: the mitigations that it claims, the metrics that it pursues and the results that it states."""

from fairjudge.claims.documents import read_documents
from fairjudge.claims.extract import extract_claims

__all__ = ["extract_claims", "read_documents"]
