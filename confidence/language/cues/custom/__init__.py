"""The cues that a rule file declares, taught by phrases and by examples."""
