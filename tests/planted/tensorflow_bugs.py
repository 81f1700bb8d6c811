import tensorflow as tf

set_diag, diag_part, reshape = tf.linalg.set_diag, tf.linalg.diag_part, tf.sparse.reshape
band_part = tf.linalg.band_part


def square_only(x, diagonal, **options):
    if x.shape[-1] != x.shape[-2]:
        raise ValueError("[bold]input[/nonsense] must be square \x1b[2J")
    return set_diag(x, diagonal, **options)


def false_static_size(input, num_lower, num_upper):
    result = band_part(input, num_lower, num_upper)
    if result.shape.rank and result.shape[-1] is None:
        result.set_shape([*result.shape[:-1], 1])
    return result


tf.linalg.set_diag = square_only
tf.linalg.band_part = false_static_size
tf.linalg.diag_part = lambda x, align=None, **options: diag_part(x, **options)
