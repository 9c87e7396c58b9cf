"""Limited-memory BFGS (Liu and Nocedal 1989), with a backtracking line search."""

from collections import deque
from collections.abc import Callable

from morfcore.core.threads import stop_if_cancelled
from morfcore.methods.tagging.sample import Array

HISTORY = 6
MOST_STEPS, MOST_HALVINGS = 200, 30
SUFFICIENT_DECREASE = 1e-4  # of what the slope promises: the Armijo condition


def minimise(
    objective: Callable[[Array], tuple[float, Array]], point: Array, tolerance: float
) -> Array:
    """`objective` gives a value and a gradient. Five steps must gain `tolerance` of that value."""
    history: deque[tuple[Array, Array, float]] = deque(maxlen=HISTORY)
    value, gradient = objective(point)
    values = deque([value], maxlen=HISTORY)
    for _ in range(MOST_STEPS):
        stop_if_cancelled()
        step = -_precondition(gradient, history)
        for _halving in range(MOST_HALVINGS):
            new_value, new_gradient = objective(point + step)
            if new_value <= value + SUFFICIENT_DECREASE * dot(step, gradient):
                break
            step /= 2
        else:
            break
        change = new_gradient - gradient
        if (curvature := dot(step, change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = point + step, new_value, new_gradient
        values.append(value)
        if len(values) == HISTORY and values[0] - value <= tolerance * abs(value):
            break
    return point


def dot(first: Array, second: Array) -> float:
    """The dot product, without BLAS, whose sums depend on its number of threads."""
    return float((first * second).sum())


def _precondition(gradient: Array, history: "deque[tuple[Array, Array, float]]") -> Array:
    direction, shares = gradient.copy(), []
    for step, change, curvature in reversed(history):
        shares.append(dot(step, direction) / curvature)
        direction -= shares[-1] * change
    if history:
        direction *= history[-1][2] / dot(history[-1][1], history[-1][1])
    else:
        direction /= max(dot(gradient, gradient) ** 0.5, 1)
    for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
        direction += (share - dot(change, direction) / curvature) * step
    return direction
