# tf.nn.local_response_normalization gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.nn.local_response_normalization(x, 1, bias=1.0, alpha=0.25 / 3, beta=0.75)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[-139.0, -232.5]], [[-282.75, 84.75]], [[-166.875, 212.5]], [[-188.625, 196.125]]], [[[76.625, 21.390625]], [[83.125, -51.40625]], [[214.625, 333.75]], [[-199.625, -318.25]]], [[[33.875, -8.7265625]], [[-315.25, -383.25]], [[-425.0, -277.75]], [[114.125, 162.75]]]], "float16"))
    expected = np.array([[[[-0.2009909013000615, -0.33618981692276473]], [[-0.3594325785366315, 0.10773443335448106]], [[-0.24222326057411794, 0.3084490958621727]], [[-0.27090262448811087, 0.28167410061089854]]], [[[0.6952495287152815, 0.19408576770212488]], [[0.5541475008531749, -0.3426964807907792]], [[0.1750565283762323, 0.27221952869221916]], [[-0.17674668268655702, -0.2817764897432524]]], [[[1.0479456322766174, -0.2699620090528094]], [[-0.1838550734486352, -0.22351294813382852]], [[-0.23951644881291476, -0.15653104390067546]], [[0.26249462398590645, 0.3743351592876782]]]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array([[[[0.0036432644451460192, 0.006093909427785345]], [[float("inf"), float("inf")]], [[0.004388741637320456, 0.005588643466478977]], [[0.004914285091970575, 0.005109681731625676]]], [[[0.00998575554270682, 0.0027876651795238415]], [[0.008308036273997451, 0.005137887281744456]], [[float("inf"), float("inf")]], [[float("inf"), float("inf")]]], [[[0.01242549527015422, 0.0032009847979967247]], [[float("inf"), float("inf")]], [[float("inf"), float("inf")]], [[0.00450758061704795, 0.006428090665048866]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
