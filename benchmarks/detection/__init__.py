"""How often the alerts, attribution NDCG and PSI name a feature that was broken on purpose."""
