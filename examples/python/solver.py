"""Watches and steers scipy's solver, which owns the loop: the Lorenz system, with a slider."""

from collections import deque

import glisk
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

State = NDArray[np.float64]
window = glisk.Window("Lorenz", (960, 540))
controls, orbit = glisk.Controls(), glisk.Orbit((0, 0, 0), 90, yaw=-0.6, pitch=0.1)
trail: deque[State] = deque(maxlen=20_000)
rho = 28.0


def lorenz(_t: float, state: State) -> list[float]:
    x, y, z = state
    return [10 * (y - x), x * (rho - z) - y, x * y - 8 / 3 * z]


def watch(t: float, state: State) -> float:
    """An event function that never fires. The solver calls it after each step that it accepts."""
    global rho
    trail.append(state[[0, 2, 1]] - (0, 25, 0))
    if window.due:
        points = np.array(trail)
        with window.draw() as canvas:
            canvas.clear("#0b1020")
            orbit.update(window.input)
            scene = canvas.scene(orbit)
            scene.polyline(points, values=np.arange(len(points) - 1), cmap="plasma")
            scene.sphere(points[-1], 0.6, color="white")
            canvas.text(f"t = {t:.1f}", (canvas.size[0] - 14, 14), 18, align="right")
            with controls.panel(canvas, (10, 10, 260, 50)) as panel:
                rho = panel.slider("rho", rho, (10.0, 40.0))
    return 1.0


t, state = 0.0, np.array([1.0, 1.0, 20.0])
with window:
    while not window.closed:
        solution = solve_ivp(lorenz, (t, t + 20), state, max_step=0.004, events=watch)
        t, state = solution.t[-1], solution.y[:, -1]
print(f"solved to t = {t:g}")
