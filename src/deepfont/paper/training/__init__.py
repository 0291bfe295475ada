"""The DeepFont paper's classifier, on Keras."""

import os

os.environ.setdefault("KERAS_BACKEND", "torch")  # Keras's own default needs TensorFlow
