#!/usr/bin/env python3
"""Writes a model scan of a sandstone plug into a new folder, as a SkyScan would deliver it."""

import argparse
from pathlib import Path

import numpy as np
from validation import delivery, media


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists; name a new folder")
    random = np.random.default_rng(1)
    field = media.noise(random, 3, (128,) * 3)
    solid = np.clip(0.5 + 4 * (field - np.quantile(field, 0.33)), 0, 1, dtype=np.float32)
    plug = delivery.Plug(radius=44, length=84, sleeve=6, air=8, lean=1, sleeve_density=1.3)
    delivery.deliver(delivery.scan(plug, solid, random), 5.0, folder)


if __name__ == "__main__":
    main()
