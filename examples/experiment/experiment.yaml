# yaml-language-server: $schema=../../schemas/experiment.schema.json
#
# From definition to report, with simulated users. Run these from the top of the project:
#
#   confidence experiment compare examples/experiment/experiment.yaml examples/checkout.yaml
#   python examples/experiment/simulate.py simulated.db
#   confidence experiment report examples/experiment/experiment.yaml --db simulated.db --html report.html
format: 1
name: gentler-pauses
description: SIMULATED users and outcomes, with an effect planted by simulate.py. No evidence about real people.

arms:
  control: {weight: 0.5, rules: default, strategy: priority}
  gentle: {weight: 0.5, rules: gentle.yaml, strategy: {name: weighted, temperature: 0.5}}

metrics:
  resolved: {type: yes_no, description: Simulated. The user left with an answer.}
  rating: {type: number, description: Simulated. From 1 to 5; some users give none.}
primary: {metric: resolved, direction: increase}
guardrails:
  - {metric: rating, direction: increase}
planned_sample_size: 800
outcome_window: 5 seconds  # real users would need days
