"""What the two papers compute from a window."""

import numba
import numpy as np

from features.sensors.behaviour.windows import Windows

STATISTICS = ("avg", "sd", "zc", "p2p", "rms", "kur", "skw", "cf", "vrms")
FLANK_NAMES = [f"{axis}.{name}" for axis in ("x", "y", "z", "amag") for name in STATISTICS]


def flank_statistics(windows: Windows) -> np.ndarray:
    """The flank paper's nine statistics of x, y, z and magnitude, as in FLANK_NAMES."""
    axes = np.empty((4, len(windows.xyz)))
    axes[:3] = windows.xyz.T
    axes[3] = np.sqrt(np.einsum("ij,ij->j", axes[:3], axes[:3]))
    return _statistics(axes, windows.first, windows.size).reshape(-1, len(FLANK_NAMES))


def medians(windows: Windows, seconds: float) -> np.ndarray:
    return np.median(windows.middle(seconds), axis=2)


def raw_samples(windows: Windows) -> np.ndarray:
    """The central 5 s for the networks, thinned to 50 samples or fewer."""
    samples = windows.middle(5, least=4)
    return np.ascontiguousarray(samples[:, :, :: -(-samples.shape[2] // 50)])


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _statistics(axes: np.ndarray, first: np.ndarray, size: int) -> np.ndarray:
    result = np.zeros((len(first), len(axes), 9), np.float32)
    for window in range(len(first)):
        for axis in range(len(axes)):
            values = axes[axis, first[window] : first[window] + size]
            low = high = values[0]
            velocity = velocity_squares = 0.0
            for i in range(size):
                low, high = min(low, values[i]), max(high, values[i])
                velocity += values[i]
                velocity_squares += velocity * velocity
            mean = velocity / size
            second = third = fourth = 0.0
            for i in range(size):
                deviation = values[i] - mean
                second += deviation**2
                third += deviation**3
                fourth += deviation**4
            crossings = 0
            for i in range(size - 1):
                crossings += (values[i] > mean) != (values[i + 1] > mean)
            variance = second / size
            rms = np.sqrt(variance + mean**2)
            row = result[window, axis]
            row[0], row[3], row[4] = mean, high - low, rms
            row[8] = np.sqrt(velocity_squares / (size + 1))  # the integral starts at 0
            if high > low:
                row[1], row[2] = np.sqrt(second / (size - 1)), crossings
                row[5] = fourth / size / variance**2 - 3
                row[6] = third / size / (variance * np.sqrt(variance))
            if rms > 0:
                row[7] = max(high, -low) / rms
    return result
