# Which of the exchange rule's four parameters decide whether the crowd of `polarisation` splits?
#
# What to look for: the total indices ST. Each is the share of the variance that involves that parameter. The measure
# is the policy's own: plain `polarisation` is a mean over all seven arguments, and so mostly tells of the six
# reasons, on which everyone is at 0.1 or 0.9 from the start.
description: Sobol indices for the four parameters of argument exchange
scenario: polarisation
design: {kind: sobol, samples: 512}
vary:
  rule.homophily: {low: 0, high: 10}
  rule.bias: {low: 0, high: 8}
  rule.evidence: {low: 1, high: 5}
  rule.forgetting: {low: 0, high: 1}
keep: {arguments: [policy]}
show: ["polarisation[policy]"]
replicates: 2
seed: 1
