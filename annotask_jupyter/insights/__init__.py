"""What the agents did and what it cost."""
