"""The tables of docs/validation.md, a module for each of its sections. validate.py runs them."""
