"""Paper 2's axioms for imprecise gradual semantics, as checks that can find a counterexample."""
