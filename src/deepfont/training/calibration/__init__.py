"""Fitting a manifest's thresholds and calibration to an encoder. This needs no PyTorch."""
