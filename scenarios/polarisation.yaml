# Three reasons for a policy and three against. Everyone starts unsure of the policy and holding a few of the
# reasons. They pass reasons on, mostly to the like-minded, and take on those that fit their view.
#
# What to look for: the interval on the policy opens instead of closing, and its `polarisation` rises, though
# nobody is ever repelled by anyone. With --set rule.homophily=0 --set rule.bias=0, far more stay in the middle.
name: polarisation
description: A crowd splits in two just by passing arguments on to the like-minded
arguments:
  policy: Close the town centre to cars
  air: The air would be cleaner
  safety: Fewer people would be hurt
  space: Streets would become squares
  shops: Shops would lose custom
  access: Some cannot walk that far
  ring: Traffic would jam the ring road
supports: [[air, policy], [safety, policy], [space, policy]]
attacks: [[shops, policy], [access, policy], [ring, policy]]

agents:
  residents:
    count: 200
    distribution: {kind: choice, values: [0.1, 0.9], weights: [2, 1]}
    by_argument: {policy: {kind: normal, mean: 0.5, sd: 0.05}}
rule: {kind: argument-exchange, homophily: 6, bias: 4, evidence: 3, forgetting: 1}
# Repair would stop anyone who holds one reason against from leaning toward the policy.
rationality: report
semantics: [grounded]
trim: 0.2
steps: 40
seed: 1
