"""Times trimesh and Open3D on each file, in one warm process.

usage: readers.py FILE...

Prints one JSON line of milliseconds: the median read, with no merging of vertices or other processing.
"""
import json
import sys
import time

import numpy as np
import open3d
import trimesh

READERS = {
    "trimesh": lambda path: trimesh.load(path, process=False, force="mesh").faces,
    "open3d": lambda path: open3d.io.read_triangle_mesh(path).triangles,
}


def median_time(name, path):
    if name == "open3d" and path.endswith(".3mf"):
        return None  # it gives no triangles
    read = READERS[name]
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        assert len(read(path))
        times.append(time.perf_counter() - start)
    return 1000 * np.median(times)


open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
print(json.dumps({path: {name: median_time(name, path) for name in READERS} for path in sys.argv[1:]}))
