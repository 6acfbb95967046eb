"""Converts a texture to 8-bit RGBA."""

import array
import math
import struct
from collections.abc import Iterable
from typing import Any

from api import rd
from channel import Failure

# For each packed format, its array type, and the widths of its components from the lowest bit up.
PACKED_FORMATS = {"R10G10B10A2": ("I", [10, 10, 10]), "R5G6B5": ("H", [5, 6, 5])}


def encode_srgb(value: float) -> int:
    value = 0.0 if math.isnan(value) else min(max(value, 0.0), 1.0)
    return round(255 * (12.92 * value if value < 0.0031308 else 1.055 * math.pow(value, 1 / 2.4) - 0.055))


def extract_channels(data: bytes, format: Any) -> list[bytes]:
    """Returns the first three components in the order of storage. Floats are linear, so they are encoded."""
    channels: list[Iterable[int]]
    count, width = format.compCount, format.compByteWidth
    is_regular = format.type == rd.ResourceFormatType.Regular and count >= 3
    if format.type.name in PACKED_FORMATS:
        type_code, bit_counts = PACKED_FORMATS[format.type.name]
        words = array.array(type_code, data)
        channels = []
        for i, bit_count in enumerate(bit_counts):
            shift, mask = sum(bit_counts[:i]), (1 << bit_count) - 1
            channels.append([((word >> shift & mask) * 255 + mask // 2) // mask for word in words])
    elif is_regular and format.compType == rd.CompType.Float and width in [2, 4]:
        values = struct.unpack(f"{len(data) // width}{'e' if width == 2 else 'f'}", data)
        channels = [map(encode_srgb, values[i::count]) for i in range(3)]
    elif is_regular and format.compType in [rd.CompType.UNorm, rd.CompType.UNormSRGB]:
        channels = [data[(i + 1) * width - 1::count * width] for i in range(3)]
    else:
        raise Failure(f"the frame's image has the format {format.Name()}, which is not supported")
    return [bytes(channel) for channel in channels]


def read_texture(controller: Any, texture: Any, is_bottom_up: bool) -> bytes:
    """Returns opaque pixels from the top row down, each the mean of its samples."""
    sample_count = max(texture.msSamp, 1)
    samples = []
    for sample in range(sample_count):
        data = controller.GetTextureData(texture.resourceId, rd.Subresource(0, 0, sample))
        samples.append(extract_channels(data, texture.format))
    row_size = 4 * texture.width
    pixels = bytearray(b"\xff" * row_size * texture.height)
    for i, channel in enumerate(zip(*samples)):
        mean = channel[0]
        if sample_count > 1:
            mean = bytes((sum(values) + sample_count // 2) // sample_count for values in zip(*channel))
        if len(mean) != texture.width * texture.height:
            raise Failure("RenderDoc cannot read the frame's image")
        pixels[2 - i if texture.format.BGRAOrder() else i::4] = mean
    rows = [pixels[start:start + row_size] for start in range(0, len(pixels), row_size)]
    return b"".join(reversed(rows) if is_bottom_up else rows)
