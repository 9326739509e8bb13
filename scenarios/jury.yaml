# Twelve jurors drift toward guilt on a witness's word. At step 20 an alibi is produced, which attacks the
# verdict and the witness. At step 25 three jurors check it, at step 35 the court confirms it, and at step 45
# the witness is withdrawn.
#
# What to look for: nobody can believe both guilt and the alibi, so repair holds the weaker of the two at 0.5,
# and at first few believe the alibi. The defendant is innocent, so the Brier score falls when they come round.
name: jury
description: A jury leans toward guilt until an alibi arrives late
arguments:
  guilty: The defendant did it
  witness: A witness saw the defendant there
  motive: The defendant had a motive
  dark: It was too dark to see
attacks: [[dark, witness]]
supports: [[witness, guilty], [motive, guilty]]
truth: {guilty: false, alibi: true}

agents:
  jurors:
    count: 12
    distribution: {kind: beta, a: 7, b: 3}
    by_argument: {dark: {kind: beta, a: 2, b: 5}}
rule: {kind: degroot, rate: {kind: uniform, low: 0.03, high: 0.12}}
events:
  - step: 20
    kind: add-argument
    argument: alibi
    text: The defendant was elsewhere
    attacks: [[alibi, guilty], [alibi, witness]]
    opinion: {kind: beta, a: 4, b: 4}
  - {step: 25, kind: evidence, argument: alibi, likelihood_ratio: 30, agents: [jurors-1, jurors-2, jurors-3]}
  - {step: 35, kind: evidence, argument: alibi, likelihood_ratio: 8}
  - {step: 35, kind: evidence, argument: guilty, likelihood_ratio: 0.2}
  - {step: 45, kind: withdraw-argument, argument: witness}
semantics: [grounded]
track:
  convict: [guilty, motive]
  acquit: [alibi]
steps: 60
seed: 1
