"""Finite-state Optimality Theory."""
