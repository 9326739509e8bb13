# Two rival accounts, each with its evidence. Most people start around one preferred extension, and
# one in twenty around another. Those few never move; everyone else averages.
#
# What to look for: the majority ends at the minority's view. `trim` leaves the minority out of the plotted
# intervals; both are in `run.group_arguments`. With --set agents.minority.count=0 the old view stands.
name: stubborn-minority
description: A few who never move carry a majority that averages
arguments:
  established: The established account
  established-data: The data for the established account
  rival: The rival account
  rival-data: The data for the rival account
attacks: [[established, rival], [rival, established], [established-data, rival-data], [rival-data, established-data]]
supports: [[established-data, established], [rival-data, rival]]

agents:
  majority:
    count: 190
    distribution: {kind: camp, around: [established, established-data], high: 0.8, low: 0.2}
  minority:
    count: 10
    distribution: {kind: camp, around: [rival, rival-data], high: 0.9, low: 0.1, sd: 0}
    zealots: true
network: {kind: erdos-renyi, p: 0.06}
rule: {kind: degroot, rate: 0.5}
semantics: [preferred]
trim: 0.06
stop: {tolerance: 0.0005}
steps: 400
seed: 1
