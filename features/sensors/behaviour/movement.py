"""Our own window features: spectra, measures that ignore the mounting, and context."""

import zlib
from dataclasses import replace

import numba
import numpy as np
import scipy.fft
from scipy.spatial.transform import Rotation

from features.sensors.behaviour.window_statistics import FLANK_NAMES, flank_statistics
from features.sensors.behaviour.windows import WINDOW_SECONDS, Windows

_BAND_EDGES_HZ = np.array([0.1, 0.3, 0.45, 0.7, 0.95, 1.2, 1.55, 2.0, 3.0, 5.0, 10.0])
_FLOOR = 1e-6  # in g squared: below any sensor's noise, and keeps logarithms finite
_CONTEXT = np.array([(-4, 0), (0, 4), (-10, 10)])  # first and last window, from this one
_TILT_DEGREES = 8
_WINDOWS_PER_FITTING = 8


def movement_features(windows: Windows) -> np.ndarray:
    """Each window's own measures, then their means before, after and around it."""
    samples = np.ascontiguousarray(windows.middle(WINDOW_SECONDS, least=windows.size))
    shape = _shape(samples)
    either_side = np.abs(shape[:, [0, 1, 2, 7, 8, 9]])  # the same on a mirrored mounting
    spectrum = _spectrum(samples - shape[:, :3, None], windows.rate)
    own = np.hstack([shape, either_side, spectrum, flank_statistics(windows)])
    return _with_context(own, windows.stretch, _CONTEXT)


def ignores_mounting(columns: int) -> np.ndarray:
    """Which of this many features stay the same however the sensor is turned."""
    own = np.zeros(columns // (len(_CONTEXT) + 1), bool)
    own[10:17] = own[23 : -len(FLANK_NAMES)] = True  # the end of the shape, and the spectrum
    return np.tile(own, len(_CONTEXT) + 1)


def tilted_features(windows: Windows) -> np.ndarray:
    """The features of the same movements, had the sensor been fitted a little differently."""
    rng = np.random.default_rng(zlib.crc32(windows.xyz[:100].tobytes()))
    fitting = np.arange(len(windows.xyz)) // (_WINDOWS_PER_FITTING * windows.size)
    angles = rng.normal(0, _TILT_DEGREES, (fitting[-1] + 1, 3))
    turns = Rotation.from_rotvec(angles, degrees=True).as_matrix().astype(np.float32)
    xyz = np.einsum("ij,ijk->ik", windows.xyz, turns[fitting])
    return movement_features(replace(windows, xyz=xyz))


def _spectrum(centred: np.ndarray, rate: float) -> np.ndarray:
    """Power summed over the axes, which is the same however the sensor is turned."""
    size = centred.shape[2]
    taper = np.hanning(size + 2)[1:-1].astype(np.float32) / size
    waves = scipy.fft.rfft(centred * taper)
    x, y, z = (waves.real**2 + waves.imag**2).transpose(1, 0, 2)
    power = (x + y + z)[:, 1:] + _FLOOR / size
    hertz = scipy.fft.rfftfreq(size, 1 / rate)[1:].astype(np.float32)
    band = np.searchsorted(_BAND_EDGES_HZ, hertz)
    bands = np.log(np.add.reduceat(power, np.unique(band, return_index=True)[1], axis=1))
    total = power.sum(axis=1, keepdims=True)
    share = power / total
    summaries = [
        hertz[share.argmax(axis=1)],
        share.max(axis=1),
        (share * hertz).sum(axis=1),
        -(share * np.log(share)).sum(axis=1),
    ]
    return np.column_stack([bands, bands - np.log(total), *summaries])


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _shape(samples: np.ndarray) -> np.ndarray:
    """Gravity, and how movement spreads along it, across it and over the sensor's axes."""
    result = np.empty((len(samples), 17), np.float32)
    size = samples.shape[2]
    for window in range(len(samples)):
        xs, ys, zs = samples[window, 0], samples[window, 1], samples[window, 2]
        gx, gy, gz = xs.sum() / size, ys.sum() / size, zs.sum() / size
        gravity = np.sqrt(gx * gx + gy * gy + gz * gz) + _FLOOR
        xx = yy = zz = up2 = jerk = _FLOOR * size
        xy = xz = yz = up3 = distance = bursts = 0.0
        for i in range(size):
            x, y, z = xs[i] - gx, ys[i] - gy, zs[i] - gz
            xx, yy, zz = xx + x * x, yy + y * y, zz + z * z
            xy, xz, yz = xy + x * y, xz + x * z, yz + y * z
            up, squared = (x * gx + y * gy + z * gz) / gravity, x * x + y * y + z * z
            up2, up3 = up2 + up**2, up3 + up**3
            distance, bursts = distance + np.sqrt(squared), bursts + squared**2
        for i in range(size - 1):
            jerk += (xs[i + 1] - xs[i]) ** 2 + (ys[i + 1] - ys[i]) ** 2 + (zs[i + 1] - zs[i]) ** 2
        total = xx + yy + zz
        row = result[window]
        row[0], row[1], row[2], row[3] = gx, gy, gz, gravity
        row[4], row[5], row[6] = xx / total, yy / total, zz / total
        row[7], row[8], row[9] = xy / total, xz / total, yz / total
        row[10], row[11] = np.log(distance / size + 1e-3), np.log(jerk / size)
        row[12], row[13] = np.log(jerk / total), np.log(bursts * size / total**2 + 0.1)
        row[14], row[15] = up2 / total, up3 * np.sqrt(size / up2) / up2
        # 1 for movement along a line, 1/3 for movement in all directions alike.
        row[16] = (xx**2 + yy**2 + zz**2 + 2 * (xy**2 + xz**2 + yz**2)) / total**2
    return result


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _with_context(own: np.ndarray, stretch: np.ndarray, spans: np.ndarray) -> np.ndarray:
    count, width = own.shape
    sums = np.zeros((count + 1, width))
    for i in range(count):
        for j in range(width):
            sums[i + 1, j] = sums[i, j] + own[i, j]
    result = np.empty((count, len(spans) + 1, width), np.float32)
    opens = closes = 0
    for i in range(count):
        if i == closes:
            opens, closes = i, np.searchsorted(stretch, stretch[i], side="right")
        for j in range(width):
            result[i, 0, j] = own[i, j]
        for span in range(len(spans)):
            low, high = max(i + spans[span, 0], opens), min(i + spans[span, 1] + 1, closes)
            weight = 1 / (high - low)
            for j in range(width):
                result[i, span + 1, j] = (sums[high, j] - sums[low, j]) * weight
    return result.reshape(count, (len(spans) + 1) * width)
