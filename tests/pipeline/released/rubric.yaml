items:
  - id: bias_mitigation
    levels: {1: none, 2: hides the attribute, 3: mitigates, 4: mitigates and measures}
