"""How much of a subscription is used, as the agent CLIs themselves report it."""
