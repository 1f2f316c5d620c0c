"""From rule files to a `RuleSet`."""
