"""Seeded data for each lesson, and the fits and errors derived from it."""
