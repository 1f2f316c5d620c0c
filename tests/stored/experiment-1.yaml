# An experiment file in format 1, with every key. Later versions must read it, and give it the same hash.
format: 1
name: stored-sample
description: A sample of the format.
coverage: 0.8
arms:
  control: {weight: 0.4, rules: default, strategy: priority}
  sampled: {weight: 0.4, strategy: {name: weighted, temperature: 0.5, seed: 1}}
  held-out: {weight: 0.2, deliver: false}
  onlooker: {strategy: weighted, shadow: true}
metrics:
  resolved: yes_no
  spend: {type: number, missing: 0, per_unit: sum, description: What the help cost.}
primary: {metric: resolved, direction: increase}
guardrails:
  - turns_taken
  - {metric: spend, direction: decrease}
planned_sample_size: 6000
outcome_window: 2 days
