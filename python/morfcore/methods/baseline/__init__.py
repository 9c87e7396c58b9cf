"""Morfessor Baseline (Creutz and Lagus 2005), and its online forerunner."""
