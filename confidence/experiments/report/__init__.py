"""An experiment's report, as data, CSV and HTML."""
