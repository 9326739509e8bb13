"""What happens during a run: the rules, the timeline and the debate."""
