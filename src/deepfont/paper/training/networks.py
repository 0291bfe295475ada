"""The paper's networks, from Keras's own layers only, so that plain `load_model` opens them."""

import keras
from keras import layers

from deepfont.paper.classifier.patches import PATCH
from deepfont.paper.training.options import Size

NORM_MOMENTUM = 0.9  # Keras's 0.99 would lag far behind in runs of a few hundred steps
CS_SIDE = 12
CU_LAYERS = ["conv1", "norm1", "conv2", "norm2"]


def classifier(size: Size, fonts: int, dtype: str = "float32") -> keras.Model:
    """Build Cu and Cs, from (105, 105, 1) pixels in 0-255 to a probability for each font."""
    stack = _cu(size, dtype)
    for number in (3, 4, 5):
        stack += _convolution(number, size.convolutions[number - 1], 3, dtype)
    if size.quick:
        stack.append(layers.AveragePooling2D((1, CS_SIDE), name="pool5", dtype=dtype))
    stack.append(layers.Flatten(name="flatten", dtype=dtype))
    if size.rank:  # fc6's kernel is U diag(s) V
        stack += [
            layers.Dense(size.rank, use_bias=False, name="fc6_u", dtype=dtype),
            layers.EinsumDense(
                "bk,k->bk", size.rank, kernel_initializer="ones", name="fc6_s", dtype=dtype
            ),
        ]
    for name, width in (("fc6", size.fc6), ("fc7", size.fc7)):
        stack.append(layers.Dense(width, "relu", name=name, dtype=dtype))
        stack.append(layers.Dropout(size.dropout, name=f"{name}_dropout", dtype=dtype))
    return _model([*stack, layers.Dense(fonts, "softmax", name="fc8")], "deepfont")


def autoencoder(size: Size, dtype: str = "float32") -> keras.Model:
    """Build the SCAE: Cu and its mirror image, from pixels in 0-255 to the same in 0-1."""
    first = size.convolutions[0]
    decoder = [
        layers.UpSampling2D(dtype=dtype),
        layers.Conv2DTranspose(first, 5, padding="same", activation="relu", dtype=dtype),
        layers.UpSampling2D(dtype=dtype),
        layers.Conv2DTranspose(1, 11, strides=2, dtype=dtype),
    ]
    return _model([*_cu(size, dtype), *decoder], "scae")


def copy_layers(source: keras.Model, target: keras.Model, names: list[str]) -> None:
    """Give the named layers of `target` the weights that they have in `source`."""
    for name in names:
        target.get_layer(name).set_weights(source.get_layer(name).get_weights())


def freeze_cu(model: keras.Model) -> None:
    """Keep training from changing Cu."""
    for name in CU_LAYERS:
        model.get_layer(name).trainable = False


def with_features(model: keras.Model) -> keras.Model:
    """Return a view of a classifier that also gives fc7."""
    return keras.Model(model.input, [model.output, model.get_layer("fc7").output])


def _cu(size: Size, dtype: str) -> list[keras.Layer]:
    stack = [layers.Rescaling(1 / 255, name="scale")]
    for number, kernel in ((1, 11), (2, 5)):
        block = _convolution(number, size.convolutions[number - 1], kernel, dtype)
        pool = layers.MaxPooling2D(name=f"pool{number}", dtype=dtype)
        block.insert(1 if size.quick else len(block), pool)
        stack += block
    return stack


def _convolution(number: int, channels: int, kernel: int, dtype: str) -> list[keras.Layer]:
    stride, padding = (2, "valid") if number == 1 else (1, "same")
    return [
        layers.Conv2D(
            channels, kernel, stride, padding, use_bias=False, name=f"conv{number}", dtype=dtype
        ),
        layers.BatchNormalization(momentum=NORM_MOMENTUM, name=f"norm{number}", dtype=dtype),
        layers.ReLU(name=f"relu{number}", dtype=dtype),
    ]


def _model(stack: list[keras.Layer], name: str) -> keras.Model:
    patches = features = keras.Input((PATCH, PATCH, 1), name="patches")
    for layer in stack:
        features = layer(features)
    return keras.Model(patches, features, name=name)
