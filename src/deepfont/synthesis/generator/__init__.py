"""`deepfont synth`: folders of text images, with the options of trdg."""
