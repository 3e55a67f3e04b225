from memrefkit.analysis.events import Release
from memrefkit.rules.lifetimes import report_if_freed
from memrefkit.rules.rule import Rule

_NAME = "double-free"

RULE = Rule(
    _NAME,
    "memory that is freed twice",
    """
    A `dealloc` or a `realloc` frees memory that is already freed: through the same value, through
    a view or a cast of it, or in an earlier trip of a loop. That corrupts the allocator.
    """,
    bad="""
    func.func @steps() {
      %scratch = memref.alloc() : memref<256xi8>
      affine.for %step = 0 to 3 {
        memref.dealloc %scratch : memref<256xi8>
      }
      return
    }
    """,
    good="""
    func.func @steps() {
      affine.for %step = 0 to 3 {
        %scratch = memref.alloc() : memref<256xi8>
        memref.dealloc %scratch : memref<256xi8>
      }
      return
    }
    """,
    checks={Release: lambda context, event: report_if_freed(context, event, _NAME, "frees")},
)
