# How open-minded must a crowd be to agree? Bounded confidence, over its reach and the size of the crowd.
#
# What to look for: `clusters` falls roughly as 1 / (2 epsilon), until the crowd agrees; a larger one agrees sooner.
description: Clusters of opinion, by the reach of confidence and the size of the crowd
scenario:
  arguments: [claim]
  agents: {crowd: {count: 100}}
  rule: {kind: bounded-confidence, epsilon: 0.2}
  steps: 100
vary:
  rule.epsilon: {low: 0.05, high: 0.3, count: 6}
  agents.crowd.count: [50, 200]
replicates: 20
seed: 1
