"""How often the alerts, PSI and NannyML name a feature that was broken on purpose, and cry wolf."""
