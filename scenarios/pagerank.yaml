# The PageRank example of the paper on imprecise gradual semantics for support frameworks. The four
# "agents" are criteria by which a page is judged, so nothing is revised.
#
# The links, A's credal set, the likelihoods and the marginals are the paper's. The credal sets of B to F
# are NOT: the figure that held them was not available, and they were chosen so that the strengths land on
# the paper's printed intervals. That the intervals match is therefore no evidence. The scores, the ranking
# and the explanations follow from the printed intervals alone, and are a real check.
name: pagerank
description: Six web pages ranked on four criteria; the opinions on B to F were chosen to fit the paper
preset: papers
arguments: [A, B, C, D, E, F]
supports: [[A, B], [C, B], [B, C], [D, C], [F, D], [A, E], [C, E], [F, E], [C, F]]

agents:
  criteria:
    opinions:
      links:            {A: 0,   B: 0.35, C: 0.3,  D: 0.49, E: 0.76, F: 0.4}
      update-frequency: {A: 0.5, B: 0.42, C: 0.43, D: 0.78, E: 0.72, F: 0.49}
      coherence:        {A: 0.7, B: 0.45, C: 0.6,  D: 0.78, E: 0.66, F: 0.7}
      design:           {A: 0.5, B: 0.7,  C: 0.46, D: 0.87, E: 0.74, F: 0.37}
conditionals:         # in agent order; an omitted marginal comes from the opinions on the supporters
  B: {likelihood: [0.3, 0.48, 0.45, 0.6], marginal: [0.45, 0.45, 0.55, 0.52]}
  C: {likelihood: [0.5, 0.55, 0.65, 0.7], marginal: [0.74, 0.66, 0.59, 0.79]}
  D: {likelihood: [0.55, 0.5, 0.62, 0.4]}
  E: {likelihood: [0.55, 0.5, 0.6, 0.7], marginal: [0.57, 0.55, 0.62, 0.65]}
  F: {likelihood: [0.5, 0.65, 0.6, 0.62]}
rule: {kind: fixed}
semantics: [grounded]
steps: 0
seed: 1
