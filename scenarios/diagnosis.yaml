# The graph and the four opinions are Examples 2 and 3 of "An Imprecise Probability Approach for Abstract
# Argumentation based on Credal Sets", so `credalsim evaluate diagnosis` gives that paper's analysis.
# The paper has no dynamics: the students' ways of revising are ours. C, D and H are described by their
# links, because the figure with their texts was not available.
#
# What to look for: student-1 goes on believing chickenpox, so the rationality constraint holds their belief
# in measles, and in the evidence for it, at 0.5. Only when a colleague drifts within earshot do they give way.
name: diagnosis
description: Four medical students weigh measles against chickenpox, each in their own way
preset: papers
arguments:
  A: The patient has measles
  B: The patient has chickenpox
  C: A finding that favours chickenpox
  D: A finding that favours measles
  E: The colour of the patient's eyes
  F: Vaccinated against chickenpox
  G: The patient has a fever
  H: A finding behind the fever
attacks: [[A, B], [B, A], [F, B], [D, B], [C, A]]
supports: [[D, A], [F, A], [H, A], [G, A], [H, G], [G, B], [C, B]]

agents:
  dissenter:          # the only one to suspect chickenpox; hears only views near their own
    opinions:
      student-1: {A: 0.2, B: 0.8, C: 0.2, D: 0.75, E: 0.8, F: 0.75, G: 0.7, H: 0.8}
    rule: {kind: bounded-confidence, epsilon: 0.32, rate: 0.3}
  open-minded:        # move toward everyone's mean, by the rule below
    opinions:
      student-2: {A: 0.7, B: 0.25, C: 0.75, D: 0.15, E: 0.65, F: 0.2, G: 0.8, H: 0.9}
      student-3: {A: 0.55, B: 0.45, C: 0.4, D: 0.5, E: 0.8, F: 0.55, G: 1, H: 1}
  convinced:          # sure of measles, and keeps going back to that first view
    opinions:
      student-4: {A: 0.75, B: 0.1, C: 0.2, D: 0.8, E: 0.7, F: 0.8, G: 0.9, H: 0.9}
    rule: {kind: friedkin-johnsen, stubbornness: 0.7}
rule: {kind: degroot, rate: 0.1}

# The one extension holds neither disease, so the paper's conflict-free sets are bounded too.
semantics: [grounded, preferred]
track:
  measles: [A, D, F, G, H]
  measles-and-eyes: [A, D, E, F, G, H]
  chickenpox: [B, C, G, H]
steps: 70
seed: 1
