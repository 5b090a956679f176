"""Gymnasium's environments as worlds. Only `arguments` and `tables` load without Gymnasium."""
