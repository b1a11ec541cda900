"""The moderator's tool: checks of each listing, a score that learns from verdicts, and the queue's file."""
