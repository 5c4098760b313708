"""Deep Q-learning. Start reading at `targets`, then `learner`, `acting` and `agent`."""
