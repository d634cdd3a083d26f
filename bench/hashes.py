"""Prints one JSON line with trimesh's identifier_hash of every file in a folder.

usage: hashes.py FOLDER
"""
import json
import sys
from multiprocessing import Pool
from pathlib import Path

import trimesh


def identifier(path):
    return trimesh.load(path, force="mesh").identifier_hash


if __name__ == "__main__":
    paths = sorted(str(path) for path in Path(sys.argv[1]).iterdir())
    with Pool() as pool:
        print(json.dumps(dict(zip(paths, pool.map(identifier, paths, chunksize=8)))))
