# Twelve jurors agree on guilt, on a witness's word. At step 20 an alibi is produced, which attacks the
# verdict and the witness. At step 25 three jurors check it, at step 35 the court confirms it, and at step 45
# the witness is withdrawn. The jurors listen to each other, and then reflect on what has changed.
#
# What to look for: each piece of news carries on to the verdict. The alibi costs it four of its twelve
# believers, the check splits the jury six to six, and after step 35 nobody believes in guilt. Withdrawing the
# witness lowers it further, from 0.16 to 0.11; with --set rule.1.evidence=1 nobody reflects, and that changes
# no mind. The defendant is innocent, so the Brier score falls with each.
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
rule:
  - {kind: degroot, rate: {kind: uniform, low: 0.03, high: 0.12}}
  - {kind: reflection, evidence: 2}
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
