"""Colours, styled lines, and ASCII for where that is all there is."""
