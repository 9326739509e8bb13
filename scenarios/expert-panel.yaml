# A panel judges which findings will replicate. At each step a member may see a noisy private signal, and
# then moves a little toward the colleagues it talks to. Seniors read the signals better than juniors.
#
# What to look for: the intervals close on the truth, and the Brier score falls. With --set rule.1.rate=0
# nobody talks, and the same signals leave the panel less accurate: discussion pools them.
name: expert-panel
description: Experts with noisy private evidence close in on the truth by talking
arguments:
  effect: The main effect is real
  mechanism: The proposed mechanism holds
  artefact: The effect is an artefact
  transfer: It transfers to the field
attacks: [[artefact, effect], [effect, artefact]]
supports: [[mechanism, effect], [effect, transfer]]
truth: {effect: true, mechanism: true, artefact: false, transfer: false}

agents:
  seniors: {count: 8, distribution: {kind: beta, a: 4, b: 4}}
  juniors: {count: 16, distribution: {kind: beta, a: 4, b: 4}}
network: {kind: blocks, within: 0.5, between: 0.15}
rule:
  - {kind: bayesian, accuracy: {seniors: 0.7, juniors: 0.6}, rate: 0.5}
  - {kind: degroot, rate: 0.3}
semantics: [preferred]
steps: 80
seed: 1
