"""An ONNX file for the docs' commands to read, written in protobuf's wire format."""


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def convolution_model(height: int | str, width: int | str) -> bytes:
    """Three 3 x 3 convolutions of 16 filters on a colour image. A size is a number or a symbol."""
    floats = 1
    sizes = b"".join(field(1, field(1 if isinstance(size, int) else 2, size)) for size in (1, 3, height, width))
    graph = field(11, field(1, "x0") + field(2, field(1, field(1, floats) + field(2, sizes))))
    for index, channels in enumerate((3, 16, 16)):
        shape = b"".join(field(1, size) for size in (16, channels, 3, 3))
        graph += field(5, shape + field(2, floats) + field(8, f"w{index}") + field(9, bytes(4 * 16 * channels * 9)))
        operands = field(1, f"x{index}") + field(1, f"w{index}") + field(2, f"x{index + 1}")
        graph += field(1, operands + field(3, f"conv{index}") + field(4, "Conv"))
    return field(1, 8) + field(7, graph + field(12, field(1, "x3"))) + field(8, field(2, 17))
