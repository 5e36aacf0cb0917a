"""The shape of a problem's inputs, learnt from its tests."""
