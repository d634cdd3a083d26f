"""Test clouds made with Open3D, which shares no code with the simulator that trains; and the baseline on them.

usage: scans.py make DATASET FOLDER    writes FOLDER/{points5000,points2048,scan,table}/<class>/[train|test/]name.ply
       scans.py fpfh CLOUDS            Open3D's normals and FPFH with peer.py's classifier; prints one JSON line

Every cloud is randomly rotated, and has no normals. A data set's training split gets only `points2048`.
"""
import json
import multiprocessing
import sys
import time
import zlib
from pathlib import Path

import peer  # first, since it sets the thread counts
import numpy as np
import open3d as o3d

NOISE = 0.002  # of the width, along each ray
PIXELS = 96  # across the object's bounding sphere
DISTANCE = 2.5  # widths
TABLE = 2.4  # widths


def random_rotation(random):
    quaternion = random.normal(size=4)
    return o3d.geometry.get_rotation_matrix_from_quaternion(quaternion / np.linalg.norm(quaternion))


def depth_scan(meshes, towards_eye, span, random):
    """What a pinhole camera sees of the meshes, in a picture `span` widths across."""
    scene = o3d.t.geometry.RaycastingScene(nthreads=1)
    for mesh in meshes:
        scene.add_triangles(o3d.t.geometry.TriangleMesh.from_legacy(mesh))
    angle = np.degrees(2 * np.arctan(span / 2 / DISTANCE))
    side = round(PIXELS * span)
    rays = scene.create_rays_pinhole(angle, [0, 0, 0], (DISTANCE * towards_eye).tolist(), [0, 0, 1], side, side)
    depths = scene.cast_rays(rays, nthreads=1)["t_hit"].numpy().ravel()
    rays = rays.numpy().reshape(-1, 6)[np.isfinite(depths)]
    lengths = np.linalg.norm(rays[:, 3:], axis=1)
    depths = depths[np.isfinite(depths)] + random.normal(0, NOISE, len(rays)) / lengths
    return rays[:, :3] + depths[:, None] * rays[:, 3:]


def on_table(mesh, random):
    """The mesh stands on its lowest point along z, and is seen from 20 to 60 degrees above the table."""
    table = o3d.geometry.TriangleMesh.create_box(TABLE, TABLE, 0.01)
    table.translate([-TABLE / 2, -TABLE / 2, mesh.get_min_bound()[2] - 0.01])
    turn, rise = random.uniform(0, 2 * np.pi), np.radians(random.uniform(20, 60))
    eye = np.array([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)])
    return depth_scan([mesh, table], eye, 1.8, random)


def make_clouds(job):
    path, relative, folder = job
    seed = zlib.crc32(str(relative).encode())
    random = np.random.default_rng(seed)
    o3d.utility.random.seed(seed >> 1)
    mesh = peer.read(path).remove_unreferenced_vertices()
    mesh.translate(-(mesh.get_min_bound() + mesh.get_max_bound()) / 2)
    width = 2 * np.linalg.norm(np.asarray(mesh.vertices), axis=1).max()
    mesh.scale(1 / width, [0, 0, 0])
    kinds = {
        "points2048": lambda: np.asarray(mesh.sample_points_uniformly(2048).points),
        "points5000": lambda: np.asarray(mesh.sample_points_uniformly(5000).points),
        "scan": lambda: depth_scan([mesh], random_rotation(random)[0], 1.05, random),
        "table": lambda: on_table(mesh, random),
    }
    for kind in ["points2048"] if relative.parent.name == "train" else kinds:
        points = width * kinds[kind]() @ random_rotation(random)
        target = (folder / kind / relative).with_suffix(".ply")
        target.parent.mkdir(parents=True, exist_ok=True)
        o3d.io.write_point_cloud(str(target), o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points)))


def make(root, folder):
    jobs = [(path, path.relative_to(root), folder) for path in sorted(root.rglob("*.off"))]
    with multiprocessing.get_context("spawn").Pool(peer.CORES) as pool:
        pool.map(make_clouds, jobs, chunksize=8)
    return {"meshes": len(jobs)}


def fpfh_features(path):
    """As peer.py's, but the normals are estimated and oriented from the points."""
    cloud = o3d.io.read_point_cloud(str(path))
    points = np.asarray(cloud.points)
    points -= points.mean(0)
    points /= np.sqrt((points**2).sum(1).mean())
    cloud.estimate_normals(o3d.geometry.KDTreeSearchParamKNN(16))
    cloud.orient_normals_towards_camera_location([0, 0, 0])
    search = o3d.geometry.KDTreeSearchParamHybrid(0.5, 100)
    features = o3d.pipelines.registration.compute_fpfh_feature(cloud, search).data.T[:: max(1, len(points) // 256)]
    features = np.nan_to_num(features) + 1e-3
    return np.sqrt(features / features.sum(1, keepdims=True)).astype(np.float32)


def fpfh(root):
    import sklearn.cluster, sklearn.kernel_ridge  # noqa: E401, F401  imported before the clock starts
    from sklearn.model_selection import StratifiedKFold
    from threadpoolctl import threadpool_limits
    paths = sorted(root.rglob("*.ply"))
    labels = np.unique([path.relative_to(root).parts[0] for path in paths], return_inverse=True)[1]
    held_out = np.array([path.parent.name == "test" for path in paths])
    start = time.perf_counter()
    with multiprocessing.get_context("fork").Pool(peer.CORES) as pool:
        features = pool.map(fpfh_features, paths, chunksize=8)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    splits = [(np.flatnonzero(~held_out), np.flatnonzero(held_out))] if held_out.any() else folds.split(labels, labels)
    with threadpool_limits(peer.CORES):
        hits = [peer.fpfh_predict(features, labels, train, test) == labels[test] for train, test in splits]
    return {"accuracy": np.concatenate(hits).mean(), "seconds": time.perf_counter() - start}


if __name__ == "__main__":
    command, *paths = sys.argv[1:] or [None]
    if (command, len(paths)) not in (("make", 2), ("fpfh", 1)):
        sys.exit(__doc__)
    print(json.dumps({"make": make, "fpfh": fpfh}[command](*map(Path, paths))))
