"""The named ops, a row each. `loop_nests.LoopNest` has the notation."""

from __future__ import annotations

from memrefkit.dialects.linalg import bodies
from memrefkit.dialects.linalg.attributes import UNARY
from memrefkit.dialects.linalg.bodies import MULTIPLY_ADD, QUANTIZED, Body
from memrefkit.dialects.linalg.families import (
    Convolution,
    FixedContraction,
    FixedOp,
    strided_convolution,
)
from memrefkit.dialects.linalg.loop_nests import LoopNest
from memrefkit.dialects.linalg.named import NamedOp, PointwiseOp
from memrefkit.ir.registry import register_variant

#: The function of each op that works element by element.
_POINTWISE = {
    **{name: name for name in (*UNARY, "add", "sub", "mul", "div", "div_unsigned", "powf")},
    **{"max": "max_signed", "min": "min_signed", "select": "select"},
}

# fmt: off
_CONTRACTIONS = {
    "dot":          ("K",       "K, K, "),
    "matvec":       ("mK",      "m K, K, m"),
    "vecmat":       ("nK",      "K, K n, n"),
    "batch_matvec": ("bmK",     "b m K, b K, b m"),
    "batch_vecmat": ("bnK",     "b K, b K n, b n"),
    "mmt4d":        ("mnKijL",  "m K i L, n K j L, m n i j"),
    "batch_mmt4d":  ("bmnKijL", "b m K i L, b n K j L, b m n i j"),
}
_OTHERS = {
    "quantized_matmul":       ("mnK",  "m K, K n, , , m n",       QUANTIZED),
    "quantized_batch_matmul": ("bmnK", "b m K, b K n, , , b m n", QUANTIZED),
    "fill_rng_2d":            ("mn",   ", , , m n",               bodies.RANDOM),
}
_PLAIN_CONVOLUTIONS = {
    "conv_1d": ("wW",     "w+W, W, w"),
    "conv_2d": ("hwHW",   "h+H w+W, H W, h w"),
    "conv_3d": ("dhwDHW", "d+D h+H w+W, D H W, d h w"),
}
_CONVOLUTIONS = {
    "conv_1d_nwc_wcf":     ("nwfWC",     "n w+W C, W C f, n w f"),
    "conv_1d_ncw_fcw":     ("nfwCW",     "n C w+W, f C W, n f w"),
    "conv_2d_nhwc_hwcf":   ("nhwfHWC",   "n h+H w+W C, H W C f, n h w f"),
    "conv_2d_nhwc_fhwc":   ("nhwfHWC",   "n h+H w+W C, f H W C, n h w f"),
    "conv_2d_nchw_fchw":   ("nfhwCHW",   "n C h+H w+W, f C H W, n f h w"),
    "conv_2d_ngchw_fgchw": ("ngfhwCHW",  "n g C h+H w+W, f g C H W, n g f h w"),
    "conv_2d_ngchw_gfchw": ("ngfhwCHW",  "n g C h+H w+W, g f C H W, n g f h w"),
    "conv_2d_nhwgc_gfhwc": ("nhwgfHWC",  "n h+H w+W g C, g f H W C, n h w g f"),
    "conv_3d_ndhwc_dhwcf": ("ndhwfDHWC", "n d+D h+H w+W C, D H W C f, n d h w f"),
    "conv_3d_ncdhw_fcdhw": ("nfdhwCDHW", "n C d+D h+H w+W, f C D H W, n f d h w"),

    "depthwise_conv_1d_nwc_wc":      ("nwcW",      "n w+W c, W c, n w c"),
    "depthwise_conv_1d_ncw_cw":      ("nwcW",      "n c w+W, c W, n c w"),
    "depthwise_conv_1d_nwc_wcm":     ("nwcmW",     "n w+W c, W c m, n w c m"),
    "depthwise_conv_2d_nhwc_hwc":    ("nhwcHW",    "n h+H w+W c, H W c, n h w c"),
    "depthwise_conv_2d_nchw_chw":    ("nhwcHW",    "n c h+H w+W, c H W, n c h w"),
    "depthwise_conv_2d_nhwc_hwcm":   ("nhwcmHW",   "n h+H w+W c, H W c m, n h w c m"),
    "depthwise_conv_3d_ndhwc_dhwc":  ("ndhwDHWc",  "n d+D h+H w+W c, D H W c, n d h w c"),
    "depthwise_conv_3d_ncdhw_cdhw":  ("ndhwDHWc",  "n c d+D h+H w+W, c D H W, n c d h w"),
    "depthwise_conv_3d_ndhwc_dhwcm": ("ndhwmDHWc", "n d+D h+H w+W c, D H W c m, n d h w c m"),
}
#: Each of these has a twin `..._q`, which also takes two zero points.
_QUANTIZED = (
    "conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw", "conv_2d_ngchw_gfchw",
    "conv_2d_nhwgc_gfhwc", "conv_3d_ndhwc_dhwcf",
    "depthwise_conv_2d_nhwc_hwc", "depthwise_conv_2d_nhwc_hwcm",
)
#: A row has an op for each of its ways to reduce a window, such as `pooling_nwc_sum`.
_EVERY_WAY = "sum max min max_unsigned min_unsigned"
_POOLINGS = {
    "pooling_nwc":   ("nwcW",     "n w+W c, W, n w c",                 _EVERY_WAY),
    "pooling_ncw":   ("ncwW",     "n c w+W, W, n c w",                 "sum max"),
    "pooling_nhwc":  ("nhwcHW",   "n h+H w+W c, H W, n h w c",         _EVERY_WAY),
    "pooling_nchw":  ("nchwHW",   "n c h+H w+W, H W, n c h w",         "sum max"),
    "pooling_ndhwc": ("ndhwcDHW", "n d+D h+H w+W c, D H W, n d h w c", "sum max min"),
}
# fmt: on
_POOLING_FUNCTIONS = {"sum": "add", "max": "max_signed", "min": "min_signed"}


def _define(family: type[NamedOp], name: str, body: Body, nest: LoopNest | None = None) -> None:
    register_variant(family, f"linalg.{name}", scalar_body=body, nest=nest)


def _define_all() -> None:
    strided = {rank: strided_convolution(rank) for rank in (1, 2, 3)}
    for name, function in _POINTWISE.items():
        _define(PointwiseOp, name, bodies.elementwise(function))
    for name, row in _CONTRACTIONS.items():
        _define(FixedContraction, name, MULTIPLY_ADD, LoopNest(*row))
    for name, (loops, indices, body) in _OTHERS.items():
        _define(FixedOp, name, body, LoopNest(loops, indices))
    for name, row in _PLAIN_CONVOLUTIONS.items():
        _define(Convolution, name, MULTIPLY_ADD, LoopNest(*row))
    for name, row in _CONVOLUTIONS.items():
        nest = LoopNest(*row)
        _define(strided[nest.window_rank], name, MULTIPLY_ADD, nest)
        if name in _QUANTIZED:
            _define(strided[nest.window_rank], f"{name}_q", QUANTIZED, nest.with_zero_points())
    for name, (loops, indices, words) in _POOLINGS.items():
        nest = LoopNest(loops, indices)
        for word in words.split():
            body = bodies.pooling(_POOLING_FUNCTIONS.get(word, word))
            _define(strided[nest.window_rank], f"{name}_{word}", body, nest)


_define_all()
