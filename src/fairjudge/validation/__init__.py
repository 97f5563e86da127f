"""Whether a model can be trusted as a judge: labels, minimal pairs, figures and verdicts."""
