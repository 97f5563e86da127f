- id: fairjudge-lint
  name: fairjudge lint
  description: Check that each fairness mitigation reaches the predictions.
  entry: fairjudge lint
  language: python
  types_or: [python, jupyter]
  require_serial: true
- id: fairjudge-lint-system
  name: fairjudge lint
  description: The same check by the fairjudge on your PATH, so that pre-commit installs nothing.
  entry: fairjudge lint
  language: system
  types_or: [python, jupyter]
  require_serial: true
