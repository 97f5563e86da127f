"""The results that the agent states, and whether its program output backs them."""
