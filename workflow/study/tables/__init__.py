"""From stored fits to numbers and verdicts."""
