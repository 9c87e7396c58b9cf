"""Trained models: immutable, safe to share between threads, and independent of their trainers."""
