"""Moved to `syntax.cache.fragments`."""

from memrefkit.syntax.cache.fragments import Fragments as Fragments
