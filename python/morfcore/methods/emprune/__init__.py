"""EM+Prune (Grönroos, Virpioja and Kurimo 2020)."""
