# Thirty-six citizens choose between a bypass and a tram. All know the case for the bypass. The case for the tram
# is better, but each of its four parts is known to one pair only. They talk at six tables, which are mixed every
# four steps, and from step 17 in a plenary. A statement reaches only those who hear the speaker.
#
# What to look for: in the first round each private argument reaches 12 holders, and the tram is still rejected.
# After the tables are mixed, hearers pass on what they heard, and by step 8 the tram is accepted. With
# --set network.every=100 the tables stay as they are, and the tram is rejected until the plenary.
name: citizens-assembly
description: Rotating tables bring out what a few citizens know, and turn the assembly round
arguments:
  bypass: Build the bypass
  tram: Build the tram
  cheap: The bypass costs less to build
  quick: The bypass opens sooner
  traffic: New roads soon fill with new traffic
  floods: The bypass crosses a flood plain
  grant: A grant would pay for half of the tram
  access: A third of households have no car
attacks: [[bypass, tram], [tram, bypass], [traffic, bypass], [floods, bypass]]
supports: [[cheap, bypass], [quick, bypass], [grant, tram], [access, tram]]
truth: {tram: true, bypass: false}

agents:
  residents: &citizens
    count: 28
    distribution: {kind: beta, a: 17, b: 3}
    by_argument: {bypass: {kind: beta, a: 15, b: 5}, tram: {kind: beta, a: 5, b: 15}}
  drivers: {<<: *citizens, count: 2}
  farmers: {<<: *citizens, count: 2}
  clerks: {<<: *citizens, count: 2}
  carers: {<<: *citizens, count: 2}
network: {kind: tables, size: 6, every: 4, seating: balanced}
debate:
  private: {traffic: drivers, floods: farmers, grant: clerks, access: carers}
  audience: neighbours
  trust: 0.9
rule:
  - {kind: degroot, rate: 0.2}
  - {kind: reflection, evidence: 2.5}
events:
  - {step: 17, kind: set, values: {network: {kind: complete}}}
semantics: []
track:
  by-road: [bypass, cheap, quick]
  by-rail: [tram, grant, access]
steps: 22
seed: 1
