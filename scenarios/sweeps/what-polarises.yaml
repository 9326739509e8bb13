# Which of the exchange rule's four parameters decide whether the crowd of `polarisation` splits?
#
# What to look for: the total indices ST. Each is the share of the variance that involves that parameter.
description: Sobol indices of polarisation, for the four parameters of argument exchange
scenario: polarisation
design: {kind: sobol, samples: 128}
vary:
  rule.homophily: {low: 0, high: 10}
  rule.bias: {low: 0, high: 8}
  rule.evidence: {low: 1, high: 5}
  rule.forgetting: {low: 0, high: 1}
replicates: 2
seed: 1
