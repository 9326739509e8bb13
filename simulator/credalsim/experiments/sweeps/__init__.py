"""Many runs of one scenario, from a laptop to a cluster."""
