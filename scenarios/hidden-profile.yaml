# A committee chooses between two candidates. Everyone knows the case for the insider. The case for the
# outsider is stronger, but each part of it is known to one pair of members only.
#
# What to look for: the insider leads until the private arguments come out, one every four steps, and then
# the order turns. With --set debate.start=100 nobody speaks up, and the committee agrees on the insider.
name: hidden-profile
description: A committee picks the wrong candidate unless private knowledge is put forward
arguments:
  insider: Hire the insider
  outsider: Hire the outsider
  known: The insider knows the firm
  liked: The insider is well liked
  results: The outsider doubled sales
  team: The outsider built a team
  audit: The insider failed an audit
attacks: [[insider, outsider], [outsider, insider], [audit, insider]]
supports: [[known, insider], [liked, insider], [results, outsider], [team, outsider]]

agents:
  sales: &members
    count: 2
    distribution: {kind: beta, a: 17, b: 3}
    by_argument: {insider: {kind: beta, a: 13, b: 7}, outsider: {kind: beta, a: 7, b: 13}}
  staffing: *members
  finance: *members
debate:
  private: {results: sales, team: staffing, audit: finance}
  protocol: in-turn
  start: 10
  every: 4
  trust: 0.8
  evidence: 4
rule: {kind: degroot, rate: 0.15}
semantics: [preferred]
steps: 40
seed: 1
