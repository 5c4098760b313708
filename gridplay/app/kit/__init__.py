"""Drawing and controls that know nothing of reinforcement learning."""
