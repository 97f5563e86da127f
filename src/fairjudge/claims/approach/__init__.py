"""The mitigations that the agent claims and the metrics that it pursues: each reader's findings, and the decision."""
