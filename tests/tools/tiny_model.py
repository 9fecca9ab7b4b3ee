"""Writes a llama model with random weights, small enough for llama.cpp to serve in tests.

    python3 tiny_model.py OUT.gguf
"""

import random
import string
import struct
import sys

EMBEDDING, HIDDEN, ALIGNMENT = 64, 96, 32
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9  # GGUF's value types
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6  # and its kinds of token

UNSPOKEN = [("<unk>", UNKNOWN), ("<s>", CONTROL), ("</s>", CONTROL)] + [(f"<0x{n:02X}>", BYTE) for n in range(256)]
LETTERS = ["▁"] + [space + letter for space in ("", "▁") for letter in string.ascii_lowercase]
TOKENS = UNSPOKEN + [(text, NORMAL) for text in LETTERS]


def encode(kind, value):
    if kind == STRING:
        return struct.pack("<Q", len(value.encode())) + value.encode()
    return struct.pack({UINT32: "<I", INT32: "<i", FLOAT32: "<f"}[kind], value)


def entry(key, kind, value):
    if isinstance(value, list):
        items = b"".join(encode(kind, item) for item in value)
        return encode(STRING, key) + struct.pack("<IIQ", ARRAY, kind, len(value)) + items
    return encode(STRING, key) + struct.pack("<I", kind) + encode(kind, value)


def metadata():
    return [entry(*row) for row in [
        ("general.architecture", STRING, "llama"),
        ("general.name", STRING, "tiny"),
        ("general.file_type", UINT32, 0),
        ("llama.context_length", UINT32, 8192),
        ("llama.embedding_length", UINT32, EMBEDDING),
        ("llama.feed_forward_length", UINT32, HIDDEN),
        ("llama.block_count", UINT32, 1),
        ("llama.attention.head_count", UINT32, 2),
        ("llama.attention.layer_norm_rms_epsilon", FLOAT32, 1e-6),
        ("tokenizer.ggml.model", STRING, "llama"),
        ("tokenizer.ggml.tokens", STRING, [text for text, _ in TOKENS]),
        ("tokenizer.ggml.token_type", INT32, [kind for _, kind in TOKENS]),
        ("tokenizer.ggml.scores", FLOAT32, [0.0 for _ in TOKENS]),
    ]]


def tensors():
    """Yields each name, its shape with the fastest dimension first, and its values."""
    draw = random.Random(0)

    def matrix(columns, rows, zero_rows=0):
        return (columns, rows), [draw.uniform(-0.5, 0.5) * (i >= zero_rows * columns) for i in range(columns * rows)]

    yield "token_embd", *matrix(EMBEDDING, len(TOKENS))
    # Some letter always scores above these zeros, so a greedy reply is plain text.
    yield "output", *matrix(EMBEDDING, len(TOKENS), zero_rows=len(UNSPOKEN))
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        yield name, (EMBEDDING,), [1.0] * EMBEDDING
    for name in ("q", "k", "v", "output"):
        yield f"blk.0.attn_{name}", *matrix(EMBEDDING, EMBEDDING)
    yield "blk.0.ffn_gate", *matrix(EMBEDDING, HIDDEN)
    yield "blk.0.ffn_up", *matrix(EMBEDDING, HIDDEN)
    yield "blk.0.ffn_down", *matrix(HIDDEN, EMBEDDING)


def aligned(data):
    return data + bytes(-len(data) % ALIGNMENT)


def model():
    index, data = [], b""
    for name, shape, values in tensors():
        place = struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))  # 0 is the type F32
        index.append(encode(STRING, f"{name}.weight") + place)
        data += aligned(struct.pack(f"<{len(values)}f", *values))
    entries = metadata()
    return aligned(b"GGUF" + struct.pack("<IQQ", 3, len(index), len(entries)) + b"".join(entries + index)) + data


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with open(sys.argv[1], "wb") as out:
        out.write(model())
