"""A generated notebook, with random bytes for pictures."""

import json
import random
from base64 import b64encode
from typing import Any


def notebook_text(cells: int, picture_bytes: int, rows: int, seed: int) -> str:
    """With another seed, every picture and one source differ."""
    noise = random.Random(seed)

    def cell(index: int) -> dict[str, Any]:
        data = {"image/png": b64encode(noise.randbytes(picture_bytes)).decode(), "text/plain": ["<Figure>"]}
        if rows:
            table = [f"<tr><th>{row}</th><td>{noise.random()}</td></tr>\n" for row in range(rows)]
            data |= {"text/html": table}
        width = 1 if index else seed
        source = [
            f"frame_{index} = frame_{index - 1}.cumsum()\n",
            f"frame_{index}.plot(lw={width})",
        ]
        outputs = [{"data": data, "metadata": {}, "output_type": "display_data"}]
        fields = {
            "cell_type": "code",
            "execution_count": seed * cells + index,
            "id": f"cell-{index}",
            "metadata": {},
        }
        return fields | {"outputs": outputs, "source": source}

    value = {"cells": [*map(cell, range(cells))], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(value, indent=1) + "\n"
